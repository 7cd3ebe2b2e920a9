"""The rival for videos: DINOv2 vectors of two frames a second, laid along each other in time."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from harness import ROOT, SACCADE, measure, peer_python
from numpy.typing import NDArray

SPEEDS = (1 / 3, 1 / 2, 0.8, 1, 1.25, 2, 3)
FEWEST_FRAMES = 3

Vectors = NDArray[np.float32]  # by frame and dimension


def describe(files: Sequence[Path]) -> dict[Path, Vectors]:
    measure(SACCADE, "models", "pull", "dinov2-small")
    models = measure(SACCADE, "models", "list", "--json").json()["models"]
    model = next(each["path"] for each in models if each["name"] == "dinov2-small")
    with tempfile.TemporaryDirectory() as scratch:
        measure(peer_python(), ROOT / "bench/library_dino_frames.py", model, f"{scratch}/vectors.npz", *files)
        stored = np.load(f"{scratch}/vectors.npz")
        return {file: stored[f"arr_{number}"] for number, file in enumerate(files)}


def alignment(query: Vectors, stored: Vectors) -> float:
    """The best mean cosine along a line in time that takes in nearly all of the query."""
    cosines, best = query @ stored.T, 0.0
    for speed in SPEEDS:
        for start in range(-1, len(stored)):
            there = np.rint(start + speed * np.arange(len(query))).astype(int)
            inside = np.flatnonzero((there >= 0) & (there < len(stored)))
            if len(inside) >= max(FEWEST_FRAMES, 0.85 * len(query)):
                best = max(best, float(cosines[inside, there[inside]].mean()))
    return best
