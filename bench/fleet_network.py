"""Hosts in network namespaces, joined by shaped links. It must run as root of a network namespace of its own."""

import contextlib
import json
import os
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CONTROLLER = "10.99.0.1"


def run(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True)


def in_own_network(script: str, *arguments: object) -> Any:
    """Runs a script beside this one as root of a new network namespace, and gives the JSON that it prints."""
    command = ["unshare", "--map-root-user", "--net", sys.executable, Path(__file__).with_name(script), *arguments]
    return json.loads(subprocess.check_output(list(map(str, command))))


@contextlib.contextmanager
def running(*command: object) -> Iterator["subprocess.Popen[bytes]"]:
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.terminate()


def ask(path: str, body: object = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(
        f"http://127.0.0.1:8750/api/fleet{path}", data, {"Content-Type": "application/json"}
    )
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=30) as reply:
        return json.load(reply)


def seconds_until(condition: Callable[[Any], bool]) -> float:
    start = time.monotonic()
    while not condition(fleet := ask("")):
        if time.monotonic() > start + 120:
            sys.exit(f"the fleet never got there: {json.dumps(fleet)}")
        time.sleep(0.2)
    return time.monotonic() - start


@dataclass
class Host:
    """It has a plain link for control, and `up0`, a shaped one to the host above."""

    holder: int
    number: int

    @property
    def address(self) -> str:
        return f"10.98.0.{self.number}"

    def within(self, *command: object) -> list[str]:
        return ["nsenter", "--net", "--target", str(self.holder), *map(str, command)]

    def ip(self, words: str) -> None:
        run(*self.within("ip", *words.split()))

    def shape(self, mbps: float, delay_ms: int) -> bool:
        """Whether the delay could be had too, which needs the kernel's netem."""
        replace = self.within("tc", "qdisc", "replace", "dev", "up0", "root")
        netem = [*replace, "netem", "delay", f"{delay_ms}ms", "rate", f"{mbps}mbit"]
        if subprocess.run(netem, capture_output=True).returncode == 0:
            return True
        run(*replace, "tbf", "rate", f"{mbps}mbit", "burst", 1600, "limit", 1 << 20)
        return False


@contextlib.contextmanager
def hosts_in_a_tree(parents: dict[str, str | None]) -> Iterator[dict[str, Host]]:
    """Parents come first. Frames between two hosts are routed through those between."""
    run("ip", "link", "set", "lo", "up")
    run("ip", "link", "add", "control", "up", "type", "bridge")
    run("ip", "address", "add", f"{CONTROLLER}/24", "dev", "control")
    hosts: dict[str, Host] = {}
    with contextlib.ExitStack() as stack:
        for number, (name, parent) in enumerate(parents.items(), 2):
            holder = stack.enter_context(subprocess.Popen(["unshare", "--net", "sleep", "infinity"]))
            stack.callback(holder.kill)
            while os.readlink(f"/proc/{holder.pid}/ns/net") == os.readlink("/proc/self/ns/net"):
                time.sleep(0.01)
            host = hosts[name] = Host(holder.pid, number)
            run(*f"ip link add to{number} master control up type veth peer name control netns {holder.pid}".split())
            for words in (f"address add 10.99.0.{number}/24 dev control", f"address add {host.address} dev lo"):
                host.ip(words)
            host.ip("link set control up")
            host.ip("link set lo up")
            run(*host.within("sh", "-c", "echo 1 >/proc/sys/net/ipv4/ip_forward"))
            if parent:
                join(host, hosts[parent])
            while parent and (above := parents[parent]):
                below = hosts[parent].number
                hosts[above].ip(f"route add {host.address} via 10.97.{below}.2")
                parent = above
        yield hosts


def join(host: Host, parent: Host) -> None:
    network = f"10.97.{host.number}"
    host.ip(f"link add up0 type veth peer name down{host.number} netns {parent.holder}")
    for end, device, last in ((host, "up0", 2), (parent, f"down{host.number}", 1)):
        end.ip(f"address add {network}.{last}/30 dev {device}")
        end.ip(f"link set {device} up")
    host.ip(f"route add 10.98.0.0/24 via {network}.1 src {host.address}")
    parent.ip(f"route add {host.address} via {network}.2")
