// Payments as a drawing and as a table.
const jump = (view, item, ...children) =>
  data.case_file
    ? children
    : button({class: "link", onclick: () => reveal(view, item)}, ...children);
const visit = (screen) => currentView().pane.visit(screen);

/** Opens the account, if more is known of it. */
function accountCell(account) {
  const known = lookUp(account);
  return known
    ? button({class: "link", onclick: () => visit(subjectScreen(known))}, nameTag(account))
    : nameTag(account);
}
const accountColumn = (name, accountIn, cell = accountCell) => ({
  name,
  value: (item) => ids[accountIn(item)],
  cell: (item) => cell(accountIn(item)),
});
const amountColumn = (name, value) =>
  numberColumn(name, value, (amount, {currency}) => inCurrency(money(amount), currency));

/** `first` and `last` are further columns. Rows of the `marked` payment stand out. */
function paymentTable(listed, {first, last, marked} = {}) {
  const table = plainTable(
    capital(`${edgeNoun}s`),
    [
      first,
      graph.timed && {
        name: graph.dated ? "Time (UTC)" : "Time",
        value: (p) => p.time,
        cell: (p) => (p === marked ? html("mark", null, moment(p.time)) : moment(p.time)),
      },
      accountColumn("From", (p) => p.source),
      accountColumn("To", (p) => p.target),
      graph.amounts && amountColumn(graph.directed ? "Amount" : "Weight", (p) => p.amount),
      last,
      live &&
        graph.timed && {
          name: "Trace",
          value: () => null,
          cell: (payment) => traceButtons({kind: "payment", payment}, "←", "→"),
        },
      ...graph.columns.map((name, i) => ({name: visible(name), value: (p) => p.cells[i]})),
      graph.several_files && {name: "File", value: (p) => fileName(p.file)},
      listed.some((p) => p.line) && numberColumn("Line", (p) => p.line, String),
      listed.some((p) => p.id) && {name: "Id", value: (p) => p.id},
    ],
    listed,
  );
  table.narrow = (account) =>
    table.show(listed.filter((p) => account === null || accountsOf([p]).includes(account)));
  return table;
}

/** Counterparties of the core: those that deal with most of it, then those with most money. */
function counterpartiesOf(core, listed) {
  const inCore = new Set(core);
  const sides = listed
    .flatMap((p) => [
      [p.source, p.target, p],
      [p.target, p.source, p],
    ])
    .filter(([account, other]) => !inCore.has(account) && inCore.has(other) && !isOutside(other));
  return [...groupBy(sides, ([account]) => account)]
    .map(([account, own]) => ({
      account,
      ties: new Set(own.map(([, other]) => other)).size + (verdictOfAccount(account) === "bad"),
      amount: total(own, ([, , payment]) => Math.abs(payment.amount ?? 1)),
    }))
    .sort((a, b) => b.ties - a.ties || b.amount - a.amount);
}

/**
 * A drawing whose accounts can be picked, to narrow the `table`, and then opened or expanded.
 * `caption(accounts)` says what is left out.
 */
function explorer(accounts, listed, emphasis, table, caption) {
  const element = html("section");
  const choices = html("div", {class: "chips picked"});

  async function expand(account) {
    const {payments, activity} = await inFull(lookUp(account));
    const added = counterpartiesOf([account], payments)
      .map((other) => other.account)
      .filter((other) => !accounts.includes(other))
      .slice(0, 8);
    accounts = [...accounts, ...added];
    listed = distinct([listed, payments]);
    emphasis = {subject: emphasis.subject, telling: new Set()};
    draw();
    choices.append(
      muted(
        `Added ${whole(added.length)} of the ${count(activity.counterparties, "counterparty")} ` +
          `of ${nameOf(account)}, the largest first.`,
      ),
    );
  }

  function pick(account) {
    table.narrow(account);
    const known = account !== null && lookUp(account);
    choices.replaceChildren();
    if (!known) return;
    choices.append(
      nameTag(account),
      button({class: "open", onclick: () => visit(subjectScreen(known))}, "Open"),
      button({class: "expand", onclick: () => attempt(() => expand(account))}, "Expand"),
    );
  }

  function draw() {
    const [picture, key] = paymentDrawing(accounts, listed, emphasis, pick);
    const words = caption(accounts);
    element.replaceChildren(picture, choices, key, ...(words ? [muted(words)] : []));
    pick(null);
  }
  draw();
  return element;
}

/** One subject, or the members of a case, with as many of their patterns as fit in the drawing. */
function evidence(members) {
  const own = distinct(members.map((member) => member.payments)).sort((a, b) => a.time - b.time);
  if (own.length === 0) return {};
  const accounts = distinct(members.map(coreOf));
  const core = [...accounts];
  const within = own.filter((p) => core.includes(p.source) && core.includes(p.target));
  const telling = new Set(within.length <= 40 ? within : []);
  for (const [i, pattern] of patternsOf(members).entries()) {
    const more = accountsOf(pattern.payments).filter((account) => !core.includes(account));
    if (more.length > 0 && core.length + more.length > (i === 0 ? 45 : 20)) continue;
    core.push(...more);
    for (const payment of pattern.payments) telling.add(payment);
  }
  const others = counterpartiesOf(core, own);
  const room = Math.max(12 - core.length, Math.min(4, others.filter(({ties}) => ties > 1).length));
  const chosen = [...core, ...others.slice(0, room).map(({account}) => account)];

  const [only] = members.length === 1 ? members : [];
  const isPartial = members.some(({activity, payments}) => activity?.payments > payments.length);
  const counterparties = accountsOf(own).filter((a) => !accounts.includes(a) && !isOutside(a));
  const caption = (drawn) => {
    const shown = counterparties.filter((account) => drawn.includes(account)).length;
    const all = only?.activity?.counterparties ?? counterparties.length;
    const more = isPartial && !only ? " or more" : "";
    return [
      (shown < all || more) &&
        `The drawing has ${whole(shown)} of ${whole(all)}${more} counterparties.`,
      isPartial && `Arrows add up only the ${edgeNoun}s that are listed.`,
    ]
      .filter(Boolean)
      .join(" ");
  };
  const note = only?.payment
    ? "this one, and those of its two accounts just before and after"
    : isPartial
      ? `${whole(own.length)} ${only ? `of ${whole(only.activity.payments)}` : "listed"}: ` +
        "those with other suspects first, then the largest"
      : whole(own.length);
  const table = paymentTable(own, {marked: only?.payment});
  const emphasis = {subject: only?.account, telling};
  return {
    drawing: explorer(chosen, distinct([own, [...telling]]), emphasis, table, caption),
    table: section(capital(`${edgeNoun}s`), note, table.element),
  };
}
