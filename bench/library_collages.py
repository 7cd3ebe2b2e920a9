"""Any number of tiny synthetic videos, all different: pans over seeded collages of the photos."""

import functools
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from harness import FFMPEG
from library_media import CACHE, photos
from numpy.typing import NDArray

WIDTH, HEIGHT, RATE, SECONDS = 192, 108, 5, 4
PHOTO, TILE, COLUMNS, ROWS = 112, 56, 6, 3
IN_A_FOLDER = 100

Pixels = NDArray[np.uint8]


@functools.cache
def small_photos(data: Path) -> list[Pixels]:
    options = ["-s", f"{PHOTO}x{PHOTO}", "-pix_fmt", "rgb24", "-f", "rawvideo", "-"]
    pixels = (subprocess.check_output([*FFMPEG, "-i", str(photo), *options]) for photo in photos(data))
    return [np.frombuffer(each, np.uint8).reshape(PHOTO, PHOTO, 3) for each in pixels]


def frames_of(number: int, pictures: list[Pixels]) -> Iterator[Pixels]:
    chance = np.random.default_rng(number)

    def tile() -> Pixels:
        top, left = chance.integers(PHOTO - TILE, size=2)
        return np.rot90(
            pictures[chance.integers(len(pictures))][top : top + TILE, left : left + TILE], int(chance.integers(4))
        )

    collage = np.vstack([np.hstack([tile() for _ in range(COLUMNS)]) for _ in range(ROWS)])
    room = np.array([ROWS * TILE - HEIGHT, COLUMNS * TILE - WIDTH])
    start = chance.integers(room // 4) + chance.integers(2, size=2) * (room * 3 // 4)
    for top, left in np.linspace(start, room - start, RATE * SECONDS, dtype=int):
        yield collage[top : top + HEIGHT, left : left + WIDTH]


def write_folder(folder: Path, first: int, pictures: list[Pixels]) -> None:
    draft = folder.with_suffix(".part")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    command: list[object] = [
        *FFMPEG,
        "-f",
        "rawvideo",
        "-pix_fmt",
        "rgb24",
        "-s",
        f"{WIDTH}x{HEIGHT}",
        "-r",
        RATE,
        "-i",
        "-",
    ]
    command += ["-c:v", "mpeg4", "-q:v", 4, "-g", 600, "-force_key_frames", f"expr:not(mod(n,{RATE * SECONDS}))"]
    command += ["-f", "segment", "-segment_time", SECONDS, "-segment_time_delta", 0.01, "-reset_timestamps", 1]
    command += ["-segment_start_number", first, draft / "%06d.mp4"]
    with subprocess.Popen(list(map(str, command)), stdin=subprocess.PIPE) as encoder:
        assert encoder.stdin
        for number in range(first, first + IN_A_FOLDER):
            encoder.stdin.writelines(frame.tobytes() for frame in frames_of(number, pictures))
    assert encoder.returncode == 0 and len(list(draft.iterdir())) == IN_A_FOLDER
    draft.rename(folder)


def collage_folders(data: Path, videos: int) -> list[Path]:
    folders = {first: CACHE / f"collages/{first:06}" for first in range(0, videos, IN_A_FOLDER)}
    for first, folder in folders.items():
        if not folder.exists():
            write_folder(folder, first, small_photos(data))
    return list(folders.values())
