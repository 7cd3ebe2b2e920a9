"""Counting beside supervision: its accuracy on cameras left out of training and tuning, and its cost."""

import argparse
import json

from count_accuracy import measure_accuracy
from count_cost import measure_cost, measure_memory
from count_runtimes import measure_runtimes
from harness import SACCADE, measure, peer_python, test_data

PARTS = {"accuracy": measure_accuracy, "cost": measure_cost, "runtimes": measure_runtimes, "memory": measure_memory}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench count", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"only these, of: {' '.join(PARTS)}")
    parts = parser.parse_args().parts or PARTS
    if not set(parts) <= set(PARTS):
        parser.error(f"choose parts from: {' '.join(PARTS)}")
    data, python = test_data(), peer_python()
    yolox = measure(SACCADE, "models", "pull", "yolox-nano", "--json").json()["models"][0]["path"]
    figures: dict[str, float] = {}
    for name in parts:
        figures |= PARTS[name](data, python, yolox)
    print(json.dumps({key: round(value, 4) for key, value in figures.items()}))


if __name__ == "__main__":
    main()
