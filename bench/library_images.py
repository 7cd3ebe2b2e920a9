"""Finding edited photos, with each descriptor and with PDQ."""

import random
import statistics
from dataclasses import dataclass
from pathlib import Path

import library_pdq as pdq
import numpy as np
from harness import SACCADE, measure, print_table
from library_client import new_library, paths_found
from library_footage import LOGO
from library_marks import Figures, note
from library_media import photos, render_many, unseen_photos

PRESENT, ABSENT = 60, 20
NEURAL = "dinov2-small"
NEURAL_STRIDE = 5  # it is slow, so it is asked about only every fifth of those photos

EDITS = {
    "shrunk": "scale=iw*0.4:-1",
    "jpeg_20": "null",
    "grey": "hue=s=0",
    "brighter": "lutyuv=y='clip(val*1.2+20,0,255)'",
    "crop_80": "crop=iw*0.8:ih*0.8",
    "corner_crop": "crop=iw*0.8:ih*0.8:0:ih*0.03",
    "border": "pad=iw*1.2:ih*1.2:(ow-iw)/2:(oh-ih)/2:white",
    "caption": "drawtext=text='WHEN IT FINALLY WORKS':x=(w-tw)/2:y=h*0.82:fontsize=w/14:fontcolor=white:borderw=2",
    "logo": LOGO,
    "mirror": "hflip",
    "blur": "gblur=sigma=2.5",
    "rotated_5": "rotate=5*PI/180",
    "quarter_turn": "transpose=clock",
}
# FFmpeg scales MPEG's table, and 17 makes the steps about those of libjpeg's quality 20.
QUANTISERS = {edit: 17 if edit == "jpeg_20" else 4 for edit in EDITS}


@dataclass(frozen=True)
class Query:
    path: Path
    edit: str
    source: Path | None  # None if the photo is not in the library


@dataclass
class Answers:
    first: dict[Query, Path | None]
    add_seconds: float
    search_seconds: float | None = None

    def found(self, edit: str | None = None) -> list[bool]:
        return [
            path == query.source for query, path in self.first.items() if query.source and edit in (None, query.edit)
        ]

    def false(self, edit: str | None = None) -> list[bool]:
        return [bool(path) for query, path in self.first.items() if not query.source and edit in (None, query.edit)]

    def only(self, queries: list[Query]) -> "Answers":
        return Answers({query: self.first[query] for query in queries}, self.add_seconds, self.search_seconds)


def queries_from(photo: Path, present: bool) -> list[Query]:
    outputs = {
        f"photos/{photo.stem}.{edit}.jpg": ["-vf", f"format=yuvj444p,{graph},format=yuvj420p", "-q:v", QUANTISERS[edit]]
        for edit, graph in EDITS.items()
    }
    files = render_many(["-i", photo], outputs)
    return [Query(file, edit, photo if present else None) for file, edit in zip(files, EDITS, strict=True)]


def ask_saccade(descriptor: str, stored: list[Path], queries: list[Query]) -> Answers:
    with new_library() as library:
        adding = library.add(stored, "--descriptor", descriptor)
        searches = {query: library.search(query.path) for query in queries}
    first = {query: next(iter(paths_found(search)), None) for query, search in searches.items()}
    for query, path in first.items():
        if path != query.source:
            note(f"images, {descriptor}:", query.path, *(["falsely matches", path] if path else ["is missed"]))
    return Answers(first, adding.cpu_seconds, statistics.median(search.cpu_seconds for search in searches.values()))


def ask_pdq(stored: list[Path], queries: list[Query]) -> Answers:
    adding = pdq.run_hasher(stored)
    known = np.concatenate(pdq.hashes_in(adding, least_quality=0))
    asked = pdq.hashes_in(pdq.run_hasher([query.path for query in queries]), least_quality=0)
    first = {}
    for query, hashes in zip(queries, asked, strict=True):
        [bits] = pdq.distances(hashes, known)
        first[query] = stored[bits.argmin()] if bits.min() <= pdq.MOST_BITS_APART else None
    return Answers(first, adding.cpu_seconds)


def print_answers(columns: dict[str, Answers], stored: int) -> None:
    rows = [[f"among {stored} photos: found first, and false matches", *columns]]
    for edit in [*EDITS, None]:
        marks = [(answers.found(edit), answers.false(edit)) for answers in columns.values()]
        rows.append([edit or "all", *(f"{sum(hit)}/{len(hit)}, {sum(false)}/{len(false)}" for hit, false in marks)])
    rows.append(["CPU ms to add one", *(f"{1000 * each.add_seconds / stored:.0f}" for each in columns.values())])
    times = [each.search_seconds for each in columns.values()]
    rows.append(["CPU ms to search", *(f"{1000 * seconds:.0f}" if seconds else "" for seconds in times)])
    print_table(rows)


def run(data: Path, neural: bool = True) -> Figures:
    chosen = random.Random(1).sample(unseen_photos(data), PRESENT + ABSENT)
    stored = [photo for photo in photos(data) if photo not in chosen[PRESENT:]]
    by_photo = [queries_from(photo, photo in stored) for photo in chosen]
    queries = [query for edits in by_photo for query in edits]
    columns = {"sift": ask_saccade("sift", stored, queries), "pdq": ask_pdq(stored, queries)}
    if neural:
        few = [query for edits in by_photo[::NEURAL_STRIDE] for query in edits]
        measure(SACCADE, "models", "pull", NEURAL)
        columns |= {"sift_subset": columns["sift"].only(few), "dinov2_subset": ask_saccade(NEURAL, stored, few)}
    print_answers(columns, len(stored))
    figures = {}
    for name, answers in columns.items():
        prefix = "image" if name == "sift" else f"{name}_image"
        figures[f"{prefix}_recall"] = statistics.fmean(answers.found())
        figures[f"{prefix}_false_matches"] = statistics.fmean(answers.false())
        figures[f"{prefix}_add_ms"] = 1000 * answers.add_seconds / len(stored)
    return figures
