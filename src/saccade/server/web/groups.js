// A group of duplicates, side by side.

import { button, fill, h } from "./dom.js";
import { dotted, fileName, measures, naming, thumbnail } from "./files.js";
import { bytes, capital, day, plural } from "./format.js";

/** What moving a group aside would do.
 * @typedef {{keep: object, move: object[], gain: number}} Plan */

/** `choices` holds the files chosen over the recommended ones, by the latter's ids, and outlives the card.
 * @type {(group: object, choices: Map<number, number>) => Plan} */
export function planFor({ files, spare_bytes: spare }, choices) {
  const keep = files.find((file) => file.id === choices.get(files[0].id)) ?? files[0];
  // The server's figure knows of hard links, which free nothing.
  return { keep, move: files.filter((file) => file !== keep), gain: Math.max(0, spare + files[0].bytes - keep.bytes) };
}

/** @type {(group: object, choices: Map<number, number>,
 *   actions: {moveAside: (plans: Plan[]) => void, separate: (kept: object, other: object) => void}) => HTMLElement} */
export function groupCard(group, choices, actions) {
  const [best] = group.files;
  const plan = () => planFor(group, choices);
  const gain = h("small");
  const copies = group.files.map((file) => {
    const choose = () => {
      choices.set(best.id, file.id);
      update();
    };
    const keep = h("input", { type: "radio", name: `keep-${best.id}`, onchange: choose });
    const differs = button("Not the same", () => actions.separate(plan().keep, file));
    const element = h("div.copy", { role: "group", "aria-label": fileName(file) }, thumbnail(file), naming(file),
      h("div", {}, h("p", {}, measures(file)),
        h("small", {}, dotted(file.duration > 0 && dotted(file.codec, !file.sound && "no sound"), day(file.date)))),
      file === best && h("p.advice", {}, h("b", {}, "Recommended. "), capital(group.reason)),
      h("div.choice", {}, h("label", {}, keep, "Keep this one"), differs));
    return { file, keep, differs, element };
  });

  function update() {
    for (const { file, keep, differs } of copies) differs.hidden = keep.checked = file === plan().keep;
    fill(gain, `${bytes(plan().gain)} to gain`);
  }

  update();
  return h("section.card.group", { "aria-label": `Duplicates of ${fileName(best)}` },
    h("div.row", {}, h("div", {}, h("h2", {}, plural(copies.length, "file")), gain),
      button(`Move ${copies.length - 1} aside`, () => actions.moveAside([plan()]), "end")),
    h("div.copies", {}, copies.map((copy) => copy.element)));
}
