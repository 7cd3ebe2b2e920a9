// What a search found: the origin, and a card for each match.

import { fill, h, icon, notice } from "./dom.js";
import { absence, dotted, fileName, measures, naming, pageLink, thumbnail } from "./files.js";
import { capital, colour, day, percent, plural, stretch, timecode } from "./format.js";
import { timelines } from "./timelines.js";

const FLAGS = {
  background: "In the background", differs: "Differs in detail", intro: "Shared intro", scene: "Same scene",
  still: "Still picture", 360: "360°",
};
const SPANS_LISTED = 12;

/** @type {(match: object) => string[]} */
const remarks = (match) => [
  match.duplicate && "Duplicate",
  ...match.flags.map((flag) => FLAGS[flag] ?? capital(flag)),
  Math.abs(match.speed - 1) > 0.05 && `${match.speed}× speed`,
].filter(Boolean);

/** The timelines, and a button for each span that shows its middle.
 * @type {(match: object, queryDuration: number, show: (span: object) => void) => import("./dom.js").Child} */
function alignment(match, queryDuration, show) {
  const label = (span) => [
    queryDuration > 0 && `${stretch(span.query_start, span.query_end)} of yours`,
    match.duration > 0 && `at ${stretch(span.start, span.end)}`,
  ].filter(Boolean).join(" ");
  const unlisted = match.spans.length - SPANS_LISTED;
  return [
    timelines({ name: "Your file", duration: queryDuration }, { name: "This file", duration: match.duration },
      match.spans.map((span) => [[span.query_start, span.query_end], [span.start, span.end]])),
    h("div.spans", {}, match.spans.slice(0, SPANS_LISTED).map((span, i) =>
      h("button", { type: "button", class: colour(i), title: "Show this part", onclick: () => show(span) },
        h("span.key", {}, capital(label(span))))),
    unlisted > 0 && h("small", {}, `and ${unlisted} more`)),
  ];
}

/** What was read or heard, each line a button that shows its moment.
 * @type {(match: object, show: (span: object) => void) => import("./dom.js").Child} */
const quotes = (match, show) => match.quotes.length > 0 && h("div.quotes", {}, match.quotes.map((quote) =>
  h("button", { type: "button", title: "Show this moment", onclick: () => show(quote) },
    match.duration > 0 && h("b", {}, timecode(quote.start)), h("q", {}, quote.text), h("small", {}, quote.feature))));

/** @type {(match: object, found: object, byFile: boolean) => HTMLElement} */
function matchCard(match, found, byFile) {
  const picture = h("div");
  const show = (span) => fill(picture, thumbnail(match, (span.start + span.end) / 2));
  show(match);
  const { group } = match;
  const published = dotted(match.title, match.uploader && `by ${match.uploader}`, match.page && pageLink(match.page));
  return h("article.card.match", { "aria-label": fileName(match) }, picture,
    h("div.about", {},
      h("div.lead", {}, naming(match),
        byFile && h("div.score.end", {}, h("b", {}, percent(match.score)), h("small", {}, "score"))),
      h("div.chips", {}, h("small", {}, measures(match)), absence(match),
        match.id === found.origin?.id && h("span.pill.origin", {}, "Origin"),
        remarks(match).map((text) => h("span.chip", {}, text)), match.tags.map((tag) => h("small", {}, `#${tag}`))),
      published.length > 0 && h("p", {}, published),
      quotes(match, show),
      byFile && (found.query_duration > 0 || match.duration > 0) && alignment(match, found.query_duration, show),
      h("small", {}, dotted(
        `First seen ${day(group.first_seen)}${group.origin === match.path ? "" :
          `, as ${fileName({ path: group.origin })}`}`,
        group.files > 1 && `one of ${group.files} related files`,
        group.likes > 0 && `${plural(group.likes, "like")} in all`))));
}

/** @type {(origin: object) => HTMLElement} */
const originNote = (origin) => h("p.note", {}, icon("info"), h("span", {},
  h("b", {}, `First seen on ${day(origin.date)}`), origin.dated_by === "file" && " (the file's date)", ", as ",
  dotted(fileName(origin), origin.uploader && `by ${origin.uploader}`, origin.page && pageLink(origin.page)),
  " ", absence(origin)));

/** `found` is the reply to a search. @type {(found: object, byFile: boolean) => import("./dom.js").Child} */
export const findings = (found, byFile) => [
  h("div.notices", {}, found.warnings.map((text) => notice(text))),
  found.origin && originNote(found.origin),
  found.matches.map((match) => matchCard(match, found, byFile)),
];
