"""Draws where each way of placing the work wins, by bandwidth and by load. Runs in the peers' environment."""

import json
import sys
from pathlib import Path

from matplotlib import pyplot

COLOURS = ("#777777", "#cc79a7", "#e69f00", "#d55e00", "#56b4e9", "#0072b2")
NARROW_MBPS = 2


def main() -> None:
    results = json.loads(Path(sys.argv[1]).read_text())
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "saccade"})
    figure, (served, latency) = pyplot.subplots(1, 2, figsize=(10, 4.2), layout="constrained")
    widest = max(result["mbps"] for result in results)
    for policy, colour in zip((each["policy"] for each in results if each["mbps"] == widest), COLOURS, strict=True):
        own = {result["mbps"]: result for result in results if result["policy"] == policy}
        served.plot(list(own), [result["served"] for result in own.values()], "o-", color=colour, label=policy)
        if by_load := dict(own.get(NARROW_MBPS, {}).get("latencies", [])):
            latency.plot(list(by_load), list(by_load.values()), ".-", color=colour)
    bandwidths = sorted({result["mbps"] for result in results})
    served.set(xlabel="Link, Mbit/s", ylabel="Requests served within 500 ms", xscale="log", ylim=(0, None))
    served.set_xticks(bandwidths, [f"{mbps:g}" for mbps in bandwidths])
    served.minorticks_off()
    latency.set(xlabel=f"Cameras running, at {NARROW_MBPS} Mbit/s", ylabel="Mean latency, ms", ylim=(0, None))
    figure.legend(*served.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    figure.savefig(sys.argv[2], metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
