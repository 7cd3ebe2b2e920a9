"""`saccade dupes` beside PDQ, by pairs of files, on a collection whose truth is known by construction."""

import itertools
import random
from collections.abc import Iterable
from pathlib import Path

import library_pdq as pdq
from harness import print_table
from library_client import new_library
from library_decoys import decoys
from library_footage import EDITS, originals
from library_marks import Figures, Marks, note

COPIES_OF_EACH = 4
Pair = tuple[Path, Path]


def true_groups(data: Path) -> list[list[Path]]:
    """Each starts with its original. A file that has no duplicate is a group of its own."""
    sources = originals(data)
    deck = [edit for turn in range(len(sources)) for edit in random.Random(turn).sample(list(EDITS), len(EDITS))]
    groups = []
    for source in sources:
        edits = list(dict.fromkeys(deck))[:COPIES_OF_EACH]
        for edit in edits:
            deck.remove(edit)
        groups.append([source.path, *map(source.edited, edits)])
    # The chair videos are one recording. Three have all its 673 frames; the fourth has the last 562, which is 84%.
    whole = ["chair-orig-22-sd-bar", "chair-22-sd-sepia-bar", "chair-22-with-large-logo-bar"]
    groups += [[data / f"copies/{name}.mp4" for name in names] for names in (whole, ["chair-19-sd-bar"])]
    return groups + [[decoy] for decoy in decoys(data, sources)]


def pairs_in(groups: Iterable[Iterable[Path]]) -> set[Pair]:
    return {pair for group in groups for pair in itertools.combinations(sorted(group), 2)}


def marked(found: set[Pair], truth: set[Pair]) -> Marks:
    marks = Marks()
    marks.add(found, truth)
    return marks


def pdq_pairs(files: list[Path], truth: set[Pair]) -> tuple[set[Pair], float]:
    """At the share of matching frames that gives PDQ its best F1 on this very collection."""
    hashes = dict(zip(files, pdq.hashes_in(pdq.run_hasher(files)), strict=True))
    shares = {(one, other): pdq.shared(hashes[one], hashes[other]) for one, other in pairs_in([files])}
    choices = [({pair for pair in shares if shares[pair] >= step / 20}, step / 20) for step in range(1, 21)]
    return max(choices, key=lambda choice: marked(choice[0], truth).f1)


def note_mistakes(found: list[list[Path]], groups: list[list[Path]]) -> None:
    true_group = {file: group[0] for group in groups for file in group}
    found_group = {file: group[0] for group in found for file in group}
    for group in found:
        if len({true_group[file] for file in group}) > 1:
            note("dupes: false group:", *sorted(group))
    for group in groups:
        parts: dict[Path, list[str]] = {}
        for file in group:
            parts.setdefault(found_group.get(file, file), []).append(file.name)
        if len(parts) > 1:
            note("dupes: split group:", " | ".join(map(" ".join, parts.values())))


def run(data: Path) -> Figures:
    groups = true_groups(data)
    files, truth = [file for group in groups for file in group], pairs_in(groups)
    with new_library() as library:
        library.add(files)
        found = [list(map(Path, group["paths"])) for group in library.dupes().json()["groups"]]
    note_mistakes(found, groups)
    baseline, share = pdq_pairs(files, truth)
    answers = [pairs_in(found), baseline]
    ours, theirs = (marked(pairs, truth) for pairs in answers)
    rows = [[f"duplicates among {len(files)} videos", "saccade", f"PDQ, {share:.0%} of frames"]]
    rows += map(list, zip(("precision, pairs", "recall, pairs"), ours.cells(), theirs.cells(), strict=True))
    for edit in EDITS:
        wanted = pairs_in([group[0], copy] for group in groups for copy in group if copy.match(f"*.{edit}.mp4"))
        rows.append([f"{edit}, with its original", *(f"{len(pairs & wanted)} of {len(wanted)}" for pairs in answers)])
    print_table(rows)
    return ours.figures("dupes") | theirs.figures("pdq_dupes")
