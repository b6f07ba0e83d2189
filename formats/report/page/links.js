// The arrows of a drawing: their payments, their routes and their labels.

/** All payments from one account to another are one link. */
function linksOf(accounts, listed, telling) {
  const node = new Map(accounts.map((account, i) => [account, i]));
  const inside = listed.filter(
    (p) => node.has(p.source) && node.has(p.target) && p.source !== p.target,
  );
  const groups = groupBy(inside, (p) => `${p.source} ${p.target}`);
  return [...groups.values()].map((group) => ({
    ends: [node.get(group[0].source), node.get(group[0].target)],
    mutual: groups.has(`${group[0].target} ${group[0].source}`),
    size: group.length,
    telling: group.some((p) => telling.has(p)),
    amount: total(group, (p) => Math.abs(p.amount ?? 1)),
    currency: graph.currencies.length > 1 && currencyOf(group),
    time: Math.min(...group.map((p) => p.time)),
  }));
}

/**
 * Marks as `faint` the links that would only crowd the picture: beside a pattern, the small ones
 * that are not in it; and of very many, all but each account's largest.
 */
function fade(links, accounts) {
  const largest = Math.max(...links.map((link) => link.amount));
  const hasPattern = links.some((link) => link.telling);
  const bySize = [...links].sort((a, b) => b.amount - a.amount);
  const mainstays = new Set(
    accounts.flatMap((_, i) => bySize.filter((link) => link.ends.includes(i)).slice(0, 2)),
  );
  for (const link of links) {
    link.faint =
      !link.telling &&
      (hasPattern ? link.amount < largest / 2 : links.length > 40 && !mainstays.has(link));
  }
}

const clockFormat = new Intl.DateTimeFormat("en-GB", {
  day: "numeric",
  month: "short",
  hour: "2-digit",
  minute: "2-digit",
  timeZone: "UTC",
});
const dayAndClock = (time) =>
  Math.abs(time) < 8e12 ? clockFormat.format(time * 1000).replace(",", "") : "";

function linkWords(link, sameYear, withTime) {
  const amount = graph.amounts ? inCurrency(brief(link.amount), link.currency) : "";
  const time =
    graph.dated && sameYear ? dayAndClock(link.time) : moment(link.time).replace(/ \d+:\d+$/, "");
  return [amount + (link.size > 1 ? ` in ${link.size}` : ""), graph.timed && withTime && time]
    .filter(Boolean)
    .join(" · ");
}

/** A route has a `shaft`, the corners of its `heads`, and `places` for its label, the best first. */
function straightRoute(from, to, head, mutual) {
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const [ux, uy] = [(to.x - from.x) / length, (to.y - from.y) / length];
  const aside = mutual ? 3.5 : 0;
  const at = (along, across = 0) => [
    from.x + ux * along - uy * (across + aside),
    from.y + uy * along + ux * (across + aside),
  ];
  const tip = length - to.radius - 1;
  // Labels sit towards the end with fewer links, where there is more room.
  const parts =
    from.links > to.links
      ? [0.62, 0.42, 0.78]
      : from.links < to.links
        ? [0.38, 0.58, 0.22]
        : [0.5, 0.33, 0.67];
  return {
    shaft: `M${at(from.radius)}L${at(tip - head * 0.8)}`,
    heads: [[at(tip), at(tip - head, head * 0.42), at(tip - head, -head * 0.42)]],
    places: parts.map((part) => at(length * part, mutual ? 6 : 0)),
  };
}

/** Between columns a link runs level, with room for its label, and bends only beside the hub. */
function levelRoute(from, to, head) {
  const way = Math.sign(to.x - from.x);
  const [start, tip] = [from.x + way * from.radius, to.x - way * (to.radius + 1)];
  const end = tip - way * head * 0.8;
  const headAt = (x, y) => [
    [x, y],
    [x - way * head, y + head * 0.42],
    [x - way * head, y - head * 0.42],
  ];
  const spreads = from.links > to.links;
  const bend = start + (end - start) * (spreads ? 0.36 : 0.64);
  const curve = (left, right) =>
    `C${(left + right) / 2} ${from.y} ${(left + right) / 2} ${to.y} ${right} ${to.y}`;
  return {
    shaft: `M${start} ${from.y}${spreads ? `${curve(start, bend)}H${end}` : `H${bend + way * head}${curve(bend + way * head, end)}`}`,
    // Heads that meet at a hub hide each other, so each link has one before the bend too.
    heads:
      spreads || to.links < 3
        ? [headAt(tip, to.y)]
        : [headAt(tip, to.y), headAt(bend + way * head, from.y)],
    places: [spreads ? [(bend + end) / 2 - 2 * way, to.y] : [(start + bend) / 2 + 2 * way, from.y]],
  };
}

/** The arrow and its label come apart, so that no arrow is drawn over a label. */
function drawLink(link, [from, to], look, taken) {
  const routeOf =
    look.inColumns && from.x !== to.x && Math.min(from.links, to.links) <= 2
      ? levelRoute
      : straightRoute;
  const {shaft, heads, places} = routeOf(
    from,
    to,
    graph.directed ? 6 + look.width : 0,
    link.mutual,
  );
  const width = textWidth(look.words, "10px") + 6;
  const place = look.labelled && places.find(([x, y]) => claim(taken, x, y, width));
  const [x, y] = place || places[0];
  const label = svg(
    "g",
    {class: `label ${place ? "" : "extra"}`},
    look.words && svg("rect", {x: x - width / 2, y: y - 7, width, height: 14, rx: 3}),
    svg("text", {x, y: y + 3.5}, look.words),
  );
  const arrow = svg(
    "g",
    {
      class: `edge ${link.faint ? "faint" : ""}`,
      style: look.colour && `color: ${look.colour}`,
      onpointerenter: () => label.classList.add("pointed"),
      onpointerleave: () => label.classList.remove("pointed"),
    },
    svg("path", {class: "shaft", d: shaft, "stroke-width": look.width}),
    graph.directed &&
      svg("path", {class: "head", d: heads.map((corners) => `M${corners.join("L")}z`).join("")}),
  );
  return {arrow, label};
}
