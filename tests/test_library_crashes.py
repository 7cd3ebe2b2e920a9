"""The library when things go wrong around it: other writers, kills, a damaged index and a full disk."""

import contextlib
import itertools
import json
import random
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import Saccade
from footage import Collection, counts, write_slides

SLIDES = 12


def slides(collection, seed, margin=0):
    return write_slides(collection.videos / f"{seed}_{margin}.y4m", seed, SLIDES, margin)


def finish(process):
    out, err = process.communicate(timeout=300)
    assert process.returncode == 0, err
    return json.loads(out)


def assert_sound(collection):
    report = collection.ask("check")
    assert (report["ok"], report["mended"], report["faults"]) == (True, [], [])


def test_two_writers_that_add_copies_of_each_other_make_one_group_of_each(collection, saccade):
    pairs = [[slides(collection, seed), slides(collection, seed, margin=4)] for seed in range(8)]
    writers = [saccade.start("add", "library", *side, "--json") for side in zip(*pairs, strict=True)]
    assert [report["added"] + report["duplicates"] for report in map(finish, writers)] == [8, 8]
    assert collection.groups() == pairs
    assert_sound(collection)


def test_two_writers_that_add_one_folder_store_each_file_once(collection, saccade):
    for seed in range(8):
        slides(collection, seed)
    writers = [saccade.start("add", "library", "videos", "--json") for _ in range(2)]
    assert sum(report["added"] for report in map(finish, writers)) == 8
    info = collection.ask("info")
    assert (info["files"], info["videos"], collection.groups()) == (8, 8, [])


def test_searching_while_adding(collection, saccade):
    first = slides(collection, 0)
    collection.add()
    for seed in range(1, 20):
        slides(collection, seed)
    with saccade.start("add", "library", "--json") as writer:
        while writer.poll() is None:
            assert (collection.found(first), collection.groups()) == ([first], [])
        assert counts(finish(writer)) == {"added": 19, "unchanged": 1}


def test_an_interrupted_add_is_finished_by_the_next(collection, saccade):
    first = slides(collection, 0)
    collection.add()
    videos = [first, *(slides(collection, seed) for seed in range(1, 30))]
    with saccade.start("add", "library") as writer:
        while writer.poll() is None and collection.ask("info")["files"] == 1:
            pass
        writer.send_signal(signal.SIGINT)
        writer.communicate(timeout=300)
    assert_sound(collection)
    report = collection.add()
    assert report["added"] + report["unchanged"] == len(videos)
    assert collection.found(videos[-1]) == videos[-1:]


class Ordeal:
    """Adds that are killed, and what must hold afterwards."""

    def __init__(self, collection):
        self.collection = collection
        self.chance = random.Random(1)
        self.seeds = itertools.count(1000)
        self.pairs, self.acknowledged = [], []

    def start_adding(self):
        """A new video and its copy, and whatever the killed adds before it left undone."""
        seed = next(self.seeds)
        self.pairs.append([slides(self.collection, seed), slides(self.collection, seed, margin=4)])
        passes = self.chance.choice(["auto", "both"])
        return self.collection.saccade.start("add", "library", "videos", "--passes", passes, "--json")

    def add_in_peace(self):
        """Gives the time taken, over which to spread the kills."""
        writer, start = self.start_adding(), time.monotonic()
        finish(writer)
        self.acknowledged = list(self.pairs)
        return time.monotonic() - start

    def kill_an_add(self, within, or_when=lambda: False):
        """False if it finished first."""
        with self.start_adding() as writer:
            moment = time.monotonic() + self.chance.uniform(0, within)
            while writer.poll() is None and time.monotonic() < moment and not or_when():
                time.sleep(0.001)
            writer.kill()
            _, errors = writer.communicate()
        assert writer.returncode in (0, -signal.SIGKILL), errors
        if writer.returncode == 0:
            self.acknowledged = list(self.pairs)
        self.assert_found(self.chance.choice(self.acknowledged))
        return writer.returncode != 0

    def assert_found(self, pair):
        assert sorted(self.collection.found(pair[0])) == pair

    def assert_nothing_is_lost(self):
        assert_sound(self.collection)
        groups = self.collection.groups()
        assert [pair for pair in self.acknowledged if pair not in groups] == []

    def assert_an_add_completes_it(self):
        self.add_in_peace()
        assert self.collection.groups() == sorted(self.pairs)
        assert self.collection.ask("info")["pending"] == 0
        for pair in self.pairs:
            self.assert_found(pair)
        assert_sound(self.collection)


def test_a_few_kills_lose_nothing(collection):
    ordeal = Ordeal(collection)
    usual = ordeal.add_in_peace()
    kills = 0
    while kills < 5:
        kills += ordeal.kill_an_add(within=usual)
    ordeal.assert_nothing_is_lost()
    ordeal.assert_an_add_completes_it()


def test_a_kill_during_the_first_add_leaves_a_usable_folder(collection, saccade):
    video = slides(collection, 0)
    for sign in (collection.library, collection.database, collection.library / "library.db-wal"):
        shutil.rmtree(collection.library, ignore_errors=True)
        with saccade.start("add", "library", "videos") as writer:
            while writer.poll() is None and not sign.exists():
                pass
            writer.kill()
        collection.add()
        assert collection.found(video) == [video]


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    """A library with enough keyframes to have a base index, which is worth making only once."""
    collection = Collection(Saccade(tmp_path_factory.mktemp("crowd")))
    for seed in range(84):
        write_slides(collection.videos / f"{seed}.y4m", seed, 100)
    collection.add()
    assert collection.ask("info")["in_base_index"] > 0
    yield collection
    shutil.rmtree(collection.root)


@pytest.fixture
def crowded(crowd, collection):
    shutil.copytree(crowd.library, collection.library)
    return collection


def scramble(file, start, length):
    with file.open("r+b") as opened:
        opened.seek(start)
        opened.write(random.Random(1).randbytes(length))


DAMAGES = {
    "lost": Path.unlink,
    "emptied": lambda index: index.write_bytes(b""),
    "cut_short": lambda index: index.write_bytes(index.read_bytes()[:-100_000]),
    "head_scrambled": lambda index: scramble(index, 200, 4096),
    "lists_scrambled": lambda index: scramble(index, index.stat().st_size - 200_000, 200_000),
}


@pytest.mark.slow
@pytest.mark.parametrize("damage", DAMAGES)
def test_a_lost_or_damaged_index_changes_no_answer_and_is_rebuilt(crowd, crowded, damage):
    videos = sorted(crowd.videos.iterdir())[::30]
    DAMAGES[damage](crowded.index)
    assert [crowded.found(video) for video in videos] == [[video] for video in videos]
    report = crowded.ask("check")
    assert report["ok"] and len(report["mended"]) == (damage != "lost")
    info = crowded.ask("info")
    assert info["in_base_index"] == info["keyframes"]
    assert [crowded.found(video) for video in videos] == [[video] for video in videos]
    assert_sound(crowded)


@pytest.mark.slow
def test_searching_while_an_add_rebuilds_the_index(crowd, crowded, saccade):
    video = crowd.videos / "0.y4m"
    crowded.index.unlink()
    slides(crowded, 1000)
    with saccade.start("add", "library", "videos", "--json") as writer:
        while writer.poll() is None:
            assert crowded.found(video) == [video]
        assert finish(writer)["warnings"] == []
    assert crowded.ask("info")["in_base_index"] > 0


@pytest.mark.slow
def test_200_kills_while_adding_and_merging_lose_nothing(crowd, crowded):
    ordeal = Ordeal(crowded)
    draft = crowded.index.with_name("keyframes.index.draft")

    def kill(times, within, before=lambda: None, or_when=lambda: False):
        for _ in range(times // 10):
            kills = 0
            while kills < 10:
                before()
                kills += ordeal.kill_an_add(within, or_when)
            ordeal.assert_nothing_is_lost()
            ordeal.add_in_peace()

    def fall_behind():
        """As if each merge since the first had been killed, so that one is due."""
        shutil.copyfile(crowd.index, crowded.index)
        draft.unlink(missing_ok=True)

    def lose_index():
        crowded.index.unlink(missing_ok=True)

    kill(120, within=2 * ordeal.add_in_peace())
    fall_behind()
    stale = crowded.ask("info")["in_base_index"]
    merging = ordeal.add_in_peace()
    assert crowded.ask("info")["in_base_index"] > stale
    kill(40, within=merging, before=fall_behind)
    kill(20, within=1000, before=fall_behind, or_when=draft.exists)
    lose_index()
    kill(20, within=ordeal.add_in_peace(), before=lose_index)
    ordeal.assert_an_add_completes_it()
    assert crowded.found(crowd.videos / "0.y4m") == [crowd.videos / "0.y4m"]


@pytest.fixture
def small_disk(collection, saccade):
    """Puts the library on a file system of 16 MB that only Saccade sees, and gives our own way into it."""
    collection.library.mkdir()
    script = 'mount -t tmpfs -o size=16m tmpfs "$0" && echo mounted && read -r _'
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        pytest.skip("needs unshare and nsenter")
    with subprocess.Popen(
        ["unshare", "-rm", "sh", "-c", script, collection.library], cwd=saccade.folder, **pipes
    ) as holder:
        if not holder.stdout.readline():
            pytest.skip("mount namespaces are not allowed here")
        saccade.launcher = ["nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials", "--wd"]
        yield Path(f"/proc/{holder.pid}/root{collection.library}")


def fill(disk, but):
    filler = disk / ".filler"
    filler.write_bytes(bytes(shutil.disk_usage(disk).free - but))
    return filler


@pytest.mark.slow
@pytest.mark.parametrize("room", [0, 100_000, 1_000_000])
def test_a_full_disk_loses_nothing(collection, saccade, small_disk, room):
    first = slides(collection, 0)
    collection.add()
    later = [write_slides(collection.videos / f"long_{seed}.y4m", seed, 100) for seed in range(25)]
    filler = fill(small_disk, but=room)
    message = saccade.run("add", "library", status=1)
    assert "library" in message and ("full" in message or "No space" in message)

    with contextlib.suppress(OSError), filler.open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))
    assert (collection.found(first), collection.groups()) == ([first], [])
    assert_sound(collection)

    filler.unlink()
    report = collection.add()
    assert report["added"] + report["unchanged"] == 1 + len(later)
    assert [collection.found(video) for video in later[::6]] == [[video] for video in later[::6]]
    assert_sound(collection)


@pytest.mark.slow
def test_a_disk_too_full_for_the_index_only_slows_searches(crowd, collection, small_disk):
    shutil.copyfile(crowd.database, small_disk / "library.db")
    video = slides(collection, 1000)
    filler = fill(small_disk, but=crowd.index.stat().st_size // 2)
    [warning] = collection.add()["warnings"]
    assert "keyframes.index" in warning and "No space" in warning
    assert collection.found(video) == [video]
    filler.unlink()
    assert collection.add()["warnings"] == []
    assert collection.ask("info")["in_base_index"] > 0
