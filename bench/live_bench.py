"""How many cameras the server holds, and how promptly. All parts take about 50 minutes."""

import argparse
import os
import tempfile
from pathlib import Path

from harness import SACCADE, looped, measure, print_table, report, test_data
from live_bursts import bench_bursts
from live_capacity import busy_cameras, capacity, quiet_cameras
from live_memory import bench_memory
from live_policies import bench_policies
from live_recording import bench_kills, bench_recording_cost
from live_server import STAGGER_SECONDS, Settings

PARTS = ["streams", "profiling", "quiet", "policies", "bursts", "recording", "kills", "memory"]
ROAD: Settings = {"classes": "vehicle", "lines": {"main": [0, 0.75, 1, 0.75]}}


def bench_capacity(data: Path, folder: Path, parts: list[str], earlier: Path | None) -> dict[str, float]:
    rows = [["cameras", "held", "mean ms", "CPUs", "counts off by"]]
    figures: dict[str, float] = {}
    for part, kind, key, make in (
        ("streams", "busy", "streams", busy_cameras),
        ("quiet", "mostly quiet", "quiet_streams", quiet_cameras),
    ):
        if part not in parts and not (part == "streams" and "profiling" in parts):
            continue
        cameras = make(data, folder)
        held = capacity(cameras)
        rows.append([kind, *held.cells()])
        figures |= {key: held.cameras, f"{key}_count_error": held.count_error}
        if earlier:
            before = capacity(cameras, earlier)
            rows.append([f"{kind}, earlier build", *before.cells()])
            figures[f"{key}_vs_earlier"] = held.cameras / before.cameras
        if part == "streams" and "profiling" in parts:
            profiled = capacity(cameras, adapt="profile")
            rows.append([f"{kind}, with profiling", *profiled.cells()])
            figures["streams_vs_profile"] = held.cameras / profiled.cameras
    if figures:
        print_table(rows)
    return figures


def cameras_for_policies(roads: list[Path], seconds: int, folder: Path) -> list[Settings]:
    """A fifth of what would fit."""
    videos = [looped(road, seconds + STAGGER_SECONDS, folder) for road in roads]
    cost = sum(measure(SACCADE, "count", video, "--line", "0,0.75,1,0.75").cpu_seconds for video in videos)
    fit = len(os.sched_getaffinity(0)) * (seconds + STAGGER_SECONDS) * len(videos) / cost
    return [ROAD | {"source": str(videos[i % len(videos)])} for i in range(max(4, round(fit / 5)))]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench live", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"only these, of: {' '.join(PARTS)}")
    parser.add_argument("--earlier", type=Path, metavar="PROGRAM", help="another build of saccade, to compare with")
    arguments = parser.parse_args()
    parts = arguments.parts or PARTS
    if not set(parts) <= set(PARTS):
        parser.error(f"choose parts from: {' '.join(PARTS)}")
    data = test_data()
    roads = [data / "traffic/highway_curve_720p.mp4", data / "traffic/motorway_two_way_trucks_720p.mp4"]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        figures = bench_capacity(data, folder, parts, arguments.earlier and arguments.earlier.resolve())
        if "policies" in parts:
            bench_policies(cameras_for_policies(roads, 60, folder), 60, figures)
        if "bursts" in parts:
            bench_bursts(data, folder, figures)
        if "recording" in parts:
            bench_recording_cost(busy_cameras(data, folder), figures)
        if "kills" in parts:
            bench_kills(ROAD | {"source": str(roads[1])}, folder / "killed", figures)
        if "memory" in parts:
            bench_memory(roads, ROAD, folder, figures)
    report([["figure", ""], *([key, f"{value:.3f}"] for key, value in figures.items())], figures)


if __name__ == "__main__":
    main()
