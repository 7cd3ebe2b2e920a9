"""Runs the benchmarks of docs/performance.md, and writes each one's figures there as soon as it has them."""

import argparse
import json
import re
import subprocess
import sys
import time
from pathlib import Path

from figures_page import command_of, refreshed, sections
from harness import ROOT, SACCADE, measure

PAGE = ROOT / "docs/performance.md"


def machine() -> str:
    found = measure(SACCADE, "doctor", "--json").json()
    name = re.findall(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE) or ["unknown make"]
    runtime = found["runtimes"]["native"] or found["runtimes"]["openvino"] or found["runtimes"]["onnxruntime"]
    return f"{found['cpu']['cpus']} CPUs ({name[0]}; {found['cpu']['vectors']}; {runtime})"


def regenerate(command: str) -> bool:
    name, *arguments = command.split()
    done = subprocess.run(
        [sys.executable, ROOT / f"bench/{name}_bench.py", *arguments], stdout=subprocess.PIPE, text=True
    )
    print(done.stdout, flush=True)
    if done.returncode != 0:
        return False
    try:
        parts = sections(PAGE.read_text())
        PAGE.write_text("".join(refreshed(s, done.stdout, machine()) if command_of(s) == command else s for s in parts))
    except KeyError as missing:
        print(f"The page has {missing}, which was not printed.", file=sys.stderr)
        return False
    return True


def main() -> None:
    commands = [command for command in map(command_of, sections(PAGE.read_text())) if command]
    parser = argparse.ArgumentParser(prog="./dev bench all", description=__doc__)
    parser.add_argument("words", nargs="*", metavar="WORD", help="only the sections whose command has one of these")
    words = set(parser.parse_args().words)
    if unknown := words - set(" ".join(commands).split()):
        parser.error(f"no section's command has: {', '.join(sorted(unknown))}")
    seconds, failed = {}, []
    for command in (each for each in commands if not words or words & set(each.split())):
        print(f"==> {command}", file=sys.stderr, flush=True)
        start = time.monotonic()
        failed += [] if regenerate(command) else [command]
        seconds[command] = round(time.monotonic() - start)
    print(json.dumps({"seconds": seconds}))
    if failed:
        sys.exit(f"These failed, and keep their old figures: {'; '.join(failed)}")


if __name__ == "__main__":
    main()
