// Verdicts. A server saves each at once; a file leaves them to the browser until a download.
// In an audit "bad" means that the label is wrong, and "good" that it stays.
const verdictWords = data.audit
  ? {bad: "Wrong", good: "Right"}
  : {bad: "Bad", good: "Good", ...(live && {escalated: "Escalate"})};
const earlier = new Map(
  Object.entries(data.earlier ?? {}).flatMap(([verdict, some]) => some.map((id) => [id, verdict])),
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

const verdictKey = (subject) => (data.audit ? subject.rank : subject.id);
const verdicts = new Map(
  data.verdicts ?? withStorage((storage) => JSON.parse(storage.getItem(storageKey))) ?? [],
);
let unsaved = false;
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

const verdictOf = (subject) => (subject.isRanked ? verdicts.get(verdictKey(subject)) : undefined);
const verdictOfAccount = (account) =>
  (ranksAccounts && !data.audit && (verdicts.get(ids[account]) ?? earlier.get(ids[account]))) || "";
const isOpen = (subject) => !verdictOf(subject);
const allHave = (subjects, verdict) => subjects.every((subject) => verdictOf(subject) === verdict);

/** Giving alerts the verdict that they all have takes it back. A case's spares its members' own. */
function toggleVerdict(item, verdict) {
  const chosen = item.members ?? [item];
  if (allHave(chosen, verdict)) {
    for (const subject of chosen) verdicts.delete(verdictKey(subject));
  } else if (item.members && !chosen.some(isOpen)) {
    return announce("Every alert of this case has a verdict. To change one, give it to the alert.");
  } else {
    for (const subject of item.members?.filter(isOpen) ?? chosen) {
      verdicts.set(verdictKey(subject), verdict);
    }
  }
  unsaved = !withStorage((storage) => {
    storage.setItem(storageKey, JSON.stringify([...verdicts]));
    return true;
  });
  showVerdicts();
}

let isSaving = false;

/**
 * Sends a verdict, or none, with the note that was written on the `item`: a subject or a case. The
 * page shows it only when the store has it.
 */
async function sendReview(item, verdict) {
  if (isSaving) return;
  isSaving = true;
  const chosen = item.members ?? [item];
  await attempt(async () => {
    const response = await request("review", {
      subjects: chosen.map(referenceTo),
      verdict,
      note: item.draft ?? "",
      of_case: Boolean(item.members),
    });
    item.draft = "";
    announce("");
    for (const [i, inForce] of (await response.json()).verdicts.entries()) {
      if (inForce) verdicts.set(verdictKey(chosen[i]), inForce);
    }
    showVerdicts();
    await currentView().afterReview(item, Boolean(verdict));
  }, "Not saved. ");
  isSaving = false;
}

const judge = (item, verdict) => (live ? sendReview : toggleVerdict)(item, verdict);

/** An element that `update` keeps true to the verdicts. */
function following(element, update) {
  element.classList.add("follows");
  element.update = () => update(element);
  element.update();
  return element;
}

function verdictButtons(item) {
  const chosen = item.members ?? [item];
  const scope = () => (allHave(chosen, verdictOf(chosen[0])) ? "All" : "Rest");
  const wordsOn = (verdict, word) =>
    item.members && verdict !== "escalated" ? `${scope()} ${word.toLowerCase()}` : word;
  const press = (verdict) => (event) => {
    event.stopPropagation();
    // The second click of a pair would fall on the next alert.
    if (!live || event.detail < 2) judge(item, verdict);
  };
  return html(
    "span",
    {class: "verdict", role: "group", "aria-label": `Verdict on ${visible(item.name ?? item.id)}`},
    Object.entries(verdictWords).map(([verdict, word]) =>
      following(button({value: verdict, onclick: press(verdict)}), (control) => {
        control.textContent = wordsOn(verdict, word);
        control.setAttribute("aria-pressed", allHave(chosen, verdict));
      }),
    ),
  );
}

const statusOf = (subject) =>
  verdictOf(subject) || subject.verdict || subject.cells.get("alert_status") || "";
const statusTag = (subject) =>
  following(html("span", {class: "tag"}), (tag) => {
    tag.textContent = tag.dataset.status = statusOf(subject);
  });

function noteBox(item) {
  const save = button({onclick: () => sendReview(item, "")}, "Save note");
  const text = html("textarea", {
    rows: 1,
    maxlength: 2500,
    "aria-label": "Note",
    placeholder: "A note, saved with the verdict or alone",
    oninput() {
      item.draft = text.value;
      save.disabled = !text.value.trim();
    },
  });
  text.value = item.draft ?? "";
  save.disabled = !text.value.trim();
  return live && html("div", {class: "notebox"}, text, save);
}

function showVerdicts() {
  for (const element of document.querySelectorAll(".follows")) element.update();
  const judged = alerts.filter(verdictOf).length;
  byId("progress").textContent =
    `${whole(judged)} of ${whole(alerts.length)} reviewed` +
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
  for (const [id, verdict] of verdicts) {
    const {score, rank} = judged.find((alert) => alert.id === id) ?? {};
    if (verdict === "escalated") rows.delete(id);
    else rows.set(id, [id, score, rank, verdict]);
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
      ...judged.map((alert) => [alert.id, alert.score, alert.rank, reviewedLabel(alert), 1]),
    ];
  }
  const names = labelColumns.map(({column}) => column);
  return [
    ["id", ...names],
    ...judged.map((alert) => [
      alert.id,
      ...names.map((name) => (name === alert.cells.get("column") ? reviewedLabel(alert) : "")),
    ]),
  ];
}

function downloadVerdicts() {
  const judged = alerts.filter(verdictOf);
  const rows = data.audit ? labelRows(judged) : verdictRows(judged);
  const text = rows.map((row) => `${row.map(csvCell).join()}\n`).join("");
  saveAs("verdicts.csv", new Blob([text], {type: "text/csv"}));
  unsaved = false;
  const complete = !data.audit && earlier.size === data.judged;
  announce(
    complete
      ? "Saved as verdicts.csv, with any earlier verdicts. To learn from them, run again with --labels verdicts.csv"
      : "Saved as verdicts.csv. To use it, run again with --labels verdicts.csv after your other labels.",
  );
}
