"""Backgrounds of clips and of stills, and what differs from them."""

import cv2
import numpy as np
from pictures import Array, Picture, areas

MOVING_LEVEL = 22  # of 255; compression noise stays below it


def relit(background: Array, pixels: Array) -> Array:
    """The background at the picture's exposure."""
    ratios = (pixels[::8, ::8] + 8.0) / (background[::8, ::8] + 8.0)
    return np.clip(background * np.median(ratios, axis=(0, 1)), 0, 255).astype(np.uint8)


def difference(pixels: Array, background: Array) -> Array:
    blue, green, red = cv2.split(cv2.absdiff(pixels, background))
    return np.asarray(np.maximum(np.maximum(blue, green), red))


def moving_mask(pixels: Array, background: Array) -> Array:
    mask = (cv2.blur(difference(pixels, background), (3, 3)) > MOVING_LEVEL).astype(np.uint8)
    return np.asarray(cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)))


def within(image: Array, box: Array) -> Array:
    left, top, right, bottom = np.maximum(np.round(box).astype(int), 0)
    return image[top:bottom, left:right]


def blobs(mask: Array, least_area: float) -> list[Array]:
    stats = cv2.connectedComponentsWithStats(mask)[2][1:]
    return [np.array([x, y, x + w, y + h], np.float32) for x, y, w, h, area in stats if area >= least_area]


def doubt_unboxed_motion(picture: Picture) -> None:
    """What moves well clear of every box may be an object that was missed. Near a box it is a shadow."""
    if picture.background is None:
        return
    mask = moving_mask(picture.pixels, picture.background)
    for box in picture.boxes:
        within(mask, box + 0.3 * np.tile(box[2:] - box[:2], 2) * (-1, -1, 1, 1))[:] = 0
    for box in blobs(cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)), 20):
        picture.doubt(box)


def clear_still_doubts(picture: Picture) -> None:
    """What a teacher half sees in the background is a post or a bush, and the most useful thing to learn from."""
    if picture.background is not None:
        mask = moving_mask(picture.pixels, picture.background)
        moving = [within(mask, box).sum() > 0.2 * areas(box) for box in picture.doubtful]
        picture.doubtful = picture.doubtful[np.array(moving, bool)]


def edges(pixels: Array) -> Array:
    grey = cv2.resize(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY), (96, 64), interpolation=cv2.INTER_AREA).astype(float)
    detail = np.clip(grey - cv2.GaussianBlur(grey, (0, 0), 2), -12, 12).ravel()
    return np.asarray(detail / np.linalg.norm(detail))


def find_backgrounds(stills: list[Picture]) -> None:
    """Gives a background to each still whose camera took several others: their median, if that fits it."""
    signatures = np.array([edges(still.pixels) for still in stills])
    for index, (still, likeness) in enumerate(zip(stills, signatures @ signatures.T, strict=True)):
        alike = [i for i in np.argsort(-likeness) if i != index and likeness[i] > 0.45]
        others = [stills[i].pixels for i in alike if stills[i].pixels.shape == still.pixels.shape][:14][-9:]
        if len(others) < 4:
            continue
        background = relit(np.sort(others, axis=0)[len(others) // 2], still.pixels)
        unboxed = np.ones(background.shape[:2], np.uint8)
        for box in still.boxes:
            within(unboxed, box)[:] = 0
        if moving_mask(still.pixels, background)[unboxed > 0].mean() < 0.1:
            still.background = background
