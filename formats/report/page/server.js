// Questions to `graphad serve`. A page that was saved as a file asks none.
async function request(path, question) {
  const response = await fetch(`api/${path}${location.search}`, {
    method: "POST",
    headers: {"Content-Type": "application/json"},
    body: JSON.stringify(question),
  }).catch(() => {
    throw new Error("graphad does not answer. Is graphad serve still running?");
  });
  if (!response.ok) throw new Error(capital(visible((await response.json()).error)));
  return response;
}

async function ask(path, question) {
  const answer = await (await request(path, question)).json();
  return {...answer, subjects: absorb(answer)};
}

/** Runs an action, and tells the reader if it fails. */
async function attempt(action, failure = "") {
  try {
    return await action();
  } catch (error) {
    announce(failure + error.message, "failure");
  }
}

const referenceTo = ({kind, id, payment}) => ({kind, id, payment: payment?.number});

/** The subject with all that is known of it. */
async function inFull(subject) {
  return live ? (await ask("subject", referenceTo(subject))).subjects[0] : subject;
}

/** Something to pass to `inFull`; nothing if this page knows no more of the account. */
const lookUp = (account) =>
  data.case_file || isOutside(account)
    ? undefined
    : (alertOf.get(account) ?? (live && {kind: "account", id: ids[account]}));

function exportButton(subjects, name) {
  const save = async () => {
    const response = await request("export", {subjects: subjects.map(referenceTo)});
    saveAs(`${name.replace(/[^\p{L}\p{N}_-]+/gu, "-").slice(0, 80)}.html`, await response.blob());
  };
  return (
    live &&
    button(
      {class: "export", title: "One page for a case file", onclick: () => attempt(save)},
      "Export",
    )
  );
}

async function rankAgain() {
  byId("rerank").disabled = true;
  announce("Ranking the queue again from the verdicts…");
  await attempt(async () => {
    await request("rank", {});
    location.reload();
  });
  byId("rerank").disabled = false;
}
