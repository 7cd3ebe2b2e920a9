"""Splitting a video, or frames that the caller pushes, into shots."""

from __future__ import annotations

import os
import threading
from typing import TYPE_CHECKING, Any, Literal

from saccade import _arguments, _blocking, _native
from saccade._arguments import AnyPath, Seconds
from saccade._blocking import OnProgress
from saccade._picture import Picture, frame_of, gallery
from saccade._report import parsed, warn
from saccade._table import Table

if TYPE_CHECKING:
    from numpy.typing import NDArray

SHOT_COLUMNS = ("start", "end", "start_frame", "end_frame", "keyframe", "keyframe_time", "transition", "blank")


class Shots(Table):
    """A row for each shot, end to end. A shot's end is the next one's start. A notebook shows it as a storyboard."""

    def __init__(self, video: bytes, rows: list[tuple[Any, ...]], text: str, cancelled: bool) -> None:
        super().__init__(SHOT_COLUMNS, rows)
        self._video = video if b"://" in video else os.path.abspath(video)
        self.json = parsed(text)
        self.warnings: list[str] = self.json["warnings"]
        self.cancelled = cancelled
        """Whether `stop` was set, so that the shots may be of the video's start alone."""

    def keyframe(self, index: int, size: int = 1024) -> Picture:
        """That shot's most typical frame. `size` is its longer side."""
        return frame_of(
            self._video, self[index]["keyframe_time"], _arguments.site(), False, _arguments.whole(size, "size")
        )

    def _repr_html_(self) -> str:
        def caption(index: int, shot: dict[str, Any]) -> str:
            begins = f" · {shot['transition']}" if shot["transition"] else ""
            return f"{index}: {shot['start']:.2f} to {shot['end']:.2f} s{begins}"

        return gallery(
            ((self._video, shot["keyframe_time"], caption(i, shot)) for i, shot in enumerate(self)), len(self)
        )


def shots(
    video: AnyPath,
    *,
    sensitivity: float = 0.5,
    min_length: Seconds | None = None,
    start: Seconds | None = None,
    end: Seconds | None = None,
    images: AnyPath | None = None,
    clips: AnyPath | None = None,
    threads: int | None = None,
    progress: OnProgress | None = None,
    stop: threading.Event | None = None,
) -> Shots:
    """Splits a file or URL at its cuts, fades, dissolves and wipes, as `saccade shots` does.

    Args:
        sensitivity: From 0 to 1. More finds more boundaries.
        min_length: In seconds. Of two boundaries that are closer, the weaker is dropped.
        start: With `end`, the part to look at. Times and frames still count from the video's start.
        images: A folder for each shot's keyframe, as NAME-001.jpg.
        clips: A folder for each shot, cut on the exact frame and without loss.
        threads: As for `count`, like `progress` and `stop`.
    """
    source = _arguments.video(video)
    options = (
        _arguments.number(sensitivity, "sensitivity"),
        _arguments.seconds_if_any(min_length, "min_length"),
        _arguments.seconds_if_any(start, "start"),
        _arguments.seconds_if_any(end, "end"),
        _arguments.path(images),
        _arguments.path(clips),
    )
    found = Shots(
        source, *_blocking.run(lambda job: _native.shots(job, source, *options), [source], threads, progress, stop)
    )
    warn(found.warnings)
    return found


class ShotFinder:
    """Finds the shots in your frames, which are as for a `Counter`. Any thread may call it, and calls take turns."""

    def __init__(
        self,
        fps: float,
        *,
        channels: Literal["bgr", "rgb"] = "bgr",
        sensitivity: float = 0.5,
        min_length: Seconds | None = None,
    ) -> None:
        self._rgb = _arguments.is_rgb(channels)
        self._own = _native.ShotFinder(
            _arguments.number(fps, "fps"),
            _arguments.number(sensitivity, "sensitivity"),
            _arguments.seconds_if_any(min_length, "min_length"),
        )
        self._lock = threading.Lock()

    def push(self, frame: NDArray[Any], time: Seconds | None = None) -> Table:
        """Takes every frame in turn. Gives the shots that have become certain, about ten seconds after their ends."""
        pixels, at = _arguments.pixels(frame), _arguments.seconds_if_any(time, "time")
        with self._lock:
            return Table(SHOT_COLUMNS, self._own.push(pixels, self._rgb, at))

    def finish(self) -> Table:
        """Gives the rest. No frame may follow."""
        with self._lock:
            return Table(SHOT_COLUMNS, self._own.finish())
