// The data, elements and figures in words. Users' text only ever becomes text nodes.
const dataText = document.getElementById("data").textContent;
const data = JSON.parse(dataText);
const graph = data.graph ?? {};
const live = data.live;
const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat(2).filter((child) => child != null && child !== false));
  return element;
}
const html = (tag, attributes, ...children) =>
  filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const button = (attributes, ...children) =>
  html("button", {type: "button", ...attributes}, ...children);
const muted = (...children) => html("p", {class: "muted"}, ...children);

/** Spells out control characters, and those that would reorder the text around them. */
const visible = (text) =>
  String(text).replace(
    /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
const idTag = (id) => html("bdi", {title: visible(id)}, visible(id));
const fileName = (path) =>
  path === "-" ? "standard input" : path.split("/").filter(Boolean).at(-1);
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

const formatter = (options) => {
  const format = new Intl.NumberFormat("en-US", options);
  return (value) => (value == null ? "" : format.format(value));
};
const whole = formatter({maximumFractionDigits: 0});
const precise = formatter({maximumSignificantDigits: 4});
const compact = formatter({notation: "compact", maximumSignificantDigits: 3});
const cents = formatter({minimumFractionDigits: 2, maximumFractionDigits: 2});
const huge = (value) => Math.abs(value) >= 1e15 || (value && Math.abs(value) < 1e-4);
const brief = (value) => (huge(value) ? value.toExponential(1) : compact(value));
const figure = (value) =>
  huge(value) ? value.toExponential(2) : Math.abs(value) >= 1000 ? whole(value) : precise(value);
const fourDigits = formatter({minimumSignificantDigits: 4, maximumSignificantDigits: 4});
const scoreWords = (value) =>
  huge(value) || Math.abs(value) >= 1000 ? figure(value) : fourDigits(value);
const money = (value) =>
  huge(value) || (value && Math.abs(value) < 0.1) ? figure(value) : cents(value);
const count = (n, noun) => `${whole(n)} ${n === 1 ? noun : `${noun.replace(/ty$/, "tie")}s`}`;
const inCurrency = (words, currency) =>
  currency === "mixed" ? `${words} (mixed)` : currency ? `${words} ${visible(currency)}` : words;
const heading = (name) => capital(visible(name).replaceAll("_", " "));

/** Dates are in UTC. */
function moment(time, dated = graph.dated) {
  if (time == null) return "";
  if (!dated) return `step ${time}`;
  const date = new Date(time * 1000);
  if (Number.isNaN(date.getTime())) return String(time);
  return date.toISOString().slice(0, -8).replace("T", " ");
}

function duration(length) {
  if (!graph.dated) return `${figure(length)} step${length === 1 ? "" : "s"}`;
  const units = [
    [86400, "day"],
    [3600, "hour"],
    [60, "minute"],
    [1, "second"],
  ];
  const [size, unit] = units.find(([seconds]) => length >= seconds) ?? units.at(-1);
  const rounded = Math.round((10 * length) / size) / 10;
  return `${figure(rounded)} ${unit}${rounded === 1 ? "" : "s"}`;
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
const total = (items, valueOf) => items.reduce((sum, item) => sum + valueOf(item), 0);

const distinct = (lists) => [...new Set(lists.flat())];

/** Tells the reader something, above the lists. */
function announce(words, style = "") {
  byId("hint").className = `notice ${style}`;
  byId("hint").textContent = words;
  byId("hint").hidden = !words;
}

function saveAs(name, blob) {
  html("a", {href: URL.createObjectURL(blob), download: name}).click();
}

const section = (title, note, ...children) =>
  html(
    "section",
    null,
    html("h3", null, title, html("span", {class: "muted note"}, note)),
    ...children,
  );

/** Terms and their figures; entries that are false or blank are left out. */
const facts = (style, entries) =>
  html(
    "dl",
    {class: style},
    entries
      .filter((entry) => entry && entry[1] !== "" && entry[1] != null)
      .map(([term, value]) => html("div", null, html("dt", null, term), html("dd", null, value))),
  );

/** A box that `draw(width)` fills, again whenever its width changes, so that text keeps its size. */
function fitted(style, draw) {
  const box = html("div", {class: `plot ${style}`});
  let drawn = 0;
  const observer = new ResizeObserver(() =>
    requestAnimationFrame(() => {
      if (!box.isConnected) return observer.disconnect();
      if (box.clientWidth === 0 || box.clientWidth === drawn) return;
      drawn = box.clientWidth;
      box.replaceChildren(draw(drawn));
    }),
  );
  observer.observe(box);
  return box;
}
