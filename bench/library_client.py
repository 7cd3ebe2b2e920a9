"""A library in a temporary folder, used through the command line."""

import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import SACCADE, Run, measure


@dataclass
class Library:
    folder: Path

    def add(self, paths: Sequence[Path], *options: object) -> Run:
        run = measure(SACCADE, "add", self.folder, *paths, *options, "--json")
        assert not run.json()["failed"], run.json()["warnings"]
        return run

    def search(self, query: Path, *options: object) -> Run:
        return measure(SACCADE, "search", self.folder, query, *options, "--json")

    def search_text(self, words: str) -> Run:
        return measure(SACCADE, "search", self.folder, "--text", words, "--json")

    def matches(self, query: Path, *options: object) -> list[Path]:
        return paths_found(self.search(query, *options))

    def dupes(self) -> Run:
        return measure(SACCADE, "dupes", self.folder, "--json")

    def ask(self, subcommand: str, *options: object) -> Any:
        return measure(SACCADE, "library", subcommand, self.folder, *options, "--json").json()

    def bytes(self) -> int:
        return sum(file.stat().st_size for file in self.folder.rglob("*") if file.is_file())


def paths_found(search: Run) -> list[Path]:
    return [Path(match["path"]) for match in search.json()["matches"]]


@contextlib.contextmanager
def new_library() -> Iterator[Library]:
    with tempfile.TemporaryDirectory() as scratch:
        yield Library(Path(scratch) / "library")
