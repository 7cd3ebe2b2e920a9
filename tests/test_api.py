"""The HTTP API's changes to the settings, and its guards."""

import contextlib
import re
import socket
import stat

from serving import messages, until

NOWHERE = "rtsp://127.0.0.1:1/stream"  # nothing listens on port 1
TOKEN = "a-long-enough-token"


def test_starts_without_a_file_and_saves_what_is_added(serve):
    server = serve()
    password = "p@ss: #w'o\"rd/${HOME}%41"
    camera = {"name": "gate", "source": NOWHERE, "user": "me", "password": password}
    assert server.ask("/api/cameras", "POST", camera, status=201)["source"] == NOWHERE
    assert stat.S_IMODE(server.settings.stat().st_mode) == 0o600
    server.ask("/api/cameras", "POST", camera | {"name": "GATE"}, status=409)
    lines = {"=cmd|' /C calc'!A0 <b>": [0, 0.5, 1, 0.5]}
    assert server.ask("/api/cameras/gate", "PATCH", {"lines": lines})["lines"] == lines
    server.stop()

    server = serve()
    assert server.camera("gate")["lines"] == lines
    server.await_state("gate", "down")
    assert "ss: #w" not in str(server.ask("/api/status")) + server.log()
    server.ask("/api/cameras/gate", "PATCH", {"source": NOWHERE + "2"})
    assert "password" not in server.settings.read_text(), "a new source must not be sent the old password"
    server.ask("/api/cameras/gate", "DELETE")
    assert server.ask("/api/status")["cameras"] == []


def test_a_wrong_change_is_explained_and_changes_nothing(serve):
    text = f"# Mine\ncameras:\n  gate:\n    source: {NOWHERE}  # the north one\n"
    server = serve(text)
    for change, cause in [
        ({"lines": {"a": [0, 0, 640, 360]}}, "not in pixels"),
        ({"classes": ["dragon"]}, "no class 'dragon'"),
        ({"alerts": {"speeder": 50}}, "'ground'"),
        ({"predictor": "other.json"}, "cannot be set here"),
        ({"source": None}, "needs 'source'"),
        ("[1", "not a JSON object"),
        ("[" * 100_000, "over the limit"),
    ]:
        assert cause in server.ask("/api/cameras/gate", "PATCH", change, status=400)["error"]
    assert server.settings.read_text() == text
    server.ask("/api/cameras/gate", "PATCH", {"pose": True})
    assert server.settings.read_text() == text + "    pose: true\n"


def test_a_source_from_the_api_reads_no_file_and_no_secret(saccade, serve, server, ffmpeg, detector):
    clip = ffmpeg("-f", "lavfi", "-i", "testsrc2=s=160x90:r=10:d=3", "-c:v", "mpeg2video", "private.ts")
    saccade.env["PRIVATE"] = "not-for-others"
    ours = serve()
    for source in [str(clip), f"file://{clip}", f"concat:{clip}", f"/dev/video0/../..{clip}", "${PRIVATE}", ["x"]]:
        ours.ask("/api/cameras", "POST", {"name": "a", "source": source}, status=400)
    ours.ask("/api/cameras", "POST", {"name": "a", "source": f"{server.url}/a\r\nX: y"}, status=400)

    playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\nfile://{clip}\n#EXT-X-ENDLIST\n"
    (saccade.folder / "list.m3u8").write_text(playlist)
    ours.ask("/api/cameras", "POST", {"name": "a", "source": server.url + "/list.m3u8?${PRIVATE}"}, status=201)
    assert ours.await_state("a", "down")["width"] == 0
    assert server.requests and all("not-for-others" not in request.path for request in server.requests)


def test_demands_its_token(saccade, serve):
    saccade.env["SACCADE_TOKEN"] = TOKEN
    server = serve()
    for path in ["/api/status", "/api/stream", "/metrics", "/api/events/1/snapshot.jpg", "/api/cameras/a/picture.jpg"]:
        server.ask(path, status=401)
    for path in ["events/1/clip.mp4", "video.mp4", "tracks.jsonl", "study", "study/still.jpg", "discover"]:
        server.ask(f"/api/{path}", status=401)
    server.ask("/api/status", headers={"Authorization": "Bearer wrong"}, status=401)
    server.ask("/api/status", headers={"Authorization": f"Bearer {TOKEN}"})
    assert b"<title>" in server.ask("/") and server.ask("/healthz")["ok"]
    server.ask("/api/session", "POST", {"token": "wrong"}, status=401)
    with server.open("/api/session", "POST", {"token": TOKEN}) as response:
        cookie = response.getheader("Set-Cookie")
    assert TOKEN not in cookie and "HttpOnly" in cookie
    server.ask("/api/status", headers={"Cookie": "a=b; " + cookie.partition(";")[0]})


def test_refuses_other_sites(serve):
    server = serve("hosts: [NVR.example]")
    for headers in [{"Host": "other.example"}, {"Origin": "http://other.example"}, {"Sec-Fetch-Site": "cross-site"}]:
        server.ask("/api/status", headers=headers, status=403)
    server.ask("/api/status", headers={"Host": "nvr.example:80", "Origin": "https://nvr.example:80"})
    server.ask("/api/status", headers={"Host": "[::1]:8750"})
    server.ask("/api/cameras", "POST", {"name": "a", "source": NOWHERE}, {"Content-Type": "text/plain"}, status=415)


def test_limits_bodies_queries_and_viewers(serve):
    server = serve(f"cameras: {{a: {{source: '{NOWHERE}'}}}}")
    assert server.ask("/api/cameras", "POST", "x" * 300_000, status=413)["error"]
    server.ask("/" + "a" * 8000, status=404)
    for query in ["interval=90s", "interval=1m&from=0", "from=yesterday", "from=9&to=8", "to=nan"]:
        server.ask(f"/api/counts?camera=a&{query}", status=400)
    with contextlib.ExitStack() as stack:
        viewers = [stack.enter_context(server.open("/api/stream")) for _ in range(16)]
        for _ in range(40):
            stack.enter_context(socket.create_connection(("127.0.0.1", server.port))).sendall(b"GET / HT")
        server.ask("/api/stream", status=503)
        assert server.ask("/api/status")["cameras"] and next(messages(viewers[0]))
    until(lambda: server.open("/api/stream").status == 200)


def test_serves_every_route_that_it_describes(serve):
    server = serve(f"cameras: {{a: {{source: '{NOWHERE}'}}}}")
    paths = re.findall(r"^  (/\S+):$", server.ask("/api/openapi.yaml").decode(), re.MULTILINE)
    assert len(paths) > 10
    for path in paths:
        posted = path in ("/api/session", "/api/cameras", "/api/discover", "/api/helpers", "/api/cameras/{name}/anchor")
        with server.open(
            path.format(name="a", id=1, part="paths") + "?camera=a", "POST" if posted else "GET"
        ) as response:
            assert response.status == 200 or b"no such route" not in response.read(), path
