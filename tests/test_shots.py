import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import opentimelineio as otio
import pytest
from conftest import BINARY

SOURCES = ["testsrc2", "smptehdbars", "rgbtestsrc"]


@pytest.fixture
def film(ffmpeg):
    """Three shots of so many frames each, with a beep at the start of the last."""

    def make(*options, name="film.mp4", rate="25", frames=50):
        shots = [f"{source}=s=160x90:r={rate},trim=end_frame={frames},format=yuv420p[{source}];" for source in SOURCES]
        video = "".join(shots) + "".join(f"[{source}]" for source in SOURCES) + "concat=3"
        sound = ["-f", "lavfi", "-i", "aevalsrc='sin(3000*t)*between(t,4.2,4.4)':d=6"]
        return ffmpeg("-f", "lavfi", "-i", video, *sound, "-c:v", "mpeg4", "-q:v", 3, "-r", rate, *options, name)

    return make


def starts(result):
    return [shot["start_frame"] for shot in result["shots"]]


def beep_ms(ffmpeg, clip):
    heard = ffmpeg("-i", clip, "-af", "aresample=1000:async=1:first_pts=0", "-ac", 1, "-f", "u8", "sound.raw")
    return next(ms for ms, level in enumerate(heard.read_bytes()) if abs(level - 128) > 10)


def ffprobe(file, *options):
    return json.loads(subprocess.check_output(["ffprobe", "-v", "error", "-of", "json", *options, file]))


@pytest.mark.parametrize("check", ["shots", "awkward"])
def test_real_clips_reach_the_bars(data, check):
    scorer = data.parent / "tools/score.py"
    done = subprocess.run([sys.executable, scorer, check, "--binary", BINARY], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_threads_change_nothing(saccade, ffmpeg):
    shots = "".join(f"{source}=s=160x90:r=25:d=12,format=yuv420p[{source}];" for source in SOURCES)
    joined = "[testsrc2][smptehdbars]xfade=duration=2:offset=10,fade=out:st=21:d=1[first];[first][rgbtestsrc]concat"
    video = ffmpeg("-f", "lavfi", "-i", shots + joined, "-c:v", "mpeg4", "-q:v", 3, "-bf", 2, "-g", 20, "film.mp4")
    alone = saccade.ask("shots", video, "--threads", 1)
    assert len(alone["shots"]) >= 3 and alone["shots"][1]["transition"]["kind"] == "dissolve"
    assert alone == saccade.ask("shots", video, "--threads", 4)


def test_shots_lie_end_to_end_by_either_method(saccade, film):
    video = film()
    for options in [[], ["--method", "histogram"], ["--method", "histogram", "--bins", 20]]:
        shots = saccade.ask("shots", video, *options)["shots"]
        assert [(s["start"], s["end"], s["end_frame"]) for s in shots] == [(0, 2, 50), (2, 4, 100), (4, 6, 150)]
        assert all(s["start_frame"] <= s["keyframe"] < s["end_frame"] for s in shots)
    assert [s["keyframe"] for s in saccade.ask("shots", video, "--keyframe", "middle")["shots"]] == [25, 75, 125]
    assert starts(saccade.ask("shots", video, "--method", "histogram", "--threshold", 2.4)) == [0]
    assert starts(saccade.ask("shots", video, "--min-length", "50f")) == [0, 50, 100]
    assert starts(saccade.ask("shots", video, "--min-length", "2.1")) == [0]
    assert "3 shots in 0:06" in saccade.run("shots", video)


def test_the_keyframe_is_typical_rather_than_central(saccade, ffmpeg):
    glare = "smptebars=s=160x90:r=25:d=4,geq=lum='lum(X,Y)+40*max(0,1-abs(N-50)/20)':cb='cb(X,Y)':cr='cr(X,Y)'"
    (shot,) = saccade.ask("shots", ffmpeg("-f", "lavfi", "-i", glare, "-c:v", "ffv1", "glare.mkv"))["shots"]
    assert abs(shot["keyframe"] - 50) >= 19


def test_a_range_keeps_the_videos_own_numbers(saccade, film):
    video = film(frames=300)
    shots = saccade.ask("shots", video, "--start", "0:20", "--end", 30)["shots"]
    assert [(s["start_frame"], s["end_frame"], s["start"]) for s in shots] == [(500, 600, 20), (600, 750, 24)]
    assert "no frame" in saccade.run("shots", video, "--start", 40, status=1)


def test_the_table_and_chapters(saccade, film, ffmpeg, tmp_path):
    video = film(rate="24000/1001")
    saccade.run("shots", video, "--csv", "a.csv", "--chapters", "a.ffmeta")
    row = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))[1]
    assert [row["Scene Number"], row["Start Frame"], row["End Frame"], row["Length (frames)"]] == [
        "2",
        "51",
        "100",
        "50",
    ]
    assert [row["Start Timecode"], row["End Time (seconds)"]] == ["00:00:02.085", "4.171"]
    chaptered = ffmpeg("-i", video, "-i", "a.ffmeta", "-map_chapters", 1, "-c", "copy", "b.mkv")
    assert [float(c["start_time"]) for c in ffprobe(chaptered, "-show_chapters")["chapters"]] == [0, 2.085, 4.171]
    saccade.run("shots", video, "--chapters", "a.vtt")
    assert len(ffprobe(tmp_path / "a.vtt", "-show_packets")["packets"]) == 3
    saccade.run("shots", video, "--chapters", "a.txt")
    assert "CHAPTER02=00:00:02.085\nCHAPTER02NAME=Shot 2\n" in (tmp_path / "a.txt").read_text()


@pytest.mark.parametrize(
    ("rate", "timecode", "first", "second_shot"),
    [(24000 / 1001, None, 0, "00:00:02:02"), (30000 / 1001, "00:00:59;00", 1770, "00:01:00;22")],
)
def test_opentimelineio_reads_both_timelines(saccade, film, tmp_path, rate, timecode, first, second_shot):
    stated = ["-timecode", timecode] if timecode else []
    video = film(*stated, name='a "b" é#.mov', rate=f"{round(rate * 1001)}/1001")
    assert saccade.ask("shots", video.name, "--otio", "a.otio", "--edl", "a.edl")["warnings"] == []
    assert f"C        {second_shot}" in (tmp_path / "a.edl").read_text()
    native = otio.adapters.read_from_file(str(tmp_path / "a.otio"))
    for timeline in native, otio.adapters.read_from_file(str(tmp_path / "a.edl"), rate=rate):
        ranges = [clip.source_range for clip in timeline.video_tracks()[0]]
        assert [(r.start_time.value - first, r.duration.value) for r in ranges] == [(0, 50), (50, 50), (100, 50)]
        assert ranges[0].duration.rate == pytest.approx(rate)
        assert timeline.audio_tracks()
    assert native.tracks[0][0].media_reference.target_url == video.as_uri()


def test_a_variable_rate_goes_by_time(saccade, film, ffmpeg, tmp_path):
    thinned = ["-vf", "select='gte(n,50)+not(mod(n,5))'", "-fps_mode", "passthrough", "-c:v", "mpeg4", "-q:v", 3]
    result = saccade.ask("shots", ffmpeg("-i", film(), *thinned, "vfr.mkv"), "--edl", "a.edl")
    assert [(s["start_frame"], s["start"]) for s in result["shots"]] == [(0, 0), (10, 2), (60, 4)]
    assert "00:00:02:00 00:00:04:00" in (tmp_path / "a.edl").read_text()
    assert "variable" in result["warnings"][0]


def test_keyframes_and_storyboard(saccade, film, tmp_path):
    video = film(name="<b>.mp4")
    saccade.run("shots", video, "--images", "new/stills", "--html", "a.html")
    stills = sorted((tmp_path / "new/stills").iterdir())
    assert [still.name for still in stills] == ["<b>-001.jpg", "<b>-002.jpg", "<b>-003.jpg"]
    assert len({still.read_bytes() for still in stills}) == 3
    assert len(saccade.ask("shots", stills[0])["shots"]) == 1
    page = (tmp_path / "a.html").read_text()
    assert page.count("data:image/jpeg;base64,/9j/") == 3
    assert "<b>.mp4" not in page


@pytest.mark.parametrize(("name", "coding", "ending"), [("film.ts", "aac", "mp4"), ("film.mov", "pcm_s16le", "mov")])
def test_clips_are_frame_exact_and_keep_their_sound(saccade, film, ffmpeg, tmp_path, name, coding, ending):
    saccade.run("shots", film("-c:a", coding, name=name), "--clips", "clips")
    clips = sorted((tmp_path / "clips").iterdir())
    assert [clip.name for clip in clips] == [f"film-00{n}.{ending}" for n in (1, 2, 3)]
    for clip in clips:
        assert [shot["end_frame"] for shot in saccade.ask("shots", clip)["shots"]] == [50]
    assert beep_ms(ffmpeg, clips[2]) == pytest.approx(200, abs=15)


def test_sound_keeps_in_step_across_joined_recordings(saccade, film, ffmpeg, tmp_path):
    part = film("-c:a", "mp2", "-af", "atrim=0:5", name="part.ts").read_bytes()
    (tmp_path / "joined.ts").write_bytes(2 * part)
    saccade.run("shots", "joined.ts", "--clips", ".")
    assert beep_ms(ffmpeg, "joined-006.mkv") == pytest.approx(200, abs=15)


def test_sound_that_no_clip_can_hold_becomes_pcm(saccade, film, ffmpeg):
    saccade.run("shots", film("-c:a", "adpcm_ima_qt", "-ac", 2, name="old.mov"), "--clips", ".")
    assert beep_ms(ffmpeg, "old-003.mov") == pytest.approx(200, abs=15)


def test_printed_times_can_be_typed_back(saccade, film):
    video = film(rate="30000/1001", frames=37)
    for shot in saccade.ask("shots", video)["shots"]:
        (alone,) = saccade.ask("shots", video, "--start", shot["start"], "--end", shot["end"])["shots"]
        assert (alone["start_frame"], alone["end_frame"]) == (shot["start_frame"], shot["end_frame"])


def test_namesakes_and_leftovers_are_told_apart(saccade, film, tmp_path):
    for card in "ab":
        (tmp_path / card).mkdir()
        film(name=f"{card}/0001.mp4")
    saccade.run("shots", "a", "b", "--images", "stills")
    assert min(os.listdir(tmp_path / "stills")) == "a-0001-001.jpg"
    rerun = saccade.ask("shots", "a", "b", "--images", "stills", "--min-length", 5)
    assert "b-0001-002.jpg and any after it are left" in rerun["warnings"][1]


def test_a_folder_goes_on_past_a_bad_file(saccade, film, tmp_path):
    (tmp_path / "in/deep").mkdir(parents=True)
    shutil.copy(film(name="in/a.mp4"), tmp_path / "in/deep/b.MP4")
    for clutter in ["notes.txt", "._a.mp4"]:
        (tmp_path / "in" / clutter).write_text("x")
    videos = saccade.ask("shots", "in", "--images", "stills")["videos"]
    assert [(v["video"], starts(v)) for v in videos] == [("in/a.mp4", [0, 50, 100]), ("in/deep/b.MP4", [0, 50, 100])]
    assert len(os.listdir(tmp_path / "stills")) == 6
    assert "{name}" in saccade.run("shots", "in", "--csv", "one.csv", status=2)
    (tmp_path / "in/0.mp4").write_text("no video")
    assert "in/0.mp4" in saccade.run("shots", "in", "--csv", "{name}.csv", status=1)
    assert sorted(path.name for path in Path(tmp_path).glob("*.csv")) == ["a.csv", "b.csv"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--csv", "clip.mkv"], "is an input"),
        (["--csv", "other.mp4"], "named as a video"),
        (["--chapters", "a.xml"], ".vtt"),
        (["--threshold", "0.2"], "--method histogram"),
        (["--start", "5", "--end", "2"], "after"),
        (["--min-length", "1.5f"], "15f"),
    ],
)
def test_wrong_usage_names_its_cause(saccade, clip, options, cause):
    assert cause in saccade.run("shots", clip.name, *options, status=2)
