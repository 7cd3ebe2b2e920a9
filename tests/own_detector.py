"""What a user's own detector would find on a `traffic.Road`."""

import numpy as np
from scipy import ndimage
from traffic import HEIGHT, KINDS, LINE_Y, RATE


def boxes_of(road, step=1):
    """For every `step`-th frame, each vehicle's true box and its kind."""
    for frame in range(0, road.seconds * RATE, step):
        boxes = []
        for vehicle in road.vehicles:
            width, length, _ = KINDS[vehicle.kind]
            bottom = LINE_Y + vehicle.velocity * (frame / RATE - vehicle.crosses_at)
            box = (vehicle.x - width / 2, max(0, bottom - length), vehicle.x + width / 2, min(HEIGHT, bottom))
            if box[3] > box[1]:
                boxes.append((box, vehicle.kind))
        yield boxes


def as_detections(boxes):
    import supervision as sv

    if not boxes:
        return sv.Detections.empty()
    return sv.Detections(
        np.array([box for box, _ in boxes], np.float32),
        confidence=np.full(len(boxes), 0.9, np.float32),
        class_id=np.array([{"car": 2, "truck": 7}[kind] for _, kind in boxes]),
        data={"class_name": np.array([kind for _, kind in boxes])},
    )


def detect(frame):
    """By their brightness."""
    patches = ndimage.find_objects(ndimage.label(frame[::2, ::2, 1] > 160)[0])
    return as_detections([((2 * x.start, 2 * y.start, 2 * x.stop, 2 * y.stop), "car") for y, x in patches])
