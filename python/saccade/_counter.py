"""Counting in frames that the caller pushes."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from saccade import _arguments, _blocking, _native
from saccade._arguments import AnyPath, Gates, Moment, Names, Points, Seconds
from saccade._counting import Count
from saccade._picture import Picture
from saccade._report import EVENT_COLUMNS, LINE_COLUMNS, TRACK_COLUMNS, warn
from saccade._table import Table

if TYPE_CHECKING:
    import supervision
    from numpy.typing import NDArray


class Update(NamedTuple):
    """What a Counter has made of one frame."""

    time: float  # from the first frame
    analysed: bool  # whether the detector ran; if not, the boxes are carried on from earlier frames
    tracks: Table  # the objects in this frame, in its pixels
    events: Table  # those that have become certain, each a little after its own time

    def __repr__(self) -> str:
        return f"<saccade.Update at {self.time:.3f} s: {len(self.tracks)} tracks, {len(self.events)} events>"

    def to_detections(self) -> supervision.Detections:
        """The tracks, for supervision's annotators."""
        import numpy as np
        import supervision

        tracks = self.tracks
        return supervision.Detections(
            xyxy=np.array([tracks[edge] for edge in ("left", "top", "right", "bottom")], np.float32).T.copy(),
            confidence=np.array(tracks["score"], np.float32),
            class_id=np.array(tracks["class_id"], int),
            tracker_id=np.array(tracks["track"], int),
            data={"class_name": np.array(tracks["class"], str)},
        )


class Counter:
    """Finds, tracks and counts objects in your frames. Any thread may call it, and calls take turns.

    `fps` is the rate at which frames come, and `channels` their order of colours, which is OpenCV's by default.
    `threads` is for the detector. The other arguments are those of `count`.
    """

    def __init__(
        self,
        lines: Gates | None = None,
        *,
        fps: float,
        channels: Literal["bgr", "rgb"] = "bgr",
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
        threads: int = 1,
    ) -> None:
        site = _arguments.site(lines, zones, ground, ground_size, speed_limit)
        detection = _arguments.detection(model, confidence, accuracy, fixed)
        bins = _arguments.seconds(interval, "interval"), _arguments.moment(start_time)
        settings = _native.CountSettings(
            site, _arguments.names(classes, "classes"), detection, bool(whole_frame), *bins
        )
        rate = _arguments.number(fps, "fps")
        self._rgb = _arguments.is_rgb(channels)
        self._own = _blocking.run(lambda job: _native.Counter(job, settings, rate), threads=threads)
        self._events: list[tuple[Any, ...]] = []
        self._lock = threading.Lock()

    def push(self, frame: NDArray[Any], time: Seconds | None = None) -> Update:
        """Takes the next frame, which is read in place and may be changed as soon as this returns.

        It is an array of uint8 with any strides: grey, or with three or four channels last. `time` is in seconds by
        any clock, and must rise. Without it, frames are taken to come at `fps`.
        """
        pixels, at = _arguments.pixels(frame), _arguments.seconds_if_any(time, "time")
        with self._lock:
            return self._noted(*self._own.push(pixels, self._rgb, at))

    def wants(self, time: Seconds | None = None) -> bool:
        """Whether the next frame's pixels would be read. If not, `skip` saves you making them."""
        with self._lock:
            return self._own.wants(_arguments.seconds_if_any(time, "time"))

    def skip(self, time: Seconds | None = None) -> Update:
        """Lets a frame go by."""
        with self._lock:
            return self._noted(*self._own.skip(_arguments.seconds_if_any(time, "time")))

    @property
    def lines(self) -> Table:
        """Each line's totals so far."""
        with self._lock:
            return Table(LINE_COLUMNS, self._own.lines())

    def result(self) -> Count:
        """All that has been counted so far."""
        with self._lock:
            events = sorted(self._events, key=lambda event: event[0])
            return Count(self._own.report(), Table(EVENT_COLUMNS, events), None, False)

    def finish(self) -> Count:
        """Ends every track, which counts those that had only just crossed. No frame may follow."""
        with self._lock:
            self._events += self._own.finish()
        result = self.result()
        warn(result.warnings)
        return result

    def draw(self, frame: NDArray[Any]) -> Picture:
        """The frame that was pushed last, with its boxes, the lines and the counts."""
        with self._lock:
            return Picture(self._own.draw(_arguments.pixels(frame), self._rgb))

    def _noted(
        self, time: float, analysed: bool, tracks: list[tuple[Any, ...]], events: list[tuple[Any, ...]]
    ) -> Update:
        self._events += events
        return Update(time, analysed, Table(TRACK_COLUMNS, tracks), Table(EVENT_COLUMNS, events))
