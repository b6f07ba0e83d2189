// A sortable table. Where its rows open something, it is one stop for Tab, and arrows move in it.
const collator = new Intl.Collator("en", {numeric: true});

/**
 * A column has a `name` and a `value(item)` to sort by, and may have a `cell(item)` and a `style`.
 * `open(item, entering)` shows an item; `judged(item)` lists the alerts that its verdict is about.
 */
function sortableTable(label, columns, {open, judged} = {}) {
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

  function mark(item) {
    if (current) {
      rowOf(current).removeAttribute("aria-current");
      setTabStop(current, false);
    }
    current = item;
    rowOf(item).setAttribute("aria-current", "true");
    setTabStop(item, true);
  }

  function choose(item, entering) {
    mark(item);
    focus();
    open(item, entering);
  }

  function focus() {
    if (!current) return;
    rowOf(current).querySelector("button").focus({preventScroll: true});
    rowOf(current).scrollIntoView({block: "nearest"});
  }

  function onKey(event) {
    if (!open || event.ctrlKey || event.metaKey || event.altKey) return;
    const at = items.findIndex((item) => rowOf(item).contains(event.target));
    const to = {ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: items.length - 1}[event.key];
    const verdict = Object.keys(verdictWords).find(
      (key) => verdictWords[key][0] === event.key.toUpperCase(),
    );
    if (to === undefined && !(verdict && judged)) return;
    event.preventDefault();
    if (verdict) toggleVerdict(judged(items[at]), verdict);
    else if (items[to]) choose(items[to], false);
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
    if (!open) return;
    showVerdicts();
    if (items.length && !items.includes(current)) {
      mark(items[0]);
      open(current, false);
    }
  }

  return {element, show, choose, focus};
}

function plainTable(label, columns, items) {
  const table = sortableTable(label, columns.filter(Boolean));
  table.show(items);
  return table;
}

const numberColumn = (name, value, format = figure, style = "") => ({
  name,
  value,
  cell: (item) => format(value(item)),
  style: `number ${style}`,
  falling: true,
});
const proseColumn = (name, value) => ({
  name,
  value,
  style: "prose roomy",
  cell: (item) => html("span", {title: visible(value(item))}, visible(value(item))),
});

/**
 * A searchable table beside the details of its current row; on a narrow window, one or the other.
 * `filters` maps names to tests, of which one is in force unless there is a search.
 */
function browser({noun, items, columns, filters, words, detailOf, judged}) {
  const detail = html("article", {
    class: "card padded detail",
    tabindex: -1,
    "aria-label": "Details",
  });
  const table = sortableTable(capital(`${noun}s`), columns.filter(Boolean), {open, judged});
  const tally = html("span", {class: "muted", role: "status"});
  const search = html("input", {
    type: "search",
    placeholder: `Search ${noun}s`,
    "aria-label": `Search ${noun}s`,
    oninput: refresh,
    onkeydown(event) {
      if (event.key !== "Enter" && event.key !== "ArrowDown") return;
      event.preventDefault();
      table.focus();
    },
  });
  let filter = [...filters.keys()][0];
  const chips = [...filters.keys()].map((name) =>
    button({class: "chip", value: name, onclick: () => setFilter(name)}, name),
  );
  const master = html(
    "div",
    {class: "card master"},
    html("div", {class: "toolbar"}, search, chips.length > 1 ? chips : null, tally),
    table.element,
  );
  const element = html(
    "div",
    {class: "split", onkeydown: (event) => event.key === "Escape" && close(event)},
    master,
    detail,
  );

  function open(item, entering) {
    detail.replaceChildren(
      button({class: "back", onclick: close}, `← All ${noun}s`),
      ...detailOf(item).filter(Boolean),
    );
    detail.scrollTop = 0;
    if (!entering) return;
    element.classList.add("opened");
    if (master.offsetParent === null) detail.scrollIntoView();
    if (master.offsetParent === null || document.activeElement.matches(":focus-visible")) {
      detail.focus({preventScroll: true});
    }
  }

  function close(event) {
    if (event.target === search) return;
    element.classList.remove("opened");
    table.focus();
  }

  function setFilter(name) {
    filter = name;
    search.value = "";
    refresh();
  }

  function refresh() {
    const sought = search.value.trim().toLowerCase();
    const shown = items.filter((item) =>
      sought ? words(item).join("\n").toLowerCase().includes(sought) : filters.get(filter)(item),
    );
    for (const chip of chips) chip.setAttribute("aria-pressed", !sought && chip.value === filter);
    tally.textContent = count(shown.length, noun);
    table.show(shown);
  }

  function reveal(item) {
    setFilter([...filters].find(([, test]) => test(item))[0]);
    table.choose(item, true);
  }

  return {element, reveal, start: () => setFilter(filter)};
}
