"""What pip builds with: scikit-build-core, inside the environment that ./dev makes."""

import json
import os
import platform
import subprocess
import sys
from pathlib import Path
from typing import Any

from scikit_build_core import build
from scikit_build_core.build import build_sdist, prepare_metadata_for_build_wheel

__all__ = ["build_sdist", "build_wheel", "prepare_metadata_for_build_wheel"]

ROOT = Path(__file__).resolve().parents[2]
ENVIRONMENT = ROOT / "build/env"


def platform_tag() -> str:
    """All but the C library is bundled, so the wheel runs wherever that is as new as the compiler's."""
    record = next(ENVIRONMENT.glob("conda-meta/sysroot_linux-*.json"))
    glibc = json.loads(record.read_text())["version"].replace(".", "_")
    return f"manylinux_{glibc}_{platform.machine()}"


def build_wheel(wheel_directory: str, config_settings: Any = None, metadata_directory: str | None = None) -> str:
    if sys.platform != "linux":
        sys.exit("Saccade builds only on Linux.")
    # pip isolates this build by PYTHONPATH, which must not reach the environment's own Python.
    outside = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run(["bash", ROOT / "dev", "wheel", "--prepare"], env=outside, check=True)
    os.environ.update(
        PATH=f"{ENVIRONMENT / 'bin'}{os.pathsep}{os.environ['PATH']}",
        CMAKE_EXECUTABLE=str(ENVIRONMENT / "bin/cmake"),
        CCACHE_BASEDIR=str(ROOT),
        CCACHE_COMPILERCHECK="content",
    )
    os.environ.setdefault("CMAKE_BUILD_PARALLEL_LEVEL", str(len(os.sched_getaffinity(0))))
    settings = {"env._PYTHON_HOST_PLATFORM": platform_tag(), **(config_settings or {})}
    # Without the metadata from before, which was made when the platform was not yet known.
    name: str = build.build_wheel(wheel_directory, settings)
    return name
