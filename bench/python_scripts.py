"""The scripts that python_bench.py times, as users would write them: python_scripts.py NAME VIDEO [ARGUMENT...].

Each imports only what it needs, since that is part of its time, and prints JSON.
"""

import json
import sys
from typing import Any


def count(video: str, line: str, classes: str, threads: str = "0") -> Any:
    import saccade

    return saccade.count(video, line, classes=classes, threads=int(threads)).json


def counter(video: str, line: str, classes: str) -> Any:
    import cv2

    import saccade

    cv2.setNumThreads(1)
    capture = cv2.VideoCapture(video, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    counting = saccade.Counter(line, fps=capture.get(cv2.CAP_PROP_FPS), classes=classes)
    while capture.grab():
        _ = counting.push(capture.retrieve()[1]) if counting.wants() else counting.skip()
    return counting.finish().json


def trackers(video: str, line: str, classes: str, model: str, side: str, threshold: str, *strides: str) -> Any:
    """Both trackers and lines on the same detections, of every frame and of fewer."""
    import copy
    import time

    import cv2
    import supervision as sv
    from supervision_count import LABELS, Yolox

    import saccade

    capture = cv2.VideoCapture(video)
    size = int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
    rate, detector = capture.get(cv2.CAP_PROP_FPS), Yolox(model, size, int(side), LABELS[classes])
    frames = []
    while (frame := capture.read()[1]) is not None:
        frames.append(detector.detect(frame))
    x1, y1, x2, y2 = map(float, line.split(","))
    ends = sv.Point(x1 * size[0], y1 * size[1]), sv.Point(x2 * size[0], y2 * size[1])

    def run(tracker: Any, zone: Any, stride: int) -> dict[str, float]:
        start = time.process_time()
        for found in frames[::stride]:
            zone.trigger(tracker.update_with_detections(copy.copy(found)))
        if hasattr(zone, "finish"):
            zone.finish()
        return {"forward": zone.out_count, "backward": zone.in_count, "seconds": time.process_time() - start}

    results = {}
    for stride in map(int, strides):
        ours = saccade.Tracker(size, rate / stride)
        theirs = sv.ByteTrack(frame_rate=rate / stride, track_activation_threshold=float(threshold))
        results[stride] = {
            "Saccade": run(ours, saccade.LineCounter(ends, ours), stride),
            "supervision": run(theirs, sv.LineZone(*ends, triggering_anchors=[sv.Position.BOTTOM_CENTER]), stride),
        }
    return results


def shots(video: str) -> Any:
    import saccade

    return saccade.shots(video)["start_frame"][1:]


def shot_finder(video: str) -> Any:
    import cv2

    import saccade

    capture = cv2.VideoCapture(video)
    finder = saccade.ShotFinder(capture.get(cv2.CAP_PROP_FPS))
    found: list[dict[str, Any]] = []
    while (frame := capture.read()[1]) is not None:
        found += finder.push(frame)
    return [shot["start_frame"] for shot in [*found, *finder.finish()][1:]]


def pyscenedetect(video: str, detector: str, backend: str) -> Any:
    import scenedetect

    manager = scenedetect.SceneManager()
    manager.add_detector(getattr(scenedetect, detector)())
    manager.detect_scenes(scenedetect.open_video(video, backend=backend))
    return [start.frame_num for start, _ in manager.get_scene_list()[1:]]


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
