"""Training samples: crops of labelled pictures, with pasted objects, as bad cameras would show them."""

from dataclasses import dataclass

import cv2
import numpy as np
from backgrounds import difference, within
from cutouts import Cutout, blend, cut_patch, dressed, foreshortened, paste, posed
from drawings import draw_heavy_vehicle, draw_person_from_above
from numpy.random import Generator
from pictures import CLASSES, FOUR_WHEELED, PERSON, Array, Picture, areas, nestings

# The fourth channel, as inference/model_input.h describes it: 0 without a background, else this.
DIFFERENCE_BASE, DIFFERENCE_GAIN = 64, 3
LEAST_SIZE = 7  # in real pixels; to be taught smaller things is to be taught to imagine them
LEAST_CONTRAST = 5  # of 255, as a standard deviation; likewise


@dataclass
class Source:
    weight: float
    pictures: list[Picture]
    from_above: bool


def log_uniform(random: Generator, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def smooth_noise(random: Generator, cells: int, size: tuple[int, int]) -> Array:
    return np.asarray(
        cv2.resize(random.normal(0, 1, (cells, cells)).astype(np.float32), size, interpolation=cv2.INTER_CUBIC)
    )


def cropped(picture: Picture, size: tuple[int, int], from_above: bool, random: Generator) -> Picture:
    """Around one of its objects, or now and then anywhere."""
    height, width = picture.pixels.shape[:2]
    centre, scale = random.random(2) * (width, height), log_uniform(random, 0.5, 2.6)
    if len(picture.boxes) and random.random() < 0.76:
        sizes = np.sqrt(areas(picture.boxes))
        index = random.choice(len(sizes), p=sizes / sizes.sum())
        wanted = log_uniform(random, 14, 64) if random.random() < 0.75 else log_uniform(random, 64, 0.75 * min(size))
        scale = float(np.clip(wanted / sizes[index], 0.25, 2.8))
        centre = picture.boxes[index].reshape(2, 2).mean(0) + random.uniform(-0.4, 0.4, 2) * size / scale
    scales = scale * np.exp(random.normal(0, 0.09) * np.array([1, -1]))
    span = np.minimum(np.ceil(size / scales), (width, height)).astype(int)
    corner = np.clip(centre - span / 2, 0, (width, height) - span).astype(int)
    shown = np.minimum(np.round(span * scales), size).astype(int)
    flips = (random.random() < 0.5, from_above and random.random() < 0.5)

    def crop(image: Array) -> Array:
        part = cv2.resize(
            within(image, np.hstack([corner, corner + span])),
            tuple(shown),
            interpolation=cv2.INTER_AREA if scale < 0.7 else cv2.INTER_LINEAR,
        )
        part = part[:: -1 if flips[1] else 1, :: -1 if flips[0] else 1]
        return np.asarray(
            cv2.copyMakeBorder(part, 0, size[1] - shown[1], 0, size[0] - shown[0], cv2.BORDER_CONSTANT, value=[114] * 3)
        )

    def moved(boxes: Array) -> Array:
        boxes = (boxes - np.tile(corner, 2)) * np.tile(shown / span, 2)
        for axis in np.flatnonzero(flips):
            boxes[:, [axis, axis + 2]] = shown[axis] - boxes[:, [axis + 2, axis]]
        return np.asarray(boxes, np.float32)

    background = None if picture.background is None else crop(picture.background)
    result = Picture(crop(picture.pixels), moved(picture.boxes), picture.labels, moved(picture.doubtful), background)
    keep_inside(result, shown, max(LEAST_SIZE, LEAST_SIZE * scale))
    return result


def keep_inside(sample: Picture, size: Array, least_size: float) -> None:
    """Boxes end at the edge. What is mostly beyond it, or tiny, is doubtful."""
    inside = np.clip(sample.boxes, 0, np.tile(size, 2))
    kept = (areas(inside) > 0.3 * areas(sample.boxes)) & (areas(inside) > least_size**2)
    doubtful = np.vstack([np.clip(sample.doubtful, 0, np.tile(size, 2)), inside[~kept]])
    sample.boxes, sample.labels, sample.doubtful = inside[kept], sample.labels[kept], doubtful[areas(doubtful) > 0]


def add_shadows(sample: Picture, random: Generator) -> None:
    """A hard, low sun, whose shadows are no part of a box."""
    shade = np.zeros(sample.pixels.shape[:2], np.uint8)
    reach = np.array([random.normal(0, 0.6), random.normal(0.35, 0.45)])
    for left, top, right, bottom in sample.boxes:
        inset, height = 0.08 * (right - left), bottom - top
        base = np.array([(x, y) for x in (left + inset, right - inset) for y in (top + 0.45 * height, bottom)])
        cv2.fillPoly(shade, [cv2.convexHull(np.vstack([base, base + reach * height]).astype(np.int32))], [255])
    for box in np.vstack([sample.boxes, sample.doubtful]):
        centre, sides = (box[:2] + box[2:]) / 2, (box[2:] - box[:2]) * (1.05, 1.0)
        cv2.ellipse(shade, (tuple(centre.tolist()), tuple(sides.tolist()), 0), [0], -1)
    blend(
        sample.pixels,
        np.zeros(3, np.float32),
        cv2.blur(shade, (3, 3)) * np.float32(random.uniform(0.35, 0.8) / 255),
        0,
        0,
    )


def add_lamps(sample: Picture, random: Generator) -> None:
    """Dusk or night: vehicles show mostly as their lamps, and light the road before them."""
    darkness = random.uniform(0.2, 0.7)
    sample.pixels = cv2.convertScaleAbs(sample.pixels, alpha=darkness)
    if sample.background is not None:
        sample.background = cv2.convertScaleAbs(sample.background, alpha=darkness)

    def glow(x: float, y: float, across: float, down: float, colour: Array, strength: float) -> None:
        xs, ys = (
            np.exp(-(np.linspace(-2.5, 2.5, int(5 * reach) + 3, dtype=np.float32) ** 2)) for reach in (across, down)
        )
        blend(
            sample.pixels,
            colour,
            np.minimum(strength * np.outer(ys, xs), 1),
            round(x - len(xs) / 2),
            round(y - len(ys) / 2),
        )

    bloom, side = random.uniform(0.07, 0.2), random.uniform(-0.15, 0.15)
    for (left, top, right, bottom), label in zip(sample.boxes[:25], sample.labels, strict=False):
        width, height = right - left, bottom - top
        if label == PERSON or width > min(90, 1.8 * height):
            continue
        head = random.random() < 0.6
        colour = np.array([random.uniform(200, 255), 245, 255] if head else [70, 80, 255], np.float32)
        if head:
            ahead = random.uniform(0.2, 1.3)
            glow(
                left + width * (0.5 + 7 * side * ahead),
                bottom + ahead * height,
                0.5 * width,
                0.45 * height,
                colour,
                random.uniform(0, 0.6),
            )
        elif random.random() < 0.5:
            glow(
                left + width * (0.5 - 7 * side),
                top - 0.6 * height,
                0.6 * width,
                0.5 * height,
                np.full(3, 230, np.float32),
                random.uniform(0, 0.3),
            )
        for across in (0.22, 0.78) if label & FOUR_WHEELED else (0.5,):
            radius = width * bloom * (1 if head else 0.6) * (1 if label & FOUR_WHEELED else 2)
            glow(left + (across + side) * width, bottom - 0.28 * height, radius, radius, colour, 2.2)


def spoil_background(sample: Picture, random: Generator) -> None:
    """As a learnt one is: with standing objects in it, a little displaced, and in other light."""
    assert sample.background is not None
    background, size = sample.background, sample.pixels.shape[1::-1]
    if random.random() < 0.2:
        for box in sample.boxes[(random.random(len(sample.boxes)) < 0.35) & (areas(sample.boxes) > 16**2)]:
            within(background, box)[:] = within(sample.pixels, box)
    if random.random() < 0.35:
        shift = np.hstack([np.eye(2), random.normal(0, 0.7 if random.random() < 0.75 else 2.5, (2, 1))])
        background = cv2.warpAffine(background, shift, size, borderMode=cv2.BORDER_REPLICATE)
    if random.random() < 0.3:
        light = 1 + random.uniform(0.01, 0.1) * smooth_noise(random, int(random.integers(2, 9)), size)
        background = np.clip(background * light[..., None], 0, 255).astype(np.uint8)
    sample.background = cv2.convertScaleAbs(background, alpha=random.normal(1, 0.02))


def degrade(sample: Picture, random: Generator) -> None:
    """Haze, glare, poor colour, blur, few pixels, noise and compression."""
    size = sample.pixels.shape[1::-1]
    typical = float(np.sqrt(np.median(areas(sample.boxes)))) if len(sample.boxes) else 30
    poor = random.random() < 0.45
    least_contrast = min(1.0, 16 / (sample.pixels[::4, ::4].std() + 1))  # something must be left to see
    contrast = max(least_contrast, random.uniform(0.3, 1.1) if poor else random.uniform(0.75, 1.3))
    floor = random.uniform(0, 1) * (1 - contrast) * 255
    curve = floor + contrast * 255 * np.linspace(0, 1, 256)[:, None] ** log_uniform(random, 0.65, 1.5)
    table = np.clip(curve * random.normal(1, 0.07 if poor else 0.03, 3), 0, 255).astype(np.uint8)[None]
    saturation = 0 if random.random() < 0.08 else random.uniform(0.3 if poor else 0.7, 1.3)
    mix = saturation * np.eye(3)[random.permutation(3) if random.random() < 0.15 else [0, 1, 2]] + (1 - saturation) / 3
    glare = (
        np.clip(smooth_noise(random, 3, size) * 45, 0, 130).astype(np.uint8) if poor and random.random() < 0.3 else None
    )
    shrink = min(1.0, log_uniform(random, 12, 48) / typical) if poor else 1.0
    small = (max(16, round(size[0] * shrink)), max(16, round(size[1] * shrink)))
    keep_inside(sample, np.array(size), LEAST_SIZE / shrink)
    blur = random.uniform(0.4, 0.9) if poor and random.random() < 0.5 else 0
    noise, quality = (
        random.uniform(0, 6 if poor else 2),
        int(random.integers(20, 75) if poor else random.integers(55, 96)),
    )
    # Cheap and analogue cameras have blotches and streaks of colour, which change from frame to frame.
    cells = (max(2, small[1] // int(random.integers(1, 6))), max(2, small[0] // int(random.integers(2, 14))), 3)
    blotches = cv2.resize(random.standard_normal(cells, np.float32), small) * (random.uniform(0, 9) if poor else 1)
    smear = np.zeros((9, 9), np.float32)
    reach = np.round(random.uniform(-4, 4, 2) * (random.random() < 0.15) * min(1, typical / 40)).astype(int)
    cv2.line(smear, tuple(4 - reach), tuple(4 + reach), [1])

    def shown(image: Array, is_frame: bool) -> Array:
        image = cv2.LUT(cv2.transform(image, mix), table)
        if glare is not None:
            image = cv2.add(image, cv2.merge([glare] * 3))
        if reach.any():
            image = cv2.filter2D(image, -1, smear / smear.sum())
        image = cv2.resize(image, small, interpolation=cv2.INTER_AREA)
        if blur:
            image = cv2.GaussianBlur(image, (0, 0), blur)
        if is_frame:  # a background is an average of many
            grain = noise * random.standard_normal(image.shape[:2], np.float32)[..., None]
            image = np.clip(image + grain + blotches, 0, 255).astype(np.uint8)
        coded = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
        return np.asarray(cv2.resize(np.asarray(cv2.imdecode(coded, cv2.IMREAD_COLOR)), size))

    sample.pixels = shown(sample.pixels, True)
    if sample.background is not None:
        sample.background = shown(sample.background, False)
    grey = cv2.blur(cv2.cvtColor(sample.pixels, cv2.COLOR_BGR2GRAY), (3, 3))
    visible = np.array([within(grey, box).std() > LEAST_CONTRAST for box in sample.boxes], bool)
    sample.doubtful = np.vstack([sample.doubtful, sample.boxes[~visible]])
    sample.boxes, sample.labels = sample.boxes[visible], sample.labels[visible]


def as_input(sample: Picture) -> Array:
    """Height x width x 4."""
    if sample.background is None:
        return np.dstack([sample.pixels, np.zeros(sample.pixels.shape[:2], np.uint8)])
    changed = difference(sample.pixels, sample.background)
    return np.dstack([sample.pixels, cv2.convertScaleAbs(changed, alpha=DIFFERENCE_GAIN, beta=DIFFERENCE_BASE)])


class Sampler:
    def __init__(self, sources: list[Source], cutouts: list[Cutout]) -> None:
        self.sources = sources
        self.shares = np.array([source.weight for source in sources]) / sum(source.weight for source in sources)
        self.upright = [
            [one for one in cutouts if not one.from_above and one.label == 1 << index] for index in range(len(CLASSES))
        ]
        self.upright.append([one for one in cutouts if not one.from_above and one.label.bit_count() > 1])
        self.from_above = [one for one in cutouts if one.from_above and one.label != PERSON]
        random = np.random.default_rng(0)
        self.people_from_above = [draw_person_from_above(random) for _ in range(1500)]
        self.people_from_above += [foreshortened(person, random) for person in self.upright[0]]
        self.upright.append([draw_heavy_vehicle(random) for _ in range(1500)])

    def draw(self, size: tuple[int, int], random: Generator) -> Picture:
        source = self.sources[random.choice(len(self.sources), p=self.shares)]
        sample = cropped(source.pictures[random.integers(len(source.pictures))], size, source.from_above, random)
        if len(sample.boxes) < 15 and random.random() < 0.15:
            add_shadows(sample, random)
        if random.random() < (0.75 if len(sample.boxes) < 3 else 0.25):
            self.paste_objects(sample, source.from_above, random)
        if not source.from_above and random.random() < 0.15:
            add_lamps(sample, random)
        if sample.background is not None and random.random() < 0.08:
            sample.background = None
        if sample.background is not None:
            spoil_background(sample, random)
        degrade(sample, random)
        return sample

    def paste_objects(self, sample: Picture, from_above: bool, random: Generator) -> None:
        size = np.array(sample.pixels.shape[1::-1])
        if sample.background is None and len(sample.boxes) < 3:
            sample.background = sample.pixels.copy()  # what was there stands still
            sample.doubtful = sample.doubtful[areas(sample.doubtful) < 16**2]
        kind = random.choice(
            ["upright", "vehicles from above", "people from above", "crowd"],
            p=[0.25, 0.35, 0.25, 0.15] if from_above else [0.5, 0.12, 0.13, 0.25],
        )
        typical = log_uniform(random, 28 if kind == "people from above" else 15, 0.6 * min(size))
        sun = (
            np.array([random.normal(0, 0.6), random.normal(0.15, 0.45), random.uniform(0.3, 0.85)])
            if random.random() < 0.5
            else None
        )
        heading, smear = random.uniform(0, 360), int(random.integers(2, 9)) if random.random() < 0.2 else 1
        count = random.integers(1, 2 + min(8, size.prod() / typical**2 / 4))
        places = random.uniform(0.03, 0.97, (count, 2)) * size
        for index in range(1, count):  # some go side by side
            if random.random() < 0.4:
                places[index] = places[index - 1] + random.normal(0, (0.4 if kind == "crowd" else 0.7) * typical, 2)
        for x, y in places[np.argsort(places[:, 1])]:
            if kind == "crowd":
                group, angle = self.upright[0], random.normal(0, 4)
            elif kind == "upright":
                group = self.upright[random.choice(9, p=[0.1, 0.06, 0.1, 0.08, 0.05, 0.14, 0.04, 0.27, 0.16])]
                angle = random.normal(0, 7)
            else:
                group = self.from_above if kind == "vehicles from above" else self.people_from_above
                angle = heading + random.normal(0, 8) + 180 * random.integers(2)
            cutout = group[random.integers(len(group))]
            is_patch = (
                sample.background is not None and kind in ("upright", "vehicles from above") and random.random() < 0.25
            )
            if is_patch:
                pictures = self.sources[random.choice(len(self.sources), p=self.shares)].pictures
                cutout = cut_patch(pictures[random.integers(len(pictures))].pixels, random)
            pixels = cv2.blur(posed(cutout, typical * random.uniform(0.8, 1.25), angle, random), (smear, 1))
            if cutout.label == PERSON and not cutout.from_above and random.random() < 0.5:
                pixels = dressed(pixels, random)
            left, top = int(x - pixels.shape[1] / 2), int(y - pixels.shape[0] / 2)
            box = np.array([left, top, left + pixels.shape[1], top + pixels.shape[0]], np.float32)
            if np.any(nestings(box, sample.boxes) > 0.6):  # or the parts of a truck would be taken for objects
                continue
            under = within(sample.pixels, box)
            if is_patch and (under.size == 0 or abs(under.mean() - cutout.pixels[..., :3].mean()) < 30):
                continue
            is_clear = not nestings(box, sample.boxes).any()
            if sample.background is not None and is_clear and is_patch and random.random() < 0.55:
                for image in (sample.pixels, sample.background):
                    paste(image, pixels, left, top, sun, np.random.default_rng(left + size[0] * 9))
            elif sample.background is not None and is_clear and random.random() < 0.08:
                paste(sample.background, pixels, left, top, sun, random)  # it stood there, and has left
            else:
                paste(sample.pixels, pixels, left, top, sun, random)
                sample.add(box, cutout.label)
        keep_inside(sample, size, LEAST_SIZE)
