"""The Python package, in this process, which ../test_python.py starts.

It is `sa` here, since the fixture `saccade` is the program."""

import concurrent.futures
import copy
import datetime
import os
import pickle
import re
import signal
import socket
import subprocess
import sys
import threading
import tracemalloc
from pathlib import Path

import footage
import numpy as np
import own_detector
import pandas as pd
import pytest
import supervision as sv
from own_detector import as_detections, boxes_of
from traffic import COUNTED, CROSSROADS, HEIGHT, RATE, ROAD, WIDTH

import saccade as sa

ROOT = Path(__file__).parents[2]
LINE = (0, 0.75, 1, 0.75)
TRUTH = (ROAD.forward, ROAD.total - ROAD.forward)
pytestmark = pytest.mark.filterwarnings("error::saccade.VideoWarning", "ignore::FutureWarning")


@pytest.fixture(scope="module")
def tiny_models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    (folder / "saccade-nano").mkdir()
    script = "import pathlib, sys, tiny_models; tiny_models.write_vehicle_detector(pathlib.Path(sys.argv[1]))"
    subprocess.run([sys.executable, "-c", script, folder / "saccade-nano/model.onnx"], cwd=ROOT / "tests", check=True)
    return folder


@pytest.fixture
def detector(saccade, tiny_models):
    saccade.env["SACCADE_MODELS"] = str(tiny_models)


@pytest.fixture(autouse=True)
def as_the_program_is_run(saccade, detector, monkeypatch):
    monkeypatch.chdir(saccade.folder)
    for name in ("SACCADE_MODELS", "SACCADE_MODEL_MIRROR", "HF_ENDPOINT", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, saccade.env[name])


@pytest.fixture(scope="module")
def frames():
    """The road, as OpenCV would give it."""
    return [np.frombuffer(rgb, np.uint8).reshape(HEIGHT, WIDTH, 3)[:, :, ::-1].copy() for rgb in ROAD.frames()]


def both_ways(counted):
    return counted.forward, counted.backward


def pushed(frames, **options):
    counter = sa.Counter(LINE, fps=RATE, **options)
    updates = [counter.push(frame) for frame in frames]
    return counter.finish(), updates


def test_count_gives_what_the_command_does_as_tables(saccade, road):
    seen = []
    result = sa.count(road, LINE, classes="vehicle", tracks=True, annotate=Path("seen.mp4"), progress=seen.append)
    printed = saccade.ask("count", road, *COUNTED, "--events", "events.csv")
    assert result.json.keys() == printed.keys() and result.json["lines"] == printed["lines"]
    assert (*both_ways(result), result.total, result.cancelled) == (*TRUTH, ROAD.total, False)
    columns = ["track", "class", "place", "direction"]
    assert pd.DataFrame(result.events)[columns].equals(pd.read_csv("events.csv")[columns])
    assert sum(result.classes["total"]) == sum(result.intervals["total"]) == ROAD.total
    assert set(result.events["track"]) <= set(result.tracks["track"])
    assert list(result.zones.to_pandas().columns)[:2] == ["name", "entries"]
    assert (seen[-1].stage, seen[-1].share) == ("Counting", pytest.approx(1, abs=0.1))
    assert saccade.ask("probe", "seen.mp4")["frames"] == ROAD.seconds * RATE
    assert pickle.loads(pickle.dumps(result)).events["time"] == result.events["time"]


def test_lines_and_zones_come_in_any_nesting(clip):
    def drawn(*lines, **zones):
        return sa.preview(clip, *lines, **zones, size=160).jpeg

    forms = [LINE, [LINE], ((0, 0.75), (1, 0.75)), np.array([[0, 0.75], [1, 0.75]]), "0,0.75,1,0.75", {"line1": LINE}]
    assert len({drawn(form) for form in forms}) == 1 and drawn(LINE) != drawn()
    corners = [(0, 0), (1, 0), (0.5, 0.5)]
    assert drawn(zones=corners) == drawn(zones=[corners]) == drawn(zones=np.ravel(corners)) != drawn()


def test_zones_speeds_and_dates_reach_the_engine(road):
    result = sa.count(
        road,
        zones={"<b>top": [(0, 0.2), (1, 0.2), (1, 0.5), (0, 0.5)]},
        ground=[(0, 0), (1, 0), (1, 1), (0, 1)],
        ground_size=(64, 36),
        speed_limit=10,
        interval=datetime.timedelta(seconds=2),
        start_time=datetime.datetime(2026, 5, 12, 7, tzinfo=datetime.UTC),
    )
    assert {"enter", "leave", "speeder"} <= set(result.events["event"])
    assert result.json["speed"]["mean_kmh"] == pytest.approx(80 / 10 * 3.6, rel=0.15)
    assert result.json["intervals"][1]["start_clock"].startswith("2026-05-12T07:00:02")
    assert "&lt;b&gt;top" in result._repr_html_()


@pytest.mark.parametrize(
    ("arguments", "kind", "message"),
    [
        ({"video": "absent.mp4"}, FileNotFoundError, "absent.mp4"),
        ({"video": b"absent\xff.mp4"}, FileNotFoundError, "absent"),
        ({"video": __file__}, sa.Error, "test_package.py"),
        ({"video": 0}, TypeError, "path or a URL"),
        ({"video": "a\0b"}, ValueError, "null"),
        ({"lines": (0, 270, 640, 270)}, ValueError, "not in pixels"),
        ({"lines": (0, 0.5, 1)}, ValueError, "four numbers"),
        ({"lines": (0, float("nan"), 1, 1)}, ValueError, "nan"),
        ({"classes": ["unicorn"]}, ValueError, "unicorn"),
        ({"classes": [2, 3]}, TypeError, "must be a string"),
        ({"speed_limit": 50}, ValueError, "ground"),
        ({"accuracy": 90}, ValueError, "0 to 1"),
        ({"interval": float("nan")}, ValueError, "interval"),
        ({"threads": -1}, ValueError, "threads"),
        ({"mot": "clip.mkv"}, ValueError, "clip.mkv"),
    ],
)
def test_wrong_input_raises_an_ordinary_exception(clip, arguments, kind, message):
    before = clip.read_bytes()
    with pytest.raises(kind, match=message):
        sa.count(**{"video": clip, **arguments})
    assert clip.read_bytes() == before


def test_damage_is_warned_of_at_the_callers_line_whatever_the_name(clip):
    name = os.fsdecode(b"cut \xff.mkv")
    Path(name).write_bytes(clip.read_bytes()[: clip.stat().st_size // 2])
    with pytest.warns(sa.VideoWarning) as caught:
        found = sa.shots(name)
    assert caught[0].filename == __file__ and found.warnings and "<img" in found._repr_html_()


def test_stop_and_a_failing_progress_function_end_the_work(road, ffmpeg):
    long = ffmpeg("-stream_loop", 24, "-i", road, "-c", "copy", "long.mp4")
    stop = threading.Event()
    result = sa.count(long, LINE, stop=stop, progress=lambda now: now.share and stop.set())
    assert result.cancelled and 0 < result.json["duration"] < 150
    with pytest.raises(sa.Cancelled):
        sa.shots(long, stop=stop)
    with pytest.raises(ZeroDivisionError):
        sa.count(long, progress=lambda now: 1 / 0)
    assert "saccade" not in [thread.name for thread in threading.enumerate()]


def test_ctrl_c_ends_a_read_that_blocks(saccade):
    """That Python runs its handler meanwhile also shows that the GIL is free."""
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(60)
        # A program that was started in the background would ignore the signal.
        script = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
        script += f"import saccade; saccade.count('http://127.0.0.1:{silent.getsockname()[1]}/a.mp4')"
        environment = saccade.env | {"PYTHONPATH": str(Path(sa.__file__).parents[1])}
        with (
            subprocess.Popen(
                [sys.executable, "-c", script], env=environment, stderr=subprocess.PIPE, text=True
            ) as child,
            silent.accept()[0],
        ):
            child.send_signal(signal.SIGINT)
            assert child.communicate()[1].endswith("KeyboardInterrupt\n")


def test_a_counter_follows_and_counts_frames_from_one_reused_buffer(frames):
    def reused(buffer):
        for frame in frames:
            np.copyto(buffer, frame)
            yield buffer
            buffer.fill(255)

    result, updates = pushed(reused(np.empty_like(frames[0])), whole_frame=True)
    assert both_ways(result) == TRUTH and result.json["frames"] == len(frames)
    assert 0 < sum(update.analysed for update in updates) < len(frames) / 2
    trucks = sum(vehicle.kind == "truck" for vehicle in ROAD.vehicles)
    assert result.events["class"].count("truck") == trucks > 0  # they differ only in colour
    overlaps = [
        sv.box_iou_batch(update.to_detections().xyxy, as_detections(boxes).xyxy).max(axis=1)
        for update, boxes in zip(updates, boxes_of(ROAD), strict=True)
        if update.tracks and not update.analysed
    ]
    assert len(overlaps) > len(frames) / 2 and np.median(np.concatenate(overlaps)) > 0.75


def test_every_layout_of_the_same_pixels_draws_the_same_without_a_copy(frames):
    frame = frames[60]
    layouts = [
        np.pad(frame, ((3, 3), (5, 5), (0, 0)))[3:-3, 5:-5],
        frame.repeat(2, axis=1)[:, ::2],
        frame[::-1, ::-1, ::-1].copy()[::-1, ::-1, ::-1],
        frame.transpose(2, 0, 1).copy().transpose(1, 2, 0),
        np.asfortranarray(frame),
        np.dstack([frame, frame[:, :, 0]]),
        np.frombuffer(frame.tobytes(), np.uint8).reshape(frame.shape),
    ]
    counter = sa.Counter(fps=RATE)
    expected = counter.draw(frame).jpeg
    assert sa.Counter(fps=RATE, channels="rgb").draw(frame[:, :, ::-1]).jpeg == expected
    assert all(counter.draw(layout).jpeg == expected for layout in layouts)
    assert counter.draw(frame[:, :, 1]).jpeg == counter.draw(frame[:, :, [1, 1, 1]]).jpeg != expected
    tracemalloc.start()
    for layout in layouts:
        counter.push(layout)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < frame.nbytes / 10


def test_a_counter_takes_changes_of_size_uneven_times_and_skips(frames):
    counter = sa.Counter(LINE, fps=RATE)
    widest = 0
    for index, frame in enumerate(frames):
        time = 1.8e9 + index / RATE
        if index % 7 == 3:
            continue
        larger = frame.repeat(2, axis=0).repeat(2, axis=1) if index > 70 else frame
        update = counter.push(larger, time) if counter.wants(time) else counter.skip(time)
        widest = max(widest, *update.tracks["right"], 0)
    assert sum(counter.lines["total"]) == counter.result().total > 0
    assert both_ways(counter.finish()) == TRUTH and widest > WIDTH


def test_wrong_frames_are_refused_and_change_nothing(frames):
    counter, frame = sa.Counter(LINE, fps=RATE), frames[0]
    with pytest.raises(ValueError, match="no frame"):
        counter.result()
    counter.push(frame, 5)
    for wrong, time, kind, message in [
        (None, None, TypeError, "None"),
        (frame / 255, None, TypeError, "float64"),
        (frame.tolist()[:2], None, TypeError, "NumPy"),
        (frame.transpose(2, 0, 1), None, ValueError, "transpose"),
        (frame[None], None, ValueError, "shape"),
        (frame[:0], None, ValueError, "640x0"),
        (np.broadcast_to(frame[:1, :1], (10**5, 10**5, 3)), None, ValueError, "16384"),
        (frame, 5, ValueError, "after"),
        (frame, 1e12, ValueError, "within a day"),
        (frame, float("nan"), ValueError, "nan"),
    ]:
        with pytest.raises(kind, match=message):
            counter.push(wrong, time)
    assert counter.push(frame[:1, :1]).time == pytest.approx(1 / RATE)
    assert counter.finish().json["frames"] == counter.finish().json["frames"] == 2
    with pytest.raises(ValueError, match="finished"):
        counter.push(frame)
    with pytest.raises(ValueError, match="frames a second"):
        sa.Counter(fps=0)


def test_threads_may_have_their_own_objects_or_share_one(frames, road):
    shared, finder = sa.Counter(LINE, fps=RATE), sa.ShotFinder(RATE)

    def share(frame):
        finder.push(frame)
        return shared.push(frame).time

    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        own = [pool.submit(lambda: pushed(frames)[0]), pool.submit(sa.count, road, LINE)]
        times = list(pool.map(share, [frames[0]] * 100))
    assert [both_ways(each.result()) for each in own] == [TRUTH, TRUTH]
    assert len(set(times)) == finder.finish()[-1]["end_frame"] == 100


@pytest.mark.parametrize("step", [1, 8])
def test_detections_are_tracked_and_counted_with_all_that_they_had(step):
    tracker = sa.Tracker((WIDTH, HEIGHT), RATE / step)
    line = sa.LineCounter((sv.Point(0, 270), sv.Point(WIDTH, 270)), tracker)
    only_trucks = sa.LineCounter(LINE, tracker)
    lanes, directions = {}, []
    for boxes in [[], *boxes_of(ROAD, step), []]:
        found = as_detections(boxes[::-1])
        found.data["lane"] = found.xyxy[:, 0] + found.xyxy[:, 2]
        before = copy.deepcopy(found)
        tracked = tracker.update(found)
        assert found == before and isinstance(tracked, sv.Detections) and len(tracked.tracker_id) == len(tracked)
        assert all(lanes.setdefault(i, x) == x for i, x in zip(tracked.tracker_id, tracked["lane"], strict=True))
        directions += list(line.update(tracked).data.get("direction", []))
        only_trucks.trigger(tracked[tracked.class_id == 7])
    line.finish(), only_trucks.finish()
    assert (*both_ways(line), len(lanes)) == (*TRUTH, ROAD.total)
    assert (directions.count("forward"), directions.count("backward")) == (line.out_count, line.in_count)
    trucks = sum(vehicle.kind == "truck" for vehicle in ROAD.vehicles)
    assert only_trucks.total == trucks == line.in_count_per_class.get(7, 0) + line.out_count_per_class.get(7, 0)


def test_a_line_counts_another_trackers_ids_as_line_zone_does():
    tracker = sv.ByteTrack(frame_rate=RATE)
    ends = sv.Point(0, 270), sv.Point(WIDTH, 270)
    lines = sv.LineZone(*ends, [sv.Position.BOTTOM_CENTER]), sa.LineCounter(ends, size=(WIDTH, HEIGHT), fps=RATE)
    masks = np.zeros((2, 2), int)
    for boxes in boxes_of(ROAD):
        tracked = tracker.update_with_detections(as_detections(boxes))
        masks += [np.sum(line.trigger(tracked), axis=1) for line in lines]
    assert masks.tolist() == [[TRUTH[1], TRUTH[0]]] * 2
    assert lines[0].in_count_per_class == lines[1].in_count_per_class


def test_odd_detections_are_taken_and_wrong_ones_refused():
    tracker = sa.Tracker((640.0, 360.0), 10)
    line = sa.LineCounter(LINE, tracker)
    for step in range(10):  # no scores, no classes, and a box without area
        ids = tracker.link([[9, 9, 9, 20], [100, 180 + 10 * step, 140, 220 + 10 * step]])
        line.update(sv.Detections(np.array([[100, 180 + 10 * step, 140, 220 + 10 * step]]), tracker_id=ids[1:]))
    assert ids.tolist() == [-1, 1] and line.out_count_per_class == {None: 1}
    with pytest.raises(ValueError, match="no new frame"):
        line.update(sv.Detections.empty())
    with pytest.raises(ValueError, match="tracker_id"):
        line.update(sv.Detections(np.ones((1, 4))))
    for arguments in ([[0, 0, np.nan, 5]],), ([0, 0, 5, 5],), ([[0, 0, 5, 5]], [0.5, 0.5]), ([[0, 0, 5, 5]], [np.inf]):
        with pytest.raises(ValueError, match="box"):
            tracker.link(*arguments)
    with pytest.raises(TypeError, match="Detections"):
        tracker.update(np.zeros((1, 4)))
    with pytest.raises(TypeError, match="size and fps"):
        sa.LineCounter(LINE)


def test_shots_are_those_of_the_command_whether_read_or_pushed(collection, saccade):
    video = collection.make("film.mp4", 1, shots=8)
    found = sa.shots(video, images="stills", clips=Path("clips"))
    assert found.json == saccade.ask("shots", video) and found["transition"] == [None] + ["cut"] * 7
    assert len(os.listdir("stills")) == len(os.listdir("clips")) == found._repr_html_().count("<img") == 8
    assert sa.shots(video, start=5, end=10)["start_frame"] == [25, 40]
    Path("stills/film-001.jpg").unlink()
    Path("stills/film-001.jpg").write_bytes(found.keyframe(3).jpeg)
    with pytest.raises(ValueError, match="film-001.jpg"):
        sa.shots(video, images="stills")

    finder = sa.ShotFinder(footage.RATE)
    frames = (np.frombuffer(grey, np.uint8).reshape(footage.HEIGHT, -1) for grey in footage.frames(1, 8))
    early = [shot for frame in frames for shot in finder.push(frame)]
    assert len(early) >= 4
    assert [(shot["start"], shot["end_frame"]) for shot in early + finder.finish()] == [
        (pytest.approx(shot["start"]), shot["end_frame"]) for shot in found
    ]
    assert sa.ShotFinder(25).finish() == []


def test_pushed_films_have_the_transitions_of_their_files(data):
    import cv2

    for film in sorted((data / "shots").glob("*.mp4")):
        video, expected = cv2.VideoCapture(str(film)), sa.shots(film)
        finder, found = sa.ShotFinder(video.get(cv2.CAP_PROP_FPS)), []
        while (frame := video.read()[1]) is not None:
            found += finder.push(frame)
        found += finder.finish()
        assert [shot["start_frame"] for shot in found] == [
            pytest.approx(shot["start_frame"], abs=0 if shot["transition"] == "cut" else 8) for shot in expected
        ]


def test_a_library_is_the_commands_own(collection):
    video, twin = collection.make(os.fsdecode(b"a\xff.mp4"), 1), collection.make("twin.mp4", 1)
    other = collection.make("b.mp4", 2)
    library = sa.Library(collection.library)
    with pytest.raises(FileNotFoundError):
        library.add("absent")
    assert library.add(collection.videos)[:4] == (2, 1, 0, 0) and library.add([other], tags="mine").unchanged == 1
    found = library.search(collection.query(2))
    assert list(map(Path, found["path"])) == collection.found(collection.query(2)) == [other]
    assert "<img" in found._repr_html_() and library.search(tags=["mine"])["path"] == [str(other)]
    duplicates = library.duplicates()
    assert set(map(Path, duplicates["path"])) == {video, twin} and duplicates["action"] == ["keep", "spare"]
    with pytest.raises(ValueError, match="mode"):
        library.search(other, mode="best")


def test_a_study_is_the_commands_own(card, saccade):
    arms = dict(line.split("=") for line in CROSSROADS.LINES)
    sa.Study("site.tracks", card, fixed="240p@6")
    study = sa.Study(Path("site.tracks"))
    counts = study.count(arms, interval=12, title="Cross")
    printed = saccade.ask("study", "--tracks", "site.tracks", *(f"--line={line}" for line in CROSSROADS.LINES))
    assert counts.json["turns"] == printed["turns"] and printed["analysed_seconds"] == 0
    assert sum(counts.turns["total"]) == sum(counts.turns_by_interval["total"]) == len(CROSSROADS.vehicles)
    counts.save("site.pdf")
    assert Path("site.pdf").read_bytes().startswith(b"%PDF") and study.still().jpeg.startswith(b"\xff\xd8")
    assert study.count(study.propose_lines() or arms).total > 0
    with pytest.raises(ValueError, match="xlsx"):
        counts.save("site.tracks")
    with pytest.raises(ValueError, match="no such file"):
        sa.Study("absent.tracks")


def printed_by_examples(page, capsys):
    """Runs the page's Python in order, and gives what each block printed."""
    names, printed = {}, []
    for block in re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL):
        exec(block, names)
        printed.append(capsys.readouterr().out)
    return printed


def test_the_examples_of_the_python_page(road, card, collection, capsys):
    video = collection.make("film.mp4", 1)
    collection.query(1).rename("clip.mp4")
    short, _, loop, skipping, library, study, stopping = printed_by_examples("python.md", capsys)
    assert short.split() == list(map(str, TRUTH))
    assert loop.split()[-1] == skipping.strip() == str(ROAD.total)
    assert library.startswith(f"{video} 0") and "NBT" in study and stopping.endswith("False\n")


def test_every_script_beside_supervisions_counts_the_same(road, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "my_model", own_detector)
    assert printed_by_examples("supervision.md", capsys) == ["{} {}\n".format(*TRUTH)] * 4


def test_every_script_beside_pyscenedetects_splits_the_same(ffmpeg, capsys):
    sources = "testsrc2=s=160x90:d=2[a];smptebars=s=160x90:d=2[b];mandelbrot=s=160x90,trim=0:2[c];[a][b][c]concat=3"
    ffmpeg("-filter_complex", sources, "-c:v", "mpeg4", "film.mp4")
    shots = "0 50\n50 100\n100 150\n"
    assert printed_by_examples("pyscenedetect.md", capsys) == [shots, shots, "", shots]
    assert len(pd.read_csv("shots.csv")) == len(os.listdir("clips")) == 3


def test_the_stub_names_all_that_the_binding_has():
    stub = (ROOT / "python/saccade/_native.pyi").read_text()
    things = [sa._native, *(each for each in vars(sa._native).values() if isinstance(each, type))]
    names = {name for thing in things for name in vars(thing) if not name.startswith("_")}
    assert names - {"version"} == set(re.findall(r"(?:def|class) ([^\W_]\w*)", stub))
