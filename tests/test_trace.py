import json
from collections import defaultdict

from traffic import COUNTED
from xray import dicom, sequence


def steps_in(file):
    """Also checks that each thread's slices nest, as Perfetto requires."""
    slices = [event for event in json.loads(file.read_text())["traceEvents"] if event["ph"] == "X"]
    open_ends = defaultdict(list)
    for event in sorted(slices, key=lambda event: (event["ts"], -event["dur"])):
        ends = open_ends[event["tid"]] = [end for end in open_ends[event["tid"]] if end > event["ts"]]
        assert all(end >= event["ts"] + event["dur"] for end in ends)
        ends.append(event["ts"] + event["dur"])
    return {(event["cat"], event["name"]) for event in slices}


def test_enhance_and_shots_are_traced(saccade, clip, tmp_path):
    dicom(sequence()).save_as(tmp_path / "run.dcm", enforce_file_format=True)
    saccade.run("enhance", "run.dcm", "--perfetto", "t.json", "--threads", 3)
    assert {("enhance", "markers"), ("enhance", "zoom")} <= steps_in(tmp_path / "t.json")
    saccade.run("shots", clip, "--perfetto", "t.json", "--threads", 2)
    assert ("scan", "decode") in steps_in(tmp_path / "t.json")
    assert "two outputs" in saccade.run("shots", clip, "--perfetto", "t.json", "--otio", "t.json", status=2)


def test_counting_is_traced_and_its_report_has_forecasts(saccade, road, tmp_path):
    result = saccade.ask("count", road, *COUNTED, "--perfetto", "t.json", "--report", "r.html")
    stages = ["decode", "sense", "plan", "detect", "track", "count", "check", "write"]
    assert list(result["busy_seconds"]) == stages
    assert {("count", stage) for stage in stages} <= steps_in(tmp_path / "t.json")
    assert "forecast before each frame" in (tmp_path / "r.html").read_text()


def test_the_server_is_traced_under_each_cameras_name(serve, road, tmp_path):
    server = serve(f"cameras:\n  gate: {{source: {road}, loop: false}}\n", "--perfetto", "t.json")
    server.await_state("gate", "ended")
    server.stop()
    steps = steps_in(tmp_path / "t.json")
    assert ("gate", "detect") in steps and "inference" in dict(steps)
