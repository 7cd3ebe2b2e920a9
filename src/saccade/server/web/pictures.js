// Polls the live pictures that can be seen, sharing a few connections and a budget of requests between them.

import { cameraPath } from "./client.js";

const AT_ONCE = 3; // Of the browser's six connections, one is the event stream and two stay free for clicks.
const FASTEST_MS = 200;
const PER_SECOND = 12; // Over all pictures, since the server takes their encoding out of its time for analysis.
const IDLE_MS = 3000;
const WIDTHS = [320, 480, 640, 960, 1280, 1920];

/** @typedef {{image: HTMLImageElement, camera: () => object, due: number, busy?: boolean, seen?: boolean}} Feed */

/** @type {Map<Element, Feed>} */
const feeds = new Map();
let running = 0;
let timer;

const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) if (feeds.has(target)) feeds.get(target).seen = isIntersecting;
  pump();
});

/** @type {(feed: Feed, period: number) => Promise<void>} */
async function load(feed, period) {
  const { image } = feed;
  const camera = feed.camera();
  const wanted = Math.min(camera.width, image.clientWidth * Math.min(devicePixelRatio, 2));
  const width = WIDTHS.find((size) => size >= wanted) ?? WIDTHS.at(-1);
  feed.due = performance.now() + (camera.state === "live" ? period : IDLE_MS);
  feed.busy = true;
  running++;
  try {
    // Through a blob, so that a request can time out and a failed one leaves the last picture standing.
    const options = { cache: "no-store", signal: AbortSignal.timeout(8000) };
    const reply = await fetch(`${cameraPath(camera.name)}/picture.jpg?width=${width}`, options);
    if (!reply.ok) throw new Error(reply.statusText);
    const address = URL.createObjectURL(await reply.blob());
    image.src = address;
    await image.decode().finally(() => URL.revokeObjectURL(address));
  } catch {
    feed.due = performance.now() + IDLE_MS; // The camera's state, or the banner, says why.
  }
  feed.busy = false;
  running--;
  pump();
}

/** Starts the requests that are due, the longest waiting first. */
function pump() {
  clearTimeout(timer);
  if (document.hidden || !feeds.size) return;
  const seen = [...feeds.values()].filter((feed) => feed.seen && feed.camera().width);
  const waiting = seen.filter((feed) => !feed.busy).sort((a, b) => a.due - b.due);
  const period = Math.max(FASTEST_MS, (seen.length * 1000) / PER_SECOND);
  while (running < AT_ONCE && waiting[0]?.due <= performance.now()) load(waiting.shift(), period);
  const next = running < AT_ONCE && waiting.length ? waiting[0].due - performance.now() : FASTEST_MS;
  timer = setTimeout(pump, Math.min(next + 1, FASTEST_MS));
}

/** Keeps `image` live until `signal` aborts.
 * @type {(image: HTMLImageElement, camera: () => object, signal: AbortSignal) => void} */
export function poll(image, camera, signal) {
  feeds.set(image, { image, camera, due: 0 });
  observer.observe(image);
  signal.addEventListener("abort", () => {
    feeds.delete(image);
    observer.unobserve(image);
  });
}

document.addEventListener("visibilitychange", pump);
