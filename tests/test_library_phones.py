"""A phone's roll: its formats, its colours, its pairs of files and its bursts."""

import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest


def pixels(file):
    command = ["ffmpeg", "-v", "error", "-i", file, "-frames:v", "1", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    return np.frombuffer(subprocess.check_output(command), np.uint8).astype(int)


def with_time(jpeg, name, time, fraction):
    """A copy whose EXIF has DateTimeOriginal and SubSecTimeOriginal."""
    main = struct.pack("<HHHIII", 1, 0x8769, 4, 1, 26, 0)
    times = struct.pack("<HHHIIHHI4sI", 2, 0x9003, 2, 20, 56, 0x9291, 2, 4, fraction.encode(), 0)
    exif = b"Exif\0\0II*\0\x08\0\0\0" + main + times + time.encode() + b"\0"
    content = jpeg.read_bytes()
    (copy := jpeg.with_name(name)).write_bytes(
        content[:2] + struct.pack(">HH", 0xFFE1, len(exif) + 2) + exif + content[2:]
    )
    return copy


def names(paths):
    return sorted(Path(path).name for path in paths)


def test_a_tiled_photo_is_put_together(saccade, data, tmp_path):
    photo = data.parent / "cases/files/tiled.heic"
    saccade.ask("shots", photo, "--images", "out")
    assert np.abs(pixels(tmp_path / "out/tiled-001.jpg") - pixels(photo)).mean() < 4


def test_a_tiled_photo_that_is_cut_short_gets_a_warning(saccade, data, tmp_path):
    (tmp_path / "cut.heic").write_bytes((data.parent / "cases/files/tiled.heic").read_bytes()[:-7000])
    assert saccade.ask("probe", "cut.heic")["warnings"]


def test_an_animated_webp_is_a_video(saccade, collection, ffmpeg):
    video = collection.make("a.mp4", 1)
    webp = ffmpeg("-i", video, "-c:v", "libwebp_anim", "-quality", 90, "videos/b.webp")
    facts = saccade.ask("probe", webp)
    assert (facts["frames"], facts["duration"]) == (40, pytest.approx(8))
    collection.add()
    assert [names(group["paths"]) for group in collection.dupes()["groups"]] == [["a.mp4", "b.webp"]]


def test_display_p3_becomes_srgb(saccade, ffmpeg, tmp_path):
    tags = "setparams=color_primaries=smpte432:color_trc=iec61966-2-1"
    ffmpeg("-f", "lavfi", "-i", f"color=0xC86432:s=64x64,format=rgb24,{tags}", "-frames:v", 1, "wide.png")
    saccade.ask("shots", "wide.png", "--images", "out")
    # By the two spaces' matrices, P3's (200, 100, 50) is sRGB's (215, 93, 31).
    assert pixels(tmp_path / "out/wide-001.jpg")[:3] == pytest.approx([215, 93, 31], abs=4)


@pytest.mark.parametrize("companion", ["IMG_1.mov", "IMG_1.dng"])
def test_a_pair_moves_as_one_or_not_at_all(collection, companion):
    photo = collection.make("a/IMG_1.jpg", 1)
    if companion.endswith(".mov"):
        collection.make(f"a/{companion}", 1)
    else:
        photo.with_name(companion).write_bytes(b"raw" * 100)
    for folder in ("b", "c"):
        shutil.copytree(photo.parent, collection.videos / folder)
    with (collection.videos / "c" / companion).open("ab") as edited:
        edited.write(b"\0\0\0\x0cabcdedit")
    collection.add()
    result = collection.dupes("--move-aside", "--prefer", "videos/a")
    moved = sorted(str(Path(move["from"]).relative_to(collection.videos)) for move in result["moved"])
    assert (moved, result["warnings"]) == (sorted([f"b/{companion}", "b/IMG_1.jpg"]), [])
    assert len(collection.dupes("--undo")["restored"]) == 2


def test_a_burst_is_one_line_and_no_duplicates(saccade, collection):
    for number, (edit, fraction) in enumerate([("null", "100"), ("noise=alls=2", "200"), ("crop=150:120:8", "300")]):
        plain = collection.make("plain.jpg", 1, edit)
        with_time(plain, f"IMG_{number}.jpg", "2026:05:01 12:00:01", fraction)
        plain.unlink()
    shutil.copy(collection.videos / "IMG_2.jpg", collection.videos / "IMG_2 copy.jpg")
    collection.add()
    result = collection.dupes()
    assert [names(group["paths"]) for group in result["groups"]] == [["IMG_2 copy.jpg", "IMG_2.jpg"]]
    assert [len(burst["paths"]) for burst in result["bursts"]] == [3]
    assert result["contains"] == []
    assert "A burst of 3 photos" in saccade.run("dupes", "library")
