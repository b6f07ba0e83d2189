// All that is known of one account, payment or other row.
const cellWords = (name, value) =>
  name === "flag" && typeof value === "number"
    ? value
      ? "yes"
      : "no"
    : typeof value === "number"
      ? figure(value)
      : visible(value ?? "");
const shownOtherwise = "alert alert_status case case_id neighbours rule typology".split(" ");
const ownColumns = data.columns.filter((name) => !shownOtherwise.includes(name));

const wordsIn = (subject, column) => String(subject.cells.get(column) ?? "").split(/[;,] /);
const kindsOf = (subject) =>
  ["rule", "typology"].flatMap((column) => wordsIn(subject, column)).filter(Boolean);
const kindTags = (subject) =>
  ["rule", "typology"].flatMap((column) =>
    wordsIn(subject, column)
      .filter(Boolean)
      .map((word) => html("b", {class: `tag ${column}`, title: capital(column)}, visible(word))),
  );
const paymentWords = (p) =>
  [
    `${nameOf(p.source)} → ${nameOf(p.target)}`,
    graph.amounts && inCurrency(money(p.amount), p.currency),
    moment(p.time),
  ]
    .filter(Boolean)
    .join(", ");

function flowWords(flows, side) {
  const n = count(flows[side], edgeNoun);
  return graph.amounts && flows[side] > 0
    ? `${inCurrency(brief(flows[`amount_${side}`]), flows.currency)} in ${n}`
    : n;
}

/** Amounts in different currencies are not added up. */
function activityFacts(activity) {
  if (!graph.directed) return [["Edges", whole(activity.paid + activity.received)]];
  return ["received", "paid"].map((side) => {
    const parts = activity.currencies?.filter((flows) => flows[side] > 0) ?? [];
    return [
      capital(side),
      (parts.length > 0 ? parts : [activity]).map((flows) => flowWords(flows, side)).join(", "),
    ];
  });
}

function subjectFacts(subject) {
  const {activity, shape, payment, cells} = subject;
  return facts("facts", [
    subject.rank && ["Rank", whole(subject.rank)],
    subject.score != null && ["Score", scoreWords(subject.score)],
    subject.case && [
      subject.case.name,
      jump("cases", subject.case, count(subject.case.members.length, "alert")),
    ],
    ...ownColumns.map((name) => [heading(name), cellWords(name, cells.get(name))]),
    ...(activity ? activityFacts(activity) : []),
    ...(payment
      ? [
          ["From", accountCell(payment.source)],
          ["To", accountCell(payment.target)],
          graph.amounts && ["Amount", inCurrency(money(payment.amount), payment.currency)],
          ["Time", moment(payment.time)],
        ]
      : []),
    shape && ["Nodes", whole(shape.nodes)],
    shape && ["Edges", whole(shape.edges)],
  ]);
}

function neighbourTable(alert) {
  const differs = ({label}) => label !== "" && label !== alert.cells.get("label");
  const opener = ({id}) => {
    const other = alerts.find((one) => one.id === id);
    return other ? jump("alerts", other, idTag(id)) : idTag(id);
  };
  return section(
    "Neighbours",
    `${alert.neighbours.filter(differs).length} of the nearest ${alert.neighbours.length} have another label`,
    plainTable(
      "Neighbours",
      [
        {name: capital(rowNoun), value: (other) => other.id, cell: opener},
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

/** Some accounts out of `size`. */
const accountList = (some, size = some.length) =>
  html(
    "span",
    {class: "chips"},
    some.map((id) => accountCell(accountOf(id))),
    size > some.length && html("span", {class: "muted"}, `and ${whole(size - some.length)} more`),
  );

function viewTable({views, peers}) {
  const gauge = ({above}) => [
    html("meter", {value: above}),
    ` ${figure(Math.round(1000 * above) / 10)}%`,
  ];
  return section(
    "Against what is typical",
    "the most exceptional first",
    plainTable(
      "Figures",
      [
        {name: "View", value: (view) => heading(view.name)},
        proseColumn("Figure", (view) => view.words),
        {name: "Higher than", value: (view) => view.above, cell: gauge, falling: true},
      ],
      views,
    ).element,
    peers.length > 0 &&
      ranksAccounts &&
      html("div", {class: "chips"}, muted("Most like it:"), accountList(peers.slice(0, 5))),
  );
}

function counterpartyTable({counterparties, activity}) {
  const side = (name, key) =>
    numberColumn(
      name,
      (other) => (other[key] > 0 ? (other[`amount_${key}`] ?? other[key]) : null),
      (value, other) =>
        graph.amounts
          ? inCurrency(money(value), other.currency) +
            (other[key] > 1 ? ` in ${whole(other[key])}` : "")
          : whole(value),
    );
  const account = ({id}) => (id === null ? fromOutside : accountOf(id));
  const named = counterparties.filter(({id}) => id !== null).length;
  const standing = (other) => {
    const verdict = verdictOfAccount(account(other)) || other.verdict;
    if (!verdict) return whole(other.rank);
    return html("span", {class: "tag", "data-status": verdict}, verdict);
  };
  return section(
    "Counterparties",
    named < activity.counterparties
      ? `the largest ${whole(named)} of ${whole(activity.counterparties)}`
      : whole(named),
    plainTable(
      "Counterparties",
      [
        accountColumn(capital(accountNoun), account),
        side("Received from", "received"),
        side("Paid to", "paid"),
        ranksAccounts && {name: "Rank", value: ({rank}) => rank, cell: standing, style: "number"},
      ],
      counterparties,
    ).element,
  );
}

function linkTable({links, keys}) {
  return section(
    "Links",
    links.length < keys ? `${whole(links.length)} of ${whole(keys)}, shared ones first` : "",
    plainTable(
      "Links",
      [
        {name: "Kind", value: (link) => link.kind},
        {name: "Key", value: (link) => link.key, cell: (link) => idTag(link.key)},
        {
          name: "Also held by",
          style: "prose",
          value: (link) => link.holders,
          cell: ({others, holders}) =>
            others.length > 0 ? accountList(others, holders - 1) : "nobody else",
        },
      ],
      links,
    ).element,
  );
}

function customerFacts({customer, owners}) {
  const entries = [
    ...(owners ?? []).flatMap((owner) => [
      ["Owner", visible(owner.id)],
      owner.others.length > 0 && ["Also holds", accountList(owner.others, owner.accounts - 1)],
    ]),
    ...Object.entries(customer ?? {}).map(([name, value]) => [visible(name), visible(value)]),
  ].filter(Boolean);
  return entries.length > 0 && section("Customer", "", facts("facts", entries));
}

function historyList({history, reason}) {
  const words = (event) =>
    [
      event.verdict || event.event,
      event.event === "moved" && `to ${event.case_id}`,
      event.reviewer && `by ${visible(event.reviewer)}`,
      !event.reviewer && event.rank && `at rank ${whole(event.rank)}`,
    ]
      .filter(Boolean)
      .join(" ");
  return section(
    "History",
    "times in UTC",
    html(
      "ol",
      {class: "history"},
      history.map((event) =>
        html(
          "li",
          null,
          html("time", {class: "muted"}, moment(event.time, true)),
          html("b", null, capital(words(event))),
          event.note && html("q", null, event.note.split("\n").map(visible).join("\n")),
          !event.reviewer && event.reason !== reason && muted(visible(event.reason)),
        ),
      ),
    ),
  );
}

const patternChips = (list) =>
  list.length > 0 &&
  html(
    "div",
    {class: "chips"},
    list.slice(0, 12).map((pattern) => {
      const size = atLeast(pattern, count(pattern.accounts, accountNoun));
      const words = `${patternName(pattern)} · ${size}`;
      return data.case_file
        ? html("span", {class: "tag"}, words)
        : button({class: "chip", onclick: () => visit(patternScreen(pattern))}, words);
    }),
  );

function subjectDetail(subject) {
  const {shape, reason, isRanked} = subject;
  const {drawing, table} = evidence([subject]);
  const canTrace = graph.timed && subject.kind !== "row";
  return [
    html(
      "header",
      null,
      html(
        "h2",
        null,
        html("span", {class: "kind"}, capital(nounOf(subject))),
        idTag(subject.id),
        (live || data.case_file || subject.cells.has("alert")) && statusTag(subject),
        html("span", {class: "muted note"}, subject.cells.get("alert")),
      ),
      isRanked && !data.case_file && verdictButtons(subject),
    ),
    subjectFacts(subject),
    kindsOf(subject).length > 0 && html("div", {class: "chips"}, kindTags(subject)),
    reason &&
      html(
        "ul",
        {class: "reasons", "aria-label": "Reasons"},
        reason.split("; ").map((part) => html("li", null, visible(part))),
      ),
    isRanked && noteBox(subject),
    live &&
      html(
        "div",
        {class: "chips tools"},
        canTrace && traceButtons(subject, "Where the money came from", "Where it went"),
        exportButton([subject], subject.id),
      ),
    subject.neighbours?.length && neighbourTable(subject),
    shape && shapeDrawing(shape, 380),
    shape &&
      shape.links.length < shape.edges &&
      muted(
        `Only ${count(shape.drawn, "node")} and ${count(shape.links.length, "edge")} are drawn.`,
      ),
    drawing,
    patternChips(subject.patterns),
    subject.timeline?.length && timelineChart(subject),
    subject.history?.length && historyList(subject),
    customerFacts(subject),
    subject.links?.length && linkTable(subject),
    subject.views?.length && viewTable(subject),
    subject.counterparties?.length && graph.directed && counterpartyTable(subject),
    table,
  ];
}

function subjectScreen(subject) {
  const screen = {
    title: subject.id,
    async make() {
      const full = await inFull(subject);
      screen.item = full.isRanked ? full : undefined;
      return subjectDetail(full);
    },
  };
  return screen;
}
