"""Draws work and accuracy over time, as PFad's Fig. 6 does. Runs in the peers' environment."""

import json
import sys
from pathlib import Path

from matplotlib import pyplot

COLOURS = {"profile": "#d55e00", "predict": "#0072b2"}


def main() -> None:
    curves = json.loads(Path(sys.argv[1]).read_text())
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "saccade"})
    figure, axes = pyplot.subplots(2, len(curves), sharex=True, figsize=(10, 5), layout="constrained")
    for (work, accuracy), (task, modes) in zip(axes.T, curves.items(), strict=True):
        for mode, colour in COLOURS.items():
            work.plot(modes[mode]["work"], color=colour, label=mode)
            accuracy.plot(modes[mode]["accuracy"], color=colour)
        work.set(title=task, ylabel="GFLOPs a second", yscale="log")
        accuracy.set(xlabel="Seconds", ylabel="Agreement with every frame", ylim=(0, 1.05))
    figure.legend(*axes[0][0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    figure.savefig(sys.argv[2], metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
