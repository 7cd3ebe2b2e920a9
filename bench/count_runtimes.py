"""The built-in detector on each runtime."""

import statistics
from pathlib import Path

from harness import SACCADE, measure, print_table

RUNTIMES = ("native", "openvino", "onnxruntime")
ROUNDS = 3


def measure_runtimes(data: Path, _python: Path, _yolox: str) -> dict[str, float]:
    """On whole frames of one size, which suits the others best. In a first round OpenVINO caches its model."""
    job = ["count", data / "traffic/highway_curve_720p.mp4", "--fixed", "224p@15", "--threads", 1, "--json"]
    rounds = [[measure(SACCADE, *job, "--runtime", name).json() for name in RUNTIMES] for _ in range(ROUNDS + 1)]
    times = {
        runs[0]["runtime"]: statistics.median(run["busy_seconds"]["detect"] / run["analysed_frames"] for run in runs)
        for runs in zip(*rounds[1:], strict=True)
    }
    print_table([["runtime", "ms a frame"], *([name, f"{1000 * time:.1f}"] for name, time in times.items())])
    native, *others = times.values()
    return {"native_speedup": min(others) / native}
