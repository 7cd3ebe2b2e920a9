"""What `dupes --move-aside --lesser` would move, among copies and edits that could pass for originals."""

from collections import Counter
from pathlib import Path

from harness import print_table
from library_client import new_library
from library_footage import COARSE, H264, HALF_SIZE, LOGO, SUBTITLES, Edit
from library_marks import Figures, note
from library_media import render
from library_unseen import unseen_originals

LAVISH = ("-c:v", "mpeg4", "-q:v", 1, "-qmin", 1, "-g", 12)
BLURRED_PATCH = "split[a][b];[b]crop=iw/5:ih/5:iw*0.7:ih*0.7,gblur=sigma=6[p];[a][p]overlay=W*0.7:H*0.7"
COPIES = {
    "shrunk": Edit(HALF_SIZE),
    "re-encoded": Edit("null", ("-c:v", "mpeg4", "-q:v", 9, "-g", 50)),
    "coarse": Edit("null", COARSE),
    "watermarked": Edit(LOGO, H264),
    "mirrored": Edit(f"hflip,{HALF_SIZE}"),
    "enlarged": Edit("scale=2*iw:-2"),
}
# Each has more bytes or pixels than its original, or looks sharper.
TRAPS = {
    "inflated": Edit("null", LAVISH),
    "sharpened": Edit("unsharp=5:5:0.8", LAVISH),
    "sharpened_small": Edit(f"{HALF_SIZE}:flags=lanczos,unsharp=3:3:0.6", LAVISH),
    "blocks_enlarged": Edit(f"{HALF_SIZE},scale=4*iw:-2:flags=neighbor", LAVISH),
    "noise_enlarged": Edit(f"{HALF_SIZE},scale=3*iw:-2,noise=alls=6:allf=t"),
    "mirror_inflated": Edit("hflip", LAVISH),
    "logo_enlarged": Edit(f"scale=2*trunc(iw*0.75):-2,{LOGO}", LAVISH),
    "subtitles_inflated": Edit(SUBTITLES, LAVISH),
    "patch_inflated": Edit(BLURRED_PATCH, LAVISH),
}


def run(data: Path) -> Figures:
    """Each edit is in a library with its original alone, so that no third file can settle which came first."""
    sources = [source.path for source in unseen_originals(data)][::2]
    cleared: Counter[str] = Counter()
    unsafe: Counter[str] = Counter()
    for name, edit in (COPIES | TRAPS).items():
        copies = [render(f"removals/{file.stem}.{name}.mp4", [file], edit.graph, edit.encoding) for file in sources]
        with new_library() as library:
            library.add([*sources, *copies])
            groups = library.dupes().json()["groups"]
        for group in groups:
            for file in (Path(each["path"]) for each in group["files"] if each["lesser"] or each["action"] == "spare"):
                safe = file in copies and Path(group["keep"]) == sources[copies.index(file)]
                (cleared if safe else unsafe)[name] += 1
                if not safe:
                    note("removals:", file, "would make way for", group["keep"])
    rows = [[name.replace("_", " "), str(cleared[name]), str(unsafe[name])] for name in COPIES | TRAPS]
    print_table([[f"of {len(sources)} videos", "copies cleared", "unsafe removals"], *rows])
    share = sum(cleared[name] for name in COPIES) / (len(COPIES) * len(sources))
    return {"unsafe_removals": unsafe.total(), "copies_cleared": share}
