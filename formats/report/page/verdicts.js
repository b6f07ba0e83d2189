// Verdicts: set here, remembered by the browser, and downloaded for the next run.
// In an audit "bad" means that the label is wrong, and "good" that it stays.
const verdictWords = data.audit ? {bad: "Wrong", good: "Right"} : {bad: "Bad", good: "Good"};
const earlier = new Map(
  Object.entries(data.earlier).flatMap(([verdict, ids]) => ids.map((id) => [id, verdict])),
);

const labelColumns = data.summary.input.labels ?? [];

let fingerprint = 0;
for (let i = 0; i < dataText.length; i++) {
  fingerprint = (Math.imul(fingerprint, 31) + dataText.charCodeAt(i)) | 0;
}
const storageKey = `graphad-verdicts-${fingerprint}`;

/** A browser may refuse storage to a local file. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** By the alert's rank. */
const verdicts = new Map(withStorage((storage) => JSON.parse(storage.getItem(storageKey))) ?? []);
let unsaved = false;
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

const verdictOfAccount = (account) =>
  (data.audit
    ? ""
    : (verdicts.get(alertOf.get(account)?.rank) ?? earlier.get(data.ids[account]))) ?? "";

/** Giving alerts the verdict that they all have takes it back. */
function toggleVerdict(chosen, verdict) {
  const undo = chosen.every((alert) => verdicts.get(alert.rank) === verdict);
  for (const alert of chosen) {
    if (undo) verdicts.delete(alert.rank);
    else verdicts.set(alert.rank, verdict);
  }
  unsaved = !withStorage((storage) => {
    storage.setItem(storageKey, JSON.stringify([...verdicts]));
    return true;
  });
  showVerdicts();
}

const isPressed = (ranks, verdict) => ranks.every((rank) => verdicts.get(rank) === verdict);

function verdictButtons(chosen, subject, prefix = "") {
  const ranks = chosen.map((alert) => alert.rank);
  return html(
    "span",
    {class: "verdict", role: "group", "aria-label": `Verdict on ${subject}`},
    Object.entries(verdictWords).map(([verdict, word]) =>
      button(
        {
          value: verdict,
          "data-ranks": ranks.join(),
          "aria-pressed": isPressed(ranks, verdict),
          onclick(event) {
            event.stopPropagation();
            toggleVerdict(chosen, verdict);
          },
        },
        prefix ? `${prefix} ${word.toLowerCase()}` : word,
      ),
    ),
  );
}

function showVerdicts() {
  for (const control of document.querySelectorAll("[data-ranks]")) {
    const ranks = control.dataset.ranks.split(",").map(Number);
    control.setAttribute("aria-pressed", isPressed(ranks, control.value));
  }
  for (const node of document.querySelectorAll("[data-account]")) {
    node.dataset.verdict = verdictOfAccount(Number(node.dataset.account));
  }
  byId("progress").textContent =
    `${whole(verdicts.size)} of ${whole(alerts.length)} reviewed` +
    (data.judged ? `, ${whole(data.judged)} earlier` : "");
}

/** As in the scores file, an apostrophe keeps a spreadsheet from running text as a formula. */
function csvCell(value) {
  if (typeof value !== "string") return String(value ?? "");
  const text = value.replace(/^(?= *[=+\-@\t\r'])/, "'");
  return /[",;\p{Cc}]|^ | $/u.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** In the shape of a scores file, which tells graphad to take the apostrophes off again. */
function verdictRows(judged) {
  const rows = new Map([...earlier].map(([id, verdict]) => [id, [id, null, null, verdict]]));
  for (const {account, score, rank} of judged) {
    rows.set(data.ids[account], [data.ids[account], score, rank, verdicts.get(rank)]);
  }
  return [["id", "score", "rank", "verdict"], ...rows.values()];
}

/** The label to keep. A wrong one with no plain rival is left blank, for the reviewer to fill in. */
function reviewedLabel({cells, rank}) {
  const given = cells.get("label");
  if (verdicts.get(rank) === "good") return given;
  if (cells.get("suggested") && cells.get("suggested") !== given) return cells.get("suggested");
  const {classes} =
    labelColumns.find(({column}) => column === cells.get("column")) ?? labelColumns[0];
  return classes.length === 2 ? classes.find(({name}) => name !== given).name : "";
}

/** Corrections to pass after the original labels. */
function labelRows(judged) {
  if (labelColumns.length === 1) {
    return [
      ["id", "score", "rank", "verdict", "trusted"],
      ...judged.map((alert) => [
        data.ids[alert.account],
        alert.score,
        alert.rank,
        reviewedLabel(alert),
        1,
      ]),
    ];
  }
  const names = labelColumns.map(({column}) => column);
  return [
    ["id", ...names],
    ...judged.map((alert) => [
      data.ids[alert.account],
      ...names.map((name) => (name === alert.cells.get("column") ? reviewedLabel(alert) : "")),
    ]),
  ];
}

function downloadVerdicts() {
  const judged = alerts.filter((alert) => verdicts.has(alert.rank));
  const rows = data.audit ? labelRows(judged) : verdictRows(judged);
  const text = rows.map((row) => `${row.map(csvCell).join()}\n`).join("");
  const href = URL.createObjectURL(new Blob([text], {type: "text/csv"}));
  html("a", {href, download: "verdicts.csv"}).click();
  unsaved = false;
  const complete = !data.audit && earlier.size === data.judged;
  byId("hint").textContent = complete
    ? "Saved as verdicts.csv, with any earlier verdicts. To learn from them, run again with --labels verdicts.csv"
    : "Saved as verdicts.csv. To use it, run again with --labels verdicts.csv after your other labels.";
  byId("hint").hidden = false;
}
