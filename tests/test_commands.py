"""What every command has in common, and those that are about the program itself."""

import json
import os
import re
import subprocess

import pytest
from conftest import BINARY
from tiny_models import write_colour_model
from traffic import COUNTED


def offers(saccade, *words):
    return saccade.run("complete", "--", *words).split()


def helps(saccade, *path):
    """Each command's path and its --help, the leaves last."""
    text = saccade.run(*path, "--help")
    yield path, text
    listed = text.partition("Commands:")[2].partition("Options:")[0]
    for name in re.findall(r"^  ([a-z-]+) ", listed, re.MULTILINE):
        yield from helps(saccade, *path, name)


def test_every_command_has_an_example_with_options_that_it_knows(saccade):
    commands = dict(helps(saccade))
    assert ("fleet", "library", "add") in commands
    for path, text in commands.items():
        options, _, examples = text.partition("Examples:")
        assert " ".join(["saccade", *path]) in examples, path
        if "Commands:" not in text and path != ("completion",):
            assert "--json" in options, path
            assert all(option in options for option in re.findall(r"--[a-z0-9-]+", examples)), path
            assert "--help" in saccade.run(*path, "--no-such-option", status=2)


def test_a_share_may_be_a_percentage(saccade, clip):
    assert saccade.ask("shots", clip, "--sensitivity", "90%") == saccade.ask("shots", clip, "--sensitivity", 0.9)
    assert "from 0.5 to 1" in saccade.run("count", clip, "--accuracy", "90", status=2)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("cout road.mp4", "'cout' is no command of 'saccade'; did you mean 'count'?"),
        ("road.mp4", "'road.mp4' is no command of 'saccade'; see 'saccade --help'"),
        ("library inf x", "'inf' is no command of 'saccade library'; did you mean 'info'?"),
        ("fleet library", "name a command; see 'saccade fleet library --help'"),
        ("count road.mp4 --lines=0,1,1,1", "'--lines' is no option of 'saccade count'; did you mean '--line'?"),
        ("count", "VIDEO is required; see 'saccade count --help'"),
        ("probe a rtsp://u:secret@cam/", "'rtsp://***@cam/' is one argument too many; see 'saccade probe --help'"),
    ],
)
def test_a_mistyped_command_line_says_what_was_likely_meant(saccade, words, said):
    assert saccade.run(*words.split(), status=2) == f"saccade: {said}\n"


def test_no_library_is_taken_from_the_working_directory(saccade, tmp_path):
    (tmp_path / "libm.so.6").write_text("not a library")
    assert saccade.run("--version").startswith("saccade ")


def test_help_is_a_command_too(saccade):
    assert saccade.run("help", "fleet", "status") == saccade.run("fleet", "status", "--help")


def test_adding_without_a_library_says_what_comes_first(saccade, tmp_path):
    assert "name its folder first" in saccade.run("add", tmp_path, status=1)


def test_shots_names_the_files_that_it_wrote(saccade, clip):
    said = saccade.run("shots", clip, "--csv", "s.csv", "--images", "keys")
    assert f"Wrote s.csv, keys/{clip.stem}-*\n" in said


def test_help_spells_out_choices_and_what_is_required(saccade):
    assert "--adapt predict|speed|profile" in saccade.run("count", "--help")
    assert "--size WxH (required)" in saccade.run("track", "--help")


def test_a_frame_rate_may_be_written_as_ffmpeg_does(saccade, tmp_path):
    rows = tmp_path / "det.txt"
    rows.write_text("".join(f"{frame},-1,{10 * frame},50,40,80,0.9\n" for frame in range(1, 20)))
    track = ("track", rows, "--size", "640x480", "--fps")
    assert saccade.ask(*track, "50/2") == saccade.ask(*track, "25 FPS") == saccade.ask(*track, 25)
    for wrong in ("1/0", "1/2/3", "fps", "-25/-1"):
        assert "30000/1001" in saccade.run(*track[:-1], f"--fps={wrong}", status=2)


def test_completion_offers_commands_options_and_values(saccade):
    assert offers(saccade, "co") == ["count", "completion"]
    assert offers(saccade, "fleet", "library", "s") == ["serve", "stop"]
    assert offers(saccade, "count", "road.mp4", "--an") == ["--annotate"]
    assert offers(saccade, "count", "--adapt", "") == ["predict", "speed", "profile"]
    assert "yolox-s" in offers(saccade, "count", "--model", "y") == offers(saccade, "models", "pull", "y")
    assert offers(saccade, "count", "") == offers(saccade, "count", "--annotate", "") == []


def test_bash_completes_with_the_printed_script():
    script = """saccade() { "$0" "$@"; }; source <(saccade completion bash)
    COMP_WORDS=(saccade shots --meth extra) COMP_CWORD=2; _saccade; echo "${COMPREPLY[@]}" """
    assert subprocess.check_output(["bash", "-c", script, BINARY], text=True) == "--method\n"


def test_the_doctor_finds_what_is_there_and_says_what_is_missing(saccade, tmp_path):
    (tmp_path / "models/mine").mkdir(parents=True)
    write_colour_model(tmp_path / "models/mine/model.onnx")
    saccade.env |= {"SACCADE_MODELS": str(tmp_path / "models"), "TESSDATA_PREFIX": str(tmp_path)}
    found = saccade.ask("doctor")
    assert f"saccade {found['version']}\n" == saccade.run("--version")
    assert found["runtimes"]["onnxruntime"] == "onnxruntime f32" and "h264" in found["decoders"]
    assert found["models"] == ["saccade-nano", "mine"] and found["runtimes"]["tesseract"] is None
    assert any("Tesseract" in warning for warning in found["warnings"])


@pytest.mark.skipif("SACCADE_BINARY" in os.environ, reason="only the release build has it beside the program")
def test_the_demos_small_program_counts_as_the_whole_one_does(saccade, road):
    command = [BINARY.with_name("saccade-count"), "count", road, *COUNTED, "--json"]
    small = subprocess.run(command, env=saccade.env, capture_output=True, check=True)
    assert json.loads(small.stdout)["lines"] == saccade.ask("count", road, *COUNTED)["lines"]
