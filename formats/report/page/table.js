// A sortable table. Where its rows open something, it is one stop for Tab, and arrows move in it.
const collator = new Intl.Collator("en", {numeric: true});

/**
 * A column has a `name` and a `value(item)` to sort by, and may have a `cell(item)` and a `style`.
 * `open(item, entering)` shows an item.
 */
function sortableTable(label, columns, open) {
  let items = [];
  let sorting = null;
  let current = null;
  const rows = new Map();
  const body = html("tbody", {onkeydown: onKey});
  const heads = columns.map((column) =>
    html(
      "th",
      {scope: "col", class: column.style},
      button({onclick: () => sortBy(column)}, column.name),
    ),
  );
  const nothing = html("p", {class: "empty", hidden: ""}, "Nothing to list.");
  const element = html(
    "div",
    {class: "scroll"},
    html("table", {"aria-label": label}, html("thead", null, html("tr", null, heads)), body),
    nothing,
  );

  function rowOf(item) {
    if (!rows.has(item)) {
      const cells = columns.map(({cell, value, style}) =>
        html("td", {class: style}, cell ? cell(item) : visible(value(item) ?? "")),
      );
      const row = html("tr", open && {class: "opens", onclick: () => choose(item, true)}, cells);
      rows.set(item, row);
      if (open) setTabStop(item, false);
    }
    return rows.get(item);
  }

  function setTabStop(item, isStop) {
    for (const control of rowOf(item).querySelectorAll("button"))
      control.tabIndex = isStop ? 0 : -1;
  }

  /** Null leaves no row current. */
  function mark(item) {
    if (current) {
      rowOf(current).removeAttribute("aria-current");
      setTabStop(current, false);
    }
    current = item;
    if (!item) return;
    rowOf(item).setAttribute("aria-current", "true");
    setTabStop(item, true);
  }

  function choose(item, entering) {
    mark(item);
    focus();
    return open(item, entering);
  }

  function focus() {
    if (!current) return;
    rowOf(current).querySelector("button").focus({preventScroll: true});
    rowOf(current).scrollIntoView({block: "nearest"});
  }

  function move(steps) {
    const next = items[current ? items.indexOf(current) + steps : 0];
    if (next) choose(next, false);
  }

  function onKey(event) {
    const end = {Home: items[0], End: items.at(-1)}[event.key];
    if (!open || !end) return;
    event.preventDefault();
    choose(end, false);
  }

  function sortBy(column) {
    sorting = {column, sign: sorting?.column === column ? -sorting.sign : column.falling ? -1 : 1};
    for (const head of heads) head.removeAttribute("aria-sort");
    heads[columns.indexOf(column)].setAttribute(
      "aria-sort",
      sorting.sign > 0 ? "ascending" : "descending",
    );
    show(items);
  }

  function compare(first, second) {
    const [a, b] = [first, second].map(sorting.column.value);
    if (a == null || b == null) return (a == null) - (b == null);
    return sorting.sign * (typeof a === "number" ? a - b : collator.compare(a, b));
  }

  function show(shown) {
    items = sorting ? [...shown].sort(compare) : shown;
    body.replaceChildren(...items.map(rowOf));
    nothing.hidden = items.length > 0;
    if (open) showVerdicts();
  }

  return {element, show, mark, choose, focus, move, items: () => items, current: () => current};
}

function plainTable(label, columns, items) {
  const table = sortableTable(label, columns.filter(Boolean));
  table.show(items);
  table.element.tabIndex = 0;
  return table;
}

const numberColumn = (name, value, format = figure, style = "") => ({
  name,
  value,
  cell: (item) => (value(item) == null ? "" : format(value(item), item)),
  style: `number ${style}`,
  falling: true,
});
const proseColumn = (name, value) => ({
  name,
  value,
  style: "prose roomy",
  cell: (item) => html("span", {title: visible(value(item))}, visible(value(item))),
});
