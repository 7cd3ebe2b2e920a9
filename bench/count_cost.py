"""The cost of counting beside supervision, with the same model, size and clips."""

import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness import FFMPEG, ROOT, SACCADE, Run, looped, measure, print_table, read_table

SIDE = 240
TIMED_SECONDS = 120
RATES = {"5fps": 5, "every_frame": 240}
REPEATS = {"5fps": 3, "every_frame": 1}
Clip = dict[str, str]


@dataclass
class Tools:
    python: Path
    model: str

    def count(self, tool: str, video: Path, clip: Clip, rate: int) -> Run:
        if tool == "supervision":
            script = ROOT / "bench/supervision_count.py"
            return measure(self.python, script, video, self.model, clip["line"], clip["classes"], SIDE, rate)
        options = [
            "--line",
            clip["line"],
            "--classes",
            clip["classes"],
            "--fixed",
            f"{SIDE}p@{rate}",
            "--model",
            "yolox-nano",
        ]
        return measure(SACCADE, "count", video, *options, "--json")


def measure_cost(data: Path, python: Path, yolox: str) -> dict[str, float]:
    tools = Tools(python, yolox)
    clips = read_table(data / "counts.tsv")
    timed = [clip for clip in clips if clip["timed"] == "yes"]
    rows = [["tool", "CPU s", "CPU / decoding's", "wall s", "peak MB"]]
    figures: dict[str, float] = {}

    with tempfile.TemporaryDirectory() as scratch:
        videos = [looped(data / clip["file"], TIMED_SECONDS, Path(scratch)) for clip in timed]
        for name, rate in RATES.items():
            print(f"measuring {name}", file=sys.stderr)
            rounds: dict[str, list[list[Run]]] = {"saccade": [], "supervision": []}
            decoding = []
            for _ in range(REPEATS[name]):  # in turns, so that a busy machine slows all alike
                decoding.append(
                    sum(measure(*FFMPEG, "-threads", 1, "-i", v, "-f", "null", "-").cpu_seconds for v in videos)
                )
                for tool, results in rounds.items():
                    results.append([tools.count(tool, v, clip, rate) for v, clip in zip(videos, timed, strict=True)])

            cpu = {
                tool: statistics.median(sum(r.cpu_seconds for r in runs) for runs in rounds[tool]) for tool in rounds
            }
            for tool, results in rounds.items():
                wall = statistics.median(sum(run.wall_seconds for run in runs) for runs in results)
                peak = max(run.peak_mb for runs in results for run in runs)
                costs = [
                    f"{cpu[tool]:.1f}",
                    f"{cpu[tool] / statistics.median(decoding):.2f}",
                    f"{wall:.1f}",
                    f"{peak:.0f}",
                ]
                rows.append([f"{tool}, {name.replace('_', ' ')}", *costs])
            figures[f"speedup_vs_peer_{name}"] = cpu["supervision"] / cpu["saccade"]
    print_table(rows)
    return figures


def measure_memory(data: Path, _python: Path, _yolox: str) -> dict[str, float]:
    """With the default settings on two threads. Both files are long enough to be counted in parts."""
    figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        for key, seconds in (("peak_mb", 180), ("peak_mb_10x", 1800)):
            video = looped(data / "traffic/highway_curve_720p.mp4", seconds, Path(scratch))
            figures[key] = measure(SACCADE, "count", video, "--line", "0,0.75,1,0.75", "--threads", 2).peak_mb
    return figures
