// The events of all cameras, for spot-checking the counts.

import { server, url } from "./client.js";
import { fill, h, icon, select } from "./dom.js";
import { ALERTS, KINDS, feed } from "./feed.js";
import { field } from "./forms.js";

const PAGE = 48;

/** @type {(query: URLSearchParams, signal: AbortSignal) => import("./dom.js").Child} */
export function eventsView(query, signal) {
  const [wantedCamera, wantedKind] = [query.get("camera") ?? "", query.get("event") ?? ""];
  // A removed camera keeps its history, so a link to it still works.
  const names = new Set([...server.status.cameras.map((each) => each.name), wantedCamera].filter(Boolean));
  const camera = select({ "aria-label": "Camera", onchange: show },
    [["", "All cameras"], ...[...names].map((name) => [name, name])], wantedCamera);
  const kind = select({ "aria-label": "Kind", onchange: show },
    Object.entries({ "": "All events", ...KINDS, alerts: "All alerts", ...ALERTS }), wantedKind);
  const live = h("input", { type: "checkbox", checked: true, onchange: () => shown.setLive(live.checked) });
  const download = h("a.button", { download: "events.csv" }, icon("download"), "CSV");
  const heading = h("h1");
  const list = h("div.view");
  let life, shown;

  function show() {
    const filter = { camera: camera.value, event: kind.value };
    history.replaceState(null, "", url("#/events", filter)); // Not a new route, which would take the focus away.
    download.href = url("api/events.csv", filter);
    fill(heading, filter.event === "alerts" ? "Alerts" : "Events");
    life?.abort();
    life = new AbortController();
    shown = feed(filter, PAGE, life.signal);
    if (!live.checked) shown.setLive(false);
    fill(list, shown.element, shown.pager);
  }

  signal.addEventListener("abort", () => life.abort());
  show();
  return [
    h("div.row.head.wrap", {}, heading, h("div.filters", {}, camera, kind),
      h("div.row.end", {}, field("Live", live), download)),
    list,
  ];
}
