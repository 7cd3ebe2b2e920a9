"""Changes to programs and shared libraries, so that they work from any folder and beside other copies of themselves."""

import re
import struct
import subprocess
from pathlib import Path


def needed(file: Path) -> list[str]:
    return subprocess.run(
        ["patchelf", "--print-needed", file], check=True, capture_output=True, text=True
    ).stdout.split()


def relink(file: Path, own_name: str | None, renamed: dict[str, str], search_path: str) -> None:
    """The search path is an RPATH, which unlike a RUNPATH comes before LD_LIBRARY_PATH."""
    subprocess.run(["strip", "--strip-unneeded", file], check=True)
    changes = ["--force-rpath", "--set-rpath", search_path, *(["--set-soname", own_name] if own_name else [])]
    for old, new in renamed.items():
        changes += ["--replace-needed", old, new]
    subprocess.run(["patchelf", *changes, file], check=True)


def forget_prefix(file: Path, prefix: Path) -> None:
    """conda writes its folder into libraries, which look there for settings and plugins. After a build in /tmp, anyone
    could put some there. They look in /usr instead."""
    old, data = bytes(prefix), file.read_bytes()
    changed = re.sub(
        re.escape(old) + rb"[^\0]*", lambda path: path[0].replace(old, b"/usr").ljust(len(path[0]), b"\0"), data
    )
    if changed != data:
        file.write_bytes(changed)


def unshare_symbols(file: Path) -> None:
    """The loader gives a process one of each GNU_UNIQUE symbol, whatever library it is in. Two libstdc++ would then
    number their locales' facets with one set of counters, and take one facet for another."""
    dynamic_symbols, symbol_bytes, info_at, unique, weak = 11, 24, 4, 10, 2  # of 64-bit ELF
    data = bytearray(file.read_bytes())
    (sections,), (section_bytes, count) = struct.unpack_from("<Q", data, 0x28), struct.unpack_from("<HH", data, 0x3A)
    for index in range(count):
        _, kind, _, _, start, size = struct.unpack_from("<IIQQQQ", data, sections + index * section_bytes)
        if kind == dynamic_symbols:
            for at in range(start + info_at, start + size, symbol_bytes):
                if data[at] >> 4 == unique:
                    data[at] = weak << 4 | data[at] & 15
    file.write_bytes(data)
