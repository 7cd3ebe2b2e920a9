// One chart over time, in SVG. Time that was not watched is hatched, so that it cannot pass for zero.

import { fill, h, svg } from "./dom.js";
import { number } from "./format.js";

/** @typedef {{start: number, end: number, cover: number, label: string, value: number | null, text: string}} Bin
 * `cover` is the share of it that was watched, and `text` is what pointing at it says. */
/** @typedef {{time: number, label: string}} Tick */

const [LEFT, RIGHT, TOP, BOTTOM] = [40, 6, 8, 22];
let charts = 0;

/** A round top for the axis, whose half is whole. @type {(most: number) => number} */
function ceiling(most) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(most, 1)));
  return [2, 3, 4, 6, 8, 10].map((step) => step * unit).find((top) => top >= most && top % 2 === 0);
}

/** Bars, with a sliver on the axis for a true zero.
 * @type {(bins: Bin[], x: Function, y: Function) => SVGElement[]} */
const bars = (bins, x, y) => bins.filter((bin) => bin.cover).map(({ start, end, value }) => {
  const gap = Math.min(2, (x(end) - x(start)) / 5);
  const across = { x: x(start) + gap / 2, width: x(end) - x(start) - gap };
  return value ? svg("rect", { class: "column", ...across, y: y(value), height: y(0) - y(value) })
    : svg("rect", { class: "zero", ...across, y: y(0) - 2, height: 2 });
});

/** Steps, broken where there is no value. @type {(bins: Bin[], x: Function, y: Function) => SVGElement[]} */
function steps(bins, x, y) {
  let [line, area, joined] = ["", "", false];
  for (const { start, end, value } of bins) {
    if (value !== null) {
      line += `${joined ? "L" : "M"}${x(start)},${y(value)}H${x(end)}`;
      area += `M${x(start)},${y(0)}V${y(value)}H${x(end)}V${y(0)}Z`;
    }
    joined = value !== null;
  }
  return [svg("path", { class: "area", d: area }), svg("path", { class: "trace", d: line })];
}

/** @type {(title: string, kind: "bars" | "steps", signal: AbortSignal) =>
 *   {element: HTMLElement, show: (bins: Bin[], ticks: Tick[], summary: string) => void}} */
export function chart(title, kind, signal) {
  const hatch = `hatch-${++charts}`;
  const plot = svg("svg", { role: "img", tabindex: 0, "aria-label": `${title}. The arrow keys read its values.` });
  const readout = h("small.readout");
  const cursor = svg("rect", { class: "cursor", y: TOP });
  const element = h("figure.chart", { class: kind }, h("figcaption", {}, h("h3", {}, title), readout), plot);
  let [bins, ticks, summary, pointed] = [[], [], "", -1];

  const x = (time) => LEFT +
    ((time - bins[0].start) / (bins.at(-1).end - bins[0].start)) * (plot.clientWidth - LEFT - RIGHT);

  function point(index) {
    pointed = index;
    const bin = bins[index];
    readout.textContent = bin ? `${bin.label} · ${bin.text}` : summary;
    cursor.setAttribute("x", bin ? x(bin.start) : 0);
    cursor.setAttribute("width", bin ? Math.max(0, x(bin.end) - x(bin.start)) : 0);
  }

  function draw() {
    const [width, height] = [plot.clientWidth, plot.clientHeight - TOP - BOTTOM];
    if (!bins.length || width <= LEFT + RIGHT) return;
    const top = ceiling(Math.max(...bins.map((bin) => bin.value)));
    const y = (value) => TOP + height * (1 - value / top);
    const holes = [];
    for (const { start, end, cover } of bins.filter((bin) => bin.cover < 1)) {
      if (holes.at(-1)?.end === start && holes.at(-1).empty === !cover) holes.at(-1).end = end;
      else holes.push({ start, end, empty: !cover });
    }
    const every = Math.ceil((ticks.length * 64) / (width - LEFT));
    cursor.setAttribute("height", height);
    fill(plot,
      svg("pattern", { id: hatch, width: 6, height: 6, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" },
        svg("rect", { class: "hatch", width: 2, height: 6 })),
      [0, top / 2, top].map((value) => [
        svg("path", { class: "rule", d: `M${LEFT},${y(value)}H${width - RIGHT}` }),
        svg("text", { x: LEFT - 6, y: y(value) + 4, "text-anchor": "end" },
          value >= 1e4 ? number(value / 1e3, "k") : number(value)),
      ]),
      holes.map(({ start, end, empty }) => [
        svg("rect", {
          class: empty ? "no-data" : "some-data", fill: `url(#${hatch})`,
          x: x(start), y: TOP, width: x(end) - x(start), height,
        }),
        empty && x(end) - x(start) > 60 &&
          svg("text", { class: "note", x: (x(start) + x(end)) / 2, y: TOP + height / 4 + 4 }, "No data"),
      ]),
      ticks.filter(({ time }, i) => i % every === 0 && x(time) < width - 26).map(({ time, label }) => [
        svg("path", { class: "rule", d: `M${x(time)},${y(0)}v4` }),
        svg("text", { x: x(time), y: y(0) + 17, "text-anchor": "middle" }, label),
      ]),
      cursor, (kind === "bars" ? bars : steps)(bins, x, y));
    point(pointed);
  }

  const follow = (event) => {
    const offset = event.clientX - plot.getBoundingClientRect().left;
    point(bins.findIndex((bin) => x(bin.end) > offset));
  };
  plot.addEventListener("pointerdown", follow);
  plot.addEventListener("pointermove", follow);
  plot.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && point(-1));
  element.addEventListener("focusout", () => {
    readout.ariaLive = null;
    point(-1);
  });
  plot.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    readout.ariaLive = "polite";
    point(pointed < 0 ? bins.length - 1 : Math.max(0, Math.min(pointed + step, bins.length - 1)));
  });
  const observer = new ResizeObserver(draw);
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());

  const show = (...data) => {
    [bins, ticks, summary] = data;
    draw();
  };
  return { element, show };
}
