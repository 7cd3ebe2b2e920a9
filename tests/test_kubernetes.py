"""The shipped manifests on a real control plane, with a stand-in for the nodes."""

import re
import shutil
from pathlib import Path

import pytest
from conftest import BINARY
from control_plane import ControlPlane
from serving import until
from stand_in_nodes import ABSENT_IMAGE, StandInNodes
from test_fleet import GATE, KEY, OWN, SPLIT, served
from tiny_models import write_colour_model, write_lopsided_model

pytestmark = pytest.mark.slow
MANIFESTS = Path(__file__).parent.parent / "deploy/kubernetes"


@pytest.fixture
def nodes(saccade, launch, tmp_path):
    """With the manifests applied. The test's folder is the volume `media`."""
    (tmp_path / "cluster").mkdir()
    plane = ControlPlane(tmp_path / "cluster", launch)
    manifests = shutil.copytree(MANIFESTS, tmp_path / "manifests")
    settings = (manifests / "saccade.yaml").read_text().partition("  nodes:")[0]
    settings = settings.replace("'${IMAGE}',", "'${IMAGE}', claim: media, mount: /state,") + SPLIT.replace(
        "./", "/state/"
    )
    (manifests / "saccade.yaml").write_text(settings + GATE.replace("green.mkv", "/state/green.mkv"))
    write_lopsided_model(tmp_path / "lopsided.onnx")
    assert "Warning" not in plane.kubectl("apply", "-k", manifests)
    plane.kubectl(
        "create",
        "secret",
        "generic",
        "saccade",
        f"--from-literal=token={OWN}",
        f"--from-literal=library-token={OWN}",
        f"--from-literal=fleet-key={KEY}",
    )
    claim = {"accessModes": ["ReadWriteMany"], "resources": {"requests": {"storage": "1Gi"}}}
    plane.call(
        "/api/v1/namespaces/saccade/persistentvolumeclaims", "POST", {"metadata": {"name": "media"}, "spec": claim}
    )
    for name, mode in (("media", "ReadWriteMany"), ("state", "ReadWriteOnce")):
        volume = {"accessModes": [mode], "capacity": {"storage": "2Gi"}, "hostPath": {"path": str(tmp_path)}}
        plane.call("/api/v1/persistentvolumes", "POST", {"metadata": {"name": name}, "spec": volume})

    stand_in = StandInNodes(plane, BINARY, dict(saccade.env), {"media": tmp_path, "saccade-state": tmp_path})
    for tier in ("device", "cloud"):
        stand_in.add(tier, 8, {"saccade/tier": tier})
    saccade.env |= {"SACCADE_TOKEN": OWN, "KUBECONFIG": str(plane.kubeconfig)}
    yield stand_in
    stand_in.stop()


def owned(plane, plural, part):
    return {name: each for name, each in plane.items(plural).items() if part in name}


def test_each_partition_is_a_deployment_and_a_service(saccade, nodes, ffmpeg):
    plane, controller = nodes.plane, {"app.kubernetes.io/name": "saccade"}
    ffmpeg("-f", "lavfi", "-i", "color=0x00c000:s=160x120:r=8:d=2", "-c:v", "mpeg4", "green.mkv")
    [first] = until(lambda: nodes.behind(controller), 120)
    saccade.env["SACCADE_SERVER"] = plane.items("services")["saccade"]["spec"]["clusterIP"]
    number = saccade.ask("fleet", "request", "gate", "colour", "--latency", "5s")["id"]
    assert served(saccade, number)["results"][-1]["label"] == "green"

    parts = owned(plane, "deployments", "-part-")
    assert parts.keys() == owned(plane, "services", "-part-").keys()
    pods = [pod["spec"] for name, pod in sorted(owned(plane, "pods", "-part-").items())]
    assert [pod["nodeName"] for pod in pods] == ["device", "cloud"]
    assert all(pod["containers"][0]["resources"]["limits"] == {"cpu": "1"} for pod in pods)
    assert not any("fsGroup" in pod["securityContext"] for pod in pods)
    assert Path(first.env["TMPDIR"]) == first.folder / "scratch"
    for denied in ("get secrets", "create pods", "list deployments --namespace default"):
        assert (
            plane.kubectl("auth", "can-i", *denied.split(), "--as=system:serviceaccount:saccade:saccade", check=False)
            == "no\n"
        )

    plane.kubectl("scale", "deployment", "saccade-node-pole", "--replicas=0")
    until(lambda: plane.items("deployments")["saccade-node-pole"]["spec"]["replicas"] == 1)
    until(lambda: not parts.keys() & plane.items("deployments").keys())  # they ended with the camera's agent
    served(saccade, number)
    parts = owned(plane, "deployments", "-part-")
    first.process.kill()
    until(lambda: not parts.keys() & plane.items("deployments").keys() and nodes.behind(controller), 120)
    assert served(saccade, number)["request"]["satisfied"]
    saccade.run("fleet", "cancel", number)
    until(lambda: not any(owned(plane, plural, "-part-") for plural in ("deployments", "services", "pods")))
    plane.kubectl("scale", "deployment", "saccade", "--replicas=0")
    until(lambda: plane.items("deployments").keys() == plane.items("services").keys() == {"saccade"})


def test_a_library_is_added_tagged_and_searched_in_shards(saccade, nodes, collection, tmp_path):
    plane, where = nodes.plane, ("--shards", 2, "--image", "saccade", "--claim", "media")
    plane.kubectl("delete", "deployment", "saccade")
    videos = [collection.make(f"{seed} $(POD_IP).mkv", seed, shots=1) for seed in range(60)]
    saccade.run("fleet", "library", "add", *(f"videos/{video.name}" for video in videos), *where)
    assert plane.items("jobs")["library-add"]["status"]["completedIndexes"] == "0,1"
    url = saccade.ask("fleet", "library", "serve", *where)["url"]

    write_colour_model(tmp_path / "colours.onnx")
    saccade.run("fleet", "library", "publish", "colours.onnx", "--replicas", 3, *where)
    workers = [pod for name, pod in nodes.pods.items() if "-step-" in name]
    assert len(workers) > 2
    until(lambda: not owned(plane, "pods", "-step-"))
    reports = "".join((pod.folder / "log").read_text() for pod in workers)
    assert sum(map(int, re.findall(r"Ran its step on (\d+)", reports))) > len(videos) / 2  # but for the profile

    until(lambda: len(nodes.behind({"saccade/owner": "library-library"})) == 3)
    for video in videos[:4]:
        [match] = saccade.ask("search", url, video)["matches"]
        assert Path(match["path"]) == video and "colours" in match["features"]
    plane.kubectl("delete", "deployment", "library-shard-1")
    until(lambda: saccade.ask("search", url, videos[0])["missing_shards"])

    saccade.run("fleet", "library", "stop")
    assert not plane.items("deployments") and not plane.items("jobs")
    assert "failed for shard" in saccade.run("fleet", "library", "add", "nowhere", *where, status=1)


def test_a_job_and_the_servers_never_hold_a_shard_together(saccade, nodes, collection):
    plane, where = nodes.plane, ("--shards", 1, "--image", "saccade", "--claim", "media")
    plane.kubectl("delete", "deployment", "saccade")
    collection.make("one.mkv", 1, shots=1)
    saccade.run("fleet", "library", "add", "videos", *where)
    saccade.run("fleet", "library", "serve", *where)
    until(lambda: len(nodes.behind({"saccade/owner": "library-library"})) == 2)

    nodes.slow_to_end = True
    with saccade.start("fleet", "library", "add", "videos", *where) as adding:
        assert "waiting for the Pod library-" in adding.stderr.readline()
        assert not plane.items("jobs")
        nodes.slow_to_end = False
        assert adding.wait(120) == 0
    assert "library-shard-0" in plane.items("deployments")


def test_pods_that_cannot_start_are_explained(saccade, nodes, collection, tmp_path):
    plane = nodes.plane
    plane.kubectl("delete", "deployment", "saccade")
    plane.kubectl("delete", "serviceaccount", "saccade-library")
    faults = {
        "ImagePullBackOff": ("add", "videos", "--name", "a", "--image", ABSENT_IMAGE, "--claim", "media"),
        '"typo" not found': ("add", "videos", "--name", "b", "--image", "saccade", "--claim", "typo"),
        '"saccade-library" not found': ("publish", "clarity", "--name", "c", "--image", "saccade", "--claim", "media"),
    }
    runs = {cause: saccade.start("fleet", "library", *words, "--shards", 2) for cause, words in faults.items()}
    until(lambda: len(plane.items("jobs")) == len(faults))
    serving = ("fleet", "library", "serve", "--name", "a", "--shards", 2, "--image", "saccade", "--claim", "media")
    assert "is still running" in saccade.run(*serving, status=1)
    for cause, run in runs.items():
        last_words = run.communicate(timeout=120)[1].splitlines()[-1]
        assert run.returncode == 1 and "was given up" in last_words and cause in last_words
    assert not plane.items("jobs")

    saccade.run("add", "library", *(collection.make(f"{seed}.mkv", seed, shots=1) for seed in range(40)))
    saccade.env["SACCADE_FLEET_KEY"] = KEY
    workers = ("--replicas", 1, "--image", ABSENT_IMAGE, "--claim", "media", "--listen", "127.0.0.1:0")
    with saccade.start("pipeline", "publish", "library", "clarity", *workers) as publishing:
        said = publishing.stderr.readline()
        publishing.kill()
    assert "cannot start: ImagePullBackOff" in said
