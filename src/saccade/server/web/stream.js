// Keeps the event stream open, and notices when the server is gone.

import { emit, publish, request } from "./client.js";

const RETRY_MS = 2000;
const SILENCE_MS = 6000; // A status is due every second, and a pulled cable raises no error.

let source, timer;
let attempts = 0;

/** @type {(delay: number) => void} */
function reconnectIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(connect, delay);
}

/** Connects, or connects afresh. */
export async function connect() {
  const attempt = ++attempts;
  clearTimeout(timer);
  source?.close();
  // Browsers allow six connections to a server over all tabs, so a hidden tab gives its one back.
  if (document.hidden) return;
  // EventSource hides why it failed, so a plain request goes first. It also keeps the page going if streams run out.
  const status = await request("api/status").catch((error) => error);
  if (attempt !== attempts || status.status === 401) return;
  if (status instanceof Error) {
    emit("lost");
    reconnectIn(RETRY_MS);
    return;
  }
  source = new EventSource("api/stream");
  source.addEventListener("open", () => emit("resume"));
  source.addEventListener("event", ({ data }) => emit("event", JSON.parse(data)));
  source.addEventListener("status", ({ data }) => {
    reconnectIn(SILENCE_MS);
    publish(JSON.parse(data));
  });
  source.addEventListener("error", () => {
    source.close();
    reconnectIn(RETRY_MS);
  });
  reconnectIn(SILENCE_MS);
  publish(status);
}

document.addEventListener("visibilitychange", connect);
