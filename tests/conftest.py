"""Tests of the built program, from outside."""

import contextlib
import functools
import getpass
import http.server
import json
import os
import re
import shutil
import subprocess
import threading
from pathlib import Path

import pytest
from footage import Collection
from playwright.sync_api import sync_playwright
from rtsp_relay import RTSP_PASSWORD, Rtsp
from serving import MOSQUITTO, Served, free_port, is_listening, launched, until
from traffic import CROSSROADS, ROAD

BINARY = os.environ.get("SACCADE_BINARY", Path(__file__).parent.parent / "build/release/bin/saccade")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: runs only under ./dev test --full")


class Saccade:
    def __init__(self, folder):
        self.folder = folder
        self.launcher = []
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("HF_") and not k.lower().endswith("_proxy")}
        # No test may reach the internet, even by mistake: nothing listens on port 1.
        self.env |= {"SACCADE_MODEL_MIRROR": "http://127.0.0.1:1", "HF_ENDPOINT": "http://127.0.0.1:1"}
        self.env["XDG_CACHE_HOME"] = str(folder / ".cache")
        self.env.pop("SACCADE_MODELS", None)

    def start(self, *args):
        pipe = subprocess.PIPE
        command = [*self.launcher, BINARY, *(arg if isinstance(arg, bytes) else str(arg) for arg in args)]
        return subprocess.Popen(command, cwd=self.folder, env=self.env, stdout=pipe, stderr=pipe, errors="replace")

    def run(self, *args, status=0):
        with self.start(*args) as process:
            try:
                out, err = process.communicate(timeout=300)
            finally:
                process.kill()
        assert process.returncode == status, err
        return out if status == 0 else err

    def ask(self, *args):
        return json.loads(self.run(*args, "--json"))


@pytest.fixture
def saccade(tmp_path):
    return Saccade(tmp_path)


@pytest.fixture
def collection(saccade):
    return Collection(saccade)


@pytest.fixture
def data(saccade):
    """Real clips. Also makes the real detector available."""
    folder = os.environ.get("SACCADE_TEST_DATA")
    if not folder:
        pytest.skip("SACCADE_TEST_DATA is not set")
    saccade.env["SACCADE_MODELS"] = f"{folder}/models"
    return Path(folder, "data").resolve()  # as a library names its files


@pytest.fixture
def models(saccade, tmp_path):
    """Gives the program real models, from the test data or the user's cache, and skips the test if one is missing."""
    places = [Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "saccade/models"]
    if test_data := os.environ.get("SACCADE_TEST_DATA"):
        places.insert(0, Path(test_data) / "models")
    folder = tmp_path / "models"
    folder.mkdir()

    def provide(*names):
        saccade.env["SACCADE_MODELS"] = str(folder)
        for name in names:
            if not (found := next((place / name for place in places if (place / name).exists()), None)):
                pytest.skip(f"run 'saccade models pull {name}' first")
            (folder / name).symlink_to(found)

    return provide


@pytest.fixture
def detector(saccade, tmp_path):
    """Puts a tiny detector of drawn vehicles in the place of the default ones."""
    from tiny_models import write_vehicle_detector  # only here, since test_python.py must do without ONNX

    for name in ("saccade-nano", "yolox-nano"):
        folder = tmp_path / ".tiny-models" / name
        folder.mkdir(parents=True)
        write_vehicle_detector(folder / "model.onnx")
    saccade.env["SACCADE_MODELS"] = str(folder.parent)


@pytest.fixture
def ffmpeg(tmp_path):
    def run(*args):
        subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *map(str, args)], cwd=tmp_path, check=True)
        return tmp_path / args[-1]

    return run


@pytest.fixture
def clip(ffmpeg):
    return ffmpeg("-f", "lavfi", "-i", "testsrc2=s=160x90:r=10:d=3", "-c:v", "mpeg4", "clip.mkv")


@pytest.fixture
def server(tmp_path):
    """Serves the test's folder on loopback, or calls `server.answer(request)`, and records the requests."""

    class Handler(http.server.SimpleHTTPRequestHandler):
        def do_GET(self):
            served.requests.append(self)
            (served.answer or http.server.SimpleHTTPRequestHandler.do_GET)(self)

        def do_POST(self):
            self.body = self.rfile.read(int(self.headers["Content-Length"]))
            self.do_GET()

        def log_message(self, *args):
            pass

    served = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=tmp_path))
    served.requests, served.answer, served.url = [], None, f"http://127.0.0.1:{served.server_port}"
    threading.Thread(target=served.serve_forever, args=(0.02,), daemon=True).start()
    yield served
    served.shutdown()
    served.server_close()


@pytest.fixture
def serve(saccade):
    """Starts `saccade serve` on a free port, with the given text as saccade.yaml if there is any."""
    servers = []

    def start(settings=None, *args, verb="serve", **options):
        if settings is not None:
            (saccade.folder / "saccade.yaml").write_text(settings)
        servers.append(Served([BINARY, verb, *map(str, args)], saccade.folder, saccade.env, **options))
        return servers[-1]

    yield start
    for each in servers:
        each.stop()


@pytest.fixture
def launch(tmp_path):
    """Starts other programs, and ends them after the test."""
    with contextlib.ExitStack() as stack:
        yield lambda *command: stack.enter_context(launched(command, tmp_path))


@pytest.fixture
def rtsp(saccade, launch, tmp_path):
    saccade.env["SECRET"] = RTSP_PASSWORD
    return Rtsp(launch, tmp_path)


@pytest.fixture
def broker(launch, tmp_path):
    """Starts one that lets anyone in, and gives its port."""

    def start(certificate=None, port=None):
        port = port or free_port()
        tls = f"certfile {certificate.file}\nkeyfile {certificate.key}\n" if certificate else ""
        text = f"user {getpass.getuser()}\nallow_anonymous true\nlistener {port} 127.0.0.1\n{tls}"
        (tmp_path / f"{port}.conf").write_text(text)
        launch(MOSQUITTO, "-c", f"{port}.conf")
        until(lambda: is_listening(port))
        return port

    return start


@pytest.fixture
def road(detector, tmp_path):
    """A video of `traffic.ROAD`: six seconds of drawn vehicles, which the default detector then finds."""
    return ROAD.write(tmp_path / "road.mp4")


@pytest.fixture
def card(detector, ffmpeg, tmp_path, saccade):
    """`traffic.CROSSROADS` in four files of 12 s or less, which are named for their start, from 07:59:36."""
    saccade.env["TZ"] = "UTC0"
    (folder := tmp_path / "card").mkdir()
    whole = CROSSROADS.write(tmp_path / "whole.mp4")
    ffmpeg("-i", whole, "-c", "copy", "-f", "segment", "-segment_time", 12, "-reset_timestamps", 1, "card/%d.mp4")
    for file, clock in zip(sorted(folder.iterdir()), ("075936", "075948", "080000", "080012"), strict=True):
        file.rename(folder / f"20260512_{clock}.mp4")
    return folder


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, serve):
    """Opens the page. The test fails on any console error but `expected`, and on any request to another origin."""
    contexts, faults = [], []

    def open_page(served, route="", expected=None, **device):
        def logged(message):
            if message.type == "error" and not (expected and re.search(expected, message.text)):
                faults.append(f"{message.text} at {message.location['url']}")

        def requested(request):
            if not request.url.removeprefix("blob:").startswith(f"{served.url}/"):
                faults.append(request.url)

        contexts.append(browser.new_context(locale="en-GB", **device))
        page = contexts[-1].new_page()
        page.on("console", logged)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", requested)
        page.goto(f"{served.url}/#/{route}")
        return page

    yield open_page
    for context in contexts:  # before `serve` stops its servers, which the page would report
        context.close()
    assert faults == []
