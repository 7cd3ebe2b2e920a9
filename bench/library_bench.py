"""The library beside DINOv2, PDQ and Faiss, and Mixer's Tables 3 and 4. Single mistakes go to standard error."""

import argparse
import json
from collections.abc import Callable

import ann
import library_cost
import library_dupes
import library_images
import library_long
import library_removals
import library_scale
import library_tables
import library_unseen
import library_words
from harness import print_table, test_data
from library_marks import Figures


def measure_index() -> Figures:
    figures = ann.measure()
    print_table([["vector index", ""], *([name, f"{value:.4g}"] for name, value in figures.items())])
    return figures


def main() -> None:
    parts: dict[str, Callable[[], Figures]] = {
        "dupes": lambda: library_dupes.run(data),
        "unseen": lambda: library_unseen.run(data),
        "removals": lambda: library_removals.run(data),
        "words": lambda: library_words.run(data),
        "images": lambda: library_images.run(data, neural=not arguments.sift_only),
        "tables": lambda: library_tables.run(data),
        "cost": lambda: library_cost.run(data),
        "long": lambda: library_long.run(data),
        "scale": lambda: library_scale.run(data, arguments.videos),
        "rescan": lambda: library_scale.rescan(data),
        "ann": measure_index,
    }
    parser = argparse.ArgumentParser(prog="./dev bench library", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(parts)} [all]")
    parser.add_argument("--sift-only", action="store_true", help="leave the neural descriptor out of 'images'")
    parser.add_argument("--videos", type=int, default=20_000, metavar="N", help="for 'scale' [%(default)s]")
    arguments = parser.parse_args()
    if arguments.videos <= 0 or arguments.videos % 1000:
        parser.error("--videos takes a multiple of 1000")
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    data = test_data().resolve()
    figures: Figures = {}
    for name in arguments.parts or parts:
        figures |= parts[name]()
    print(json.dumps({key: round(value, 4) for key, value in figures.items()}))


if __name__ == "__main__":
    main()
