// The data as objects that refer to each other. The server's answers add to them.
const rowNoun = data.noun.replace(/s$/, "");
const accountNoun = (graph.noun ?? data.noun).replace(/s$/, "");
const edgeNoun = graph.directed ? "payment" : "edge";
const ranksAccounts = graph.noun === data.noun;

/** Accounts are numbered. The outside has two numbers, so that it can stand on both sides. */
const [fromOutside, toOutside] = [0, 1];
const ids = [null, null];
const accountNumbers = new Map();
const isOutside = (account) => account <= toOutside;
function accountOf(id) {
  if (!accountNumbers.has(id)) accountNumbers.set(id, ids.push(id) - 1);
  return accountNumbers.get(id);
}
const nameOf = (account) => (isOutside(account) ? "outside" : visible(ids[account]));
const nameTag = (account) =>
  isOutside(account) ? html("i", {class: "muted"}, "outside") : idTag(ids[account]);

const paymentOf = new Map();
const patternOf = new Map();
const subjectOf = new Map();

function absorbPayments(part) {
  const end = (place, outside) => (place < 0 ? outside : accountOf(part.ids[place]));
  for (const row of part.payments) {
    const [number, source, target, amount, time, file, line, id, currency, ...cells] = row;
    if (paymentOf.has(number)) continue;
    paymentOf.set(number, {
      number,
      source: end(source, fromOutside),
      target: end(target, toOutside),
      amount,
      time,
      file: part.files[file],
      line: line || null,
      id,
      currency: graph.currencies[currency],
      cells,
    });
  }
}

/** A subject is an account, a payment or another row. A fuller account of one updates it. */
function absorbSubject(given) {
  const key = data.audit ? given.rank : `${given.kind} ${given.payment ?? given.id}`;
  if (!subjectOf.has(key)) subjectOf.set(key, {payments: [], patterns: [], draft: ""});
  const subject = subjectOf.get(key);
  return Object.assign(subject, given, {
    isRanked: "score" in given,
    cells: new Map(Object.entries(given.columns ?? {})),
    account: given.kind === "account" ? accountOf(given.id) : undefined,
    payment: paymentOf.get(given.payment),
    payments: given.payments?.map((number) => paymentOf.get(number)) ?? subject.payments,
    patterns: given.patterns?.map((number) => patternOf.get(number)) ?? subject.patterns,
  });
}

/** Takes in the page's own data, or an answer of the server, and returns its subjects. */
function absorb(part) {
  absorbPayments(part);
  for (const pattern of part.patterns) {
    if (patternOf.has(pattern.number)) continue;
    const payments = pattern.payments.map((number) => paymentOf.get(number));
    patternOf.set(pattern.number, {...pattern, payments});
  }
  return (part.subjects ?? []).map(absorbSubject);
}

const alerts = absorb(data);
const patterns = [...patternOf.values()];
const alertOf = new Map(
  alerts.filter(({kind}) => kind === "account").map((alert) => [alert.account, alert]),
);

const accountsOf = (list) => distinct(list.map((payment) => [payment.source, payment.target]));
function currencyOf(list) {
  const currencies = distinct(list.map((payment) => payment.currency));
  return currencies.length > 1 ? "mixed" : currencies[0];
}
const kindName = (kind) => (kind === "dense" ? "dense block" : visible(kind));
const patternName = ({kind, number, nearby}) =>
  capital(kindName(kind)) + (nearby ? "" : ` ${number}`);
/** A figure of a pattern that has more payments than it lists is a lower bound. */
const atLeast = (pattern, words) => (pattern.is_excerpt ? `at least ${words}` : words);
const nounOf = (subject) =>
  subject.payment ? edgeNoun : subject.kind === "account" ? accountNoun : rowNoun;

/** The accounts that a subject is about. */
const coreOf = ({payment, kind, account}) =>
  payment ? accountsOf([payment]) : kind === "account" ? [account] : [];

/** The patterns of several subjects, the main ones first. */
const patternsOf = (members) =>
  distinct([0, 1].map((i) => members.flatMap((member) => member.patterns[i] ?? [])));

/** A store's cases last, and so may differ from the groups that this run made. */
const caseNameOf = ({cells}) =>
  cells.get("case_id") || (typeof cells.get("case") === "number" && `Case ${cells.get("case")}`);
const cases = [...groupBy(alerts.filter(caseNameOf), caseNameOf)].map(([name, members], i) => ({
  number: i + 1,
  name,
  members,
  patterns: patternsOf(members),
}));
for (const group of cases) {
  for (const alert of group.members) alert.case = group;
}
