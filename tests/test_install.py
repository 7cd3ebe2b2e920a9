"""What `cmake --install` gives, used from outside the checkout."""

import configparser
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from traffic import COUNTED, ROAD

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
    declared = re.findall(r"^\S+ (\w+)\(", headers, re.MULTILINE)
    assert sorted(re.match(r"saccade::(\w+)", symbol)[1] for symbol in symbols) == sorted(declared)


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


def test_the_build_refuses_an_include_from_a_later_layer(tmp_path):
    (tmp_path / "low").mkdir()
    (tmp_path / "low/a.h").write_text('#include "saccade/high/b.h"\n')

    def check(order):
        script = ROOT / "cmake/CheckLayers.cmake"
        return subprocess.run(["cmake", f"-DMODULES={order}", f"-DSOURCES={tmp_path}", "-P", script]).returncode

    assert (check("low,high"), check("high,low")) == (1, 0)
