// The live picture, and all that is drawn on it. Coordinates are the camera's pixels.
"use strict";

const STALE = 3000; // milliseconds; a picture comes at least once a second
const picture = { size: [640, 480], hidden: [], time: null, fault: "", cross: null };

const isStale = () => !link.connected || picture.time === null || performance.now() - picture.time > STALE;
const polygon = (points) => `M${points.join(" ")}Z`;
const unit = () => picture.size[0] / Math.max($("picture").clientWidth, 1); // a pixel of the screen
const lastEntry = () => state?.entries.at(-1);
const candidates = () => lastEntry()?.candidates.map(({ id }) => id) ?? [];
const questionIsOpen = () => lastEntry()?.status === "ambiguous" && !lastEntry().goal.rehearse;

async function showPicture(blob, { size, hidden }) {
  const bitmap = await createImageBitmap(blob);
  Object.assign($("canvas"), { width: bitmap.width, height: bitmap.height }).getContext("2d").drawImage(bitmap, 0, 0);
  bitmap.close();
  Object.assign(picture, { size, hidden, time: performance.now() });
  drawPicture();
}

function markStaleness() {
  const age = Math.round((performance.now() - picture.time) / 1000);
  const what = picture.time === null ? "Waiting for the camera." : `Stale: this picture is ${age} s old.`;
  $("picture").classList.toggle("stale", isStale());
  $("stale").textContent = isStale() ? `${what} ${link.connected ? picture.fault : ""}` : "";
}

function drawPicture() {
  const [width, height] = picture.size;
  $("view").style.setProperty("--aspect", width / height);
  $("overlay").setAttribute("viewBox", `-0.5 -0.5 ${width} ${height}`);
  markStaleness();
  if (!state) return;
  const lit = panel === "words" ? [] : candidates();
  const kind = ({ id }) => (lit.includes(id) ? "candidate" : "");
  const { things } = state;
  draw($("outlines"), [things, lit], () =>
    things
      .map((thing) => svg("path", { d: thing.outline.map(polygon).join(""), class: kind(thing), "data-id": thing.id }))
      .sort((a, b) => depth(b) - depth(a)),
  );
  const tags = () =>
    things.map((thing) =>
      filled(
        button(thing.label, () => pick(thing), kind(thing)),
        { "data-id": thing.id },
        [],
      ),
    );
  if (draw($("tags"), [things, lit, unit(), lastEntry()?.routes], tags)) placeTags(things);
  for (const one of $("picture").querySelectorAll("[data-id]")) {
    one.classList.toggle("gone", picture.hidden.includes(Number(one.dataset.id)));
  }
  drawRoutes();
  drawMarks();
}

function bounds(thing) {
  const [us, vs] = [0, 1].map((axis) => thing.outline.flat().map((point) => point[axis]));
  return [Math.min(...us), Math.min(...vs), Math.max(...us), Math.max(...vs)];
}

// A container is drawn before what it holds, which then gets the click.
function depth(path) {
  const [left, top, right, bottom] = bounds(thingOf(path));
  return (right - left) * (bottom - top);
}

const thingOf = (element) => state.things.find(({ id }) => id === Number(element.dataset.id));

// Each name goes to the side of its object where it hides least.
function placeTags(things) {
  const numbers = (lastEntry()?.routes ?? []).map(({ way }) => bent(...way, 1 / 12));
  const taken = [...things.map(bounds), ...numbers.map(([u, v]) => [u - 20, v - 12, u + 20, v + 12])];
  const shared = (a, b) =>
    [0, 1].reduce((area, i) => area * Math.max(0, Math.min(a[i + 2], b[i + 2]) - Math.max(a[i], b[i])), 1);
  [...$("tags").children].forEach((tag, index) => {
    const [left, top, right, bottom] = taken[index];
    const [width, height, gap] = [tag.offsetWidth * unit(), tag.offsetHeight * unit(), 5 * unit()];
    const [u, v] = [(left + right - width) / 2, (top + bottom - height) / 2];
    const boxes = [
      [u, top - height - gap],
      [u, bottom + gap],
      [right + gap, v],
      [left - width - gap, v],
    ]
      .map(([x, y]) => [clamp(x, picture.size[0] - width), clamp(y, picture.size[1] - height)])
      .map(([x, y]) => [x, y, x + width, y + height]);
    const holdsIt = (other) => shared(other, taken[index]) > 0.9 * shared(taken[index], taken[index]);
    const weight = (other, at) => (at >= things.length ? 4 : at !== index && holdsIt(other) ? 0 : 1);
    const cost = (box) => taken.reduce((sum, other, at) => sum + shared(box, other) * weight(other, at), 0);
    const best = boxes.reduce((one, other) => (cost(other) < cost(one) - 1 ? other : one));
    taken.push(best);
    Object.assign(tag.style, {
      left: `${(100 * best[0]) / picture.size[0]}%`,
      top: `${(100 * best[1]) / picture.size[1]}%`,
    });
  });
}

const clamp = (value, most) => Math.max(0, Math.min(value, most));

// The point beside the middle of a line, by a share of its length.
const bent = ([u0, v0], [u1, v1], share) => [(u0 + u1) / 2 + (v1 - v0) * share, (v0 + v1) / 2 - (u1 - u0) * share];

function drawRoutes() {
  const { routes = [], step = 0, stage } = lastEntry() ?? {};
  const px = unit();
  const route = ({ way: [start, end], outline }, index) => {
    const [u, v] = end.map((value, axis) => Math.max(12 * px, clamp(value, picture.size[axis] - 12 * px))); // may be out of view
    const [bend, middle] = [bent(start, [u, v], 1 / 6), bent(start, [u, v], 1 / 12)];
    const heading = (Math.atan2(v - bend[1], u - bend[0]) * 180) / Math.PI;
    const d = `M${start}Q${bend} ${u},${v}`;
    return svg(
      "g",
      { class: index + 1 === step ? "now" : "" },
      svg("path", { d: polygon(outline), class: "ghost" }),
      svg("path", { d, class: "edge" }),
      svg("path", { d, class: "way" }),
      svg("path", {
        d: "M3,0L-13,-8V8Z",
        class: "solid",
        transform: `translate(${u},${v}) rotate(${heading}) scale(${px})`,
      }),
      svg(
        "g",
        { transform: `translate(${middle}) scale(${px})` },
        svg("circle", { r: 12, class: "solid" }),
        svg("text", {}, `${index + 1}`),
      ),
    );
  };
  const done = step - (stage === "move" ? 1 : 0);
  draw($("routes"), [routes, step, done, px], () => routes.map(route).slice(done));
}

function drawMarks() {
  const marks = panel === "words" ? [example].filter(Boolean) : Object.values(used(draft.points));
  draw($("marks"), [marks, unit()], () => marks.map(({ u, v }) => svg("circle", { cx: u, cy: v, r: 7 * unit() })));
}

const markOf = ({ label, pixel: [u, v] }) => ({ u, v, label });

function answer(candidate) {
  const name = candidate.label.replace(/[{}]/g, "");
  send({ instruction: `{${name}}`, points: { [name]: markOf(candidate) }, pictures: {} }, { answers: lastEntry().id });
}

function pick(thing) {
  if (panel === "words") chooseExample(markOf(thing));
  else if (questionIsOpen() && candidates().includes(thing.id) && !draft.instruction.trim()) answer(thing);
  else mention(thing.label, "points", markOf(thing));
}

function pickAt(u, v) {
  if (isStale()) return;
  const inside = (path) => !path.classList.contains("gone") && path.isPointInFill(new DOMPoint(u, v));
  const path = [...$("outlines").children].findLast(inside);
  if (path) pick(thingOf(path));
  else if (panel !== "words") mention("spot", "points", { u, v });
}

function wirePicture() {
  $("overlay").addEventListener("click", (event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform($("overlay").getScreenCTM().inverse());
    pickAt(clamp(Math.round(x), picture.size[0] - 1), clamp(Math.round(y), picture.size[1] - 1));
  });
  $("picture").addEventListener("keydown", (event) => {
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1], Enter: [0, 0] }[
      event.key
    ];
    if (!way || event.target !== $("picture")) return;
    event.preventDefault();
    const stride = event.shiftKey ? 2 : Math.round(picture.size[0] / 40);
    const from = picture.cross ?? picture.size.map((side) => Math.round(side / 2));
    const [u, v] = (picture.cross = from.map((value, axis) =>
      clamp(value + stride * way[axis], picture.size[axis] - 1),
    ));
    $("cross").setAttribute("d", `M${u - 12},${v}h24M${u},${v - 12}v24`);
    if (event.key === "Enter") pickAt(u, v);
  });
  new ResizeObserver(drawPicture).observe($("picture"));
}
