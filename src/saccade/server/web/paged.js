// A list that the server gives a page at a time.

import { request, url } from "./client.js";
import { button, fill, h, icon, notice } from "./dom.js";
import { number } from "./format.js";

const SIZE = 20;

/** `render` makes a reply's page. `load` fetches the same page again, or the last if the list has shrunk.
 * @type {(path: string, render: (reply: object) => import("./dom.js").Child, signal: AbortSignal) =>
 *   {element: HTMLElement, load: () => Promise<void>}} */
export function paged(path, render, signal) {
  const element = h("div.view.paged", { tabindex: -1 }, h("p.empty", {}, "Loading…"));
  let [page, loads] = [0, 0];

  function pager(pages) {
    const turn = (label, step) => Object.assign(button(label, async () => {
      page += step;
      await load();
      element.focus({ preventScroll: true });
      window.scrollTo(0, 0);
    }), { disabled: page + step < 0 || page + step >= pages });
    return h("div.pager", {}, turn([icon("left"), "Previous"], -1),
      h("small", {}, `Page ${number(page + 1)} of ${number(pages)}`), turn(["Next", icon("right")], 1));
  }

  async function load() {
    const ticket = ++loads;
    element.inert = true; // What it shows is about to change.
    const reply = await request(url(path, { offset: page * SIZE, limit: SIZE }), "GET", undefined, signal)
      .catch((error) => error);
    if (ticket !== loads) return;
    element.inert = false;
    const pages = Math.max(1, Math.ceil(reply.total / SIZE));
    if (reply instanceof Error) {
      fill(element, h("p.error", { role: "alert" }, reply.message), h("div", {}, button("Try again", load)));
    } else if (page >= pages) {
      page = pages - 1;
      await load();
    } else {
      fill(element, h("div.notices", {}, reply.warnings.map((text) => notice(text))), render(reply),
        pages > 1 && pager(pages));
    }
  }

  load();
  return { element, load };
}
