"""tidy_headers.py BUILD CLANG [OPTION...]: precompiles a build's headers once more, for clang-tidy.

It cannot read those of GCC, but takes a .pch beside them first.
"""

import json
import shlex
import subprocess
import sys
from pathlib import Path


def main() -> None:
    build, *clang = sys.argv[1:]
    for entry in json.loads(Path(build, "compile_commands.json").read_text()):
        if entry["file"].endswith("cmake_pch.hxx.cxx"):
            header = entry["file"].removesuffix(".cxx")
            words = shlex.split(entry["command"])
            options = words[1 : words.index("-include")]
            command = [*clang, *options, "-w", "-fpch-instantiate-templates", header, "-o", f"{header}.pch"]
            subprocess.run(command, cwd=entry["directory"], check=True)


if __name__ == "__main__":
    main()
