"""Marking answers against the truth."""

import sys
from collections.abc import Set
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

Answer = TypeVar("Answer")
Figures = dict[str, float]


def note(*words: object) -> None:
    """Tells of a single mistake, apart from the results."""
    print(*(word.name if isinstance(word, Path) else word for word in words), file=sys.stderr)


@dataclass
class Marks:
    right: int = 0
    given: int = 0
    wanted: int = 0

    def add(self, given: Set[Answer], wanted: Set[Answer]) -> None:
        self.right += len(given & wanted)
        self.given += len(given)
        self.wanted += len(wanted)

    def add_first(self, given: Answer | None, acceptable: Set[Answer]) -> bool:
        """Marks a query by its first answer alone. False for a miss or a false match."""
        self.right += given in acceptable
        self.given += given is not None
        self.wanted += bool(acceptable)
        return given in acceptable or (given is None and not acceptable)

    @property
    def precision(self) -> float:
        return self.right / max(self.given, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.wanted, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.given + self.wanted, 1)

    def cells(self) -> list[str]:
        return [f"{self.precision:.3f} of {self.given}", f"{self.recall:.3f} of {self.wanted}"]

    def figures(self, name: str) -> Figures:
        return {f"{name}_precision": self.precision, f"{name}_recall": self.recall}
