// What the right-hand pane shows for an alert, a case or a pattern.
const section = (title, note, ...children) =>
  html(
    "section",
    null,
    html("h3", null, title, html("span", {class: "muted note"}, note)),
    ...children,
  );
const jump = (view, item, ...children) =>
  button({class: "link", onclick: () => reveal(view, item)}, ...children);
const accountCell = (account) =>
  alertOf.has(account) ? jump("alerts", alertOf.get(account), nameTag(account)) : nameTag(account);
const accountColumn = (name, accountOf, cell = nameTag) => ({
  name,
  value: (item) => data.ids[accountOf(item)],
  cell: (item) => cell(accountOf(item)),
});
const verdictColumn = {
  name: "Verdict",
  value: (alert) => verdicts.get(alert.rank),
  cell: (alert) => verdictButtons([alert], nameOf(alert.account)),
};

/** The core, then the counterparties that deal with most of it, then those with most money. */
function accountsToDraw(core, listed) {
  const inCore = new Set(core);
  const sides = listed
    .flatMap((p) => [
      [p.source, p.target, p],
      [p.target, p.source, p],
    ])
    .filter(([account, other]) => !inCore.has(account) && inCore.has(other));
  const others = [...groupBy(sides, ([account]) => account)]
    .map(([account, own]) => ({
      account,
      ties: new Set(own.map(([, other]) => other)).size + (verdictOfAccount(account) === "bad"),
      amount: total(own, ([, , payment]) => Math.abs(payment.amount ?? 1)),
    }))
    .sort((a, b) => b.ties - a.ties || b.amount - a.amount);
  const room = Math.max(12 - core.length, Math.min(4, others.filter(({ties}) => ties > 1).length));
  return [...core, ...others.slice(0, room).map(({account}) => account)];
}

/** A drawing and the table of its payments. Picking an account in one narrows the other. */
function evidence(accounts, listed, emphasis, note) {
  const ordered = [...listed].sort((a, b) => a.time - b.time);
  const table = plainTable(
    capital(`${edgeNoun}s`),
    [
      graph.timed && {
        name: graph.dated ? "Time (UTC)" : "Time",
        value: (p) => p.time,
        cell: (p) => moment(p.time),
      },
      accountColumn("From", (p) => p.source),
      accountColumn("To", (p) => p.target),
      graph.amounts && numberColumn(graph.directed ? "Amount" : "Weight", (p) => p.amount, money),
      data.files.length > 1 && {name: "File", value: (p) => fileName(data.files[p.file])},
      data.files.length > 0 && numberColumn("Line", (p) => p.line, String),
      listed.some((p) => p.id) && {name: "Id", value: (p) => p.id},
    ],
    ordered,
  );
  table.element.tabIndex = 0;
  const narrow = (account) =>
    table.show(
      ordered.filter((p) => account === null || p.source === account || p.target === account),
    );
  return {
    drawing: html("section", null, paymentDrawing(accounts, listed, emphasis, narrow)),
    table: section(capital(`${edgeNoun}s`), note, table.element),
  };
}

const patternChips = (list) =>
  list.length > 0 &&
  html(
    "div",
    {class: "chips"},
    list
      .slice(0, 12)
      .map((pattern) =>
        button(
          {class: "chip", onclick: () => reveal("patterns", pattern)},
          `${patternName(pattern)} · ${count(pattern.accounts, rowNoun)}`,
        ),
      ),
  );

function memberTable(members) {
  return section(
    "Alerts",
    whole(members.length),
    plainTable(
      "Alerts in this group",
      [
        {...numberColumn("Rank", (alert) => alert.rank), falling: false},
        accountColumn(capital(rowNoun), (alert) => alert.account, accountCell),
        proseColumn("Reason", (alert) => alert.reason),
        verdictColumn,
      ],
      members,
    ).element,
  );
}

/** Draws as many of the group's patterns as fit. `subject` is the account in question. */
function groupEvidence(group, subject) {
  const core = group.members.map((alert) => alert.account);
  const within = group.payments.filter((p) => core.includes(p.source) && core.includes(p.target));
  const telling = new Set(within.length <= 40 ? within : []);
  for (const [i, pattern] of group.patterns.entries()) {
    const more = accountsOf(pattern.payments).filter((account) => !core.includes(account));
    if (more.length > 0 && core.length + more.length > (i === 0 ? 45 : 20)) continue;
    core.push(...more);
    for (const payment of pattern.payments) telling.add(payment);
  }
  const partial = group.members.some(
    ({activity, payments: own}) => activity.paid + activity.received > own.length,
  );
  const note = partial
    ? `${whole(group.payments.length)} listed: those with other suspects first, then the largest`
    : whole(group.payments.length);
  return evidence(accountsToDraw(core, group.payments), group.payments, {subject, telling}, note);
}

function groupSections(group, subject) {
  const members = !subject && memberTable(group.members);
  if (group.payments.length === 0) return [members];
  const {drawing, table} = groupEvidence(group, subject?.account);
  return [drawing, patternChips(group.patterns), members, table];
}

function neighbourTable(alert) {
  const differs = ({label}) => label !== "" && label !== alert.cells.get("label");
  return section(
    "Neighbours",
    `${alert.neighbours.filter(differs).length} of the nearest ${alert.neighbours.length} have another label`,
    plainTable(
      "Neighbours",
      [
        accountColumn(capital(rowNoun), (other) => other.account, accountCell),
        {
          name: "Label",
          value: (other) => other.label,
          cell: (other) =>
            html(differs(other) ? "strong" : "span", null, visible(other.label) || "unknown"),
        },
        numberColumn("Score", (other) => other.score, scoreWords),
      ],
      alert.neighbours,
    ).element,
  );
}

const cellWords = (name, value) =>
  name === "flag" && typeof value === "number"
    ? value
      ? "yes"
      : "no"
    : typeof value === "number"
      ? figure(value)
      : visible(value ?? "");
const ownColumns = data.columns.filter((name) => name !== "case" && name !== "neighbours");

function alertDetail(alert) {
  const {activity, shape} = alert;
  const flow = (n, sum) =>
    graph.amounts && n > 0 ? `${brief(sum)} in ${count(n, edgeNoun)}` : count(n, edgeNoun);
  return [
    html(
      "header",
      null,
      html("h2", null, html("span", {class: "kind"}, capital(rowNoun)), nameTag(alert.account)),
      verdictButtons([alert], nameOf(alert.account)),
    ),
    facts("facts", [
      ["Rank", whole(alert.rank)],
      ["Score", scoreWords(alert.score)],
      alert.case && [
        `Case ${alert.case.number}`,
        jump("cases", alert.case, count(alert.case.members.length, "alert")),
      ],
      ...ownColumns.map((name) => [capital(visible(name)), cellWords(name, alert.cells.get(name))]),
      activity && graph.directed && ["Received", flow(activity.received, activity.amount_received)],
      activity && graph.directed && ["Paid", flow(activity.paid, activity.amount_paid)],
      activity && !graph.directed && ["Edges", whole(activity.paid + activity.received)],
      shape && ["Nodes", whole(shape.nodes)],
      shape && ["Edges", whole(shape.edges)],
    ]),
    alert.reason &&
      html(
        "ul",
        {class: "reasons", "aria-label": "Reasons"},
        alert.reason.split("; ").map((part) => html("li", null, visible(part))),
      ),
    alert.neighbours?.length && neighbourTable(alert),
    shape && shapeDrawing(shape, 380),
    shape &&
      shape.links.length < shape.edges &&
      muted(
        `Only ${count(shape.drawn, "node")} and ${count(shape.links.length, "edge")} are drawn.`,
      ),
    ...groupSections(groupOf([alert]), alert),
  ];
}

function caseDetail(group) {
  return [
    html(
      "header",
      null,
      html("h2", null, `Case ${group.number}`),
      verdictButtons(group.members, `case ${group.number}`, "All"),
    ),
    ...groupSections(group),
  ];
}

function patternDetail(pattern) {
  const accounts = accountsOf(pattern.payments);
  const members = alerts.filter((alert) => accounts.includes(alert.account));
  const ends = groupBy(
    pattern.payments.flatMap((p) => [p.source, p.target]),
    (account) => account,
  );
  const busiest = [...accounts].sort((a, b) => ends.get(b).length - ends.get(a).length);
  const drawn = Math.min(60, accounts.length);
  const note =
    pattern.size > pattern.payments.length
      ? `${whole(pattern.payments.length)} of ${whole(pattern.size)}; --patterns FILE lists them all`
      : whole(pattern.size);
  const {drawing, table} = evidence(
    busiest.slice(0, drawn),
    pattern.payments,
    {telling: new Set(pattern.payments)},
    note,
  );
  return [
    html("header", null, html("h2", null, patternName(pattern))),
    facts("facts", [
      ["Score", figure(pattern.score)],
      [capital(data.noun), whole(pattern.accounts)],
      graph.amounts && ["Amount", money(pattern.amount)],
      graph.timed && ["From", moment(pattern.first)],
      graph.timed && ["Lasting", duration(pattern.last - pattern.first)],
    ]),
    drawing,
    drawn < pattern.accounts &&
      muted(`Only ${drawn} of the ${count(pattern.accounts, rowNoun)} are drawn.`),
    members.length > 0 && memberTable(members),
    table,
  ];
}
