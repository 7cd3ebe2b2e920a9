// Two timelines, one above the other, with bands that link the spans they share.

import { h, svg } from "./dom.js";
import { colour, timecode } from "./format.js";

const WIDTH = 1000;
const BAR = 12;
const HEIGHT = 54;
const THINNEST = 8; // A frame of a long film must still show.

/** Each line has the whole width, whatever its length. @type {(span: number[], duration: number) => number[]} */
function place([start, end], duration) {
  if (!duration) return [0, WIDTH];
  const left = Math.min(start / duration * WIDTH, WIDTH - THINNEST);
  return [left, Math.min(WIDTH, Math.max(end / duration * WIDTH, left + THINNEST))];
}

/** @type {(sides: number[], y: number, look: string) => SVGElement} */
const bar = ([left, right], y, look) => svg("rect", { class: look, x: left, y, width: right - left, height: BAR });

/** @typedef {{name: string, duration: number}} Line
 * Each link holds a [start, end] in the upper line, and one in the lower.
 * @type {(upper: Line, lower: Line, links: number[][][]) => HTMLElement} */
export function timelines(upper, lower, links) {
  const [middle, foot] = [HEIGHT / 2, HEIGHT - BAR];
  const linked = links.map(([above, below], i) => {
    const [[a, b], [c, d]] = [place(above, upper.duration), place(below, lower.duration)];
    const band = `M${a} ${BAR}H${b}C${b} ${middle} ${d} ${middle} ${d} ${foot}H${c}` +
      `C${c} ${middle} ${a} ${middle} ${a} ${BAR}z`;
    return svg("g", { class: colour(i) },
      svg("path", { class: "band", d: band }), bar([a, b], 0, "span"), bar([c, d], foot, "span"));
  });
  const caption = ({ name, duration }) =>
    h("div.row", {}, h("small", {}, name), h("small.end", {}, duration ? timecode(duration) : "a picture"));
  return h("div.timelines", {}, caption(upper),
    svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", "aria-hidden": "true" },
      bar([0, WIDTH], 0, "track"), bar([0, WIDTH], foot, "track"), linked),
    caption(lower));
}
