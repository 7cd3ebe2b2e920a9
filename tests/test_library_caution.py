"""What looks like a duplicate and is not safe to throw away."""

import os
import shutil
import subprocess

import numpy as np
from footage import LESSER


def ffmpeg(*arguments, **options):
    subprocess.run(["ffmpeg", "-v", "error", *map(str, arguments)], check=True, **options)


def write_page(file, *options, corrected=False):
    """Lines of made-up letters. A correction changes one word."""
    chance = np.random.default_rng(1)
    dots = np.zeros((120, 160), bool)
    for top in range(8, 110, 9):
        for left in range(8, chance.integers(70, 150), 4):
            dots[top : top + 5, left : left + 3] = chance.random((5, 3)) < 0.6 * (chance.random() > 0.2)
    if corrected:
        dots[53:58, 56:63] ^= True
    pixels = np.where(dots, 20, 240).astype(np.uint8).repeat(4, 0).repeat(4, 1)
    file.parent.mkdir(exist_ok=True)
    ffmpeg("-f", "rawvideo", "-pix_fmt", "gray", "-s", "640x480", "-i", "-", *options, file, input=pixels.tobytes())
    return file


def test_pages_that_differ_in_one_word_are_no_duplicates(collection):
    page = write_page(collection.videos / "page.png")
    copy = write_page(collection.videos / "copy.bmp")
    corrected = write_page(collection.videos / "corrected.png", corrected=True)
    collection.add()
    assert collection.groups() == [[copy, page]]
    matches = {match["path"]: match for match in collection.search(page)["matches"]}
    assert "differs" in matches[str(corrected)]["flags"] and not matches[str(corrected)]["duplicate"]


def test_a_caption_in_a_bar_makes_another_picture(collection):
    collection.make("photo.png", 1, "scale=480:360")
    collection.make("captioned.png", 1, "scale=480:360,pad=480:420:0:60:white,drawbox=90:20:300:20:black:3")
    collection.add()
    assert collection.groups() == []


def test_slides_that_differ_in_one_word_are_no_duplicates(collection):
    for name, corrected in (("talk.mp4", False), ("corrected.mp4", True)):
        slides = "loop=39:1,setpts=N/5/TB,hflip=enable='gt(t,4)'"
        write_page(collection.videos / name, "-vf", slides, "-r", 5, "-c:v", "mpeg4", "-q:v", 3, corrected=corrected)
    shutil.copy2(collection.videos / "talk.mp4", collection.videos / "twin.mp4")
    collection.add()
    assert collection.groups() == [[collection.videos / "talk.mp4", collection.videos / "twin.mp4"]]


def test_what_lies_aside_is_never_the_copy_to_keep(collection, saccade):
    collection.make("a.mp4", 1, LESSER)
    aside = collection.make(".saccade-aside/a.mp4", 1)
    saccade.run("add", "library", "videos", aside)
    assert collection.groups() == []


def test_undo_passes_over_a_batch_that_was_deleted(collection):
    collection.make("a.mp4", 1)
    earlier = collection.make("bb.mp4", 1)
    collection.add()
    collection.dupes("--move-aside")
    collection.make("cc.mp4", 1)
    collection.add()
    [move] = collection.dupes("--move-aside")["moved"]
    os.remove(move["to"])
    assert [move["to"] for move in collection.dupes("--undo")["restored"]] == [str(earlier)]
