"""Labelled pictures: what labelling writes and training reads."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
CLASSES = ("person", "bicycle", "motorcycle", "car", "van", "truck", "bus")


def one_of(*names: str) -> int:
    """A label is a set of classes, as bits, since many sources do not say which of them a box holds."""
    return sum(1 << CLASSES.index(name) for name in names)


PERSON = one_of("person")
TWO_WHEELED = one_of("bicycle", "motorcycle")
FOUR_WHEELED = one_of("car", "van", "truck", "bus")


def no_boxes() -> Array:
    return np.zeros((0, 4), np.float32)


@dataclass
class Picture:
    pixels: Array  # BGR
    boxes: Array = field(default_factory=no_boxes)  # left, top, right, bottom
    labels: Array = field(default_factory=lambda: np.zeros(0, np.int64))
    doubtful: Array = field(default_factory=no_boxes)  # boxes that may or may not hold an object
    background: Array | None = None  # the same view with nothing moving in it

    def add(self, box: Array, label: int) -> None:
        self.boxes = np.vstack([self.boxes, box], dtype=np.float32)
        self.labels = np.append(self.labels, label)

    def doubt(self, box: Array) -> None:
        self.doubtful = np.vstack([self.doubtful, box], dtype=np.float32)


def areas(boxes: Array) -> Array:
    sides: Array = np.maximum(boxes[..., 2:] - boxes[..., :2], 0)
    return np.asarray(sides[..., 0] * sides[..., 1])


def shared_areas(box: Array, boxes: Array) -> Array:
    return areas(np.hstack([np.maximum(box[:2], boxes[:, :2]), np.minimum(box[2:], boxes[:, 2:])]))


def overlaps(box: Array, boxes: Array) -> Array:
    shared = shared_areas(box, boxes)
    return np.asarray(shared / (areas(box) + areas(boxes) - shared + 1e-6))


def nestings(box: Array, boxes: Array) -> Array:
    """The share of the smaller of two boxes that lies in the other."""
    return np.asarray(shared_areas(box, boxes) / (np.minimum(areas(box), areas(boxes)) + 1e-6))
