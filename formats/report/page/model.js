// The data as objects that refer to each other.
const rowNoun = data.noun.replace(/s$/, "");
const edgeNoun = graph.directed ? "payment" : "edge";

const payments = (data.payments ?? []).map(([source, target, amount, time, file, line, id]) => ({
  source,
  target,
  amount,
  time,
  file,
  line,
  id,
}));
const withPayments = (item) => ({...item, payments: (item.payments ?? []).map((i) => payments[i])});
const patterns = (data.patterns ?? []).map(withPayments);
const patternOf = new Map(patterns.map((pattern) => [pattern.number, pattern]));
const alerts = data.alerts.map(withPayments);
const alertOf = new Map(alerts.map((alert) => [alert.account, alert]));
for (const alert of alerts) {
  alert.patterns = (alert.patterns ?? []).map((number) => patternOf.get(number));
  alert.cells = new Map(data.columns.map((name, i) => [name, alert.cells[i]]));
}

const distinct = (lists) => [...new Set(lists.flat())];
const accountsOf = (list) => distinct(list.map((payment) => [payment.source, payment.target]));
const kindName = (kind) => (kind === "dense" ? "dense block" : visible(kind));
const patternName = (pattern) => `${capital(kindName(pattern.kind))} ${pattern.number}`;

/** Alerts with their patterns, the main ones first, and the payments of both. */
function groupOf(members, number) {
  const shapes = distinct([0, 1].map((i) => members.flatMap((alert) => alert.patterns[i] ?? [])));
  const listed = distinct([...shapes, ...members].map((item) => item.payments));
  return {number, members, patterns: shapes, payments: listed};
}

const cases = [...groupBy(alerts, (alert) => alert.cells.get("case"))]
  .filter(([number]) => typeof number === "number")
  .map(([number, members]) => groupOf(members, number));
for (const group of cases) {
  for (const alert of group.members) alert.case = group;
}
