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

let shownTab = null;
const currentView = () => shownTab.view;

/** A view is made when it is first shown. */
function showTab(key) {
  const shown = tabs.find((tab) => tab.key === key);
  shownTab = shown;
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

function addTab(tab, i) {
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
}

function onKey(event) {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input, textarea, select")) return;
  if (event.key !== "/") return currentView().onKey?.(event);
  event.preventDefault();
  const split = (currentView().pane ? currentView() : showTab("alerts")).element;
  split.classList.remove("opened");
  split.querySelector("input").focus();
}

const root = document.documentElement;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const setTheme = (dark) => root.setAttribute("data-theme", dark ? "dark" : "light");
setTheme(prefersDark.matches);
prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
byId("theme").addEventListener("click", () => setTheme(root.dataset.theme !== "dark"));

const caseFileName = () =>
  alerts.length > 1
    ? (cases[0]?.name ?? count(alerts.length, rowNoun))
    : `${capital(nounOf(alerts[0]))} ${visible(alerts[0].id)}`;
const sourceNames = ["graph", "table", "graphs"]
  .flatMap((key) => data.configuration.input?.[key]?.path ?? [])
  .map((path) => visible(fileName(path)));
document.title =
  (data.case_file ? caseFileName() : data.audit ? "Doubtful labels" : `Suspicious ${data.noun}`) +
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
  live?.store && `verdicts by ${visible(live.reviewer)} go to ${visible(fileName(live.store))}`,
]
  .filter(Boolean)
  .join(" · ");

function startQueue() {
  byId("verdict-keys").append(
    ...Object.values(verdictWords).flatMap((word) => [
      html("kbd", null, word[0]),
      ` ${word.toLowerCase()} `,
    ]),
  );
  byId("download").addEventListener("click", downloadVerdicts);
  byId("download").hidden = Boolean(live?.store);
  byId("download").classList.toggle("primary", !live);
  byId("rerank").addEventListener("click", rankAgain);
  byId("rerank").hidden = !live;
  if (live && !live.store) {
    announce("Verdicts last only until graphad stops. To keep them, serve with --store FILE.");
  }
  document.addEventListener("keydown", onKey);
  tabs.forEach(addTab);
  byId("overview").append(...overview());
  // A working page needs the height for its evidence.
  if (live) tabs.at(-1).panel.append(byId("overview"));
  document.body.classList.toggle("live", Boolean(live));
  showTab("alerts");
}

if (data.case_file) {
  document.body.classList.add("file");
  byId("panels").append(...caseFileView());
} else {
  startQueue();
}
