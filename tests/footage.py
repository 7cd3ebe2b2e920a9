"""Tiny seeded videos that look like nothing but their own copies, and a library to put them in."""

import functools
import subprocess
import tempfile
from pathlib import Path

import numpy as np

WIDTH, HEIGHT, RATE = 160, 120, 5
SECONDS_OF_A_SHOT = 4

LESSER = "scale=128:96"
CROPPED = "crop=136:102"


def landscape(chance, height, width):
    """Noise whose spectrum falls as a photograph's does, with edges cut into it."""
    frequency = np.hypot(np.fft.fftfreq(height)[:, None], np.fft.rfftfreq(width))
    spectrum = np.fft.rfft2(chance.normal(size=(height, width))) / (frequency + 0.03) ** 2.5
    field = np.fft.irfft2(spectrum, (height, width))
    field /= field.std()
    return np.clip(128 + 30 * field + 30 * np.sign(field), 16, 235).astype(np.uint8)


def frames(seed, shots):
    chance = np.random.default_rng(seed)
    step, count = 4, RATE * SECONDS_OF_A_SHOT
    for _ in range(shots):
        scene = landscape(chance, HEIGHT, WIDTH + step * count)
        yield from (scene[:, step * frame :][:, :WIDTH].tobytes() for frame in range(count))


@functools.cache
def encoded(seed, shots, edit, ending):
    source = ["-f", "rawvideo", "-pix_fmt", "gray", "-s", f"{WIDTH}x{HEIGHT}", "-r", str(RATE), "-i", "-"]
    encoding = ["-frames:v", "1"] if ending in (".png", ".jpg") else ["-c:v", "mpeg4", "-g", str(RATE)]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "made" + ending)
        command = ["ffmpeg", "-v", "error", *source, "-vf", edit, *encoding, "-q:v", "3", file]
        subprocess.run(command, input=b"".join(frames(seed, shots)), check=True)
        return file.read_bytes()


def write_slides(file, seed, slides, margin=0):
    """The cheapest way to many keyframes: a raw video in which each frame is one. A margin is cropped away."""
    chance = np.random.default_rng([seed, slides])
    height, width = 72 - 2 * margin, 96 - 2 * margin
    pictures = (landscape(chance, 72, 96)[margin:, margin:][:height, :width] for _ in range(slides))
    file.parent.mkdir(exist_ok=True)
    header = f"YUV4MPEG2 W{width} H{height} F2:3 Ip A1:1 Cmono\n".encode()
    file.write_bytes(header + b"".join(b"FRAME\n" + picture.tobytes() for picture in pictures))
    return file


def stretch(start, end):
    return f"trim={start}:{end},setpts=PTS-STARTPTS"


class Collection:
    """The folders `videos` and `library`, in a test's folder."""

    def __init__(self, saccade):
        self.saccade = saccade
        self.root = saccade.folder.resolve()
        self.videos, self.library = self.root / "videos", self.root / "library"
        self.database, self.index = self.library / "library.db", self.library / "keyframes.index"

    def make(self, name, seed, edit="null", shots=2):
        """A video, or its first frame if the name is a picture's. Those of one seed show the same footage."""
        file = (self.videos / name).resolve()
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(encoded(seed, shots, edit, file.suffix))
        return file

    def query(self, seed, edit=CROPPED, shots=2, ending=".mp4"):
        return self.make(f"../queries/{seed}{ending}", seed, edit, shots)

    def add(self, *options):
        return self.saccade.ask("add", "library", "videos", *options)

    def search(self, *arguments):
        return self.saccade.ask("search", "library", *arguments)

    def found(self, *arguments):
        return [Path(match["path"]) for match in self.search(*arguments)["matches"]]

    def dupes(self, *options):
        return self.saccade.ask("dupes", "library", *options)

    def groups(self):
        return sorted(sorted(map(Path, group["paths"])) for group in self.dupes()["groups"])

    def ask(self, subcommand, *arguments):
        return self.saccade.ask("library", subcommand, "library", *arguments)


def counts(report):
    """What an add did, without what it did to no file."""
    names = ["added", "duplicates", "failed", "unchanged", "changed", "moved", "vanished", "offline", "pending"]
    return {name: report[name] for name in names if report[name]}
