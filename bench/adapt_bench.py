"""Adaptation beside its rivals. `rivals` holds it against simpler policies, `curves` against profiling over time."""

import csv
import json
import statistics
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from adapt_rivals import bench_rivals
from harness import FFMPEG, ROOT, SACCADE, looped, measure, peer_python, report, test_data
from poses import similarities

SECONDS = 120
MODES = {"predict": ["--adapt", "predict"], "profile": ["--adapt", "profile"], "reference": ["--fixed", "2160p@240"]}
ROAD = ["--line", "0,0.75,1,0.75", "--classes", "vehicle"]
# The 30 s clip in four acts: how much of it, at what pace. 60 s, 30 s, 15 s and 15 s.
ACTS = [(15, 0.25), (30, 1), (30, 2), (30, 2)]
Curves = dict[str, dict[str, list[float]]]


@dataclass
class Watched:
    result: Any
    work: list[float]  # GFLOPs in each second
    output: Path


def watch(verb: str, video: Path, options: list[str], output_option: str, suffix: str) -> dict[str, Watched]:
    """Runs every mode. Work is counted and not timed, so they may share the machine."""

    def run(mode: str) -> Watched:
        output, timeline = video.with_suffix(f".{mode}{suffix}"), video.with_suffix(f".{mode}.timeline")
        files = [output_option, output, "--timeline", timeline]
        result = measure(SACCADE, verb, video, *options, *MODES[mode], *files, "--threads", 1, "--json").json()
        with timeline.open() as file:
            return Watched(result, [float(row["gflops"]) for row in csv.DictReader(file)][:SECONDS], output)

    print(f"watching {video.name}", file=sys.stderr)
    with ThreadPoolExecutor() as pool:
        return dict(zip(MODES, pool.map(run, MODES), strict=True))


def changing_road(clip: Path, folder: Path) -> Path:
    acts = "".join(f"[0:v]trim=0:{end},setpts=PTS/{pace},fps=25[{i}a];" for i, (end, pace) in enumerate(ACTS))
    graph = acts + "".join(f"[{i}a]" for i in range(len(ACTS))) + f"concat={len(ACTS)}"
    measure(*FFMPEG, "-i", clip, "-filter_complex", graph, "-c:v", "mpeg4", "-q:v", 3, folder / "road.mp4")
    return folder / "road.mp4"


def still_street(clip: Path, folder: Path) -> Path:
    """The last seven seconds, in which nothing passes, repeated, with the camera's own noise."""
    measure(*FFMPEG, "-sseof", -7, "-i", clip, "-an", "-c:v", "mpeg4", "-q:v", 2, folder / "still.mp4")
    return looped(folder / "still.mp4", SECONDS, folder)


def count_agreement(reference: Path, estimate: Path) -> list[float]:
    """For each second, the lesser over the greater count in the ten seconds around it."""
    times = [[json.loads(line)["time"] for line in path.read_text().splitlines()] for path in (reference, estimate)]
    counts = [[sum(abs(time - second) < 5 for time in side) for side in times] for second in range(SECONDS)]
    return [min(pair) / max(pair) if max(pair) else float("nan") for pair in counts]


def bench_traffic(data: Path, folder: Path, figures: dict[str, float]) -> Curves:
    video = changing_road(data / "traffic/motorway_two_way_trucks_720p.mp4", folder)
    runs = watch("count", video, ROAD, "--events", ".jsonl")
    reference = runs.pop("reference")
    for key in ("gflops", "peak_gflops"):
        figures[key.replace("gflops", "work_vs_profile")] = runs["predict"].result[key] / runs["profile"].result[key]
    for mode, key in (("predict", "count_error"), ("profile", "profile_count_error")):
        figures[key] = abs(runs[mode].result["lines"][0]["total"] / reference.result["lines"][0]["total"] - 1)
    return {m: {"work": r.work, "accuracy": count_agreement(reference.output, r.output)} for m, r in runs.items()}


def bench_idle(data: Path, folder: Path, figures: dict[str, float]) -> None:
    video = still_street(data / "traffic/street_parked_cars_window.mp4", folder)
    job = [SACCADE, "count", video, "--classes", "vehicle", "--json"]
    figures["idle_work_vs_5fps"] = measure(*job).json()["gflops"] / measure(*job, "--fixed", "240p@5").json()["gflops"]


def bench_pose(data: Path, folder: Path, figures: dict[str, float]) -> Curves:
    """One video of both held-out clips, each repeated for about half of the time."""
    clips = [(data / "pose/dumbbell_lateral_raise.mp4", 2), (data / "pose/jump_and_walker_two_people.mp4", 8)]
    inputs = [part for clip, repeats in clips for part in ("-stream_loop", repeats, "-i", clip)]
    graph = "[0:v]fps=30,setsar=1[a];[1:v]fps=30,scale=1280:720,setsar=1[b];[a][b]concat"
    video = folder / "people.mp4"
    measure(*FFMPEG, *inputs, "-filter_complex", graph, "-an", "-t", SECONDS, "-c:v", "mpeg4", "-q:v", 2, video)
    runs = watch("pose", video, [], "--keypoints", ".json")
    reference = runs.pop("reference")
    figures["pose_work_vs_profile"] = runs["predict"].result["gflops"] / runs["profile"].result["gflops"]
    curves: Curves = {}
    for mode, key in (("predict", "pose_oks"), ("profile", "profile_pose_oks")):
        marks = similarities(reference.output, runs[mode].output)
        figures[key] = statistics.mean(oks for _, oks in marks)
        seconds = [[oks for time, oks in marks if int(time) == second] for second in range(SECONDS)]
        curves[mode] = {"work": runs[mode].work, "accuracy": [statistics.mean(s or [float("nan")]) for s in seconds]}
    return curves


def bench_curves(data: Path, folder: Path, figures: dict[str, float]) -> None:
    plot = ROOT / "build/bench/adapt.svg"
    plot.parent.mkdir(exist_ok=True)
    curves = {"Counting": bench_traffic(data, folder, figures), "Pose": bench_pose(data, folder, figures)}
    bench_idle(data, folder, figures)
    (folder / "curves.json").write_text(json.dumps(curves))
    measure(peer_python(), ROOT / "bench/adapt_plot.py", folder / "curves.json", plot)
    print(f"Wrote {plot}", file=sys.stderr)


def main() -> None:
    data = test_data()
    figures: dict[str, float] = {}
    parts = sys.argv[1:] or ["rivals", "curves"]
    if not set(parts) <= {"rivals", "curves"}:
        sys.exit("choose parts from: rivals curves")
    with tempfile.TemporaryDirectory() as scratch:
        for part in parts:
            {"rivals": bench_rivals, "curves": bench_curves}[part](data, Path(scratch), figures)
    report([["real runs", ""], *([key, f"{value:.3f}"] for key, value in figures.items())], figures)


if __name__ == "__main__":
    main()
