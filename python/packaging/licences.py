"""The licences of the conda packages that a wheel takes files from."""

import json
import re
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

TEXTS_ELSEWHERE = {"libfreetype6": "freetype"}  # of one recipe's packages, only the other has them
WITHOUT_TEXT = {"blessing"}  # SQLite is in the public domain
NOTICE = """\
This package holds files of the conda-forge packages below, each under its own licence. The texts are in the folders
beside this file. Each package's recipe, which names its source code, is at github.com/conda-forge.

Libraries are separate files in ../lib, and you may replace them. They are as conda-forge built them, except that they
are stripped, have new names and search paths, and no longer name the folder that they were installed in. libstdc++'s
unique symbols are made weak, and ICU's data for locales is blanked.

"""


def forces_gpl(licence: str) -> bool:
    """Whether every choice that an SPDX expression offers would put the whole wheel under the GPL."""
    choices = re.split(r" OR | or (?!later)", licence)
    return all(re.search(r"(?<!L)GPL(?![\w.-]* WITH GCC-exception)", choice) for choice in choices)


def write_licences(files: Iterable[Path], prefixes: list[Path], folder: Path) -> None:
    """Exits if a file may not be bundled, or its licence cannot be found."""
    records: list[dict[str, Any]] = [
        json.loads(file.read_text()) | {"prefix": prefix}
        for prefix in prefixes
        for file in prefix.glob("conda-meta/*.json")
    ]
    owners = {record["prefix"] / name: record for record in records for name in record["files"]}
    by_name = {record["name"]: record for record in records}
    used = {owners[file]["name"]: owners[file] for file in files}
    lines = []
    for name, record in sorted(used.items()):
        if forces_gpl(record["license"]):
            sys.exit(f"{name} is under {record['license']}, so the wheel cannot hold it")
        texts = Path(by_name[TEXTS_ELSEWHERE.get(name, name)]["extracted_package_dir"], "info/licenses")
        if texts.is_dir():
            shutil.copytree(texts, folder / name)
        for installed in (file for file in record["files"] if file.startswith("share/licenses/")):
            (folder / name).mkdir(parents=True, exist_ok=True)
            shutil.copy(record["prefix"] / installed, folder / name)
        if not (folder / name).exists() and record["license"] not in WITHOUT_TEXT:
            sys.exit(f"{name}'s licence is not in {texts}; remove build/env, so that it is fetched again")
        lines.append(f"{name} {record['version']} ({record['build']}): {record['license']}\n")
    (folder / "NOTICE.txt").write_text(NOTICE + "".join(lines))
