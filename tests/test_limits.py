"""Inputs at and beyond the limits of docs/limits.md, with a gigabyte of memory and 20 s of CPU time."""

import os
import struct
import zlib

import pytest
from tiny_models import write_colour_model, write_lopsided_model

TRACK = ("track", "input", "--fps", 10, "--size", "4000x4000")
CHECK = ("serve", "input", "--check")
SHOW = ("pipeline", "show", "./input.yaml")
PROFILE = ("fleet", "profile", "input.onnx", "--runtime", "onnxruntime")
COUNT = ("count", "clip.mkv", "--model", "detector.onnx", "--classes", "thing", "--runtime", "onnxruntime")
MB = 1 << 20


@pytest.fixture
def capped(saccade, tmp_path):
    write_colour_model(tmp_path / "input.onnx")
    write_lopsided_model(tmp_path / "detector.onnx", detector=True)
    if "SACCADE_BINARY" not in os.environ:  # the sanitizers reserve terabytes
        saccade.launcher = ["prlimit", f"--data={1024 * MB}", "--cpu=20"]
    return saccade


def write(saccade, text):
    for name in ("input", "input.yaml"):
        (saccade.folder / name).write_text(text)


def entries(count, value):
    return "{" + ", ".join(f"n{number}: {value}" for number in range(count)) + "}"


def crowd(count):
    return "".join(f"{frame},-1,{n % 50 * 80},{n // 50 * 80},30,40,0.9\n" for frame in (1, 2, 3) for n in range(count))


def steps(count):
    chain = "".join(f"  s{n}: {{use: select, from: s{n - 1}, list: cities}}\n" for n in range(2, count))
    return "steps:\n  sampler:\n  s1: {use: ocr}\n" + chain


def fleet(part, value):
    return lambda count: f"token: the-operators-own\nfleet: {{{part}: {entries(count, value)}}}"


@pytest.mark.parametrize(
    ("command", "most", "text"),
    [
        (TRACK, 2000, crowd),
        (CHECK, 256, lambda count: "cameras: " + entries(count, "{source: a.mp4}")),
        (CHECK, 64, lambda count: f"cameras: {{a: {{source: a.mp4, lines: {entries(count, '[0, 0, 1, 1]')}}}}}"),
        (CHECK, 64, fleet("nodes", "{tier: edge}")),
        (CHECK, 256, fleet("cameras", "{source: a.mp4}")),
        (SHOW, 256, steps),
        (PROFILE, 10_000, lambda count: f"head: classifier\nclasses: {[f'c{n}' for n in range(count)]}"),
    ],
    ids=["detections", "cameras", "lines", "nodes", "fleet cameras", "steps", "classes"],
)
def test_the_most_is_taken_and_one_more_is_refused(capped, command, most, text):
    write(capped, text(most))
    capped.run(*command)
    write(capped, text(most + 1))
    assert f" {most}" in capped.run(*command, status=1)


@pytest.mark.parametrize(
    ("command", "file", "mb"),
    [
        (TRACK, "input", 1024),
        (CHECK, "input", 1),
        (SHOW, "input.yaml", 1),
        (PROFILE, "input.yaml", 1),
        (PROFILE, "input.onnx", 2000),
        ((*COUNT, "--predictor", "input"), "input", 16),
        (("enhance", "clip.mkv", "--forecast", "input"), "input", 4),
        (("pipeline", "tune", "layout", "--examples", "input"), "input", 16),
    ],
)
def test_a_file_that_is_too_large_is_not_read(capped, clip, command, file, mb):
    (capped.folder / file).touch()
    os.truncate(capped.folder / file, mb * MB + 1)
    assert f"{file}: larger than the limit of {mb} MB" in capped.run(*command, status=1)


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))


@pytest.mark.parametrize(
    "text", ["[" * 400_000 + "]" * 400_000, "{a: " * 200_000, "[" + "{}," * 300_000 + "0]", ALIASES], ids=len
)
def test_depth_breadth_and_aliases_are_refused(capped, clip, text):
    write(capped, text)
    for command in (CHECK, SHOW, PROFILE, (*COUNT, "--predictor", "input"), ("enhance", clip, "--forecast", "input")):
        assert "input" in capped.run(*command, status=1)


def test_a_vast_picture_and_a_vast_sidecar_spoil_no_other_file(capped, collection):
    picture = collection.make("a.png", 1)
    header = b"IHDR" + struct.pack(">II", 13_000, 12_000) + picture.read_bytes()[24:29]
    vast = picture.read_bytes()[:12] + header + struct.pack(">I", zlib.crc32(header)) + picture.read_bytes()[33:]
    picture.with_name("vast.png").write_bytes(vast)
    picture.with_suffix(".json").write_text('{"title": "a", "formats": [' + '{"url": "u"},' * 5_000_000 + "0]}")
    collection.make("b.png", 2).with_suffix(".json").write_text(" " * (64 * MB + 1))
    report = collection.add()
    assert (report["added"], report["failed"]) == (2, 1)
    assert all(words in str(report["warnings"]) for words in ("150 megapixels", "b.json: larger than the limit of 64"))
    assert "a.json" not in str(report["warnings"])


def looped(ffmpeg, minutes):
    """A busy picture, which gives a keyframe almost as often as any can."""
    busy = "color=gray:s=24x16:r=3:d=60,noise=alls=100:allf=t+u,scale=96:64:flags=bicubic"
    ffmpeg("-f", "lavfi", "-i", busy, "-c:v", "mpeg4", "-q:v", 20, "minute.mkv")
    return ffmpeg("-stream_loop", minutes - 1, "-i", "minute.mkv", "-c", "copy", "long.mkv")


def test_a_video_just_over_twelve_hours_is_refused_unread(capped, ffmpeg):
    assert "over the limit of 12 hours" in capped.run("add", "library", looped(ffmpeg, 721), status=1)
