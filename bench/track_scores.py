"""Run among the peers: tracks detections with Roboflow's SORT or ByteTrack, and scores tracks with TrackEval."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import supervision as sv
import trackers
from numpy.typing import NDArray
from trackeval import metrics

Rows = NDArray[np.float64]  # frame, id, left, top, width, height, score
# SORT as its paper ran it, and as its library now advises. Each sequence is given the better.
PEERS: dict[str, list[tuple[Any, dict[str, float]]]] = {
    "SORT": [(trackers.SORTTracker, {"lost_track_buffer": 1}), (trackers.SORTTracker, {})],
    "ByteTrack": [(trackers.ByteTrackTracker, {}), (trackers.ByteTrackTracker, {"high_conf_det_threshold": 0.85})],
}


def read(file: Path) -> Rows:
    return np.loadtxt(file, delimiter=",", usecols=range(7), ndmin=2)


def corners(rows: Rows) -> Rows:
    return np.hstack([rows[:, 2:4], rows[:, 2:4] + rows[:, 4:6]])


def tracked(tracker: Any, detections: Rows) -> Rows:
    result = []
    for frame in range(1, int(detections[:, 0].max()) + 1):
        rows = detections[detections[:, 0] == frame]
        found = tracker.update(sv.Detections(corners(rows), confidence=rows[:, 6]))
        for box, track in zip(found.xyxy, found.tracker_id, strict=True):
            result += [[frame, track, *box[:2], *(box[2:] - box[:2]), 1]] if track >= 0 else []
    return np.array(result)


def scores(truth: Rows, result: Rows) -> dict[str, float]:
    frames = range(1, int(truth[:, 0].max()) + 1)
    data: dict[str, Any] = {"num_timesteps": len(frames)}
    for name, rows in (("gt", truth), ("tracker", result)):
        ids, numbers = np.unique(rows[:, 1], return_inverse=True)
        data[f"{name}_ids"] = [numbers[rows[:, 0] == frame] for frame in frames]
        data[f"num_{name}_ids"], data[f"num_{name}_dets"] = len(ids), len(rows)
    data["similarity_scores"] = [
        sv.box_iou_batch(corners(truth[truth[:, 0] == frame]), corners(result[result[:, 0] == frame]))
        for frame in frames
    ]
    clear = metrics.CLEAR({"PRINT_CONFIG": False}).eval_sequence(data)
    hota = metrics.HOTA().eval_sequence(data)["HOTA"].mean()
    return {"MOTA": 100 * clear["MOTA"], "HOTA": 100 * hota, "false": int(clear["CLR_FP"])}


def main() -> None:
    truth_file, detections_file, ours, rate = sys.argv[1:]
    truth, detections = read(Path(truth_file)), read(Path(detections_file))
    truth = truth[truth[:, 6] != 0]
    found = {"saccade": scores(truth, read(Path(ours)))}
    for name, settings in PEERS.items():
        runs = [scores(truth, tracked(make(frame_rate=float(rate), **given), detections)) for make, given in settings]
        found[name] = {key: max(run[key] for run in runs) for key in ("MOTA", "HOTA")}
    print(json.dumps(found))


if __name__ == "__main__":
    main()
