// Reviewing the library's duplicates: moving them aside, telling them apart, and undoing either.

import { request, url } from "./client.js";
import { button, fill, h, icon, notice } from "./dom.js";
import { fileName, wrappable } from "./files.js";
import { bytes, capital, plural } from "./format.js";
import { ask } from "./forms.js";
import { burstCard, groupCard, lesserPlan, safePlan } from "./groups.js";
import { paged } from "./paged.js";

/** @type {(summary: object, signal: AbortSignal) => import("./dom.js").Child} */
export function duplicatesView(summary, signal) {
  const choices = new Map(); // by a group's ids: the file that the user chose to keep
  const reviews = new Map(); // by a group's ids and that choice, since each reads its files through
  let comparing = Promise.resolve();
  const news = h("div.news", { role: "status", tabindex: -1 });
  const list = paged("api/library/duplicates", render, signal);
  let aside = summary.moved_aside;

  const send = (route, body, method = "POST") => request(`api/library/${route}`, method, body, signal);

  /** Shows the list as it now is, and what happened. The focus goes there, since its button is gone. */
  async function tell(text, { undo, warnings = [] } = {}) {
    ({ moved_aside: aside } = await request("api/library").catch(() => ({ moved_aside: aside })));
    await list.load();
    fill(news, h("p.note", {}, icon("check"), h("span", {}, text), undo && button("Undo", undo, "end")),
      warnings.map((warning) => notice(warning)));
    news.focus({ preventScroll: true });
  }

  /** For buttons outside a form: one change at a time, with any failure shown. */
  const attempt = (change) => async (...given) => {
    if (news.ariaBusy === "true") return;
    news.ariaBusy = "true";
    await change(...given).catch((error) => fill(news, h("p.error", {}, error.message)));
    news.ariaBusy = "false";
  };

  const bringBack = attempt(async () => {
    const { restored, warnings } = await send("undo", {});
    await tell(`Brought back ${plural(restored.length, "file")}.`, { warnings });
  });

  const separate = attempt(async (kept, other) => {
    const pair = { ids: [kept.id, other.id] };
    await send("not-same", pair);
    await tell(`${fileName(other)} is marked as not the same as ${fileName(kept)}.`, {
      undo: attempt(async () => {
        await send("not-same", pair, "DELETE");
        await tell("The mark is gone.");
      }),
    });
  });

  function moveAside(plans) {
    const files = plans.flatMap((plan) => plan.move);
    const gain = plans.reduce((sum, plan) => sum + plan.gain, 0);
    const groups = plans.map(({ keep, move, reviewed }) =>
      ({ keep: keep.id, move: move.map(({ id }) => id), reviewed }));
    ask(`Move ${plural(files.length, "file")} aside?`, [
      h("ul.paths", { tabindex: 0, "aria-label": "Files to move" },
        files.map((file) => h("li", {}, wrappable(file.path),
          file.differences.length > 0 && h("p.advice.differs", {}, capital(file.differences.join("; ")))))),
      plans.some((plan) => plan.reviewed)
        && notice("The kept file is not proved to have all that these have. Look at them before you delete any."),
      h("p", {}, "Nothing is deleted, and you can undo this. Each goes into ", h("code", {}, ".saccade-aside"),
        `, hidden in the folder that it was added from. Delete that to gain ${bytes(gain)}.`),
    ], h("button.primary", {}, "Move aside"), async () => {
      const { moved, warnings } = await send("move-aside", { groups });
      // Not awaited: the dialog must close before the focus can move.
      tell(`Moved ${plural(moved.length, "file")} aside.`, { undo: moved.length > 0 && bringBack, warnings });
    });
  }

  /** One at a time, so that the disk reads one pair of files and other requests get through. */
  function review({ files }, chosen) {
    const group = String(files.map(({ id }) => id));
    if (chosen) choices.set(group, chosen);
    const [id, key] = [choices.get(group), `${group} ${choices.get(group)}`];
    if (!reviews.has(key)) {
      const asking = comparing.then(() =>
        request(url("api/library/review", { id: id ?? files[0].id, keep: Boolean(id) }), "GET", undefined, signal));
      reviews.set(key, asking);
      comparing = asking.catch(() => reviews.delete(key));
    }
    return reviews.get(key);
  }

  function render({ total, spare_bytes: spare, groups, bursts }) {
    const [reviewed, moveAll] = [new Map(), h("span")];
    const card = (group) => groupCard(group, {
      moveAside, separate,
      async review(chosen) {
        const found = await review(group, chosen);
        reviewed.set(group, found);
        const offer = (planFor, noun, nouns, look) => {
          const plans = [...reviewed.values()].map(planFor).filter((plan) => plan.move.length > 0);
          const count = plans.flatMap((plan) => plan.move).length;
          return count > 0 && button(`Move ${count} ${count === 1 ? noun : nouns} aside`, () => moveAside(plans), look);
        };
        fill(moveAll, offer(lesserPlan, "lesser copy", "lesser copies"), " ",
          offer(safePlan, "proved spare", "proved spares", "primary"));
        return found;
      },
    });
    return [
      h("div.row.wrap.review", {},
        h("div", {}, total > 0 && h("h2", {}, `${plural(total, "group")}, with up to ${bytes(spare)} to gain`),
          aside > 0 && h("small", {}, `${plural(aside, "file")} moved aside so far`)),
        h("div.buttons", {}, aside > 0 && button("Undo the last move", bringBack),
          total > 0 && h("a.button", { href: "api/library/duplicates.csv", download: "duplicates.csv" },
            icon("download"), "CSV"),
          groups.length > 1 && moveAll)),
      total ? h("div.groups", {}, groups.map(card))
        : h("div.empty", {}, icon("check"), h("p", {}, "No duplicates.")),
      bursts.length > 0 && h("div.groups", {}, bursts.map(burstCard)),
    ];
  }

  return [list.element, news];
}
