"""The Python package as it is built, as a wheel, and from a git URL.

Its tests, in python/, get a process of their own. conda's `onnx` shares a Protobuf with the unbundled build, and aborts
when both are imported.
"""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from xray import dicom

ROOT = Path(__file__).parent.parent
CLEAN = {"PATH": "/usr/bin:/bin"}
pytestmark = pytest.mark.skipif("SACCADE_BINARY" in os.environ, reason="only the release build has the package")


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, errors="replace", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def test_the_package_as_it_is_built():
    run(
        sys.executable,
        "-m",
        "pytest",
        ROOT / "tests/python",
        env=os.environ | {"PYTHONPATH": f"{ROOT}/build/release/python"},
    )


def outside():
    """The variables of a user who has no conda environment."""
    path = os.pathsep.join(each for each in os.environ["PATH"].split(os.pathsep) if "build/env" not in each)
    return {
        name: value for name, value in os.environ.items() if not name.startswith(("CONDA", "CCACHE_BASE", "PYTHON"))
    } | {"PATH": path}


def installed(folder, *requirements):
    run("python3", "-m", "venv", folder, env=outside())
    run(folder / "bin/pip", "install", *requirements, env=outside(), cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel():
    run(ROOT / "dev", "wheel", env=outside())
    return max((ROOT / "build/dist").glob("saccade-*.whl"), key=lambda file: file.stat().st_mtime)


@pytest.fixture(scope="module")
def venv(wheel, tmp_path_factory):
    return installed(tmp_path_factory.mktemp("wheel") / "my venv", wheel)


@pytest.mark.slow
def test_the_wheel_is_small_and_names_neither_the_build_nor_a_newer_glibc(wheel):
    assert wheel.stat().st_size < 150e6
    glibc = int(re.search(r"manylinux_2_(\d+)", wheel.name)[1])
    with zipfile.ZipFile(wheel) as archive:
        notice = archive.read("saccade/licenses/NOTICE.txt").decode()
        assert "ffmpeg" in notice and "\nlzo " not in notice and "saccade/py.typed" in archive.namelist()
        for name in archive.namelist():
            content = archive.read(name)
            assert bytes(ROOT / "build") not in content, name
            assert all(int(minor) <= glibc for minor in re.findall(rb"\0GLIBC_2\.(\d+)", content)), name


@pytest.mark.slow
def test_the_wheels_command_finds_its_plugins_and_data(venv, ffmpeg, tmp_path):
    def command(*arguments):
        done = run(venv / "bin/saccade", *arguments, env=CLEAN | {"HOME": str(tmp_path)}, cwd=tmp_path)
        assert "Fontconfig" not in done.stderr
        return done.stdout

    caption = "color=navy:s=320x180:d=3,drawtext=text=Harbour Street:x=40:y=130:fontsize=24:fontcolor=white"
    video = ffmpeg("-f", "lavfi", "-i", caption, "-c:v", "mpeg4", "-q:v", 2, "caption.mp4")
    for runtime in ("native", "openvino", "openvino", "onnxruntime"):  # OpenVINO then reads what it has compiled
        assert f"saccade-nano on {runtime}" in command("count", video, "--runtime", runtime, "--annotate", "seen.mp4")
    command("add", "library", video, "--tag", "Café")
    assert "caption.mp4" in command("search", "library", "--tag", "CAFE\N{COMBINING ACUTE ACCENT}")
    command("pipeline", "publish", "library", "text")
    assert "caption.mp4" in command("search", "library", "--text", "harbour street")
    dicom(np.zeros((4, 64, 64), np.uint16)).save_as(tmp_path / "run.dcm", enforce_file_format=True)
    assert '"frames":4' in command("probe", "run.dcm", "--json")


@pytest.mark.slow
def test_the_wheel_passes_the_packages_tests_beside_other_ffmpegs_and_libstdcxx(venv, clip):
    tools = "pytest", "playwright", "onnx", "onnxruntime", "-r", ROOT / "tests/requirements.txt"
    run(venv / "bin/pip", "install", "--no-compile", *tools, env=outside())
    run(venv / "bin/python", "-m", "pytest", ROOT / "tests/python", cwd=venv)

    ours = "import saccade; saccade.count(clip); saccade.Library('library').add(clip)"
    theirs = "import av, cv2, onnx, onnxruntime; next(av.open(clip).decode()); assert cv2.VideoCapture(clip).grab()"
    as_torch_does = "import ctypes; ctypes.CDLL('libstdc++.so.6', ctypes.RTLD_GLOBAL)"
    for steps in ([ours, theirs, ours], [theirs, ours, theirs], [as_torch_does, ours, theirs]):
        script = "\n".join([f"clip = {clip.name!r}", *steps])
        run(venv / "bin/python", "-c", script, env=CLEAN | {"HOME": str(clip.parent)}, cwd=clip.parent)


@pytest.mark.slow
def test_pip_installs_the_last_commit_from_a_git_url(tmp_path, clip):
    folder = installed(tmp_path / "venv", f"git+{ROOT.as_uri()}")
    script = f"import saccade; print(len(saccade.shots({str(clip)!r})), saccade.count({str(clip)!r}).json['model'])"
    options = {"env": CLEAN | {"HOME": str(tmp_path)}, "cwd": tmp_path}
    assert run(folder / "bin/python", "-c", script, **options).stdout == "1 saccade-nano\n"
    assert "1 shot" in run(folder / "bin/saccade", "shots", clip, **options).stdout
