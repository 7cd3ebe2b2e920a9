"""The general detectors that label pictures for training."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np
import onnx
import onnxruntime
from pictures import CLASSES, Array, overlaps

DETR_IDS = {1: "person", 2: "bicycle", 3: "car", 4: "motorcycle", 6: "bus", 8: "truck"}
YOLOX_IDS = {0: "person", 1: "bicycle", 2: "car", 3: "motorcycle", 5: "bus", 7: "truck"}
LEAST_SCORE = 0.15


@dataclass
class Found:
    box: Array
    score: float
    name: str


class Teacher(Protocol):
    def find(self, pixels: Array, area: int) -> list[Found]: ...


def open_session(model: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3  # or it warns of each range that is noted for int8
    return onnxruntime.InferenceSession(model, options)


def best_of_each(boxes: Array, scores: Array, names: dict[int, str]) -> list[Found]:
    """`scores` has a column for each of `names`. Of boxes that nearly coincide, the best is kept."""
    kept: list[Found] = []
    for row in np.argsort(-scores.max(1)):
        one = Found(boxes[row], float(scores[row].max()), list(names.values())[scores[row].argmax()])
        if one.score < LEAST_SCORE:
            break
        rivals = [other.box for other in kept if (other.name == "person") == (one.name == "person")]
        if not rivals or overlaps(one.box, np.array(rivals)).max() < 0.55:
            kept.append(one)
    return kept


def resized_to(pixels: Array, area: int) -> tuple[Array, Array]:
    """With sides that are multiples of 32. Also the factors that take a box in it back."""
    height, width = pixels.shape[:2]
    scale = (area / (width * height)) ** 0.5
    size = round(width * scale / 32) * 32, round(height * scale / 32) * 32
    return cv2.resize(pixels, size), np.tile(np.divide((width, height), size), 2)


def corners_of(rows: Array, size: tuple[int, ...]) -> Array:
    """The boxes of a YOLOX head's rows, for an input of this width and height."""
    cells = np.vstack(
        [
            np.stack([x, y, np.full_like(x, stride)], -1).reshape(-1, 3)
            for stride in (8, 16, 32)
            for y, x in [np.indices((size[1] // stride, size[0] // stride))]
        ]
    )
    centres, sides = (rows[:, :2] + cells[:, :2]) * cells[:, 2:], np.exp(rows[:, 2:4]) * cells[:, 2:]
    return np.hstack([centres - sides / 2, centres + sides / 2])


class Detr:
    def __init__(self, file: Path) -> None:
        self.session = open_session(file.read_bytes())

    def find(self, pixels: Array, area: int) -> list[Found]:
        height, width = pixels.shape[:2]
        tensor = (resized_to(pixels, area)[0][..., ::-1] / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
        logits, boxes = self.session.run(None, {"pixel_values": tensor.transpose(2, 0, 1)[None].astype(np.float32)})
        scores = np.exp(logits[0]) / np.exp(logits[0]).sum(1, keepdims=True)
        centres, sides = boxes[0, :, :2], boxes[0, :, 2:]
        corners = np.hstack([centres - sides / 2, centres + sides / 2]) * (width, height, width, height)
        return best_of_each(corners, scores[:, list(DETR_IDS)], DETR_IDS)


def with_any_size(model: onnx.ModelProto, columns: int) -> onnx.ModelProto:
    """Frees the input size of a YOLOX graph whose output has this many columns."""
    for side, dimension in zip(("height", "width"), model.graph.input[0].type.tensor_type.shape.dim[2:], strict=True):
        dimension.dim_param = side
    anchors, width = model.graph.output[0].type.tensor_type.shape.dim[1:]
    anchors.dim_param, width.dim_value = "anchors", columns
    del model.graph.value_info[:]
    return model


class Yolox:
    def __init__(self, file: Path) -> None:
        self.session = open_session(with_any_size(onnx.load(file), 85).SerializeToString())

    def find(self, pixels: Array, area: int) -> list[Found]:
        resized, scales = resized_to(pixels, area)
        rows = self.session.run(None, {"images": resized.transpose(2, 0, 1)[None].astype(np.float32)})[0][0]
        corners = corners_of(rows, resized.shape[1::-1]) * scales
        return best_of_each(corners, rows[:, 4:5] * rows[:, 5:][:, list(YOLOX_IDS)], YOLOX_IDS)


class Nano:
    """The built-in detector itself, without a background."""

    def __init__(self, file: Path) -> None:
        self.session = open_session(file.read_bytes())

    def find(self, pixels: Array, area: int) -> list[Found]:
        resized, scales = resized_to(pixels, area // 2)  # it was trained on smaller objects than DETR
        tensor = np.dstack([resized, np.zeros_like(resized[..., 0])]).transpose(2, 0, 1)[None].astype(np.float32)
        rows = self.session.run(None, {"images": tensor})[0][0]
        # The root puts its scores on about DETR's scale.
        scores = np.sqrt(rows[:, 4:5]) * (rows[:, 5:] == rows[:, 5:].max(1, keepdims=True)) * (rows[:, 4:5] > 0.1)
        return best_of_each(corners_of(rows, resized.shape[1::-1]) * scales, scores, dict(enumerate(CLASSES)))
