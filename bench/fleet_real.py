"""Real agents in network namespaces, with shaped links and clocks that disagree. Prints one line of JSON.

Run it as `unshare --map-root-user --net python fleet_real.py MODEL...`.
"""

import contextlib
import json
import os
import secrets
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from fleet_network import CONTROLLER, Host, ask, hosts_in_a_tree, running, seconds_until
from harness import SACCADE, measure, test_data

PARENTS = {"cloud": None, "edge": "cloud", "device": "edge", "road": "device", "square": "device"}
LINKS = {"edge": (40, 5), "device": (24, 3), "road": (1, 1), "square": (1, 1)}  # Mbit/s and ms, as in Table 8.1
CLIPS = {"road": "traffic/cctv_tunnel_mouth.mp4", "square": "people/pets09_s2l1.avi"}
MODEL_MS = {"device": 240, "edge": 120, "cloud": 60}  # for the last model, whole
REQUESTS = [
    ("road", "vehicles", 500, 0.75),
    ("road", "people", 450, 0.6),
    ("square", "people", 450, 0.6),
    ("square", "busy", 500, 0.6),
]
WINDOW = 10


def settings(models: list[str], delayed: bool) -> dict[str, Any]:
    here_ms = measure(SACCADE, "fleet", "profile", models[-1], "--json").json()["ms"]
    nodes: dict[str, dict[str, Any]] = {name: {"remote": True, "tier": "sensor"} for name in PARENTS}
    for tier, ms in MODEL_MS.items():
        nodes[tier] |= {"tier": tier, "cores": 2, "slowdown": max(1, ms / here_ms)}
    for name, (mbps, delay_ms) in LINKS.items():
        nodes[name] |= {"mbps": mbps, "delay": f"{delay_ms * delayed}ms", "interface": "up0"}
    cameras = {name: {"source": str(test_data() / clip), "node": name, "fps": 1} for name, clip in CLIPS.items()}
    return {"fleet": {"listen": CONTROLLER, "nodes": nodes, "cameras": cameras, "models": models}}


def forecast_errors(windows: int) -> list[float]:
    """Each request's forecast at the start of a window, against its mean latency in that window."""
    errors = []
    for _ in range(windows):
        before = ask("")["requests"]
        time.sleep(WINDOW)
        for request in before:
            results = ask(f"/results?request={request['id']}&after={request['results']}")["results"]
            measured = statistics.mean(result["latency_ms"] for result in results)
            errors.append(abs(request["service"]["forecast_ms"] / measured - 1))
    return errors


def all_satisfied_on(*nodes: str) -> Callable[[Any], bool]:
    return lambda fleet: all(
        each["satisfied"] and set(each["service"]["nodes"]) <= set(nodes) for each in fleet["requests"]
    )


def exercise(hosts: dict[str, Host]) -> dict[str, float]:
    def scale_links(share: float) -> None:
        for name, (mbps, delay_ms) in LINKS.items():
            hosts[name].shape(mbps * share, delay_ms)

    seconds_until(lambda fleet: all(node["state"] == "up" for node in fleet["nodes"]))
    for camera, task, latency_ms, accuracy in REQUESTS:
        ask("/requests", {"camera": camera, "task": task, "latency_ms": latency_ms, "accuracy": accuracy})
    seconds_until(all_satisfied_on("cloud", "edge", "device"))
    first = forecast_errors(1)
    errors = first + forecast_errors(2)
    scale_links(0.5)
    errors += forecast_errors(3)
    scale_links(1)
    time.sleep(WINDOW)
    figures = {"error": statistics.mean(errors), "first_error": statistics.mean(first)}

    hosts["edge"].ip("route add blackhole " + hosts["cloud"].address)
    figures["cut_seconds"] = seconds_until(all_satisfied_on("edge", "device"))
    time.sleep(WINDOW / 2)
    before = ask("")["requests"]
    hosts["device"].shape(0.15, LINKS["device"][1])
    seconds_until(lambda fleet: not all(each["satisfied"] for each in fleet["requests"]))
    figures["sag_seconds"] = seconds_until(all_satisfied_on("edge", "device"))
    time.sleep(WINDOW)

    fleet = ask("")
    for key in ("moves", "lost_frames"):
        figures[key] = sum(each[key] for each in fleet["requests"]) - sum(each[key] for each in before)
    for key in ("picture_bytes", "coarse_bytes"):
        figures[key] = statistics.mean(camera[key] for camera in fleet["cameras"])
    return figures | {"start_seconds": fleet["start_seconds"]}


def main() -> None:
    os.environ["SACCADE_FLEET_KEY"] = secrets.token_hex(16)
    with contextlib.ExitStack() as stack:
        hosts = stack.enter_context(hosts_in_a_tree(PARENTS))
        delayed = all([hosts[name].shape(*link) for name, link in LINKS.items()])
        file = Path(stack.enter_context(tempfile.TemporaryDirectory()), "fleet.yaml")
        file.write_text(json.dumps(settings(sys.argv[1:], delayed)))
        controller = stack.enter_context(running(SACCADE, "fleet", "controller", file))
        assert controller.stdout and controller.stdout.readline()
        for name, host in hosts.items():
            skewed = ("unshare", "--time", "--monotonic", 1000 * host.number)
            agent = (SACCADE, "fleet", "agent", name, "--controller", CONTROLLER, "--listen", host.address)
            stack.enter_context(running(*host.within(*skewed, *agent)))
        print(json.dumps(exercise(hosts) | {"delayed": delayed}))


if __name__ == "__main__":
    main()
