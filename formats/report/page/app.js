// The header, the tabs and the keys that work everywhere.
const warningCount = data.summary.warnings.length;
const tabs = [
  {key: "alerts", name: data.audit ? "Doubtful labels" : "Alerts", make: alertsView},
  cases.length > 0 && {key: "cases", name: "Cases", make: casesView},
  patterns.length > 0 && {key: "patterns", name: "Patterns", make: patternsView},
  data.ordinary && {key: "graphs", name: "Graphs", make: graphsView},
  chartMakers.length > 0 && {
    key: "charts",
    name: "Charts",
    make: () => ({
      element: html(
        "div",
        {class: "cards"},
        chartMakers.flatMap((make) => make()),
      ),
    }),
  },
  {
    key: "run",
    name: "Run",
    note: warningCount > 0 && [
      whole(warningCount),
      html("span", null, warningCount > 1 ? " warnings" : " warning"),
    ],
    make: runView,
  },
].filter(Boolean);

/** A view is made when it is first shown. */
function showTab(key) {
  const shown = tabs.find((tab) => tab.key === key);
  for (const tab of tabs) {
    tab.control.setAttribute("aria-selected", tab === shown);
    tab.control.tabIndex = tab === shown ? 0 : -1;
    tab.panel.hidden = tab !== shown;
  }
  if (!shown.view) {
    shown.view = shown.make();
    shown.panel.append(shown.view.element);
    shown.view.start?.();
  }
  return shown.view;
}

function reveal(key, item) {
  showTab(key).reveal(item);
}

tabs.forEach((tab, i) => {
  tab.panel = html("div", {id: tab.key, role: "tabpanel", "aria-labelledby": `${tab.key}-tab`});
  tab.control = button(
    {
      id: `${tab.key}-tab`,
      role: "tab",
      "aria-controls": tab.key,
      onclick: () => showTab(tab.key),
      onkeydown(event) {
        const step = {ArrowRight: 1, ArrowLeft: -1}[event.key];
        if (!step) return;
        const next = tabs.at((i + step) % tabs.length);
        showTab(next.key);
        next.control.focus();
      },
    },
    tab.name,
    tab.note && html("span", {class: "badge"}, tab.note),
  );
  byId("tabs").append(tab.control);
  byId("panels").append(tab.panel);
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input")) return;
  event.preventDefault();
  if (!document.querySelector("[role=tabpanel]:not([hidden]) input")) showTab("alerts");
  const split = document.querySelector("[role=tabpanel]:not([hidden]) .split");
  split.classList.remove("opened");
  split.querySelector("input").focus();
});

const root = document.documentElement;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const setTheme = (dark) => root.setAttribute("data-theme", dark ? "dark" : "light");
setTheme(prefersDark.matches);
prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
byId("theme").addEventListener("click", () => setTheme(root.dataset.theme !== "dark"));
byId("download").addEventListener("click", downloadVerdicts);

const sourceNames = ["graph", "table", "graphs"]
  .flatMap((key) => data.configuration.input?.[key]?.path ?? [])
  .map((path) => visible(fileName(path)));
document.title =
  (data.audit ? "Doubtful labels" : `Suspicious ${data.noun}`) +
  (sourceNames.length
    ? ` in ${sourceNames.slice(0, 3).join(", ")}${sourceNames.length > 3 ? ", …" : ""}`
    : "");
byId("title").textContent = document.title;
byId("subtitle").textContent = [
  `graphad ${data.summary.graphad}`,
  graph.timed &&
    [graph.first, graph.last]
      .map((time) => (graph.dated ? moment(time).split(" ")[0] : moment(time)))
      .join(" to "),
]
  .filter(Boolean)
  .join(" · ");
byId("verdict-keys").append(
  ...Object.values(verdictWords).flatMap((word) => [
    html("kbd", null, word[0]),
    ` ${word.toLowerCase()} `,
  ]),
);
byId("overview").append(...overview());
showTab("alerts");
