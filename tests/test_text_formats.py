"""Every text format gives the same result however it was saved, and refuses a version from the future."""

import json
import re
from pathlib import Path

import pytest
from tiny_models import write_colour_model, write_lopsided_model
from xray import dicom, sequence

SOURCE = Path(__file__).parent.parent / "src/saccade"
SAVED = {
    "Windows line ends": lambda text: text.replace("\n", "\r\n"),
    "a byte-order mark": lambda text: "\ufeff" + text,
    "blank rows": lambda text: "\n" + text.replace("\n", "\n\n"),
    "stray spaces": lambda text: text.replace(",", " , ").replace("\n", "  \n"),
    "capitals": lambda text: re.sub(r"\S+", lambda word: word[0] if "/" in word[0] else word[0].upper(), text),
}


@pytest.fixture
def same(tmp_path):
    """Gives the result for the clean text, after checking that each other way of saving it gives that too."""

    def check(name, text, read):
        results = {}
        for way, change in {**SAVED, "clean": str}.items():
            (tmp_path / name).write_bytes(change(text).encode())
            results[way] = json.dumps(read()).lower()
        assert results == dict.fromkeys(results, results["clean"])
        return json.loads(results["clean"])

    return check


def refusal_of_version_2(saccade, name, *command):
    file = saccade.folder / name
    file.write_text(re.sub(r'(version"?: )1', r"\g<1>2", file.read_text()))
    message = saccade.run(*command, status=1)
    assert name in message and re.search(r"reads (version )?1", message), message


def test_detections(saccade, same):
    rows = "".join(f"{frame},-1,{10 + 2 * frame},20,30,40,0.9\n" for frame in range(1, 20))
    command = ("track", "det.txt", "--fps", 10, "--size", "640x480")
    assert (
        same("det.txt", "frame,id,left,top,width,height,score\n" + rows, lambda: saccade.ask(*command))["tracks"] == 1
    )


def test_manifests_and_predictors(saccade, same, clip, tmp_path):
    write_lopsided_model(tmp_path / "mine.onnx", detector=True)
    command = ("count", clip, "--model", "mine.onnx", "--classes", "thing", "--zone", "0,0,1,0,1,1,0,1")
    command += ("--runtime", "onnxruntime")

    def count(*more):
        result = saccade.ask(*command, *more)
        return result["zones"], result["gflops"]

    predictor = (SOURCE / "counting/sampling/count_predictor.json").read_text()
    assert same("p.json", predictor, lambda: count("--predictor", "p.json"))[0][0]["entries"] == 1
    refusal_of_version_2(saccade, "p.json", *command, "--predictor", "p.json")
    manifest = "version: 1\nhead: yolov8\nclasses: [thing]\ninput:\n  mean: [0, 0, 0]\n  fit: stretch\n"
    assert same("mine.yaml", manifest, count)[0][0]["entries"] == 1
    refusal_of_version_2(saccade, "mine.yaml", *command)


def test_forecasts(saccade, same, tmp_path):
    dicom(sequence()).save_as(tmp_path / "run.dcm", enforce_file_format=True)
    forecast = (SOURCE / "enhance/enhance_forecast.json").read_text().replace('"couples"', '"unused"')
    command = ("enhance", "run.dcm", "--forecast", "f.json", "--save-forecast", "after.json")

    def carried_over():
        saccade.run(*command)
        return json.loads((tmp_path / "after.json").read_text())["steps"]["unused"]["transitions"]

    assert sum(same("f.json", forecast, carried_over)) > 0
    refusal_of_version_2(saccade, "f.json", *command)


def test_settings(saccade, same, tmp_path):
    write_lopsided_model(tmp_path / "mine.onnx")
    settings = """version: 1
cameras:
  gate: {source: ./gate.mp4 , lines: {road: [0, 0.75, 1, 0.75]}, transport: udp, loop: false}
fleet:
  nodes:
    pole: {tier: sensor, mbps: 1, delay: 3ms}
    rack: {tier: cloud, cores: 2}
  cameras:
    door: {source: ./door.mp4 , node: pole, size: 128x128}
  models: [ ./mine.onnx ]
"""
    plan = ("fleet", "plan", "s.yaml", "-r", "door,colour,10s")
    assert same("s.yaml", settings, lambda: saccade.ask(*plan)["placements"][0]["partitions"])[0]["node"] == "rack"
    refusal_of_version_2(saccade, "s.yaml", "serve", "s.yaml", "--check")


def test_pipelines_lists_and_examples(saccade, same, collection, tmp_path):
    write_colour_model(tmp_path / "colours.onnx")
    collection.make("grey.png", 1)
    collection.add()
    pipeline = """version: 1
steps:
  seen: {use: classify, model: ./colours.onnx }
  select: {from: [seen], list: ./names.txt }
"""

    def features():
        return [file["value"] for file in saccade.ask("pipeline", "try", "library", "p.yaml")["files"]]

    (tmp_path / "p.yaml").write_text(pipeline)
    assert "azure" in str(same("names.txt", "# colours\nAzure | blue\nOchre\n", features))
    assert "azure" in str(same("p.yaml", pipeline, features))
    tune = ("pipeline", "tune", "p.yaml", "--examples", "e.csv", "--vary", "sampler.most=1,2")
    assert same("e.csv", 'file,label\n"videos/grey.png" , azure\n', lambda: saccade.ask(*tune)["best"]["score"]) == 1
    refusal_of_version_2(saccade, "p.yaml", "pipeline", "show", "p.yaml")


def test_sidecars(same, collection):
    picture = collection.make("a.png", 1)

    def fields():
        collection.add()
        known = collection.ask("info", picture)["fields"]
        return [known[name]["value"] for name in ("uploader", "date", "tags")]

    sidecar = '{"uploader": "ann",\n"upload_date": "20240131",\n"tags": ["news", "sea"]}\n'
    assert same("videos/a.json", sidecar, fields) == ["ann", 1706659200, ["news", "sea"]]
