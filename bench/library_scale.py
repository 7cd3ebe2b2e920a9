"""Time and memory with many synthetic videos, and with a tenth as many."""

import itertools
import random
import shutil
import statistics
import tempfile
from pathlib import Path

from harness import Run, print_table
from library_client import Library, new_library, paths_found
from library_collages import collage_folders
from library_footage import centre_crop, stretch
from library_marks import Figures, Marks, note
from library_media import photos, render

QUERIES, ROUNDS = 40, 3


def query_from(video: Path) -> Path:
    graph = f"{stretch(1, 3.4)},{centre_crop(0.9)},scale=256:-2"
    return render(f"collage_queries/{video.name}", [video], graph, ("-c:v", "mpeg4", "-q:v", 8))


def measure_size(library: Library, adds: list[Run], sources: dict[Path, Path]) -> Figures:
    marks, searches = Marks(), []
    for query, source in sources.items():
        searches.append(min((library.search(query) for _ in range(ROUNDS)), key=lambda run: run.wall_seconds))
        first = next(iter(paths_found(searches[-1])), None)
        if not marks.add_first(first, {source}):
            note("scale: a clip of", source, "finds", first)
    dupes = library.dupes()
    for group in dupes.json()["groups"]:
        note("scale: false group:", *map(Path, group["paths"]))
    return {
        "add_seconds": sum(add.wall_seconds for add in adds),
        "add_cpu_seconds": sum(add.cpu_seconds for add in adds),
        "add_peak_mb": max(add.peak_mb for add in adds),
        "search_ms": 1000 * statistics.median(search.wall_seconds for search in searches),
        "search_cpu_ms": 1000 * statistics.median(search.cpu_seconds for search in searches),
        "search_peak_mb": max(search.peak_mb for search in searches),
        "recall": marks.recall,
        "dupes_ms": 1000 * dupes.wall_seconds,
        "dupes_peak_mb": dupes.peak_mb,
        "false_groups": len(dupes.json()["groups"]),
        "keyframes": library.ask("info")["keyframes"],
        "library_mb": library.bytes() / 1e6,
    }


def run(data: Path, videos: int) -> Figures:
    folders = collage_folders(data, videos)
    tenth = len(folders) // 10
    early = sorted(video for folder in folders[:tenth] for video in folder.iterdir())
    sources = {query_from(video): video for video in random.Random(1).sample(early, QUERIES)}
    with new_library() as library:
        adds = [library.add(folders[:tenth])]
        small = measure_size(library, adds, sources)
        adds.append(library.add(folders[tenth:]))
        large = measure_size(library, adds, sources)
    rows = [[name.replace("_", " "), f"{round(small[name], 2):g}", f"{round(large[name], 2):g}"] for name in large]
    print_table([["synthetic videos", str(len(early)), str(videos)], *rows])
    growth = large["search_ms"] / small["search_ms"]
    return {"query_growth_10x": growth, "scale_videos": videos} | {f"scale_{name}": large[name] for name in large}


def rescan(data: Path, files: int = 100_000) -> Figures:
    """`add` on a folder in which nothing has changed. The files are many names of 300 photos."""
    with tempfile.TemporaryDirectory() as scratch, new_library() as library:
        own = [Path(shutil.copy(photo, scratch)) for photo in photos(data)]
        for number, photo in zip(range(files), itertools.cycle(own), strict=False):
            (folder := Path(scratch, "roll", f"{number // 1000:03}")).mkdir(parents=True, exist_ok=True)
            (folder / f"IMG_{number:06}.jpg").hardlink_to(photo)
        library.add([Path(scratch, "roll")])
        again = min((library.add([]) for _ in range(ROUNDS)), key=lambda run: run.wall_seconds)
    assert again.json()["unchanged"] == files
    print_table(
        [["unchanged files", "seconds", "peak MB"], [str(files), f"{again.wall_seconds:.1f}", f"{again.peak_mb:.0f}"]]
    )
    return {"rescan_seconds": again.wall_seconds, "rescan_peak_mb": again.peak_mb}
