// The sentence that is being written, with its clicks and pictures. It outlasts a reload.
"use strict";

// The id stays the same until the sentence changes, so that sending it again after a failure cannot do it twice.
const blank = () => ({ id: newId(), instruction: "", points: {}, pictures: {} });
let draft = JSON.parse(sessionStorage.getItem("draft")) ?? blank();
let uploads = Promise.resolve(); // one at a time: a browser has few connections, and Stop needs one

const used = (marks) =>
  Object.fromEntries(Object.entries(marks).filter(([name]) => draft.instruction.includes(`{${name}}`)));
const sentence = () => ({ instruction: draft.instruction, points: used(draft.points), pictures: used(draft.pictures) });

function setDraft(changes) {
  draft = { ...draft, ...changes, id: newId(), sent: false };
  showDraft();
}

function showDraft() {
  sessionStorage.setItem("draft", JSON.stringify(draft));
  if ($("sentence").value !== draft.instruction) $("sentence").value = draft.instruction;
  const pictures = Object.entries(used(draft.pictures));
  draw($("chips"), pictures, () => pictures.map(([name, id]) => chip(name, id)));
  drawMarks();
}

const chip = (name, id) =>
  html("span", { class: "chip" }, html("img", { src: address(`pictures/${id}`), alt: "" }), name);

function mention(stem, kind, value) {
  const box = $("sentence");
  let name = stem.replace(/[{}]/g, "");
  for (let count = 2; draft.instruction.toLowerCase().includes(`{${name.toLowerCase()}}`); count++)
    name = `${stem} ${count}`;
  const space = /(^|\s)$/.test(box.value.slice(0, box.selectionStart)) ? "" : " ";
  box.setRangeText(`${space}{${name}} `, box.selectionStart, box.selectionEnd, "end");
  const { points, pictures } = sentence();
  setDraft({ instruction: box.value, points, pictures, [kind]: { ...{ points, pictures }[kind], [name]: value } });
  if (matchMedia("(pointer: fine)").matches) box.focus(); // a tablet's keyboard would cover the picture
}

function addPictures(files) {
  for (const file of files) {
    uploads = uploads
      .then(() => request("pictures", { method: "POST", body: file }))
      .then((id) => mention("picture", "pictures", id))
      .catch((error) => complain(`${file.name}: ${error.message}`));
  }
}

function send({ instruction, points, pictures }, options = {}) {
  const goal = {
    id: newId(),
    instruction,
    points,
    pictures,
    ask: $("ask").checked,
    queued: !!state?.running,
    ...options,
  };
  return post("goals", goal).then((sent) => (sent && !goal.queued && openPanel("talk"), sent));
}

async function sendDraft(rehearse) {
  await uploads;
  if (!draft.instruction.trim()) return;
  const { id } = Object.assign(draft, { sent: true });
  showDraft();
  if (await send(sentence(), { id, rehearse })) forgetDraft(id);
}

function forgetDraft(id) {
  if (draft.id === id) setDraft(blank());
}

function showComposer() {
  // Its answer may have been lost on the way.
  if (draft.sent && [...state.entries, ...state.queue].some(({ id }) => id === draft.id)) forgetDraft(draft.id);
  $("send").textContent = state.running ? "Queue it" : "Send";
}

function wireComposer() {
  $("sentence").addEventListener("input", () => setDraft({ instruction: $("sentence").value }));
  $("sentence").addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    sendDraft(false);
  });
  $("composer").addEventListener("submit", (event) => (event.preventDefault(), sendDraft(false)));
  $("rehearse").addEventListener("click", () => sendDraft(true));
  $("add-picture").addEventListener("click", () => $("file").click());
  $("file").addEventListener("change", () => (addPictures([...$("file").files]), ($("file").value = "")));
  $("ask").checked = sessionStorage.getItem("ask") !== "false";
  $("ask").addEventListener("change", () => sessionStorage.setItem("ask", $("ask").checked));
  document.addEventListener("dragover", (event) => event.preventDefault());
  for (const [name, source] of [
    ["drop", "dataTransfer"],
    ["paste", "clipboardData"],
  ]) {
    document.addEventListener(name, (event) => {
      // A dropped link would lead the tab away from Stop.
      if (event[source].files.length || (name === "drop" && event.target !== $("sentence"))) event.preventDefault();
      addPictures([...event[source].files]);
    });
  }
  showDraft();
}
