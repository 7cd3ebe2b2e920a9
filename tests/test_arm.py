"""The archive for Arm boards, unpacked with nothing beside it and run under QEMU. `./dev test --arm` makes it."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

BUILD = Path(__file__).parent.parent / "build"
ARCHIVE = BUILD / "arm/saccade-arm64.tar.gz"
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not ARCHIVE.exists(), reason="run './dev build --arm' first")]

# A Raspberry Pi 4's has no dot product, and a Pi 5's has.
CORES = ["cortex-a72", "cortex-a76"]


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    folder = tmp_path_factory.mktemp("board")
    (folder / "opt").mkdir()
    subprocess.run(["tar", "-xf", ARCHIVE, "-C", folder / "opt"], check=True)
    return folder


@pytest.fixture
def on_arm(board, saccade):
    def ask(core, *args):
        command = [
            BUILD / "arm-env/bin/qemu-execve-aarch64",
            "-cpu",
            core,
            "-L",
            board,
            board / "opt/saccade/bin/saccade",
        ]
        done = subprocess.run(
            [*command, *args, "--json"], cwd=saccade.folder, env=saccade.env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return ask


@pytest.mark.parametrize("core", ["cortex-a53", *CORES])
def test_the_doctor_misses_only_openvino(on_arm, core):
    found = on_arm(core, "doctor")
    assert found["cpu"]["vectors"].startswith("NEON")
    assert (found["runtimes"]["native"], found["runtimes"]["onnxruntime"]) == ("native f16", "onnxruntime f32")
    assert [warning for warning in found["warnings"] if "has no OpenVINO" not in warning] == []


def test_counts_real_traffic_as_x86_does(on_arm, saccade, data, tmp_path):
    count = ["count", data / "traffic/highway_curve_720p.mp4", "--line", "0,0.75,1,0.75", "--classes", "vehicle"]
    expected = saccade.ask(*count, "--events", "x86.csv")
    for core in CORES:
        result = on_arm(core, *count, "--events", f"{core}.csv", "--mot", f"{core}.txt")
        assert (result["lines"], result["warnings"]) == (expected["lines"], [])
    assert expected["lines"][0]["total"] > 0
    assert np.array_equal(*(np.loadtxt(tmp_path / f"{core}.txt", delimiter=",") for core in CORES))
