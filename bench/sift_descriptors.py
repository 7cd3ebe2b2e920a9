"""Writes the two inputs of ann_bench: raw SIFT descriptors of real pictures, 128 unsigned bytes each.

Usage, with the peers' Python: sift_descriptors.py BASE.u8 QUERIES.u8
No picture or video gives to both files.
"""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import cv2
import numpy as np
from harness import test_data
from numpy.typing import NDArray

BASE_COUNT = 1_000_000
QUERY_COUNT = 1_000
VIDEO_FOLDERS = ["shots", "pose", "people", "traffic"]  # the others hold several versions of one clip
QUERY_VIDEOS = ["bikes", "intersection_turning"]
QUERY_PHOTO_STEP = 10
SECONDS_APART = 0.5
LEAST_CHANGE = 4  # grey levels, on average over a thumbnail
MOST_PER_PICTURE = 4_000

Bytes = NDArray[np.uint8]


def distinct_frames(video: Path) -> Iterator[Bytes]:
    """Frames that look like none before them, so that a fixed camera does not fill the base with copies."""
    capture = cv2.VideoCapture(str(video))
    step = max(1, round(capture.get(cv2.CAP_PROP_FPS) * SECONDS_APART))
    seen: list[NDArray[np.float32]] = []
    while all(capture.grab() for _ in range(step)):
        grey = cv2.cvtColor(capture.retrieve()[1], cv2.COLOR_BGR2GRAY)
        thumbnail = cv2.resize(grey, (64, 36), interpolation=cv2.INTER_AREA).astype(np.float32)
        if all(np.abs(thumbnail - earlier).mean() >= LEAST_CHANGE for earlier in seen):
            seen.append(thumbnail)
            yield grey


def pictures(photos: list[Path], videos: list[Path]) -> Iterator[Bytes]:
    stills = (cv2.imread(str(photo), cv2.IMREAD_GRAYSCALE) for photo in photos)
    return chain(stills, *map(distinct_frames, videos))


def describe(greys: Iterable[Bytes], count: int) -> Bytes:
    """A seeded choice among the pictures' different descriptors."""
    sift = cv2.SIFT_create(MOST_PER_PICTURE)
    found = (sift.detectAndCompute(grey, None)[1] for grey in greys)
    rows = np.concatenate([some.astype(np.uint8) for some in found if some is not None])
    different: Bytes = np.unique(rows.view("V128")).view(np.uint8).reshape(-1, 128)
    if len(different) < count:
        sys.exit(f"The pictures have only {len(different)} descriptors of the {count} needed.")
    return different[np.random.default_rng(1).permutation(len(different))[:count]]


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    cv2.setNumThreads(1)
    data = test_data()
    photos = sorted((data / "photos").glob("*.JPEG"))
    videos = [video for folder in VIDEO_FOLDERS for video in sorted((data / folder).iterdir())]
    query_photos = photos[::QUERY_PHOTO_STEP]
    query_videos = [video for video in videos if video.stem in QUERY_VIDEOS]
    base_photos = [photo for photo in photos if photo not in query_photos]
    base_videos = [video for video in videos if video not in query_videos]
    describe(pictures(base_photos, base_videos), BASE_COUNT).tofile(sys.argv[1])
    describe(pictures(query_photos, query_videos), QUERY_COUNT).tofile(sys.argv[2])


if __name__ == "__main__":
    main()
