"""The figures that a count and a study have in common."""

from __future__ import annotations

import json
import sys
import warnings
from collections.abc import Iterable
from typing import Any

from saccade._table import Table, escaped

LINE_COLUMNS = ("name", "forward", "backward", "total")
EVENT_COLUMNS = (
    "time",
    "event",
    "track",
    "class",
    "class_id",
    "place",
    "direction",
    "exit",
    "dwell",
    "speed_kmh",
    "speed_spread_kmh",
)
TRACK_COLUMNS = ("time", "track", "class", "class_id", "score", "left", "top", "right", "bottom", "estimated")
SPAN_COLUMNS = ("start", "end", "start_clock", "complete")


class VideoWarning(UserWarning):
    """A file is damaged, or a result may be wrong. Each is also in its result's `warnings`."""


def warn(messages: Iterable[str]) -> None:
    """As from the first caller outside the package."""
    level = 1
    while sys._getframe(level - 1).f_globals.get("__package__") == __package__:
        level += 1
    for message in messages:
        warnings.warn(message, VideoWarning, stacklevel=level)


def parsed(text: str) -> dict[str, Any]:
    result: dict[str, Any] = json.loads(text)
    return result


class Report:
    """Totals, as tables. `json` has all that the command's `--json` prints, and `print` gives its summary."""

    def __init__(self, summary: str, text: str) -> None:
        self.summary = summary
        self.json = parsed(text)
        self.warnings: list[str] = self.json["warnings"]

    @property
    def forward(self) -> int:
        """Crossings of all the lines. Forward is down, for a line drawn from left to right."""
        return sum(self.lines["forward"])

    @property
    def backward(self) -> int:
        return sum(self.lines["backward"])

    @property
    def total(self) -> int:
        """Crossings of all the lines, both ways. With no line, the number of moving objects."""
        return self.forward + self.backward if self.json["lines"] else int(self.json["objects"]["total"])

    @property
    def lines(self) -> Table:
        return Table._of_records(LINE_COLUMNS, self.json["lines"])

    @property
    def classes(self) -> Table:
        """A row for each class that crossed each line."""
        return Table._of_records(
            ("line", "class", *LINE_COLUMNS[1:]),
            (
                {"line": line["name"], "class": name, **counts}
                for line in self.json["lines"]
                for name, counts in line["classes"].items()
            ),
        )

    @property
    def zones(self) -> Table:
        columns = ("name", "entries", "max_occupancy", "mean_occupancy", "mean_dwell", "max_dwell")
        return Table._of_records(columns, self.json["zones"])

    @property
    def movements(self) -> Table:
        """From the first line or zone that objects met, to the last."""
        return Table._of_records(("from", "to", "total"), self.json["movements"])

    @property
    def intervals(self) -> Table:
        """A row for each line in each interval."""
        return Table._of_records(
            (*SPAN_COLUMNS, "line", *LINE_COLUMNS[1:]),
            ({**span, **line, "line": line["name"]} for span in self.json["intervals"] for line in span["lines"]),
        )

    def __repr__(self) -> str:
        return self.summary.rstrip()

    def _repr_html_(self) -> str:
        tables = (table._repr_html_() for table in (self.lines, self.classes, self.zones, self.movements) if table)
        notes = (f"<p><b>Warning:</b> {escaped(warning)}</p>" for warning in self.warnings)
        return ("".join(tables) or f"<pre>{escaped(self)}</pre>") + "".join(notes)
