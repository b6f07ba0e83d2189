// Accounts and payments as a picture: arrows for direction, width for amount, colour for time.
const shortened = (text, most) =>
  [...text].length > most
    ? `${[...text].slice(0, 3).join("")}…${[...text].slice(4 - most).join("")}`
    : text;

const ruler = document.createElement("canvas").getContext("2d");
function textWidth(text, font) {
  ruler.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text.replace(/\d/g, "0")).width;
}
const nodeLabel = (account) => shortened(nameOf(account), 13);
const nodeLabelWidth = (account) => textWidth(nodeLabel(account), "600 11px");

/** Reserves room for a label, unless an earlier one has it. */
function claim(taken, x, y, width) {
  const box = {x, y, half: width / 2 + 2};
  const free = taken.every(
    (other) => Math.abs(other.x - x) > other.half + box.half || Math.abs(other.y - y) > 12,
  );
  if (free) taken.push(box);
  return free;
}

function drawNode(node, taken, onPick) {
  const width = nodeLabelWidth(node.account);
  const [above, below] = [
    [node.x, node.y - node.radius - 8],
    [node.x, node.y + node.radius + 8],
  ];
  const beside = node.beside ? [[node.x + node.beside * (width / 2 + 14), node.y]] : [];
  const places = [...beside, ...(node.above ? [above, below] : [below, above])];
  const place = places.find(([x, y]) => claim(taken, x, y, width));
  const [x, y] = place ?? places[0];
  const kind = isOutside(node.account) ? "outside" : alertOf.has(node.account) ? "alert" : "";
  const dot = svg(
    "g",
    {
      class: `node ${kind} ${node.subject ? "subject" : ""}`,
      role: "button",
      tabindex: -1,
      "aria-label": `Show only the ${edgeNoun}s of ${nameOf(node.account)}`,
      onclick: onPick,
    },
    svg("title", null, nameOf(node.account)),
    svg("circle", {cx: node.x, cy: node.y, r: node.radius}),
    svg("text", {x, y: y + 4, class: place ? null : "extra"}, nodeLabel(node.account)),
  );
  return following(dot, () => (dot.dataset.verdict = verdictOfAccount(node.account)));
}

/** One stop for Tab; arrows go from node to node. */
function walkNodes(event, elements) {
  const step = {ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1}[event.key];
  if (!step && event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  if (step) elements.at((elements.indexOf(event.target) + step) % elements.length).focus();
  else event.target.dispatchEvent(new Event("click"));
}

function legend(accounts, [first, last]) {
  const key = (colour, words) =>
    html("span", null, html("i", {style: `background: var(--${colour})`}), words);
  const judged = (verdict) => accounts.some((account) => verdictOfAccount(account) === verdict);
  return html(
    "div",
    {class: "legend muted"},
    ranksAccounts && key("alert", data.case_file ? "in this file" : "alert"),
    ranksAccounts && key("quiet", "other"),
    judged("bad") && key("bad", "bad"),
    judged("good") && key("good", "good"),
    graph.timed &&
      last > first &&
      html("span", null, moment(first), html("i", {class: "ramp"}), moment(last)),
    graph.amounts && html("span", null, "wider is larger"),
  );
}

/**
 * The `subject` account and the `telling` payments stand out. `stages` may give the columns.
 * `onPick(account)` tells which account the reader has singled out, or null.
 */
function paymentDrawing(accounts, listed, {subject, telling, stages}, onPick) {
  const links = linksOf(accounts, listed, telling);
  fade(links, accounts);
  links.sort((a, b) => a.faint - b.faint || b.amount - a.amount);
  const plain = links.filter((link) => !link.faint);
  const ends = links.map((link) => link.ends);
  const inOrder = (some) => [...some].sort((a, b) => a.time - b.time).map((link) => link.ends);
  const nodesOf = (some) => some.map((account) => accounts.indexOf(account));
  const columns =
    (stages?.length > 1 ? inColumns(stages.map(nodesOf)) : null) ??
    (graph.directed ? flowLayout(accounts.length, inOrder(links)) : null) ??
    starLayout(accounts.length, inOrder(plain));
  const points =
    columns?.points ?? stressLayout(accounts.length, skeletonOf(accounts.length, links));
  const times = [Math.min, Math.max].map((pick) => pick(...plain.map((link) => link.time)));
  const largest = Math.max(...links.map((link) => link.amount)) || 1;
  const sameYear = times[1] - times[0] < 300 * 86400;
  const lookOf = (link) => ({
    width: graph.amounts ? 1 + 2.2 * Math.sqrt(link.amount / largest) : 1.2,
    colour:
      graph.timed && !link.faint
        ? `color-mix(in srgb, var(--late) ${(100 * (link.time - times[0])) / (times[1] - times[0] || 1)}%, var(--early))`
        : null,
    // Many columns leave no room for the time.
    words: linkWords(link, sameYear, !(stages?.length > 3)),
    labelled: !link.faint && (columns || plain.length <= 20),
    inColumns: columns !== null,
  });

  const picture = fitted("drawing", (width) => {
    const longest = Math.max(...accounts.map(nodeLabelWidth));
    const sideways = columns && width > 2 * longest + 190 * (columns.sizes.length - 1);
    // A name above its node needs more room than one beside it.
    const pitch = (x) => (sideways && (x === 0 || x === columns.sizes.length - 1) ? 19 : 29);
    const height = columns
      ? Math.max(170, ...columns.sizes.map((size, x) => 37 + size * pitch(x)))
      : Math.min(460, 230 + 6 * accounts.length);
    const margin = sideways ? longest + 26 : longest / 2 + 14;
    const nodes = accounts.map((account, i) => ({
      account,
      subject: account === subject,
      radius: alertOf.has(account) || account === subject ? 7 : 4.5,
      x: margin + points[i][0] * (width - 2 * margin),
      y: 28 + points[i][1] * (height - 56),
      above: columns || points[i][1] <= 0.5,
      beside: sideways ? 2 * points[i][0] - 1 : 0,
      links: plain.filter((link) => link.ends.includes(i)).length,
    }));
    const taken = nodes.map(({x, y}) => ({x, y, half: 4}));
    let picked = null;
    const pick = (i) => {
      picked = picked === i ? null : i;
      picture.classList.toggle("narrowed", picked !== null);
      drawn.forEach(({arrow, label}, k) => {
        for (const part of [arrow, label]) part.classList.toggle("near", ends[k].includes(picked));
      });
      onPick(picked === null ? null : accounts[picked]);
    };
    const dots = nodes.map((node, i) => drawNode(node, taken, () => pick(i)));
    const drawn = links.map((link) =>
      drawLink(
        link,
        link.ends.map((i) => nodes[i]),
        lookOf(link),
        taken,
      ),
    );
    dots[0].setAttribute("tabindex", 0);
    picture.classList.remove("narrowed");
    return svg(
      "svg",
      {
        width,
        height,
        viewBox: `0 0 ${width} ${height}`,
        role: "group",
        onkeydown: (event) => walkNodes(event, dots),
        "aria-label": `Drawing of ${count(accounts.length, accountNoun)}; the table below lists the same ${edgeNoun}s`,
      },
      drawn.map(({arrow}) => arrow).reverse(),
      drawn.map(({label}) => label),
      dots,
    );
  });
  return [picture, legend(accounts, times)];
}

/** One graph of a collection. Nodes are coloured by their kind. */
function shapeDrawing(shape, height) {
  const points = shape.drawn ? stressLayout(shape.drawn, shape.links, 1.4) : [];
  return fitted("drawing", (width) => {
    const side = Math.min(width, 1.6 * height) - 24;
    const at = points.map(([x, y]) => [width / 2 + (x - 0.5) * side, 12 + y * (height - 24)]);
    const colour = (i) =>
      shape.kinds.length ? `hsl(${215 + 137.5 * shape.kinds[i]} 62% 55%)` : "var(--accent)";
    return svg(
      "svg",
      {
        width,
        height,
        role: "img",
        "aria-label": `${count(shape.nodes, "node")}, ${count(shape.edges, "edge")}`,
      },
      svg(
        "g",
        {class: "edge"},
        svg("path", {
          class: "shaft",
          d: shape.links.map(([a, b]) => `M${at[a]}L${at[b]}`).join(""),
        }),
      ),
      at.map(([cx, cy], i) =>
        svg("circle", {cx, cy, r: height > 200 ? 5 : 2.6, style: `fill: ${colour(i)}`}),
      ),
    );
  });
}
