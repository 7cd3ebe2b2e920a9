"""No command loses a file, and no name reaches JSON or a terminal in a harmful form."""

import json
import os
import pty
import re
import shutil
import subprocess

import pytest
from conftest import BINARY
from xray import dicom, sequence

HOSTILE = b"a\x1b]0;x\x07\xc2\x9b\x9b\r\nforged\x7f.mkv"
CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]|^forged", re.MULTILINE)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and ".cache" not in path.parts}


def shell(saccade, line):
    return subprocess.run(["bash", "-c", line, BINARY], cwd=saccade.folder, env=saccade.env, capture_output=True)


def name_in(text):
    """The recipe of docs/outputs.md."""
    return re.sub(rb"\xef\xbf\xbd([89A-F][0-9A-F])", lambda found: bytes.fromhex(found[1].decode()), text.encode())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("count --mot *.mkv", "holds a video"),
        ("count --annotate a.mp4 b.mp4", "wildcard"),
        ("count clip.mkv --events {name}.csv", "not written by Saccade"),
        ("count clip.mkv --timeline saccade.yaml", "holds settings"),
        ("count clip.mkv --predictor p.json --perfetto p.json", "holds a predictor"),
        ("pose clip.mkv --keypoints p.json", "holds a predictor"),
        ("pose clip.mkv --keypoints clip.info.json", "sidecar"),
        ("track --fps 5 --size 9x9 --mot det?.txt", "wildcard"),
        ("track det1.txt --fps 5 --size 9x9 --mot /dev/stdin <det1.txt", "is an input"),
        ("shots clip.mkv --csv /dev/stdout >>clip.mkv", "is an input"),
        ("shots clip.mkv --csv /dev/fd/7", "not open"),
        ("shots clip.mkv --csv new.csv --images .", "clip-002.jpg"),
        ("shots clip.mkv --csv new.csv --clips .", "clip-003.mp4: is a link"),
        ("shots clip.mkv --chapters clip.vtt", "holds subtitles"),
        ("shots clip.mkv zz.mkv --csv one.csv", "two outputs"),
        ("preview clip.mkv", "preview.png"),
        ("enhance clip.mkv", "enhanced.png"),
        ("train clip.mkv", "predictor.json"),
        ("serve --trace saccade.yaml", "is an input"),
        ("serve --trace a.mp4", "holds a video"),
        ("fleet train clip.mkv --hold-out zz.mkv -o .", "heads.jsonl"),
    ],
)
def test_a_refusal_comes_first_and_changes_nothing(saccade, clip, ffmpeg, tmp_path, line, cause):
    shutil.copy(clip, tmp_path / "zz.mkv")
    shutil.copy(ffmpeg("-i", clip, "-c", "copy", "a.mp4"), tmp_path / "b.mp4")
    for name in ["preview.png", "enhanced.png", "clip-002.jpg"]:
        (tmp_path / name).write_bytes(b"\x89PNG theirs")
    texts = {"clip.csv": "a,b", "saccade.yaml": "version: 1", "clip.info.json": "{}", "heads.jsonl": "{}"}
    texts |= dict.fromkeys(["p.json", "predictor.json"], '{"format": "saccade-predictor"}')
    texts |= dict.fromkeys(["det1.txt", "det2.txt"], "1,-1,1,1,2,2,0.9")
    for name, text in {**texts, "clip.vtt": "WEBVTT\n\n00:00.000 --> 00:01.000\nHello"}.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "clip-003.mp4").symlink_to("nowhere")
    before = contents(tmp_path)
    done = shell(saccade, f'timeout 20 "$0" {line}')
    assert (done.returncode, cause in done.stderr.decode()) == (2, True), done.stderr
    assert contents(tmp_path) == before


@pytest.mark.parametrize("redirection", ["/dev/stdout >>log", "/dev/fd/4 4>>log", "/dev/stderr 2>>log", "log >>log"])
def test_an_open_file_is_added_to(saccade, clip, tmp_path, redirection):
    (tmp_path / "log").write_text("old\n")
    assert shell(saccade, f'"$0" shots clip.mkv --csv {redirection}').returncode == 0
    assert (tmp_path / "log").read_text().startswith("old\nScene Number")


def test_a_table_and_the_summary_share_standard_output(saccade, clip, tmp_path):
    shell(saccade, '"$0" shots clip.mkv --csv /dev/stdout >log')
    assert re.match(r"Scene Number.*\n1,1,.*\nclip.mkv: 1 shot", (tmp_path / "log").read_text())


def test_a_command_can_be_run_again_until_its_output_is_edited(saccade, clip, tmp_path):
    dicom(sequence()).save_as(tmp_path / "run.dcm", enforce_file_format=True)
    lists = ["--csv", "{name}.list", "--edl", "a.edl", "--otio", "a.otio", "--chapters", "a.vtt", "--html", "a.html"]
    for command, output in [
        (["preview", clip], "preview.png"),
        (["enhance", "run.dcm"], "enhanced.png"),
        (["shots", clip, "--images", ".", "--clips", ".", "--perfetto", "t.json", *lists], "clip-001.mp4"),
    ]:
        saccade.run(*command)
        (tmp_path / output).chmod(0o640)
        saccade.run(*command)
        assert (tmp_path / output).stat().st_mode & 0o777 == 0o640
        with (tmp_path / output).open("ab") as file:
            file.write(b"edited")
        assert "has changed" in saccade.run(*command, status=2)
    saccade.run("preview", clip, "-o", "preview.png")
    assert not (tmp_path / "preview.png").read_bytes().endswith(b"edited")


def test_a_librarys_files_are_inputs(saccade, clip, tmp_path):
    saccade.run("add", "lib", clip)
    os.link(tmp_path / "lib/library.db", tmp_path / "linked.csv")
    for name in ["lib/library.db", "lib/../lib/library.db-wal", "linked.csv", "clip.mkv"]:
        assert name in saccade.run("dupes", "lib", "--csv", name, status=2)
    assert saccade.ask("library", "check", "lib")["ok"]


def test_names_can_be_recovered_from_json(saccade, clip, tmp_path):
    names = [b"B\xe4r.mkv", b"B\xf6r.mkv", "B\ufffdE4r.mkv".encode(), "Bär.mkv".encode(), HOSTILE]
    for name in names:
        shutil.copy(clip, tmp_path / os.fsdecode(name))
    text = saccade.run("shots", *names, "--json")
    assert [name_in(video["video"]) for video in json.loads(text)["videos"]] == names
    assert not CONTROLS.search(text)
    saccade.run("add", "lib", *names)
    matches = saccade.ask("search", "lib", clip)["matches"]
    assert {os.path.basename(name_in(match["path"])) for match in matches} == set(names)


def test_control_characters_do_not_reach_the_terminal(saccade, clip, tmp_path):
    shutil.copy(clip, tmp_path / os.fsdecode(HOSTILE))
    (tmp_path / os.fsdecode(b"bad" + HOSTILE)).write_text("no video")
    (tmp_path / os.fsdecode(HOSTILE + b".json")).write_text(json.dumps({"title": "\x9b2J", "tags": ["\x1b[2J"]}))
    for command in [
        ["shots", HOSTILE, "--csv", "{name}.csv", "--images", "stills"],
        ["shots", HOSTILE, "--edl", "/dev/stdout"],
        ["shots", "."],
        ["probe", HOSTILE],
        ["probe", b"absent" + HOSTILE],
        ["preview", HOSTILE, "-o", HOSTILE + b".png"],
        ["add", "lib", HOSTILE, b"bad" + HOSTILE, clip],
        ["library", "info", "lib", HOSTILE],
        ["search", "lib", clip],
        ["dupes", "lib"],
    ]:
        ours, theirs = pty.openpty()
        env = saccade.env | {"TERM": "xterm"}
        subprocess.run([BINARY, *command], cwd=tmp_path, env=env, stdout=theirs, stderr=theirs, timeout=60)
        os.close(theirs)
        shown = os.read(ours, 1 << 16).decode()
        os.close(ours)
        assert "\\x1b" in shown
        assert not CONTROLS.search(re.sub("\r\x1b\\[K|\r+\n", "\n", shown)), shown
