"""Counting in a file or a stream that Saccade reads itself."""

from __future__ import annotations

import threading

from saccade import _arguments, _blocking, _native
from saccade._arguments import AnyPath, Gates, Moment, Names, Points, Seconds
from saccade._blocking import OnProgress
from saccade._picture import Picture, frame_of
from saccade._report import EVENT_COLUMNS, TRACK_COLUMNS, Report, warn
from saccade._table import Table


class Count(Report):
    """A report, with the events that it sums up."""

    def __init__(self, texts: tuple[str, str], events: Table, tracks: Table | None, cancelled: bool) -> None:
        super().__init__(*texts)
        self.events = events
        """Crossings, zone visits, movements and speeds, in order of time."""
        self.cancelled = cancelled
        """Whether `stop` was set, so that all this may be of the video's start alone."""
        self._tracks = tracks

    @property
    def tracks(self) -> Table:
        """Each object's box, in pixels, in the frames that were analysed."""
        if self._tracks is None:
            raise AttributeError("tracks are kept only by saccade.count(..., tracks=True)")
        return self._tracks


def count(
    video: AnyPath,
    lines: Gates | None = None,
    *,
    zones: Gates | None = None,
    classes: Names | None = None,
    ground: Points | None = None,
    ground_size: tuple[float, float] | None = None,
    speed_limit: float | None = None,
    interval: Seconds = 900,
    start_time: Moment | None = None,
    model: AnyPath | None = None,
    confidence: float | None = None,
    accuracy: float | None = None,
    fixed: str | None = None,
    whole_frame: bool = False,
    tracks: bool = False,
    annotate: AnyPath | None = None,
    mot: AnyPath | None = None,
    threads: int | None = None,
    progress: OnProgress | None = None,
    stop: threading.Event | None = None,
) -> Count:
    """Counts what crosses lines and enters zones in a file or URL, as `saccade count` does.

    Args:
        lines: One line as (x1, y1, x2, y2), from 0 to 1; or a list of them, or a dict by name.
        zones: One polygon as [(x, y), ...]; or a list of them, or a dict by name.
        classes: Such as "vehicle" or ["car", "bus"]. By default people, bicycles and vehicles.
        ground: For speeds, the corners of a rectangle on flat ground. Its sides, `ground_size`, are in metres, and
            `speed_limit` is in km/h.
        interval: The length of the result's `intervals`, in seconds. `start_time` dates them.
        model: A name from the catalogue, or an ONNX file. By default the built-in detector.
        confidence: The least score that starts a track. By default the model's own.
        accuracy: From 0 to 1, and 0.9 by default. More costs more.
        fixed: A resolution and rate such as "360p@5". By default both are chosen every second.
        whole_frame: Track everywhere, and not only around the lines and zones.
        tracks: Keep the boxes, as the result's `tracks`.
        annotate: An MP4 to write, with boxes and counts. `mot` is a file for MOTChallenge rows.
        threads: By default one for each core.
        progress: Is given a `Progress` up to ten times a second, on the calling thread.
        stop: Setting it ends the count with what it has so far.
    """
    source, outputs = _arguments.video(video), (_arguments.path(annotate), _arguments.path(mot))
    settings = _native.CountSettings(
        _arguments.site(lines, zones, ground, ground_size, speed_limit),
        _arguments.names(classes, "classes"),
        _arguments.detection(model, confidence, accuracy, fixed),
        bool(whole_frame),
        _arguments.seconds(interval, "interval"),
        _arguments.moment(start_time),
    )
    texts, events, boxes, cancelled = _blocking.run(
        lambda job: _native.count(job, source, settings, bool(tracks), *outputs), [source], threads, progress, stop
    )
    result = Count(texts, Table(EVENT_COLUMNS, events), Table(TRACK_COLUMNS, boxes) if tracks else None, cancelled)
    warn(result.warnings)
    return result


def preview(
    video: AnyPath,
    lines: Gates | None = None,
    *,
    zones: Gates | None = None,
    time: Seconds = 0,
    grid: bool = True,
    size: int = 1024,
) -> Picture:
    """The frame at `time` with the lines and zones, and a grid of coordinates. `size` is its longer side."""
    at, side = _arguments.seconds(time, "time"), _arguments.whole(size, "size")
    return frame_of(_arguments.video(video), at, _arguments.site(lines, zones), bool(grid), side)
