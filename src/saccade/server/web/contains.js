// The files that show most of another file, and more besides.

import { h, icon } from "./dom.js";
import { fileName, measures, naming, thumbnail } from "./files.js";
import { number, percent, stretch } from "./format.js";
import { paged } from "./paged.js";

/** @type {(pair: object) => HTMLElement} */
function pairCard({ file, part_file: part, start, end, cover }) {
  const side = (shown, time) =>
    h("div.copy", {}, thumbnail(shown, time), naming(shown), h("p", {}, measures(shown)));
  const share = (time) => `${100 * time / file.duration}%`;
  return h("article.card.containment", { "aria-label": `${fileName(file)} contains ${fileName(part)}` },
    side(file, (start + end) / 2),
    h("div.relation", {},
      h("b", {}, cover < 0.96 ? `contains ${percent(cover)} of` : "contains", icon("right")),
      file.duration > 0 && [
        h("span.gauge", {}, h("i", { style: { marginLeft: `min(${share(start)}, 97%)`, width: share(end - start) } })),
        h("small", {}, `at ${stretch(start, end)}`),
      ]),
    side(part, part.duration / 2));
}

/** @type {(summary: object, signal: AbortSignal) => import("./dom.js").Child} */
export const containsView = (summary, signal) => paged("api/library/contains", ({ total, contains }) => total ? [
  h("div", {}, h("h2", {}, total === 1 ? "1 pair shares footage" : `${number(total)} pairs share footage`),
    h("small", {}, "They are not duplicates, so none is moved aside.")),
  h("div.containments", {}, contains.map(pairCard)),
] : h("div.empty", {}, icon("check"), h("p", {}, "No file contains another.")), signal).element;
