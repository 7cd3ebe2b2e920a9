"""Every command, in the file system that the Containerfile makes: read-only, and as its user."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import container
import numpy as np
import onvif_camera
import pytest
from conftest import Saccade
from serving import Served, replay, until
from test_commands import helps
from test_fleet import GATE, KEY, SPLIT
from test_moving_in import FRIGATE
from test_pipeline import SHARP, pipeline
from test_pipeline_models import captioned
from tiny_models import write_lopsided_model
from traffic import COUNTED, ROAD, Road
from xray import dicom, sequence

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif("SACCADE_BINARY" in os.environ, reason="the image has the release build"),
    pytest.mark.skipif(
        os.geteuid() != 0 or not (shutil.which("bwrap") and shutil.which("mmdebstrap")),
        reason="needs root, bubblewrap and mmdebstrap",
    ),
]

PODS = ["--shards", 2, "--image", "saccade", "--claim", "media"]


class Contained(Saccade):
    """The test's folder is mounted at its own path, as the working directory."""

    def __init__(self, folder, image):
        super().__init__(folder)
        self.image, self.shared = image, []
        self.env = {name: self.env[name] for name in ("SACCADE_MODEL_MIRROR", "HF_ENDPOINT")}
        for mounted in (folder, container.ROOT):  # bubblewrap would make their parents for root alone
            (folder / ".tmp" / str(mounted).removeprefix("/tmp/").lstrip("/")).mkdir(parents=True)
        for owned in (folder, folder / ".tmp"):
            os.chown(owned, *map(int, image.user.split(":")))

    def command(self, *args):
        mounts = ["--bind", self.folder / ".tmp", "/tmp", "--bind", self.folder, self.folder]
        mounts += ["--ro-bind", self.image.path(container.ROOT), container.ROOT]  # which /tmp may have hidden
        for source, target in self.shared:
            mounts += ["--ro-bind", source, target]
        return list(
            map(str, [*self.image.launcher(*mounts, env=self.env, workdir=self.folder), *self.image.entrypoint, *args])
        )

    def start(self, *args):
        return subprocess.Popen(self.command(*args), stdout=subprocess.PIPE, stderr=subprocess.PIPE, errors="replace")

    def use_models(self, *names):
        """Those that the fixture `models` has found."""
        links = Path(self.env["SACCADE_MODELS"])
        self.shared = [((links / name).resolve(), f"/tmp/models/{name}") for name in names]
        (self.folder / ".tmp/models").mkdir()
        self.env["SACCADE_MODELS"] = "/tmp/models"


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stages")
    yield container.assemble(folder)
    shutil.rmtree(folder)


@pytest.fixture
def saccade(tmp_path, image):
    return Contained(tmp_path, image)


@pytest.fixture
def serve(saccade):
    """Stops each server as an engine does, with SIGTERM to process 1."""
    servers = []

    def start(settings, *verb):
        (saccade.folder / "saccade.yaml").write_text(settings)
        servers.append(Served(saccade.command(*verb), saccade.folder, {"PATH": os.environ["PATH"]}))
        return servers[-1]

    yield start
    for server in servers:
        assert stop(server.process) == 0, server.log()


def stop(process):
    try:
        os.kill(int(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()), signal.SIGTERM)
        return process.wait(60)
    finally:
        process.kill()


def test_no_command_is_left_out_of_this_file(saccade):
    text = Path(__file__).read_text()
    assert [path for path, _ in helps(saccade) if path and f'"{path[-1]}"' not in text] == []


def test_the_doctor_finds_all_well(saccade, image):
    assert saccade.ask("doctor")["warnings"] == []
    assert "complete" in saccade.run("completion", "bash")
    assert image.path(".").stat().st_uid == int(image.user.split(":")[0]) != 0, "it can write with no volume too"


def test_counts_real_footage_as_outside(saccade, tmp_path, data):
    shutil.copy(data / "pose/jump_and_walker_two_people.mp4", tmp_path / "people.mp4")
    del saccade.env["SACCADE_MODELS"]
    count = ["count", "people.mp4", "--line", "0.5,1,0.5,0", "--fixed", "360p@5"]
    assert (
        saccade.ask(*count, "--mot", "inside.txt")["lines"]
        == Saccade(tmp_path).ask(*count, "--mot", "out.txt")["lines"]
    )
    assert (tmp_path / "inside.txt").read_text() == (tmp_path / "out.txt").read_text() != ""


def test_draws_the_same_text_as_outside(saccade, tmp_path, clip, ffmpeg):
    def drawn(program, name):
        program.run("preview", clip, "--line", "gate=0,0.5,1,0.5", "-o", name)
        return np.fromfile(ffmpeg("-i", name, "-pix_fmt", "gray", "-f", "rawvideo", "raw"), np.uint8)

    assert np.array_equal(drawn(saccade, "inside.png"), drawn(Saccade(tmp_path), "outside.png"))


def test_counts_and_tracks(saccade, road):
    with saccade.start("count", road, *COUNTED, "--annotate", "a.mp4", "--mot", "m.txt", "--report", "r.html") as run:
        assert run.communicate()[1] == "", "no library complains"
    assert saccade.ask("count", road, *COUNTED, "--runtime", "onnxruntime")["lines"][0]["total"] == ROAD.total
    assert saccade.ask("probe", "a.mp4")["frames"] == saccade.ask("probe", road)["frames"]
    assert saccade.ask("track", "m.txt", "--fps", 30, "--size", "640x360")["tracks"] > 0


def test_studies_in_a_named_time_zone(saccade, card, tmp_path):
    saccade.env["TZ"] = "Asia/Tokyo"
    result = saccade.ask("study", "card", "--tracks", "t", *COUNTED, "--pdf", "s.pdf", "--workbook", "s.xlsx")
    assert result["lines"][0]["total"] > 0 and result["intervals"][0]["start_clock"].endswith("+09:00")
    assert (tmp_path / "s.pdf").stat().st_size > 0


def test_trains(saccade, detector, tmp_path):
    video = Road(seconds=12).write(tmp_path / "road.mp4")
    saccade.run("train", video, "--grid", "160p,240p@2,5,10", "--episodes", 2, "--synthetic", 0, "-o", "p.json")
    assert saccade.ask("count", video, *COUNTED, "--predictor", "p.json")["lines"][0]["total"] > 0


def test_pulls_a_model_and_reads_poses(saccade, data, models, server, tmp_path):
    def answer(request):
        request.path = "/mirrored.onnx"
        super(type(request), request).do_GET()

    shutil.copy(data.parent / "models/yunet/model.onnx", tmp_path / "mirrored.onnx")
    shutil.copy(data / "pose/balance_arm_raise.mp4", tmp_path)
    server.answer, saccade.env["SACCADE_MODEL_MIRROR"] = answer, server.url
    models("movenet-lightning", "yolox-nano")
    saccade.use_models("movenet-lightning", "yolox-nano")
    saccade.run("models", "pull", "yunet")
    assert "yunet" in saccade.run("models", "list") and len(server.requests) == 1
    assert len(saccade.ask("pose", "balance_arm_raise.mp4")["people"]) == 1


def test_splits_shots(saccade, collection):
    result = saccade.ask("shots", collection.make("film.mp4", 1, shots=3), "--html", "s.html", "--clips", "clips")
    assert len(result["shots"]) == 3


def test_enhances_dicom_that_needs_the_dictionary(saccade, tmp_path):
    dicom(sequence()).save_as(tmp_path / "run.dcm", enforce_file_format=True)
    subprocess.run(["dcmconv", "+ti", "run.dcm", "run.dcm"], cwd=tmp_path, check=True)
    result = saccade.ask("enhance", "run.dcm", "--marker-distance", "14mm", "-o", "s.dcm", "-o", "s.mp4")
    assert (result["marker_frames"], result["warnings"]) == (16, [])


def test_keeps_a_library(saccade, collection):
    original, lesser = collection.make("a.mp4", 1), collection.make("b.mp4", 1, "scale=128:96")
    assert not collection.add()["failed"]
    assert str(original) in saccade.run("search", "library", collection.query(1), "--json")
    assert len(saccade.ask("dupes", "library")["groups"]) == 1
    saccade.run("library", "not-same", "library", original, lesser)
    assert collection.dupes()["groups"] == []
    saccade.run("library", "remove", "library", lesser)
    for verb in ("info", "check", "plagiarism"):
        saccade.run("library", verb, "library")
    assert collection.found(collection.query(1)) == [original]


def test_pipelines_read_text(saccade, collection, ffmpeg):
    video = captioned(collection, ffmpeg, "roadworks", "Roadworks until Friday")
    collection.add()
    assert "ocr" in saccade.run("pipeline", "operators") and "text" in saccade.run("pipeline", "list")
    saccade.run("pipeline", "show", "text")
    pipeline(collection, "try", "layout")
    pipeline(collection, "publish", "text")
    pipeline(collection, "publish", "text", "--set", "sampler.most=10")
    assert pipeline(collection, "rollback", "text")["version"] == 1
    pipeline(collection, "run")
    assert pipeline(collection, "info", "text")["set_aside"] == []
    assert collection.found("--text", "friday") == [video]
    pipeline(collection, "remove", "text")


def test_tunes_a_pipeline(saccade, collection):
    collection.make("yes/0.png", 0), collection.make("no/0.png", 0, "gblur=sigma=2")
    (collection.root / "sharp.yaml").write_text(SHARP % 0.9)
    assert "0.09" in saccade.run(
        "pipeline", "tune", "sharp.yaml", "--examples", "videos", "--vary", "threshold.least=0,0.09"
    )


def test_serves_a_camera(road, serve):
    server = serve(replay(road), "serve")
    until(lambda: server.total("road") > 0)
    assert b"<html" in server.ask("/")


def test_takes_cameras_over(saccade, server, tmp_path):
    saccade.env["CAMERA_PASSWORD"] = onvif_camera.PASSWORD
    assert saccade.ask("cameras", "find", "--user", onvif_camera.USER, "--host", onvif_camera.start(server))["streams"]
    (tmp_path / "config.yml").write_text(FRIGATE)
    assert saccade.ask("cameras", "import", "config.yml")["zones"] == 1


def test_runs_a_fleet(saccade, serve, ffmpeg, tmp_path):
    write_lopsided_model(tmp_path / "lopsided.onnx")
    ffmpeg("-f", "lavfi", "-i", "color=0x00c000:s=160x120:r=8:d=2", "-c:v", "mpeg4", "green.mkv")
    saccade.env["SACCADE_FLEET_KEY"] = KEY
    nodes = SPLIT.replace("{tier: cloud}", "{tier: cloud, remote: true}")
    controller = serve(f"fleet:\n  listen: 127.0.0.1:0\n{nodes}{GATE}", "fleet", "controller")
    saccade.env["SACCADE_SERVER"] = controller.url
    with saccade.start("fleet", "agent", "rack", "--controller", controller.greeting["agents"]) as agent:
        try:
            assert saccade.ask("fleet", "plan", "-r", "gate,colour,5s,0.9")["placements"]
            number = saccade.ask("fleet", "request", "gate", "colour", "--latency", "5s", "--accuracy", 0.9)["id"]
            assert until(lambda: saccade.ask("fleet", "status", number)["results"])[0]["label"] == "green"
            saccade.run("fleet", "cancel", number)
        finally:
            assert stop(agent) == 0
    saccade.run("fleet", "profile", "lopsided.onnx")


def test_training_for_a_fleet_gets_as_far_as_its_download(saccade, road, clip):
    assert "cannot download resnet18" in saccade.run("fleet", "train", road, "--hold-out", clip, status=1)


@pytest.mark.parametrize(
    "words",
    [
        ["fleet", "library", "add", "videos", *PODS],
        ["fleet", "library", "serve", *PODS],
        ["fleet", "library", "publish", "text", *PODS],
        ["fleet", "library", "stop"],
    ],
)
def test_commands_for_a_cluster_get_as_far_as_its_credentials(saccade, words):
    assert "absent.yaml" in saccade.run(*words, "--kubeconfig", "absent.yaml", status=1)


def test_a_worker_waits_for_its_coordinator(saccade):
    with saccade.start("pipeline", "work", "--coordinator", "127.0.0.1:1", "--step", "5c1f09e2") as worker:
        try:
            assert "does not answer" in worker.stderr.readline()
        finally:
            assert stop(worker) == 0
