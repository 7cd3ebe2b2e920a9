"""Media made for the library's benchmark, and kept until their recipe or their inputs change."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from harness import FFMPEG, ROOT, measure

CACHE = (ROOT / "build/bench-library").resolve()  # as a library names files
MPEG4 = ("-c:v", "mpeg4", "-q:v", 4, "-g", 50)


def render_many(inputs: Sequence[object], outputs: Mapping[str, Sequence[object]]) -> list[Path]:
    """Runs FFmpeg once. `outputs` has each file's name in the cache, and its options."""
    files = [CACHE / name for name in outputs]
    command = [*FFMPEG, "-filter_threads", 1, *inputs]
    for file, options in zip(files, outputs.values(), strict=True):
        command += ["-an", "-threads", 1, *options, file]
    recipe = " ".join(map(str, command + [word.stat().st_mtime_ns for word in inputs if isinstance(word, Path)]))
    stamp = files[0].with_name(f".{files[0].name}.recipe")
    if not (stamp.exists() and stamp.read_text() == recipe and all(file.exists() for file in files)):
        stamp.parent.mkdir(parents=True, exist_ok=True)
        stamp.unlink(missing_ok=True)
        measure(*command)
        stamp.write_text(recipe)
    return files


def render(name: str, sources: Sequence[Path], graph: str, encoding: Sequence[object] = MPEG4) -> Path:
    inputs = [word for source in sources for word in ("-threads", 1, "-i", source)]
    return render_many(inputs, {name: ["-filter_complex", graph, *encoding]})[0]


def duration_of(video: Path) -> float:
    return float(measure("ffprobe", "-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0", video).output)


def real_clips(data: Path) -> list[Path]:
    """None is a copy of another."""
    clips = [clip for kind in ("shots", "traffic", "pose", "people") for clip in sorted((data / kind).iterdir())]
    return [*clips, data / "copies/chair-orig-22-sd-bar.mp4"]


def photos(data: Path) -> list[Path]:
    return sorted((data / "photos").glob("*.JPEG"))


def unseen_photos(data: Path) -> list[Path]:
    """Every third photo trained the SIFT descriptor's basis, so those make no fair queries."""
    return [photo for number, photo in enumerate(photos(data), 1) if number % 3]
