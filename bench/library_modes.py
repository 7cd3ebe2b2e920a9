"""Mixer's Table 3: what each configuration is asked, and the right answers."""

import random
from dataclasses import dataclass, field
from pathlib import Path

from library_decoys import decoys
from library_footage import EDITS, tuned_originals
from library_media import MPEG4, render, render_many, unseen_photos

Questions = dict[Path, set[Path]]  # each query, and what may come first; nothing if the set is empty


@dataclass
class Trial:
    mode: str
    stored: list[Path]
    questions: dict[str, Questions]
    add_options: list[str] = field(default_factory=list)


def duplicate_trial(data: Path) -> Trial:
    """Edited copies of the stored originals; and decoys and other stretches, which should find nothing."""
    sources = tuned_originals(data)
    absent = sources[2::3]
    questions: Questions = {query: set() for query in decoys(data, sources) + [source.path for source in absent]}
    stored = [source for source in sources if source not in absent]
    for number, source in enumerate(stored):
        questions |= {source.edited(edit): {source.path} for edit in random.Random(number).sample(list(EDITS), 3)}
    return Trial("duplicate", [source.path for source in stored], {"duplicate": questions})


def similar_trial(data: Path) -> Trial:
    """Later stretches of unbroken recordings whose first stretch is stored. A film's are of other scenes."""
    films = {film.stem for film in (data / "shots").iterdir()}
    absent = {"cctv_tunnel_mouth", "highway_curve_720p", "queue_pulling_away_handheld", "squats", "sintel_trailer"}
    stored: dict[str, Path] = {}
    questions: Questions = {}
    for source in tuned_originals(data):
        if source.recording not in absent and source.recording not in stored:
            stored[source.recording] = source.path
        elif source.recording in absent or source.recording not in films:
            answers = set() if source.recording in absent else {stored[source.recording]}
            questions |= dict.fromkeys([source.path, source.edited("crop"), source.edited("brighter")], answers)
    return Trial("similar", list(stored.values()), {"similar": questions})


# Model-labelled. For each person: the clip, the stretch that is stored, and the times of stills from later in the same
# shot and from other shots.
PEOPLE: dict[str, tuple[str, tuple[float, float], list[int], list[int]]] = {
    "man_in_white": ("shots/tears_of_steel_battle.webm", (13, 19), [20, 22, 24], [37]),
    "sniper": ("shots/tears_of_steel_battle.webm", (5.8, 6.6), [], [47]),
    "lookout": ("shots/tears_of_steel_battle.webm", (52, 53.2), [], [51, 57]),
    "sintel": ("shots/sintel_trailer.mp4", (14, 15.5), [], [23, 28, 32]),
    "lifter": ("pose/dumbbell_lateral_raise.mp4", (0, 8), [10, 13, 16], []),
    "squatter": ("pose/squats.mp4", (0, 6), [8, 10, 12], []),
}
STRANGERS = [("shots/sintel_trailer.mp4", 13), ("pose/balance_arm_raise.mp4", 0), ("pose/balance_arm_raise.mp4", 3)]


def people_trial(data: Path) -> Trial:
    def still(clip: str, second: int) -> Path:
        name = f"people/{Path(clip).stem}_{second}.png"
        return render_many(["-ss", second, "-i", data / clip], {name: ["-frames:v", 1]})[0]

    stored = unseen_photos(data)[::2]
    strangers = [still(*each) for each in STRANGERS] + unseen_photos(data)[1::10]
    same_shot: Questions = {stranger: set() for stranger in strangers}
    other_shot: Questions = {}
    for person, (clip, (start, end), later, elsewhere) in PEOPLE.items():
        [video] = render_many(["-ss", start, "-i", data / clip], {f"people/{person}.mp4": ["-t", end - start, *MPEG4]})
        stored.append(video)
        same_shot |= {still(clip, second): {video} for second in later}
        other_shot |= {still(clip, second): {video} for second in elsewhere}
    return Trial("people", stored, {"people_same_shot": same_shot, "people_other_shot": other_shot}, ["--faces"])


def panorama(name: str, videos: list[Path], pictures: list[Path]) -> Path:
    """Synthetic: two videos and four photos as the faces of a cube, seen from inside."""
    faces = [videos[0], pictures[0], pictures[1], pictures[2], videos[1], pictures[3]]
    squares = "".join(
        f"[{face}]fps=10:eof_action=pass,scale=200:200,setsar=1,format=yuv420p[f{face}];" for face in range(6)
    )
    cube = "".join(f"[f{face}]" for face in range(6)) + "xstack=grid=3x2,v360=c3x2:e:w=720:h=360"
    return render(f"panoramas/{name}.mp4", faces, squares + cube)


def panorama_trial(data: Path) -> Trial:
    """Copies that face another way, some with a tilted horizon."""
    videos, pictures = [source.path for source in tuned_originals(data)], unseen_photos(data)
    chance = random.Random(1)
    chance.shuffle(videos)
    stored: list[Path] = []
    questions: Questions = {}
    for number in range(14):
        video = panorama(str(number), videos[2 * number :], pictures[4 * number :])
        answers = {video} if number < 10 else set()
        stored += answers
        for pitch in (0, 0, 5):
            yaw = chance.randrange(-180, 180)
            turn = f"v360=e:e:yaw={yaw}:pitch={pitch}:w=640:h=320"
            questions[render(f"panoramas/{number}.yaw{yaw}_pitch{pitch}.mp4", [video], turn)] = answers
    return Trial("360", stored, {"360": questions}, ["--360"])
