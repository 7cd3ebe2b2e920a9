"""Pictures that a notebook shows."""

from __future__ import annotations

import os
from collections.abc import Iterable

from saccade import _arguments, _blocking, _native
from saccade._table import escaped

CARD_SIDE = 240
CARDS_SHOWN = 48  # each is a seek and some decoding


class Picture:
    """A JPEG. As a cell's last value, or given to `display`, a notebook shows it."""

    def __init__(self, jpeg: bytes) -> None:
        self.jpeg = jpeg

    def save(self, file: _arguments.AnyPath) -> None:
        """Writes it, under a name that ends in .jpg or .jpeg."""
        if not os.fsdecode(file).lower().endswith((".jpg", ".jpeg")):
            raise ValueError(f"{os.fsdecode(file)}: the picture is a JPEG, so its name must end in .jpg")
        with open(file, "wb") as opened:
            opened.write(self.jpeg)

    def __repr__(self) -> str:
        return f"<saccade.Picture: a JPEG of {len(self.jpeg):,} bytes>"

    def _repr_jpeg_(self) -> bytes:
        return self.jpeg


def frame_of(video: bytes, time: float, site: _native.Site, grid: bool, side: int) -> Picture:
    return Picture(_blocking.run(lambda job: _native.preview(job, video, time, site, grid, side), [video]))


def gallery(cards: Iterable[tuple[bytes, float, str]], count: int) -> str:
    """HTML for a frame of each video, at a time, over a caption. What is no file, or cannot be read, has no picture."""
    import base64
    import contextlib
    import itertools

    figures = []
    for video, time, caption in itertools.islice(cards, CARDS_SHOWN):
        image = ""
        with contextlib.suppress(_native.Error, OSError):
            if os.path.isfile(video):
                jpeg = frame_of(video, time, _arguments.site(), False, CARD_SIDE).jpeg
                image = f'<img alt="" src="data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}">'
        style = f"margin:0;width:{CARD_SIDE}px;overflow-wrap:anywhere"
        printable = caption.encode(errors="backslashreplace").decode()
        figures.append(f'<figure style="{style}">{image}<figcaption>{escaped(printable)}</figcaption></figure>')
    rest = f"<p>and {count - CARDS_SHOWN} more</p>" if count > CARDS_SHOWN else ""
    return f'<div style="display:flex;flex-wrap:wrap;gap:12px;font-size:13px">{"".join(figures)}</div>{rest}'
