"""How many requests for counts a device and a cloud serve on time, by each way of placing the work."""

import json
import sys
import tempfile
from dataclasses import dataclass
from itertools import accumulate, cycle, islice
from pathlib import Path
from typing import Any

from count_accuracy import LEFT_OUT, is_among
from fleet_network import in_own_network
from harness import FFMPEG, ROOT, SACCADE, measure, peer_python, print_table, read_table, test_data

BANDWIDTHS = (2, 8)  # Mbit/s upward: a good DSL line, and a good mobile link
SECONDS = 200
MOST_CAMERAS = 64
TENANTS = 2  # to a camera, each with a line of its own
USABLE_LINK = 0.9
DEVICE, CLOUD, NEUROSURGEON, SHARED = (
    "All on the device",
    "All in the cloud",
    "Neurosurgeon",
    "One model for each camera",
)
FEATURES, OURS = "Saccade, features only", "Saccade"


@dataclass
class Camera:
    file: str
    classes: str
    lines: list[str]
    mbps: float
    cpus: float

    def on(self, node: str, *readers: str) -> dict[str, Any]:
        return vars(self) | {"node": node, "readers": readers}


def make_cameras(folder: Path) -> list[Camera]:
    """The clips that played no part in training, as their cameras coded them."""
    data, cameras = test_data(), []
    for clip in (clip for clip in read_table(data / "cameras.tsv") if is_among(clip, LEFT_OUT)):
        source, file = data / clip["file"], folder / f"{Path(clip['file']).stem}.ts"
        copying = ["-an", "-c", "copy", "-pat_period", 2, "-sdt_period", 60, "-pcr_period", 20]
        measure(*FFMPEG, "-stream_loop", -1, "-i", source, "-t", SECONDS, *copying, file)
        x1, y1, x2, y2 = map(float, clip["line"].split(","))
        lines = [clip["line"], f"{x1},{y1},{(x1 + x2) / 2},{(y1 + y2) / 2}"]  # the second has half of the road
        run = measure(SACCADE, "count", source, "--line", clip["line"], "--threads", 1, "--json")
        mbps = 8e-6 * file.stat().st_size / SECONDS
        cameras.append(Camera(str(file), clip["classes"], lines, mbps, run.cpu_seconds / run.json()["duration"]))
    return list(islice(cycle(cameras), MOST_CAMERAS))


def best_for_the_cloud(cameras: list[Camera], mbps: float, cpus: float) -> set[int]:
    """Knowing each one's cost and what a node holds, the whole cameras to move so that the most are served."""
    best: set[int] = set()
    for count in range(1, len(cameras) + 1):
        moved: set[int] = set()
        for index in sorted(range(count), key=lambda each: -cameras[each].cpus / cameras[each].mbps):
            with_it = [cameras[each] for each in {*moved, index}]
            if sum(one.mbps for one in with_it) <= USABLE_LINK * mbps and sum(one.cpus for one in with_it) <= cpus:
                moved.add(index)
        if sum(cameras[each].cpus for each in set(range(count)) - moved) <= cpus:
            best = moved
    return best


def trial(policy: str, mbps: float, cameras: list[dict[str, Any]], hand_over: str = "auto") -> dict[str, Any]:
    nodes = {DEVICE: ["device"], CLOUD: ["cloud"]}.get(policy, ["device", "cloud"])
    return {"policy": policy, "mbps": mbps, "cameras": cameras, "nodes": nodes, "hand_over": hand_over}


def trials_at(mbps: float, cameras: list[Camera], cpus: float) -> list[dict[str, Any]]:
    carried = sum(total <= USABLE_LINK * mbps for total in accumulate(camera.mbps for camera in cameras))
    moved = best_for_the_cloud(cameras, mbps, cpus)
    placed = [camera.on("cloud" if index in moved else "device") for index, camera in enumerate(cameras)]
    here = [camera.on("device") for camera in cameras]
    return [
        *([trial(CLOUD, mbps, [camera.on("cloud") for camera in cameras[:carried]])] if carried else []),
        trial(NEUROSURGEON, mbps, here, "pictures"),
        trial(SHARED, mbps, placed, "off"),
        trial(FEATURES, mbps, here, "features"),
        trial(OURS, mbps, [camera.on("device", "cloud") for camera in cameras]),
    ]


def bench_served() -> dict[str, float]:
    plot = ROOT / "build/bench/fleet.svg"
    plot.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def sweep(trials: list[dict[str, Any]]) -> list[dict[str, Any]]:
            (folder / "trials.json").write_text(json.dumps(trials))
            results = in_own_network("fleet_sweep.py", folder / "trials.json")
            return [
                result | {key: one[key] for key in ("policy", "mbps")}
                for one, result in zip(trials, results, strict=True)
            ]

        cameras = make_cameras(folder)
        [alone] = sweep([trial(DEVICE, BANDWIDTHS[-1], [camera.on("device") for camera in cameras])])
        cpus = sum(camera.cpus for camera in cameras[: round(alone["served"] / TENANTS)])
        results = [alone | {"mbps": mbps} for mbps in BANDWIDTHS]
        results += sweep([one for mbps in BANDWIDTHS for one in trials_at(mbps, cameras, cpus)])
    plot.with_suffix(".json").write_text(json.dumps(results))
    measure(peer_python(), ROOT / "bench/fleet_plot.py", plot.with_suffix(".json"), plot)
    print(f"Wrote {plot}", file=sys.stderr)

    found = {(result["policy"], result["mbps"]): result for result in results}

    def cell(policy: str, mbps: float) -> str:
        return "{served:.0f} ({latency_ms:.0f} ms)".format(**found[policy, mbps]) if (policy, mbps) in found else "0"

    def gains(policy: str, *rivals: str) -> list[float]:
        def served(name: str, mbps: float) -> float:
            return float(found.get((name, mbps), {"served": 0})["served"])

        return [served(policy, mbps) / max(served(rival, mbps) for rival in rivals) for mbps in BANDWIDTHS]

    over_rivals, over_unsplit = gains(OURS, DEVICE, CLOUD, NEUROSURGEON, SHARED), gains(FEATURES, DEVICE, NEUROSURGEON)
    policies = (DEVICE, CLOUD, NEUROSURGEON, SHARED, FEATURES, OURS)
    print_table(
        [
            ["Requests served (mean latency)", *(f"{mbps} Mbit/s" for mbps in BANDWIDTHS)],
            *([policy, *(cell(policy, mbps) for mbps in BANDWIDTHS)] for policy in policies),
            ["Saccade over the best rival", *(f"{gain:.2f}" for gain in over_rivals)],
        ]
    )
    return {
        "served_vs_best_rival": max(over_rivals),
        "served_vs_best_rival_least": min(over_rivals),
        "split_gain": max(over_unsplit),
    }
