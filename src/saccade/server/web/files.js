// The parts that show one of the library's files.

import { url } from "./client.js";
import { h, icon } from "./dom.js";
import { bytes, capital, timecode } from "./format.js";

/** @type {(file: {path: string}) => string} */
export const fileName = ({ path }) => path.slice(path.lastIndexOf("/") + 1);

/** Without a `time`, the server chooses one. @type {(file: object, time?: number) => HTMLElement} */
export function thumbnail(file, time) {
  const picture = h("img", {
    alt: "", loading: "lazy", src: url("api/library/thumbnail.jpg", { id: file.id, time: time?.toFixed(2) }),
    onerror: () => picture.replaceWith(icon("film")),
  });
  return h("div.thumbnail", { class: file.height > file.width && "tall" },
    picture, file.duration > 0 && time !== undefined && h("span", {}, timecode(time)));
}

/** A path that wraps at its slashes. @type {(path: string) => import("./dom.js").Child} */
export const wrappable = (path) => path.split("/").map((part, i) => [i > 0 && ["/", h("wbr")], part]);

/** Its name, then its folder. @type {(file: object) => HTMLElement} */
export const naming = (file) => h("div.naming", {},
  h("h3", {}, fileName(file)), h("small", {}, wrappable(file.path.slice(0, -fileName(file).length - 1))));

/** @type {(file: object) => string} */
export const measures = (file) => [
  file.width && `${file.width}×${file.height}`, file.duration > 0 && timecode(file.duration), bytes(file.bytes),
].filter(Boolean).join(" · ");

/** Nothing while it is present. @type {(file: object) => import("./dom.js").Child} */
export const absence = (file) => file.state !== "present" && h("span.pill.absent", {}, capital(file.state));

/** Anyone may have written a sidecar, so only web addresses become links.
 * @type {(address: string) => import("./dom.js").Child} */
export const pageLink = (address) =>
  /^https?:\/\//i.test(address) ? h("a", { href: address, target: "_blank", rel: "noreferrer" }, address) : address;

/** The parts that there are, with dots between them. @type {(...parts: import("./dom.js").Child[]) => Array} */
export const dotted = (...parts) => parts.filter(Boolean).flatMap((part, i) => (i ? [" · ", part] : [part]));
