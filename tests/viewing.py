"""What the program sees in a picture."""

import subprocess

import numpy as np


def shown(saccade, video, columns, rows, *options):
    """The median colour that `preview` shows in each cell of a grid."""
    (saccade.folder / "shown.png").unlink(missing_ok=True)
    saccade.run("preview", video, "-o", "shown.png", *options)
    shrink = ["-vf", f"scale={columns * 40}:{rows * 40}:flags=neighbor", "-pix_fmt", "rgb24", "-f", "rawvideo", "-"]
    command = ["ffmpeg", "-nostdin", "-v", "error", "-i", saccade.folder / "shown.png", *shrink]
    pixels = np.frombuffer(subprocess.run(command, capture_output=True, check=True).stdout, np.uint8)
    return np.median(pixels.reshape(rows, 40, columns, 40, 3), axis=(1, 3))
