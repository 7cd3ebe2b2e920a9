"""Feature pipelines: the cities that they find, what they share, and how well workers are given out."""

import argparse
import contextlib
import shutil
import sqlite3
import statistics
import tempfile
import unicodedata
from collections import defaultdict
from pathlib import Path
from typing import Any

from harness import ROOT, SACCADE, measure, print_table, report, test_data
from pipeline_clips import Clip, make_clips
from pipeline_cluster import STEPS, Costs, bench_cluster

PIPELINES = ["cities", "text", "speech", "names", "class", "objects", "clarity", "layout"]
WORKERS = 2


def ask(*arguments: object) -> Any:
    return measure(SACCADE, *arguments, "--json").json()


def run_copy(library: Path, name: str, *options: object) -> dict[str, Any]:
    """A run from nothing, which the profile's results would shorten."""
    copy = shutil.copytree(library, library.with_name(name))
    with contextlib.closing(sqlite3.connect(copy / "library.db")) as database, database:
        database.execute("DELETE FROM results")
    run = measure(SACCADE, "pipeline", "run", copy, *options, "--json")
    return {**run.json()["pipelines"], "wall": run.wall_seconds, "peak_mb": run.peak_mb}


def work_in(run: dict[str, Any]) -> float:
    return float(sum(step["seconds"] for step in run["steps"]))


def bench_workers(library: Path, figures: dict[str, float]) -> None:
    runs = {
        "adaptive": run_copy(library, "adaptive", "--threads", WORKERS, "--allocation", "adaptive"),
        "one shared queue": run_copy(library, "shared", "--threads", WORKERS, "--allocation", "shared"),
        "fixed quotas": run_copy(library, "fixed", "--threads", WORKERS, "--allocation", "fixed"),
        "one worker": run_copy(library, "alone", "--threads", 1),
    }
    rows = [["really run", "seconds", "work", "loading", "share of ideal", "MB"]]
    for name, run in runs.items():
        loading = sum(step["loading_seconds"] for step in run["steps"])
        run["share"] = work_in(run) / run["workers"] / run["wall"]
        rows.append(
            [
                name,
                *(f"{value:.1f}" for value in (run["wall"], work_in(run), loading)),
                f"{run['share']:.3f}",
                f"{run['peak_mb']:.0f}",
            ]
        )
    print_table(rows)
    adaptive, shared, fixed, alone = runs.values()
    figures["real_throughput_vs_ideal"] = adaptive["share"]
    figures["real_throughput_vs_fixed_quota"] = fixed["wall"] / adaptive["wall"]
    figures["throughput_vs_shared_queue"] = shared["wall"] / adaptive["wall"]
    figures["work"] = work_in(adaptive)
    figures["speedup_over_one_worker"] = alone["wall"] / adaptive["wall"]

    users = {step["name"]: step["pipelines"] for step in ask("pipeline", "show", library)["steps"]}
    rows = [["step", "pipelines", "runs a file", "ms a file"]]
    for step in adaptive["steps"]:
        step["per_file"] = step["runs"] / adaptive["files"]
        rows.append(
            [
                step["name"],
                str(len(users[step["name"]])),
                f"{step['per_file']:.2f}",
                f"{1000 * step['seconds'] / adaptive['files']:.0f}",
            ]
        )
    print_table(rows)
    figures["shared_runs_per_item"] = max(
        step["per_file"] for step in adaptive["steps"] if len(users[step["name"]]) > 1
    )


def tags_in(library: Path) -> set[tuple[object, ...]]:
    with contextlib.closing(sqlite3.connect(library / "library.db")) as database:
        return set(database.execute("SELECT location, name, tag FROM tags"))


def bench_gate(library: Path, figures: dict[str, float]) -> None:
    """Beside the same pipelines with every frame looked at."""
    ungated = shutil.copytree(library, library.with_name("every frame"))
    for name in set(PIPELINES) - {"speech"}:
        ask("pipeline", "publish", ungated, name, "--no-run", "--set", "sampler.gate=off")
    figures["gate_saving"] = 1 - figures.pop("work") / work_in(run_copy(ungated, "ungated", "--threads", WORKERS))
    wanted = tags_in(library.with_name("ungated"))
    figures["tags_kept"] = len(tags_in(library.with_name("adaptive")) & wanted) / len(wanted)


def unaccented(text: str) -> str:
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


def bench_cities(library: Path, clips: list[Clip], figures: dict[str, float]) -> None:
    matches = ask("search", library, "--tag", "cities", "--limit", len(clips))["matches"]
    found = defaultdict(list, {Path(match["path"]).name: match["features"]["cities"] for match in matches})
    named = [clip for clip in clips if clip.city]
    right = {clip.path for clip in named if str(clip.city).lower() in map(unaccented, found[clip.path.name])}
    figures["city_recall"] = len(right) / len(named)
    for key, spoken in (("written_recall", False), ("spoken_recall", True)):
        figures[key] = statistics.mean(clip.path in right for clip in named if clip.spoken == spoken)
    figures["city_precision"] = len(right) / max(1, sum(map(len, found.values())))
    print("Missed:", ", ".join(f"{clip.city} ({clip.path.name})" for clip in named if clip.path not in right) or "none")


def costs_in(library: Path) -> Costs:
    profile = {
        step["name"]: step for step in ask("pipeline", "info", library, "cities")["versions"][0]["profile"]["steps"]
    }
    steps = [profile[name] for name in STEPS]
    files: dict[str, dict[str, float]] = defaultdict(dict)
    with contextlib.closing(sqlite3.connect(library / "library.db")) as database:
        for digest, step, seconds in database.execute("SELECT digest, step, seconds FROM results"):
            files[digest][step] = seconds
    return Costs(
        [[file[step["signature"]] for step in steps] for file in files.values()],
        [max(step["seconds_per_file"], 1e-5) for step in steps],
        [step["loading_seconds"] for step in steps],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, default=108, choices=range(12, 109, 12))
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    clips = make_clips(test_data(), ROOT / "build/bench-pipeline", arguments.clips, arguments.seed)
    figures: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as scratch:
        library = Path(scratch, "library")
        ask("add", library, clips[0].path.parent)
        ask("pipeline", "publish", library, *PIPELINES, "--no-run")
        bench_workers(library, figures)
        bench_gate(library, figures)
        bench_cities(library.with_name("adaptive"), clips, figures)
        bench_cluster(Path(scratch), costs_in(library.with_name("alone")), figures)
    figures["throughput_vs_ideal"] = min(figures["real_throughput_vs_ideal"], figures["simulated_throughput_vs_ideal"])
    report([["figure", "value"], *([key, f"{value:.3f}"] for key, value in figures.items())], figures)


if __name__ == "__main__":
    main()
