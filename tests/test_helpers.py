"""`saccade fleet join`: a second computer takes a busy server's excess."""

import signal

import pytest
from playwright.sync_api import expect
from serving import LINE, free_port, until
from traffic import Road

TOKEN = "the-servers-own-token"
ROAD = Road(seconds=10)


@pytest.fixture
def join(saccade):
    started = []

    def start(*words):
        started.append(saccade.start("fleet", "join", *words))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def helpers(server):
    return {helper["name"]: helper for helper in server.ask("/api/status")["helpers"]}


@pytest.mark.parametrize("form", ["pictures", "features"])
def test_a_busy_server_hands_work_over_and_loses_no_count(saccade, serve, join, ffmpeg, tmp_path, form):
    lead_in = "tpad=start_duration=3:start_mode=clone"  # for a live camera to learn its background
    video = ffmpeg("-i", ROAD.write(tmp_path / "road.mp4"), "-vf", lead_in, "-q:v", 3, "road.avi")
    settings = f"engine: {{threads: 1, share: 0.02, overload: wait, hand_over: {form}}}\n"
    server = serve(settings)
    first = join(server.url, "--name", "first")
    until(lambda: helpers(server).get("first", {}).get("threads"))
    server.settings.write_text(f"{settings}cameras:\n  road: {{source: {video}, {LINE}, loop: false}}\n")
    until(lambda: helpers(server)["first"][form] > 0)  # on a busy machine the link seems slow, and few follow
    first.send_signal(signal.SIGSTOP)
    until(lambda: "The helper first takes no work: it does not answer" in server.ask("/api/status")["warnings"])
    second = join(server.url, "--name", "second", "--json")
    until(lambda: server.camera("road")["state"] == "ended", 300)
    until(lambda: server.total("road") == ROAD.total, 10)
    assert helpers(server)["second"][form] > 0 and server.camera("road")["dropped_frames"] == 0
    second.terminate()
    assert '"detections"' in second.communicate(timeout=60)[0] and second.returncode == 0
    until(lambda: "second" not in helpers(server))


def test_pairing_takes_the_token_and_ends_when_that_changes(saccade, serve, join, visit, clip):
    camera = "cameras: {yard: {source: clip.mkv}}"
    server = serve(f"token: {TOKEN}\n{camera}", token=TOKEN)
    assert "SACCADE_TOKEN" in saccade.run("fleet", "join", server.url, status=1)
    assert "onnect" in saccade.run("fleet", "join", f"127.0.0.1:{free_port()}", status=1)
    saccade.env["SACCADE_TOKEN"] = TOKEN
    helper = join(f"127.0.0.1:{server.port}", "--name", "<i>spare")
    assert "paired" in helper.stderr.readline()
    page = visit(server, "", extra_http_headers={"Authorization": f"Bearer {TOKEN}"})
    expect(page.locator(".summary")).to_contain_text("Helper <i>spare: ")
    page.close()
    key = server.ask("/api/helpers", "POST", {})["key"]
    server.settings.write_text(f"token: another-{TOKEN}\n{camera}")
    errors = helper.communicate(timeout=60)[1]
    assert helper.returncode == 1 and "that is not it" in errors
    assert not any(secret in errors + server.log() for secret in (TOKEN, key))


def test_a_servers_own_certificate_is_known_by_its_fingerprint(saccade, serve, join):
    server = serve("tls: true")
    assert "certificate" in saccade.run("fleet", "join", server.url, status=1)
    assert "certificate" in saccade.run("fleet", "join", server.url, "--fingerprint", "ab" * 32, status=1)
    assert "paired" in join(server.url, "--fingerprint", server.greeting["fingerprint"]).stderr.readline()
