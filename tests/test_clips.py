"""Clips keep what their source has, or say what they lack."""

import array
import json
import subprocess
from fractions import Fraction

import pytest

RATE = 48000
TONE = f"aevalsrc='0.5*sin(2*PI*(300+40*t)*t)':s={RATE}:d=2"
CUT = 0.92


@pytest.fixture
def film(ffmpeg):
    """Two shots in two seconds, and more inputs and options as given."""

    def make(name, *options, before=(), pictures="format=yuv420p", rate="25"):
        shots = f"testsrc2=s=160x96:r={rate},trim=end_frame=23[a];smptebars=s=160x96:r={rate},trim=end_frame=27[b]"
        source = [*before, "-f", "lavfi", "-i", f"{shots};[a][b]concat,{pictures}"]
        coding = [] if "-c:v" in options else ["-c:v", "mpeg4", "-q:v", 3]
        return ffmpeg(*source, *options, *coding, "-r", rate, name)

    return make


@pytest.fixture
def split(saccade, tmp_path):
    def run(video, *options):
        warnings = saccade.ask("shots", video, "--clips", "clips", *options)["warnings"]
        return sorted((tmp_path / "clips").iterdir()), warnings

    return run


def probe(file, *options):
    command = ["ffprobe", "-v", "error", "-of", "json", "-show_streams", "-show_format", *options, file]
    return json.loads(subprocess.check_output(command))


def decoded(file, kind, *options):
    return array.array(kind, subprocess.check_output(["ffmpeg", "-nostdin", "-v", "error", "-i", file, *options, "-"]))


def sound(file):
    return decoded(file, "f", "-map", "0:a:0", "-ac", "1", "-f", "f32le")


def frame_sums(file):
    """Of the frames that are shown, which must decode without a complaint."""
    command = [
        "ffmpeg",
        "-nostdin",
        "-v",
        "error",
        "-i",
        file,
        "-an",
        "-fps_mode",
        "passthrough",
        "-f",
        "framemd5",
        "-",
    ]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert result.stderr == ""
    return [line.split()[-1] for line in result.stdout.splitlines() if not line.startswith("#")]


@pytest.mark.parametrize(
    ("name", "coding", "ending"),
    [
        ("a.mp4", ["mpeg4", "-bf", 2, "-g", 15, "-sc_threshold", 10**9], ".mp4"),
        ("a.ts", ["mpeg2video", "-bf", 2, "-g", 15, "-sc_threshold", 10**9], ".mp4"),
        ("a.webm", ["libvpx-vp9", "-deadline", "realtime"], ".mp4"),
        ("a.mkv", ["libsvtav1", "-svtav1-params", "lp=1"], ".mp4"),
        ("a.mov", ["prores"], ".mov"),
        ("a.mkv", ["ffv1", "-g", 1], ".mkv"),
    ],
)
def test_clips_show_the_very_frames_of_the_source(film, split, name, coding, ending):
    video = film(name, "-c:v", *coding)
    clips, warnings = split(video)
    assert ([clip.suffix for clip in clips], warnings) == ([ending] * 2, [])
    assert [frame_sums(clip) for clip in clips] == [frame_sums(video)[:23], frame_sums(video)[23:]]


@pytest.mark.parametrize("container", ["mp4", "mkv", "ts"])
def test_h264_has_only_its_ends_coded_anew(saccade, data, ffmpeg, tmp_path, container):
    video = ffmpeg("-i", data / "shots/bikes.mp4", "-c", "copy", f"film.{container}")
    shots = saccade.ask("shots", video, "--clips", "clips", "--start", 0.5, "--end", 9.5)["shots"]
    whole, copied = frame_sums(video), 0
    for shot, clip in zip(shots, sorted((tmp_path / "clips").iterdir()), strict=True):
        wanted, shown = whole[shot["start_frame"] : shot["end_frame"]], frame_sums(clip)
        copied += sum(a == b for a, b in zip(wanted, shown, strict=True))
        assert probe(clip)["streams"][0]["nb_frames"] == str(len(wanted))  # so none is hidden in it
    assert 0.85 < copied / (shots[-1]["end_frame"] - shots[0]["start_frame"]) < 1
    first = f"select=eq(n\\,{shots[0]['start_frame']})"
    before = decoded(video, "B", "-vf", first, "-frames:v", "1", "-f", "rawvideo")
    after = decoded(tmp_path / "clips/film-001.mp4", "B", "-frames:v", "1", "-f", "rawvideo")
    assert sum(abs(a - b) for a, b in zip(before, after, strict=True)) / len(before) < 0.7


def test_blank_shots_can_be_left_out(saccade, ffmpeg, tmp_path):
    parts = "testsrc2=s=160x96:d=1[a];color=black:s=160x96:d=2[b];smptebars=s=160x96:d=1[c];[a][b][c]concat=3"
    video = ffmpeg("-f", "lavfi", "-i", parts, "-c:v", "mpeg4", "a.mp4")
    shots = saccade.ask("shots", video, "--skip-blank", "--clips", "clips", "--edl", "a.edl")["shots"]
    assert [(shot["start"], shot["end"]) for shot in shots] == [(0, 1), (3, 4)]
    assert len(list((tmp_path / "clips").iterdir())) == 2
    assert "00:00:03:00 00:00:04:00 00:00:01:00 00:00:02:00" in (tmp_path / "a.edl").read_text()


@pytest.mark.parametrize("coding", ["aac", "ac3", "libmp3lame", "libopus", "alac", "pcm_s24le", "pcm_s16be"])
def test_sound_is_whole_from_the_first_sample(film, split, coding):
    video = film("film.mov" if coding.startswith("pcm") else "film.mp4", "-f", "lavfi", "-i", TONE, "-c:a", coding)
    whole = sound(video)
    clips, warnings = split(video)
    assert warnings == []
    for clip, (start, end) in zip(clips, [(0, CUT), (CUT, 2)], strict=True):
        heard, wanted = sound(clip), whole[round(start * RATE) : round(end * RATE)]
        assert len(heard) >= len(wanted)
        assert max(abs(a - b) for a, b in zip(heard, wanted, strict=False)) < 0.01
        assert float(probe(clip)["format"]["duration"]) == pytest.approx(end - start, abs=0.002)


@pytest.mark.parametrize("coding", ["flac", "libvorbis", "mp2", "aac", "libopus"])
def test_sound_in_matroska_starts_within_a_millisecond(film, split, coding):
    video = film(
        "film.mkv", "-f", "lavfi", "-i", TONE, "-map", 0, "-map", 1, "-map", 1, "-c:a", "flac", "-c:a:0", coding
    )
    clip = split(video)[0][1]
    whole, heard, start = sound(video), sound(clip)[:480], round(CUT * RATE)
    errors = [max(abs(a - b) for a, b in zip(heard, whole[start + lag :], strict=False)) for lag in range(-48, 49)]
    assert min(errors) < 0.01
    assert [float(stream["start_time"]) for stream in probe(clip)["streams"]] == pytest.approx([0, 0, 0], abs=0.001)


@pytest.mark.parametrize(
    ("name", "sound_coding", "text_coding"),
    [("a.mkv", "aac", "ass"), ("a.mp4", "aac", "mov_text"), ("a.mov", "pcm_s16le", "mov_text")],
)
def test_every_track_keeps_its_language_and_role(film, split, tmp_path, name, sound_coding, text_coding):
    (tmp_path / "a.srt").write_text(
        "1\n00:00:00,500 --> 00:00:01,200\nAcross\n\n2\n00:00:01,500 --> 00:00:01,800\nLate\n"
    )
    inputs = ["-f", "lavfi", "-i", TONE, "-i", "a.srt", "-map", 0, "-map", 1, "-map", 1, "-map", 2]
    tags = ["-metadata:s:1", "language=eng", "-metadata:s:2", "language=ita", "-metadata:s:3", "language=spa"]
    roles = ["-disposition:1", 0, "-disposition:2", "default", "-metadata", "title=Holiday"]
    clips, _ = split(film(name, *inputs, *tags, *roles, "-c:a", sound_coding, "-c:s", text_coding))
    facts = probe(clips[1])
    assert [stream["tags"]["language"] for stream in facts["streams"][1:]] == ["eng", "ita", "spa"]
    assert [stream["disposition"]["default"] for stream in facts["streams"][1:3]] == [0, 1]
    assert facts["format"]["tags"]["title"] == "Holiday"
    first, second = (decoded(clip, "B", "-f", "srt").tobytes().decode() for clip in clips)
    assert "00:00:00,500 --> 00:00:00,920" in first and "Late" not in first
    assert "00:00:00,000 --> 00:00:00,280\nAcross" in second and "00:00:00,580 --> 00:00:00,880\nLate" in second


@pytest.mark.parametrize(
    ("rate", "coding", "timecodes"),
    [("25", "aac", ["23:59:59:10", "00:00:00:08"]), ("30000/1001", "pcm_s16le", ["01:00:59;10", "01:01:00;05"])],
)
def test_the_timecode_advances_to_each_clip(film, split, rate, coding, timecodes):
    clips, warnings = split(
        film("a.mov", "-f", "lavfi", "-i", TONE, "-c:a", coding, "-timecode", timecodes[0], rate=rate)
    )
    tags = [{key.lower(): value for key, value in probe(clip)["streams"][0]["tags"].items()} for clip in clips]
    assert ([each["timecode"] for each in tags], warnings) == (timecodes, [])


@pytest.mark.parametrize(
    ("pixels", "colours"),
    [
        ("yuv420p10le", ["bt2020", "smpte2084", "bt2020nc", "tv"]),
        ("yuv422p10le", ["bt2020", "arib-std-b67", "bt2020nc", "tv"]),
        ("yuv420p", ["bt470bg", "smpte170m", "bt470bg", "pc"]),
    ],
)
def test_depth_and_colours_stay(film, split, pixels, colours):
    tags = "setparams=color_primaries={}:color_trc={}:colorspace={}:range={}".format(*colours)
    video = film("a.mkv", "-c:v", "ffv1", "-color_range", colours[-1], pictures=f"format={pixels},{tags}")
    clips, warnings = split(video, "--recode")
    stream = probe(clips[0])["streams"][0]
    assert [stream[f"color_{key}"] for key in ["primaries", "transfer", "space", "range"]] == colours
    assert (stream["pix_fmt"].replace("yuvj", "yuv"), warnings) == (pixels, [])
    kind = "H" if "10" in pixels else "B"
    before, after = (decoded(file, kind, "-frames:v", "1", "-f", "rawvideo") for file in [video, clips[0]])
    assert sum(abs(a - b) for a, b in zip(before, after, strict=True)) / sum(before) < 0.02


@pytest.mark.parametrize("options", [[], ["--recode"]])
def test_hdr_levels_and_rotation_stay(film, split, ffmpeg, options):
    levels = "mastering-display=G(0.265,0.69)B(0.15,0.06)R(0.68,0.32)WP(0.3127,0.329)L(1000,0.01):content-light=900,300"
    coded = film("coded.mp4", "-c:v", "libsvtav1", "-svtav1-params", levels + ":lp=1", pictures="format=yuv420p10le")
    clip = split(ffmpeg("-display_rotation", 90, "-i", coded, "-c", "copy", "a.mp4"), *options)[0][1]
    first = probe(clip, "-show_frames")["frames"][0]
    stated = {key: value for data in first["side_data_list"] for key, value in data.items()}
    assert (stated["max_content"], stated["rotation"], Fraction(stated["max_luminance"])) == (900, 90, 1000)


def test_what_is_lost_is_told(film, split, ffmpeg):
    pictures = film("pictures.mkv", "-c:v", "ffv1", pictures="format=yuv422p,setfield=tff")
    inputs = ["-itsoffset", 0.48, "-i", pictures, "-f", "lavfi", "-i", TONE, "-map", 0, "-map", 0, "-map", 1]
    _, warnings = split(ffmpeg(*inputs, "-c:v", "copy", "-c:a", "flac", "a.mkv"), "--recode")
    for loss in ["stream 1 (video", "4:2:0", "not interlaced", "sound before its first picture"]:
        assert any(loss in warning for warning in warnings), warnings


@pytest.mark.parametrize("name", ["late.mkv", "late.mp4", "late.ts"])
def test_chapters_are_in_the_files_own_time(saccade, film, ffmpeg, tmp_path, name):
    late = ["-itsoffset", 0.48, "-i", film("a.mp4", "-c:v", "libopenh264"), "-f", "lavfi", "-i", TONE]
    video = ffmpeg(*late, "-c:v", "copy", "-c:a", "ac3", name)
    for chapters, pattern in [
        ("a.txt", "CHAPTER02=00:00:01.40"),
        ("a.vtt", "\n00:00:01.40"),
        ("a.ffmeta", "START=140"),
    ]:
        assert saccade.ask("shots", video, "--chapters", chapters)["shots"][1]["start"] == CUT
        assert pattern in (tmp_path / chapters).read_text()
