// Where the money went, or where it came from.
const traceButtons = (start, backWords, onWords) =>
  html(
    "span",
    {class: "traces"},
    [true, false].map((back) =>
      button(
        {
          value: back ? "back" : "on",
          title: back ? "Where the money came from" : "Where the money went",
          onclick: () => visit(traceScreen({start, back, hops: 4, to: ""})),
        },
        back ? backWords : onWords,
      ),
    ),
  );

/** The accounts that carry most, a few at each hop, so that every one is joined to the start. */
function stagesOf(traced, near, far) {
  const stages = [traced.slice(0, 1).map(near)];
  for (const [, payments] of groupBy(traced, ({hop}) => hop)) {
    const drawn = new Set(stages.flat());
    const onward = payments.filter((p) => drawn.has(near(p)) && !drawn.has(far(p)));
    const stage = [...groupBy(onward, far).values()]
      .sort((a, b) => total(b, (p) => p.carried) - total(a, (p) => p.carried))
      .slice(0, 8)
      .map(([first]) => first)
      .sort((a, b) => stages.at(-1).indexOf(near(a)) - stages.at(-1).indexOf(near(b)));
    if (stage.length > 0) stages.push(stage.map(far));
  }
  return stages;
}

function traceControls(question) {
  const hops = html(
    "select",
    {"aria-label": "Hops", onchange: again},
    [1, 2, 3, 4, 6, 8, 12].map((n) =>
      html("option", {value: n, selected: n === question.hops ? "" : null}, count(n, "hop")),
    ),
  );
  const words = `Only routes ${question.back ? "from" : "to"} this ${accountNoun}`;
  const to = html("input", {
    type: "search",
    placeholder: words,
    "aria-label": words,
    value: question.to,
    onchange: again,
  });
  function again() {
    currentView().pane.replace(
      traceScreen({...question, hops: Number(hops.value), to: to.value.trim()}),
    );
  }
  return html("div", {class: "chips"}, hops, to);
}

function traceDetail(question, answer) {
  const {start, back} = question;
  const traced = answer.traced.map(([number, hop, carried]) => ({
    ...paymentOf.get(number),
    hop,
    carried,
  }));
  const opening = [
    html(
      "header",
      null,
      html(
        "h2",
        null,
        html("span", {class: "kind"}, back ? "Money that reached" : "Money from"),
        start.payment ? paymentWords(start.payment) : idTag(start.id),
      ),
    ),
    traceControls(question),
    answer.remarks.map((remark) => html("p", {class: "notice"}, capital(visible(remark)))),
  ];
  if (traced.length === 0) return opening;

  const ends = [(p) => p.source, (p) => p.target];
  const largest = Math.max(...traced.map((p) => p.carried));
  const sizeable = traced.filter((p) => question.to || p.carried >= largest / 50);
  const [near, far] = back ? ends.reverse() : ends;
  const stages = stagesOf(sizeable, near, far);
  const stageOf = (account) => stages.findIndex((stage) => stage.includes(account));
  const goesOn = (p) => stageOf(far(p)) < 0 || stageOf(far(p)) > stageOf(near(p));
  const table = paymentTable(traced, {
    first: {...numberColumn("Hop", (p) => p.hop), falling: false},
    last: graph.amounts && numberColumn("Carried", (p) => p.carried, money),
  });
  const carried = traced.map((p) => ({...p, amount: p.carried}));
  const reached = accountsOf(traced).length;
  const caption = (drawn) =>
    "Traced money leaves an account first, and arrows show how much of it they carry." +
    (drawn.length < reached
      ? ` Of ${whole(reached)} accounts, the ${drawn.length} with most of it are drawn.`
      : "");
  const emphasis = {
    subject: stages[0][0],
    telling: new Set(carried),
    // Columns would hide money that comes round again.
    stages: sizeable.every(goesOn) ? (back ? [...stages].reverse() : stages) : undefined,
  };
  return [
    ...opening,
    explorer(stages.flat(), carried, emphasis, table, caption),
    section(capital(`${edgeNoun}s`), whole(traced.length), table.element),
  ];
}

const traceScreen = (question) => ({
  title: "Trace",
  make: async () =>
    traceDetail(question, await ask("trace", {...question, start: referenceTo(question.start)})),
});
