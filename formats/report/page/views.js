// The summary, and the content of each tab.
const opener = (...children) => button({class: "link"}, ...children);
const isShared = (group) => group.members.length > 1;
const isOpen = (alert) => !verdicts.has(alert.rank);

function overview() {
  const {input} = data.summary;
  const patternCount = total(Object.values(data.notable_by_kind ?? {}), (n) => n);
  return [
    facts("card tiles", [
      [capital(data.noun), whole(data.rows)],
      data.graph && [capital(`${edgeNoun}s`), whole(graph.edges)],
      graph.timed
        ? ["Period", duration(graph.last - graph.first)]
        : graph.amounts && ["Total amount", brief(graph.amount)],
      data.ordinary && ["Nodes", whole(input.nodes)],
      data.ordinary && ["Edges", whole(input.edges)],
      !data.patterns && input.features && ["Features", whole(input.features.length)],
      data.audit &&
        (labelColumns.length === 1
          ? ["Classes", whole(labelColumns[0].classes.length)]
          : ["Label columns", whole(labelColumns.length)]),
      !data.patterns && data.judged > 0 && ["Already labelled", whole(data.judged)],
      [data.audit || alerts.length === data.rows ? "Listed" : "Alerts", whole(alerts.length)],
      data.flagged != null && ["Flagged", whole(data.flagged)],
      cases.length > 0 && ["Cases", whole(cases.length)],
      data.patterns && ["Unusual patterns", whole(patternCount)],
    ]),
    scoreDistribution(),
  ];
}

function alertsView() {
  const shown = data.audit
    ? ownColumns.filter((name) => ["column", "label", "suggested"].includes(name))
    : [];
  return browser({
    noun: data.audit ? "label" : "alert",
    items: alerts,
    detailOf: alertDetail,
    judged: (alert) => [alert],
    filters: new Map([
      ["All", () => true],
      ...(data.flagged ? [["Flagged", (alert) => alert.cells.get("flag")]] : []),
      ["To review", isOpen],
    ]),
    words: (alert) => [
      data.ids[alert.account],
      alert.reason,
      ...shown.map((name) => alert.cells.get(name)),
      alert.case && `case ${alert.case.number}`,
    ],
    columns: [
      {...numberColumn("Rank", (alert) => alert.rank), falling: false},
      accountColumn(
        capital(rowNoun),
        (alert) => alert.account,
        (account) => opener(nameTag(account)),
      ),
      numberColumn("Score", (alert) => alert.score, scoreWords, data.audit ? "roomy" : ""),
      cases.length > 0 && {
        ...numberColumn("Case", (alert) => alert.case?.number, figure, "roomy"),
        falling: false,
      },
      ...shown.map((name) => ({name: capital(name), value: (alert) => alert.cells.get(name)})),
      proseColumn("Reason", (alert) => alert.reason),
      verdictColumn,
    ],
  });
}

function casesView() {
  const kinds = (group) =>
    distinct(group.patterns.map((pattern) => kindName(pattern.kind))).join(", ");
  return browser({
    noun: "case",
    items: cases,
    detailOf: caseDetail,
    judged: (group) => group.members,
    filters: new Map([
      ...(cases.some(isShared) ? [["Several alerts", isShared]] : []),
      ["All", () => true],
      ["To review", (group) => group.members.some(isOpen)],
    ]),
    words: (group) => [
      `case ${group.number}`,
      kinds(group),
      ...group.members.map((alert) => data.ids[alert.account]),
    ],
    columns: [
      {
        name: "Case",
        value: (group) => group.number,
        cell: (group) => opener(`Case ${group.number}`),
      },
      numberColumn("Alerts", (group) => group.members.length),
      accountColumn("Led by", (group) => group.members[0].account),
      numberColumn("Top score", (group) => group.members[0].score, scoreWords),
      proseColumn("Patterns", kinds),
    ],
  });
}

function patternsView() {
  const kinds = Object.entries(data.notable_by_kind);
  const view = browser({
    noun: "pattern",
    items: patterns,
    detailOf: patternDetail,
    filters: new Map(
      kinds.map(([kind, n]) => [
        `${capital(kindName(kind))} (${whole(n)})`,
        (pattern) => pattern.kind === kind,
      ]),
    ),
    words: (pattern) => [
      patternName(pattern),
      `pattern ${pattern.number}`,
      ...accountsOf(pattern.payments).map((account) => data.ids[account]),
    ],
    columns: [
      {
        name: "Pattern",
        value: (pattern) => pattern.number,
        cell: (pattern) => [
          opener(patternName(pattern)),
          !pattern.notable && html("span", {class: "muted note roomy"}, "ordinary"),
        ],
      },
      numberColumn(
        "Score",
        (pattern) => pattern.score,
        (score) => score.toFixed(1),
      ),
      numberColumn(capital(data.noun), (pattern) => pattern.accounts),
      numberColumn("Alerts", (pattern) => pattern.alerts),
      graph.amounts && numberColumn("Amount", (pattern) => pattern.amount, brief, "roomy"),
      graph.timed &&
        numberColumn("Lasting", (pattern) => pattern.last - pattern.first, duration, "roomy"),
    ],
  });
  view.element
    .querySelector(".master")
    .append(
      html(
        "p",
        {class: "muted toolbar"},
        "The best of each kind, and those that hold alerts. In brackets, how many are unusual.",
      ),
    );
  return view;
}

function graphsView() {
  const gallery = (title, items, caption) =>
    html(
      "section",
      {class: "card padded wide"},
      html("h2", null, title),
      html(
        "div",
        {class: "gallery"},
        items.map((item) =>
          html(
            "figure",
            null,
            shapeDrawing(item.shape, 130),
            html(
              "figcaption",
              null,
              caption(item),
              " ",
              html("span", {class: "muted"}, `score ${scoreWords(item.score)}`),
            ),
          ),
        ),
      ),
    );
  return {
    element: html(
      "div",
      {class: "cards"},
      gallery("Highest scores", alerts.filter((alert) => alert.shape).slice(0, 24), (alert) =>
        jump("alerts", alert, nameTag(alert.account)),
      ),
      gallery("Lowest scores, for comparison", data.ordinary, (item) => nameTag(item.account)),
    ),
  };
}

function runView() {
  const {steps, warnings, input} = data.summary;
  const card = (title, ...children) =>
    html("section", {class: "card padded"}, html("h2", null, title), ...children);
  const listing = (json) => html("pre", {tabindex: 0}, JSON.stringify(json, null, 2));
  const notes = (step) =>
    Object.entries(step.notes)
      .filter(([, value]) => typeof value !== "object")
      .map(
        ([name, value]) =>
          `${name.replaceAll("_", " ")}: ${name === "window" ? duration(value) : cellWords(name, value)}`,
      )
      .join(", ");
  const wide = (element) => filled(element, {class: "card padded wide"}, []);
  return {
    element: html(
      "div",
      {class: "cards"},
      warnings.length > 0 &&
        wide(
          card(
            "Warnings",
            warnings.map(({message}) => html("p", {class: "notice"}, capital(visible(message)))),
          ),
        ),
      wide(
        card(
          "Steps",
          plainTable(
            "Steps",
            [
              {name: "Step", value: (step) => step.name},
              {name: "Method", value: (step) => step.use},
              proseColumn("Notes", notes),
            ],
            steps,
          ).element,
        ),
      ),
      card("Input", muted("What was read, with each file's checksum."), listing(input)),
      card(
        "Configuration",
        muted("Save it and pass it to graphad run for the same result."),
        listing(data.configuration),
      ),
    ),
  };
}
