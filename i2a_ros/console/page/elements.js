// Making elements. Text only ever becomes a text node, so no user's or model's words are read as markup.
"use strict";

const $ = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => [children].flat(3).filter(Boolean);
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const button = (text, click, kind = "") => html("button", { type: "button", class: kind, click }, text);
const outLink = (text, path) => html("a", { href: address(path), target: "_blank", rel: "noreferrer" }, text);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// An element is rebuilt only when its data changes, so that it keeps the focus and does not vanish under a finger.
const drawn = new WeakMap();
function draw(element, data, build) {
  const key = JSON.stringify(data);
  if (drawn.get(element) === key) return false;
  drawn.set(element, key);
  element.replaceChildren(...present(build()));
  return true;
}

// In place of confirm(), which would keep Stop from being pressed.
function carefulButton(text, click) {
  const careful = button(
    text,
    () => (careful.textContent === text ? (careful.textContent = "Sure?") : click()),
    "quiet",
  );
  careful.addEventListener("blur", () => (careful.textContent = text));
  return careful;
}

// An instruction, with its {name}s set off.
const worded = (text) => text.split(/\{([^{}]*)\}/).map((part, at) => (at % 2 ? html("mark", {}, part) : part));
