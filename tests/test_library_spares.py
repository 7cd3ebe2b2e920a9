"""Which duplicates `dupes --move-aside` may move: only those of which a file that stays provably has everything."""

import os
import re
import shutil
import struct
from pathlib import Path

import pytest
from footage import LESSER, stretch

SPEECH = "sine=300,volume='lt(mod(t,1.7),0.9)':eval=frame"
OTHER_SPEECH = "sine=300,volume='lt(mod(t,0.7),0.2)':eval=frame"
FINE_DETAIL = "noise=alls=30:all_seed=1"


def moved(collection, *options):
    collection.add()
    return sorted(Path(move["from"]).name for move in collection.dupes("--move-aside", *options)["moved"])


def left_for_review(collection):
    """The kept file's name, and all that is said of the only other, once nothing has been moved."""
    assert moved(collection) == []
    [group] = collection.dupes()["groups"]
    kept, other = group["files"]
    assert (kept["action"], other["action"], group["safe_bytes"]) == ("keep", "review", 0)
    return Path(kept["path"]).name, "; ".join(other["obstacles"] + other["differences"])


def aged(file):
    """Of equal files the oldest is kept, so this makes one the likelier to be."""
    os.utime(file, (1e9, 1e9))
    return file


def with_segment(jpeg, name, marker, body):
    content = jpeg.read_bytes()
    (copy := jpeg.with_name(name)).write_bytes(
        content[:2] + struct.pack(">HH", marker, len(body) + 2) + body + content[2:]
    )
    return copy


def exif_with_date():
    def directory(*entry):
        return struct.pack("<HHHIII", 1, *entry, 0)

    return (
        b"Exif\0\0II*\0\x08\0\0\0"
        + directory(0x8769, 4, 1, 26)
        + directory(0x9003, 2, 20, 44)
        + b"2001:02:03 04:05:06\0"
    )


@pytest.fixture
def dub(collection, ffmpeg):
    def make(name, *sounds, edit="null", options=()):
        inputs = [word for sound in sounds for word in ("-f", "lavfi", "-t", 8, "-i", sound)]
        tracks = [word for number in range(len(sounds) + 1) for word in ("-map", number)]
        collection.videos.mkdir(exist_ok=True)
        return ffmpeg(
            "-i", collection.query(1, edit), *inputs, *tracks, "-c:v", "copy", "-c:a", "aac", *options, f"videos/{name}"
        )

    return make


def test_identical_files_are_said_to_be_and_one_stays(collection, saccade):
    first = aged(collection.make("first.mp4", 1))
    twin = collection.make("deep/twin.mp4", 1)
    collection.add()
    [group] = collection.dupes()["groups"]
    assert (group["identical"], group["safe_bytes"]) == (True, twin.stat().st_size)
    assert [(file["action"], file["same_bytes_as"]) for file in group["files"]] == [
        ("keep", None),
        ("spare", str(first)),
    ]
    assert "1 identical in bytes" in saccade.run("dupes", "library")
    assert moved(collection) == ["twin.mp4"]


def test_a_smaller_copy_stays_until_a_file_is_chosen(collection, saccade):
    best, lesser = collection.make("a.mp4", 1, FINE_DETAIL), collection.make("b.mp4", 1, f"{FINE_DETAIL},{LESSER}")
    assert left_for_review(collection) == ("a.mp4", "has fewer pixels")
    collection.make("other.mp4", 2)
    collection.make("other twin.mp4", 2)
    assert "chosen too" in saccade.run("dupes", "library", "--move-aside", "--choose", best, lesser, status=2)
    assert "in no group" in saccade.run("dupes", "library", "--move-aside", "--choose", "absent.mp4", status=1)
    assert moved(collection, "--choose", lesser) == ["a.mp4"]


def test_the_twin_of_a_lesser_copy_is_spare(collection):
    collection.make("a.mp4", 1)
    aged(collection.make("b.mp4", 1, LESSER))
    collection.make("c.mp4", 1, LESSER)
    assert moved(collection) == ["c.mp4"]


def test_a_master_is_kept_before_its_enlargement(collection):
    collection.make("master.mp4", 1, FINE_DETAIL)
    aged(collection.make("large.mp4", 1, f"{FINE_DETAIL},scale=320:240"))
    assert left_for_review(collection) == ("master.mp4", "has more pixels, but seems to be an enlargement")
    collection.make("soft.mp4", 1, f"{FINE_DETAIL},gblur=1")
    collection.add()
    assert collection.dupes()["groups"][0]["keep"] != str(collection.videos / "large.mp4")


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        ("hflip", "mirror image"),
        ("drawbox=120:4:30:14:white:fill", "has a watermark at the top right"),
        (stretch(0, 30), "2.0 s shorter"),
    ],
)
def test_an_edited_copy_displaces_nothing(collection, edit, said):
    aged(collection.make("original.mp4", 1, shots=8))
    collection.make("edited.mp4", 1, edit, shots=8)
    kept, differences = left_for_review(collection)
    assert kept == "original.mp4" and said in differences


@pytest.mark.parametrize("seconds", [1.6, 4])
def test_a_second_cut_stays_and_alone_holds_its_new_shot(collection, ffmpeg, seconds):
    first, shot = aged(collection.make("v1.mp4", 1, shots=16)), collection.make("shot.mp4", 2, stretch(0, seconds))
    laid_over = "[1]setpts=PTS+24/TB[new];[0][new]overlay=enable='gte(t,24)':eof_action=pass"
    second = ffmpeg("-i", first, "-i", shot, "-filter_complex", laid_over, "-c:v", "mpeg4", "-q:v", 3, "videos/v2.mp4")
    kept, differences = left_for_review(collection)
    assert kept == "v1.mp4" and re.search("footage of its own at 0:2[34] to 0:2[5-8]$", differences)
    assert [(pair["path"], pair["part"]) for pair in collection.dupes()["contains"]] == [(str(second), str(shot))]
    assert first not in collection.found(shot)


def test_a_tiff_of_three_pages_is_kept_before_a_picture_of_its_first(collection, ffmpeg):
    page = aged(collection.make("page.jpg", 1))
    tiff = ffmpeg("-i", page, "-pix_fmt", "gray", "-compression_algo", "raw", "videos/scan.tif")
    content = tiff.read_bytes()
    start = struct.unpack_from("<I", content, 4)[0]
    entries = content[start : start + 2 + 12 * struct.unpack_from("<H", content, start)[0]]
    later = [len(content), len(content) + len(entries) + 4, len(content) + 2 * (len(entries) + 4), 0]
    pages = b"".join(entries + struct.pack("<I", offset) for offset in later[1:])
    tiff.write_bytes(content[:4] + struct.pack("<I", later[0]) + content[8:] + pages)
    assert left_for_review(collection)[0] == "scan.tif"
    assert "has 3 pages" in collection.dupes("--move-aside", "--choose", page)["groups"][0]["files"][1]["differences"]


def test_a_stripped_photo_is_spare_beside_its_original(collection):
    stripped = aged(collection.make("stripped.jpg", 1))
    with_segment(stripped, "original.jpg", 0xFFE1, exif_with_date())
    assert moved(collection) == ["stripped.jpg"]


def test_photos_that_each_have_metadata_of_their_own_both_stay(collection):
    plain = collection.make("plain.jpg", 1)
    with_segment(plain, "dated.jpg", 0xFFE1, exif_with_date())
    aged(with_segment(plain, "captioned.jpg", 0xFFFE, b"Grandmother at the lake"))
    plain.unlink()
    assert left_for_review(collection) == ("dated.jpg", "has what the kept file lacks: comment")


def test_a_motion_photo_is_kept_before_its_still(collection):
    still = aged(collection.make("still.jpg", 1))
    still.with_name("motion.jpg").write_bytes(still.read_bytes() + collection.query(1).read_bytes())
    assert moved(collection) == ["still.jpg"]


def test_a_png_that_is_only_packed_otherwise_is_spare(collection, ffmpeg):
    first = aged(collection.make("a.png", 1))
    ffmpeg("-i", first, "-pix_fmt", "rgb24", "-compression_level", 1, "videos/b.png")
    ffmpeg("-i", first, "-vf", "geq='p(X,Y)+eq(X,9)*eq(Y,9)'", "videos/c.png")
    assert moved(collection) == ["b.png"]


def test_a_remux_is_spare_only_beside_one_with_all_its_tracks_and_tags(collection, dub, ffmpeg):
    both = dub("both.mp4", SPEECH, OTHER_SPEECH)
    aged(ffmpeg("-i", both, "-map", "0:v", "-map", "0:a:0", "-c", "copy", "videos/one.mkv"))
    ffmpeg("-i", both, "-an", "-c", "copy", "-metadata", "title=Holiday", "videos/titled.mkv")
    ffmpeg("-i", both, "-itsoffset", 0.3, "-i", both, "-map", "0:v", "-map", "1:a:0", "-c", "copy", "videos/late.mkv")
    ffmpeg("-itsscale", 1.01, "-i", both, "-an", "-c", "copy", "videos/slow.mkv")
    assert moved(collection) == ["one.mkv"]


def test_a_copy_with_other_sound_stays(collection, dub):
    aged(dub("a.mp4", SPEECH))
    dub("b.mp4", OTHER_SPEECH, options=("-metadata:s:a", "language=fra"))
    assert moved(collection) == []
    [version] = collection.dupes()["versions"]
    assert version["differences"] == ["has other sound", "has what the kept file lacks: sound track (fra)"]


def test_a_file_managers_tags_are_metadata(collection):
    aged(collection.make("a.mp4", 1))
    try:
        os.setxattr(collection.make("b.mp4", 1), "user.xdg.tags", b"favourite")
    except OSError:
        pytest.skip("the file system has no extended attributes")
    assert moved(collection) == ["a.mp4"]


@pytest.mark.parametrize(
    ("name", "companion"),
    [
        ("Film (2010).mp4", "film (2010).en.SRT"),
        ("film.mp4", "film-thumb.tbn"),
        ("film.mp4", "movie.nfo"),
        ("film.mp4", "Subs/2_English.srt"),
        ("my film.mp4", "index.html"),
        ("film cd1.mp4", "film cd2.mp4"),
        ("BDMV/STREAM/00001.mp4", "BDMV/index.bdmv"),
        ("IMG_0001.jpg", "IMG_0001.CR2"),
        ("IMG_0001.jpg", "IMG_O0001.AAE"),
        ("photo.jpg", "photo.jpg.xmp"),
    ],
)
def test_a_file_stays_with_what_it_belongs_with(collection, name, companion):
    file, loose = collection.make(f"sorted/{name}", 1), aged(collection.make(f"a{Path(name).suffix}", 1))
    beside = collection.videos / "sorted" / companion
    beside.parent.mkdir(exist_ok=True)
    beside.write_text('<video src="my%20film.mp4">')
    assert moved(collection, "--choose", loose) == []
    assert moved(collection) == [loose.name] and file.exists()


def test_being_named_alike_ties_no_copy_to_its_original(collection):
    aged(collection.make("photo.jpg", 1))
    for name in ("photo (1).jpg", "photo-1.jpg", "photo.jpeg"):
        shutil.copy(collection.videos / "photo.jpg", collection.videos / name)
    assert moved(collection) == ["photo (1).jpg", "photo-1.jpg", "photo.jpeg"]


def test_a_frame_that_repeats_in_a_sequence_stays(collection):
    for number in (7, 8):
        collection.make(f"frame_{number:04}.png", 1)
    assert "belongs with frame_000" in left_for_review(collection)[1]


def test_a_copy_that_a_link_leads_to_stays(collection):
    first = aged(collection.make("a.mp4", 1))
    (collection.videos / "favourite.mp4").symlink_to(collection.make("b.mp4", 1))
    assert moved(collection, "--choose", first) == []
    assert moved(collection) == ["a.mp4"]


def test_a_twin_stays_if_either_has_rotted(collection):
    first = collection.make("a.mp4", 1)
    collection.make("bb.mp4", 1)
    collection.add()
    content, before = bytearray(first.read_bytes()), first.stat()
    content[len(content) // 2] ^= 1
    first.write_bytes(content)
    os.utime(first, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "may be damaged" in left_for_review(collection)[1]
    assert moved(collection, "--choose", first) == []


def test_preferred_and_protected_folders_are_remembered(collection, saccade):
    aged(collection.make("downloads/d.mp4", 1))
    collection.make("archive/a.mp4", 1)
    sorted_copy = collection.make("sorted/s.mp4", 1)
    collection.add()
    assert "is no folder" in saccade.run("dupes", "library", "--protect", "videos/archiv", "--move-aside", status=1)
    answer = collection.dupes("--prefer", "videos/sorted/", "--protect", "videos/../videos/archive")
    assert (answer["groups"][0]["keep"], answer["protected"]) == (
        str(sorted_copy),
        [str(collection.videos / "archive")],
    )
    assert moved(collection) == ["d.mp4"]
    assert moved(collection, "--choose", sorted_copy) == []
    assert moved(collection, "--forget", "videos/archive") == ["a.mp4"]


def test_preference_proves_nothing(collection):
    stripped = collection.make("sorted/stripped.jpg", 1)
    with_segment(stripped, "original.jpg", 0xFFE1, exif_with_date()).rename(collection.videos / "original.jpg")
    collection.add()
    collection.dupes("--prefer", stripped.parent)
    assert left_for_review(collection) == ("stripped.jpg", "has what the kept file lacks: EXIF, date taken")
