// Jobs, words, history and health.
"use strict";

let panel = "talk";
let example = null; // the click on the object that a word is to be taught from
let historyOf = null; // the runs that had ended when the history was fetched
const CHECKS = { llm: "LLM" };

const item = (title, detail, ...actions) =>
  html(
    "div",
    { class: "item row" },
    html("div", {}, html("b", {}, title), detail && html("p", { class: "soft" }, detail)),
    actions,
  );

function openPanel(name) {
  [panel, following] = [name, true];
  for (const tab of document.querySelectorAll("[data-panel]")) {
    tab.setAttribute("aria-pressed", tab.dataset.panel === name);
    $(tab.dataset.panel).hidden = tab.dataset.panel !== name;
  }
  show();
}

function chooseExample(mark) {
  example = mark;
  show();
  if (mark) $("word").focus();
}

function showJobs() {
  const { jobs, unreadable_jobs: unreadable, places } = state;
  const actions = (job) => [
    carefulButton("Delete", () => post("jobs/delete", { name: job.name })),
    button("Queue", () => send(job, { queued: true })),
    button("Run", (event) => event.detail < 2 && send(job)), // a double click is one
  ];
  draw($("job-list"), [jobs, unreadable], () => [
    jobs.map((job) => item(job.name, worded(job.instruction), actions(job))),
    unreadable.map((problem) => html("p", { class: "note failed" }, problem)),
    !jobs.length &&
      html(
        "p",
        { class: "soft" },
        "None yet. A kit makes a good job: “The tray should hold 2 red blocks and a hexagon”.",
      ),
  ]);
  const emptied = (place) => async () => (await post("emptied", { place })) && openPanel("talk");
  draw($("places"), places, () => [
    places.length > 0 && html("h2", {}, "Places"),
    places.map((place) => item(place, "", carefulButton("I have emptied it", emptied(place)))),
  ]);
}

function showWords() {
  $("example").textContent = example ? `The example is the ${example.label}.` : "Click an object in the picture.";
  $("teach-button").disabled = !example;
  draw($("word-list"), state.words, () =>
    state.words.map((word) =>
      item(
        word,
        "",
        carefulButton("Forget", () => post("words", { word, like: null })),
      ),
    ),
  );
}

async function showHistory() {
  const ended = JSON.stringify([state.running, lastEntry()?.id]);
  if (panel !== "history" || historyOf === ended) return;
  historyOf = ended;
  const { runs, totals } = await request("history").catch(() => ((historyOf = null), {}));
  const total = (count, name) => html("p", {}, html("b", {}, `${count ?? 0}`), name);
  const row = (run) => {
    const outcome = run.status
      ? verdict(run.status, run.rehearsal)
      : run.id === state.running
        ? "Running"
        : "Interrupted";
    const when = new Date(run.started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const took = run.status ? ` · ${counted(run.motions, "move")} · ${run.seconds} s` : "";
    const detail = [
      html("span", { class: `outcome ${run.status}` }, outcome),
      ` · ${when}${took}`,
      html("br", {}),
      run.message,
    ];
    return item(worded(run.instruction), detail, run.report && outLink("Report", `runs/${run.id}/report`));
  };
  if (!runs) return;
  draw($("history"), [runs, state.running], () => [
    html(
      "div",
      { class: "totals" },
      Object.entries({ ...STATUSES, ambiguous: "Asked", moves: "Moves" }).map(([key, name]) =>
        total(totals[key], name),
      ),
    ),
    runs.map(row),
  ]);
}

function showHealth() {
  const { health } = state;
  const worst = ["failed", "warning"].find((status) => health.some((one) => one.status === status));
  document.querySelector("[data-panel=health]").className = worst ?? "";
  draw($("findings"), health, () =>
    health.map(({ check, status, message }) =>
      item(
        CHECKS[check] ?? capital(check),
        message,
        html("span", { class: `outcome ${status}` }, status === "ok" ? "OK" : capital(status)),
      ),
    ),
  );
}

function wirePanels() {
  const submit = (id, handle) => $(id).addEventListener("submit", (event) => (event.preventDefault(), handle()));
  for (const tab of document.querySelectorAll("[data-panel]"))
    tab.addEventListener("click", () => openPanel(tab.dataset.panel));
  submit("save", async () => {
    const { id } = draft;
    if (!draft.instruction.trim()) return complain("Write the job’s sentence in this box first.");
    if (await post("jobs", { ...sentence(), name: $("job-name").value })) ($("save").reset(), forgetDraft(id));
  });
  submit("teach", async () => {
    if (await post("words", { word: $("word").value, like: example })) ($("teach").reset(), chooseExample(null));
  });
  $("check-up").addEventListener("click", async () => {
    $("check-up").disabled = true;
    await post("health");
    $("check-up").disabled = false;
  });
  openPanel("talk");
}
