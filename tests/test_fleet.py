"""A controller and its agents, as processes on loopback."""

import getpass
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect
from serving import LINE, free_port, is_listening, until
from tiny_models import write_lopsided_model
from traffic import ROAD

OWN, ACME, ZETA, KEY = "the-operators-token", "the-token-of-acme", "the-token-of-zeta", "a-key-of-sixteen-letters"

# The device cannot keep up with the whole model, nor its link with the pictures, so the model must be split.
SPLIT = """
  nodes:
    pole: {tier: device, mbps: 0.05, slowdown: 150}
    rack: {tier: cloud}
  models: [./lopsided.onnx]
"""
GATE = "  cameras:\n    gate: {source: green.mkv, node: pole, fps: 4, size: 640x640}\n"


@pytest.fixture
def green(ffmpeg, tmp_path):
    write_lopsided_model(tmp_path / "lopsided.onnx")
    return ffmpeg("-f", "lavfi", "-i", "color=0x00c000:s=160x120:r=8:d=2", "-c:v", "mpeg4", "green.mkv")


@pytest.fixture
def control(saccade, serve):
    def start(fleet, rest="", port=0):
        server = serve(f"{rest}\nfleet:\n  listen: 127.0.0.1:{port}\n{fleet}", token=OWN if "token" in rest else None)
        saccade.env["SACCADE_SERVER"] = server.url
        return server

    return start


@pytest.fixture
def agent(saccade):
    started = []
    saccade.env["SACCADE_FLEET_KEY"] = KEY

    def start(name, server):
        started.append(saccade.start("fleet", "agent", name, "--controller", server.greeting["agents"]))
        return started[-1]

    yield start
    for process in started:
        process.terminate()
        errors = process.communicate(timeout=60)[1]
        assert process.returncode in (0, -signal.SIGKILL), errors


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def served(saccade, number, results=3):
    def check():
        news = saccade.ask("fleet", "status", number)
        return news["request"]["state"] == "served" and len(news["results"]) >= results and news

    return until(check)


def test_tenants_share_a_split_model(saccade, control, green, launch, visit, tmp_path):
    port, heard = free_port(), tmp_path / "heard.txt"
    (tmp_path / "broker.conf").write_text(
        f"user {getpass.getuser()}\nlistener {port} 127.0.0.1\nallow_anonymous true\n"
    )
    launch(shutil.which("mosquitto", path=f"{sys.prefix}/sbin:{os.environ['PATH']}:/usr/sbin"), "-c", "broker.conf")
    until(lambda: is_listening(port))
    launch("sh", "-c", 'exec mosquitto_sub -h 127.0.0.1 -p "$0" -t saccade/fleet/zeta/+ >"$1"', port, heard)
    tenants = f"  tenants:\n    acme: {{token: {ACME}, requests: 1}}\n    zeta: {{token: {ZETA}, priority: 2}}\n"
    server = control(SPLIT + GATE + tenants, f"token: {OWN}\nmqtt: {{host: 127.0.0.1, port: {port}}}")

    saccade.env["SACCADE_TOKEN"] = ACME
    first = saccade.ask("fleet", "request", "Gate", "colour", "--latency", "5s", "--accuracy", "90%")["id"]
    news = served(saccade, first)
    assert news["request"]["service"]["nodes"] == ["pole", "rack"]
    assert {result["label"] for result in news["results"]} == {"green"}
    assert "quota of 1" in saccade.run("fleet", "request", "gate", "glance", "--latency", "5s", status=1)

    saccade.env["SACCADE_TOKEN"] = ZETA
    second = saccade.ask("fleet", "request", "gate", "glance", "--latency", "5s", "--priority", 2)["id"]
    request = served(saccade, second)["request"]
    assert request["hitchhiked"] and request["service"]["nodes"] == ["pole"]
    message = json.loads(until(lambda: heard.read_text().splitlines()[:-1])[0])
    assert (message["request"], message["task"], message["label"]) == (second, "glance", "green")

    status = saccade.ask("fleet", "status")
    assert [each["id"] for each in status["requests"]] == [second] and "nodes" not in status
    for verb in ("status", "cancel"):
        assert "no request" in saccade.run("fleet", verb, first, status=1)
    assert "at most" in saccade.run("fleet", "request", "gate", "glance", "--latency", "5s", "--priority", 3, status=1)
    server.ask("/api/status", headers=bearer(ZETA), status=401)
    server.ask("/api/fleet", headers=bearer("no-tenants-token"), status=401)
    assert len(server.ask("/api/fleet")["deployments"]) == 1

    page = visit(server, "fleet", extra_http_headers=bearer(OWN))
    expect(page.locator(".chain span")).to_have_text(["pole 0–1", "rack 2–8"])
    expect(page.locator(".summary")).to_contain_text("2 of 2 served requests satisfied")
    server.settings.write_text(server.settings.read_text().replace(f"    acme: {{token: {ACME}, requests: 1}}\n", ""))
    until(lambda: server.ask(f"/api/fleet/requests/{first}")["state"] == "cancelled")
    assert not any(secret in server.log() for secret in (OWN, ACME, ZETA))


def test_says_why_a_request_is_impossible_or_wrong(saccade, control, green):
    server = control(SPLIT + GATE)
    terms = {"camera": "gate", "task": "colour", "latency_ms": 1}
    refusal = server.ask("/api/fleet/requests", "POST", terms, status=422)
    assert "1 ms is too short" in refusal["error"] and refusal["offers"][0]["accuracy"] == 0.9
    for change in ({"latency_ms": "5"}, {"accuracy": 90}, {"priority": 0.5}, {"latency": 5}, {"model": "x"}):
        server.ask("/api/fleet/requests", "POST", terms | change, status=400)
    assert "did you mean 'colour'" in saccade.run("fleet", "request", "gate", "color", "--latency", "1s", status=2)
    assert "needs a unit" in saccade.run("fleet", "request", "gate", "colour", "--latency", 300, status=2)

    plan = saccade.ask("fleet", "plan", "-r", "gate,colour,5s,0.9", "-r", "gate, glance, 5s, 0.7")
    assert [part["node"] for part in plan["placements"][0]["partitions"]] == ["pole", "rack"]
    assert plan["unserved"][0]["request"] == 2 and "out of reach" in plan["unserved"][0]["error"]
    lines = saccade.run("fleet", "request", "gate", "glance", "--latency", "5s", "--for", "1s", "--follow").splitlines()
    assert lines and all("green" in line for line in lines)


def test_a_request_outlives_its_agent_and_its_controller(saccade, control, agent, green):
    nodes = "  nodes:\n    pole: {tier: device, cores: 0, remote: true}\n"
    nodes += "    near: {tier: edge, remote: true}\n    far: {tier: edge, remote: true, slowdown: 5}\n"
    fleet, port = f"{nodes}  models: [./lopsided.onnx]\n{GATE}", free_port()
    server = control(fleet, port=port)
    agents = {name: agent(name, server) for name in ("pole", "near", "far", "typo")}
    assert "no node 'typo'" in agents["typo"].stderr.readline()
    until(lambda: all(node["state"] == "up" for node in server.ask("/api/fleet")["nodes"]))
    number = saccade.ask("fleet", "request", "gate", "colour", "--latency", "5s")["id"]
    [first] = served(saccade, number)["request"]["service"]["nodes"]

    agents[first].kill()
    until(lambda: served(saccade, number)["request"]["service"]["nodes"] != [first])
    server.kill()
    control(fleet, port=port)
    assert served(saccade, number)["request"]["satisfied"]
    assert saccade.ask("fleet", "cancel", number)["state"] == "cancelled"


def test_an_agent_that_ends_frees_its_name_at_once(control, agent):
    server = control("  nodes: {pole: {tier: device, remote: true}}")
    for _ in range(2):
        process = agent("pole", server)
        assert "joined the fleet" in process.stderr.readline()
        process.terminate()
        process.wait(60)


def test_a_split_detector_answers_its_camera(control, clip, tmp_path):
    write_lopsided_model(tmp_path / "finder.onnx", detector=True)
    cameras = (
        "model: ./finder.onnx\ncameras:\n  yard: {source: clip.mkv, fixed: 128p@4, fleet: {node: pole, latency: 5s}}"
    )
    server = control(SPLIT.replace("  models: [./lopsided.onnx]\n", "").replace("0.05", "0.2"), cameras)
    until(lambda: server.camera("yard")["objects"] == 1)
    [request] = until(lambda: [each for each in server.ask("/api/fleet")["requests"] if each["results"] > 3])
    assert request["service"]["nodes"] == ["pole", "rack"]


def test_a_camera_counts_the_same_on_the_fleet(control, road):
    camera = f"source: {road}, {LINE}, fixed: 240p@5, loop: false"
    cameras = f"cameras:\n  here: {{{camera}}}\n  there: {{{camera}, fleet: {{node: pole, latency: 5s}}}}"
    server = control(
        "  nodes: {pole: {tier: device, cores: 0}, rack: {tier: cloud}}", f"engine: {{overload: wait}}\n{cameras}"
    )
    until(lambda: any(each["results"] > 15 for each in server.ask("/api/fleet")["requests"]), 120)
    assert server.ask("/api/status")["warnings"] == []
    for name in ("here", "there"):
        server.await_state(name, "ended")
    until(lambda: server.camera("here")["today"] == server.camera("there")["today"], 10)
    until(lambda: server.total("here") == server.total("there") == ROAD.total, 10)


def test_the_scene_network_tells_a_road_from_a_person(saccade, control, data, models):
    models("scene-10")
    clips = {"road": "traffic/motorway_two_way_trucks_720p.mp4", "gym": "pose/dumbbell_lateral_raise.mp4"}
    cameras = "".join(f"    {name}: {{source: {data / clip}, fps: 5}}\n" for name, clip in clips.items())
    control(f"  nodes: {{here: {{tier: device, cores: 2}}}}\n  models: [scene-10]\n  cameras:\n{cameras}")
    for camera, label in (("road", "some"), ("gym", "none")):
        number = saccade.ask("fleet", "request", camera, "vehicles", "--latency", "5s", "--accuracy", 0.75)["id"]
        assert {result["label"] for result in served(saccade, number)["results"]} == {label}


@pytest.mark.slow
@pytest.mark.parametrize("model", ["scene-10", "yolox-nano", "yunet"])
def test_real_models_give_the_same_outputs_when_split(saccade, models, model):
    models(model)
    profile = saccade.ask("fleet", "profile", model, "--precision", "f32")
    assert profile["split_difference"] < 1e-4 and max(unit["tensors"] for unit in profile["units"]) > 1


@pytest.mark.parametrize(
    ("fleet", "cause"),
    [
        ("{nodes: {a: {tier: fog}}}", "choose from"),
        ("{nodes: {a: {tier: sensor}}}", "none has a core"),
        ("{nodes: {a: {tier: edge, gateway: b}, b: {tier: device}}}", "higher tier"),
        ("{nodes: {a: {tier: edge, delay: 5}}}", "needs a unit"),
        ("{nodes: {a: {tier: edge}, b: {tier: cloud}}, cameras: {c: {source: x.mp4}}}", "needs 'node'"),
        ("{listen: 0.0.0.0, nodes: {a: {tier: edge, remote: true}}}", "need a key"),
        ("{tenants: {acme: {token: the-token-of-acme}}}", "'token' of its own"),
        ("{models: [yolox-nano]}", "detects objects"),
    ],
)
def test_refuses_wrong_settings(saccade, tmp_path, fleet, cause):
    (tmp_path / "saccade.yaml").write_text(f"fleet: {fleet}\n")
    message = saccade.run("fleet", "controller", "--check", status=1)
    assert cause in message and "line 1" in message


@pytest.mark.slow
def test_recovers_from_a_cut_and_moves_without_loss_between_namespaces(saccade, data, models):
    models("scene-10")
    alone = ["unshare", "--map-root-user", "--net", "--time"]
    if not shutil.which("tc") or subprocess.run([*alone, "true"]).returncode:
        pytest.skip("it needs iproute2, and user, network and time namespaces")
    script = Path(__file__).parent.parent / "bench/fleet_real.py"
    figures = json.loads(subprocess.check_output([*alone, sys.executable, script, "scene-10"], env=saccade.env))
    assert figures["moves"] > 0 and figures["lost_frames"] == 0
