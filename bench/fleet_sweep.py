"""Gives a device and a cloud more and more cameras until they take no more. Prints one line of JSON.

Run it through fleet_served.py. The two are real agents in network namespaces, with one CPU each and a shaped link.
"""

import contextlib
import json
import os
import secrets
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from fleet_network import CONTROLLER, Host, ask, hosts_in_a_tree, running, seconds_until
from harness import SACCADE

LATENCY_MS = 500
CAMERA_PORT = 8554
PATIENCE = 7  # seconds for a camera to be admitted
MEASURED_SECONDS = 10
Trial = dict[str, Any]


def settings_for(trial: Trial, device: Host) -> dict[str, Any]:
    nodes: dict[str, dict[str, Any]] = {name: {"tier": name, "remote": True} for name in trial["nodes"]}
    nodes.get("device", {})["mbps"] = trial["mbps"]
    cameras = {
        f"c{number}": {"source": f"http://{device.address}:{CAMERA_PORT}/{Path(camera['file']).name}"}
        | {key: camera[key] for key in ("node", "readers", "mbps")}
        for number, camera in enumerate(trial["cameras"])
    }
    fleet = {"listen": CONTROLLER, "nodes": nodes, "cameras": cameras, "models": []}
    return {"engine": {"hand_over": trial["hand_over"]}, "fleet": fleet}


def add_cameras(cameras: list[dict[str, Any]]) -> list[tuple[int, float]]:
    """Until one is not admitted. Gives the mean latency in ms at each number of running cameras."""
    latencies: list[tuple[int, float]] = []
    for number, camera in enumerate(cameras):
        terms = {"camera": f"c{number}", "task": "counts", "classes": [camera["classes"]], "latency_ms": LATENCY_MS}
        asked = [ask("/requests", terms | {"lines": [line]})["id"] for line in camera["lines"]]
        deadline = time.monotonic() + PATIENCE
        while ask(f"/requests/{asked[-1]}")["state"] == "queued":
            if time.monotonic() > deadline:
                return latencies
            time.sleep(0.2)
        served = [each for each in ask("")["requests"] if each["state"] == "served"]
        if known := [each["service"]["latency_ms"] for each in served if each["service"]["latency_ms"]]:
            latencies.append((len({each["camera"] for each in served}), statistics.mean(known)))
    time.sleep(PATIENCE / 2)
    return latencies


def run_trial(trial: Trial, hosts: dict[str, Host], cpus: dict[str, int], folder: Path) -> dict[str, Any]:
    hosts["device"].shape(trial["mbps"], 5)
    file = folder / "fleet.yaml"
    file.write_text(json.dumps(settings_for(trial, hosts["device"])))
    with contextlib.ExitStack() as stack:
        controller = stack.enter_context(running(SACCADE, "fleet", "controller", file))
        assert controller.stdout and controller.stdout.readline()
        for name in trial["nodes"]:
            agent = (SACCADE, "fleet", "agent", name, "--controller", CONTROLLER, "--listen", hosts[name].address)
            stack.enter_context(running(*hosts[name].within("taskset", "-c", cpus[name], *agent)))
        seconds_until(lambda fleet: all(node["state"] == "up" for node in fleet["nodes"]))
        latencies = add_cameras(trial["cameras"])
        samples = []
        for _ in range(MEASURED_SECONDS):
            time.sleep(1)
            samples.append(ask(""))
    met = [[each for each in fleet["requests"] if each["satisfied"]] for fleet in samples]
    return {
        "served": statistics.mean(map(len, met)),
        "latency_ms": statistics.mean([each["service"]["latency_ms"] for some in met for each in some] or [0]),
        "latencies": latencies,
        "nodes": [{key: node[key] for key in ("name", "cpu", "handed_over")} for node in samples[-1]["nodes"]],
    }


def main() -> None:
    trials: list[Trial] = json.loads(Path(sys.argv[1]).read_text())
    os.environ["SACCADE_FLEET_KEY"] = secrets.token_hex(16)
    cpus = dict(zip(("device", "cloud"), sorted(os.sched_getaffinity(0)), strict=False))
    os.sched_setaffinity(0, {cpus["cloud"]})  # with the controller and the cameras
    with contextlib.ExitStack() as stack:
        hosts = stack.enter_context(hosts_in_a_tree({"cloud": None, "device": "cloud"}))
        # Two CPUs may share a core. Kept busy, each has one speed whatever the other does, as two computers would.
        for cpu in cpus.values():
            stack.enter_context(running("taskset", "-c", cpu, "chrt", "--idle", 0, "sh", "-c", "while :; do :; done"))
        files = {camera["file"] for trial in trials for camera in trial["cameras"]}
        player = (sys.executable, Path(__file__).with_name("camera_server.py"), CAMERA_PORT, *files)
        cameras = stack.enter_context(running(*hosts["device"].within(*player)))
        assert cameras.stdout and cameras.stdout.readline()
        results = []
        for trial in trials:
            with tempfile.TemporaryDirectory() as folder:
                results.append(run_trial(trial, hosts, cpus, Path(folder)))
            print(trial["policy"], trial["mbps"], results[-1] | {"latencies": ""}, file=sys.stderr)
        print(json.dumps(results))


if __name__ == "__main__":
    main()
