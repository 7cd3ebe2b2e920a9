"""Objects cut from labelled pictures, and pasted into others."""

from dataclasses import dataclass

import cv2
import numpy as np
from backgrounds import moving_mask, within
from numpy.random import Generator
from pictures import FOUR_WHEELED, PERSON, TWO_WHEELED, Array, Picture, areas, nestings


@dataclass
class Cutout:
    pixels: Array  # BGR and opacity
    label: int
    from_above: bool


def outline_by_grabcut(pixels: Array, box: Array) -> Array:
    margin = 8
    padded = cv2.copyMakeBorder(pixels, *[margin] * 4, cv2.BORDER_REFLECT)
    around = np.ascontiguousarray(within(padded, box + (0, 0, 2 * margin, 2 * margin)))
    marks = np.full(around.shape[:2], cv2.GC_BGD, np.uint8)
    inner = marks[margin:-margin, margin:-margin]
    inner[:] = cv2.GC_PR_FGD
    height, width = inner.shape
    inner[height // 4 : -height // 4, 2 * width // 5 : -2 * width // 5] = cv2.GC_FGD
    cv2.grabCut(around, marks, (0, 0, 0, 0), np.zeros((1, 65)), np.zeros((1, 65)), 1, cv2.GC_INIT_WITH_MASK)
    return np.asarray(inner & 1)


def cut_out(picture: Picture, from_above: bool) -> list[Cutout]:
    """Those of its objects that stand clear of others and of the edge."""
    cutouts = []
    height, width = picture.pixels.shape[:2]
    moving = None if picture.background is None else moving_mask(picture.pixels, picture.background)
    for index, (box, label) in enumerate(zip(picture.boxes, picture.labels, strict=True)):
        inside = min(box[0], box[1], width - box[2], height - box[3]) > 2
        crowded = nestings(box, np.delete(picture.boxes, index, 0)).max(initial=0) > 0.15
        if crowded or not inside or not 22**2 < areas(box) < 220**2 or min(box[2:] - box[:2]) < 10:
            continue
        mask = outline_by_grabcut(picture.pixels, box) if moving is None else within(moving, box)
        contours = cv2.findContours(np.ascontiguousarray(mask), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        if not contours:
            continue
        contour = max(contours, key=cv2.contourArea)
        solid = cv2.fillPoly(np.zeros_like(mask), [cv2.convexHull(contour) if label & FOUR_WHEELED else contour], [255])
        pixels = within(picture.pixels, box)
        if solid.shape == pixels.shape[:2] and solid.mean() > 255 * (0.6 if label & FOUR_WHEELED else 0.35):
            cutouts.append(Cutout(np.dstack([pixels, solid]), int(label), from_above))
    return cutouts


def cut_patch(pixels: Array, random: Generator) -> Cutout:
    """Any part of a picture, in a vehicle's outline. It is an object if it moves, and not if it stands still."""
    width, height = random.integers(24, 72, 2)
    left, top = (random.integers(max(1, limit)) for limit in (pixels.shape[1] - width, pixels.shape[0] - height))
    patch = cv2.resize(pixels[top : top + height, left : left + width], (48, int(random.integers(32, 60))))
    angles = np.sort(random.uniform(0, 2 * np.pi, 14))
    corners = (0.5 + np.clip(0.65 * np.c_[np.cos(angles), np.sin(angles)], -0.5, 0.5)) * patch.shape[1::-1]
    mask = cv2.fillPoly(np.zeros(patch.shape[:2], np.uint8), [corners.astype(np.int32)], [255])
    return Cutout(np.dstack([patch, mask]), FOUR_WHEELED | TWO_WHEELED | PERSON, False)


def posed(cutout: Cutout, size: float, angle: float, random: Generator) -> Array:
    """Its pixels turned, scaled to about `size` and trimmed."""
    pixels = cutout.pixels[:, ::-1] if random.random() < 0.5 else cutout.pixels
    scale, stretch = size / np.sqrt(pixels[..., 0].size), random.uniform(0.87, 1.15)
    width, height = max(3, round(pixels.shape[1] * scale * stretch)), max(3, round(pixels.shape[0] * scale / stretch))
    pixels = cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
    side = int(np.hypot(width, height)) + 2
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), angle, 1)
    turn[:, 2] += ((side - width) / 2, (side - height) / 2)
    pixels = cv2.warpAffine(pixels, turn, (side, side), borderMode=cv2.BORDER_CONSTANT)
    x, y, width, height = cv2.boundingRect((pixels[..., 3] > 60).astype(np.uint8))
    return np.asarray(pixels[y : y + max(height, 1), x : x + max(width, 1)])


def blend(image: Array, colour: Array, opacity: Array, left: int, top: int) -> None:
    """Lays `colour` over the image, as far as it falls inside."""
    height, width = opacity.shape
    target = image[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    part = np.s_[max(-top, 0) : max(-top, 0) + target.shape[0], max(-left, 0) : max(-left, 0) + target.shape[1]]
    if target.size:
        target[:] = target + (np.broadcast_to(colour, (height, width, 3))[part] - target) * opacity[part][..., None]


def foreshortened(person: Cutout, random: Generator) -> Cutout:
    """As seen from nearly overhead, where the head and shoulders are nearest."""
    height, width = person.pixels.shape[:2]
    inset, left = random.uniform(0.1, 0.3) * width, height * random.uniform(0.35, 0.7)
    upright = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    seen = np.array([(0, 0), (width, 0), (width - inset, left), (inset, left)], np.float32)
    pixels = cv2.warpPerspective(
        dressed(person.pixels, random), cv2.getPerspectiveTransform(upright, seen), (width, int(left) + 1)
    )
    return Cutout(pixels, PERSON, True)


def dressed(pixels: Array, random: Generator) -> Array:
    """A person in other clothes. Most of those cut out were filmed in black and white."""
    result, height = pixels.astype(np.float32), len(pixels)
    for part in (result[height // 6 : height // 2], result[height // 2 :]):
        part[..., :3] = part[..., :3] * random.uniform(0.6, 1.3) + random.uniform(0, 110, 3) * random.random()
    return np.clip(result, 0, 255).astype(np.uint8)


def paste(image: Array, pixels: Array, left: int, top: int, sun: Array | None, random: Generator) -> None:
    """`sun` is how far the shadow reaches, in the object's heights, and how dark it is."""
    opacity = pixels[..., 3].astype(np.float32) / 255
    if sun is not None:
        height, width = opacity.shape
        reach = np.round(sun[:2] * height).astype(int)
        shadow = np.zeros((height + abs(reach[1]), width + abs(reach[0])), np.uint8)
        points = cv2.findNonZero((opacity > 0.5).astype(np.uint8))
        if points is not None:
            corner = np.minimum(reach, 0)
            hull = cv2.convexHull(points).reshape(-1, 2)
            base = hull * (1, 0.6) + (0, 0.4 * height) - corner
            cv2.fillPoly(shadow, [cv2.convexHull(np.vstack([base, base + reach]).astype(np.int32))], [255])
            blend(
                image,
                np.zeros(3, np.float32),
                cv2.blur(shadow, (3, 3)) * np.float32(sun[2] / 255),
                left + corner[0],
                top + corner[1],
            )
    tint = (random.uniform(0.6, 1.2) * random.uniform(0.92, 1.08, 3)).astype(np.float32)
    blend(image, np.minimum(pixels[..., :3] * tint, 255), cv2.GaussianBlur(opacity, (3, 3), 0.7), left, top)
