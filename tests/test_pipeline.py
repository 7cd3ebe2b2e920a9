"""Trying, tuning, publishing and running pipelines, with operators that need no download."""

import contextlib
import json
import random
import shutil
import signal
import sqlite3
import time
from pathlib import Path

import pytest
from footage import write_slides
from tiny_models import COLOURS, write_colour_model

SHARP = "steps:\n  clarity:\n  threshold: {from: clarity, least: %s}\n"


def pipeline(collection, command, *arguments):
    return collection.saccade.ask("pipeline", command, "library", *arguments)


def runs(report):
    return {step["name"]: step["runs"] for step in report["pipelines"]["steps"] if step["runs"]}


def tagged(collection, *tags):
    return sorted(path.stem for path in collection.found(*(word for tag in tags for word in ("--tag", tag))))


def query(collection, sql):
    with contextlib.closing(sqlite3.connect(collection.database)) as database:
        return database.execute(sql).fetchall()


def paint(collection, ffmpeg, colour, name=None):
    collection.videos.mkdir(exist_ok=True)
    source = f"color={'lime' if colour == 'green' else colour}:s=64x48,noise=alls=40:all_seed={len(name or '')}"
    return ffmpeg("-f", "lavfi", "-i", source, "-frames", 1, f"videos/{name or colour}.png")


@pytest.fixture
def colours(collection, ffmpeg):
    """A library with a picture of each colour, and a model beside it that tells them apart."""
    for colour in COLOURS:
        paint(collection, ffmpeg, colour)
    collection.add()
    write_colour_model(collection.root / "colour.onnx")
    return collection


def test_a_dropped_in_model_is_tried_published_and_searched(colours, ffmpeg):
    before = query(colours, "SELECT * FROM results, features, pipelines")
    tried = pipeline(colours, "try", "colour.onnx")
    assert {Path(file["path"]).stem: file["value"] for file in tried["files"]} == {name: [name] for name in COLOURS}
    assert (before, query(colours, "SELECT * FROM results"), tagged(colours, "red")) == ([], [], [])

    assert pipeline(colours, "publish", "colour.onnx")["pipelines"]["features"]["colour"]["made"] == 3
    assert (tagged(colours, "Red"), tagged(colours, "colour:blue"), tagged(colours, "red", "blue")) == (
        ["red"],
        ["blue"],
        [],
    )

    [match] = colours.search("--tag", "red")["matches"]
    assert match["score"] == match["quotes"][0]["score"] < 1

    (colours.root / "colour.onnx").unlink()  # the library has its own copy
    paint(colours, ffmpeg, "red", "crimson")
    assert runs(colours.add()) == {"sampler": 1, "classify": 1}
    assert tagged(colours, "red") == ["crimson", "red"]
    assert colours.ask("info", "videos/crimson.png")["features"] == {"colour": ["red"]}

    pipeline(colours, "remove", "colour")
    assert (tagged(colours, "red"), query(colours, "SELECT * FROM results")) == ([], [])
    assert list((colours.library / "pipelines").iterdir()) == []


def test_a_new_version_is_compared_published_and_rolled_back(colours):
    pipeline(colours, "publish", "colour.onnx")
    assert pipeline(colours, "publish", "colour.onnx")["published"][0]["changed"] is False
    write_colour_model(colours.root / "colour.onnx", order=(1, 0, 2))
    tried = pipeline(colours, "try", "colour.onnx")
    assert (tried["published_version"], tried["agreement"]) == (1, pytest.approx(1 / 3, abs=0.01))
    assert tagged(colours, "red") == ["red"]

    assert pipeline(colours, "publish", "colour.onnx")["published"][0]["version"] == 2
    assert tagged(colours, "red") == ["green"]
    assert runs(pipeline(colours, "rollback", "colour")) == {}
    assert tagged(colours, "red") == ["red"]
    assert [each["state"] for each in pipeline(colours, "info", "colour")["versions"]] == ["published", "undone"]
    write_colour_model(colours.root / "colour.onnx", order=(2, 1, 0))
    pipeline(colours, "publish", "colour.onnx")
    assert pipeline(colours, "rollback", "colour")["version"] == 1
    assert "library's copy" in pipeline(colours, "publish", "colour")["warnings"][0]
    assert "no version before 1" in colours.saccade.run("pipeline", "rollback", "library", "colour", status=1)


def test_a_trial_takes_arriving_files_and_leaves_the_features_alone(colours, ffmpeg):
    pipeline(colours, "publish", "colour.onnx")
    write_colour_model(colours.root / "colour.onnx", order=(1, 0, 2))
    pipeline(colours, "try", "colour.onnx", "--arriving", "--share", "100%")
    colours.make("late.png", 1, "format=rgb24,lutrgb=g=0:b=0")
    colours.add()
    [file] = pipeline(colours, "try", "colour", "--report")["files"]
    assert (Path(file["path"]).stem, file["value"], file["published_value"]) == ("late", ["green"], ["red"])
    assert tagged(colours, "red") == ["late", "red"]
    assert "is on trial" in colours.saccade.run("pipeline", "publish", "library", "colour.onnx", status=1)
    pipeline(colours, "publish", "colour", "--trial")
    assert tagged(colours, "green") == ["late", "red"]
    assert "on trial" in colours.saccade.run("pipeline", "try", "library", "colour", "--stop", status=1)


def test_an_embedder_ranks_files_by_likeness(colours, ffmpeg):
    write_colour_model(colours.root / "hue.onnx", head="embedding")
    pipeline(colours, "publish", "hue.onnx")
    navy = ffmpeg("-f", "lavfi", "-i", "color=0x0000c0:s=64x48", "-frames", 1, "navy.png")
    assert colours.found(navy, "--by", "hue")[0].stem == "blue"


def test_the_class_decides_what_runs(colours):
    (colours.root / "class.yaml").write_text("steps:\n  classify: {model: colour.onnx}\n")
    (colours.root / "shape.yaml").write_text("for: [red, blue]\nsteps:\n  layout:\n")
    report = pipeline(colours, "publish", "shape.yaml", "class.yaml")
    assert report["pipelines"]["features"]["shape"] == {"made": 2, "skipped": 1, "set_aside": 0, "pending": 0}
    assert tagged(colours, "horizontal") == ["blue", "red"]
    assert "would break the pipeline shape" in colours.saccade.run("pipeline", "remove", "library", "class", status=1)
    (colours.root / "shape.yaml").write_text("for: [redd]\nsteps:\n  layout:\n")
    assert "did you mean 'red'" in colours.saccade.run("pipeline", "publish", "library", "shape.yaml", status=1)


def test_shared_operators_run_once_and_only_stale_steps_again(collection):
    collection.saccade.run("add", "library", "--descriptor", "sift")
    (collection.root / "sharp.yaml").write_text(SHARP % 0.01)
    pipeline(collection, "publish", "clarity", "layout", "sharp.yaml")
    for seed in range(8):
        write_slides(collection.videos / f"{seed}.y4m", seed, 3)
    shutil.copy(collection.videos / "0.y4m", collection.videos / "copy.y4m")
    assert runs(collection.add()) == {"sampler": 8, "clarity": 8, "layout": 8, "threshold": 8}
    assert len(tagged(collection, "sharp")) == 9

    (collection.root / "sharp.yaml").write_text(SHARP % 0.99)
    pipeline(collection, "publish", "sharp.yaml", "--no-run")
    assert "has yet to see 9" in collection.search("--tag", "sharp")["warnings"][0]
    assert set(runs(pipeline(collection, "run"))) == {"threshold"}
    assert tagged(collection, "sharp") == []

    write_slides(collection.videos / "1.y4m", 99, 4)
    assert runs(collection.add()) == {"sampler": 1, "clarity": 1, "layout": 1, "threshold": 1}


def test_show_draws_the_merged_graph_and_refuses_faults_by_name(saccade, tmp_path):
    graph = saccade.ask("pipeline", "show", "cities", "text", "objects")
    steps = {step["name"]: step for step in graph["steps"]}
    assert (steps["ocr"]["pipelines"], steps["sampler"]["resident"]) == (["cities", "text"], True)
    assert sorted(steps["entities"]["from"]) == ["ocr", "speech"]
    assert saccade.run("pipeline", "show", "cities", "--dot").startswith("digraph")
    (tmp_path / "mine.yaml").write_text(saccade.run("pipeline", "show", "cities", "--yaml"))
    assert len(saccade.ask("pipeline", "show", "cities", "mine.yaml")["steps"]) == 5

    (tmp_path / "a.yaml").write_text("steps: {inner: {pipeline: b.yaml}}")
    (tmp_path / "b.yaml").write_text("steps: {inner: {pipeline: a.yaml}}")
    assert "cycle" in saccade.run("pipeline", "show", "a.yaml", status=1)
    assert "objects.lines" in saccade.run("pipeline", "show", "objects", "--set", "objects.line=200", status=2)
    assert "cities" in saccade.run("pipeline", "show", "citys", status=1)


def test_tune_finds_the_threshold_that_fits_the_examples(collection, saccade):
    for seed in range(3):
        collection.make(f"yes/{seed}.png", seed)
        collection.make(f"no/{seed}.png", seed, "gblur=sigma=2")
    (collection.root / "sharp.yaml").write_text(SHARP % 0.9)
    tuned = saccade.ask("pipeline", "tune", "sharp.yaml", "--examples", "videos", "--vary", "threshold.least=0,0.09")
    assert (tuned["best"]["changes"], tuned["best"]["score"]) == ({"threshold.least": "0.09"}, 1)
    assert tuned["variants"][0]["score"] == 0.5


def spoil(file):
    """So that the library cannot tell that it has changed."""
    saved = file.with_suffix(".saved")
    shutil.copy2(file, saved)
    with file.open("r+b") as stream:
        stream.write(bytes(file.stat().st_size))
    shutil.copystat(saved, file)
    return saved


def test_a_failing_file_is_set_aside_with_its_reason(collection):
    bad, _ = collection.make("bad.mp4", 1), collection.make("good.mp4", 2)
    collection.add()
    saved = spoil(bad)
    report = pipeline(collection, "publish", "layout")
    assert report["pipelines"]["features"]["layout"] == {"made": 1, "skipped": 0, "set_aside": 1, "pending": 0}
    assert (runs(report), "after 3 tries" in report["warnings"][0]) == ({"sampler": 3}, True)
    [aside] = pipeline(collection, "info", "layout")["set_aside"]
    assert (aside["path"], aside["reason"].startswith("sampler: ")) == (str(bad), True)
    assert runs(pipeline(collection, "run")) == {}

    shutil.copy2(saved, bad)
    pipeline(collection, "run", "--retry")
    assert tagged(collection, "horizontal") == ["bad", "good"]


def test_a_model_that_cannot_be_fetched_blames_no_file(collection, saccade):
    saccade.run("add", "library", "--descriptor", "sift")
    pipeline(collection, "publish", "objects", "layout")
    collection.make("a.mp4", 1)
    report = collection.add()
    assert "objects cannot run" in report["warnings"][0]
    assert {name: each["pending"] for name, each in report["pipelines"]["features"].items()} == {
        "layout": 0,
        "objects": 1,
    }
    assert "objects cannot run" in saccade.run("pipeline", "run", "library", status=1)


@pytest.mark.parametrize("kills", [3, pytest.param(30, marks=pytest.mark.slow)])
def test_a_killed_run_loses_no_finished_feature_and_repeats_none(collection, saccade, kills):
    files = 12 * kills
    for seed in range(files):
        write_slides(collection.videos / f"{seed}.y4m", seed, 2)
    collection.add()
    pipeline(collection, "publish", "clarity", "layout", "--no-run")
    # A result that was made again would have another row and another time.
    done = """SELECT rowid, location, name FROM features
              UNION ALL SELECT rowid, seconds, step FROM results WHERE value != x'c0'"""
    chance, before = random.Random(1), set()
    for _ in range(kills):
        with saccade.start("pipeline", "run", "library", "--threads", 1) as run:
            while run.poll() is None and len(seen := set(query(collection, done))) == len(before):
                pass
            time.sleep(chance.uniform(0, 0.004))
            run.send_signal(signal.SIGKILL)
        assert before <= seen <= (before := set(query(collection, done)))
    made = dict(query(collection, "SELECT name, count(*) FROM features GROUP BY name"))
    report = pipeline(collection, "run")
    assert before <= set(query(collection, done))
    for name in ("clarity", "layout"):
        assert report["pipelines"]["features"][name]["made"] == files - made.get(name, 0)
    assert json.loads(saccade.run("library", "check", "library", "--json"))["ok"]


@pytest.mark.parametrize("gate", ["on", "off"])
def test_a_brief_caption_in_a_long_video_is_read(collection, ffmpeg, gate):
    collection.videos.mkdir()
    caption = "drawtext=text=Harbour Street:x=40:y=130:fontsize=24:fontcolor=white:enable='between(t,71.2,73)'"
    ffmpeg(
        "-f",
        "lavfi",
        "-i",
        f"color=0x405060:s=320x180:r=3:d=120,drawbox=10:10:80:60:gray:fill,{caption}",
        "videos/long.mp4",
    )
    collection.add()
    pipeline(collection, "publish", "text", "--set", "sampler.most=10", "--set", f"sampler.gate={gate}")
    [match] = collection.search("--text", "harbour street")["matches"]
    assert match["start"] == pytest.approx(72, abs=1)


def test_counting_is_an_operator(saccade, road, tmp_path):
    (tmp_path / "traffic.yaml").write_text("steps:\n  count: {line: '0,0.5,1,0.5'}\n")
    saccade.run("add", "library", road)
    [file] = saccade.ask("pipeline", "try", "library", "traffic.yaml")["files"]
    assert (
        file["value"]
        == saccade.ask("count", road, "--line", "0,0.5,1,0.5", "--classes", "vehicle")["lines"][0]["total"]
        > 0
    )
