// A group of duplicates, side by side, with what the server's review says of each file.

import { button, fill, h } from "./dom.js";
import { dotted, fileName, measures, naming, thumbnail } from "./files.js";
import { bytes, capital, day, plural } from "./format.js";
import { showSideBySide } from "./side_by_side.js";

/** What moving files of a group aside would do. `reviewed` is the user's word that their differences do not matter.
 * @typedef {{keep: object, move: object[], gain: number, reviewed: boolean}} Plan */

/** Only the files that are proved spare. @type {(review: object) => Plan} */
export const safePlan = ({ files, safe_bytes: gain }) =>
  ({ keep: files[0], move: files.filter((file) => file.action === "spare"), gain, reviewed: false });

/** Only the lesser copies. @type {(review: object) => Plan} */
export function lesserPlan({ files: [keep, ...others] }) {
  const move = others.filter((file) => file.lesser);
  return { keep, move, gain: move.reduce((sum, file) => sum + file.bytes, 0), reviewed: true };
}

/** All that nothing holds in place. @type {(review: object) => Plan} */
function wholePlan({ files: [keep, ...others], spare_bytes: spare }) {
  const move = others.filter((file) => file.obstacles.length === 0 && !file.version);
  const staying = others.filter((file) => !move.includes(file)).reduce((sum, file) => sum + file.bytes, 0);
  return { keep, move, gain: Math.max(0, spare - staying), reviewed: move.some((file) => file.differences.length > 0) };
}

/** @type {(file: object, review: object) => import("./dom.js").Child} */
function verdict(file, review) {
  const [kept] = review.files;
  if (file === kept) return h("p.advice", {}, h("b", {}, "To keep. "), capital(review.reason));
  const named = (path) => (path === kept.path ? "the kept file" : fileName({ path }));
  const reasons = [...file.obstacles, ...file.differences];
  const heading = (file.version && "Another version. ") || (file.obstacles.length > 0 ? "Stays. " : "Differs. ");
  return [
    file.same_bytes_as
      && h("p.advice", {}, h("b", {}, "Identical. "), `The same bytes as ${named(file.same_bytes_as)}`),
    !file.same_bytes_as && file.held_by
      && h("p.advice", {}, h("b", {}, "Spare. "), `All of it is in ${named(file.held_by)}`),
    file.along.length > 0 && h("p.advice", {}, `Moves with ${file.along.map((path) => fileName({ path })).join(", ")}`),
    file.derived.length > 0 && h("p.advice", {}, h("b", {}, file.lesser ? "Lesser copy. " : "Copy. "),
      capital(file.derived.join(", "))),
    reasons.length > 0 && h("p.advice.differs", {}, h("b", {}, heading), capital(reasons.join("; "))),
    file.differences.length > 0 && h("p.advice", {}, button("Side by side", () => showSideBySide(kept, file))),
  ];
}

/** `review` asks the server to compare the group's files, keeping the one with the given id or else the best.
 * @type {(group: object, actions: {review: (chosen?: number) => Promise<object>, moveAside: (plans: Plan[]) => void,
 *   separate: (kept: object, other: object) => void}) => HTMLElement} */
export function groupCard(group, actions) {
  const [best] = group.files;
  const [status, controls] = [h("small"), h("div.buttons.end")];
  let [kept, asked] = [best, 0];
  const copies = group.files.map((file) => {
    const keep = h("input", { type: "radio", name: `keep-${best.id}`, onchange: () => update(file.id) });
    const differs = button("Not the same", () => actions.separate(kept, file));
    const notes = h("div");
    const element = h("div.copy", { role: "group", "aria-label": fileName(file) }, thumbnail(file), naming(file),
      h("div", {}, h("p", {}, measures(file)),
        h("small", {}, dotted(file.duration > 0 && dotted(file.codec, !file.sound && "no sound"), day(file.date)))),
      notes, h("div.choice", {}, h("label", {}, keep, "Keep this one"), differs));
    return { file, keep, differs, notes, element };
  });

  async function update(chosen) {
    const ticket = ++asked;
    fill(status, "Comparing the files…");
    fill(controls);
    for (const { differs, notes } of copies) {
      differs.hidden = true;
      fill(notes);
    }
    const review = await actions.review(chosen).catch((error) => error);
    if (ticket !== asked) return;
    if (review instanceof Error) {
      fill(status, review.message);
      return;
    }
    [kept] = review.files;
    for (const { file, keep, differs, notes } of copies) {
      differs.hidden = keep.checked = file.id === kept.id;
      const reviewed = review.files.find(({ id }) => id === file.id);
      fill(notes, reviewed && verdict(reviewed, review));
    }
    const plan = wholePlan(review);
    fill(status, dotted(review.identical && "Identical in bytes", `${bytes(plan.gain)} to gain`));
    fill(controls, plan.move.length > 0 && button(`Move ${plan.move.length} aside`, () => actions.moveAside([plan])));
  }

  update();
  return h("section.card.group", { "aria-label": `Duplicates of ${fileName(best)}` },
    h("div.row", {}, h("div", {}, h("h2", {}, plural(copies.length, "file")), status), controls),
    h("div.copies", {}, copies.map((copy) => copy.element)));
}

/** One line, which opens to show its photos. @type {(burst: {files: object[]}) => HTMLElement} */
export const burstCard = ({ files }) => h("details.card.burst", {},
  h("summary", {}, `A burst of ${plural(files.length, "photo")}: ${fileName(files[0])} to ${fileName(files.at(-1))}`),
  h("div.copies", {}, files.map((file) => h("div.copy", {}, thumbnail(file), h("small", {}, fileName(file))))));
