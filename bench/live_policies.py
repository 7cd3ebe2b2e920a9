"""The scheduling policies with capacity at 110% of the mean workload, as in PFad's Fig. 7 and Table III."""

import statistics
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

from harness import SACCADE, print_table
from live_server import Outcome, Settings, Task, play

POLICIES = ["latency", "fcfs", "sjf"]
CAPACITY = 1.1
AMPLE_SHARE = 0.45
GPU_OVERHEAD = 4  # of a batch, in tasks at 240p
FULL_BATCH = 16


def busy_p99(tasks: list[Task], latencies: list[float]) -> float:
    """Over the seconds whose work is beyond capacity, and the five after each."""
    work: dict[int, float] = defaultdict(float)
    for task in tasks:
        work[int(task.arrival)] += task.gflops
    capacity = CAPACITY * statistics.mean(work.values())
    busy = {second + after for second, gflops in work.items() if gflops > capacity for after in range(6)}
    chosen = [latency for task, latency in zip(tasks, latencies, strict=True) if int(task.arrival) in busy]
    return statistics.quantiles(chosen, n=100)[-1]


def simulate(tasks: list[Task], policy: str) -> list[float]:
    """Costs go by pixels, plus an overhead for each batch. Capacity is that of full batches."""
    sizes = [(task.configuration[0] / 240) ** 2 for task in tasks]
    unit = (tasks[-1].arrival - tasks[0].arrival) / CAPACITY / sum(size + GPU_OVERHEAD / FULL_BATCH for size in sizes)
    lines = [
        f"{t.arrival - tasks[0].arrival} {t.camera[1:]} {size * unit}\n" for t, size in zip(tasks, sizes, strict=True)
    ]
    command = [str(SACCADE.with_name("schedule_sim")), policy, str(GPU_OVERHEAD * unit)]
    return list(map(float, subprocess.check_output(command, input="".join(lines), text=True).split()))


def same_choices(tasks: list[Task], reference: list[Task]) -> float:
    chosen = {(task.camera, task.video_time): task.configuration for task in reference}
    return statistics.mean(chosen[key] == t.configuration for t in tasks if (key := (t.camera, t.video_time)) in chosen)


def bench_policies(cameras: list[Settings], seconds: int, figures: dict[str, float]) -> None:
    def side_by_side(share: float) -> list[Outcome]:
        """At the same time, since the machine's speed drifts by more than the tenth that is to spare."""
        engines = [{"threads": 1, "overload": "wait", "share": share, "policy": policy} for policy in POLICIES]
        with ThreadPoolExecutor(len(engines)) as pool:
            return list(pool.map(lambda engine: play(cameras, seconds, engine), engines))

    # A worker that pauses finds its caches cold, so the workload is measured with pauses too.
    ample = side_by_side(AMPLE_SHARE)
    free = ample[0]
    if free.engine_load > 1 / CAPACITY:
        sys.exit("This machine cannot run the three policies side by side with time to spare.")
    runs = side_by_side(CAPACITY * AMPLE_SHARE * statistics.mean(run.engine_load for run in ample))
    rows = [["policy", "mean s", "busy p99 s", "engine busy", "same choices", "simulated mean s", "simulated p99 s"]]
    real, simulated = {}, {}
    for policy, run in zip(POLICIES, runs, strict=True):
        latencies = simulate(free.tasks, policy)
        real[policy] = busy_p99(run.tasks, [task.latency for task in run.tasks])
        simulated[policy] = busy_p99(free.tasks, latencies)
        measured = [run.mean_latency, real[policy], run.engine_load, same_choices(run.tasks, free.tasks)]
        rows.append([policy, *(f"{value:.3f}" for value in [*measured, statistics.mean(latencies), simulated[policy]])])
    print_table(rows)
    for key, p99 in (("p99_vs_best_other_policy", real), ("simulated_p99_vs_best_other_policy", simulated)):
        figures[key] = p99["latency"] / min(p99["fcfs"], p99["sjf"])
