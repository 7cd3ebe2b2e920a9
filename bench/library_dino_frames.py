"""MODEL OUT.npz VIDEO...: describes two frames a second, without their black bars. It runs among the peers."""

import sys

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

RATE, SIDE, BLACK = 2, 168, 20
MEAN, DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])


def frames_of(video: str) -> list[NDArray[np.uint8]]:
    capture = cv2.VideoCapture(video)
    frames: list[NDArray[np.uint8]] = []
    while (frame := capture.read()[1]) is not None:
        if capture.get(cv2.CAP_PROP_POS_MSEC) >= 1000 * len(frames) / RATE:
            frames.append(frame)
    lit = np.max(frames, axis=(0, 3)) > BLACK
    rows, columns = np.flatnonzero(lit.mean(axis=1) > 0.1), np.flatnonzero(lit.mean(axis=0) > 0.1)
    return [frame[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1] for frame in frames]


def main(model: str, output: str, *videos: str) -> None:
    session = onnxruntime.InferenceSession(model)

    def vector(frame: NDArray[np.uint8]) -> NDArray[np.float32]:
        rgb = cv2.resize(frame, (SIDE, SIDE), interpolation=cv2.INTER_AREA)[..., ::-1] / 255
        planes = ((rgb - MEAN) / DEVIATION).transpose(2, 0, 1)[None].astype(np.float32)
        found: NDArray[np.float32] = session.run(None, {"pixel_values": planes})[0][0]
        return found / np.float32(np.linalg.norm(found))

    np.savez(output, *(np.array([vector(frame) for frame in frames_of(video)]) for video in videos))


if __name__ == "__main__":
    main(*sys.argv[1:])
