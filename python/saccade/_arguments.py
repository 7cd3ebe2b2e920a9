"""What users pass, checked and turned into what the engine takes."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from saccade import _native

if TYPE_CHECKING:
    import datetime

    import numpy as np
    from numpy.typing import NDArray

AnyPath: TypeAlias = "str | bytes | os.PathLike[str] | os.PathLike[bytes]"
Seconds: TypeAlias = "float | datetime.timedelta"
Moment: TypeAlias = "str | datetime.datetime"
Names: TypeAlias = "str | Iterable[str]"
Points: TypeAlias = "str | Iterable[Any]"  # numbers, or pairs of them
Gates: TypeAlias = "Points | Mapping[str, Points]"  # one line or zone, a list of them, or a dict by name


def path(name: AnyPath | None) -> bytes:
    encoded = b"" if name is None else os.fsencode(name)
    if b"\0" in encoded:
        raise ValueError(f"{name!r} has a null byte")
    return encoded


def paths(names: AnyPath | Iterable[AnyPath]) -> list[bytes]:
    return [path(names)] if isinstance(names, str | bytes | os.PathLike) else [path(name) for name in names]


def video(name: AnyPath) -> bytes:
    if not isinstance(name, str | bytes | os.PathLike):
        raise TypeError(f"the video must be a path or a URL, not {type(name).__name__}")
    return path(name)


def number(value: Any, what: str) -> float:
    if isinstance(value, str | bytes) or not hasattr(value, "__float__"):
        raise TypeError(f"{what} must be a number, not {type(value).__name__}")
    return float(value)


def number_if_any(value: Any, what: str) -> float | None:
    return None if value is None else number(value, what)


def whole(value: Any, what: str) -> int:
    """OpenCV gives a video's width as a float, so those are taken too."""
    if not number(value, what).is_integer() or abs(value) >= 2**31:
        raise ValueError(f"{what} must be a whole number of a usual size, not {value}")
    return int(value)


def seconds(value: Any, what: str) -> float:
    return number(value.total_seconds() if hasattr(value, "total_seconds") else value, f"{what}, in seconds,")


def seconds_if_any(value: Any, what: str) -> float | None:
    return None if value is None else seconds(value, what)


def text(value: Any, what: str) -> str:
    if value is not None and not isinstance(value, str):
        raise TypeError(f"{what} must be a string, not {type(value).__name__}")
    return value or ""


def moment(value: Moment | None) -> str:
    if value is not None and hasattr(value, "isoformat"):
        return value.isoformat(timespec="seconds")
    return text(value, "start_time")


def names(value: Names | None, what: str) -> list[str]:
    if isinstance(value, str):
        return value.split(",")
    return [] if value is None else [text(name, f"each of the {what}") for name in value]


def coordinates(points: Any, what: str) -> list[float]:
    """x1, y1, x2, y2 and so on, however they were nested."""
    if isinstance(points, str):
        return [float(each) for each in points.split(",")]
    if isinstance(points, Iterable):
        return [each for part in points for each in coordinates(part, what)]
    return [number(points, f"each coordinate of {what}, from 0 to 1,")]


def gates(given: Gates | None, what: str) -> list[tuple[str, list[float]]]:
    if given is None:
        return []
    if isinstance(given, Mapping):
        return [(text(name, f"the name of {what}"), coordinates(points, what)) for name, points in given.items()]
    parts = [coordinates(part, what) for part in ([given] if isinstance(given, str) else given)]
    if parts and all(len(part) <= 2 for part in parts):  # they are the numbers or points of a single one
        parts = [coordinates(parts, what)]
    return [("", part) for part in parts]


def site(
    lines: Gates | None = None,
    zones: Gates | None = None,
    ground: Points | None = None,
    ground_size: tuple[float, float] | None = None,
    speed_limit: float | None = None,
) -> _native.Site:
    own_lines, own_zones = gates(lines, "a line"), gates(zones, "a zone")
    if any(len(points) != 4 for _, points in own_lines):
        raise ValueError("a line is four numbers, x1, y1, x2 and y2, or two pairs")
    if any(len(points) % 2 for _, points in own_zones):
        raise ValueError("a zone needs an x and a y for each corner")
    corners = [] if ground is None else coordinates(ground, "the ground")
    sides = [] if ground_size is None else coordinates(ground_size, "the ground's size")
    if (corners or sides or speed_limit is not None) and (len(corners), len(sides)) != (8, 2):
        raise ValueError("speeds need the four corners of ground, and its two sides in metres as ground_size")
    return _native.Site(own_lines, own_zones, corners + sides, number_if_any(speed_limit, "speed_limit"))


def detection(
    model: AnyPath | None, confidence: float | None, accuracy: float | None, fixed: str | None
) -> _native.Detection:
    shares = number_if_any(confidence, "confidence"), number_if_any(accuracy, "accuracy")
    return _native.Detection(path(model), *shares, text(fixed, "fixed"))


def is_rgb(channels: str) -> bool:
    if text(channels, "channels").lower() not in ("bgr", "rgb"):
        raise ValueError(f"channels must be 'bgr' or 'rgb', not {channels!r}")
    return channels.lower() == "rgb"


def pixels(frame: Any) -> NDArray[np.uint8]:
    """A view of the frame with three axes. It is never a copy."""
    import numpy as np  # only here, since it takes longer to import than a short video takes to count

    if frame is None:
        raise TypeError("the frame is None, as OpenCV gives it at a video's end or if it cannot read one")
    if not isinstance(frame, np.ndarray):
        raise TypeError(
            f"the frame must be a NumPy array, not {type(frame).__name__}; "
            "use numpy.asarray, and channels='rgb' for pictures from Pillow or PyTorch"
        )
    if frame.dtype != np.uint8:
        raise TypeError(f"the frame's dtype is {frame.dtype}; scale it to 0-255 and use astype(numpy.uint8)")
    view = frame[:, :, None] if frame.ndim == 2 else frame
    if view.ndim != 3 or view.shape[2] not in (1, 3, 4):
        hint = "; use transpose(1, 2, 0)" if view.ndim == 3 and view.shape[0] in (1, 3, 4) else ""
        raise ValueError(f"the frame's shape is {frame.shape}, not (height, width) or (height, width, 3 or 4){hint}")
    return view
