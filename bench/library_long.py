"""The memory that adding a film of almost twelve hours takes: alone, and again beside its own copy."""

import tempfile
from pathlib import Path

from harness import FFMPEG, looped, measure, print_table
from library_client import new_library
from library_marks import Figures

SECONDS = 43_000


def run(data: Path) -> Figures:
    # Fast cutting gives almost as many keyframes as any film can. Only thumbnails are kept, so a small picture will do.
    source, hurried = data / "shots/tears_of_steel_battle.webm", "setpts=PTS/2,fps=6,scale=192:108"
    with tempfile.TemporaryDirectory() as folder, new_library() as library:
        scene = Path(folder, "scene.mkv")
        measure(*FFMPEG, "-i", source, "-vf", hurried, "-t", 30, "-c:v", "mpeg4", "-q:v", 12, scene)
        film = library.add([looped(scene, SECONDS, Path(folder))])
        copy = library.add([looped(scene, SECONDS - 600, Path(folder))])
    runs = {"a film of 12 hours": film, "a shorter cut of it": copy}
    rows = [[name, f"{each.cpu_seconds:.0f}", f"{each.peak_mb:.0f}"] for name, each in runs.items()]
    print_table([["adding", "CPU s", "peak MB"], *rows])
    return {"long_film_peak_mb": film.peak_mb, "long_copy_peak_mb": copy.peak_mb}
