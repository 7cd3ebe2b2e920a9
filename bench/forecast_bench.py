"""Cost forecasts, flat latency and stent enhancement, on made-up sequences that the cost models were not trained on."""

import json
import shutil
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from harness import SACCADE, measure, print_table, report, test_data

LAB = SACCADE.with_name("stent_lab")
SEEDS = range(201, 213)  # every third is laid over the real angiogram
FRAMES = 240
WARM, COUNTED = 8, 16  # frames under cachegrind
LINE = 64

Record = dict[str, Any]


def lab(*arguments: object, under: tuple[object, ...] = ()) -> list[Record]:
    return [json.loads(line) for line in measure(*under, LAB, *arguments).output.splitlines()]


def column(run: Record, key: str) -> list[float]:
    return [frame[key] for frame in run["frames"]]


def accuracy(forecasts: list[float], actuals: list[float]) -> float:
    return 1 - statistics.mean(abs(forecast / actual - 1) for forecast, actual in zip(forecasts, actuals, strict=True))


def ewma_accuracy(costs: list[float], weight: float) -> float:
    levels = costs[:1]
    for cost in costs[:-1]:
        levels.append(levels[-1] + weight * (cost - levels[-1]))
    return accuracy(levels, costs)


def best_ewma_accuracy(costs: list[float]) -> float:
    """With the weight that turns out best on these very costs."""
    return max(ewma_accuracy(costs, tenths / 10) for tenths in range(1, 10))


def bench_forecasts(trials: dict[str, list[Record]], figures: dict[str, float]) -> None:
    rows = [["CPU time forecasts", "Saccade", "last value", "EWMA only", "EWMA on unchanging work"]]
    for name, label in (("one core", "back to back"), ("managed", "60 frames a second, managed")):
        frames = [frame for run in trials[name] for frame in run["frames"]]
        costs = [frame["cpu"] for frame in frames]
        # These two steps do the same for every frame, so what is unforeseen in them is the machine's noise.
        fixed = [f["steps"]["integrate"][1] + f["steps"]["zoom"][1] for f in frames if "zoom" in f["steps"]]
        scores = [accuracy([frame["forecast"] for frame in frames], costs), ewma_accuracy(costs, 1)]
        scores += [best_ewma_accuracy(costs), best_ewma_accuracy(fixed)]
        rows.append([label, *(f"{score:.3f}" for score in scores)])
        if name == "one core":
            keys = ["accuracy", "last_value_accuracy", "ewma_accuracy", "unchanging_work_accuracy"]
            figures.update(zip(keys, scores, strict=True))
    print_table(rows)


def jitter(runs: list[Record], key: str) -> float:
    """Each sequence has a budget of its own, so latencies are relative to their sequence's mean."""
    shares = [value / mean for run in runs if (mean := statistics.mean(column(run, key))) for value in column(run, key)]
    return statistics.quantiles(shares, n=100)[-1] - 1


def mean_of(runs: list[Record], key: str) -> float:
    return statistics.mean(value for run in runs for value in column(run, key))


def bench_latency(trials: dict[str, list[Record]], figures: dict[str, float]) -> None:
    rows = [["mapping", "ready ms", "jitter", "output ms", "jitter", "frames on two cores", "second job, Mrows/s"]]
    other = {}
    for name in list(trials)[2:]:
        runs = trials[name]
        frames = [frame for run in runs for frame in run["frames"]]
        shared = statistics.mean(any(step[2] > 1 for step in frame["steps"].values()) for frame in frames)
        other[name] = sum(run["other_rows"] for run in runs) / sum(run["seconds"] for run in runs) / 1e6
        values = [1e3 * mean_of(runs, "latency"), jitter(runs, "latency"), 1e3 * mean_of(runs, "output")]
        rows.append([name, *(f"{value:.2f}" for value in [*values, jitter(runs, "output"), shared, other[name]])])
    print_table(rows)
    managed = trials["managed"]
    figures["jitter"] = jitter(managed, "output")
    figures["jitter_before_delay"] = jitter(managed, "latency")
    figures["static_jitter"] = jitter(trials["static"], "output")
    figures["worst_case_jitter"] = jitter(trials["worst case"], "output")
    figures["delay_cost"] = mean_of(managed, "output") / mean_of(managed, "latency")
    figures["second_job_gain"] = other["managed, with a second job"] / other["worst case, with a second job"]
    figures["fps"] = FRAMES / statistics.mean(run["seconds"] for run in trials["all cores"])


def bench_deadlines(figures: dict[str, float]) -> None:
    trials: dict[str, list[Record]] = defaultdict(list)
    for run in lab("deadlines", "--frames", FRAMES, "--seeds", *SEEDS[:4]):
        trials[run["trial"]].append(run)
    rows, missed = [["at 30 frames a second", "deadline ms", "missed", "CPU ms a frame", "second job, Mrows/s"]], {}
    for name, runs in trials.items():
        missed[name] = statistics.mean(late > run["deadline"] for run in runs for late in column(run, "latency"))
        other = sum(run["other_rows"] for run in runs) / sum(run["seconds"] for run in runs) / 1e6
        deadline = 1e3 * statistics.mean(run["deadline"] for run in runs)
        rows.append(
            [name, f"{deadline:.1f}", f"{missed[name]:.1%}", f"{1e3 * mean_of(runs, 'cpu'):.1f}", f"{other:.1f}"]
        )
    print_table(rows)
    figures["missed_deadlines_vs_static"] = missed["managed"] / max(missed["static, all cores"], 1e-3)
    figures["missed_deadlines_vs_one_core"] = missed["managed"] / missed["static, one core"]


def bench_enhancement(runs: list[Record], figures: dict[str, float]) -> None:
    rows = [["sequence", "frames with markers", "within a pixel", "over 5 off", "CNR of a frame", "enhanced"]]
    for run in runs:
        name = f"{run['seed']}{', over the angiogram' if run['real'] else ''}"
        counts = [str(run[key]) for key in ("in_view", "found", "wrong")]
        rows.append([name, *counts, f"{run['single_cnr']:.2f}", f"{run['enhanced_cnr']:.2f}"])
    print_table(rows)
    figures["markers_found"] = sum(run["found"] for run in runs) / sum(run["in_view"] for run in runs)
    figures["cnr_gain"] = statistics.mean(
        run["enhanced_cnr"] / run["single_cnr"] if run["found"] else 0 for run in runs
    )


def cachegrind(frames: Path, count: int) -> tuple[int, list[Record]]:
    """The bytes that miss a last-level cache of 4 MB, and the model's forecast for each frame."""
    out = frames.with_suffix(".out")
    caches = ("--I1=32768,8,64", "--D1=32768,8,64", f"--LL={4 << 20},16,{LINE}")
    tool = ("valgrind", "--tool=cachegrind", "--cache-sim=yes", *caches, f"--cachegrind-out-file={out}")
    modelled = lab("replay", "--file", frames, "--frames", count, under=tool)
    lines = dict(line.split(":", 1) for line in out.read_text().splitlines() if line.startswith(("events", "summary")))
    events = dict(zip(lines["events"].split(), map(int, lines["summary"].split()), strict=True))
    return LINE * (events["ILmr"] + events["DLmr"] + events["DLmw"]), modelled


def bench_bandwidth(figures: dict[str, float]) -> None:
    rows = [["scenario", "modelled MB a frame", "cachegrind"]]
    modelled, measured = [], []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "frames"
        for flags in ([], ["--busy"], ["--markers"], ["--markers", "--busy"]):
            lab("dump", "--file", file, "--frames", WARM + COUNTED, "--seeds", SEEDS[0], *flags)
            # The difference of two runs leaves out starting up.
            (before, _), (after, frames) = cachegrind(file, WARM), cachegrind(file, WARM + COUNTED)
            modelled.append(statistics.mean(frame["bytes"] for frame in frames[WARM:]) / 1e6)
            measured.append((after - before) / COUNTED / 1e6)
            on = [key for key in ("region", "ridges", "registered") if statistics.mode(f[key] for f in frames[WARM:])]
            rows.append([", ".join(on) or "search only", f"{modelled[-1]:.2f}", f"{measured[-1]:.2f}"])
    print_table(rows)
    figures["bandwidth_accuracy"] = accuracy(modelled, measured)


def region_table() -> list[list[str]]:
    """Triple-C's Fig. 6."""
    rows = [["smoothing and ridge detection", "serial ms", "two stripes"]]
    for row in lab("regions"):
        rows.append([f"{row['side']}x{row['side']}", *(f"{1e3 * seconds:.3f}" for seconds in row["seconds"])])
    return rows


def main() -> None:
    if not shutil.which("valgrind"):
        sys.exit("This benchmark needs valgrind on the PATH.")
    angiogram = test_data() / "xray/coronary_angiogram_96_frames.dcm"
    trials: dict[str, list[Record]] = defaultdict(list)
    for run in lab("compare", "--paced", "--frames", FRAMES, "--backdrop", angiogram, "--seeds", *SEEDS):
        trials[run["trial"]].append(run)
    figures: dict[str, float] = {}
    bench_forecasts(trials, figures)
    bench_latency(trials, figures)
    bench_deadlines(figures)
    bench_enhancement(trials["one core"], figures)
    bench_bandwidth(figures)
    report(region_table(), figures)


if __name__ == "__main__":
    main()
