"""`saccade dupes`, by pairs of files, on a collection whose truth is known by construction."""

import itertools
import random
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from harness import print_table
from library_client import new_library
from library_decoys import decoys
from library_footage import EDITS, tuned_originals
from library_marks import Figures, Marks, note

COPIES_OF_EACH = 4
Pair = tuple[Path, Path]


def true_groups(data: Path) -> list[list[Path]]:
    """Each starts with its original. A file that has no duplicate is a group of its own."""
    sources = tuned_originals(data)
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


def groups_with_versions(result: Any) -> list[list[Path]]:
    """Files with the same pictures, whatever their subtitles."""
    groups = [set(group["paths"]) for group in result["groups"]]
    for version in result["versions"]:
        pair = {version["path"], version["of"]}
        groups = [group for group in groups if not group & pair] + [
            pair.union(*(each for each in groups if each & pair))
        ]
    return [sorted(map(Path, group)) for group in groups]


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
        found = groups_with_versions(library.dupes().json())
    note_mistakes(found, groups)
    pairs = pairs_in(found)
    marks = marked(pairs, truth)
    rows = [[f"duplicates among {len(files)} videos", ""]]
    rows += map(list, zip(("precision, pairs", "recall, pairs"), marks.cells(), strict=True))
    for edit in EDITS:
        wanted = pairs_in([group[0], copy] for group in groups for copy in group if copy.match(f"*.{edit}.mp4"))
        rows.append([f"{edit}, with its original", f"{len(pairs & wanted)} of {len(wanted)}"])
    print_table(rows)
    return marks.figures("dupes")
