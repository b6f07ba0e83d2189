// A searchable list beside the details of its current row; on a narrow window, one or the other.

/**
 * A trail of screens, of which the last is shown. A screen has a `title`, a `make()`
 * that gives its content, perhaps later, and an `item` if a verdict can be given on it.
 */
function detailPane(noun, onClose) {
  const element = html("article", {
    class: "card padded detail",
    tabindex: -1,
    "aria-label": "Details",
  });
  let trail = [];
  let shown = null;
  let turn = 0;

  async function show(screens) {
    const mine = ++turn;
    trail = screens;
    // Until the new screen is there, no key or click may act on the old one.
    shown = null;
    element.inert = true;
    const screen = screens.at(-1);
    const content = await attempt(screen.make);
    if (mine !== turn) return;
    const backTo = (before) =>
      button({class: "link trail", onclick: back}, `← ${visible(before.title)}`);
    element.replaceChildren(
      trail.length > 1
        ? backTo(trail.at(-2))
        : button({class: "back", onclick: onClose}, `← All ${noun}s`),
      ...(content ?? []).flat().filter(Boolean),
    );
    shown = content && screen;
    element.inert = false;
    element.scrollTop = 0;
  }

  async function turnTo(screens) {
    await show(screens);
    element.focus({preventScroll: true});
  }
  const back = () => turnTo(trail.slice(0, -1));

  return {
    element,
    back,
    start: (screen) => show([screen]),
    say: (words) => show([{make: () => [html("p", {class: "empty"}, words)]}]),
    visit: (screen) => turnTo([...trail, screen]),
    replace: (screen) => turnTo([...trail.slice(0, -1), screen]),
    refresh: () => turnTo(trail),
    depth: () => trail.length,
    item: () => shown?.item,
  };
}

/**
 * `filters` maps names to tests, of which one is in force unless there is a search; `kindsOf(item)`
 * gives the choices of a further menu. A search looks in `words(item)`, and in what `more(text)`
 * brings. It opens an item unasked only if the text is one of its `names(item)`, letter for letter,
 * so that a verdict cannot fall on a look-alike.
 */
function browser({noun, items, columns, filters, kindsOf, names, words, more, screenOf, isDone}) {
  const pane = detailPane(noun, close);
  const table = sortableTable(capital(`${noun}s`), columns.filter(Boolean), open);
  const tally = html("span", {class: "muted", role: "status"});
  const prompt = more ? `Search any ${accountNoun} or ${edgeNoun}` : `Search ${noun}s`;
  const search = html("input", {
    type: "search",
    placeholder: prompt,
    "aria-label": prompt,
    oninput: refresh,
    onkeydown(event) {
      if (event.key !== "Enter" && event.key !== "ArrowDown") return;
      event.preventDefault();
      if (table.current()) table.focus();
      else if (event.key === "ArrowDown") table.move(0);
    },
  });
  let filter = [...filters.keys()][0];
  const chips = [...filters.keys()].map((name) =>
    button({class: "chip", value: name, onclick: () => setFilter(name)}, name),
  );
  const kinds = kindsOf ? distinct(items.map(kindsOf)).sort(collator.compare) : [];
  const menu = html(
    "select",
    {"aria-label": "Typology or rule", onchange: () => setFilter(filter)},
    html("option", {value: ""}, "Any typology"),
    kinds.map((kind) => html("option", {value: kind}, visible(kind))),
  );
  const master = html(
    "div",
    {class: "card master"},
    html(
      "div",
      {class: "toolbar"},
      search,
      chips.length > 1 && chips,
      kinds.length > 0 && menu,
      tally,
    ),
    table.element,
  );
  const element = html("div", {class: "split"}, master, pane.element);

  async function open(item, entering) {
    const byKey = document.activeElement.matches(":focus-visible");
    await pane.start(screenOf(item));
    if (!entering) return;
    element.classList.add("opened");
    if (master.offsetParent === null) pane.element.scrollIntoView();
    if (master.offsetParent === null || byKey) pane.element.focus({preventScroll: true});
  }

  function close() {
    element.classList.remove("opened");
    table.focus();
  }

  function setFilter(name) {
    filter = name;
    search.value = "";
    refresh();
  }

  function list(shown, wanted, otherwise) {
    table.show(shown);
    if (wanted && wanted === table.current()) return;
    table.mark(wanted ?? null);
    if (wanted) open(wanted, false);
    else pane.say(otherwise);
  }

  function listFound(text, found, place) {
    const exact = found.filter((item) => names(item).includes(text));
    tally.textContent = `${whole(found.length)} found`;
    list(
      distinct([exact, found]),
      exact.length === 1 ? exact[0] : null,
      exact.length > 1
        ? `Several are named “${visible(text)}”. Choose one in the list.`
        : `Nothing ${place} is named “${visible(text)}”.` +
            (found.length > 0 ? " The list shows what contains that text." : ""),
    );
  }

  async function refresh() {
    const text = search.value.trim();
    for (const chip of chips) chip.setAttribute("aria-pressed", !text && chip.value === filter);
    if (!text) {
      const shown = items
        .filter(filters.get(filter))
        .filter((item) => !menu.value || kindsOf(item).includes(menu.value));
      tally.textContent = count(shown.length, noun);
      table.show(shown);
      const wanted = shown.includes(table.current()) ? table.current() : table.items()[0];
      return list(shown, wanted, `No ${noun} passes the filter.`);
    }
    const found = items.filter((item) =>
      [names(item), words(item)].flat().join("\n").toLowerCase().includes(text.toLowerCase()),
    );
    listFound(text, found, `among these ${noun}s`);
    const others = more && (await attempt(() => more(text)));
    if (others && text === search.value.trim())
      listFound(text, distinct([found, others]), "in the input");
  }

  function reveal(item) {
    menu.value = "";
    setFilter([...filters].find(([, test]) => test(item))?.[0] ?? filter);
    if (table.items().includes(item)) table.choose(item, true);
    else pane.visit(screenOf(item));
  }

  /** After a verdict on the current row comes the next open one; after a detour, the way back. */
  function afterReview(item, isVerdict) {
    if (item !== pane.item()) return pane.refresh();
    if (isVerdict && pane.depth() > 1) return pane.back();
    const later = table.items().slice(table.items().indexOf(item) + 1);
    const next = isVerdict && !search.value && later.find((other) => !isDone(other));
    return next ? table.choose(next, false) : pane.refresh();
  }

  function onKey(event) {
    const steps = {ArrowDown: 1, ArrowUp: -1}[event.key];
    const verdict = Object.keys(verdictWords).find(
      (key) => verdictWords[key][0] === event.key.toUpperCase(),
    );
    if (event.key === "Escape") {
      if (pane.depth() > 1) pane.back();
      else close();
    } else if (steps && !pane.element.contains(event.target)) {
      event.preventDefault();
      table.move(steps);
    } else if (verdict && pane.item() && !event.repeat) {
      judge(pane.item(), verdict);
    }
  }

  return {element, pane, reveal, afterReview, onKey, start: () => setFilter(filter)};
}
