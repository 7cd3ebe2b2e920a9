import csv
import os
import shutil
import time

import pytest


def test_awkward_files_give_their_listed_outcome(saccade, data, tmp_path):
    with (data / "awkward.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert rows
    for row in rows:
        name = row["file"]
        shutil.copyfile(data / "awkward" / (name if row["copy_of"] == "-" else row["copy_of"]), tmp_path / name)
        if row["outcome"] == "refuse":
            assert name in saccade.run("probe", name, status=1)
            continue
        result = saccade.ask("probe", name)
        assert (result["width"], result["height"]) == (int(row["width"]), int(row["height"])), name
        assert result["duration"] <= 6.01, name
        assert result["warnings"] or row["outcome"] == "ok", name


@pytest.mark.parametrize("name", ["concat:a|b.mkv", "50%d [x]*.jpg", "no ending", os.fsdecode(b"caf\xe9.mkv"), "-"])
def test_odd_names_are_only_names(saccade, clip, name):
    clip.rename(clip.with_name(name))
    assert saccade.ask("probe", name)["frames"] == 30


def test_a_url_is_read_and_its_secrets_are_not_shown(saccade, clip, server):
    url = server.url.replace("://", "://me:hunter2@")
    shown = saccade.run("probe", f"{url}/clip.mkv?token=hunter2", "--json")
    assert '"frames":30' in shown
    refusal = saccade.run("probe", f"{url}/absent.mkv", status=1)
    assert "404" in refusal
    assert "hunter2" not in shown + refusal + saccade.run("probe", clip, url, status=2)


def test_a_missing_hardware_decoder_falls_back(saccade, clip):
    assert "no drm device" in saccade.ask("probe", clip, "--hwaccel", "drm")["warnings"][0]
    assert "choose from auto" in saccade.run("probe", clip, "--hwaccel", "magic", status=2)


def test_preview_writes_the_asked_moment(saccade, clip):
    assert saccade.ask("preview", clip, "--at", "1.5", "--line", "0,0.5,1,0.5")["time"] == 1.5
    assert saccade.ask("probe", "preview.png")["width"] == 1024
    assert "last frame" in saccade.ask("preview", clip, "--at", "1:00", "-o", "late.jpg")["warnings"][0]


@pytest.mark.slow
def test_a_silent_server_is_given_up_on(saccade, server):
    server.answer = lambda request: time.sleep(25)
    assert "no data for 20s" in saccade.run("probe", f"{server.url}/live", status=1)
