"""The library and the files that it points to: changes on the disk, bad files, odd names, and moving aside."""

import os
import shutil
import struct
import zlib

import pytest
from footage import LESSER, counts


def snapshot(folder):
    return {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in folder.rglob("*") if file.is_file()}


def test_adding_again_takes_only_what_is_new_and_changes_no_original(collection, saccade):
    first = collection.make("a.mp4", 1)
    assert counts(collection.add()) == {"added": 1}
    second, twin = collection.make("deep/er/b.mp4", 2), collection.make("twin.mp4", 1)
    before = snapshot(collection.videos)
    assert counts(saccade.ask("add", "library")) == {"added": 1, "duplicates": 1, "unchanged": 1}
    assert counts(collection.add()) == {"unchanged": 3}
    assert (collection.found(second), collection.groups()) == ([second], [[first, twin]])
    assert collection.ask("check")["ok"]
    assert snapshot(collection.videos) == before


def test_a_moved_file_and_a_renamed_folder_keep_their_tags(collection):
    loose, _ = collection.make("a.mp4", 1), collection.make("trip/b.mp4", 2)
    collection.add("--tag", "kept")
    trip = (collection.videos / "trip").rename(collection.videos / "holiday")
    loose = loose.rename(trip / "c.mp4")
    assert counts(collection.add()) == {"moved": 2}
    assert sorted(collection.found("--tag", "kept")) == [trip / "b.mp4", loose]
    assert (collection.found(collection.query(1)), collection.groups()) == ([loose], [])

    films = collection.videos.rename(collection.root / "films")
    assert counts(collection.saccade.ask("add", "library", films)) == {"moved": 2}
    assert collection.found(collection.query(1)) == [films / "holiday/c.mp4"]
    assert collection.ask("info")["files"] == 2


def test_a_changed_file_is_noticed_and_read_again(collection):
    video, copy = collection.make("a.mp4", 1), collection.make("b.mp4", 1, LESSER)
    collection.add()
    collection.make("a.mp4", 2)
    assert "a.mp4: has changed" in collection.search(collection.query(1))["warnings"][0]
    assert (collection.ask("check")["changed"], collection.groups()) == ([str(video)], [])
    assert counts(collection.add()) == {"added": 1, "changed": 1, "unchanged": 1}
    assert (collection.found(collection.query(1)), collection.found(collection.query(2))) == ([copy], [video])


def test_a_vanished_file_is_not_offered_and_may_come_back(collection):
    video, _ = collection.make("a.mp4", 1), collection.make("b.mp4", 2)
    collection.add()
    away = video.rename(collection.root / "away.mp4")
    assert counts(collection.add()) == {"unchanged": 1, "vanished": 1}
    assert (collection.found(away), collection.ask("check")["vanished"]) == ([], [str(video)])
    away.rename(video)
    collection.add()
    assert collection.found(video) == [video]
    video.unlink()
    assert collection.ask("remove", "--missing")["removed"] == 1
    assert collection.ask("info")["files"] == 1


@pytest.mark.parametrize("mount_point_stays", [True, False])
def test_files_on_an_unplugged_drive_are_offline_and_still_found(collection, saccade, mount_point_stays):
    video = collection.make("a.mp4", 1)
    collection.add()
    drive = collection.videos.rename(collection.root / "unplugged")
    if mount_point_stays:
        collection.videos.mkdir()
    assert counts(saccade.ask("add", "library")) == {"offline": 1}
    assert collection.ask("remove", "--missing")["removed"] == 0
    [match] = collection.search(collection.query(1))["matches"]
    assert (match["path"], match["state"]) == (str(video), "offline")
    drive.replace(collection.videos)
    assert counts(collection.add()) == {"unchanged": 1}


def test_bad_files_do_not_stop_the_rest(collection, saccade):
    good = collection.make("m.mp4", 1)
    bad = {"a.mp4": b"", "b.jpg": b"not a picture", "z.mp4": good.read_bytes()[:3000]}
    for name, content in bad.items():
        (collection.videos / name).write_bytes(content)
    (collection.videos / "notes.txt").write_text("passed over")
    os.mkfifo(collection.videos / "pipe.mp4")
    report = collection.add()
    assert counts(report) == {"added": 1, "failed": 4}
    assert all(any(name in warning for warning in report["warnings"]) for name in [*bad, "pipe.mp4"])
    assert collection.found(collection.query(1)) == [good]
    assert "a.mp4" in saccade.run("add", "library", "videos/a.mp4", status=1)
    assert "b.jpg" in saccade.run("search", "library", "videos/b.jpg", status=1)


def test_the_intact_part_of_a_damaged_video_is_added(collection):
    video = collection.make("cut.mkv", 1, shots=4)
    os.truncate(video, video.stat().st_size * 2 // 3)
    report = collection.add()
    assert counts(report) == {"added": 1} and "cut.mkv" in report["warnings"][0]
    assert collection.found(collection.query(1)) == [video]


def test_an_oversized_picture_is_refused_by_its_header(collection, saccade):
    def chunk(kind, content):
        return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))

    side = 16_000
    collection.make("good.png", 1)
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(bytes(side * (1 + side // 8)), 1))
    (collection.videos / "vast.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b""))
    report = collection.add()
    assert counts(report) == {"added": 1, "failed": 1}
    for message in (report["warnings"][0], saccade.run("search", "library", "videos/vast.png", status=1)):
        assert "vast.png" in message and "megapixels" in message


def test_odd_names_survive_adding_moving_aside_and_coming_back(collection, saccade):
    best = collection.make("best.mp4", 1)
    names = [os.fsdecode(b"caf\xe9.mp4"), "two\nlines.mp4", "-rf.mp4", "100%d 'a' \"b\".mp4", "concat:a|b.mp4"]
    for name in names:
        collection.make(name, 1, LESSER)
    before = snapshot(collection.videos)
    report = collection.add()
    assert (report["added"] + report["duplicates"], report["warnings"]) == (6, [])
    assert counts(collection.add()) == {"unchanged": 6}
    assert {path.name for path in collection.found(best)} >= set(names[1:])
    assert "two\nlines" not in saccade.run("dupes", "library")
    assert len(collection.dupes("--move-aside", "--choose", best)["moved"]) == 5
    assert list(collection.videos.glob("*.mp4")) == [best]
    collection.dupes("--undo")
    assert snapshot(collection.videos) == before


@pytest.mark.parametrize("name", ["-rf.mp4", "concat:a|b.mp4", "shot%d.png"])
def test_an_odd_name_can_be_typed(collection, saccade, name):
    file = collection.make(f"../{name}", 1)
    saccade.run("add", "library", "--", name)
    assert name in saccade.run("search", "library", "--", name)
    assert collection.found(file) == [file]


def test_a_link_is_no_duplicate_of_its_target(collection):
    video, outside = collection.make("a.mp4", 1), collection.make("../outside/b.mp4", 2)
    (collection.videos / "link.mp4").symlink_to(video)
    (collection.videos / "loop").symlink_to(collection.videos)
    (collection.videos / "up").symlink_to(collection.root)
    (collection.videos / "more").symlink_to(outside.parent)
    (collection.videos / "dangling.mp4").symlink_to("nowhere.mp4")
    assert counts(collection.add()) == {"added": 2, "failed": 1}
    assert (collection.groups(), collection.found(outside)) == ([], [outside])


def test_a_hard_link_gains_no_space(collection):
    os.link(collection.make("a.mp4", 1), collection.videos / "b.mp4")
    assert counts(collection.add()) == {"added": 1, "duplicates": 1}
    assert collection.dupes()["spare_bytes"] == 0


def test_duplicates_are_moved_aside_only_on_request_and_come_back(collection):
    best, twin = collection.make("a.mp4", 1), collection.make("sub/a.mp4", 1)
    collection.add()
    before = snapshot(collection.videos)
    assert collection.groups() == [[best, twin]] and snapshot(collection.videos) == before
    aside = collection.videos / ".saccade-aside/sub/a.mp4"
    assert collection.dupes("--move-aside")["moved"] == [{"from": str(twin), "to": str(aside)}]
    assert snapshot(collection.videos) == {best: before[best], aside: before[twin]}
    assert (collection.add()["added"], collection.groups()) == (0, [])

    assert collection.dupes("--undo")["restored"] == [{"from": str(aside), "to": str(twin)}]
    assert snapshot(collection.videos) == before and not (collection.videos / ".saccade-aside").exists()
    assert collection.groups() == [[best, twin]]


def test_undo_overwrites_nothing_and_can_be_tried_again(collection):
    _, twin = collection.make("a.mp4", 1), collection.make("bb.mp4", 1)
    content = twin.read_bytes()
    collection.add()
    collection.dupes("--move-aside")
    twin.write_text("newcomer")
    answer = collection.dupes("--undo")
    assert (answer["restored"], twin.read_text()) == ([], "newcomer") and "b.mp4" in answer["warnings"][0]
    twin.unlink()
    collection.dupes("--undo")
    assert twin.read_bytes() == content


@pytest.mark.parametrize("mishap", [os.remove, lambda file: os.truncate(file, 100)], ids=["deleted", "overwritten"])
def test_the_last_good_copy_is_never_moved_aside(collection, mishap):
    best, twin = collection.make("a.mp4", 1), collection.make("bb.mp4", 1)
    collection.add()
    mishap(best)
    assert collection.dupes("--move-aside")["moved"] == [] and twin.exists()


def test_a_file_that_became_a_link_to_its_copy_does_not_displace_it(collection):
    first, second = collection.make("a.mp4", 1), collection.videos / "bb.mp4"
    shutil.copy2(first, second)
    collection.add()
    first.unlink()
    first.symlink_to(second)
    collection.dupes("--move-aside")
    assert second.exists()
