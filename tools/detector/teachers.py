"""The general detectors that label pictures for training."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import onnx
import onnxruntime
from pictures import Array, overlaps

DETR_IDS = {1: "person", 2: "bicycle", 3: "car", 4: "motorcycle", 6: "bus", 8: "truck"}
YOLOX_IDS = {0: "person", 1: "bicycle", 2: "car", 3: "motorcycle", 5: "bus", 7: "truck"}
LEAST_SCORE = 0.15


@dataclass
class Found:
    box: Array
    score: float
    name: str


def open_session(model: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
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


class Detr:
    def __init__(self, file: Path) -> None:
        self.session = open_session(file.read_bytes())

    def find(self, pixels: Array, area: int) -> list[Found]:
        height, width = pixels.shape[:2]
        scale = (area / (width * height)) ** 0.5
        resized = cv2.resize(pixels, (round(width * scale / 32) * 32, round(height * scale / 32) * 32))
        tensor = (resized[..., ::-1] / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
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
        height, width = pixels.shape[:2]
        scale = (area / (width * height)) ** 0.5
        across, down = round(width * scale / 32) * 32, round(height * scale / 32) * 32
        tensor = cv2.resize(pixels, (across, down)).transpose(2, 0, 1)[None].astype(np.float32)
        rows = self.session.run(None, {"images": tensor})[0][0]
        cells = np.array([(x, y, s) for s in (8, 16, 32) for y in range(down // s) for x in range(across // s)])
        centres, sides = (rows[:, :2] + cells[:, :2]) * cells[:, 2:], np.exp(rows[:, 2:4]) * cells[:, 2:]
        corners = np.hstack([centres - sides / 2, centres + sides / 2]) * ((width / across, height / down) * 2)
        return best_of_each(corners, rows[:, 4:5] * rows[:, 5:][:, list(YOLOX_IDS)], YOLOX_IDS)
