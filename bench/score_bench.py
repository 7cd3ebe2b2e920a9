"""Every check of the test data's scorer, on an installed copy of the program."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import ROOT, measure, report, test_data

# What the numbers in each check's last line stand for, apart from those in brackets.
CHECKS = {
    "count": "Count error {}%; clips with a warning amiss: {}",
    "cameras": "Count error {}%; in the worst kind of view {}%; by class {}%",
    "turns": "{} wrong among {} turning movements",
    "study": "Off by {}% from the whole file; a recount takes {}% of the time",
    "count-cost": "{} times the CPU of decoding, on the busier road",
    "quiet-cost": "{} times the CPU of decoding; {} miscounted",
    "cores": "Two cores are {} times as fast as one",
    "adapt": "Count error {}% at four paces, for {}% of profiling's work and {}% of that of 240p@15",
    "track": "MOTA at least {} above each sequence's floor",
    "shots": "F1 {} for cuts; {} of {} other transitions",
    "effects": "{} of {} editing effects found, with precision {}",
    "shots-cost": "{} times the CPU of decoding",
    "probe": "{} of {} odd files measured right",
    "awkward": "{} of {} odd files split right",
    "copies": "Precision {}%, recall {}%",
    "hard-copies": "Precision {}%, recall {}%",
}


def main() -> None:
    data = test_data()
    rows, figures = [["Check", "Holds", "Result"]], {}
    with tempfile.TemporaryDirectory() as prefix:
        measure("cmake", "--install", ROOT / "build/release", "--prefix", prefix)
        for check, wording in CHECKS.items():
            scorer = [sys.executable, str(data.parent / "tools/score.py"), check]
            done = subprocess.run([*scorer, "--binary", Path(prefix, "bin/saccade")], stdout=subprocess.PIPE, text=True)
            print(done.stdout, file=sys.stderr)
            verdict = done.stdout.splitlines()[-1]
            numbers = re.findall(r"(?<![\w@])-?\d+(?:\.\d+)?", re.sub(r"\(.*?\)", "", verdict))
            result = wording.format(*numbers) if len(numbers) >= wording.count("{}") else verdict
            rows.append([check, "no" if done.returncode else "yes", result])
            figures[check] = float(done.returncode == 0)
    report(rows, figures)


if __name__ == "__main__":
    main()
