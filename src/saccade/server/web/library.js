// The frame around the library's views: their tabs, and what the library holds.

import { request } from "./client.js";
import { containsView } from "./contains.js";
import { fill, h, icon } from "./dom.js";
import { duplicatesView } from "./duplicates.js";
import { bytes, capital, number, plural, timecode } from "./format.js";
import { searchView } from "./search.js";

const VIEWS = { search: searchView, duplicates: duplicatesView, contains: containsView };

/** @type {(summary: object) => import("./dom.js").Child} */
const holdings = (summary) => [
  `${plural(summary.videos, "video")} and ${plural(summary.pictures, "picture")} in ${plural(summary.files, "file")}`,
  summary.duration > 0 && `${timecode(summary.duration)} of footage`,
  `Indexed in ${bytes(summary.bytes)}`,
  summary.pending > 0 && `${number(summary.pending)} only skimmed so far`,
].filter(Boolean).map((text) => h("span", {}, text));

/** @type {(summary: object) => HTMLElement} */
const emptyLibrary = (summary) => h("section.card.empty", {}, icon("film"),
  h("p", {}, "The library is empty. Fill it:"), h("code", {}, `saccade add ${summary.folder} ~/Videos`));

/** @type {(wanted: string | undefined, signal: AbortSignal) => import("./dom.js").Child} */
export function libraryView(wanted, signal) {
  const chosen = Object.hasOwn(VIEWS, wanted) ? wanted : "search";
  const facts = h("div.summary");
  const body = h("div.view");
  request("api/library", "GET", undefined, signal).then((summary) => {
    fill(facts, holdings(summary));
    fill(body, summary.files ? VIEWS[chosen](summary, signal) : emptyLibrary(summary));
  }, (error) => fill(body, h("p.error", { role: "alert" }, error.message)));
  return [
    h("div.row.head.wrap.library", {}, h("h1", {}, "Library"),
      h("nav.tabs", { "aria-label": "Library" }, Object.keys(VIEWS).map((name) =>
        h("a.button", { href: `#/library/${name}`, "aria-current": name === chosen && "page" }, capital(name))))),
    facts, body,
  ];
}
