"""Copies that a plain search does not see through, and search by what pictures show."""

from pathlib import Path

import pytest

BIG = "scale=320:240"
EDITS = {
    "inset": (f"{BIG}[p];testsrc2=1280x720:5[b];[b][p]overlay=830:370:shortest=1", "inset"),
    "panel": (f"{BIG}[p];mandelbrot=320x240:5,format=yuv420p,split[a][b];[a][b][p]vstack=3:shortest=1", None),
    "stickers": (
        f"{BIG},drawbox=30:30:110:90:cyan:fill,drawbox=190:130:100:80:red:fill,drawgrid=w=40:h=40:t=3:c=white",
        None,
    ),
    "fast": ("setpts=PTS/3,fps=15", None),
}


@pytest.mark.parametrize("name", EDITS)
def test_a_hard_copy_is_found_and_placed(collection, name):
    edit, flag = EDITS[name]
    for seed in (1, 2, 3):
        collection.make(f"{seed}.mp4", seed, shots=3)
    collection.add()
    [match] = collection.search(collection.query(2, f"trim=3,setpts=PTS-STARTPTS,{edit}", shots=3))["matches"]
    assert Path(match["path"]).name == "2.mp4"
    # This footage only pans, so an inset that is cut a little to the side looks like a moment earlier or later.
    assert match["start"] - match["query_start"] * match["speed"] == pytest.approx(3, abs=0.7)
    assert flag is None or flag in match["flags"]
    assert collection.found(collection.query(4, edit)) == []


def test_words_need_subjects(collection):
    collection.make("a.jpg", 1)
    collection.add()
    assert "--subjects" in collection.search("--text", "guitar")["warnings"][0]


@pytest.mark.slow
def test_plain_words_find_what_pictures_show(saccade, collection, data, models):
    models("siglip-base")
    photos = [next((data / "photos").glob(f"*_{name}.JPEG")) for name in ("electric_guitar", "church", "beagle", "alp")]
    saccade.ask("add", "library", *photos, data / "traffic/cctv_tunnel_mouth.mp4", "--subjects")
    for words, photo in zip(["guitar", "Church", "dogs", "snowy mountains"], photos, strict=True):
        assert collection.found("--text", words) == [photo]
    assert [file.stem for file in collection.found("--text", "cars on a road")] == ["cctv_tunnel_mouth"]
    assert collection.found("--text", "a giraffe") == []
