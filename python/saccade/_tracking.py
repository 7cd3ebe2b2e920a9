"""Tracking and counting another detector's boxes, in supervision's Detections or in arrays."""

from __future__ import annotations

import collections
import threading
from typing import TYPE_CHECKING, Any, TypeVar

from saccade import _arguments, _native
from saccade._arguments import Points, Seconds
from saccade._report import EVENT_COLUMNS
from saccade._table import Table

if TYPE_CHECKING:
    import numpy as np
    import supervision
    from numpy.typing import ArrayLike, NDArray

Detections = TypeVar("Detections", bound="supervision.Detections")
NO_CLASS = -1


def _column(values: ArrayLike | None, kind: type, count: int, otherwise: object, what: str) -> list[Any]:
    import numpy as np

    if values is None:
        return [otherwise] * count
    array: NDArray[Any] = np.asarray(values).astype(kind)
    if array.shape != (count,):
        raise ValueError(f"{what} has the shape {array.shape}, but there are {count} boxes")
    return list(array.tolist())


def _boxes(
    xyxy: ArrayLike, confidence: ArrayLike | None, class_id: ArrayLike | None, class_name: ArrayLike | None
) -> tuple[_native.Boxes, int]:
    import numpy as np

    boxes = np.asarray(xyxy, float)
    if boxes.size == 0:
        return _native.Boxes([], [], [], []), 0
    if boxes.ndim != 2 or boxes.shape[1] != 4:
        raise ValueError(f"the boxes have the shape {boxes.shape}, not (count, 4)")
    count = len(boxes)
    return _native.Boxes(
        boxes.tolist(),
        _column(confidence, float, count, 1.0, "confidence"),
        _column(class_id, np.int32, count, NO_CLASS, "class_id"),
        _column(class_name, str, count, "", "class_name"),
    ), count


def _fields(detections: Any) -> tuple[Any, Any, Any, Any]:
    if not hasattr(detections, "xyxy"):
        raise TypeError(
            f"expected supervision's Detections, not {type(detections).__name__}; Tracker.link takes arrays"
        )
    return detections.xyxy, detections.confidence, detections.class_id, detections.data.get("class_name")


def _size(size: tuple[int, int]) -> tuple[int, int]:
    if len(size) != 2:
        raise ValueError(f"size must be (width, height), not {size}")
    return _arguments.whole(size[0], "the width"), _arguments.whole(size[1], "the height")


class Tracker:
    """Links your detections into tracks, at any frame rate. Any thread may call it, and calls take turns.

    `size` is the frames' (width, height), and `fps` the rate at which it is updated. It takes a few scores of
    `confidence` to start a track. Pass weaker detections too, since they carry one on.
    """

    def __init__(self, size: tuple[int, int], fps: float, *, confidence: float = 0.35) -> None:
        self.size, self.fps = _size(size), _arguments.number(fps, "fps")
        self._own = _native.Tracker(*self.size, self.fps, _arguments.number(confidence, "confidence"))
        self._latest: _native.TrackedFrame | None = None
        self._lock = threading.Lock()

    def update(self, detections: Detections, time: Seconds | None = None) -> Detections:
        """Gives those of a frame's detections that are on a track, with their `tracker_id` and all else that they had.

        Call it for empty frames too. `time` is in seconds by any clock, for frames that do not come at `fps`.
        """
        ids = self.link(*_fields(detections), time=time)
        (kept,) = (ids >= 0).nonzero()
        tracked: Any = detections[kept]
        if tracked is detections:  # as it is for empty ones in some releases
            import copy

            tracked = copy.copy(detections)
        tracked.tracker_id = ids[kept]
        result: Detections = tracked
        return result

    update_with_detections = update  # ByteTrack's name for it

    def link(
        self,
        xyxy: ArrayLike,
        confidence: ArrayLike | None = None,
        class_id: ArrayLike | None = None,
        class_name: ArrayLike | None = None,
        *,
        time: Seconds | None = None,
    ) -> NDArray[np.int64]:
        """The same without supervision: gives each box's track, or -1 if it is on none yet."""
        import numpy as np

        boxes, count = _boxes(xyxy, confidence, class_id, class_name)
        with self._lock:
            self._latest = self._own.update(boxes, _arguments.seconds_if_any(time, "time"))
            return np.array(self._latest.ids(count), np.int64)


class LineCounter:
    """Counts tracked detections whose bottom centres cross a line. Any thread may call it, and calls take turns.

    `line` is (x1, y1, x2, y2) from 0 to 1, or two of supervision's Points in pixels. Give it the `tracker`, from which
    it also learns where objects were before their tracks were confirmed. For any other tracker's ids, give `size`
    and `fps` instead.

    Forward is down, for a line drawn from left to right. That is what supervision calls out.
    """

    def __init__(
        self,
        line: Points,
        tracker: Tracker | None = None,
        *,
        size: tuple[int, int] | None = None,
        fps: float | None = None,
    ) -> None:
        if isinstance(tracker, Tracker) and size is None and fps is None:
            size, fps = tracker.size, tracker.fps
        elif tracker is not None or size is None or fps is None:
            raise TypeError("a LineCounter needs either a saccade.Tracker, or else size and fps")
        width, height = self._size = _size(size)
        rate = _arguments.number(fps, "fps")
        if not (0 < rate <= 1000 and min(width, height) > 0):
            raise ValueError(f"the size, {size}, must be above 0, and so must fps, {fps}, which is at most 1000")
        parts: list[Any] = [line] if isinstance(line, str) else list(line)
        ends = [(part.x / width, part.y / height) if hasattr(part, "x") else part for part in parts]
        self._line = _arguments.coordinates(ends, "the line")
        self._own = _native.TrackCounter(_arguments.site({"line": self._line}), width, height)
        self._tracker, self._step, self._time = tracker, 1 / rate, -1 / rate
        self._counts: dict[str, collections.Counter[int | None]] = collections.defaultdict(collections.Counter)
        self._lock = threading.Lock()
        self.events = Table(EVENT_COLUMNS)
        """Every crossing so far."""

    def update(self, detections: Detections, time: Seconds | None = None) -> Detections:
        """Takes each frame's tracked detections, and gives those that have just crossed, with a "direction" in `data`.

        An object is counted once it is clear of the line, or when its track ends past it. Those that are no longer
        in the frame by then are in the totals and `events` alone.
        """
        import numpy as np

        backward, forward = self.trigger(detections, time)
        (kept,) = (backward | forward).nonzero()
        crossed: Any = detections[kept]
        if crossed is not detections:
            crossed.data = {**crossed.data, "direction": np.where(forward[kept], "forward", "backward")}
        result: Detections = crossed
        return result

    def trigger(
        self, detections: supervision.Detections, time: Seconds | None = None
    ) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """The same as LineZone has it: gives masks of those that have just crossed in, and out."""
        import numpy as np

        boxes, count = _boxes(*_fields(detections))
        if count and detections.tracker_id is None:
            raise ValueError("the detections have no tracker_id; pass them through a tracker first")
        ids = _column(detections.tracker_id if count else None, np.int64, count, 0, "tracker_id")
        with self._lock:
            at, ours = self._moment(_arguments.seconds_if_any(time, "time"))
            crossings = self._noted(self._own.update(boxes, ids, at, ours))
            self._time = at
        ways = {crossing["track"]: crossing["direction"] for crossing in crossings}
        backward, forward = (np.array([ways.get(each) == way for each in ids], bool) for way in ("backward", "forward"))
        return backward, forward

    def finish(self) -> Table:
        """At the video's end: counts the objects that had only just crossed, and gives those crossings."""
        with self._lock:
            return self._noted(self._own.finish())

    @property
    def forward(self) -> int:
        return sum(self.out_count_per_class.values())

    @property
    def backward(self) -> int:
        return sum(self.in_count_per_class.values())

    @property
    def total(self) -> int:
        return len(self.events)

    # These make it a LineZone to supervision's LineZoneAnnotator.

    in_count, out_count = backward, forward

    @property
    def in_count_per_class(self) -> dict[int | None, int]:
        with self._lock:
            return dict(self._counts["backward"])

    @property
    def out_count_per_class(self) -> dict[int | None, int]:
        with self._lock:
            return dict(self._counts["forward"])

    @property
    def class_id_to_name(self) -> dict[int, str]:
        return {event["class_id"]: event["class"] for event in self.events if event["class"]}

    @property
    def vector(self) -> Any:
        from supervision.geometry.core import Point, Vector

        (x1, y1, x2, y2), (width, height) = self._line, self._size
        return Vector(Point(x1 * width, y1 * height), Point(x2 * width, y2 * height))

    def __repr__(self) -> str:
        return f"<saccade.LineCounter: {self.forward} forward, {self.backward} backward>"

    def _moment(self, stated: float | None) -> tuple[float, _native.TrackedFrame | None]:
        if self._tracker is None:
            return self._time + self._step if stated is None else stated, None
        ours = self._tracker._latest
        if stated is not None:
            raise ValueError("give the time to the tracker, from which the LineCounter has it")
        if ours is None or ours.time() <= self._time:
            raise ValueError("the tracker has had no new frame; update it first, and then the LineCounter once")
        return ours.time(), ours

    def _noted(self, rows: list[tuple[Any, ...]]) -> Table:
        crossings = Table(EVENT_COLUMNS, rows)
        for crossing in crossings:
            if crossing["class_id"] == NO_CLASS:
                crossing["class_id"] = None
            self._counts[crossing["direction"]][crossing["class_id"]] += 1
        self.events += crossings
        return crossings
