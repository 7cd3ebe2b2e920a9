"""Tenants ask for counts, boxes and poses."""

import pytest
from playwright.sync_api import expect
from serving import until
from traffic import Road

ROAD = Road(seconds=10)
MAIN = "main=0,0.75,1,0.75"


@pytest.fixture
def control(saccade, serve):
    def start(camera, nodes="{here: {tier: device, cores: 2}}"):
        server = serve(
            f"fleet:\n  listen: 127.0.0.1:0\n  models: []\n  nodes: {nodes}\n  cameras: {{road: {{{camera}}}}}"
        )
        saccade.env["SACCADE_SERVER"] = server.url
        return server

    return start


def ask_for(saccade, *words):
    return saccade.ask("fleet", "request", "road", *words, "--latency", "20s")["id"]


def answer(server, number):
    return server.ask(f"/api/fleet/requests/{number}")["answer"] or {}


def test_tenants_share_one_analysis_and_their_counts_outlive_the_controller(saccade, control, ffmpeg, visit, tmp_path):
    traffic = ROAD.write(tmp_path / "traffic.mp4")
    video = ffmpeg(
        "-i",
        traffic,
        "-vf",
        "tpad=start_duration=2:start_mode=clone:stop=9000:stop_mode=clone",
        "-t",
        70,
        "-q:v",
        3,
        "road.avi",
    )
    [expected] = saccade.ask("count", video, "--line", MAIN)["lines"]
    server = control(f"source: {video}")
    counts = ask_for(saccade, "counts", "--line", MAIN, "--line", "<b>back=1,0.75,0,0.75")
    boxes = ask_for(saccade, "boxes", "--classes", "vehicle,person")
    seen = until(lambda: answer(server, boxes).get("objects"))[0]
    assert 0 <= seen["box"][0] < seen["box"][2] <= 1 and seen["track"] > 0

    def lines():
        return {line["name"]: (line["forward"], line["backward"]) for line in answer(server, counts).get("lines", [])}

    ways = expected["forward"], expected["backward"]
    assert min(ways) > 0
    until(lambda: lines() == {"main": ways, "<b>back": ways[::-1]})
    [analysis] = server.ask("/api/fleet")["analyses"]
    assert (analysis["node"], analysis["requests"]) == ("here", 2)
    text = f"main {ways[0]} forward, {ways[1]} backward"
    assert text in saccade.run("fleet", "status", counts)
    page = visit(server, "fleet")
    expect(page.locator(".requests")).to_contain_text(text)
    expect(page.locator(".requests")).to_contain_text("<b>back")
    expect(page.locator("svg.seen")).to_have_count(1)

    page.close()
    server.kill()
    server = control(f"source: {video}")
    assert lines()["main"] == ways
    until(lambda: sum(lines()["main"]) > sum(ways))


def test_poses_have_their_joints(saccade, control, data, models):
    models("yolox-nano", "movenet-lightning")
    server = control(f"source: {data / 'pose/dumbbell_lateral_raise.mp4'}")
    number = ask_for(saccade, "poses")
    person = until(lambda: answer(server, number).get("objects"))[0]
    nose, hip = person["keypoints"][0], person["keypoints"][11]
    assert len(person["keypoints"]) == 17 and person["box"][1] < nose[1] < hip[1] <= 1


def test_says_what_is_wrong_with_a_request_or_its_camera(saccade, control):
    server = control("source: gone.mp4")
    for words, cause in (
        (["counts"], "needs a line"),
        (["counts", "--line", "0,1,2"], "two ends"),
        (["boxes", "--line", MAIN], "only 'counts'"),
        (["boxes", "--classes", "unicorn"], "unicorn"),
        (["poses", "--classes", "car"], "only 'boxes' and 'counts'"),
        (["count"], "did you mean 'counts'"),
    ):
        assert cause in saccade.run("fleet", "request", "road", *words, "--latency", "1s", status=2)
    server.ask(
        "/api/fleet/requests", "POST", {"camera": "road", "task": "counts", "latency_ms": 9, "lines": [1]}, status=400
    )
    number = ask_for(saccade, "boxes")
    until(lambda: "cannot be read" in server.ask(f"/api/fleet/requests/{number}")["reason"])

    server.kill()
    control("source: gone.mp4, node: eye", "{eye: {tier: sensor}, rack: {tier: cloud}}")
    assert "'readers'" in saccade.run("fleet", "request", "road", "boxes", "--latency", "1s", status=1)
