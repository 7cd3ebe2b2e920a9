"""Search and duplicates on footage that the library was not tuned on, beside DINOv2 with alignment in time."""

import csv
import itertools
import random
from pathlib import Path

import library_dino as dino
from harness import print_table
from library_client import new_library
from library_dupes import groups_with_versions, marked, pairs_in
from library_footage import EDITS, SECONDS, Original, originals
from library_marks import Figures, Marks, note
from library_media import duration_of, render

QUERY_SECONDS, EDITS_OF_EACH = 6, 3


def unseen_originals(data: Path) -> list[Original]:
    """Most are of fixed cameras, of which several stretches look much alike."""
    return originals([clip for clip in sorted((data / "cameras").iterdir()) if duration_of(clip) >= SECONDS], 2)


def queries(data: Path, sources: list[Original]) -> dict[str, dict[Path, Path]]:
    """For the usual edits and the hard ones: each query, with its original."""
    found: dict[str, dict[Path, Path]] = {}
    for kind, table in (("usual", "edits.tsv"), ("hard", "hard_edits.tsv")):
        edits = itertools.cycle(csv.DictReader((data / table).read_text().splitlines(), delimiter="\t"))
        found[kind] = {}
        for source in sources:
            for edit in itertools.islice(edits, EDITS_OF_EACH):
                graph = f"trim=2:{2 + QUERY_SECONDS},setpts=PTS-STARTPTS,{edit['filter']}"
                found[kind][render(f"unseen/{source.name}.{edit['edit']}.mp4", [source.path], graph)] = source.path
    return found


def best_threshold(answers: list[tuple[float, Path, set[Path]]]) -> Marks:
    """Each answer has its score, and the right ones. The rival gets the threshold that suits it best on these."""

    def marks_at(least: float) -> Marks:
        marks = Marks()
        for score, first, right in answers:
            marks.add_first(first if score >= least else None, right)
        return marks

    return max((marks_at(score) for score, _, _ in answers), key=lambda marks: marks.f1)


def compare_searches(data: Path, sources: list[Original]) -> tuple[list[list[str]], Figures]:
    stored = [source.path for number, source in enumerate(sources) if number % 4 != 3]
    asked = queries(data, sources)
    vectors = dino.describe([*stored, *asked["usual"], *asked["hard"]])
    rows = []
    figures: Figures = {}
    with new_library() as library:
        library.add(stored)
        for kind, sources_of in asked.items():
            ours, answers = Marks(), []
            for query, source in sources_of.items():
                right, first = {source} & set(stored), next(iter(library.matches(query)), None)
                if not ours.add_first(first, right):
                    note("unseen:", query, *(["falsely matches", first] if first else ["is missed"]))
                answers.append((*max((dino.alignment(vectors[query], vectors[file]), file) for file in stored), right))
            theirs = best_threshold(answers)
            rows.append([f"search, {kind} edits", *ours.cells(), *theirs.cells()])
            figures |= ours.figures(f"unseen_{kind}") | theirs.figures(f"dino_{kind}")
    return rows, figures


def compare_duplicates(sources: list[Original]) -> tuple[list[str], Figures]:
    groups = [[each.path, *map(each.edited, random.Random(each.name).sample(list(EDITS), 2))] for each in sources]
    files, truth = [file for group in groups for file in group], pairs_in(groups)
    with new_library() as library:
        library.add(files)
        ours = marked(pairs_in(groups_with_versions(library.dupes().json())), truth)
    vectors = dino.describe(files)
    scores = {
        (a, b): min(dino.alignment(vectors[a], vectors[b]), dino.alignment(vectors[b], vectors[a]))
        for a, b in pairs_in([files])
    }
    choices = (marked({pair for pair in scores if scores[pair] >= scores[least]}, truth) for least in truth)
    theirs = max(choices, key=lambda marks: marks.f1)
    row = [f"pairs of duplicates among {len(files)} videos", *ours.cells(), *theirs.cells()]
    return row, ours.figures("unseen_dupes") | theirs.figures("dino_dupes")


def run(data: Path) -> Figures:
    sources = unseen_originals(data)
    rows, figures = compare_searches(data, sources)
    row, more = compare_duplicates(sources)
    print_table([["unseen footage", "saccade: precision", "recall", "DINOv2: precision", "recall"], *rows, row])
    return figures | more
