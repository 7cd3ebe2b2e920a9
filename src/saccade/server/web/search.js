// Searching the library with a file that is dropped, pasted or chosen, or by text or tags alone.

import { request, upload } from "./client.js";
import { button, fill, h, icon, iconButton, select } from "./dom.js";
import { bytes, number, percent } from "./format.js";
import { field, input } from "./forms.js";
import { findings } from "./matches.js";

const MODES = {
  copy: "Any shared footage", duplicate: "Whole copies only", similar: "The same scene too", people: "The same faces",
  360: "With a 360° file", sound: "The same sound",
};
const LIMIT = 50;

/** Hands over each file that is dropped or pasted anywhere in the page.
 * @type {(zone: HTMLElement, take: (file: File) => void, signal: AbortSignal) => void} */
function catchFiles(zone, take, signal) {
  const listen = (type, act) => document.addEventListener(type, act, { signal });
  const receive = (event) => {
    zone.classList.remove("over");
    const [file] = (event.dataTransfer ?? event.clipboardData).files;
    if (!file) return;
    event.preventDefault();
    take(file);
  };
  listen("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.add("over");
  });
  listen("dragleave", () => zone.classList.remove("over"));
  listen("drop", receive);
  listen("paste", receive);
}

/** @type {(file: File) => Element} */
function preview(file) {
  if (!file.type.startsWith("image/")) return icon("film");
  const src = URL.createObjectURL(file);
  const picture = h("img", { alt: "", src, onerror: () => picture.replaceWith(icon("film")) });
  for (const type of ["load", "error"]) picture.addEventListener(type, () => URL.revokeObjectURL(src));
  return picture;
}

/** @type {(found: {matches: object[], more: number}, byFile: boolean) => string} */
function tally({ matches: { length: count }, more }, byFile) {
  if (more > 0) return `The best ${number(count)} of ${byFile ? "at least " : ""}${number(count + more)} matches`;
  return count === 1 ? "1 match" : `${count ? number(count) : "No"} matches`;
}

/** @type {(summary: object, signal: AbortSignal) => import("./dom.js").Child} */
export function searchView(summary, signal) {
  let file, running;
  const picker = h("input", { type: "file", hidden: true, onchange: () => picker.files[0] && take(picker.files[0]) });
  const choose = button("Choose a file", () => picker.click(), "primary");
  const chosen = h("div.row.query");
  const zone = h("div.drop", {}, chosen, choose, picker);
  const mode = select({ onchange: search },
    ["copy", "duplicate", "similar", summary.faces > 0 && "people", "sound", "360"].filter(Boolean)
      .map((name) => [name, MODES[name]]));
  const tags = input({ type: "search", list: "known-tags", placeholder: "Any", onchange: search });
  const words = input({ type: "search", placeholder: "Any", onchange: search });
  const status = h("h2", { role: "status" });
  const progress = h("progress", { "aria-label": "Progress" });
  const waiting = h("div.row.waiting", { hidden: true }, progress, button("Cancel", () => {
    reset();
    choose.focus();
  }));
  const results = h("div.view");

  function showFile() {
    const clear = () => {
      take(undefined);
      choose.focus();
    };
    fill(chosen, file ? preview(file) : icon("upload"), h("div", {},
      h("b", {}, file ? file.name : "Drop or paste a video or picture"),
      h("small", {}, file ? bytes(file.size) : "A few seconds or one frame is enough to find where it comes from.")),
    file && iconButton("close", "Clear the file", clear));
  }

  function take(next) {
    file = next;
    picker.value = ""; // Or choosing the same file again would raise no event.
    showFile();
    search();
  }

  function reset() {
    running?.abort();
    waiting.hidden = true;
    fill(status);
    fill(results);
  }

  function showProgress(share) {
    const text = share < 1 ? "Sending…" : "Searching…";
    if (status.textContent !== text) fill(status, text);
    waiting.hidden = false;
    progress.title = share < 1 ? percent(share) : "";
    if (share < 1) progress.value = share;
    else progress.removeAttribute("value");
  }

  function ask(path, life) {
    if (!file) return request(path, "GET", undefined, life);
    if (!file.size) throw new Error("The file is empty.");
    if (file.size > summary.largest_upload) {
      throw new Error(`The file is over the limit of ${bytes(summary.largest_upload)}. Search with a part of it.`);
    }
    return upload(path, file, showProgress, life);
  }

  async function search() {
    reset();
    const wanted = tags.value.split(",").map((tag) => ["tag", tag.trim()]).filter(([, tag]) => tag);
    if (words.value.trim()) wanted.push(["text", words.value]);
    if (!file && !wanted.length) return;
    const { signal: life } = running = new AbortController();
    showProgress(file ? 0 : 1);
    const query = new URLSearchParams([["mode", mode.value], ["limit", LIMIT], ...wanted]);
    let heading, shown;
    try {
      const found = await ask(`api/library/search?${query}`, life);
      [heading, shown] = [tally(found, Boolean(file)), findings(found, Boolean(file))];
    } catch (error) {
      shown = h("p.error", { role: "alert" }, error.message);
    }
    if (life.aborted) return;
    waiting.hidden = true;
    fill(status, heading);
    fill(results, shown);
  }

  catchFiles(zone, take, signal);
  signal.addEventListener("abort", reset);
  showFile();
  return [
    h("section.card.asking", {}, zone,
      h("div.options", {}, field("Find", mode),
        field("Text", words, "What pictures show, or words that pipelines have read or heard."),
        field("Tags", tags, "With commas between. Text and tags also work without a file."),
        h("datalist", { id: "known-tags" }, Object.keys(summary.tags).map((value) => h("option", { value }))))),
    h("div.row.outcome", {}, status, waiting), results,
  ];
}
