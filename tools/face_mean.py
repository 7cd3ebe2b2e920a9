"""LIBRARY: prints the mean of a library's stored faces, as src/saccade/library/face_mean.txt holds it.

The library must have been made with a face_mean.txt of zeros, from photos of many different people.
"""

import sqlite3
import sys
from pathlib import Path

import numpy as np

UNIT = 10_000

if __name__ == "__main__":
    rows = sqlite3.connect(Path(sys.argv[1], "library.db")).execute("SELECT vector FROM faces").fetchall()
    faces = np.array([np.frombuffer(vector, np.int8) for (vector,) in rows], float)
    mean = (faces / np.linalg.norm(faces, axis=1, keepdims=True)).mean(axis=0)
    for line in np.rint(UNIT * mean).astype(int).reshape(-1, 24):
        print(*line)
