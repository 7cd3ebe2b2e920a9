"""What `cmake --install` gives, used from outside the checkout."""

import configparser
import os
import re
import shlex
import signal
import subprocess
import textwrap
from pathlib import Path

import pytest
from own_detector import boxes_of
from traffic import COUNTED, HEIGHT, RATE, ROAD, WIDTH

ROOT = Path(__file__).parent.parent
BUILD = ROOT / "build/release"
pytestmark = pytest.mark.skipif("SACCADE_BINARY" in os.environ, reason="only the release build is installed")


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install") / "my prefix"
    run("cmake", "--install", BUILD, "--prefix", folder)
    return folder


@pytest.fixture(scope="module")
def examples(prefix):
    folder = prefix.parent / "examples"
    run("cmake", "-S", ROOT / "examples", "-B", folder, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", folder)
    return folder


def test_the_program_runs_with_no_environment(prefix, clip):
    assert "1 shot" in run(prefix / "bin/saccade", "shots", clip, env={}, cwd=clip.parent)


def test_the_unit_names_the_installed_program(prefix):
    unit = configparser.ConfigParser(interpolation=None)
    unit.read(prefix / "share/systemd/user/saccade.service")
    assert shlex.split(unit["Service"]["ExecStart"]) == [str(prefix / "bin/saccade"), "serve"]


def test_the_library_exports_only_what_its_headers_declare(prefix):
    symbols = run("nm", "--dynamic", "--demangle", "--defined-only", "-j", prefix / "lib/libsaccade.so").splitlines()
    headers = "".join(header.read_text() for header in (prefix / "include/saccade").iterdir())
    functions = re.findall(r"^\S+ (\w+)\(", headers, re.MULTILINE)
    classes = set(re.findall(r"^class (\w+) .*{", headers, re.MULTILINE)) - {"InvalidArgument", "Cancelled"}
    names = [re.match(r"saccade::([\w:~]+)", symbol)[1].split("::") for symbol in symbols]
    assert {name[0] for name in names} == {*functions, *classes}
    assert all(len(name) <= 2 and name[-1] in headers for name in names)


def test_the_examples_find_shots_and_sources(examples, collection, saccade):
    video = collection.make("film.mp4", 1, shots=3)
    shots = saccade.ask("shots", video)["shots"]
    assert len(shots) == 3
    assert run(examples / "list_shots", video).splitlines() == [
        f"{shot['start']:g} s, keyframe {shot['keyframe']}" for shot in shots
    ]
    found = run(examples / "find_source", collection.library, collection.videos, collection.query(1))
    assert found.startswith(f"{video} at 0")
    failed = subprocess.run([examples / "list_shots", "absent.mp4"], capture_output=True, text=True)
    assert failed.returncode == 1 and "absent.mp4" in failed.stderr


def test_the_example_counts_as_the_program_does(examples, saccade, road):
    [line] = saccade.ask("count", road, *COUNTED)["lines"]
    assert (line["total"], line["forward"]) == (ROAD.total, ROAD.forward)
    assert run(examples / "count_vehicles", road, env=saccade.env) == f"{line['forward']} down, {line['backward']} up\n"


def test_the_examples_count_pushed_frames_and_boxes(examples, saccade, road, ffmpeg):
    counted = f"{ROAD.forward} down, {ROAD.total - ROAD.forward} up"
    with ffmpeg("-i", road, "-f", "rawvideo", "-pix_fmt", "bgr24", "frames.bgr").open("rb") as frames:
        printed = run(examples / "count_frames", WIDTH, HEIGHT, RATE, stdin=frames, env=saccade.env)
    assert printed == f"{counted}, in 1 shots\n"
    lines = (" ".join(f"{' '.join(map(str, box))} 0.9" for box, _ in boxes) for boxes in boxes_of(ROAD))
    assert run(examples / "track_boxes", input="\n".join(lines)) == f"{counted}\n"


def test_the_example_with_progress_gives_its_count_so_far_on_ctrl_c(examples, saccade, road, ffmpeg):
    long = ffmpeg("-stream_loop", 24, "-i", road, "-c", "copy", "long.mp4")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([examples / "count_with_progress", long], env=saccade.env, **pipes) as process:
        next(line for line in process.stderr if line.startswith("Counting"))
        process.send_signal(signal.SIGINT)
        assert process.communicate()[0].endswith("That is only its start.\n")


def test_the_manual_shows_the_examples_as_they_are():
    page = (ROOT / "docs/cpp.md").read_text()
    shown = re.findall(r"\(\.\./(examples/\w+\.cc)\):\n\n```cpp\n(.*?)```", page, re.DOTALL)
    assert len(shown) == page.count("```cpp") > 0
    for file, code in shown:
        assert textwrap.indent(code, "  ") in (ROOT / file).read_text()


def test_the_build_refuses_an_include_from_a_later_layer(tmp_path):
    (tmp_path / "low").mkdir()
    (tmp_path / "low/a.h").write_text('#include "saccade/high/b.h"\n')

    def check(order):
        script = ROOT / "cmake/CheckLayers.cmake"
        return subprocess.run(["cmake", f"-DMODULES={order}", f"-DSOURCES={tmp_path}", "-P", script]).returncode

    assert (check("low,high"), check("high,low")) == (1, 0)
