"""The vector index beside Faiss's exact search, IVF-PQ and HNSW, on a million real SIFT descriptors."""

import json
import tempfile

import harness
from harness import ROOT, peer_python

DESCRIBER = ROOT / "bench/sift_descriptors.py"
CACHE = ROOT / "build/bench-ann"


def measure() -> dict[str, float]:
    """`ann_recall`, `ann_speedup` and the other figures of ann_bench.cc. The descriptors are kept for the next run."""
    harness.test_data()
    CACHE.mkdir(exist_ok=True)
    base, queries = CACHE / "base.u8", CACHE / "queries.u8"
    with tempfile.TemporaryDirectory(dir=CACHE) as folder:
        if not all(file.exists() and file.stat().st_mtime > DESCRIBER.stat().st_mtime for file in (base, queries)):
            drafts = [CACHE / folder / file.name for file in (base, queries)]
            harness.measure(peer_python(), DESCRIBER, *drafts)
            for draft in drafts:
                draft.replace(CACHE / draft.name)
        figures: dict[str, float] = harness.measure(ROOT / "build/release/bin/ann_bench", base, queries, folder).json()
    return figures


if __name__ == "__main__":
    print(json.dumps(measure()))
