"""Count errors by kind of view and by class, above all on the cameras that played no part in making the defaults."""

import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import ROOT, SACCADE, measure, print_table, read_table

# Every clip that is in neither of these lists is in tools/detector/clips.tsv, and so was trained on.
TUNED_ON = ("cctv_motorway_day", "cctv_motorway_dusk", "cdnet_shaking", "street_parked", "overhead_sparse", "pets09")
LEFT_OUT = (
    "adl_rundle",
    "cdnet_highway",
    "freeway_eight",
    "from_bridge",
    "junction_turning",
    "london_a40",
    "motorway_low_sun",
    "overhead_street",
)
PEER_SIDES = (360, 540)  # at every frame, which its tracker needs; small video is enlarged for it too
PEER_THRESHOLDS = (0.05, 0.15, 0.25)
Clip = dict[str, str]


@dataclass
class Outcome:
    clip: Clip
    line: Any  # as in the JSON of `saccade count`
    cpu_seconds: float

    def miscount(self) -> int:
        """Too many or too few, by direction where the label has one."""
        forward, backward, total = int(self.line["forward"]), int(self.line["backward"]), int(self.clip["count"])
        if self.clip["forward"] == "-":
            return abs(forward + backward - total)
        return abs(forward - int(self.clip["forward"])) + abs(backward - total + int(self.clip["forward"]))

    def classes(self) -> tuple[Counter[str], Counter[str]]:
        """As labelled and as counted. The labels do not tell vans from cars surely, so the two are one."""
        labelled: Counter[str] = Counter()
        counted: Counter[str] = Counter()
        for name, count in (item.split("=") for item in self.clip["by_class"].split(",")):
            labelled[name.replace("van", "car")] += int(count)
        for name, counts in self.line["classes"].items():
            counted[name.replace("van", "car")] += counts["total"]
        return labelled, counted


def is_among(clip: Clip, stems: tuple[str, ...]) -> bool:
    return Path(clip["file"]).name.startswith(stems)


def by_saccade(data: Path, clip: Clip, *options: str) -> Outcome:
    job = ["count", data / clip["file"], "--line", clip["line"], "--classes", clip["classes"], "--threads", 1]
    run = measure(SACCADE, *job, *options, "--json")
    return Outcome(clip, run.json()["lines"][0], run.cpu_seconds)


def by_supervision(data: Path, clips: list[Clip], python: Path, model: str) -> tuple[str, list[Outcome]]:
    """With the setting that does best on these very clips."""

    def run(clip: Clip, side: int, *thresholds: float) -> list[Outcome]:
        job = [data / clip["file"], model, clip["line"], clip["classes"], side, 240, *thresholds]
        done = measure(python, ROOT / "bench/supervision_count.py", *job)
        return [Outcome(clip, line, done.cpu_seconds) for line in done.json()["lines"]]

    errors: Counter[tuple[int, float]] = Counter()
    for side in PEER_SIDES:
        print(f"supervision at {side}p", file=sys.stderr)
        for clip in clips:
            for threshold, outcome in zip(PEER_THRESHOLDS, run(clip, side, *PEER_THRESHOLDS), strict=True):
                errors[side, threshold] += outcome.miscount()
    side, threshold = min(errors, key=lambda setting: errors[setting])
    return f"supervision ({side}p, threshold {threshold})", [run(clip, side, threshold)[0] for clip in clips]


def error_of(outcomes: list[Outcome]) -> float:
    return sum(one.miscount() for one in outcomes) / sum(int(one.clip["count"]) for one in outcomes)


def class_errors(outcomes: list[Outcome]) -> tuple[Counter[str], Counter[str]]:
    """For each class, the labelled crossings, and those too many or too few."""
    crossings: Counter[str] = Counter()
    wrong: Counter[str] = Counter()
    for labelled, counted in (one.classes() for one in outcomes if one.clip["by_class"] != "-"):
        crossings += labelled
        wrong += (labelled - counted) + (counted - labelled)
    return crossings, wrong


def class_error_of(outcomes: list[Outcome]) -> float:
    crossings, wrong = class_errors(outcomes)
    return wrong.total() / crossings.total()


def measure_accuracy(data: Path, python: Path, yolox: str) -> dict[str, float]:
    clips = read_table(data / "cameras.tsv")
    trained_on = {row["file"] for row in read_table(ROOT / "tools/detector/clips.tsv")}
    assert all((clip["file"] in trained_on) != is_among(clip, TUNED_ON + LEFT_OUT) for clip in clips)
    ours = [by_saccade(data, clip) for clip in clips]
    unseen = [clip for clip in clips if is_among(clip, LEFT_OUT)]
    peer_name, peer = by_supervision(data, unseen, python, yolox)
    tools = {
        "Saccade": [one for one in ours if one.clip in unseen],
        "Saccade with yolox-nano": [by_saccade(data, clip, "--model", "yolox-nano") for clip in unseen],
        peer_name: peer,
    }

    rows = [["Miscounted, on cameras left out", "Crossings", *tools]]
    for kind in [*sorted({clip["kind"] for clip in unseen}), "all views"]:
        parts = [[one for one in each if kind in (one.clip["kind"], "all views")] for each in tools.values()]
        crossings = sum(int(one.clip["count"]) for one in parts[0])
        wrong = (f"{sum(one.miscount() for one in part)} ({error_of(part):.1%})" for part in parts)
        rows.append([kind.capitalize(), str(crossings), *wrong])
    classes = [class_errors(each) for each in tools.values()]
    for name in sorted({name for pair in classes for counter in pair for name in counter}):
        rows.append([f"Class {name}", str(classes[0][0][name]), *(str(pair[1][name]) for pair in classes)])
    by_class = (f"{pair[1].total()} ({pair[1].total() / pair[0].total():.1%})" for pair in classes)
    rows.append(["All classes", str(classes[0][0].total()), *by_class])
    rows.append(["CPU seconds", "", *(f"{sum(one.cpu_seconds for one in each):.0f}" for each in tools.values())])
    print_table(rows)

    groups = {
        "Left out": tools["Saccade"],
        "Tuned on": [one for one in ours if is_among(one.clip, TUNED_ON)],
        "Trained and tuned on": [one for one in ours if one.clip["file"] in trained_on],
        "All": ours,
    }
    rows = [["Saccade, on clips", "Clips", "Crossings", "Count error", "By class"]]
    for name, group in groups.items():
        crossings = sum(int(one.clip["count"]) for one in group)
        rows.append([name, str(len(group)), str(crossings), f"{error_of(group):.1%}", f"{class_error_of(group):.1%}"])
    print_table(rows)
    keys = ("left_out", "left_out_yolox", "left_out_peer")
    figures = {f"{key}_error": error_of(each) for key, each in zip(keys, tools.values(), strict=True)}
    return figures | {
        f"{key}_class_error": class_error_of(each) for key, each in zip(keys, tools.values(), strict=True)
    }
