"""Stands in for kubelet and kube-proxy: it runs each pod's command as a process, and forwards Services to pods.

A pod gets a loopback address of its own, which replaces 0.0.0.0 in its arguments and settings. Folders replace its
mount paths likewise. Limits and security contexts are ignored, and so are images, but for one that is never found.
"""

import base64
import contextlib
import itertools
import re
import shutil
import socket
import subprocess
import threading
import time
import traceback
import urllib.error

ABSENT_IMAGE = "absent"
PODS = "/api/v1/namespaces/saccade/pods"


def pump(source, sink):
    with contextlib.suppress(OSError):
        while data := source.recv(1 << 16):
            sink.sendall(data)
    for end in (source, sink):
        with contextlib.suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)
    source.close()


class Pod:
    def __init__(self, nodes, pod, address):
        self.plane, self.pod, self.address, self.ready = nodes.plane, pod, address, None
        self.name, [self.container] = pod["metadata"]["name"], pod["spec"]["containers"]
        self.folder, self.told_to_end = nodes.folder / self.name, False
        self.folder.mkdir()
        volumes = {volume["name"]: volume for volume in pod["spec"]["volumes"]}
        self.places = {"0.0.0.0": address}
        for mount in self.container["volumeMounts"]:
            claim = volumes[mount["name"]].get("persistentVolumeClaim")
            place = nodes.claims[claim["claimName"]] if claim else self.folder / mount["name"]
            place.mkdir(exist_ok=True)
            self.places[mount["mountPath"]] = str(place)
        self.env = dict(nodes.env)
        for name, volume in volumes.items():
            self.fill(self.folder / name, volume)
        self.add_variables()
        arguments = [re.sub(r"\$\$|\$\((\w+)\)", self.expand, text) for text in self.container["args"]]
        self.command = [nodes.binary, *map(self.relocated, arguments)]
        self.start()

    def expand(self, match):
        return self.env[match[1]] if match[1] else "$"

    def relocated(self, text):
        return re.sub(rf"(?<![\w/.])({'|'.join(map(re.escape, self.places))})\b", lambda at: self.places[at[1]], text)

    def fill(self, folder, volume):
        if "configMap" in volume:
            for name, text in self.plane.items("configmaps")[volume["configMap"]["name"]]["data"].items():
                (folder / name).write_text(self.relocated(text))
        if "projected" in volume:
            account = f"/api/v1/namespaces/saccade/serviceaccounts/{self.pod['spec']['serviceAccountName']}/token"
            (folder / "token").write_text(self.plane.call(account, "POST", {"spec": {}})["status"]["token"])
            (folder / "namespace").write_text("saccade")
            shutil.copy(self.plane.authority, folder / "ca.crt")
            self.env["SACCADE_SERVICE_ACCOUNT"] = str(folder)

    def add_variables(self):
        self.env |= {"KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBERNETES_SERVICE_PORT": str(self.plane.port)}
        for name, service in self.plane.items("services").items() if self.pod["spec"]["enableServiceLinks"] else ():
            self.env[f"{name.upper().replace('-', '_')}_SERVICE_HOST"] = service["spec"]["clusterIP"]
        fields = {
            f"metadata.annotations['{key}']": text for key, text in self.pod["metadata"].get("annotations", {}).items()
        }
        fields |= {f"metadata.labels['{key}']": text for key, text in self.pod["metadata"]["labels"].items()}
        for variable in self.container["env"]:
            source = variable.get("valueFrom", {})
            if secret := source.get("secretKeyRef"):
                value = base64.b64decode(self.plane.items("secrets")[secret["name"]]["data"][secret["key"]]).decode()
            elif field := source.get("fieldRef"):
                value = (fields | {"status.podIP": self.address})[field["fieldPath"]]
            else:
                value = self.relocated(variable["value"])
            self.env[variable["name"]] = value

    def start(self):
        with (self.folder / "log").open("a") as log:
            folder = self.places.get(self.container.get("workingDir"), self.folder)
            self.process = subprocess.Popen(self.command, cwd=folder, env=self.env, stdout=log, stderr=log)
        self.started = time.monotonic()

    def is_ready(self):
        probe = self.container.get("readinessProbe", {})
        if not (port := (probe.get("tcpSocket") or probe.get("httpGet") or {}).get("port")):
            return True
        with socket.socket() as trial:
            return trial.connect_ex((self.address, port)) == 0

    def report(self, phase, ready):
        status = {"phase": phase, "conditions": [{"type": "Ready", "status": str(ready)}]}
        self.plane.call(f"{PODS}/{self.name}/status", "PATCH", {"status": status})
        self.ready = ready

    def attend(self, pod):
        ending, status = "deletionTimestamp" in pod["metadata"], self.process.poll()
        if status is None and ending:
            if not self.told_to_end:
                self.process.terminate()
            self.ready, self.told_to_end = False, True
        elif status is None:
            if not self.ready and self.is_ready():
                self.report("Running", True)
        elif ending or pod["spec"]["restartPolicy"] == "Never":
            if pod["status"]["phase"] not in ("Succeeded", "Failed"):
                self.report("Failed" if status else "Succeeded", False)
            if ending:
                self.plane.call(f"{PODS}/{self.name}", "DELETE", {"gracePeriodSeconds": 0})
        elif time.monotonic() - self.started > 2:
            self.ready = False
            self.start()


class StandInNodes:
    def __init__(self, plane, binary, env, claims):
        """`claims` gives the folder of each volume claim."""
        self.plane, self.binary, self.env, self.claims = plane, binary, env, claims
        self.folder = plane.folder / "pods"
        self.folder.mkdir()
        self.pods, self.listeners, self.numbers = {}, {}, itertools.count(1)
        self.slow_to_end = False  # while set, pods that are told to end run on
        self.stopping = threading.Event()
        self.thread = threading.Thread(target=self.run)
        self.thread.start()

    def add(self, name, cores, labels):
        room = {"cpu": str(cores), "memory": "16Gi", "pods": "100"}
        status = {"capacity": room, "allocatable": room, "conditions": [{"type": "Ready", "status": "True"}]}
        self.plane.call("/api/v1/nodes", "POST", {"metadata": {"name": name, "labels": labels}, "status": status})

    def run(self):
        while not self.stopping.wait(0.2):
            try:
                self.sync_services()
                self.sync_pods()
            except urllib.error.HTTPError:  # as when an object has just been deleted
                traceback.print_exc()

    def sync_pods(self):
        for name, pod in self.plane.items("pods").items():
            if pod["spec"]["containers"][0]["image"] == ABSENT_IMAGE:
                self.fail_to_pull(name, pod)
            elif name not in self.pods and pod["spec"].get("nodeName"):
                self.pods[name] = Pod(self, pod, f"127.77.0.{next(self.numbers)}")
            if name in self.pods and not (self.slow_to_end and "deletionTimestamp" in pod["metadata"]):
                self.pods[name].attend(pod)

    def fail_to_pull(self, name, pod):
        if "deletionTimestamp" in pod["metadata"]:
            self.plane.call(f"{PODS}/{name}", "DELETE", {"gracePeriodSeconds": 0})
            return
        waiting = {"reason": "ImagePullBackOff", "message": f'Back-off pulling image "{ABSENT_IMAGE}"'}
        container = {"name": "saccade", "image": ABSENT_IMAGE, "state": {"waiting": waiting}}
        self.plane.call(f"{PODS}/{name}/status", "PATCH", {"status": {"containerStatuses": [container]}})

    def sync_services(self):
        services = [service["spec"] for service in self.plane.items("services").values()]
        wanted = {(each["clusterIP"], port["port"]): each["selector"] for each in services for port in each["ports"]}
        for address in self.listeners.keys() - wanted.keys():
            self.listeners.pop(address).shutdown(socket.SHUT_RDWR)
        for address in wanted.keys() - self.listeners.keys():
            self.listeners[address] = listener = socket.create_server(address)
            threading.Thread(target=self.forward, args=(listener, address[1], wanted[address]), daemon=True).start()

    def behind(self, selector):
        return [
            pod
            for pod in list(self.pods.values())
            if pod.ready and selector.items() <= pod.pod["metadata"]["labels"].items()
        ]

    def forward(self, listener, port, selector):
        with listener, contextlib.suppress(OSError):
            while client := listener.accept()[0]:
                try:
                    server = socket.create_connection((self.behind(selector)[0].address, port))
                except (IndexError, OSError):
                    client.close()
                    continue
                for ends in ((client, server), (server, client)):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=pump, args=ends, daemon=True).start()

    def stop(self):
        self.stopping.set()
        self.thread.join()
        for listener in self.listeners.values():
            listener.shutdown(socket.SHUT_RDWR)
        for pod in self.pods.values():
            pod.process.kill()
            pod.process.wait()
            print(pod.name, (pod.folder / "log").read_text())  # shown if the test has failed
