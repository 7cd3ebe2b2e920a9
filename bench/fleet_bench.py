"""What the fleet gains, and at what cost in accuracy. All parts take about 40 minutes."""

import argparse

from fleet_cut import bench_cut
from fleet_offload import bench_offload
from fleet_scenes import bench_scenes
from fleet_served import bench_served
from harness import report, test_data

PARTS = {"cut": bench_cut, "served": bench_served, "offload": bench_offload, "scenes": bench_scenes}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench fleet", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"only these, of: {' '.join(PARTS)}")
    parts = parser.parse_args().parts or list(PARTS)
    if not set(parts) <= set(PARTS):
        parser.error(f"choose parts from: {' '.join(PARTS)}")
    test_data()
    figures: dict[str, float] = {}
    for part in parts:
        figures |= PARTS[part]()
    report([["Key", "Value"], *([key, f"{value:.3f}"] for key, value in figures.items())], figures)


if __name__ == "__main__":
    main()
