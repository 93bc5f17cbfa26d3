// The head of the page, with Stop, and the start.
"use strict";

let unconfirmed = ""; // what became of a press of Stop that the console has not confirmed
let asking = ""; // the request for approval that was last brought to the front

// Both ways at once, since either may be stuck.
async function stop() {
  tell("stop");
  try {
    await request("stop", { method: "POST", signal: AbortSignal.timeout(3000) });
    unconfirmed = "";
  } catch (error) {
    unconfirmed = `The stop is not confirmed. If the arm moves, use the emergency stop. ${error.message}`;
  }
  show();
}

function headline() {
  const running = state?.entries.find(({ id }) => id === state.running);
  if (!link.connected) return [state ? "No connection" : "Connecting", "failed"];
  if (state.stopped) return ["Stopped", "failed"];
  if (running) return [stageOf(running), running.stage === "approve" ? "warning" : "busy"];
  return state.chore ? [state.chore, "busy"] : ["Ready", "ok"];
}

function hint() {
  if (state.chore && state.look === null) return "A first look may have to download and load the models.";
  if (panel === "words") return "Click the object that the word is for.";
  return questionIsOpen() ? "Click the one that you mean." : "Click an object or a spot to put it in the sentence.";
}

function show() {
  [$("status").textContent, $("status").className] = headline();
  if (link.connected && state.stopped) unconfirmed = "";
  const lost =
    state &&
    !link.connected &&
    "The connection is lost, and Stop may not reach the arm. A goal that was running goes on.";
  $("alarm").textContent = unconfirmed || lost || state?.alarm || "";
  $("alarm").hidden = !$("alarm").textContent;
  drawPicture();
  if (!state) return;
  $("reset").hidden = !(state.stopped || state.alarm);
  $("simulator").hidden = !state.scenes.length;
  draw($("scene"), [state.scenes, state.scene], () =>
    state.scenes.map((name) => html("option", { selected: name === state.scene }, name)),
  );
  $("look").disabled = $("set-table").disabled = !!(state.running || state.chore);
  $("hint").className = state.blind ? "outcome failed" : "";
  $("hint").textContent = state.blind || hint();
  for (const part of [showComposer, showQueue, showTalk, showJobs, showWords, showHistory, showHealth]) part();
  const { id, question, stage, status } = state.entries.find((entry) => entry.id === state.running) ?? {};
  if (stage === "approve" && !status && asking !== id + question) {
    asking = id + question;
    openPanel("talk");
  }
}

$("stop").addEventListener("pointerdown", stop); // a finger that slips makes no click
$("stop").addEventListener("click", (event) => event.detail === 0 && stop());
document.addEventListener("keydown", (event) => event.key === "Escape" && !event.repeat && stop(), true);
$("reset").addEventListener("click", () => post("reset"));
$("look").addEventListener("click", () => post("look"));
$("set-table").addEventListener("click", () => post("table", { scene: $("scene").value }));
wireComposer();
wirePicture();
wireTalk();
wirePanels();
connect();
setInterval(() => (keepConnected(), markStaleness()), 500);
