"""Checks the GPU's results against the CPU's, and prints how much faster it is.

The histogram kernels need only nvcc. The detector is tried too if `./dev build --cuda` has been run and a clip given.
"""

import argparse
import json
import subprocess
import sys
import tarfile
from pathlib import Path

from harness import ROOT, measure, report

CUDA_BUILD = ROOT / "build/cuda/bin/saccade"
BUNDLED = ["dev", "tools", "bench", "src/saccade/image", "src/saccade/testing"]
CAMERAS_AT_ONCE = 8


def write_bundle() -> None:
    file = ROOT / "build/gpu-bench.tar.gz"
    file.parent.mkdir(exist_ok=True)
    with tarfile.open(file, "w:gz") as bundle:
        for name in BUNDLED:
            bundle.add(ROOT / name, f"gpu-bench/{name}")
    print(f"Wrote {file} ({file.stat().st_size / 2**20:.1f} MiB). Unpack it, and run gpu-bench/dev bench gpu.")


def histogram_figures() -> dict[str, float]:
    done = subprocess.run([ROOT / "tools/gpu_check.sh"], stdout=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(done.stdout.strip() or "The kernels could not be built.")
    *tables, figures = done.stdout.splitlines()
    print(*tables, sep="\n")
    return dict(json.loads(figures))


def detector_figures(clip: Path) -> dict[str, float]:
    """Several copies of a clip are counted at once, so that their frames can be stacked."""
    job = ["count", *[clip] * CAMERAS_AT_ONCE, "--fixed", "360p@10", "--threads", CAMERAS_AT_ONCE, "--json"]
    cpu, gpu = (measure(CUDA_BUILD, *job, "--runtime", runtime) for runtime in ("native", "cuda"))
    exact = measure(CUDA_BUILD, "count", clip, "--fixed", "360p@10", "--runtime", "onnxruntime", "--json").json()
    counts = [video["objects"]["total"] for video in gpu.json()["videos"]]
    if any(abs(count - exact["objects"]["total"]) > 1 for count in counts):
        sys.exit(f"The GPU counted {counts} objects, and the CPU {exact['objects']['total']}.")
    return {
        "gpu_count_speedup": cpu.wall_seconds / gpu.wall_seconds,
        "gpu_count_cpu_share": gpu.cpu_seconds / cpu.cpu_seconds,
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench gpu", description=__doc__)
    parser.add_argument("clip", nargs="?", type=Path, help="a video of traffic, for the detector")
    parser.add_argument("--bundle", action="store_true", help="pack what it needs, for a machine with no network")
    arguments = parser.parse_args()
    if arguments.bundle:
        write_bundle()
        return
    figures = histogram_figures()
    if arguments.clip and CUDA_BUILD.exists():
        figures |= detector_figures(arguments.clip)
    else:
        print("The detector was not tried: that needs ./dev build --cuda, and a clip.", file=sys.stderr)
    report([["figure", ""], *([key, f"{value:.2f}"] for key, value in figures.items())], figures)


if __name__ == "__main__":
    main()
