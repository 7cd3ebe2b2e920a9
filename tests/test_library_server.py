"""The library through `saccade serve`: its routes, and its views in Chromium."""

import contextlib
import csv
import json
import os
import re
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect
from serving import until

NOWHERE = "rtsp://127.0.0.1:1/stream"  # nothing listens on port 1
TOKEN = "a-long-enough-token"
MARKUP = "<img src=x onerror=alert(1)>"
SEARCH = "/api/library/search"
BYTES = {"Content-Type": "application/octet-stream"}

expect.set_options(timeout=30_000)


def run_ffmpeg(*args, **options):
    return subprocess.run(["ffmpeg", "-v", "error", *map(str, args)], check=True, stdout=subprocess.PIPE, **options)


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    """A film with a smaller copy and an excerpt, a photo with a copy, and beside them a clip to search with."""
    folder = tmp_path_factory.mktemp("footage")
    (folder / "videos").mkdir()

    def make(name, *args):
        run_ffmpeg("-nostdin", *args, "-q:v", 3, name, cwd=folder)

    def blotches(seed):
        return ["-f", "lavfi", "-i", f"color=gray:s=200x20:d=1:r=1,noise=alls=100:allf=u:all_seed={seed}"]

    pan = "scale=2000:200:flags=bicubic,loop=119:1,setpts=N/10/TB,crop=320:180:n*14:10"
    make("videos/film.mp4", *blotches(1), "-vf", pan, "-r", 10, "-c:v", "mpeg4")
    make("videos/small.mp4", "-i", "videos/film.mp4", "-s", "256x144", "-c:v", "mpeg4")
    make("videos/excerpt.mp4", "-i", "videos/film.mp4", "-ss", 1, "-t", 4, "-c:v", "mpeg4")
    make("clip.avi", "-i", "videos/film.mp4", "-ss", 7, "-t", 3, "-c:v", "rawvideo")  # many times 256 kB
    make("videos/photo.jpg", *blotches(2), "-vf", "scale=2000:200:flags=bicubic,crop=300:200")
    shutil.copy2(folder / "videos/photo.jpg", folder / f"videos/{MARKUP}.jpg")
    for name, day, page in [("film", "20200102", "https://films.example/1"), ("small", "20230405", "javascript:f()")]:
        sidecar = {"title": MARKUP, "webpage_url": page, "upload_date": day, "tags": ["pan", name]}
        (folder / f"videos/{name}.info.json").write_text(json.dumps(sidecar))
    return folder


@pytest.fixture
def videos(saccade, footage):
    """The folder of files that the library `lib` holds."""
    folder = shutil.copytree(footage / "videos", saccade.folder / "videos")
    saccade.run("add", "lib", folder)
    return folder


@pytest.fixture
def served(saccade, serve, videos):
    (saccade.folder / "temporary").mkdir()
    saccade.env["TMPDIR"] = str(saccade.folder / "temporary")
    return serve(None, "--library", "lib")


def names(files):
    return [Path(file["path"]).name for file in files]


def ids_of(served):
    groups = served.ask("/api/library/duplicates")["groups"]
    return {Path(file["path"]).name: file["id"] for group in groups for file in group["files"]}


def announce(served, size, headers=""):
    """A connection that has sent an upload's headers, and none of its body."""
    connection = socket.create_connection(("127.0.0.1", served.port), timeout=60)
    connection.sendall(f"POST {SEARCH} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {size}\r\n{headers}\r\n".encode())
    return connection


def status_of(connection):
    with connection:
        return int(connection.recv(4096).split()[1])


def open_uploads(served):
    links = []
    for descriptor in Path(f"/proc/{served.process.pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            links.append(os.readlink(descriptor))
    return sum("saccade-upload" in link for link in links)


def test_searches_as_the_command_does(saccade, served, footage):
    clip = (footage / "clip.avi").read_bytes()
    found = served.ask(SEARCH, "POST", clip, BYTES)
    assert found == saccade.ask("search", "lib", footage / "clip.avi")
    assert names(found["matches"]) == ["film.mp4", "small.mp4"]
    assert found["matches"][0]["start"] == pytest.approx(7, abs=0.5)
    assert names(served.ask(f"{SEARCH}?tag=PAN&tag=small", "POST", clip, BYTES)["matches"]) == ["small.mp4"]
    assert served.ask(f"{SEARCH}?mode=duplicate", "POST", clip, BYTES)["matches"] == []
    assert len(served.ask(f"{SEARCH}?tag=pan&limit=1")["matches"]) == 1
    for query in ["", "?tag=pan&mode=best", "?tag=pan&limit=0"]:
        served.ask(SEARCH + query, status=400)
    served.ask(f"{SEARCH}?mode=people", "POST", "x", BYTES, status=409)
    assert served.ask("/api/library").items() >= {"files": 5, "largest_upload": 4_000_000_000}.items()
    assert open_uploads(served) == 0 and not list((saccade.folder / "temporary").iterdir())


def test_reads_an_upload_only_as_media(served, videos, server):
    playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:12\n#EXTINF:12,\n{}\n#EXT-X-ENDLIST\n"
    for text in [
        playlist.format(videos / "film.mp4"),
        playlist.format(f"{server.url}/videos/film.mp4"),
        "ffconcat version 1.0\nfile videos/film.mp4\n",
        f'<svg xmlns="http://www.w3.org/2000/svg" width="99" height="99"><image href="{videos}/photo.jpg"/></svg>',
        "plain words",
    ]:
        assert "not a video or picture" in served.ask(SEARCH, "POST", text, BYTES, status=415)["error"]
    assert server.requests == []
    headless = (videos / "film.mp4").read_bytes()[:5000]
    assert served.ask(SEARCH, "POST", headless, BYTES, status=422)["error"].startswith("the uploaded file: ")
    served.ask(SEARCH, "POST", "--a--", {"Content-Type": "multipart/form-data; boundary=a"}, status=415)
    assert open_uploads(served) == 0


def test_refuses_uploads_before_reading_them(serve, videos):
    served = serve(f"library: lib\ntoken: {TOKEN}")
    bearer = f"Authorization: Bearer {TOKEN}\r\n"
    for path in ["", "/search?tag=pan", "/thumbnail.jpg?id=1", "/duplicates", "/duplicates.csv", "/contains"]:
        served.ask(f"/api/library{path}", status=401)
    assert status_of(announce(served, 1_000_000)) == 401
    assert status_of(announce(served, 1_000_000, bearer + "Origin: http://other.example\r\n")) == 403
    assert status_of(announce(served, 4_000_000_001, bearer)) == 413
    assert status_of(announce(served, 0, bearer + "Transfer-Encoding: chunked\r\n")) == 411
    served.token = TOKEN
    served.ask("/api/library/move-aside", "POST", "x" * 300_000, status=413)

    waiting = [announce(served, 1_000_000, bearer) for _ in range(4)]
    until(lambda: open_uploads(served) == 4)
    assert status_of(announce(served, 1_000_000, bearer)) == 503
    served.ask("/api/library/thumbnail.jpg?id=1")
    for connection in waiting:
        connection.close()
    until(lambda: open_uploads(served) == 0)


def test_a_search_ends_with_its_client_or_the_server(served, ffmpeg):
    # Over five hours of video in a small file, so that the search is still running when it is ended.
    ffmpeg("-f", "lavfi", "-i", "color=s=1920x1080:r=5:d=20", "-c:v", "libopenh264", "-g", 100, "-b:v", "9k", "a.mp4")
    long = ffmpeg("-stream_loop", 1000, "-i", "a.mp4", "-c", "copy", "long.mp4").read_bytes()
    for end in (socket.socket.close, lambda _: served.stop()):
        with announce(served, len(long)) as connection:
            connection.sendall(long)
            until(lambda: open_uploads(served) == 1)
            served.ask("/api/library/thumbnail.jpg?id=1")
            end(connection)
        until(lambda: served.process.poll() == 0 or open_uploads(served) == 0)


def test_a_thumbnail_shows_its_time_even_when_the_file_is_away(served, videos):
    def grey(*args, **options):
        return run_ffmpeg(
            *args, "-frames", 1, "-s", "16x9", "-f", "rawvideo", "-pix_fmt", "gray", "-", **options
        ).stdout

    def difference(time):
        shown = grey("-i", "-", input=served.ask(f"/api/library/thumbnail.jpg?id={film}&time={time}"))
        return sum(abs(a - b) for a, b in zip(shown, truth, strict=True)) / len(truth)

    film = ids_of(served)["film.mp4"]
    truth = grey("-nostdin", "-i", videos / "film.mp4", "-ss", 8)
    assert difference(8) < difference(2) / 3
    videos.rename(videos.with_name("unplugged"))
    assert difference(8) < difference(2)
    served.ask("/api/library/thumbnail.jpg?id=999", status=404)
    for query in ["time=1", f"id={film}&time=-1", f"id={film}&time=soon", f"id={film}&size=1"]:
        served.ask(f"/api/library/thumbnail.jpg?{query}", status=400)


def test_lists_marks_and_moves_duplicates(saccade, served, videos):
    def total():
        return served.ask("/api/library/duplicates")["total"]

    def move(*groups, status=200, **more):
        chosen = [{"keep": keep, "move": others, **more} for keep, *others in groups]
        return served.ask("/api/library/move-aside", "POST", {"groups": chosen}, status=status)

    truth = saccade.ask("dupes", "lib")
    pages = [served.ask(f"/api/library/duplicates?limit=1&offset={offset}") for offset in range(3)]
    assert [len(page["groups"]) for page in pages] == [1, 1, 0]
    for page, group in zip(pages, truth["groups"], strict=False):
        assert page["groups"][0]["paths"] == group["paths"]
        assert served.ask(f"/api/library/review?id={group['files'][1]['id']}") == group
    assert {(page["total"], page["spare_bytes"]) for page in pages} == {(2, truth["spare_bytes"])}
    assert len(list(csv.DictReader(served.ask("/api/library/duplicates.csv").decode().splitlines()))) == 4
    [pair] = served.ask("/api/library/contains")["contains"]
    assert names([pair["file"], pair["part_file"]]) == ["film.mp4", "excerpt.mp4"]

    film, small, photo = (ids_of(served)[name] for name in ("film.mp4", "small.mp4", "photo.jpg"))
    served.ask("/api/library/not-same", "POST", {"ids": [film, small]})
    assert total() == 1
    move([film, small], status=409)
    served.ask("/api/library/not-same", "DELETE", {"ids": [small, film]})
    assert total() == 2
    for ids, status in [([film], 400), ([film, film], 400), ([film, "photo.jpg"], 400), ([film, 999], 404)]:
        served.ask("/api/library/not-same", "POST", {"ids": ids}, status=status)

    before = sorted(videos.iterdir())
    for groups in [], [[film]], [[film, film]], [[film, small], [small, film]], [[film, str(videos / "small.mp4")]]:
        move(*groups, status=400)
    for groups in [[film, photo]], [[film, pair["part_file"]["id"]]], [[film, small], [999, photo]]:
        move(*groups, status=409)
    assert sorted(videos.iterdir()) == before
    assert "belongs with film.info.json" in move([small, film], reviewed=True)["warnings"][0]
    (videos / "film.info.json").unlink()
    before = sorted(videos.iterdir())
    assert "has more pixels" in move([small, film])["warnings"][0] and sorted(videos.iterdir()) == before
    aside = videos / ".saccade-aside/film.mp4"
    assert move([small, film], reviewed=True)["moved"] == [{"from": str(videos / "film.mp4"), "to": str(aside)}]
    assert aside.exists() and total() == 1
    move([film, small], status=409)
    assert len(served.ask("/api/library/undo", "POST", {})["restored"]) == 1
    assert sorted(videos.iterdir()) == before
    served.ask("/api/library/undo", "POST", {}, status=409)


def test_a_missing_or_damaged_library_stops_nothing(saccade, serve, footage):
    served = serve(f"library: lib\ncameras: {{gate: {{source: '{NOWHERE}'}}}}")
    assert "is not a library" in served.greeting["warnings"][0]
    assert "is not a library" in served.ask("/api/library", status=503)["error"]
    assert served.camera("gate") and not (saccade.folder / "lib").exists()
    saccade.run("add", "lib", footage / "videos/photo.jpg")
    assert served.ask("/api/library")["files"] == 1
    for file in (saccade.folder / "lib").glob("library.db*"):
        file.write_bytes(b"damage" * 1000)
    assert "library.db" in served.ask("/api/library/duplicates", status=503)["error"]
    assert served.ask("/healthz")["ok"]
    served.settings.write_text("version: 1")
    until(lambda: not served.ask("/api/status")["library"])
    assert "--library" in served.ask("/api/library", status=404)["error"]


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def stretch(span):
    """As the page writes one within the first minute."""
    return "–".join(f"0:{int(span[end] + 0.5):02}" for end in ("start", "end"))


def test_the_page_searches(served, visit, footage):
    page = visit(served, expected="415")
    page.goto(served.url)
    with page.expect_file_chooser() as chooser:
        button(page, "Choose a file").press("Enter")
    chooser.value.set_files(footage / "clip.avi")
    film, small = (page.get_by_role("article", name=name) for name in ("film.mp4", "small.mp4"))
    span = served.ask(SEARCH, "POST", (footage / "clip.avi").read_bytes(), BYTES)["matches"][0]["spans"][-1]
    expect(film).to_contain_text(re.compile(f"Origin.* of yours at {stretch(span)}.*First seen 2 Jan 2020"))
    expect(film.locator("img")).to_have_js_property("naturalWidth", 320)
    assert float(film.locator(".span").last.get_attribute("x")) == pytest.approx(1000 * span["start"] / 12, abs=10)
    expect(film.get_by_role("link")).to_have_attribute("href", "https://films.example/1")
    expect(small).to_contain_text(MARKUP)
    expect(small.get_by_role("link")).to_have_count(0)

    page.get_by_label("Tags").fill("pan, small")
    page.keyboard.press("Enter")
    expect(page.get_by_role("article")).to_have_text([re.compile("small.mp4")])
    button(page, "Clear the file").click()
    expect(small).not_to_contain_text("score")
    page.get_by_label("Tags").fill("")
    page.keyboard.press("Enter")

    hand_over = """([kind, bytes]) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(bytes)], "given"));
      document.dispatchEvent(kind === "drop" ? new DragEvent(kind, {dataTransfer: data})
        : new ClipboardEvent(kind, {clipboardData: data}));
    }"""
    page.evaluate(hand_over, ["paste", list((footage / "videos/photo.jpg").read_bytes())])
    expect(page.get_by_role("article", name=f"{MARKUP}.jpg")).to_contain_text("Duplicate")
    page.evaluate(hand_over, ["drop", list(b"plain words")])
    expect(page.locator(".error")).to_contain_text("not a video or picture")


def test_the_page_turns_through_many_groups(saccade, serve, visit, ffmpeg):
    (saccade.folder / "photos").mkdir()
    noise = "color=gray:s=32x24,noise=alls=100:allf=t+u,scale=160:120:flags=bicubic"
    ffmpeg("-f", "lavfi", "-i", noise, "-frames", 21, "photos/%d.jpg")
    shutil.copytree(saccade.folder / "photos", saccade.folder / "backup")
    saccade.run("add", "lib", "photos", "backup")
    page = visit(serve(None, "--library", "lib"), "library/duplicates")
    expect(page.locator(".group")).to_have_count(20)
    button(page, "Next").click()
    expect(page.locator(".group")).to_have_count(1)
    button(page, "Move 1 aside").click()
    button(page, "Move aside").click()
    expect(page.locator(".group")).to_have_count(20)
    expect(button(page, "Next")).to_be_hidden()


def test_the_page_reviews_duplicates_on_a_phone(served, visit, videos):
    (videos / "film.info.json").unlink()
    page = visit(served, "library/duplicates", viewport={"width": 360, "height": 740}, color_scheme="dark")
    films = page.get_by_role("region", name="Duplicates of film.mp4")
    small = films.get_by_role("group", name="small.mp4")
    expect(films.get_by_role("group").first).to_contain_text(re.compile("320×180 · 0:12.*The highest resolution"))
    expect(small).to_contain_text("Stays. Belongs with small.info.json")
    expect(page.get_by_role("region", name="Duplicates of photo.jpg")).to_contain_text("Identical in bytes")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    button(small, "Not the same").click()
    expect(films).to_be_hidden()
    button(page, "Undo").click()

    small.get_by_label("Keep this one").check()
    button(films, "Move 1 aside").click()
    expect(page.get_by_role("dialog").get_by_role("listitem")).to_have_text([f"{videos / 'film.mp4'}Has more pixels"])
    assert (videos / "film.mp4").exists()
    button(page, "Move aside").click()
    expect(page.locator(".news")).to_be_focused()
    expect(films).to_be_hidden()
    assert not (videos / "film.mp4").exists() and (videos / "small.mp4").exists()
    button(page, "Undo the last move").click()
    expect(films).to_be_visible()

    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert "small.mp4" in Path(download.value.path()).read_text()
    page.get_by_role("link", name="Contains").click()
    [pair] = served.ask("/api/library/contains")["contains"]
    expect(page.get_by_role("article", name="film.mp4 contains excerpt.mp4")).to_contain_text(f"at {stretch(pair)}")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize("coding", [["libvpx-vp9", "-deadline", "realtime"], ["mpeg4", "-q:v", 3]])
def test_the_page_plays_two_copies_in_step_from_where_they_differ(collection, serve, visit, ffmpeg, coding):
    patch = "drawbox=50:40:40:30:white:fill:enable='between(t,6.2,7.2)'"
    for name, edit in (("kept.mp4", "null"), ("other.mp4", f"{patch},scale=128:96")):
        collection.videos.mkdir(exist_ok=True)
        ffmpeg("-y", "-i", collection.query(1, edit, shots=4), "-c:v", *coding, f"videos/{name}")
    collection.add()
    page = visit(serve(None, "--library", "library"), "library/duplicates")
    button(page, "Side by side").click()
    expect(page.get_by_role("group", name="Where they differ")).to_contain_text("0:07")
    expect(page.locator("dialog output")).to_have_text("0:07")
    button(page, "Play").click()
    expect(page.locator("dialog output")).to_have_text("0:09")
    button(page, "Pause").click()
    kept, other = page.locator("video").evaluate_all(
        "videos => videos.map(each => [each.currentTime, each.videoWidth])"
    )
    assert kept[0] == pytest.approx(other[0], abs=0.5)
    assert kept[1] > 0 and other[1] > 0
