"""Finding copies, clips and duplicates in a collection."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from saccade import _arguments, _blocking, _native
from saccade._arguments import AnyPath, Names
from saccade._blocking import OnProgress
from saccade._picture import gallery
from saccade._report import parsed, warn
from saccade._table import Table


class Added(NamedTuple):
    """Numbers of files."""

    added: int
    duplicates: int  # of those that were there
    unchanged: int
    failed: int  # each has a warning
    cancelled: bool  # what was added stays, and the next `add` does the rest
    warnings: list[str]


class Matches(Table):
    """The best first, each with the longest span that it shares with the query. A notebook shows their pictures."""

    def __init__(self, rows: list[tuple[Any, ...]], text: str) -> None:
        super().__init__(("path", "score", "start", "end", "query_start", "query_end"), rows)
        self.json = parsed(text)
        self.warnings: list[str] = self.json["warnings"]

    def _repr_html_(self) -> str:
        def card(match: dict[str, Any]) -> tuple[bytes, float, str]:
            caption = f"{match['path']} at {match['start']:.1f} s · score {match['score']:.2f}"
            return os.fsencode(match["path"]), max(0, match["start"] + match["end"]) / 2, caption

        return gallery(map(card, self), len(self)) if self else "<p>No match</p>"


class Duplicates(Table):
    """A row for each file of each group. Its action is "keep", "spare" if a kept file provably has all that it has,
    or else "review"."""

    def __init__(self, groups: list[list[tuple[Any, ...]]], text: str) -> None:
        rows = ((index, *file) for index, group in enumerate(groups) for file in group)
        super().__init__(("group", "path", "action", "bytes"), rows)
        self.json = parsed(text)
        self.warnings: list[str] = self.json["warnings"]


class Library:
    """The folder that `saccade add` makes. Any threads and processes of one computer may use it at once.

    `threads`, and each call's `progress` and `stop`, are as for `count`.
    """

    def __init__(self, folder: AnyPath, *, threads: int | None = None) -> None:
        if not os.fspath(folder):
            raise ValueError("the library's folder has no name")
        self._folder = os.path.abspath(_arguments.path(folder))
        self._threads = threads

    def add(
        self,
        paths: AnyPath | Iterable[AnyPath] = (),
        *,
        tags: Names | None = None,
        faces: bool = False,
        subjects: bool = False,
        progress: OnProgress | None = None,
        stop: threading.Event | None = None,
    ) -> Added:
        """Adds files and folders, and makes the library if need be. With none, it looks again at those it was given.

        `faces` is for searching by people, and `subjects` for searching in words. Each downloads a model.
        """
        names = _arguments.paths(paths)
        options = _arguments.names(tags, "tags"), bool(faces), bool(subjects)
        added = Added(
            *_blocking.run(
                lambda job: _native.add(job, self._folder, names, *options), names, self._threads, progress, stop
            )
        )
        warn(added.warnings)
        return added

    def search(
        self,
        query: AnyPath | None = None,
        *,
        text: str | None = None,
        tags: Names | None = None,
        mode: Literal["copy", "duplicate", "similar", "people", "360", "sound"] = "copy",
        limit: int = 20,
        progress: OnProgress | None = None,
        stop: threading.Event | None = None,
    ) -> Matches:
        """Finds the files that share footage with a video or picture, show the `text`, and have all the `tags`."""
        name = b"" if query is None else _arguments.video(query)
        options = (
            _arguments.text(mode, "mode"),
            _arguments.text(text, "text"),
            _arguments.names(tags, "tags"),
            _arguments.whole(limit, "limit"),
        )
        inputs = [self._folder, name] if name else [self._folder]
        found = Matches(
            *_blocking.run(
                lambda job: _native.search(job, self._folder, name, *options), inputs, self._threads, progress, stop
            )
        )
        warn(found.warnings)
        return found

    def duplicates(self, *, progress: OnProgress | None = None, stop: threading.Event | None = None) -> Duplicates:
        """Lists them, and moves nothing."""
        found = Duplicates(
            *_blocking.run(
                lambda job: _native.duplicates(job, self._folder), [self._folder], self._threads, progress, stop
            )
        )
        warn(found.warnings)
        return found

    def __repr__(self) -> str:
        return f"saccade.Library({os.fsdecode(self._folder)!r})"
