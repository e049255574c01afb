#!/usr/bin/env python3
"""Draws rill's speed over its peers from the results of scripts/bench."""

import argparse
import csv
import math
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MultipleLocator, NullLocator

ROOT = Path(__file__).resolve().parent.parent
TITLES = {
    "prefix": "Transform, reduce, scan, select",
    "sort": "Sort by key value",
    "comparator": "Sort by comparator",
    "merge": "Merge and search",
    "axis": "Sums along axes",
    "segments": "Segments and expand",
    "histogram": "Histograms",
    "topk": "Top-k",
    "sweep": "Random draws",
    "pipeline": "Whole pipelines",
}
COLUMNS = 4
# Middle tones, on no background, suit light and dark pages alike.
INK, WIN, LOSS = "#767d86", "#2f81f7", "#e5600b"


@dataclass(frozen=True)
class Result:
    case: str
    size: int
    speed: float


def read_groups(path: Path) -> dict[str, list[Result]]:
    """The rows that were timed in a graph against another library."""
    groups = defaultdict(list)
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if row["path"] == "graph" and row["peer_us"] and not row["peer"].startswith("rill"):
                speed = float(row["peer_us"]) / float(row["rill_us"])
                groups[row["group"]].append(Result(row["case"], int(row["n"]), speed))
    return dict(groups)


def draw_speeds(axes: Axes, group: str, places: list[float], results: list[Result]) -> None:
    speeds = [result.speed for result in results]
    for is_loss, colour, marker in (False, WIN, "o"), (True, LOSS, "v"):
        points = [(x, y) for x, y in zip(places, speeds, strict=True) if (y < 1) == is_loss]
        if points:
            xs, ys = zip(*points, strict=True)
            axes.plot(xs, ys, marker, color=colour, markersize=4, markeredgewidth=0, alpha=0.8)
    axes.axhline(1, color=INK, linewidth=1, zorder=1)

    low, high = min(0.75, min(speeds) / 1.15), max(2, *speeds) * 1.15
    base = 2 if high / low < 64 else 4
    axes.set_yscale("log")
    axes.set_yticks([base**k for k in range(-8, 16) if low <= base**k <= high])
    axes.set_ylim(low, high)
    axes.yaxis.set_major_formatter("{x:g}×")
    axes.yaxis.set_minor_locator(NullLocator())
    axes.grid(axis="y", color=INK, alpha=0.25, linewidth=0.5)
    axes.tick_params(color=INK, labelcolor=INK)
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.spines["bottom"].set_color(INK)
    axes.set_title(TITLES.get(group, group), loc="left", color=INK, fontsize=10)


def draw_by_size(axes: Axes, group: str, results: list[Result]) -> None:
    draw_speeds(axes, group, [math.log2(result.size) for result in results], results)
    rows_of_case = Counter(result.case for result in results)
    swept = defaultdict(list)
    for result in results:
        if rows_of_case[result.case] > 1:
            swept[math.log2(result.size)].append(result.speed)
    places = sorted(swept)
    axes.plot(places, [geometric_mean(swept[place]) for place in places], color=WIN, zorder=1)
    axes.xaxis.set_major_locator(MultipleLocator(6, offset=10))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda power, _: f"2^{power:g}"))
    axes.update_datalim([(10, 1), (28, 1)])


def draw_by_case(axes: Axes, group: str, results: list[Result]) -> None:
    places = [float(place) for place in range(len(results))]
    draw_speeds(axes, group, places, results)
    axes.vlines(places, 1, [result.speed for result in results], color=INK, linewidth=0.7, zorder=1)
    names = [result.case for result in results]
    axes.set_xticks(places, names, rotation=45, ha="right", rotation_mode="anchor", fontsize=8)


def draw(groups: dict[str, list[Result]]) -> Figure:
    # The sizes of different pipelines count different things, so those go by name.
    sized = [group for group in groups if group != "pipeline"]
    rows = math.ceil(len(sized) / COLUMNS)
    heights = [2.4] * rows + [3.4] * ("pipeline" in groups)
    figure = Figure(figsize=(10, sum(heights) + 0.6), layout="constrained")
    parts = figure.subfigures(len(heights), height_ratios=heights, squeeze=False)[:, 0]
    for k, group in enumerate(sized):
        row, column = divmod(k, COLUMNS)
        axes = parts[row].add_subplot(1, min(COLUMNS, len(sized) - row * COLUMNS), column + 1)
        draw_by_size(axes, group, groups[group])
    if "pipeline" in groups:
        draw_by_case(parts[-1].add_subplot(), "pipeline", groups["pipeline"])

    figure.suptitle("rill's speed over the fastest peer, by number of items", color=INK)
    keys = [
        Line2D([], [], color=WIN, marker="o", linestyle="", label="a case that rill wins or ties"),
        Line2D([], [], color=LOSS, marker="v", linestyle="", label="a case that it loses"),
        Line2D([], [], color=WIN, label="geometric mean"),
    ]
    figure.legend(handles=keys, loc="outside lower center", ncols=3, frameon=False, labelcolor=INK)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=Path, default=ROOT / "bench/results/h100.csv")
    parser.add_argument("--output", type=Path, default=ROOT / "docs/speed.svg", help="SVG or PNG")
    arguments = parser.parse_args()
    try:
        groups = read_groups(arguments.results)
    except (OSError, KeyError, TypeError, ValueError, ZeroDivisionError) as error:
        sys.exit(f"Cannot read results from {arguments.results}: {error!r}")
    if not groups:
        sys.exit(f"{arguments.results} has no row that was timed in a graph against a peer.")

    # With a fixed salt and no date, equal results give equal bytes.
    matplotlib.rcdefaults()
    matplotlib.rcParams.update({"font.size": 9, "svg.fonttype": "none", "svg.hashsalt": "rill"})
    draw(groups).savefig(arguments.output, transparent=True, metadata={"Date": None})


if __name__ == "__main__":
    main()
