// The summary, and the content of each tab.
const opener = (...children) => button({class: "link"}, ...children);
const isShared = (group) => group.members.length > 1;

function overview() {
  const {input} = data.summary;
  const patternCount = total(Object.values(data.notable_by_kind ?? {}), (n) => n);
  return [
    facts("card tiles", [
      [capital(data.noun), whole(data.rows)],
      data.graph && !ranksAccounts && [capital(graph.noun), whole(graph.accounts)],
      data.graph && data.noun !== `${edgeNoun}s` && [capital(`${edgeNoun}s`), whole(graph.edges)],
      graph.timed
        ? ["Period", duration(graph.last - graph.first)]
        : graph.amounts && ["Total amount", brief(graph.amount)],
      data.ordinary && ["Nodes", whole(input.nodes)],
      data.ordinary && ["Edges", whole(input.edges)],
      !data.notable_by_kind && input.features && ["Features", whole(input.features.length)],
      data.audit &&
        (labelColumns.length === 1
          ? ["Classes", whole(labelColumns[0].classes.length)]
          : ["Label columns", whole(labelColumns.length)]),
      !data.notable_by_kind && data.judged > 0 && ["Already labelled", whole(data.judged)],
      [data.audit || alerts.length === data.rows ? "Listed" : "Alerts", whole(alerts.length)],
      data.flagged != null && ["Flagged", whole(data.flagged)],
      cases.length > 0 && ["Cases", whole(cases.length)],
      data.notable_by_kind && ["Unusual patterns", whole(patternCount)],
    ]),
    scoreDistribution(),
  ];
}

function alertsView() {
  const shown = data.audit
    ? ownColumns.filter((name) => ["column", "label", "suggested"].includes(name))
    : [];
  const isNews = ({cells}) => ["new", "changed", "reopened"].includes(cells.get("alert_status"));
  const hasStake = graph.amounts && graph.directed && !data.audit;
  return browser({
    noun: data.audit ? "label" : "alert",
    items: alerts,
    screenOf: subjectScreen,
    isDone: verdictOf,
    filters: new Map([
      ["All", () => true],
      ...(data.flagged ? [["Flagged", (alert) => alert.cells.get("flag")]] : []),
      ["To review", isOpen],
      ...(alerts.some(isNews) && !alerts.every(isNews) ? [["New or changed", isNews]] : []),
    ]),
    kindsOf,
    names: (subject) => [subject.id, subject.cells.get("alert")],
    words: (alert) => [
      alert.reason,
      ...kindsOf(alert),
      ...shown.map((name) => alert.cells.get(name)),
      ...coreOf(alert).map((account) => ids[account]),
      alert.case?.name,
    ],
    more: live && (async (text) => (await ask("search", {text})).subjects),
    columns: [
      rankColumn,
      {name: capital(rowNoun), value: ({id}) => id, cell: ({id}) => opener(idTag(id))},
      !hasStake &&
        numberColumn("Score", (alert) => alert.score, scoreWords, data.audit ? "roomy" : ""),
      hasStake && numberColumn("At stake", (alert) => alert.stake, brief),
      ...shown.map((name) => ({name: capital(name), value: (alert) => alert.cells.get(name)})),
      reasonColumn,
      verdictColumn,
    ],
  });
}

function casesView() {
  // That a member paid a shop, with hundreds of others, does not make the case a fan-in.
  const isMostlyOf = (group, {payments}) => {
    const own = new Set(group.members.flatMap(coreOf));
    const touching = payments.filter((p) => own.has(p.source) || own.has(p.target));
    return 2 * touching.length > payments.length;
  };
  const shapes = (group) =>
    group.patterns.filter((pattern) => isMostlyOf(group, pattern)).map(({kind}) => kindName(kind));
  const waiting = (group) => group.members.filter(isOpen).length;
  const kinds = (group) => distinct([group.members.flatMap(kindsOf), shapes(group)]).join(", ");
  const leader = (group) => group.members[0].id;
  const largestStake = (group) => Math.max(...group.members.map(({stake}) => stake));
  return browser({
    noun: "case",
    items: cases,
    screenOf: caseScreen,
    isDone: (group) => !group.members.some(isOpen),
    filters: new Map([
      ...(cases.some(isShared) ? [["Several alerts", isShared]] : []),
      ["All", () => true],
      ["To review", (group) => group.members.some(isOpen)],
    ]),
    names: (group) => [group.name, group.name.toLowerCase(), ...group.members.map(({id}) => id)],
    words: kinds,
    columns: [
      {
        name: "Case",
        value: (group) => group.number,
        cell: (group) => opener(group.name),
      },
      numberColumn("Alerts", (group) => group.members.length),
      numberColumn("To review", waiting, (_, group) =>
        following(html("span"), (cell) => (cell.textContent = whole(waiting(group)))),
      ),
      {name: "Led by", value: leader, cell: (group) => idTag(leader(group))},
      graph.amounts
        ? numberColumn("At stake", largestStake, brief)
        : numberColumn("Top score", (group) => group.members[0].score, scoreWords),
      proseColumn("Kinds", kinds),
    ],
  });
}

function patternsView() {
  const kinds = Object.entries(data.notable_by_kind);
  const view = browser({
    noun: "pattern",
    items: patterns,
    screenOf: patternScreen,
    filters: new Map(
      kinds.map(([kind, n]) => [
        `${capital(kindName(kind))} (${whole(n)})`,
        (pattern) => pattern.kind === kind,
      ]),
    ),
    names: (pattern) => [patternName(pattern), `pattern ${pattern.number}`, `${pattern.number}`],
    words: (pattern) => accountsOf(pattern.payments).map((account) => ids[account]),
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
      numberColumn(capital(`${accountNoun}s`), (pattern) => pattern.accounts),
      numberColumn("Alerts", (pattern) => alertsIn(pattern).length),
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
        jump("alerts", alert, idTag(alert.id)),
      ),
      gallery("Lowest scores, for comparison", data.ordinary, (item) => idTag(item.id)),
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

/** The subjects one below the other, to be read or printed. */
function caseFileView() {
  const card = (content) =>
    html("article", {class: "card padded detail"}, content.flat().filter(Boolean));
  const together = {name: cases.length === 1 ? cases[0].name : "Together", members: alerts};
  const files = (data.summary.input.files ?? []).map(({path, checksum}) => [
    visible(fileName(path ?? "")),
    checksum,
  ]);
  return [
    alerts.length > 1 && card(caseDetail({...together, patterns: patternsOf(alerts)})),
    ...alerts.map((alert) => card(subjectDetail(alert))),
    files.length > 0 && card([section("Sources", "with their checksums", facts("facts", files))]),
  ].filter(Boolean);
}
