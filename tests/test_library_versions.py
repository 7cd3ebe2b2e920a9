"""Sound, subtitles and descent: what tells a version or a lesser copy from a duplicate."""

import shutil
import sqlite3
import wave
from pathlib import Path

import numpy as np
import pytest

RATE = 16000


def tune(seed, seconds=8):
    """Notes with overtones, at random pitches."""
    chance, time = np.random.default_rng(seed), np.arange(RATE // 5) / RATE
    notes = [
        sum(np.sin(2 * np.pi * pitch * tone * time) / tone for tone in range(1, 9)) * np.hanning(len(time))
        for pitch in chance.uniform(110, 330, 5 * seconds)
    ]
    return 0.2 * np.concatenate(notes)


@pytest.fixture
def dub(collection, ffmpeg, tmp_path):
    def make(name, seed, samples, edit="null", coding=("aac",)):
        with wave.open(str(tmp_path / "sound.wav"), "wb") as sound:
            sound.setparams((1, 2, RATE, 0, "NONE", ""))
            sound.writeframes((samples * 30000).astype("<i2").tobytes())
        collection.videos.mkdir(exist_ok=True)
        silent = collection.query(seed, edit)
        return ffmpeg("-y", "-i", silent, "-i", "sound.wav", "-c:v", "copy", "-c:a", *coding, f"videos/{name}")

    return make


def names(paths):
    return sorted(Path(path).name for path in paths)


def test_another_language_or_a_commentary_is_a_version(collection, dub):
    dub("film.mp4", 1, tune(1))
    dub("small.mkv", 1, tune(1), "scale=128:96", ("libopus", "-b:a", "16k"))
    shutil.copy(dub("dubbed.mp4", 1, tune(2)), collection.videos / "dubbed again.mp4")
    dub("commentary.mp4", 1, 0.3 * tune(1) + 0.7 * tune(3) * (np.arange(8 * RATE) > 4 * RATE))
    collection.add()
    result = collection.dupes("--prefer", "videos")
    groups = sorted(names(group["paths"]) for group in result["groups"])
    assert groups == [["dubbed again.mp4", "dubbed.mp4"], ["film.mp4", "small.mkv"]]
    assert len(result["versions"]) >= 2
    assert all("has other sound" in " ".join(version["differences"]) for version in result["versions"])


def test_subtitles_in_the_picture_make_a_version(collection):
    collection.make("film.mp4", 1, "scale=320:240")
    line = r"drawtext=text='And then line %{eif\:t\:d} was spoken':x=(w-tw)/2:y=h*0.85:fontsize=16:fontcolor=white"
    collection.make("subtitled.mp4", 1, f"scale=320:240,{line}:borderw=1")
    collection.add()
    result = collection.dupes()
    assert (result["groups"], len(result["versions"])) == ([], 1)


def test_a_recording_is_found_under_other_pictures(saccade, collection, dub, ffmpeg):
    wanted = dub("a.mp4", 1, tune(1))
    dub("b.mp4", 1, tune(2))
    dub("hum.mp4", 2, 0.3 * np.sin(np.arange(8 * RATE) * 0.2))
    collection.add()
    ffmpeg("-ss", 2.02, "-t", 5, "-i", wanted, "-vn", "-af", "volume=0.4", "-b:a", "24k", "clip.mp3")
    [match] = collection.search("clip.mp3", "--mode", "sound")["matches"]
    assert (Path(match["path"]).name, match["start"] - match["query_start"]) == ("a.mp4", pytest.approx(2, abs=0.15))
    assert collection.found("videos/hum.mp4", "--mode", "sound") == []

    # As in a library from before sound was indexed.
    with sqlite3.connect(collection.database) as database:
        database.execute("DELETE FROM traits")
    assert "3 of the files have not been listened to" in collection.search("clip.mp3", "--mode", "sound")["warnings"][0]
    saccade.ask("add", "library")
    assert names(collection.found("clip.mp3", "--mode", "sound")) == ["a.mp4"]


LOGO = "drawbox=iw*0.76:ih*0.06:iw*0.18:ih*0.12:white:fill,drawtext=text=TV:x=w*0.8:y=h*0.08:fontsize=h/10"


@pytest.fixture
def copied(collection, data, ffmpeg):
    """What is said of an edited copy of real footage, beside its original."""

    def review(edit, quality):
        collection.videos.mkdir()
        source = ["-t", 6, "-i", data / "shots/bikes.mp4", "-an"]
        original = ffmpeg(*source, "-c:v", "mpeg4", "-q:v", 2, "videos/original.mp4")
        ffmpeg("-i", original, "-vf", edit, "-c:v", "mpeg4", "-qmin", 1, "-q:v", quality, "videos/copy.mp4")
        collection.add()
        [group] = collection.dupes()["groups"]
        return group["files"][1]

    return review


@pytest.mark.parametrize(
    ("edit", "quality", "derived"),
    [
        ("scale=320:-2", 4, ["shrunk"]),
        ("null", 10, ["re-encoded"]),
        ("scale=1280:-2", 4, ["enlarged"]),
        ("hflip,scale=320:-2", 4, ["shrunk", "mirrored"]),
    ],
)
def test_a_lesser_copy_moves_only_when_asked(collection, copied, edit, quality, derived):
    other = copied(edit, quality)
    assert (Path(other["path"]).name, other["derived"], other["lesser"]) == ("copy.mp4", derived, True)
    assert collection.dupes("--move-aside")["moved"] == []
    assert names(move["from"] for move in collection.dupes("--move-aside", "--lesser")["moved"]) == ["copy.mp4"]


def test_a_watermark_is_named_with_its_place(copied):
    other = copied(f"{LOGO},scale=320:-2", 4)
    assert (Path(other["path"]).name, other["derived"]) == ("copy.mp4", ["shrunk", "watermarked"])
    assert "has a watermark at the top right" in other["differences"]


@pytest.mark.parametrize(
    "edit", ["null", "hflip", f"scale=960:-2,{LOGO}", "scale=320:-2,scale=1280:-2:flags=neighbor", "unsharp"]
)
def test_an_original_is_no_lesser_copy_of_a_larger_file(collection, copied, edit):
    copied(edit, 1)
    collection.dupes("--move-aside", "--lesser")
    assert (collection.videos / "original.mp4").exists()
