"""The scene networks: against Neurosurgeon and Edgent in simulation, and a small case with real agents."""

import json
import statistics
import subprocess
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from fleet_network import in_own_network
from harness import SACCADE, measure, print_table

MODELS = [f"scene-{layers}" for layers in (10, 12, 14, 16, 18)]
ALGORITHMS = ["Neurosurgeon", "Edgent", "M", "MH", "MHE", "MHER", "Saccade"]
SEEDS = range(1, 11)
LOADS = [0.5, 1, 2, 5, 10]
Figures = dict[str, float]


class Simulator:
    def __init__(self, real: Figures) -> None:
        self.common = {key: real[key] for key in ("picture_bytes", "coarse_bytes")}

    def means(self, scenarios: list[dict[str, Any]]) -> list[Figures]:
        """Each over all the seeds."""

        def run(seeds: range) -> list[list[Figures]]:
            lines = "".join(
                json.dumps(self.common | each | {"seed": seed}) + "\n" for seed in seeds for each in scenarios
            )
            answers = subprocess.run(
                SACCADE.with_name("fleet_sim"), input=lines, text=True, stdout=subprocess.PIPE, check=True
            )
            results = list(map(json.loads, answers.stdout.splitlines()))
            return [results[index :: len(scenarios)] for index in range(len(scenarios))]

        with ThreadPoolExecutor(2) as pool:
            odd, even = pool.map(run, (SEEDS[::2], SEEDS[1::2]))
        return [
            {key: statistics.mean(run[key] for run in a + b) for key in a[0]} for a, b in zip(odd, even, strict=True)
        ]


def show(title: str, rows: dict[str, Figures], columns: dict[str, str]) -> None:
    cells = [[name, *(format(figures[key], form) for key, form in columns.items())] for name, figures in rows.items()]
    print_table([[title, *(key.replace("_", " ") for key in columns)], *cells])


def compare_algorithms(simulator: Simulator, saturation: float) -> Figures:
    by_load = {}
    for load in LOADS:
        common = {"per_minute": load * saturation, "overheads": load == LOADS[-1]}
        by_load[load] = dict(
            zip(ALGORITHMS, simulator.means([common | {"algorithm": name} for name in ALGORITHMS]), strict=True)
        )
    served = {name: {f"{load}x": by_load[load][name]["served"] for load in LOADS} for name in ALGORITHMS}
    show("Requests served", served, {f"{load}x": ".0f" for load in LOADS})
    heaviest = by_load[LOADS[-1]]
    quality = {
        "submitted": ".0f",
        "satisfied": ".3f",
        "satisfied_of_all": ".3f",
        "latency_ms": ".0f",
        "queuing_seconds": ".1f",
    }
    show("At the heaviest load", heaviest, quality)
    show(
        "Overheads there",
        heaviest,
        {"models": ".1f", "split": ".2f", "data_mbps": ".2f", "control_kbps": ".0f", "controller_cpu": ".2%"},
    )
    ours = heaviest["Saccade"]
    return {
        "satisfied": min(by_load[load]["Saccade"]["satisfied"] for load in LOADS),
        "satisfied_of_all": ours["satisfied_of_all"],
        "queuing_seconds": ours["queuing_seconds"],
    }


def halve_bandwidth(simulator: Simulator, per_minute: float) -> Figures:
    changes: dict[str, dict[str, Any]] = {
        "at 150 s": {},
        "at 150 s, never reconfigured": {"reconfigure": False},
        "at 20 s": {"halve_at": 20},
        "at 20 s, never reconfigured": {"halve_at": 20, "reconfigure": False},
        "at 20 s, no scaling factors (Fig. 8.12)": {"halve_at": 20, "scaling": False},
    }
    common = {"algorithm": "Saccade", "per_minute": per_minute, "halve_at": 150}
    rows = dict(zip(changes, simulator.means([common | change for change in changes.values()]), strict=True))
    show(
        "Bandwidth halved",
        rows,
        {"served": ".0f", "satisfied": ".3f", "latency_ms": ".0f", "error": ".3f", "moves": ".1f", "lost": ".1f"},
    )
    return {
        "reconfiguration_gain": rows["at 150 s"]["satisfied"] - rows["at 150 s, never reconfigured"]["satisfied"],
        "reconfiguration_gain_early": rows["at 20 s"]["satisfied"] - rows["at 20 s, never reconfigured"]["satisfied"],
        "frames_lost_moving": len(SEEDS) * sum(row["lost"] for row in rows.values()),
    }


def vary_period(simulator: Simulator, saturation: float) -> None:
    periods: dict[str, dict[str, Any]] = {f"{seconds} s": {"period": seconds} for seconds in (1, 10, 60)} | {
        "following the load": {}
    }
    rows: dict[str, Figures] = {name: {} for name in periods}
    for load in (LOADS[0], LOADS[-1]):
        results = simulator.means(
            [{"algorithm": "Saccade", "per_minute": load * saturation} | each for each in periods.values()]
        )
        for name, result in zip(periods, results, strict=True):
            rows[name][f"{load}x"] = result["queuing_seconds"]
    show("Seconds queued, by aggregation period (Fig. 8.13)", rows, dict.fromkeys(rows["1 s"], ".1f"))


def time_planner() -> float:
    lines = "".join(json.dumps({"layers": 100, "requests": 1000, "seed": seed}) + "\n" for seed in SEEDS)
    answers = subprocess.run(SACCADE.with_name("fleet_sim"), input=lines, text=True, stdout=subprocess.PIPE, check=True)
    return max(float(json.loads(line)["plan_ms"]) for line in answers.stdout.splitlines())


def bench_scenes() -> Figures:
    measure(SACCADE, "models", "pull", *MODELS)
    real = in_own_network("fleet_real.py", *MODELS)
    show("Real agents", {"": real}, dict.fromkeys(real, ".4g"))
    simulator = Simulator(real)
    # Requests last a minute, so those that it can hold at once are those that it can serve in a minute.
    saturation = simulator.means([{"algorithm": "Neurosurgeon", "per_minute": 200}])[0]["models"]
    print(f"Simulated from here on. Neurosurgeon is saturated by {saturation:.1f} requests a minute (1x).\n")
    figures = compare_algorithms(simulator, saturation) | halve_bandwidth(simulator, LOADS[-1] * saturation)
    vary_period(simulator, saturation)
    figures["frames_lost_moving"] += real["lost_frames"]
    figures |= {f"real_{key}": real[key] for key in ("cut_seconds", "sag_seconds", "moves")}
    return figures | {"latency_model_error": real["error"], "plan_ms": time_planner()}
