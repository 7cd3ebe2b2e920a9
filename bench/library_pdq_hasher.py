"""Prints the PDQ hashes of the files that are named, a frame a second. Runs in the peers' environment."""

import json
import sys
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
import pdqhash

LONGEST_SIDE = 512  # PDQ's own tools shrink to this first


def frames_of(path: str) -> Iterator[Any]:
    if path.lower().endswith((".jpg", ".jpeg", ".png")):
        yield cv2.imread(path)
        return
    video = cv2.VideoCapture(path, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    due = 0
    while video.grab():
        if video.get(cv2.CAP_PROP_POS_MSEC) >= due:
            due += 1000
            yield video.retrieve()[1]


def hashes_of(frame: Any) -> dict[str, Any]:
    """The first is of the frame as it stands; the other seven are of it turned and mirrored."""
    if (scale := LONGEST_SIDE / max(frame.shape)) < 1:
        frame = cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    hashes, quality = pdqhash.compute_dihedral(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB))
    return {"hashes": [np.packbits(bits.astype(bool)).tobytes().hex() for bits in hashes], "quality": quality}


if __name__ == "__main__":
    cv2.setNumThreads(1)
    json.dump([[hashes_of(frame) for frame in frames_of(path)] for path in sys.argv[1:]], sys.stdout)
