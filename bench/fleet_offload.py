"""Whether a server loses counts when its helper fails: killed, frozen, or behind a link that is cut."""

import contextlib
import json
import os
import secrets
import signal
import sys
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import Any

from count_accuracy import LEFT_OUT, is_among
from fleet_network import Host, hosts_in_a_tree, in_own_network, running
from harness import SACCADE, looped, measure, print_table, read_table, test_data

SECONDS = 45
LOAD = 0.9  # of the server's CPU, so that it hands work over but can take all of it back
FAILURES = {8: "kill", 11: "start", 19: "freeze", 22: "thaw", 30: "cut", 33: "mend"}  # by the second


def make_cameras(folder: Path) -> dict[str, Any]:
    data, kinds = test_data(), []
    for clip in (clip for clip in read_table(data / "cameras.tsv") if is_among(clip, LEFT_OUT)):
        video = looped(data / clip["file"], SECONDS, folder)
        run = measure(SACCADE, "count", video, "--line", clip["line"], "--threads", 1)
        line = list(map(float, clip["line"].split(",")))
        camera = {"source": str(video), "classes": clip["classes"], "lines": {"main": line}, "loop": False}
        kinds.append((camera, run.cpu_seconds / SECONDS))
    cameras: dict[str, Any] = {}
    load = 0.0
    while (load := load + kinds[len(cameras) % len(kinds)][1]) < LOAD:
        cameras[f"c{len(cameras)}"] = kinds[len(cameras) % len(kinds)][0]
    return cameras


def play(hosts: dict[str, Host], cameras: dict[str, Any], failures: dict[int, str]) -> dict[str, Any]:
    server, helper = hosts["server"], hosts["helper"]
    own_cpu, other_cpu = sorted(os.sched_getaffinity(0))[:2]

    def status() -> Any:
        headers = {"Authorization": f"Bearer {os.environ['SACCADE_TOKEN']}"}
        request = urllib.request.Request(f"http://10.99.0.{server.number}:8750/api/status", headers=headers)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=30) as reply:
            return json.load(reply)

    with contextlib.ExitStack() as stack:
        file = Path(stack.enter_context(tempfile.TemporaryDirectory()), "saccade.yaml")
        # Lowering the effort would change counts too, and hide what is measured here.
        file.write_text(json.dumps({"listen": "0.0.0.0", "engine": {"overload": "wait"}, "cameras": cameras}))
        serving = stack.enter_context(running(*server.within("taskset", "-c", own_cpu, SACCADE, "serve", file)))
        assert serving.stdout and serving.stdout.readline()
        joining = helper.within("taskset", "-c", other_cpu, SACCADE, "fleet", "join", server.address)
        process = stack.enter_context(running(*joining))
        for second in range(SECONDS):
            time.sleep(1)
            failure = failures.get(second)
            if failure == "start":
                process = stack.enter_context(running(*joining, "--name", "second"))
            if failure in ("cut", "mend"):
                helper.ip(f"route {'add' if failure == 'cut' else 'del'} blackhole {server.address} metric 1")
            if sent := {"kill": signal.SIGKILL, "freeze": signal.SIGSTOP, "thaw": signal.SIGCONT}.get(failure or ""):
                process.send_signal(sent)
        while any(camera["state"] == "live" for camera in status()["cameras"]):
            time.sleep(1)
        time.sleep(1)
        last = status()
    return {
        "counts": [sum(count["count"] for count in camera["today"]) for camera in last["cameras"]],
        "dropped": sum(camera["dropped_frames"] for camera in last["cameras"]),
        "handed_over": sum(each["pictures"] + each["features"] for each in last["helpers"]),
        "taken_back": sum(each["taken_back"] for each in last["helpers"]),
    }


def main() -> None:
    os.environ["SACCADE_TOKEN"] = secrets.token_hex(16)
    with tempfile.TemporaryDirectory() as scratch, hosts_in_a_tree({"helper": None, "server": "helper"}) as hosts:
        hosts["server"].shape(100, 1)
        hosts["helper"].ip(f"route del {hosts['server'].address}")
        hosts["helper"].ip(f"route add {hosts['server'].address} via 10.97.{hosts['server'].number}.2 metric 2")
        cameras = make_cameras(Path(scratch))
        print(json.dumps([play(hosts, cameras, failures) for failures in ({}, {}, FAILURES)]))


def bench_offload() -> dict[str, float]:
    runs = in_own_network(Path(__file__).name)
    names = ("Works", "Works, a second time", "Is killed, frozen and cut off")
    rows = [["The helper", "Counted", "Detections handed over", "Taken back", "Frames dropped"]]
    for name, run in zip(names, runs, strict=True):
        rows.append(
            [name, str(sum(run["counts"])), *(str(run[key]) for key in ("handed_over", "taken_back", "dropped"))]
        )
    print_table(rows)
    by_camera = list(zip(*(run["counts"] for run in runs), strict=True))
    print(f"By camera: {by_camera}", file=sys.stderr)
    return {"offload_lost_counts": sum(max(0, min(first, second) - failing) for first, second, failing in by_camera)}


if __name__ == "__main__":
    main()
