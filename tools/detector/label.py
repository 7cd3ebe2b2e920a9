"""Makes labelled pictures of the stills and of the clips in clips.tsv."""

import csv
import json
import pickle
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import av
import cv2
import numpy as np
from backgrounds import blobs, clear_still_doubts, doubt_unboxed_motion, find_backgrounds, moving_mask, relit, within
from pictures import FOUR_WHEELED, PERSON, TWO_WHEELED, Array, Picture, areas, nestings, one_of, overlaps
from teachers import Found, Teacher

# How often each set is drawn, on the scale of clips.tsv.
STILLS = {
    "from_bridges": 13,
    "poles_day_and_night": 11,
    "mixed_street_traffic": 15,
    "freeway_from_towers": 6,
    "drone_street": 4,
    "aerial": 3,
}
FROM_ABOVE = ("drone_street", "aerial", "people_overhead_dark_gangway")
NAMES = {
    "vehicle": FOUR_WHEELED,
    "undefined": FOUR_WHEELED,
    "motorbike": one_of("motorcycle"),
    "pickup": one_of("car", "van", "truck"),
    "three_wheeler": one_of("motorcycle", "car"),
    "rickshaw": TWO_WHEELED,
    "person or cyclist": one_of("person", "bicycle"),
    "person or rider": PERSON | TWO_WHEELED,
}
HEAVY_SIZE = 1.5  # of a car at the same place; teachers and publishers call vans and pickups trucks too
CERTAIN, SURE, SURE_IF_MOVING, DOUBTFUL = 0.95, 0.8, 0.45, 0.25  # DETR's scores


def label_of(name: str) -> int:
    return NAMES.get(name) or one_of(name)


def settle_classes(pictures: list[Picture], cars_may_be_vans: bool, buses_may_be_trucks: bool) -> None:
    """Keeps of one camera's labels what the boxes' sizes bear out."""
    cars = np.vstack([picture.boxes[picture.labels == one_of("car")] for picture in pictures])
    if len(cars) < 10:
        return
    car_size = np.polynomial.Polynomial.fit(cars[:, 3], np.sqrt(areas(cars)), 1)
    for picture in pictures:
        sizes = np.sqrt(areas(picture.boxes)) / np.maximum(car_size(picture.boxes[:, 3]), 8)
        labels = picture.labels.copy()
        heavy = (labels == one_of("truck")) | (labels == one_of("bus"))
        picture.labels[heavy & (sizes < HEAVY_SIZE)] = one_of("car", "van", "truck")
        if buses_may_be_trucks:
            picture.labels[(labels == one_of("bus")) & (sizes >= HEAVY_SIZE)] = one_of("truck", "bus")
        if cars_may_be_vans:
            picture.labels[labels == one_of("car")] = one_of("car", "van")


def add_person(picture: Picture, box: Array, lone_label: int) -> None:
    """A rider becomes part of the bicycle or motorcycle, and a passenger is no object."""
    boxes, nested = picture.boxes, nestings(box, picture.boxes)
    middle = (box[0] + box[2]) / 2
    astride = (boxes[:, 0] < middle) & (middle < boxes[:, 2]) & (box[3] < boxes[:, 3] + 0.1 * (box[3] - box[1]))
    ridden = nested * (astride & (picture.labels & TWO_WHEELED > 0) & (areas(boxes) < 4 * areas(box)))
    if ridden.max(initial=0) > 0.2:
        mount = boxes[ridden.argmax()]
        mount[:] = [*np.minimum(mount[:2], box[:2]), *np.maximum(mount[2:], box[2:])]
    elif np.any((nested > 0.9) & (picture.labels != PERSON) & (areas(boxes) > 3 * areas(box))):
        picture.doubt(box)
    else:
        picture.add(box, lone_label)


def doubt_unboxed(picture: Picture, found: list[Found], least_score: float) -> None:
    for one in found:
        if one.score >= least_score and overlaps(one.box, picture.boxes).max(initial=0) < 0.3:
            picture.doubt(one.box)


def read_frames(file: Path, count: int) -> dict[int, Array]:
    with av.open(str(file)) as video:
        frames = list(video.decode(video=0))
    return {int(i): frames[i].to_ndarray(format="bgr24") for i in np.linspace(0, len(frames) - 1, count).astype(int)}


class Labeller:
    def __init__(self, data: Path, teacher: Teacher, doubter: Teacher | None, cache: Path) -> None:
        """The doubter finds what the stills' publishers may have left unboxed."""
        self.data, self.teacher, self.doubter, self.cache = data, teacher, doubter, cache
        cache.mkdir(parents=True, exist_ok=True)

    def sources(self) -> Iterator[tuple[str, float, list[Picture]]]:
        """The name, weight and pictures of each."""
        for name, weight in STILLS.items():
            yield name, weight, self.stills(name)
        with open(Path(__file__).with_name("clips.tsv"), encoding="utf-8") as table:
            for row in csv.DictReader(table, delimiter="\t"):
                yield Path(row["file"]).stem, float(row["weight"]), self.clip(row)

    def ask_teacher(self, key: str, pixels: Array, area: int) -> list[Found]:
        file = self.cache / f"{key}.pickle"
        if not file.exists():
            file.write_bytes(pickle.dumps(self.teacher.find(pixels, area)))
        return list(pickle.loads(file.read_bytes()))

    def stills(self, name: str) -> list[Picture]:
        folder = self.data / "stills" / name
        coco = json.loads((folder / "labels.json").read_text(encoding="utf-8"))
        names = {category["id"]: category["name"] for category in coco["categories"]}
        if name == "freeway_from_towers" or name == "drone_street":
            names = dict.fromkeys(names, "car or van")  # few others are boxed
        pictures = {image["id"]: Picture(cv2.imread(str(folder / image["file_name"]))) for image in coco["images"]}
        for note in coco["annotations"]:
            x, y, width, height = note["bbox"]
            picture, box, kind = (
                pictures[note["image_id"]],
                np.array([x, y, x + width, y + height]),
                names[note["category_id"]],
            )
            if kind == "other":
                picture.doubt(box)
            elif kind == "car or van" or (kind == "car" and name == "poles_day_and_night"):
                picture.add(box, one_of("car", "van"))
            else:
                picture.add(box, label_of(kind))
        if name != "mixed_street_traffic":
            find_backgrounds(list(pictures.values()))
        for image in coco["images"]:
            picture = pictures[image["id"]]
            if name == "mixed_street_traffic":  # the one set with many pedestrians, none of them boxed
                found = self.ask_teacher(f"{name}-{Path(image['file_name']).stem}", picture.pixels, 260_000)
                for one in found:
                    if one.name == "person" and one.score >= SURE:
                        add_person(picture, one.box, PERSON)
                doubt_unboxed(picture, found, DOUBTFUL)
            if self.doubter and name not in FROM_ABOVE:
                doubt_unboxed(picture, self.doubter.find(picture.pixels, 500_000), 0.15)
            clear_still_doubts(picture)
            doubt_unboxed_motion(picture)
        return list(pictures.values())

    def clip(self, row: dict[str, str]) -> list[Picture]:
        file = self.data / row["file"]
        pictures = {index: Picture(pixels) for index, pixels in read_frames(file, int(row["frames"])).items()}
        if row["fixed"] == "yes":
            background = np.sort(list(read_frames(file, 31).values()), axis=0)[15]
            for picture in pictures.values():
                picture.background = relit(background, picture.pixels)
        if row["labels"] == "none":
            return list(pictures.values())
        if row["labels"] == "motion":
            return [picture for picture in pictures.values() if self.label_by_motion(picture)]
        if row["labels"] == "tracks":
            self.label_by_tracks(pictures, self.data / "tracks" / file.stem / "gt.txt")
        for index, picture in pictures.items():
            found = self.ask_teacher(f"{file.stem}-{index}", picture.pixels, 1000 * int(row["teacher_kilopixels"]))
            if row["labels"] == "tracks":  # which are of motor vehicles only, and not of the farthest
                doubt_unboxed(picture, [one for one in found if one.name not in ("person", "bicycle")], DOUBTFUL)
                found = [one for one in found if one.name in ("person", "bicycle")]
            self.label_by_teacher(picture, found, label_of(row["people"]))
            clear_still_doubts(picture)
        settle_classes(list(pictures.values()), row["labels"] == "detr", row["labels"] == "detr")
        return list(pictures.values())

    @staticmethod
    def label_by_teacher(picture: Picture, found: list[Found], lone_person: int) -> None:
        mask = None if picture.background is None else moving_mask(picture.pixels, picture.background)
        for one in sorted(found, key=lambda one: one.name == "person"):
            moving = mask is not None and within(mask, one.box).sum() > 0.3 * areas(one.box)
            if one.name == "person" and mask is not None and not moving and one.score < SURE:
                found = [other for other in found if other is not one]  # a post, which is worth learning from
            if one.score < (SURE_IF_MOVING if moving else SURE):
                continue
            if one.name == "person":
                if moving or mask is None or one.score >= CERTAIN:
                    add_person(picture, one.box, lone_person)
            elif one.score >= SURE or nestings(one.box, picture.boxes).max(initial=0) < 0.6:
                picture.add(one.box, label_of(one.name))
        doubt_unboxed(picture, found, DOUBTFUL)

    @staticmethod
    def label_by_tracks(pictures: dict[int, Picture], truth: Path) -> None:
        rows = defaultdict(list)
        for row in csv.reader(truth.read_text(encoding="utf-8").splitlines()):
            rows[int(row[0]) - 1].append(row)
        for index, picture in pictures.items():
            for row in rows[index]:
                x, y, width, height = map(float, row[2:6])
                picture.add(np.array([x, y, x + width, y + height]), label_of(row[7]))

    @staticmethod
    def label_by_motion(picture: Picture) -> bool:
        """For people under a low camera, whom no teacher knows. Says whether anything is in view."""
        assert picture.background is not None
        shadow = (picture.pixels <= picture.background.astype(int) + 10).all(2) & (picture.background.max(2) < 130)
        mask = (moving_mask(picture.pixels, picture.background) & ~shadow).astype(np.uint8)
        mask = cv2.morphologyEx(
            cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((5, 5))), cv2.MORPH_CLOSE, np.ones((25, 25))
        )
        for box in blobs(mask, 0.01 * mask.size):
            if 0.06 * mask.size < areas(box) < 0.3 * mask.size and within(mask, box).mean() > 0.3:
                picture.add(box, PERSON)
            else:
                picture.doubt(box)
        return len(picture.boxes) > 0
