"""City Names on a simulated cluster of the size in Mixer's section 5.1, with operator costs that were measured here."""

import json
import statistics
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import SACCADE, measure, print_table
from pipeline_clips import SECONDS

SIMULATOR = SACCADE.with_name("allocation_sim")
STEPS = ["sampler", "ocr", "speech", "entities", "select"]
NEEDS = [[], [0], [], [1, 2], [3]]
VIDEOS, CORES = 160_000, 9_000
PAPERS_FRAMES = 1481 * 10 * 3600 / VIDEOS  # of a video, from its Table 2
PAPERS_QUOTAS = {"ocr": 5000, "speech": 1000, "entities": 2500, "select": 500}


@dataclass
class Costs:
    """In seconds, for each of STEPS."""

    files: list[list[float]]
    profiled: list[float]
    loading: list[float]

    def means(self) -> list[float]:
        return [statistics.mean(column) for column in zip(*self.files, strict=True)]

    def papers_quotas(self) -> list[float]:
        """It has no sampler, so that takes its part of OCR's cores."""
        sampler, ocr = self.means()[:2]
        part = PAPERS_QUOTAS["ocr"] * sampler / (sampler + ocr)
        return [part, PAPERS_QUOTAS["ocr"] - part, *(PAPERS_QUOTAS[step] for step in STEPS[2:])]


def share_of_ideal(
    folder: Path, costs: Costs, scale: float, workers: list[tuple[float, int]], quotas: list[float] | None
) -> float:
    """The times in `workers` are shares of the ideal run on CORES."""
    ideal = sum(costs.means()) * scale * VIDEOS / CORES
    scenario: dict[str, Any] = {
        "needs": NEEDS,
        "items": VIDEOS,
        "costs": [[cost * scale for cost in file] for file in costs.files],
        "expected": [cost * scale for cost in quotas or costs.profiled],
        "resident": [step == "sampler" for step in STEPS],
        "start_up": costs.loading,
        "noise": 0.2,
        "seed": 1,
        "period": ideal / 200,
        "workers": [(share * ideal, count) for share, count in workers],
        "fixed": quotas is not None,
    }
    (folder / "scenario.json").write_text(json.dumps(scenario))
    outcome = measure(SIMULATOR, folder / "scenario.json").json()
    return float(outcome["work"] / outcome["offered"])


def bench_cluster(folder: Path, costs: Costs, figures: dict[str, float]) -> None:
    long = PAPERS_FRAMES / SECONDS
    cases = {
        "9,000 cores": (long, [(0.0, CORES)]),
        "2,650 workers": (long, [(0.0, 2650)]),
        "cores come and go": (long, [(0.0, CORES), (0.2, CORES // 2), (0.5, CORES * 3 // 2), (0.7, CORES)]),
        f"clips of {SECONDS} s": (1.0, [(0.0, CORES)]),
    }
    rows = [["SIMULATED, share of ideal", "adaptive", "quotas by profile", "by hindsight", "the paper's"]]
    for name, (scale, workers) in cases.items():
        policies = (None, costs.profiled, costs.means(), costs.papers_quotas())
        shares = [share_of_ideal(folder, costs, scale, workers, quotas) for quotas in policies]
        rows.append([name, *(f"{share:.3f}" for share in shares)])
        if name == "9,000 cores":
            figures["simulated_throughput_vs_ideal"] = shares[0]
            for key, share in zip(("fixed", "hindsight", "papers"), shares[1:], strict=True):
                figures[f"throughput_vs_{key}_quota"] = shares[0] / share
    print_table(rows)
