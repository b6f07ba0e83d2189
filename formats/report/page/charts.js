// The score distribution, and the charts that a truth file or a step's notes allow.

function roundTicks(low, high, about, least = 0) {
  const rough = Math.max(high / about - low / about, least) || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough * 0.999);
  const first = Math.ceil(low / step - 1e-9);
  return Array.from(
    {length: Math.floor(high / step + 1e-9) - first + 1},
    (_, i) => (first + i) * step + 0,
  );
}

/** An axis has `low` and `high`, and may have a `name`, `ticks`, a `format` and a `least` step. */
function chart(label, height, across, up, marks) {
  return fitted("", (width) => {
    const box = {
      left: up.name ? 56 : 36,
      right: width - 14,
      top: 8,
      bottom: height - (across.name ? 36 : 18),
    };
    const scale =
      ({low, high}, from, to) =>
      (value) =>
        from + ((to - from) * (value / 2 - low / 2)) / (high / 2 - low / 2 || 1);
    const [x, y] = [scale(across, box.left, box.right), scale(up, box.bottom, box.top)];
    const ticks = (axis, about) =>
      (axis.ticks ?? roundTicks(axis.low, axis.high, about, axis.least)).map((value) => [
        value,
        (axis.format ?? brief)(value),
      ]);
    const middle = {"text-anchor": "middle"};
    return svg(
      "svg",
      {width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label},
      ticks(up, 5).map(([value, words]) => [
        svg("path", {class: "grid", d: `M${box.left} ${y(value)}H${box.right}`}),
        svg("text", {x: box.left - 6, y: y(value) + 4, "text-anchor": "end"}, words),
      ]),
      ticks(across, width / 70).map(([value, words]) =>
        svg("text", {x: x(value), y: box.bottom + 14, ...middle}, words),
      ),
      across.name &&
        svg("text", {x: (box.left + box.right) / 2, y: height - 3, ...middle}, across.name),
      up.name &&
        svg("text", {transform: `translate(11 ${box.bottom / 2}) rotate(-90)`, ...middle}, up.name),
      marks(x, y),
    );
  });
}

const curve = (points, x, y, style = "") =>
  svg("path", {class: `curve ${style}`, d: `M${points.map(([a, b]) => [x(a), y(b)]).join("L")}`});
const dots = (points, x, y) =>
  points.map(([a, b]) =>
    svg(
      "circle",
      {class: "dot", cx: x(a), cy: y(b), r: 3},
      svg("title", null, `${figure(a)}, ${figure(b)}`),
    ),
  );
const chartCard = (title, note, plot) =>
  html(
    "figure",
    {class: "card padded"},
    html("figcaption", null, title, html("span", {class: "muted note"}, note)),
    plot,
  );

/** Counts are on a log scale, or the few alerts would not show. */
function scoreDistribution() {
  const {low, high, counts, listed} = data.histogram;
  const level = (n) => (n ? Math.log10(n) + 0.5 : 0);
  const top = level(Math.max(1, ...counts));
  const decades = roundTicks(0, top - 0.5, 2.5, 1).map((power) => power + 0.5);
  const edge = (bin) =>
    low * (1 - bin / counts.length) + ((high > low ? high : low + 1) * bin) / counts.length;
  const bars = (heights, style, x, y) =>
    heights.map(
      (n, bin) =>
        n > 0 &&
        svg(
          "rect",
          {
            class: `bar ${style}`,
            x: x(edge(bin)),
            y: y(level(n)),
            height: y(0) - y(level(n)),
            width: Math.max(1, x(edge(bin + 1)) - x(edge(bin)) - 1),
          },
          svg(
            "title",
            null,
            `${count(counts[bin], rowNoun)} from ${figure(edge(bin))} to ${figure(edge(bin + 1))}`,
          ),
        ),
    );
  const partial = total(listed, (n) => n) < total(counts, (n) => n);
  return chartCard(
    "Scores",
    `${partial ? "listed ones in orange; " : ""}counts on a log scale`,
    chart(
      "Histogram of the scores",
      92,
      {low, high: edge(counts.length)},
      {low: 0, high: top, ticks: decades, format: (value) => brief(10 ** (value - 0.5))},
      (x, y) => [bars(counts, "", x, y), partial && bars(listed, "alert", x, y)],
    ),
  );
}

/** Money in above the line, and money out below it. */
function timelineChart({timeline, activity}) {
  const [first, length, periods] = graph.periods;
  const [mostIn, mostOut] = [1, 2].map((side) => Math.max(...timeline.map((sums) => sums[side])));
  // Each side ends at a mark of the scale, so that the smaller can be read too.
  const step = roundTicks(0, Math.max(mostIn, mostOut) || 1, 5, graph.amounts ? 0 : 1)[1];
  const [above, below] = [mostIn, mostOut].map((most) => Math.max(1, Math.ceil(most / step)));
  const every = Math.ceil(periods / 6);
  const ticks = Array.from(
    {length: Math.ceil(periods / every)},
    (_, i) => first + i * every * length,
  );
  const day = (time) =>
    periods * length > 300 * 86400 ? moment(time).slice(0, 10) : dayAndClock(time).slice(0, -6);
  const format = !graph.dated ? figure : length < 86400 ? dayAndClock : day;
  const sum = (amount) => (graph.amounts ? inCurrency(money(amount), activity.currency) : amount);
  const bar = ([time, received, paid], x, y) =>
    [received, -paid].map((amount, isPaid) => {
      const height = Math.max(1.5, y(0) - y(Math.abs(amount)));
      return (
        amount !== 0 &&
        svg(
          "rect",
          {
            class: `bar ${isPaid ? "paid" : "received"}`,
            x: x(time),
            y: isPaid ? y(0) : y(0) - height,
            width: Math.max(1, 0.8 * (x(time + length) - x(time))),
            height,
          },
          svg("title", null, `${format(time)}: received ${sum(received)}, paid ${sum(paid)}`),
        )
      );
    });
  return section(
    graph.amounts ? "Money in and out" : `${capital(edgeNoun)}s in and out`,
    `received above the line, paid below; each bar is ${duration(length)}`,
    chart(
      "Timeline of what was received and paid",
      150,
      {low: first, high: first + periods * length, ticks, format},
      {
        low: -below * step,
        high: above * step,
        ticks: [-below * step, 0, above * step],
        format: (value) => brief(Math.abs(value)),
      },
      (x, y) => timeline.flatMap((period) => bar(period, x, y)),
    ),
  );
}

function truthCharts() {
  const {rows, positives, average_precision: precision, roc_auc: area, found} = data.truth;
  if (positives === 0 || positives === rows) {
    return [
      chartCard(
        "Precision and recall",
        "",
        muted(`The truth needs both bad and good ${data.noun} that have no verdict yet.`),
      ),
    ];
  }
  const unit = (name) => ({name, low: 0, high: 1});
  const recalls = found.map(([read, hits]) => [hits / positives, hits / read]);
  const chance = positives / rows;
  const reach = Math.min(rows, 4 * positives);
  const [beyondRead, beyondHits] = found.find(([read]) => read >= reach);
  const early = [[0, 0], ...found.filter(([read]) => read < reach)];
  const [lastRead, lastHits] = early.at(-1);
  early.push([
    reach,
    lastHits + ((beyondHits - lastHits) * (reach - lastRead)) / (beyondRead - lastRead),
  ]);
  return [
    chartCard(
      "Precision and recall",
      `average precision ${precision.toFixed(3)}, ROC-AUC ${area.toFixed(3)}; dashed is chance`,
      chart("Precision against recall", 320, unit("Recall"), unit("Precision"), (x, y) => [
        curve(
          [
            [0, chance],
            [1, chance],
          ],
          x,
          y,
          "guide",
        ),
        curve([[0, recalls[0][1]], ...recalls], x, y),
      ]),
    ),
    chartCard(
      "Found by reading down the list",
      `${whole(positives)} to find among ${count(rows, rowNoun)} without a verdict`,
      chart(
        "True rows found against rows read",
        320,
        {name: `${capital(data.noun)} read`, low: 0, high: reach, least: 1},
        {name: "Found", low: 0, high: positives, least: 1},
        (x, y) => [
          curve(
            [
              [0, 0],
              [reach, reach * chance],
            ],
            x,
            y,
            "guide",
          ),
          curve(early, x, y),
        ],
      ),
    ),
  ];
}

function filterChart(step) {
  const points = [data.rows, ...step.notes.remaining].map((left, round) => [round, left]);
  return chartCard(
    "Filter progress",
    `${visible(step.name)}: ${whole(points.at(-1)[1])} candidates remain`,
    chart(
      "Candidates after each round",
      320,
      {name: "Round", low: 0, high: points.length - 1, least: 1},
      {name: "Candidates", low: 0, high: Math.max(data.rows, ...step.notes.remaining), least: 1},
      (x, y) => [curve(points, x, y), dots(points, x, y)],
    ),
  );
}

/** Each class against the first. */
function quantileCharts(step) {
  return Object.entries(step.notes.quantiles).flatMap(([measure, {classes}]) => {
    const [base, ...others] = Object.entries(classes ?? {}).filter(([, values]) => values.length);
    return others.map(([name, values]) => {
      const points = values.map((value, i) => [base[1][i], value]);
      const [low, high] = [Math.min, Math.max].map((pick) => pick(...points.flat()));
      return chartCard(
        "Quantile-quantile plot",
        `${visible(measure)}; like classes lie on the dashed line`,
        chart(
          `Quantiles of ${visible(measure)}`,
          320,
          {name: `Class ${visible(base[0])}`, low, high},
          {name: `Class ${visible(name)}`, low, high},
          (x, y) => [
            curve(
              [
                [low, low],
                [high, high],
              ],
              x,
              y,
              "guide",
            ),
            dots(points, x, y),
          ],
        ),
      );
    });
  });
}

/** Functions that each make some cards. */
const chartMakers = [
  data.truth && truthCharts,
  ...data.summary.steps.flatMap((step) => [
    Array.isArray(step.notes.remaining) &&
      step.notes.remaining.length &&
      (() => [filterChart(step)]),
    step.notes.quantiles && (() => quantileCharts(step)),
  ]),
].filter(Boolean);
