// The conversation, and the queue.
"use strict";

const STAGES = {
  wait: "Starting",
  perceive: "Looking",
  plan: "Planning",
  rehearse: "Rehearsing",
  approve: "Waiting for your approval",
  move: "Moving",
  check: "Checking",
};
const STATUSES = {
  succeeded: "Done",
  refused: "Not done",
  ambiguous: "Which one?",
  failed: "Failed",
  cancelled: "Cancelled",
};
const turns = new Map(); // each entry's element
let [following, followedTo] = [true, 0]; // the end stays in view until the reader scrolls away from it

const verdict = (status, rehearsal) => (rehearsal && status === "succeeded" ? "Rehearsed" : STATUSES[status]);
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

function stageOf({ stage, step, routes }) {
  return STAGES[stage] + (step && step <= routes.length ? `, step ${step} of ${routes.length}` : "");
}

function listing({ program, line, status, goal }) {
  const lines = program
    .trimEnd()
    .split("\n")
    .map((text, at) => html("li", { "aria-current": at + 1 === line && "step" }, text));
  return html(
    "details",
    { open: !status || goal.rehearse },
    html("summary", {}, "Program"),
    html("ol", { class: "program" }, lines),
  );
}

function choices(entry, isLast) {
  const { id, goal, status, question } = entry;
  const approve = (approved) => () => post("approve", { goal: id, question, approved });
  if (!status)
    return entry.stage === "approve" && [button("Approve", approve(true), "primary"), button("Reject", approve(false))];
  const again =
    isLast &&
    !goal.answers &&
    (goal.rehearse ? status === "succeeded" : ["failed", "cancelled", "refused"].includes(status));
  const edit = () => setDraft({ instruction: goal.instruction, points: goal.points, pictures: goal.pictures });
  return [
    again && button(goal.rehearse ? "Do it" : "Try again", (event) => event.detail < 2 && send(goal)),
    !goal.answers && button("Edit", edit, "link"),
    entry.has_report && outLink("Report", `runs/${id}/report`),
  ];
}

function turn(entry, isLast) {
  const { id, goal, status } = entry;
  if (!goal) return html("p", { class: `note ${status}` }, entry.message);
  const photo = (name) =>
    html(
      "figure",
      {},
      html("img", { src: address(`runs/${id}/${name}.jpg`), alt: `The table ${name}` }),
      html("figcaption", {}, capital(name)),
    );
  return [
    html(
      "p",
      { class: "said" },
      worded(goal.instruction),
      Object.entries(goal.pictures).map(([name, key]) => chip(name, key)),
    ),
    html(
      "div",
      { class: `reply ${status ?? entry.stage}` },
      html("h2", {}, status ? verdict(status, goal.rehearse) : stageOf(entry)),
      entry.message && html("p", {}, capital(entry.message)),
      entry.notices.map((notice) => html("p", { class: "soft" }, notice)),
      entry.photos.length > 0 && html("div", { class: "photos" }, entry.photos.map(photo)),
      entry.program && listing(entry),
      html("div", { class: "row" }, choices(entry, isLast)),
    ),
  ];
}

function showTalk() {
  const talk = $("talk");
  for (const [id, element] of turns) {
    if (state.entries.some((entry) => entry.id === id)) continue;
    element.remove();
    turns.delete(id);
  }
  for (const entry of state.entries) {
    const isLast = entry === lastEntry();
    if (!turns.has(entry.id)) {
      turns.set(entry.id, talk.appendChild(html("article", {})));
      following = true;
    }
    const element = turns.get(entry.id);
    if (draw(element, [entry, isLast], () => turn(entry, isLast))) {
      const line = element.querySelector("[aria-current]") ?? element.querySelector(".program li:last-child");
      if (line) line.parentElement.scrollTop = line.offsetTop - line.parentElement.clientHeight / 2;
    }
  }
  follow();
}

function follow() {
  if (following) $("talk").scrollTop = $("talk").scrollHeight;
  followedTo = $("talk").scrollTop;
}

function wireTalk() {
  const talk = $("talk");
  talk.addEventListener("scroll", () => {
    following =
      talk.scrollHeight - talk.scrollTop - talk.clientHeight < 30 || (following && talk.scrollTop >= followedTo);
  });
  new ResizeObserver(follow).observe(talk);
}

function showQueue() {
  const { queue, paused } = state;
  const remove = (goals) => () => post("queue/remove", { goals: goals.map(({ id }) => id) });
  $("queue").hidden = !queue.length;
  $("queue").classList.toggle("paused", paused);
  draw($("queue"), [queue, paused], () => [
    html(
      "div",
      { class: "row" },
      html("h2", {}, `${paused ? "Queue paused" : "Queue"}: ${counted(queue.length, "goal")}`),
      carefulButton("Clear", remove(queue)),
      button(paused ? "Resume" : "Pause", () => post("queue/pause", { paused: !paused }), paused ? "primary" : ""),
    ),
    html(
      "ol",
      {},
      queue.map((goal) =>
        html(
          "li",
          { class: "row" },
          html("span", {}, worded(goal.instruction)),
          button("Remove", remove([goal]), "link"),
        ),
      ),
    ),
  ]);
}
