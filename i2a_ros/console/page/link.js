// The way to the console: requests out; state and pictures in. Nothing is ever sent again by itself.
"use strict";

const KEY = new URLSearchParams(location.search).get("key");
const SILENCE = 5000; // milliseconds, after which the socket counts as lost
const address = (path) => `${path}?key=${encodeURIComponent(KEY)}`;
const newId = () =>
  [...crypto.getRandomValues(new Uint8Array(16))].map((n) => n.toString(16).padStart(2, "0")).join("");

let state = null;
const link = { socket: null, heard: 0, connected: false };

async function request(path, options) {
  const response = await fetch(address(path), options).catch(() => {
    throw new Error("The console does not answer. Check the network, and that it still runs.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

function complain(message) {
  $("problem").textContent = message;
  $("problem").hidden = !message;
}

// Says whether it worked, and shows why not.
async function post(path, body = {}) {
  complain("");
  try {
    await request(path, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
    return true;
  } catch (error) {
    complain(error.message);
    return false;
  }
}

function tell(word) {
  if (link.socket?.readyState === WebSocket.OPEN) link.socket.send(word);
}

function connect() {
  if (link.socket) {
    link.socket.onmessage = link.socket.onclose = null;
    link.socket.close();
  }
  const socket = new WebSocket(new URL(address("live"), location.href).href.replace(/^http/, "ws"));
  let caption = null;
  Object.assign(link, { socket, heard: performance.now(), connected: false });
  socket.onopen = () => tell("picture");
  socket.onclose = () => {
    Object.assign(link, { heard: performance.now() - SILENCE + 1000, connected: false });
    show();
  };
  socket.onmessage = async ({ data }) => {
    link.heard = performance.now();
    if (data instanceof Blob) {
      await showPicture(data, caption).finally(() => requestAnimationFrame(() => tell("picture"))); // none if hidden
      return;
    }
    const news = JSON.parse(data);
    if (news.caption) picture.fault = (caption = news.caption).fault ?? "";
    if (news.state) {
      [state, link.connected] = [news.state, true];
      show();
    }
  };
}

function keepConnected() {
  if (performance.now() - link.heard < SILENCE) return;
  connect();
  show();
}
