"""The rival for pictures and for cost: PDQ hashes of a frame a second, also turned and mirrored."""

import functools
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from harness import ROOT, Run, measure, peer_python
from numpy.typing import NDArray

MOST_BITS_APART = 31
LEAST_QUALITY = 50
BYTES_OF_A_HASH = 32

Hashes = NDArray[np.uint64]  # by frame, orientation and word
python = functools.cache(peer_python)


def run_hasher(files: Sequence[Path]) -> Run:
    return measure(python(), ROOT / "bench/library_pdq_hasher.py", *files)


def hashes_in(run: Run, least_quality: int = LEAST_QUALITY) -> list[Hashes]:
    texts = (
        "".join(text for frame in frames if frame["quality"] >= least_quality for text in frame["hashes"])
        for frames in run.json()
    )
    return [np.frombuffer(bytes.fromhex(text), np.uint64).reshape(-1, 8, 4) for text in texts]


def distances(query: Hashes, stored: Hashes) -> NDArray[np.int64]:
    """By the query's frame and the stored frame, in whichever orientation is nearest."""
    bits: NDArray[np.int64] = np.bitwise_count(query[:, :, None] ^ stored[:, 0]).sum(axis=-1, dtype=np.int64)
    return np.asarray(bits.min(axis=1))
