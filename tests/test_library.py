"""Adding, searching and finding duplicates."""

import contextlib
import csv
import json
import shutil
import sqlite3

import pytest
from footage import CROPPED, LESSER, counts, stretch


def test_a_clip_or_a_frame_is_traced_to_its_video_and_time(collection):
    film, _ = collection.make("film.mp4", 1, shots=4), collection.make("other.mp4", 2)
    report = collection.add()
    assert (counts(report), report["warnings"]) == ({"added": 2}, [])

    answer = collection.search(collection.query(1, f"{stretch(6, 11)},{CROPPED},hflip", shots=4))
    [match] = answer["matches"]
    assert (match["path"], answer["warnings"]) == (str(film), [])
    assert 0 < match["score"] <= 1
    assert [match[key] for key in ("start", "end", "query_start", "query_end")] == pytest.approx([6, 11, 0, 5], abs=1)
    [match] = collection.search(collection.query(1, stretch(13, 14), shots=4, ending=".jpg"))["matches"]
    assert (match["path"], match["start"]) == (str(film), pytest.approx(13, abs=1))
    assert collection.found(collection.query(3)) == []


def test_pictures_are_found_and_grouped(collection):
    picture, lesser = collection.make("a.png", 1), collection.make("b.jpg", 1, LESSER)
    collection.make("c.png", 2)
    collection.add()
    assert sorted(collection.found(collection.query(1, "transpose", ending=".jpg"))) == [picture, lesser]
    [group] = collection.dupes()["groups"]
    assert (group["keep"], sorted(group["paths"])) == (str(picture), [str(picture), str(lesser)])


def test_duplicates_form_one_group_that_keeps_the_best(collection, saccade):
    lesser, best = collection.make("a.mp4", 1, LESSER), collection.make("b.mp4", 1)
    cropped = collection.make("c.mp4", 1, CROPPED)
    collection.make("other.mp4", 2)
    report = collection.add()
    assert report["added"] + report["duplicates"] == 4
    answer = collection.dupes()
    [group] = answer["groups"]
    assert (group["keep"], sorted(group["paths"])) == (str(best), [str(lesser), str(best), str(cropped)])
    assert answer["spare_bytes"] == lesser.stat().st_size + cropped.stat().st_size
    assert (answer["contains"], answer["warnings"]) == ([], [])
    assert "1 group of duplicates" in saccade.run("dupes", "library")


def test_a_part_is_contained_and_no_duplicate(collection):
    film, part = collection.make("film.mp4", 1, shots=4), collection.make("part.mp4", 1, stretch(4, 12), shots=4)
    collection.add()
    answer = collection.dupes()
    [contains] = answer["contains"]
    assert (answer["groups"], contains["path"], contains["part"]) == ([], str(film), str(part))
    assert [contains["start"], contains["end"]] == pytest.approx([4, 12], abs=1)
    query = collection.query(1, shots=4)
    assert collection.found(query) == [film, part]
    assert collection.found(query, "--mode", "duplicate") == [film]
    assert collection.found(query, "--limit", 1) == [film]


def test_looped_reordered_and_black_videos_are_no_duplicates(collection):
    collection.make("film.mp4", 1)
    collection.make("looped.mp4", 1, "loop=1:40,setpts=N/5/TB")
    collection.make(
        "reordered.mp4", 1, f"split[a][b];[a]{stretch(4, 8)}[late];[b]{stretch(0, 4)}[early];[late][early]concat"
    )
    collection.make("black.mp4", 1, "drawbox=c=black:t=fill")
    collection.make("black_too.mp4", 1, f"drawbox=c=black:t=fill,{LESSER}")
    assert counts(collection.add()) == {"added": 5}
    assert collection.groups() == []


def test_a_quick_pass_makes_videos_searchable_and_the_next_add_finishes(collection):
    film, copy = collection.make("film.mp4", 1, shots=4), collection.make("copy.mp4", 1, CROPPED, shots=4)
    report = collection.add("--passes", "quick")
    assert report["pending"] == 2 and report["seconds_left"] >= 0
    answer = collection.search(collection.query(1, LESSER, shots=4))
    assert str(film) in [match["path"] for match in answer["matches"]]
    assert "skimmed" in answer["warnings"][0] and "skimmed" in collection.dupes()["warnings"][0]

    report = collection.saccade.ask("add", "library")
    assert (report["added"] + report["duplicates"], report["pending"], report["seconds_left"]) == (2, 0, None)
    assert collection.groups() == [[copy, film]]
    assert collection.search(film)["warnings"] == []


def test_tags_filter_searches_and_list_files(collection, saccade):
    news, home = collection.make("news/a.mp4", 1), collection.make("home/a.mp4", 1, LESSER)
    other = collection.make("news/b.mp4", 2)
    saccade.run("add", "library", "videos/news", "--tag", "News")
    collection.add()
    saccade.run("add", "library", other, "--tag", "sport")
    query = collection.query(1)
    assert sorted(collection.found(query)) == [home, news]
    assert collection.found(query, "--tag", "news") == [news]
    assert collection.found(query, "--tag", "unused") == []
    assert sorted(collection.found("--tag", "news")) == [news, other]
    assert collection.found("--tag", "news", "--tag", "sport") == [other]
    assert collection.ask("info")["tags"] == {"news": 2, "sport": 1}


def test_sidecars_give_the_origin_and_plagiarism(collection):
    first, repost = collection.make("first.mp4", 1, LESSER), collection.make("repost.mp4", 1)
    for video, day, likes in ((first, "20200102", 5), (repost, "20240304", 70)):
        facts = {"uploader": video.stem, "upload_date": day, "like_count": likes}
        video.with_suffix(".info.json").write_text(json.dumps(facts | {"webpage_url": f"https://videos.example/{day}"}))
    collection.add()
    query = collection.query(1)
    answer = collection.search(query)
    assert (answer["origin"]["path"], answer["first_seen"]) == (str(first), "2020-01-02T00:00:00Z")
    assert [match["group"]["likes"] for match in answer["matches"]] == [75, 75]
    assert sorted(match["group"]["likes"] for match in collection.search(query, "--no-aggregation")["matches"]) == [
        5,
        70,
    ]
    [pair] = collection.ask("plagiarism")["pairs"]
    assert (pair["original"]["path"], pair["copy"]["path"]) == (str(first), str(repost))


def test_a_sidecar_may_be_from_windows_broken_updated_or_deleted(collection):
    video = collection.make("film.mp4", 1)
    sidecar = video.with_suffix(".info.json")
    sidecar.write_bytes('\ufeff{\r\n"title": "Café",\r\n"like_count": "1,200",\r\n"tags": ["Old"]\r\n}\r\n'.encode())
    assert collection.add()["warnings"] == []
    facts = collection.ask("info", video)
    assert (facts["title"], facts["likes"], facts["tags"]) == ("Café", 1200, ["old"])

    sidecar.write_text('{"title": "Cut sho')
    report = collection.add()
    assert counts(report) == {"unchanged": 1} and sidecar.name in report["warnings"][0]

    sidecar.write_text('{"like_count": 7, "upload_date": "soon", "tags": ["new"]}')
    [warning] = collection.add()["warnings"]
    assert sidecar.name in warning and "soon" in warning
    facts = collection.ask("info", video)
    assert (facts["likes"], facts["tags"], facts["dated_by"], "title" in facts) == (7, ["new"], "file", False)
    assert (collection.found("--tag", "old"), collection.found("--tag", "new")) == ([], [video])

    sidecar.unlink()
    collection.add()
    assert collection.ask("info", video)["likes"] == 7, "what it said of the file is still true"


@pytest.mark.parametrize("edit", [LESSER, CROPPED])
def test_a_pair_marked_as_not_the_same_stays_apart_until_undone(collection, edit):
    one, other = collection.make("a.mp4", 1), collection.make("b.mp4", 1, edit)
    collection.add()
    collection.ask("not-same", one, other)
    assert (collection.groups(), collection.dupes()["contains"], collection.found(one)) == ([], [], [one])
    other = other.rename(other.with_name("renamed.mp4"))
    collection.add()
    assert collection.groups() == []
    collection.ask("not-same", other, one, "--undo")
    assert collection.groups() == [[one, other]]


def test_the_csv_has_a_row_for_each_file_and_never_replaces_a_video(collection, saccade):
    best, lesser = collection.make("a.mp4", 1), collection.make('=1+1,"b"\n.mp4', 1, LESSER)
    collection.add()
    collection.dupes("--csv", "dupes.csv")
    with (collection.root / "dupes.csv").open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [(row["group"], row["action"], row["path"]) for row in rows] == [
        ("1", "keep", str(best)),
        ("1", "review", str(lesser)),
    ]
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())
    before = best.read_bytes()
    assert "a.mp4" in saccade.run("dupes", "library", "--csv", best, status=2)
    assert best.read_bytes() == before


def test_removing_forgets_a_file_and_keeps_its_copies(collection, saccade):
    first, copy = collection.make("old/a.mp4", 1), collection.make("b.mp4", 1)
    collection.make("c.png", 2)
    collection.add()
    info = collection.ask("info")
    assert [info[key] for key in ("files", "videos", "pictures", "duration")] == [3, 1, 1, pytest.approx(8, abs=0.3)]
    assert collection.ask("remove", "videos/old")["removed"] == 1
    assert first.exists() and collection.found(collection.query(1)) == [copy]
    assert "a.mp4: is not in the library" in saccade.run("library", "remove", "library", first, status=1)
    assert collection.ask("remove", "videos")["removed"] == 2
    assert (collection.found(copy), collection.ask("info")["keyframes"]) == ([], 0)
    report = collection.ask("check")
    assert (report["ok"], report["files"], report["mended"]) == (True, 0, [])


def test_a_library_still_works_after_it_is_moved(collection, saccade):
    film = collection.make("film.mp4", 1)
    collection.add()
    shutil.move(collection.library, collection.root / "elsewhere")
    assert saccade.ask("search", "elsewhere", film)["matches"][0]["path"] == str(film)


def test_mistakes_name_their_cause_and_leave_nothing_behind(collection, saccade):
    film = collection.make("film.mp4", 1)
    assert "typo: no such file" in saccade.run("add", "library", "typo", status=1)
    for command in (["search", "library", film], ["dupes", "library"], ["library", "info", "library"]):
        assert "library: is not a library" in saccade.run(*command, status=1)
    assert not collection.library.exists()
    assert "name the library's folder first" in saccade.run("add", "videos", film, status=2)
    assert list(collection.videos.iterdir()) == [film]

    collection.add()
    assert "typo.mp4" in saccade.run("search", "library", "typo.mp4", status=1)
    assert "nothing has been moved" in saccade.run("dupes", "library", "--undo", status=1)
    for command in (
        ["add"],
        ["add", "library", "videos", "--tag", " "],
        ["search", "library"],
        ["search", "library", film, "--mode", "psychic"],
        ["search", "library", film, "--limit", 0],
        ["dupes", "library", "--move-aside", "--undo"],
        ["library", "remove", "library"],
        ["library", "not-same", "library", film],
    ):
        assert saccade.run(*command, status=2)


def test_a_library_from_a_later_version_is_refused_and_left_alone(collection, saccade):
    film = collection.make("film.mp4", 1)
    collection.add()
    with contextlib.closing(sqlite3.connect(collection.database)) as database:
        database.execute("PRAGMA user_version = 999")
    before = collection.database.read_bytes()
    for command in (["add", "library", film], ["search", "library", film], ["library", "check", "library"]):
        assert "from a later Saccade" in saccade.run(*command, status=1)
    assert collection.database.read_bytes() == before


def test_real_copies_are_grouped_and_a_shorter_cut_is_contained(collection, saccade, data):
    saccade.run("add", "library", data / "copies")
    answer = collection.dupes()
    whole = [str(file.resolve()) for file in sorted((data / "copies").glob("*-22-*"))]
    assert [sorted(group["paths"]) for group in answer["groups"]] == [whole]
    assert "sepia" not in answer["groups"][0]["keep"]
    [contains] = answer["contains"]
    assert contains["part"].endswith("chair-19-sd-bar.mp4")
    assert [contains["start"], contains["end"]] == pytest.approx([3.7, 22.4], abs=1)


def test_a_search_says_how_many_matches_it_left_out(collection, saccade):
    for number in range(7):
        collection.make(f"{number}.jpg", number // 2)
    collection.add("--tag", "holiday")
    answer = collection.search("--tag", "holiday", "--limit", 3)
    assert ([match["score"] for match in answer["matches"]], answer["more"]) == ([1, 1, 1], 4)
    assert "best 3 of 7 matches" in saccade.run("search", "library", "--tag", "holiday", "--limit", 3)
    assert collection.search("--tag", "holiday")["more"] == 0
    assert collection.search(collection.videos / "0.jpg", "--limit", 1)["more"] == 1
