import hashlib
import os
from pathlib import Path

import pytest
from tiny_models import write_fixed_detector

DETR = "facebook/detr-resnet-50/resolve/1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b/model.safetensors"


def cached_files(saccade):
    return [path for path in (saccade.folder / ".cache").rglob("*") if path.is_file()]


def test_list_shows_source_checksum_and_licence(saccade):
    built_in, first, *_ = saccade.ask("models", "list")["models"]
    assert (built_in["name"], built_in["installed"]) == ("saccade-nano", True)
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


def test_a_users_model_runs_from_a_one_line_manifest(saccade, ffmpeg, tmp_path):
    clip = ffmpeg("-f", "lavfi", "-i", "testsrc2=s=64x64:r=10:d=1", "-c:v", "mpeg4", "clip.mkv")
    write_fixed_detector(tmp_path / "mine.onnx", None, {"output": [[0] * 85] * 90})
    assert "needs a manifest" in saccade.run("count", clip, "--model", "mine.onnx", status=1)
    (tmp_path / "mine.yaml").write_text("head: yolov5\n")
    assert saccade.ask("count", clip, "--model", "mine.yaml")["model"] == "mine"


def test_an_ultralytics_export_needs_no_manifest_and_brings_its_class_names(saccade, clip, tmp_path):
    names = str({0: "driver's mate", 1: "forklift"})
    file = write_fixed_detector(tmp_path / "mine.onnx", None, END_TO_END, names=names, task="detect")
    assert first_box(saccade, clip, file, "--classes", "driver's mate") == [40, 20, 80, 40]
    write_fixed_detector(file, None, END_TO_END, names=names, task="segment")
    assert "made to detect" in saccade.run("count", clip, "--model", file, status=1)


def test_an_rf_detr_export_needs_no_manifest(saccade, clip, tmp_path):
    notes = '{"class_id_to_name": {"0": "cow", "1": "calf", "2": "ewe"}, "means": [0, 0, 0], "stds": [1, 1, 1]}'
    file = write_fixed_detector(tmp_path / "mine.onnx", None, RF_DETR, rfdetr_inference=notes)
    assert first_box(saccade, clip, file, "--classes", "cow") == [40, 22.5, 80, 45]
    write_fixed_detector(file, None, RF_DETR, rfdetr_inference="{")
    assert "needs a manifest" in saccade.run("count", clip, "--model", file, status=1)


END_TO_END = {"output0": [[16, 8, 48, 24, 0.9, 0]] + [[0] * 6] * 299}
RF_DETR = {"dets": [[0.5, 0.5, 0.5, 0.5]] * 300, "labels": [[3, -5, -5, -8]] + [[-5, -5, -5, -8]] * 299}


def first_box(saccade, clip, model, *options):
    saccade.run("count", clip, "--model", model, "--mot", "found.txt", "--precision", "f32", *options)
    return [float(value) for value in (saccade.folder / "found.txt").read_text().split(",")[2:6]]


@pytest.mark.parametrize(
    ("outputs", "classes", "wrong_heads", "head", "box"),
    [
        (END_TO_END, "[car]", ["yolov5", "yolov8"], "yolov10", [40, 20, 80, 40]),
        (RF_DETR, "[car, bus, person]", ["detr", "rt-detr"], "rf-detr", [40, 22.5, 80, 45]),
    ],
)
def test_a_wrong_head_is_refused_for_the_one_that_finds_the_car(
    saccade, clip, outputs, classes, wrong_heads, head, box
):
    file = saccade.folder / "mine.onnx"
    for wrong in wrong_heads:
        write_fixed_detector(file, f"head: {wrong}\nclasses: {classes}", outputs)
        assert f"'head: {head}'" in saccade.run("count", clip, "--model", file, status=1)
    write_fixed_detector(file, f"head: {head}\nclasses: {classes}", outputs)
    assert first_box(saccade, clip, file) == box


def test_an_end_to_end_models_own_classes_are_not_taken_for_cocos(saccade, clip, tmp_path):
    file = write_fixed_detector(tmp_path / "mine.onnx", "head: yolo26", END_TO_END, names="{0: 'car', 1: 'van'}")
    assert "it has 2 classes, but its manifest names 80" in saccade.run("count", clip, "--model", file, status=1)


def test_auto_falls_back_from_a_runtime_that_lacks_an_operator(saccade, clip, tmp_path):
    file = write_fixed_detector(tmp_path / "mine.onnx", "head: yolov10\nclasses: [car]", END_TO_END, True)
    saccade.run("count", clip, "--model", file, "--runtime", "openvino", status=1)
    assert first_box(saccade, clip, file) == [40, 20, 80, 40]
    assert saccade.ask("count", clip, "--model", file)["runtime"] == "onnxruntime f32"
