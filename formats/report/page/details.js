// What the right-hand pane shows for a case or a pattern.
const verdictColumn =
  live || data.case_file
    ? {name: "Status", value: statusOf, cell: statusTag}
    : {name: "Verdict", value: verdictOf, cell: (alert) => verdictButtons(alert)};
const rankColumn = {...numberColumn("Rank", (alert) => alert.rank, whole), falling: false};
const reasonColumn = {
  name: "Reason",
  style: "prose roomy",
  value: (subject) => subject.reason,
  cell: (subject) =>
    html(
      "span",
      {title: visible(subject.reason ?? "")},
      kindTags(subject),
      subject.payment && `${paymentWords(subject.payment)}${subject.reason ? ": " : ""}`,
      visible(subject.reason ?? ""),
    ),
};

function memberTable(members) {
  const opener = (alert) =>
    data.case_file
      ? idTag(alert.id)
      : button({class: "link", onclick: () => visit(subjectScreen(alert))}, idTag(alert.id));
  return section(
    "Alerts",
    whole(members.length),
    plainTable(
      "Alerts in this group",
      [
        rankColumn,
        {name: capital(rowNoun), value: (alert) => alert.id, cell: opener},
        reasonColumn,
        verdictColumn,
      ],
      members,
    ).element,
  );
}

function caseDetail(group) {
  const {drawing, table} = evidence(group.members);
  return [
    html(
      "header",
      null,
      html("h2", null, group.name),
      exportButton(group.members, group.name),
      !data.case_file && verdictButtons(group),
    ),
    noteBox(group),
    drawing,
    patternChips(group.patterns),
    memberTable(group.members),
    !data.case_file && table,
  ];
}

const caseScreen = (group) => ({title: group.name, item: group, make: () => caseDetail(group)});

function patternDetail(pattern) {
  const accounts = accountsOf(pattern.payments);
  const members = alertsIn(pattern);
  const ends = groupBy(
    pattern.payments.flatMap((p) => [p.source, p.target]),
    (account) => account,
  );
  const busiest = [...accounts].sort((a, b) => ends.get(b).length - ends.get(a).length);
  const note =
    pattern.size > pattern.payments.length
      ? `${whole(pattern.payments.length)} of ${whole(pattern.size)}; --patterns FILE lists them all`
      : whole(pattern.size);
  const table = paymentTable([...pattern.payments].sort((a, b) => a.time - b.time));
  const caption = (drawn) =>
    drawn.length < pattern.accounts &&
    `The drawing has ${drawn.length} of the ${count(pattern.accounts, accountNoun)}.`;
  const telling = new Set(pattern.payments);
  const amount = inCurrency(money(pattern.amount), currencyOf(pattern.payments));
  return [
    html("header", null, html("h2", null, patternName(pattern))),
    facts("facts", [
      ["Score", figure(pattern.score)],
      [capital(`${accountNoun}s`), atLeast(pattern, whole(pattern.accounts))],
      graph.amounts && ["Amount", atLeast(pattern, amount)],
      graph.timed && ["From", moment(pattern.first)],
      graph.timed && ["Lasting", duration(pattern.last - pattern.first)],
    ]),
    explorer(busiest.slice(0, 60), pattern.payments, {telling}, table, caption),
    members.length > 0 && memberTable(members),
    section(capital(`${edgeNoun}s`), note, table.element),
  ];
}

const alertsIn = (pattern) =>
  accountsOf(pattern.payments)
    .flatMap((account) => alertOf.get(account) ?? [])
    .sort((a, b) => a.rank - b.rank);

const patternScreen = (pattern) => ({
  title: patternName(pattern),
  make: () => patternDetail(pattern),
});
