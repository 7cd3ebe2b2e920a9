import csv
import json
import signal
import socket
import threading
from collections import Counter

import pytest
from traffic import COUNTED, ROAD, Road


def read_csv(path, **options):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, **options))


def test_real_clips_are_counted_right(saccade, data):
    wrong = labelled = 0
    for row in read_csv(data / "counts.tsv", delimiter="\t"):
        result = saccade.ask("count", data / row["file"], "--line", row["line"], "--classes", row["classes"])
        assert result["warnings"] == [], row["file"]
        wrong, labelled = wrong + abs(result["lines"][0]["total"] - int(row["count"])), labelled + int(row["count"])
    assert wrong <= 0.06 * labelled


@pytest.mark.parametrize("options", [[], ["--fixed", "240p@5"], ["--adapt", "profile"]])
def test_a_drawn_road_is_counted_exactly(saccade, road, options):
    result = saccade.ask("count", road, *COUNTED, *options)
    [line] = result["lines"]
    assert (line["total"], line["forward"], result["warnings"]) == (ROAD.total, ROAD.forward, [])
    assert {name: each["total"] for name, each in line["classes"].items()} == Counter(v.kind for v in ROAD.vehicles)


def test_unknown_traffic_is_in_zones_and_movements_too(saccade, detector, ffmpeg, tmp_path):
    site = ["--line", "0,0.65,1,0.65", "--line", "0,0.85,1,0.85", "--zone", "0,0.7,1,0.7,1,0.8,0,0.8"]
    traffic = Road(seconds=10, lanes=2, headway=4)
    too_dark_to_detect = "lutyuv=y=val*0.6"
    video = ffmpeg("-i", traffic.write(tmp_path / "road.mp4"), "-vf", too_dark_to_detect, "-q:v", 3, "dark.avi")
    result = saccade.ask("count", video, *site, "--classes", "vehicle,unknown")
    assert result["zones"][0]["entries"] == traffic.total == 4
    assert sum(movement["total"] for movement in result["movements"]) >= 4
    assert list(saccade.ask("count", video, *site, "--classes", "unknown")["lines"][0]["classes"]) == ["unknown"]


def test_a_track_has_one_class_in_all_its_events(saccade, detector, ffmpeg, tmp_path):
    cars_turn_into_trucks_and_back = "swapuv=enable='lt(mod(t,1.4),0.7)'"
    road = Road(seconds=24).write(tmp_path / "road.mp4")
    video = ffmpeg("-i", road, "-vf", cars_turn_into_trucks_and_back, "-q:v", 3, "v.avi")
    saccade.run("count", video, *COUNTED, "--zone", "0,0.5,1,0.5,1,1,0,1", "--events", "e.csv")
    labels = {(row["track"], row["class"]) for row in read_csv(tmp_path / "e.csv")}
    assert len(labels) == len(dict(labels)) > 70


def test_small_motorbikes_in_dense_traffic_are_warned_of(saccade, data):
    video = data / "traffic/city_dense_cars_motorbikes.mp4"
    result = saccade.ask("count", video, *COUNTED, "--fixed", "160p@5", "--model", "yolox-nano")
    assert "Try --fixed 320p@5" in result["warnings"][0]


def test_counts_do_not_depend_on_outputs_or_threads(saccade, road, ffmpeg, tmp_path):
    video = ffmpeg("-i", road, "-c:v", "mpeg4", "-q:v", 3, "-bf", 2, "v.mp4")  # B-frames need not be decoded
    job = ["count", video, *COUNTED, "--fixed", "240p@5"]
    plain = saccade.ask(*job, "--threads", 1, "--events", "a.jsonl")
    assert plain["decoded_frames"] < 0.7 * plain["frames"]
    saccade.run(*job, "--threads", 4, "--events", "b.csv", "--annotate", "seen.mp4")
    as_json = [json.loads(line) for line in (tmp_path / "a.jsonl").read_text().splitlines()]
    assert [event["time"] for event in as_json] == [float(row["time"]) for row in read_csv(tmp_path / "b.csv")]
    assert len(as_json) == plain["lines"][0]["total"] == ROAD.total
    seen = saccade.ask("probe", "seen.mp4")
    assert (seen["codec"], seen["frames"], seen["warnings"]) == ("h264", plain["frames"], [])


def test_ctrl_c_on_a_live_stream_leaves_whole_outputs(saccade, road, ffmpeg, server, tmp_path):
    much_more_than_sockets_hold = ["-muxrate", "20M"]
    stream = ffmpeg("-stream_loop", 1, "-i", road, "-c", "copy", *much_more_than_sockets_hold, "live.ts")
    sent, done = threading.Event(), threading.Event()

    def send_then_hang(request):
        request.connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 65536)  # so that sent means mostly read
        request.send_response(200)
        request.end_headers()
        request.wfile.write(stream.read_bytes())
        sent.set()
        done.wait(120)

    server.answer = send_then_hang
    with saccade.start(
        "count", server.url, *COUNTED, "--json", "--events", "e.csv", "--annotate", "seen.mp4"
    ) as process:
        sent.wait(120)
        process.send_signal(signal.SIGINT)
        result = json.loads(process.communicate(timeout=120)[0])
    done.set()
    assert process.returncode == 0
    assert "interrupted" in result["warnings"][-1]
    events = read_csv(tmp_path / "e.csv")
    assert len(events) == result["lines"][0]["total"] > 0
    assert events[0]["clock"]
    assert saccade.ask("probe", "seen.mp4")["frames"] == result["frames"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--line", "0,45,160,45"], "not in pixels"),
        (["--classes", "unicorn"], "no class 'unicorn'"),
        (["--fixed", "fast"], "such as 360p@5"),
        (["--speed-limit", "50"], "requires --ground"),
        (["--start-time", "05/12/2026 7:00"], "not a date and time"),
        (["--confidence", "nan"], "not a number"),
        (["--mot", "./clip.mkv"], "is an input"),
        (["--events", "a.csv", "--survey", "./a.csv"], "two outputs"),
        (["--nonsense"], "--nonsense"),
    ],
)
def test_wrong_usage_is_explained_before_any_work(saccade, clip, options, message):
    before = clip.read_bytes()
    assert message in saccade.run("count", clip, *options, status=2)
    assert clip.read_bytes() == before


def test_a_failure_keeps_the_old_outputs(saccade, detector, clip, tmp_path):
    (tmp_path / "e.csv").write_text("old")
    assert "no/seen.mp4" in saccade.run("count", clip, "--events", "e.csv", "--annotate", "no/seen.mp4", status=1)
    assert (tmp_path / "e.csv").read_text() == "old"
    assert not list(tmp_path.glob("*.part"))


@pytest.mark.parametrize("size", ["2x2", "4000x2", "90x160"])
def test_extreme_shapes_work(saccade, detector, ffmpeg, size):
    video = ffmpeg("-f", "lavfi", "-i", "testsrc2=r=10:d=1", "-s", size, "-c:v", "ffv1", "v.mkv")
    assert saccade.ask("count", video, "--line", "0,0,1,1", "--annotate", "seen.mp4")["frames"] == 10
    assert saccade.ask("probe", "seen.mp4")["frames"] == 10


@pytest.mark.slow
def test_a_survey_of_over_an_hour_finds_its_peak(saccade, road, ffmpeg, tmp_path):
    small = ffmpeg("-i", road, "-vf", "scale=284:160,fps=2", "-q:v", 3, "s.avi")
    video = ffmpeg("-stream_loop", -1, "-i", small, "-t", 70 * 60, "-c", "copy", "long.avi")
    lines = ["--line", "far=0,0.6,1,0.6", "--line", "near=0,0.8,1,0.8", "--classes", "vehicle"]
    result = saccade.ask("count", video, *lines, "--start-time", "2026-05-12 06:55+02:00", "--survey", "survey.csv")
    assert result["peak_hour"]["start_clock"] == "2026-05-12T07:00:00+02:00"
    peak_rows = [r for r in read_csv(tmp_path / "survey.csv") if (r["peak_hour"], r["kind"]) == ("yes", "movement")]
    assert sum(int(row["total"]) for row in peak_rows) == result["peak_hour"]["volume"] > 4000


def test_many_files_give_what_each_gives_alone_and_a_bad_one_stops_none(saccade, road):
    quiet = Road(lanes=2)
    videos = [road, quiet.write(saccade.folder / "quiet.mp4")]
    alone = [saccade.ask("count", video, *COUNTED, "--threads", 1)["lines"] for video in videos]
    together = saccade.ask("count", *videos, *COUNTED, "--threads", 2, "--events", "{name}.csv")["videos"]
    assert [each["lines"] for each in together] == alone
    assert [lines[0]["total"] for lines in alone] == [ROAD.total, quiet.total]
    assert len(read_csv(saccade.folder / "road.csv")) == alone[0][0]["total"]
    assert "{name}" in saccade.run("count", *videos, "--events", "all.csv", status=2)
    assert "1 of 2 videos" in saccade.run("count", "lost.mp4", road, "--mot", "{name}.txt", status=1)
    assert (saccade.folder / "road.txt").exists()


def test_warns_when_vehicles_leap_between_looks(saccade, road):
    result = saccade.ask("count", road, *COUNTED, "--fixed", "240p@1")
    assert "Try --fixed 240p@3" in result["warnings"][0]
