import hashlib
import os
from pathlib import Path

import pytest

DETR = "facebook/detr-resnet-50/resolve/1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b/model.safetensors"


def cached_files(saccade):
    return [path for path in (saccade.folder / ".cache").rglob("*") if path.is_file()]


def test_list_shows_source_checksum_and_licence(saccade):
    first = saccade.ask("models", "list")["models"][0]
    assert (first["name"], first["licence"], first["installed"]) == ("yolox-nano", "Apache-2.0", False)
    assert first["source"].startswith("https://github.com/Megvii-BaseDetection/")
    assert len(first["sha256"]) == len(hashlib.sha256().hexdigest())


@pytest.mark.parametrize(
    ("size", "cause"), [(None, "status 404"), (100, "checksum is wrong"), (4_000_000, "longer than")]
)
def test_a_bad_download_leaves_nothing(saccade, server, tmp_path, size, cause):
    if size:
        (tmp_path / "yolox_nano.onnx").write_bytes(bytes(size))
    saccade.env |= {"SACCADE_MODEL_MIRROR": server.url, "HF_TOKEN": "hunter2"}
    said = saccade.run("models", "pull", status=1)
    assert cause in said and said.endswith("/models/yolox-nano/model.onnx\n")
    assert "Authorization" not in server.requests[0].headers
    assert cached_files(saccade) == []


def test_the_hub_is_asked_through_its_endpoint_with_its_token(saccade, server):
    saccade.env |= {"HF_ENDPOINT": server.url + "/", "HF_TOKEN": "hunter2"}
    assert "hunter2" not in saccade.run("models", "pull", "detr-resnet-50", status=1)
    assert server.requests[0].path == f"/{DETR}"
    assert server.requests[0].headers["Authorization"] == "Bearer hunter2"

    saccade.env["HF_HUB_DISABLE_IMPLICIT_TOKEN"] = "1"
    saccade.run("models", "pull", "detr-resnet-50", status=1)
    assert "Authorization" not in server.requests[1].headers

    saccade.env["HF_HUB_OFFLINE"] = "TRUE"
    assert "HF_HUB_OFFLINE" in saccade.run("models", "pull", "detr-resnet-50", status=1)
    assert len(server.requests) == 2


def test_a_proxy_is_used(saccade, server):
    saccade.env["http_proxy"] = server.url
    saccade.run("models", "pull", status=1)
    assert server.requests[0].path == "http://127.0.0.1:1/yolox_nano.onnx"


def test_the_hubs_detector_counts_a_real_clip(saccade, data, ffmpeg):
    models = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "saccade/models"
    if not (models / "detr-resnet-50/model.onnx").exists():
        pytest.skip("run 'saccade models pull detr-resnet-50' first")
    saccade.env["SACCADE_MODELS"] = str(models)
    video = ffmpeg("-i", data / "people/pets09_s2l1.avi", "-t", 20, "-c", "copy", "short.avi")
    line = saccade.ask("count", video, "--line", "0.5,1,0.5,0", "--model", "detr-resnet-50")["lines"][0]
    assert line["classes"]["person"]["total"] == pytest.approx(5, abs=1)  # by the published tracks


def test_a_users_model_runs_from_a_one_line_manifest(saccade, data, clip, tmp_path):
    (tmp_path / "mine.onnx").symlink_to(data.parent / "models/yolox-nano/model.onnx")
    assert "needs a manifest" in saccade.run("count", clip, "--model", "mine.onnx", status=1)
    (tmp_path / "mine.yaml").write_text("head: yolox\n")
    assert saccade.ask("count", clip, "--model", "mine.yaml")["model"] == "mine"
