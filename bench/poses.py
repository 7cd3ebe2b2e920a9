"""Keypoint similarity between two outputs of `saccade pose`."""

import json
import math
from collections import defaultdict
from pathlib import Path
from typing import Any

# COCO's, in hundredths of a body's size.
SIGMAS = [2.6, 2.5, 2.5, 3.5, 3.5, 7.9, 7.9, 7.2, 7.2, 6.2, 6.2, 10.7, 10.7, 8.7, 8.7, 8.9, 8.9]
Person = dict[str, Any]


def similarity(truth: Person, guess: Person) -> float:
    """COCO's OKS over the joints that the reference saw."""
    true, guessed = truth["keypoints"], guess["keypoints"]
    joints = [i for i in range(len(SIGMAS)) if true[3 * i + 2] == 2] or list(range(len(SIGMAS)))
    total = 0.0
    for i in joints:
        apart = math.dist(true[3 * i : 3 * i + 2], guessed[3 * i : 3 * i + 2])
        total += math.exp(-(apart**2) / (2 * truth["area"] * (2 * SIGMAS[i] / 100) ** 2))
    return total / len(joints)


def similarities(reference: Path, estimate: Path) -> list[tuple[float, float]]:
    """The time and OKS of each person in each frame of the reference. Guesses match once; a missed person scores 0."""
    frames: dict[int, tuple[list[Person], list[Person]]] = defaultdict(lambda: ([], []))
    for side, path in enumerate((reference, estimate)):
        for person in json.loads(path.read_text())["annotations"]:
            frames[person["image_id"]][side].append(person)
    marks = []
    for people, guesses in frames.values():
        pairs = [(similarity(p, g), i, j) for i, p in enumerate(people) for j, g in enumerate(guesses)]
        matched: dict[int, float] = {}
        used = set()
        for score, i, j in sorted(pairs, reverse=True):
            if i not in matched and j not in used:
                matched[i] = score
                used.add(j)
        marks += [(person["time"], matched.get(i, 0.0)) for i, person in enumerate(people)]
    return marks
