import subprocess
import sys

from conftest import BINARY

OPTIONS = ["--fps", 25, "--size", "640x480", "--mot", "out.txt"]


def write_walker(path, frames):
    path.write_text("".join(f"{frame},-1,{10 + frame % 1000 * 4},100,40,100,0.9,-1,-1,-1\n" for frame in frames))


def test_sparse_detections_give_a_box_in_every_frame(saccade, tmp_path):
    write_walker(tmp_path / "det.txt", range(1, 102, 25))
    assert saccade.ask("track", "det.txt", *OPTIONS)["tracks"] == 1
    rows = (tmp_path / "out.txt").read_text().splitlines()
    assert len(rows) == 101
    assert rows[9] == "10,1,50.00,100.00,40.00,100.00,0.900,-1,-1,-1"


def test_a_huge_gap_costs_nothing(saccade, tmp_path):
    write_walker(tmp_path / "det.txt", [*range(1, 9), *range(900_000_001, 900_000_009)])
    assert saccade.ask("track", "det.txt", *OPTIONS)["tracks"] == 2
    assert len((tmp_path / "out.txt").read_text().splitlines()) == 16


def test_options_that_cannot_fit_are_warned_of(saccade, tmp_path):
    write_walker(tmp_path / "det.txt", range(1, 50))
    warnings = saccade.ask("track", "det.txt", "--fps", 25, "--size", "64x48", "--confidence", 0.95)["warnings"]
    assert ["no score reaches" in warnings[0], "check --size" in warnings[1]] == [True, True]


def test_a_bad_row_is_named_and_nothing_is_written(saccade, tmp_path):
    (tmp_path / "det.txt").write_text("1,-1,1,2,3,4,1\n2,-1,1,2,three,4,1\n")
    assert "det.txt: line 2: 'three' is not a width" in saccade.run("track", "det.txt", *OPTIONS, status=1)
    assert not (tmp_path / "out.txt").exists()


def test_mot15_accuracy_is_above_its_floors(saccade, data):
    scorer = [sys.executable, data.parent / "tools/score.py", "track", "--binary", BINARY]
    done = subprocess.run(scorer, env=saccade.env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def test_follows_detections_from_unevenly_spaced_frames(saccade):
    frames = [round(i * 12.5) + 1 for i in range(10)]
    (saccade.folder / "det.txt").write_text("".join(f"{frame},-1,{frame},100,40,90,0.9\n" for frame in frames))
    assert saccade.ask("track", "det.txt", "--fps", 25, "--size", "640x480")["tracks"] == 1
