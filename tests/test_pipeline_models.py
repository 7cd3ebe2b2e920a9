"""The built-in pipelines, with their real models."""

import shutil
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect
from test_pipeline import pipeline, tagged
from traffic import Road

SPOKEN = Path(__file__).parent / "data/spoken_city.opus"
FONT = Path(sys.prefix) / "fonts/DejaVuSans.ttf"


def captioned(collection, ffmpeg, name, text, *sound):
    collection.videos.mkdir(exist_ok=True)
    caption = f"drawtext={FONT}:text={text}:fontsize=26:fontcolor=white:borderw=2:x=40:y=290:enable=gte(t\\,2)"
    footage = ["-i", Road(lanes=0).write(collection.root / "road.mp4"), *sound]
    return ffmpeg(*footage, "-t", 4, "-vf", caption, "-c:v", "mpeg4", "-q:v", 4, f"videos/{name}.mkv")


def test_cities_that_are_written_or_spoken_are_found(collection, ffmpeg, models):
    models("whisper-base", "bert-ner")
    written = captioned(collection, ffmpeg, "written", "LIVE FROM SAO PAULO")
    captioned(collection, ffmpeg, "spoken", "Traffic news", "-i", SPOKEN)
    captioned(collection, ffmpeg, "neither", "Reading is nice")
    collection.add()
    report = pipeline(collection, "publish", "cities", "speech")
    assert {frozenset(pair["steps"]) for pair in report["published"][0]["profile"]["sharing"]} >= {
        frozenset({"ocr", "speech"})
    }
    assert (tagged(collection, "cities"), tagged(collection, "Chicago")) == (["spoken", "written"], ["spoken"])
    [match] = collection.search("--tag", "cities:sao paulo")["matches"]
    assert (match["path"], match["start"]) == (str(written), pytest.approx(2.5, abs=0.6))
    [match] = collection.search("--text", "Chicago")["matches"]
    assert "speech" in {quote["feature"] for quote in match["quotes"]}


def test_the_page_finds_text_and_tags(collection, ffmpeg, serve, visit):
    captioned(collection, ffmpeg, "roadworks", "Roadworks until Friday")
    captioned(collection, ffmpeg, "weather", "Sunny mid-day on Friday")
    collection.add()
    pipeline(collection, "publish", "text", "layout")
    assert collection.found("--text", 'friday" OR sunny') == []
    assert [path.stem for path in collection.found("--text", "midday")] == ["weather"]
    page = visit(serve(None, "--library", "library"), "library")
    page.get_by_label("Text", exact=True).fill("until FRIDAY")
    page.keyboard.press("Enter")
    expect(page.get_by_role("article")).to_contain_text(["Roadworks until Friday"])
    expect(page.get_by_role("article")).to_have_count(1)
    page.get_by_label("Text", exact=True).fill("")
    page.get_by_label("Tags", exact=True).fill("horizontal")
    page.keyboard.press("Enter")
    expect(page.get_by_role("article")).to_have_count(2)


def test_a_users_logo_is_found(collection, ffmpeg):
    (collection.root / "logos").mkdir()
    for name, letters in [("Acme", "A@7"), ("Zenith", "Z#q")]:
        drawn = f"color=red:s=150x90,drawtext={FONT}:text={letters}:fontsize=56:fontcolor=white:x=12:y=20"
        ffmpeg("-f", "lavfi", "-i", drawn, "-frames", 1, f"logos/{name}.png")
    plain = captioned(collection, ffmpeg, "plain", "Traffic news")
    ffmpeg(
        "-i",
        plain,
        "-i",
        "logos/Acme.png",
        "-lavfi",
        "[1]scale=80:-2[a];[0][a]overlay=540:20",
        "-q:v",
        4,
        "videos/marked.avi",
    )
    collection.add()
    pipeline(collection, "publish", "logo", "--set", "logo.pictures=logos")
    assert (tagged(collection, "acme"), tagged(collection, "zenith")) == (["marked"], [])


def test_real_files_get_their_classes_and_objects(collection, data, ffmpeg, models):
    models("resnet18", "yolox-nano", "yunet")
    collection.videos.mkdir()
    shutil.copy(data / "photos/n02088364_beagle.JPEG", collection.videos / "dog.jpg")
    ffmpeg("-i", data / "people/pets09_s2l1.avi", "-t", 4, "-c", "copy", "videos/walkers.avi")
    collection.add()
    report = pipeline(collection, "publish", "class", "objects", "faces")
    assert (tagged(collection, "class:animal", "dog"), tagged(collection, "person")) == (["dog"], ["walkers"])
    assert report["pipelines"]["features"]["faces"]["skipped"] >= 1
