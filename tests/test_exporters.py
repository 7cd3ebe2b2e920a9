"""Files from the real exporters work with no manifest, and give the box that their own library gives."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent


@pytest.fixture(scope="module")
def exporters():
    """PyTorch and the exporters take several GB, so they have an environment of their own."""
    folder = Path(os.environ.get("SACCADE_EXPORTERS") or HERE.parent / "build/exporters")
    if not folder.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin/python", "-m", "pip", "install", "-q", "-r", HERE / "exporters.txt"], check=True)
    return folder / "bin/python"


@pytest.mark.slow
@pytest.mark.parametrize(
    "export",
    [
        "yolo11",
        "yolo11-dynamic",
        "yolo11-nms",
        "yolo26-end-to-end",
        "ultralytics-rt-detr",
        "transformers-rt-detr",
        "transformers-d-fine",
        "post-processed-d-fine",
        "rf-detr",
    ],
)
def test_an_export_needs_no_manifest(saccade, exporters, ffmpeg, tmp_path, export):
    ffmpeg("-f", "lavfi", "-i", "mandelbrot=s=192x192,noise=alls=30,format=rgb24", "-frames:v", 1, "picture.png")
    ffmpeg("-loop", 1, "-framerate", 5, "-i", "picture.png", "-t", 2, "-c:v", "png", "clip.mkv")
    subprocess.run([exporters, HERE / "exporters.py", export], cwd=tmp_path, check=True)
    best = json.loads((tmp_path / "best.json").read_text())
    options = ["--zone", "0,0,1,0,1,1,0,1", "--precision", "f32", "--fixed", "192p@5", "--confidence", 0.3]
    saccade.run("count", "clip.mkv", "--model", "model.onnx", *options, "--mot", "tracks.txt", "--events", "events.csv")
    rows = [list(map(float, line.split(","))) for line in (tmp_path / "tracks.txt").read_text().split()]
    _, track, left, top, width, height, *_ = max(rows, key=lambda row: row[6])
    assert [left, top, left + width, top + height] == pytest.approx([min(max(x, 0), 192) for x in best["box"]], abs=1)
    events = csv.DictReader((tmp_path / "events.csv").read_text().splitlines())
    assert {event["class"] for event in events if float(event["track"]) == track} == {best["class"]}
