"""Drawn objects, of kinds that the labelled pictures have too few of."""

import cv2
import numpy as np
from cutouts import Cutout
from numpy.random import Generator
from pictures import PERSON, Array, one_of


def trimmed(canvas: Array, label: int, from_above: bool, grain: float, random: Generator) -> Cutout:
    cells = int(random.integers(12, 50))
    canvas[..., :3] *= cv2.resize(
        random.normal(1, grain, (cells, cells)), canvas.shape[1::-1], interpolation=cv2.INTER_CUBIC
    )[..., None]
    x, y, width, height = cv2.boundingRect((canvas[..., 3] > 0).astype(np.uint8))
    return Cutout(np.clip(canvas, 0, 255).astype(np.uint8)[y : y + height, x : x + width], label, from_above)


def draw_person_from_above(random: Generator) -> Cutout:
    """Legs, arms, shoulders and a head, as a camera over a door sees them. Too few real ones are labelled."""
    canvas = np.zeros((128, 128, 4), np.float32)

    def clothes() -> Array:
        return np.asarray(
            random.uniform(10, 235) * random.random() ** 0.7 + random.normal(0, random.choice([5, 35]), 3)
        )

    def limb(start: Array, end: Array, radius: float, colour: Array) -> None:
        part = cv2.line(
            np.zeros((128, 128), np.uint8), tuple(start.astype(int)), tuple(end.astype(int)), [1], int(2 * radius)
        )
        bulge = np.sqrt(np.minimum(cv2.distanceTransform(part, cv2.DIST_L2, 3) / radius, 1))
        canvas[part > 0] = np.dstack([(0.55 + 0.5 * bulge[..., None]) * colour, 255 * part])[part > 0]

    middle, lean, stride = np.array([64.0, 64.0]), random.normal(0, 12, 2), random.normal(0, 18)
    shirt, trousers = clothes(), clothes() * 0.6
    skin = np.array([130, 155, 205]) * random.uniform(0.4, 1.1)
    hair = skin if random.random() < 0.12 else np.array([0.75, 0.85, 1]) * (12 + 130 * random.random() ** 4)
    half = random.uniform(14, 20)
    for side in (-1, 1):
        foot = middle + lean * 1.8 + (8 * side, stride * side)
        limb(foot, foot + (0, 7), 4, clothes())
        limb(middle + lean * 0.8 + (7 * side, 0), foot, 7, trousers)
    limb(middle, middle + lean, 15, shirt)
    for side in (-1, 1):
        elbow = middle + lean * 0.6 + ((half + 8) * side, -0.5 * stride * side)
        limb(
            elbow, elbow + lean * 0.4 + (-2 * side, random.uniform(0, 16)), 4, skin if random.random() < 0.5 else shirt
        )
        limb(middle + (half * side, 0), elbow, 6, shirt)
    if random.random() < 0.3:
        limb(middle + (-5, -14), middle + (5, -14), 10, clothes())
    limb(middle - (half, 0), middle + (half, 0), random.uniform(10, 13), shirt)
    head = middle - lean * 0.45 + (0, 3)
    limb(head + (0, 3), head + (0, 5), 9, skin)
    limb(head - (0, 2), head + (0, 1), random.uniform(10, 13), hair)
    return trimmed(canvas, PERSON, True, 0.12, random)


def draw_heavy_vehicle(random: Generator) -> Cutout:
    """A truck or a bus made of boxes, from a bridge or a pole. Lengths are in metres: along, across and up."""
    canvas = np.zeros((200, 200, 4), np.float32)
    is_bus = random.random() < 0.25
    length = random.uniform(10, 13) if is_bus else random.uniform(6.5, 17)
    yaw = random.normal(0, 0.4) + np.pi * random.integers(2) if random.random() < 0.7 else random.uniform(0, 2 * np.pi)
    pitch, distance = (
        random.uniform(0.15, 0.7) if random.random() < 0.8 else random.uniform(0.7, 1.5),
        random.uniform(25, 70),
    )
    ahead = np.array([np.cos(yaw), np.sin(yaw), 0])
    right, up = np.array([np.sin(yaw), -np.cos(yaw), 0]), np.array([0, 0, 1.0])
    gaze, above = np.cos(pitch) * ahead - np.sin(pitch) * up, np.sin(pitch) * ahead + np.cos(pitch) * up

    def paint() -> Array:
        return np.asarray(
            random.uniform(170, 255) + random.normal(0, 4, 3) if random.random() < 0.6 else random.uniform(20, 220, 3)
        )

    def face(corners: Array, colour: Array) -> None:
        points = corners - (length / 2, 0, 2)
        seen = np.c_[points @ right, -points @ above] * (9 * distance / (distance + points @ gaze))[:, None] + 100
        outline = [np.round(seen).astype(np.int32)]
        cv2.polylines(cv2.fillPoly(canvas, outline, [*colour, 255]), outline, True, [*colour * 0.75, 255])

    def block(back: float, front: float, low: float, high: float, colour: Array, windows: bool) -> None:
        bounds = np.array([[back, -1.25, low], [front, 1.25, high]])
        for axis, end in [(0, 0), (0, 1), (1, 0), (1, 1), (2, 1)]:
            if gaze[axis] * (2 * end - 1) >= 0:
                continue
            first, second = (other for other in range(3) if other != axis)
            corners = np.tile(bounds[end], (4, 1))
            corners[:, first], corners[:, second] = bounds[[0, 1, 1, 0], first], bounds[[0, 0, 1, 1], second]
            face(corners, colour * (random.uniform(0.85, 1.1) if axis == 2 else random.uniform(0.35, 0.95)))
            middle = corners.mean(0)
            if windows and axis < 2:
                face(
                    middle + (corners - middle) * (0.92, 0.9, 0.38) + (0, 0, 0.17 * (high - low)),
                    random.uniform(15, 70) * np.ones(3),
                )
            elif random.random() < 0.4:  # lettering, a door or a roof hatch
                face(
                    middle + (corners - middle) * random.uniform(0.2, 0.7, 3),
                    colour * 0.7 if axis == 2 else paint() * 0.7,
                )

    block(0.3, length - 0.3, 0, 1, np.full(3, 28.0), False)
    cab = (length - 2.1, length, 0.5, random.uniform(2.6, 3.6), paint(), True)
    load = (
        0,
        length - 2.4,
        1.1,
        random.uniform(3.2, 4.1) if random.random() < 0.75 else random.uniform(1.4, 2.8),
        paint(),
        False,
    )
    parts = (
        [(0, length, 0.4, random.uniform(3, 3.4), paint(), True)]
        if is_bus
        else [cab, load]
        if gaze[0] > 0
        else [load, cab]
    )
    for part in parts:
        block(*part)
    return trimmed(canvas, one_of("bus" if is_bus else "truck"), False, 0.05, random)
