// The wall of cameras, and the server's load.

import { on, server } from "./client.js";
import { button, h, icon, refill } from "./dom.js";
import { colour, number, placeName, places, plural, totals } from "./format.js";
import { addCamera } from "./settings.js";
import { stage, statePill } from "./stage.js";

const LOADS = { fine: "Keeping up", lowering: "Overloaded: lowering quality", dropping: "Overloaded: dropping frames" };
const PLACES_SHOWN = 3;

/** @type {(camera: object) => import("./dom.js").Child} */
function caption(camera) {
  const sums = totals(camera.today, "place");
  const names = places(camera, camera.today);
  return [
    h("div.row", {}, h("h2", {}, camera.name), statePill(camera),
      camera.state === "live" &&
        h("small.end", { title: "Analysed at this resolution and frame rate, with this latency" },
          `${camera.configuration} · ${number(camera.latency_ms, " ms")}`)),
    h("div.totals", {},
      names.slice(0, PLACES_SHOWN).map((name, i) => h("div", { class: colour(i) },
        h("b", {}, number(sums.get(name) ?? 0)), h("small.key", {}, placeName(name)))),
      h("small.end", {}, names.length > PLACES_SHOWN && `+${names.length - PLACES_SHOWN} more · `, "today")),
    camera.moved && h("small.caution", {}, icon("alert"), h("span", {}, "The camera has moved")),
    camera.warnings.length > 0 &&
      h("small.caution", { title: camera.warnings.join("\n") }, icon("alert"), h("span", {}, camera.warnings[0])),
  ];
}

/** @type {(camera: object) => {element: HTMLElement, update: (camera: object) => void, remove: () => void}} */
function tile(camera) {
  const life = new AbortController();
  const picture = stage(camera, life.signal);
  const text = h("div.caption");
  const element = h("a.card.tile", { href: `#/cameras/${camera.name}` }, picture.element, text);
  return {
    element,
    update(latest) {
      picture.update(latest);
      refill(text, caption(latest));
    },
    remove() {
      life.abort();
      element.remove();
    },
  };
}

/** @type {(status: object) => import("./dom.js").Child} */
function summary({ cameras, load, helpers, mqtt }) {
  const live = cameras.filter((camera) => camera.state === "live").length;
  const cpu = `${Math.round(load.cpu * 100)}%`;
  const more = load.more_cameras;
  const room = more ? `Room for about ${plural(more, "more camera")}` : "No room for more cameras";
  return [
    h("span", {}, `${live} of ${cameras.length} live`),
    h("span.pill", { class: load.state }, LOADS[load.state]),
    h("span", {}, h("span.gauge", {}, h("i", { style: { width: cpu } })), `CPU ${cpu}`),
    h("span", {}, more === null ? "Measuring the room for more…" : room),
    helpers.map(({ name, problem, pictures, features }) => h("span.pill", { class: problem ? "down" : "live" },
      `Helper ${name}: ${plural(pictures + features, "detection")}`)),
    mqtt !== "off" && h("span.pill", { class: mqtt }, `MQTT ${mqtt}`),
  ];
}

/** @type {(signal: AbortSignal) => import("./dom.js").Child} */
export function wallView(signal) {
  const tiles = new Map();
  const grid = h("div.wall");
  const load = h("div.summary");
  const add = button([icon("add"), "Add camera"], addCamera, "primary");
  const step = (title, text) => h("li", {}, h("b", {}, title), text);
  const welcome = h("section.card.welcome", {},
    h("img", { src: "icon.svg", alt: "" }), h("h2", {}, "Welcome to Saccade"),
    h("p", {}, "Count vehicles and people with the cameras that you already have."),
    h("ol", {},
      step("Add a camera", "Its RTSP or HTTP address is all it takes."),
      step("Draw a line or a zone", "Right on the picture, where things pass."),
      step("Check the counts", "Each crossing comes with a snapshot.")),
    button([icon("add"), "Add your first camera"], addCamera, "primary"));

  const update = (status) => {
    const names = new Set(status.cameras.map((camera) => camera.name));
    for (const [name, old] of tiles) {
      if (names.has(name)) continue;
      old.remove();
      tiles.delete(name);
    }
    status.cameras.forEach((camera, i) => {
      if (!tiles.has(camera.name)) tiles.set(camera.name, tile(camera));
      const shown = tiles.get(camera.name);
      shown.update(camera);
      if (grid.children[i] !== shown.element) grid.insertBefore(shown.element, grid.children[i] ?? null);
    });
    refill(load, summary(status));
    welcome.hidden = names.size > 0;
    load.hidden = add.hidden = grid.hidden = !names.size;
  };
  on("status", update, signal);
  signal.addEventListener("abort", () => tiles.forEach((old) => old.remove()));
  update(server.status);
  return [h("div.row.head", {}, h("h1", {}, "Cameras"), h("div.end", {}, add)), load, grid, welcome];
}
