"""`track` beside SORT and ByteTrack on MOT15's public detections, as they are and with confident false boxes added."""

import random
import statistics
import tempfile
from pathlib import Path

from harness import ROOT, SACCADE, measure, peer_python, read_table, report, test_data

FALSE_PLACES = 0.75  # for each true box of a frame


def with_false_boxes(detections: Path, size: str, out: Path) -> Path:
    """Adds things that stand still and are taken for a person in short bursts, as posts and shop windows are."""
    rows = [line.split(",") for line in detections.read_text().split()]
    frames, chance = max(int(row[0]) for row in rows), random.Random(1)
    frame_width = int(size.split("x")[0])
    for _ in range(round(FALSE_PLACES * len(rows) / frames)):
        top, width, height = map(float, chance.choice(rows)[3:6])
        left, shown = chance.uniform(0, frame_width - width), False
        for frame in range(1, frames + 1):
            shown = chance.random() < (0.6 if shown else 0.15)
            box = [left + chance.gauss(0, 0.05) * width, top, width, height * chance.gauss(1, 0.05)]
            rows += [[str(frame), "-1", *map(str, box), str(chance.uniform(0.5, 1))]] if shown else []
    out.write_text("".join(",".join(row[:7]) + "\n" for row in rows))
    return out


def main() -> None:
    data, python = test_data(), peer_python()
    sequences = [*read_table(data / "tracks.tsv"), {"sequence": "ADL-Rundle-6", "fps": "30", "size": "1920x1080"}]
    tools = ("saccade", "SORT", "ByteTrack")
    rows = [["Sequence", *(f"{tool} {metric}" for metric in ("MOTA", "HOTA") for tool in tools)]]
    leads: dict[str, list[float]] = {"MOTA": [], "HOTA": []}
    with tempfile.TemporaryDirectory() as scratch:
        ours = Path(scratch, "tracks.txt")
        for noisy in (False, True):
            for row in sequences:
                folder = data / "tracks" / row["sequence"]
                detections = folder / "det.txt"
                if noisy:
                    detections = with_false_boxes(detections, row["size"], Path(scratch, "det.txt"))
                measure(SACCADE, "track", detections, "--fps", row["fps"], "--size", row["size"], "--mot", ours)
                scorer = ROOT / "bench/track_scores.py"
                found = measure(python, scorer, folder / "gt.txt", detections, ours, row["fps"]).json()
                name = row["sequence"] + (", false boxes" if noisy else "")
                rows.append([name, *(f"{found[tool][metric]:.1f}" for metric in leads for tool in tools)])
                for metric, values in leads.items():
                    values.append(found["saccade"][metric] - max(found[tool][metric] for tool in tools[1:]))
    report(rows, {f"{metric.lower()}_lead": statistics.mean(values) for metric, values in leads.items()})


if __name__ == "__main__":
    main()
