"""Traffic studies: a recording is tracked once, and then counted at any lines."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from typing import Literal

from saccade import _arguments, _blocking, _native
from saccade._arguments import AnyPath, Gates, Moment, Names, Points, Seconds
from saccade._blocking import OnProgress
from saccade._picture import Picture
from saccade._report import SPAN_COLUMNS, Report, warn
from saccade._table import Table

TURN_COLUMNS = ("code", "approach", "turn", "from", "to", "total")


class StudyCount(Report):
    """A report with turning movements, and the corrections of the review page."""

    def __init__(self, own: _native.StudyReport) -> None:
        super().__init__(*own.texts())
        self._own = own

    @property
    def turns(self) -> Table:
        return Table._of_records(TURN_COLUMNS, self.json["turns"])

    @property
    def turns_by_interval(self) -> Table:
        records = ({**span, **turn} for span in self.json["intervals"] for turn in span["turns"])
        return Table._of_records((*SPAN_COLUMNS, *TURN_COLUMNS), records)

    @property
    def peak_hours(self) -> Table:
        return Table._of_records(("period", *SPAN_COLUMNS[:3], "volume", "factor"), self.json["peak_hours"])

    def save(self, file: AnyPath) -> None:
        """As its name ends: a workbook (.xlsx), a report (.pdf), or volumes for Synchro (.csv)."""
        self._own.write(_arguments.path(file))


class Study:
    """Analyses what the file `tracks` lacks of the videos, as `saccade study` does. Any threads may use it at once.

    `videos` are files or folders, which make one recording. Without them it has those of last time, which need not be
    there. `in_order` lays them end to end, whatever their dates. The other arguments are those of `count`, but `stop`
    raises Cancelled. What had been analysed by then is kept.
    """

    def __init__(
        self,
        tracks: AnyPath,
        videos: AnyPath | Iterable[AnyPath] = (),
        *,
        start_time: Moment | None = None,
        in_order: bool = False,
        model: AnyPath | None = None,
        confidence: float | None = None,
        accuracy: float | None = None,
        fixed: str | None = None,
        threads: int | None = None,
        progress: OnProgress | None = None,
        stop: threading.Event | None = None,
    ) -> None:
        file, names = _arguments.path(tracks), _arguments.paths(videos)
        options = (
            _arguments.moment(start_time),
            bool(in_order),
            _arguments.detection(model, confidence, accuracy, fixed),
        )
        self._own = _blocking.run(lambda job: _native.Study(job, file, names, *options), names, threads, progress, stop)

    def count(
        self,
        lines: Gates | None = None,
        *,
        zones: Gates | None = None,
        classes: Names | None = None,
        ground: Points | None = None,
        ground_size: tuple[float, float] | None = None,
        speed_limit: float | None = None,
        interval: Seconds | None = None,
        grouping: Literal["own", "fhwa", "uk"] | None = None,
        drive: Literal["right", "left"] | None = None,
        north: float | None = None,
        title: str | None = None,
    ) -> StudyCount:
        """Counts the stored tracks, without decoding. What is left out is as the review page saved it.

        `north` is in degrees clockwise from the picture's up.
        """
        own = self._own.count(
            _arguments.site(lines, zones, ground, ground_size, speed_limit),
            _arguments.names(classes, "classes"),
            _arguments.seconds_if_any(interval, "interval"),
            _arguments.text(grouping, "grouping"),
            _arguments.text(drive, "drive"),
            _arguments.number_if_any(north, "north"),
            _arguments.text(title, "title"),
        )
        result = StudyCount(own)
        warn(result.warnings)
        return result

    def propose_lines(self) -> dict[str, tuple[float, float, float, float]]:
        """One across each road by which the traffic comes and goes, for `count`. Empty if there are too few paths."""
        return dict(self._own.propose_lines())

    def still(self) -> Picture | None:
        """The scene."""
        jpeg = self._own.still()
        return Picture(jpeg) if jpeg else None
