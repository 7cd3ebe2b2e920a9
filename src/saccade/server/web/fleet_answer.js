// A fleet request's latest answer, small enough for a cell of a table.

import { h, svg } from "./dom.js";
import { number, plural } from "./format.js";

const WIDTH = 160;
const HEIGHT = 90;
// COCO's joints, as runs of limbs.
const LIMBS = [[15, 13, 11, 12, 14, 16], [9, 7, 5, 6, 8, 10], [5, 11], [6, 12], [3, 1, 0, 2, 4]];
const LEAST_SCORE = 0.3; // below it a joint is hidden, and its place is a guess

/** @type {(object: object) => SVGElement[]} */
function outline({ box: [left, top, right, bottom], keypoints }) {
  if (!keypoints) {
    const size = { width: WIDTH * (right - left), height: HEIGHT * (bottom - top) };
    return [svg("rect", { x: WIDTH * left, y: HEIGHT * top, ...size })];
  }
  return LIMBS.map((joints) => svg("polyline", {
    points: joints.map((joint) => keypoints[joint]).filter(([, , score]) => score >= LEAST_SCORE)
      .map(([x, y]) => `${WIDTH * x},${HEIGHT * y}`).join(" "),
  }));
}

/** @type {(answer: object | null) => import("./dom.js").Child} */
export function answerView(answer) {
  if (!answer) return null;
  if (answer.lines) {
    return answer.lines.map(({ name, forward, backward }) =>
      h("div", {}, h("b", {}, name), ` ${number(forward)} forward, ${number(backward)} backward`));
  }
  if (!answer.objects) return [h("b", {}, answer.label), h("small", {}, answer.score.toFixed(2))];
  const text = plural(answer.objects.length, "object");
  return h("div.row", {},
    svg("svg", { class: "seen", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": text },
      answer.objects.map(outline)),
    h("small", {}, text));
}
