"""Counting beside supervision: its accuracy on cameras left out of training and tuning, and its cost."""

import argparse
import json

from count_accuracy import measure_accuracy
from count_cost import measure_cost
from harness import SACCADE, measure, peer_python, test_data

PARTS = {"accuracy": measure_accuracy, "cost": measure_cost}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench count", description=__doc__)
    parser.add_argument("part", nargs="?", choices=PARTS, help="only this one")
    part = parser.parse_args().part
    data, python = test_data(), peer_python()
    yolox = measure(SACCADE, "models", "pull", "yolox-nano", "--json").json()["models"][0]["path"]
    figures: dict[str, float] = {}
    for name in [part] if part else PARTS:
        figures |= PARTS[name](data, python, yolox)
    print(json.dumps({key: round(value, 4) for key, value in figures.items()}))


if __name__ == "__main__":
    main()
