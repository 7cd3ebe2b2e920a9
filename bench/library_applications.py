"""Mixer's Table 4: origin lookup, plagiarism and old news, on chains of copies of copies."""

import json
import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from library_client import Library, new_library
from library_footage import BARS, LOGO, SUBTITLES, Original, centre_crop, tuned_originals
from library_marks import Marks, note
from library_media import render

TODAY = datetime(2026, 6, 1, tzinfo=UTC)
OLD = timedelta(days=30)
REPOSTS = 3
REPOST_EDITS = [
    f"{LOGO},{centre_crop(0.9)}",
    f"{centre_crop(0.85)},{SUBTITLES}",
    f"hflip,{centre_crop(0.85)}",
    f"hue=s=0.3,{centre_crop(0.9)},{BARS}",
    f"setpts=PTS/1.1,{centre_crop(0.85)}",
]


@dataclass
class Chain:
    """An original, then reposts that are each made from the one before; the query is made from the last."""

    uploads: list[Path]
    query: Path
    in_library: bool
    old: bool
    stolen: list[Path]


def write_sidecar(video: Path, uploader: str, date: datetime, likes: int) -> None:
    facts = {"id": video.stem, "title": video.stem, "uploader": uploader, "like_count": likes}
    facts |= {"upload_date": f"{date:%Y%m%d}", "webpage_url": f"https://videos.example/{video.stem}"}
    video.with_suffix(".info.json").write_text(json.dumps(facts))


def chain_from(original: Original, number: int) -> Chain:
    chance = random.Random(number)
    videos = [render(f"chains/{original.name}.0.mp4", [original.path], "null", ("-c:v", "mpeg4", "-q:v", 3))]
    for step, edit in enumerate(chance.sample(REPOST_EDITS, REPOSTS + 1), 1):
        graph = f"trim=0.6,setpts=PTS-STARTPTS,{edit},scale=-2:'min(270,2*trunc(ih*0.55))',setsar=1"
        videos.append(render(f"chains/{original.name}.{step}.mp4", videos[-1:], graph, ("-c:v", "mpeg4", "-q:v", 7)))
    *uploads, query = videos
    old, own_repost = number % 2 == 0, number % 3 == 0
    for step, video in enumerate(uploads):
        age = chance.randrange(100, 1000) if old and step == 0 else 10 - 2 * step
        uploader = f"author {number}" if step == 0 or (step == 1 and own_repost) else f"reposter {number}.{step}"
        write_sidecar(video, uploader, TODAY - timedelta(days=age), chance.randrange(10_000))
    return Chain(uploads, query, in_library=number % 5 != 4, old=old, stolen=uploads[2 if own_repost else 1 :])


def mark_searches(library: Library, chains: list[Chain], switch: list[str]) -> dict[str, Marks]:
    origins, old_news = Marks(), Marks()
    for chain in chains:
        answer = library.search(chain.query, *switch).json()
        # The rival to aggregation takes the earliest of the direct matches.
        earliest = min(answer["matches"], key=lambda match: match["date"], default=None) if switch else answer["origin"]
        origin = Path(earliest["path"]) if earliest else None
        if not origins.add_first(origin, {chain.uploads[0]} if chain.in_library else set()):
            note("origin lookup:", *switch, chain.query, "gives", origin)
        seems_old = earliest is not None and TODAY - datetime.fromisoformat(earliest["date"]) > OLD
        if not old_news.add_first("old" if seems_old else None, {"old"} if chain.old and chain.in_library else set()):
            note("old news:", *switch, chain.query, "is dated by", origin)
    return {"origin": origins, "old_news": old_news}


def mark_plagiarism(library: Library, chains: list[Chain], switch: list[str]) -> dict[str, Marks]:
    """Once by whether the two are of one chain, and once by whether the author is the one who is credited."""
    pairs = library.ask("plagiarism", *switch)["pairs"]
    found = {Path(pair["copy"]["path"]): Path(pair["original"]["path"]) for pair in pairs}
    copies, credits = Marks(), Marks()
    for chain in chains:
        for step, upload in enumerate(chain.uploads):
            earlier = chain.uploads[:step] if upload in chain.stolen else []
            copies.add_first(found.get(upload), set(earlier))
            if not credits.add_first(found.get(upload), set(earlier[:1])):
                note("plagiarism:", *switch, upload, "is credited to", found.get(upload))
    return {"plagiarism": copies, "plagiarism_credit": credits}


def mark_applications(data: Path, switches: list[list[str]]) -> list[dict[str, Marks]]:
    chains = [chain_from(original, number) for number, original in enumerate(tuned_originals(data))]
    stored = [chain for chain in chains if chain.in_library]
    with new_library() as library:
        library.add([upload for chain in stored for upload in chain.uploads])
        return [mark_searches(library, chains, each) | mark_plagiarism(library, stored, each) for each in switches]
