"""The peer: counts at a line as a careful user of supervision would, with YOLOX-nano.

One thread everywhere, since that costs the least CPU time; skipped frames are grabbed, not converted.
"""

import argparse
import copy
import json
from collections import Counter
from typing import Any

import cv2
import numpy as np
import onnx
import onnxruntime
import supervision as sv
from numpy.typing import NDArray

LABELS = {"vehicle": [2, 3, 5, 7], "person": [0]}
NAMES = {0: "person", 2: "car", 3: "motorcycle", 5: "bus", 7: "truck"}
STRIDES = (8, 16, 32)
WEAKEST_SCORE = 0.1  # ByteTrack wants weak detections too


class Yolox:
    def __init__(self, path: str, frame: tuple[int, int], shorter_side: int, labels: list[int]) -> None:
        width, height = (max(1, int(side * min(2, shorter_side / min(frame)) + 16) // 32) * 32 for side in frame)
        self.scale = min(width / frame[0], height / frame[1])
        self.picture = (round(frame[0] * self.scale), round(frame[1] * self.scale))
        self.tensor = np.full((1, 3, height, width), 114, np.float32)
        self.labels = np.array(labels)
        self.cells = np.array(
            [(x, y, s) for s in STRIDES for y in range(height // s) for x in range(width // s)], np.float32
        )

        model = onnx.load(path)
        dimensions = model.graph.input[0].type.tensor_type.shape.dim
        dimensions[2].dim_value, dimensions[3].dim_value = height, width
        model.graph.ClearField("value_info")
        model.graph.output[0].type.tensor_type.ClearField("shape")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(model.SerializeToString(), options)

    def detect(self, frame: NDArray[np.uint8]) -> Any:
        self.tensor[0, :, : self.picture[1], : self.picture[0]] = cv2.resize(frame, self.picture).transpose(2, 0, 1)
        rows = self.session.run(None, {self.session.get_inputs()[0].name: self.tensor})[0][0]
        scores = rows[:, 4:5] * rows[:, 5 + self.labels]
        keep = scores.max(axis=1) >= WEAKEST_SCORE
        rows, scores, cells = rows[keep], scores[keep], self.cells[keep]
        centres, sizes = (rows[:, :2] + cells[:, :2]) * cells[:, 2:], np.exp(rows[:, 2:4]) * cells[:, 2:]
        boxes = np.hstack([centres - sizes / 2, centres + sizes / 2]) / self.scale
        found = sv.Detections(boxes, confidence=scores.max(axis=1), class_id=self.labels[scores.argmax(axis=1)])
        return found.with_nms(threshold=0.5, class_agnostic=True)


def described(line: Any) -> dict[str, Any]:
    """As Saccade describes a line."""
    counts = Counter(line.in_count_per_class) + Counter(line.out_count_per_class)
    classes = {NAMES[label]: {"total": count} for label, count in counts.items()}
    return {"forward": line.out_count, "backward": line.in_count, "classes": classes}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("video", "model", "line", "classes"):
        parser.add_argument(name)
    parser.add_argument("shorter_side", type=int)
    parser.add_argument("rate", type=float)
    parser.add_argument("thresholds", type=float, nargs="*", default=[0.25], help="each gets a tracker and a result")
    args = parser.parse_args()

    cv2.setNumThreads(1)
    video = cv2.VideoCapture(args.video, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    width, height = int(video.get(cv2.CAP_PROP_FRAME_WIDTH)), int(video.get(cv2.CAP_PROP_FRAME_HEIGHT))
    stride = max(1, round(video.get(cv2.CAP_PROP_FPS) / args.rate))
    detector = Yolox(args.model, (width, height), args.shorter_side, LABELS[args.classes])
    rate = video.get(cv2.CAP_PROP_FPS) / stride
    trackers = [sv.ByteTrack(frame_rate=rate, track_activation_threshold=least) for least in args.thresholds]
    x1, y1, x2, y2 = map(float, args.line.split(","))
    ends = sv.Point(x1 * width, y1 * height), sv.Point(x2 * width, y2 * height)
    lines = [sv.LineZone(*ends, triggering_anchors=[sv.Position.BOTTOM_CENTER]) for _ in trackers]

    index = 0
    while video.grab():
        if index % stride == 0:
            found = detector.detect(video.retrieve()[1])
            for tracker, line in zip(trackers, lines, strict=True):
                line.trigger(tracker.update_with_detections(copy.copy(found)))
        index += 1
    print(json.dumps({"lines": [described(line) for line in lines]}))


if __name__ == "__main__":
    main()
