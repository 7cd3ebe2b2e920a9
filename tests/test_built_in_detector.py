"""The default detector, which no other test without real clips runs."""

import pytest
from traffic import COUNTED, ROAD, Road

LINE = ["--line", "0,0.75,1,0.75"]
CLIP = "traffic/highway_curve_720p.mp4"  # 25 vehicles, on a camera that was trained on


def total(result):
    return result["lines"][0]["total"]


@pytest.mark.parametrize(("runtime", "pixels"), [("auto", "yuv420p"), ("onnxruntime", "yuv444p10le")])
def test_it_counts_with_no_download_and_no_cache(saccade, ffmpeg, tmp_path, runtime, pixels):
    video = ffmpeg("-i", ROAD.write(tmp_path / "road.mp4"), "-pix_fmt", pixels, "-c:v", "ffv1", "road.mkv")
    saccade.env["XDG_CACHE_HOME"] = "/dev/null/cache"
    result = saccade.ask("count", video, *LINE, "--runtime", runtime)
    assert (result["model"], total(result), result["lines"][0]["forward"]) == ("saccade-nano", ROAD.total, ROAD.forward)


def test_the_early_exit_saves_work_on_an_open_road_and_counts_alike(saccade, data):
    clip = [
        data / "traffic/cctv_motorway_day.mp4",
        "--line",
        "0.10,0.50,0.74,0.64",
        "--fixed",
        "288p@5",
        "--skip-unchanged",
    ]
    whole, early = saccade.ask("count", *clip), saccade.ask("count", *clip, "--early-exit")
    assert early["gflops"] < 0.9 * whole["gflops"] and total(early) == pytest.approx(total(whole), abs=3)


def test_outputs_and_more_classes_change_no_crossing(saccade, tmp_path):
    video = Road(seconds=10).write(tmp_path / "road.mp4")

    def crossings(*options):
        saccade.run("count", video, *LINE, "--events", "events.csv", *options)
        rows = (tmp_path / "events.csv").read_text().splitlines()
        return [row for row in rows if ",person," not in row and ",bicycle," not in row]

    plain = crossings("--classes", "vehicle")
    assert len(plain) > 10 and plain == crossings("--mot", "tracks.txt", "--annotate", "seen.mp4")


def test_other_classes_come_from_the_general_detector(saccade, data):
    alone = saccade.ask("count", data / CLIP, *COUNTED)
    both = saccade.ask("count", data / CLIP, *LINE, "--classes", "vehicle,dog")
    assert (both["model"], both["lines"]) == ("saccade-nano and yolox-nano", alone["lines"])


def test_sway_moves_no_parked_car_over_a_line(saccade, data, ffmpeg):
    still = ffmpeg("-ss", 3, "-i", data / CLIP, "-frames:v", 1, "still.png")
    swaying = "crop=1200:660:'40+8*sin(t*4)':'30+20*sin(t*6)',scale=640:352"
    video = ffmpeg("-loop", 1, "-framerate", 15, "-t", 8, "-i", still, "-vf", swaying, "-q:v", 4, "sway.avi")
    result = saccade.ask("count", video, "--line", "0,0.44,1,0.44")
    assert (total(result), result["objects"]["total"]) == (0, 0)


def test_a_panning_camera_is_counted_by_appearance(saccade, data, ffmpeg):
    video = ffmpeg("-i", data / CLIP, "-an", "-vf", "crop=1040:720:'120+120*sin(t)':0", "-q:v", 3, "pan.avi")
    assert total(saccade.ask("count", video, *COUNTED)) == pytest.approx(25, abs=2)
