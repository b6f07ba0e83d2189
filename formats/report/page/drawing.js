// Accounts and payments as a picture: arrows for direction, width for amount, colour for time.
const shortened = (text, most) =>
  ([...text].length > most ? `${[...text].slice(0, 3).join("")}…${[...text].slice(4 - most).join("")}` : text);

/** All payments from one account to another are one link. */
function linksOf(accounts, listed) {
  const node = new Map(accounts.map((account, i) => [account, i]));
  const inside = listed.filter((p) => node.has(p.source) && node.has(p.target) && p.source !== p.target);
  const groups = groupBy(inside, (p) => `${p.source} ${p.target}`);
  return [...groups.values()].map((group) => ({
    ends: [node.get(group[0].source), node.get(group[0].target)],
    mutual: groups.has(`${group[0].target} ${group[0].source}`),
    size: group.length,
    amount: total(group, (p) => Math.abs(p.amount ?? 1)),
    time: Math.min(...group.map((p) => p.time)),
  }));
}

/** Reserves room for a label, unless an earlier one has it. */
function claim(taken, x, y, text) {
  const box = {x, y, half: text.length * 3 + 3};
  const free = taken.every((other) => Math.abs(other.x - x) > other.half + box.half || Math.abs(other.y - y) > 12);
  if (free) taken.push(box);
  return free;
}

function linkWords(link, sameYear) {
  const amount = graph.amounts ? brief(link.amount) : "";
  const time = graph.dated ? moment(link.time).slice(sameYear ? 5 : 0, sameYear ? 16 : 10) : moment(link.time);
  return [amount + (link.size > 1 ? ` in ${link.size}` : ""), graph.timed && time].filter(Boolean).join(" · ");
}

function drawLink(link, [from, to], look, taken) {
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const [ux, uy] = [(to.x - from.x) / length, (to.y - from.y) / length];
  const aside = link.mutual ? 3.5 : 0;
  const at = (along, across = 0) =>
    [from.x + ux * along - uy * (across + aside), from.y + uy * along + ux * (across + aside)];
  const tip = length - to.radius - 1;
  const head = graph.directed ? 6 + look.width : 0;
  // Labels sit towards the end with fewer links, where there is more room.
  const places = (from.links > to.links ? [0.62, 0.42, 0.78] : from.links < to.links ? [0.38, 0.58, 0.22] : [0.5, 0.33, 0.67])
    .map((part) => at(length * part, link.mutual ? 6 : 0));
  const place = look.labelled && places.find(([x, y]) => claim(taken, x, y, look.words));
  const [x, y] = place || places[0];
  return svg("g", {class: "edge", style: look.colour && `color: ${look.colour}`},
    svg("path", {class: "shaft", d: `M${at(from.radius)}L${at(tip - head * 0.8)}`, "stroke-width": look.width}),
    graph.directed && svg("path", {class: "head", d: `M${at(tip)}L${at(tip - head, head * 0.42)}L${at(tip - head, -head * 0.42)}z`}),
    svg("text", {x, y: y + 3, class: place ? null : "extra few"}, look.words));
}

function drawNode(node, taken, onPick) {
  const name = shortened(nameOf(node.account), 13);
  const y = node.y + (node.above ? -node.radius - 4 : node.radius + 12);
  const [x, baseline] = node.beside ? [node.x + node.beside * (name.length * 3.3 + 13), node.y + 4] : [node.x, y];
  return svg("g", {
    class: `node ${alertOf.has(node.account) ? "alert" : ""} ${node.subject ? "subject" : ""}`,
    "data-account": node.account, "data-verdict": verdictOfAccount(node.account),
    role: "button", tabindex: -1, "aria-label": `Show only the ${edgeNoun}s of ${nameOf(node.account)}`,
    onclick: onPick,
  }, svg("title", null, nameOf(node.account)),
  svg("circle", {cx: node.x, cy: node.y, r: node.radius}),
  svg("text", {x, y: baseline, class: claim(taken, x, baseline - 4, name) ? null : "extra"}, name));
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
  const key = (colour, words) => html("span", null, html("i", {style: `background: var(--${colour})`}), words);
  const judged = (verdict) => accounts.some((account) => verdictOfAccount(account) === verdict);
  return html("div", {class: "legend muted"}, key("alert", "alert"), key("quiet", "other"),
    judged("bad") && key("bad", "bad"), judged("good") && key("good", "good"),
    graph.timed && last > first && html("span", null, moment(first), html("i", {class: "ramp"}), moment(last)),
    graph.amounts && html("span", null, "wider is larger"));
}

/** `onPick(account)` tells which account the reader has singled out, or null. */
function paymentDrawing(accounts, listed, subject, onPick) {
  const links = linksOf(accounts, listed);
  const ends = links.map((link) => link.ends);
  const columns = graph.directed ? columnLayout(accounts.length, ends) : null;
  const points = columns?.points ?? stressLayout(accounts.length, ends);
  const times = [Math.min, Math.max].map((pick) => pick(...links.map((link) => link.time)));
  const largest = Math.max(...links.map((link) => link.amount)) || 1;
  const sameYear = times[1] - times[0] < 300 * 86400;
  const lookOf = (link) => ({
    width: graph.amounts ? 1 + 2.2 * Math.sqrt(link.amount / largest) : 1.2,
    colour: graph.timed ? `color-mix(in srgb, var(--late) ${100 * (link.time - times[0]) / (times[1] - times[0] || 1)}%, var(--early))` : null,
    words: linkWords(link, sameYear),
    labelled: links.length <= 40,
  });

  const picture = fitted("drawing", (width) => {
    const height = columns ? Math.max(150, 26 * columns.tallest + 30) : Math.min(480, 230 + 6 * accounts.length);
    const longest = Math.max(...accounts.map((account) => shortened(nameOf(account), 13).length));
    const margin = columns ? longest * 6.6 + 22 : longest * 3.3 + 16;
    const nodes = accounts.map((account, i) => ({
      account, subject: account === subject, radius: alertOf.has(account) ? 7 : 4.5,
      x: margin + points[i][0] * (width - 2 * margin), y: 28 + points[i][1] * (height - 56),
      above: points[i][1] <= 0.5, beside: columns ? 2 * points[i][0] - 1 : 0,
      links: ends.filter((pair) => pair.includes(i)).length,
    }));
    const taken = nodes.map(({x, y}) => ({x, y, half: 4}));
    let picked = null;
    const pick = (i) => {
      picked = picked === i ? null : i;
      picture.classList.toggle("narrowed", picked !== null);
      arrows.forEach((arrow, k) => arrow.classList.toggle("near", ends[k].includes(picked)));
      onPick(picked === null ? null : accounts[picked]);
    };
    const dots = nodes.map((node, i) => drawNode(node, taken, () => pick(i)));
    const arrows = links.map((link) => drawLink(link, link.ends.map((i) => nodes[i]), lookOf(link), taken));
    dots[0].setAttribute("tabindex", 0);
    picture.classList.remove("narrowed");
    return svg("svg", {
      width, height, role: "group", onkeydown: (event) => walkNodes(event, dots),
      "aria-label": `Drawing of ${count(accounts.length, rowNoun)}; the table below lists the same ${edgeNoun}s`,
    }, arrows, dots);
  });
  return [picture, legend(accounts, times)];
}

/** One graph of a collection. Nodes are coloured by their kind. */
function shapeDrawing(shape, height) {
  const points = shape.drawn ? stressLayout(shape.drawn, shape.links) : [];
  return fitted("drawing", (width) => {
    const side = Math.min(width, 1.6 * height) - 24;
    const at = points.map(([x, y]) => [width / 2 + (x - 0.5) * side, 12 + y * (height - 24)]);
    const colour = (i) => (shape.kinds.length ? `hsl(${215 + 137.5 * shape.kinds[i]} 62% 55%)` : "var(--accent)");
    return svg("svg", {width, height, role: "img", "aria-label": `${count(shape.nodes, "node")}, ${count(shape.edges, "edge")}`},
      svg("g", {class: "edge"}, svg("path", {class: "shaft", d: shape.links.map(([a, b]) => `M${at[a]}L${at[b]}`).join("")})),
      at.map(([cx, cy], i) => svg("circle", {cx, cy, r: height > 200 ? 5 : 2.6, style: `fill: ${colour(i)}`})));
  });
}
