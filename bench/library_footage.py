"""Originals cut from the real clips, and the edits that copies go through."""

from dataclasses import dataclass
from pathlib import Path

from library_media import MPEG4, duration_of, real_clips, render, render_many

SECONDS = 10
MOST_OF_ONE_CLIP = 4

LOGO = (
    "drawbox=iw*0.74:ih*0.05:iw*0.22:ih*0.16:red:fill,drawtext=text=TV7:x=w*0.77:y=h*0.08:fontsize=h/10:fontcolor=white"
)
SUBTITLES = (
    "drawbox=0:ih*0.82:iw:ih*0.14:black@0.7:fill,"
    r"drawtext=text='And then line %{eif\:t/2\:d} was spoken':x=(w-tw)/2:y=h*0.85:fontsize=w/22:fontcolor=white"
)
BARS = "pad=2*trunc(max(iw\\,ih*1.33)/2):2*trunc(max(ih\\,iw*0.9)/2):(ow-iw)/2:(oh-ih)/2"
HALF_SIZE = "scale=2*trunc(iw/4):-2"
FASTER = "setpts=PTS/1.25"


def centre_crop(share: float) -> str:
    return f"crop=2*trunc(iw*{share}/2):2*trunc(ih*{share}/2)"


def stretch(start: float, end: float) -> str:
    return f"trim={start}:{end},setpts=PTS-STARTPTS"


@dataclass(frozen=True)
class Edit:
    graph: str
    encoding: tuple[object, ...] = MPEG4


COARSE = ("-c:v", "mpeg4", "-q:v", 24, "-g", 50)
H264 = ("-c:v", "libopenh264", "-b:v", "250k")

# Any two of these share over 90% of each other.
EDITS = {
    "rescaled": Edit(HALF_SIZE),
    "compressed": Edit("null", COARSE),
    "frame_rate": Edit("fps=15", H264),
    "grey": Edit("hue=s=0"),
    "brighter": Edit("lutyuv=y='clip(val*1.15+15,16,235)'"),
    "logo": Edit(LOGO),
    "subtitles": Edit(SUBTITLES),
    "bars": Edit(BARS),
    "crop": Edit(centre_crop(0.8)),
    "mirror": Edit("hflip"),
    "faster": Edit(FASTER),
    "trimmed": Edit(stretch(0.3, SECONDS - 0.2)),
    "small_logo_coarse": Edit(f"{LOGO},scale=2*trunc(iw/3):-2", ("-c:v", "mpeg4", "-q:v", 14, "-g", 50)),
    "mirror_crop_subtitles": Edit(f"hflip,{centre_crop(0.9)},{SUBTITLES}", H264),
    "trimmed_grey_bars": Edit(f"{stretch(0.4, SECONDS)},hue=s=0,{BARS}"),
}


@dataclass(frozen=True)
class Original:
    path: Path
    recording: str

    @property
    def name(self) -> str:
        return self.path.stem

    def edited(self, edit: str) -> Path:
        return render(f"copies/{self.name}.{edit}.mp4", [self.path], EDITS[edit].graph, EDITS[edit].encoding)


def tuned_originals(data: Path) -> list[Original]:
    return originals([clip for clip in real_clips(data) if clip.parent.name != "copies"], MOST_OF_ONE_CLIP)


def originals(clips: list[Path], most_of_each: int) -> list[Original]:
    """Stretches that share no frame, though those of a fixed camera share their background."""
    small = "scale='min(480,iw)':'min(360,ih)':force_original_aspect_ratio=decrease:force_divisible_by=2,setsar=1"
    found = []
    for clip in clips:
        for start in range(0, int(duration_of(clip)) - SECONDS + 1, SECONDS)[:most_of_each]:
            options = ["-t", SECONDS, "-vf", small, "-c:v", "mpeg4", "-q:v", 3, "-g", 50]
            [path] = render_many(["-ss", start, "-i", clip], {f"originals/{clip.stem}_{start}.mp4": options})
            found.append(Original(path, clip.stem))
    return found
