// Two files of a group beside each other. Videos play in step, and jump to where they differ.

import { url } from "./client.js";
import { button, h } from "./dom.js";
import { fileName, measures } from "./files.js";
import { capital, timecode } from "./format.js";
import { dialog } from "./forms.js";

const MOST_DRIFT = 0.15; // seconds
const RUN_UP = 0.5;

/** Plays the file itself, or silent stretches of it if the browser cannot.
 * @type {(file: object) => {video: HTMLVideoElement, time: () => number, seek: (time: number) => void}} */
function player(file) {
  let start = null; // Of the stretch, once the file itself has failed.
  let wanted = 0;
  const loadStretch = () => {
    start = wanted;
    video.src = url("api/library/preview.mp4", { id: file.id, time: start.toFixed(2) });
    video.currentTime = 0; // Or it would start where the file itself was to.
  };
  const fail = () => start === null && loadStretch();
  const video = h("video", {
    src: url("api/library/video", { id: file.id }), preload: "auto", playsinline: "", "aria-label": fileName(file),
    onerror: fail, onloadedmetadata: () => video.videoWidth === 0 && fail(),
  });
  return {
    video,
    time: () => (start ?? 0) + video.currentTime,
    seek(time) {
      wanted = Math.min(Math.max(time, 0), file.duration - 0.1);
      if (start === null || (wanted >= start && wanted < start + video.duration - 0.1))
        video.currentTime = wanted - (start ?? 0);
      else if (Math.abs(wanted - start) > MOST_DRIFT) loadStretch();
    },
  };
}

/** @type {(file: object, role: string, picture: HTMLElement) => HTMLElement} */
const pane = (file, role, picture) => h("figure", {}, picture,
  h("figcaption", {}, h("b", {}, `${role}: `), fileName(file), h("br"), h("small", {}, measures(file))));

/** @type {(kept: object, other: object) => import("./dom.js").Child} */
function videos(kept, other) {
  const [left, right] = [player(kept), player(other)];
  const clock = h("output");
  const slider = h("input", {
    type: "range", min: 0, max: other.duration, step: 0.1, value: 0, "aria-label": "Time",
    oninput: () => jump(slider.valueAsNumber),
  });
  let { lead } = other;
  let playing = false;

  function jump(time, keptTime = time + lead) {
    lead = keptTime - time;
    right.seek(time);
    left.seek(keptTime);
    slider.value = time;
    clock.value = timecode(time);
    play(playing);
  }

  function play(wanted) {
    playing = wanted;
    toggle.textContent = playing ? "Pause" : "Play";
    for (const { video } of [left, right]) {
      if (playing) video.play().catch(() => {}); // Another source was set meanwhile.
      else video.pause();
    }
  }

  function listen(toKept) {
    [left.video.muted, right.video.muted] = [!toKept, toKept];
    sound.textContent = toKept ? "Hearing the kept file" : "Hearing the other";
  }

  const toggle = button("Play", () => play(!playing), "primary");
  const sound = button("", () => listen(left.video.muted));
  listen(false);
  right.video.addEventListener("timeupdate", () => {
    slider.value = right.time();
    clock.value = timecode(right.time());
    if (playing && !left.video.seeking && Math.abs(left.time() - right.time() - lead) > 2 * MOST_DRIFT)
      left.seek(right.time() + lead);
  });
  right.video.addEventListener("ended",
    () => (right.time() < other.duration - RUN_UP ? jump(right.time()) : play(false)));
  const [first] = other.moments;
  jump(first?.time ?? 0, first?.kept_time);
  return [
    h("div.panes", {}, pane(kept, "Kept", left.video), pane(other, "Other", right.video)),
    h("div.row.wrap", {}, toggle, slider, clock, kept.sound && other.sound && sound),
    first && h("div.row.wrap", { role: "group", "aria-label": "Where they differ" }, h("small", {}, "They differ at"),
      other.moments.map(({ time, kept_time: keptTime, what }) =>
        button(`${timecode(time)} ${what}`, () => jump(time, keptTime)))),
  ];
}

/** `other` is from a review. @type {(kept: object, other: object) => void} */
export function showSideBySide(kept, other) {
  const picture = (file) => h("img", { alt: "", src: url("api/library/thumbnail.jpg", { id: file.id, size: 1280 }) });
  dialog("Side by side", h("div.side-by-side", {},
    other.duration > 0 ? videos(kept, other)
      : h("div.panes", {}, pane(kept, "Kept", picture(kept)), pane(other, "Other", picture(other))),
    h("p.advice.differs", {}, capital(other.differences.join("; ")))));
}
