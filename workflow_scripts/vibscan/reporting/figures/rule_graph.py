"""Figure 1: the rules, and which reads from which."""

from collections.abc import Mapping
from graphlib import TopologicalSorter
from textwrap import fill
from typing import TypedDict

from matplotlib.figure import Figure

from vibscan.reporting.figures.axes import counted
from vibscan.reporting.style import BLUE, GREY, WIDTH, new_figure

ROW, STEP, BOX = 0.42, 0.15, 1.3  # inches


class Rule(TypedDict):
    summary: str
    jobs: int
    reads: list[str]  # the rules whose outputs it takes


def rule_graph(rules: Mapping[str, Rule]) -> Figure:
    """A staircase of rules. Each has a line of its own down to its readers, so none is hidden."""
    order = list(TopologicalSorter({name: rules[name]["reads"] for name in rules}).static_order())
    place = {name: (STEP * index, -ROW * index) for index, name in enumerate(order)}
    height = ROW * (len(order) + 0.4)
    figure = new_figure(height)
    figure.set_layout_engine("none")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-0.15, WIDTH - 0.15))
    axes.set_ylim(0.7 * ROW - height, 0.7 * ROW)
    axes.set_axis_off()
    for name, (x, y) in place.items():
        rule = rules[name]
        axes.barh(y, BOX, 0.62 * ROW, left=x, color="#E3F0F8", edgecolor=BLUE, zorder=3)
        axes.text(x + BOX / 2, y, name, ha="center", va="center", zorder=4)
        words = f"{rule['summary']} ({counted(rule['jobs'], 'job')})"
        room = int(17 * (WIDTH - x - BOX - 0.3))
        axes.text(x + BOX + 0.1, y, fill(words, max(room, 30)), va="center", size=7.5)
        sources = [place[source] for source in rule["reads"]]
        for left, top in sources:
            lane = left + 0.04
            axes.plot([lane, lane, x], [top, y, y], color=GREY, linewidth=0.8)
            axes.plot(lane, y, "o", color=BLUE, markersize=3.5, zorder=3)
        if sources:
            axes.plot(x - 0.035, y, ">", color=GREY, markersize=4)
    return figure
