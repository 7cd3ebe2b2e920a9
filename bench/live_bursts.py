"""Latency when many cameras get busy at once: lowering effort by forecast, against lowering it once packets wait."""

import os
import statistics
import sys
from itertools import cycle, islice
from pathlib import Path

from count_accuracy import LEFT_OUT, is_among
from harness import FFMPEG, SACCADE, measure, print_table, read_table
from live_capacity import camera_for
from live_server import Settings, play

LULL, BURST, ROUNDS = 8, 8, 4  # seconds, and how often
OVERLOAD = 1.5  # times the machine, in a burst
SPREAD = 2  # seconds over which the bursts begin
WIDEST = 640  # in larger video most of the cost is decoding, which no lowering saves
CODING = ["-an", "-r", 25, "-pix_fmt", "yuv420p", "-c:v", "libopenh264", "-b:v", "600k", "-g", 25]
MODES = {"shed": "By forecast", "react": "Once packets wait", "wait": "Never"}


def bursty_cameras(data: Path, folder: Path) -> tuple[list[Settings], list[int]]:
    """Each clip in turn with its own empty scene. Also what `saccade count` makes of them."""
    kinds = []
    clips = [clip for clip in read_table(data / "cameras.tsv") if is_among(clip, LEFT_OUT)]
    clips = [
        clip for clip in clips if measure(SACCADE, "probe", data / clip["file"], "--json").json()["width"] <= WIDEST
    ]
    for number, clip in enumerate(clips):
        source, video = data / clip["file"], folder / f"bursts{number}.mp4"
        measure(*FFMPEG, "-i", source, "-vf", "fps=2,tmedian=radius=6", "-frames:v", 1, folder / "empty.png")
        for name, seconds in (("first", LULL + SPREAD * number / len(clips)), ("lull", LULL)):
            measure(*FFMPEG, "-loop", 1, "-i", folder / "empty.png", "-t", seconds, *CODING, folder / f"{name}.mp4")
        measure(*FFMPEG, "-i", source, "-t", BURST, *CODING, folder / "burst.mp4")
        parts = ["first", *["burst", "lull"] * ROUNDS]
        (folder / "parts.txt").write_text("".join(f"file {name}.mp4\n" for name in parts))
        measure(*FFMPEG, "-f", "concat", "-i", folder / "parts.txt", "-c", "copy", video)
        run = measure(
            SACCADE, "count", video, "--line", clip["line"], "--classes", clip["classes"], "--threads", 1, "--json"
        )
        kinds.append((camera_for(clip, video), run.json()["lines"][0]["total"], run.cpu_seconds / (ROUNDS * BURST)))
    count = round(OVERLOAD * len(os.sched_getaffinity(0)) / statistics.mean(cpus for _, _, cpus in kinds))
    chosen = list(islice(cycle(kinds), count))
    return [camera for camera, _, _ in chosen], [total for _, total, _ in chosen]


def bench_bursts(data: Path, folder: Path, figures: dict[str, float]) -> None:
    cameras, totals = bursty_cameras(data, folder)
    rows = [["Effort is lowered", "Mean s", "p99 s", "GFLOPs", "Counts off by"]]
    tails = {}
    for mode, name in MODES.items():
        run = play(cameras, ROUNDS * (LULL + BURST), {"overload": mode}, stagger=0)
        tails[mode] = statistics.quantiles([task.latency for task in run.tasks], n=100)[98]
        error = sum(abs(a - b) for a, b in zip(run.counts, totals, strict=True)) / sum(totals)
        gflops = sum(task.gflops for task in run.tasks)
        rows.append([name, f"{run.mean_latency:.3f}", f"{tails[mode]:.3f}", f"{gflops:.0f}", f"{error:.1%}"])
        print(rows[-1], file=sys.stderr)
    print_table(rows)
    figures["p99_vs_reactive"] = tails["shed"] / tails["react"]
