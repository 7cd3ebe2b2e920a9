"""The Python package beside the command, supervision and PySceneDetect. Times are of whole processes, with imports."""

import argparse
import functools
import json
import os
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

from count_accuracy import LEFT_OUT, Clip, Outcome, class_error_of, error_of, is_among
from harness import ROOT, SACCADE, Run, looped, measure, peer_python, print_table, read_table, test_data
from shots_bench import Marks

PEER_SIDE, PEER_THRESHOLD = 360, 0.25  # the best of the six settings that count_accuracy.py tries on these clips
STRIDES = {1: "every frame", 6: "every sixth frame"}
FILM_SECONDS = 120
ROUNDS = 3
python = functools.cache(peer_python)


def script(name: str, *arguments: object) -> Run:
    return measure(python(), ROOT / "bench/python_scripts.py", name, *arguments)


def unseen_clips(data: Path) -> list[Clip]:
    return [clip for clip in read_table(data / "cameras.tsv") if is_among(clip, LEFT_OUT)]


def in_turns(jobs: dict[str, Callable[[], Run]]) -> dict[str, Run]:
    """Each job's median run. They take turns, so that a busy machine slows all alike."""
    rounds = [{name: job() for name, job in jobs.items()} for _ in range(ROUNDS)]
    return {
        name: sorted((each[name] for each in rounds), key=lambda run: run.wall_seconds)[ROUNDS // 2] for name in jobs
    }


def measure_overhead(data: Path, folder: Path) -> dict[str, float]:
    def count(clip: Clip) -> dict[str, Run]:
        video, line, classes = data / clip["file"], clip["line"], clip["classes"]
        command = functools.partial(measure, SACCADE, "count", video, "--line", line, "--classes", classes, "--json")
        runs = in_turns({"command": command, "python": lambda: script("count", video, line, classes)})
        assert runs["command"].json()["lines"] == runs["python"].json()["lines"]
        return runs

    def shots(video: Path) -> dict[str, Run]:
        return in_turns(
            {"command": lambda: measure(SACCADE, "shots", video, "--json"), "python": lambda: script("shots", video)}
        )

    films = [looped(film, FILM_SECONDS, folder) for film in sorted((data / "shots").iterdir())]
    rows, ratios = [["Job", "Command s", "Python s", "Ratio"]], []
    for job, runs in (
        ("Count eight clips", list(map(count, unseen_clips(data)))),
        ("Split four films", list(map(shots, films))),
    ):
        command, ours = (sum(each[name].wall_seconds for each in runs) for name in ("command", "python"))
        ratios.append(ours / command)
        rows.append([job, f"{command:.2f}", f"{ours:.2f}", f"{ratios[-1]:.3f}"])
    print_table(rows)
    return {"overhead_vs_cli": max(ratios)}


@functools.cache
def yolox() -> Path:
    return Path(measure(SACCADE, "models", "pull", "yolox-nano", "--json").json()["models"][0]["path"])


def measure_supervision(data: Path, _folder: Path) -> dict[str, float]:
    outcomes: dict[str, list[Outcome]] = {"saccade.count": [], "saccade.Counter, fed by OpenCV": [], "supervision": []}
    for clip in unseen_clips(data):
        video, job = data / clip["file"], (clip["line"], clip["classes"])
        peer = [python(), ROOT / "bench/supervision_count.py", video, yolox(), *job, PEER_SIDE, 240, PEER_THRESHOLD]
        runs = script("count", video, *job, 1), script("counter", video, *job), measure(*peer)
        for each, run in zip(outcomes.values(), runs, strict=True):
            each.append(Outcome(clip, run.json()["lines"][0], run.cpu_seconds))
    seconds = [sum(one.cpu_seconds for one in each) for each in outcomes.values()]
    rows = [["Counting script", "Miscounted", "By class", "CPU s", "Speed-up"]]
    for (name, each), cpu in zip(outcomes.items(), seconds, strict=True):
        rows.append(
            [name, f"{error_of(each):.1%}", f"{class_error_of(each):.1%}", f"{cpu:.1f}", f"{seconds[-1] / cpu:.1f}"]
        )
    print_table(rows)
    errors = zip(("count_error", "counter_error", "supervision_error"), map(error_of, outcomes.values()), strict=True)
    return {
        "speed_vs_supervision": seconds[2] / seconds[0],
        "counter_speed_vs_supervision": seconds[2] / seconds[1],
        **dict(errors),
    }


def measure_trackers(data: Path, _folder: Path) -> dict[str, float]:
    clips = unseen_clips(data)
    settings = yolox(), PEER_SIDE, PEER_THRESHOLD, *STRIDES
    results = [
        script("trackers", data / clip["file"], clip["line"], clip["classes"], *settings).json() for clip in clips
    ]
    rows, figures = [["Tracker and line, on the same detections", "Miscounted", "CPU s"]], {}
    for stride, frames in STRIDES.items():
        for tool in ("Saccade", "supervision"):
            lines = [result[str(stride)][tool] for result in results]
            outcomes = [Outcome(clip, line, line["seconds"]) for clip, line in zip(clips, lines, strict=True)]
            rows.append(
                [f"{tool}, {frames}", f"{error_of(outcomes):.1%}", f"{sum(one.cpu_seconds for one in outcomes):.2f}"]
            )
            figures[f"{tool.lower()}_tracker_error_{stride}"] = error_of(outcomes)
    print_table(rows)
    return figures


def measure_pyscenedetect(data: Path, folder: Path) -> dict[str, float]:
    scripts = {"saccade.shots": ["shots"], "saccade.ShotFinder, fed by OpenCV": ["shot_finder"]}
    peers = {
        f"PySceneDetect, {detector}, {backend}": ["pyscenedetect", detector, backend]
        for detector, backend in (
            ("ContentDetector", "opencv"),
            ("ContentDetector", "pyav"),
            ("AdaptiveDetector", "opencv"),
        )
    }
    scripts |= peers

    def on(video: Path) -> dict[str, Callable[[], Run]]:
        return {name: functools.partial(script, first, video, *rest) for name, (first, *rest) in scripts.items()}

    labels, films = read_table(data / "transitions.tsv"), sorted((data / "shots").iterdir())
    marks = {name: Marks() for name in scripts}
    for film in films:
        for name, find in on(film).items():
            marks[name].add(find().json(), [label for label in labels if label["file"] == film.name])
    runs = [in_turns(on(looped(film, FILM_SECONDS, folder))) for film in films]
    wall = {name: statistics.geometric_mean(each[name].wall_seconds for each in runs) for name in scripts}
    cpu = {name: statistics.geometric_mean(each[name].cpu_seconds for each in runs) for name in scripts}
    rows = [["Splitting script", "Cut F1", "Other transitions", "Wall s", "CPU s"]]
    for name, mark in marks.items():
        rows.append(
            [name, f"{mark.f1:.3f}", f"{mark.gradual_hits} of {mark.gradual}", f"{wall[name]:.2f}", f"{cpu[name]:.2f}"]
        )
    print_table(rows)
    return {
        "speed_vs_pyscenedetect": min(wall[name] for name in peers) / wall["saccade.shots"],
        "cpu_vs_pyscenedetect": min(cpu[name] for name in peers) / cpu["saccade.shots"],
    }


PARTS = {
    "overhead": measure_overhead,
    "supervision": measure_supervision,
    "trackers": measure_trackers,
    "pyscenedetect": measure_pyscenedetect,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench python", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; by default all")
    parts = parser.parse_args().parts or list(PARTS)
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    data = test_data()
    figures: dict[str, float] = {}
    python()
    os.environ["PYTHONPATH"] = str(ROOT / "build/release/python")
    with tempfile.TemporaryDirectory() as scratch:
        for part in parts:
            figures |= PARTS[part](data, Path(scratch))
    print(json.dumps({key: round(value, 4) for key, value in figures.items()}))


if __name__ == "__main__":
    main()
