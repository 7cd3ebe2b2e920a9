"""Videos that share footage with an original or with each other, but are duplicates of nothing."""

from collections.abc import Callable, Sequence
from pathlib import Path

from library_footage import SECONDS, Original, stretch
from library_media import render, render_many

OF_EACH_KIND = 6
ONE_FORMAT = "scale=480:270,setsar=1,fps=25"


def spliced(name: str, pieces: Sequence[tuple[Path, float, float]], each: str = "null") -> Path:
    """`pieces` are videos with a start and an end; `each` is a filter for them all."""
    cuts = [f"[{index}]{stretch(start, end)},{each}[p{index}];" for index, (_, start, end) in enumerate(pieces)]
    joint = "".join(f"[p{index}]" for index in range(len(pieces))) + f"concat={len(pieces)}"
    return render(name, [video for video, _, _ in pieces], "".join(cuts) + joint)


def black(seconds: int) -> Path:
    source = ["-f", "lavfi", "-i", f"color=black:480x270:d={seconds}"]
    return render_many(source, {f"decoys/black_{seconds}.mp4": ["-c:v", "mpeg4"]})[0]


def decoys(data: Path, originals: Sequence[Original]) -> list[Path]:
    film = data / "shots/tears_of_steel_battle.webm"  # no original is cut from this late in it
    [intro] = render_many(["-ss", 50, "-i", film], {"decoys/intro.mp4": ["-t", 7, "-vf", ONE_FORMAT, "-q:v", 3]})
    speaker = data / "pose/squats.mp4"
    in_front = "[1][0]scale=rw*0.5:rh*0.85[front];[0][front]overlay=(W-w)/2:H-h:shortest=1"
    darkness = black(SECONDS)
    makers: dict[str, Callable[[str, Path], Path]] = {
        "looped": lambda name, video: spliced(name, [(video, 0, SECONDS)] * 2),
        "part_looped": lambda name, video: spliced(name, [(video, 2, 2 + SECONDS / 3)] * 3),
        "reordered": lambda name, video: spliced(name, [(video, 7, SECONDS), (video, 3.5, 7), (video, 0, 3.5)]),
        "shared_intro": lambda name, video: spliced(name, [(intro, 0, 7), (video, 3, 7)], ONE_FORMAT),
        "half": lambda name, video: spliced(name, [(video, 0, SECONDS / 2)]),
        "four_fifths": lambda name, video: spliced(name, [(video, SECONDS / 5, SECONDS)]),
        "background": lambda name, video: render(name, [video, speaker], in_front),
        "mostly_black": lambda name, video: spliced(name, [(darkness, 0, 8), (video, 4, 6)], ONE_FORMAT),
    }
    sources = [original for original in originals if original.recording != speaker.stem]
    made = [darkness, black(SECONDS + 5)]
    for turn, (kind, make) in enumerate(makers.items()):
        for source in (sources[(turn + step * 6) % len(sources)] for step in range(OF_EACH_KIND)):
            made.append(make(f"decoys/{source.name}.{kind}.mp4", source.path))
    return made
