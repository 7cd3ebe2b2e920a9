"""Running `saccade serve` on replayed clips, and reading what it did."""

import csv
import json
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import SACCADE

STAGGER_SECONDS = 20
STARTING_SECONDS = 6  # for cameras that all start at once
Settings = dict[str, Any]


@dataclass
class Task:
    camera: str
    arrival: float
    video_time: float
    latency: float
    configuration: tuple[int, float]
    gflops: float


@dataclass
class Server:
    process: subprocess.Popen[str]
    url: str
    folder: Path

    def fetch(self, path: str) -> bytes:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(self.url + path) as response:
            return bytes(response.read())

    def get(self, path: str) -> str:
        return self.fetch(path).decode()

    def cameras(self) -> list[dict[str, Any]]:
        return list(json.loads(self.get("/api/status"))["cameras"])

    def metric(self, name: str) -> float:
        lines = self.get("/metrics").splitlines()
        return sum(float(line.split()[-1]) for line in lines if line.startswith(f"saccade_{name}"))

    def tasks(self) -> list[Task]:
        with (self.folder / "trace.csv").open() as file:
            rows = [row for row in csv.reader(file) if len(row) == 7 and row[-1]][1:]
        tasks = [Task(c, float(a), float(v), float(t), (int(s), float(r)), float(g)) for c, a, v, t, s, r, g in rows]
        return sorted(tasks, key=lambda task: task.arrival)


@contextmanager
def serving_in(folder: Path, settings: Settings, binary: Path = SACCADE) -> Iterator[Server]:
    (folder / "saccade.yaml").write_text(json.dumps(settings))
    command = [str(binary), "serve", "--listen", "0", "--trace", "trace.csv", "--json"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        assert process.stdout
        try:
            yield Server(process, json.loads(process.stdout.readline())["url"], folder)
        finally:
            process.terminate()


@contextmanager
def serving(settings: Settings, binary: Path = SACCADE) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as scratch, serving_in(Path(scratch), settings, binary) as server:
        yield server


@dataclass
class Outcome:
    tasks: list[Task]  # those that arrived while every camera ran
    counts: list[int]
    dropped: int
    cpus: float
    engine_load: float
    lowered: bool

    @property
    def mean_latency(self) -> float:
        return sum(task.latency for task in self.tasks) / len(self.tasks)


def play(
    cameras: list[Settings], seconds: int, engine: Settings, binary: Path = SACCADE, stagger: float = STAGGER_SECONDS
) -> Outcome:
    """Starts the cameras in ten groups over `stagger` seconds, so their clips must be that much longer."""
    print(f"playing {len(cameras)} cameras, {engine}", file=sys.stderr)
    with serving({"engine": engine}, binary) as server:
        for group in range(1, 11):
            some = {
                f"c{i}": camera | {"loop": False} for i, camera in enumerate(cameras) if i * 10 < group * len(cameras)
            }
            (server.folder / "saccade.yaml").write_text(json.dumps({"engine": engine, "cameras": some}))
            time.sleep(stagger / 10)
        time.sleep(0 if stagger else STARTING_SECONDS)
        start = time.time()
        before = [server.metric(name) for name in ("cpu_seconds", "engine_seconds")]
        time.sleep(seconds)
        cpu, busy = (
            server.metric(name) - then for name, then in zip(("cpu_seconds", "engine_seconds"), before, strict=True)
        )
        while any(camera["state"] == "live" for camera in server.cameras()):
            time.sleep(1)
        time.sleep(1)
        states = server.cameras()
        return Outcome(
            [task for task in server.tasks() if start <= task.arrival < start + seconds],
            [sum(count["count"] for count in camera["today"]) for camera in states],
            sum(camera["dropped_frames"] for camera in states),
            cpu / seconds,
            busy / seconds,
            bool(json.loads(server.get("/api/events?event=overload"))["events"]),
        )
