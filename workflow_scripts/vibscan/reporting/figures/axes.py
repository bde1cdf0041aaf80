"""Ticks and labels that several figures share."""

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter


def count_ticks(axis: Axis, most: int) -> None:
    """Ticks at whole numbers only."""
    axis.set_major_locator(MaxNLocator(most, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def logarithmic(axes: Axes, text: str = "{x:g}") -> None:
    """The vertical axis, labelled at 1, 2 and 5 of each decade."""
    axes.set_yscale("log")
    ticks = LogLocator(subs=(1, 2, 5))
    axes.yaxis.set(major_locator=ticks, major_formatter=text, minor_formatter=NullFormatter())


def labelled(figure: Figure, xlabel: str, ylabel: str, columns: int) -> Figure:
    """With labels for all its panels, and one legend above them."""
    figure.supxlabel(xlabel)
    figure.supylabel(ylabel)
    pairs = (zip(*axes.get_legend_handles_labels(), strict=True) for axes in figure.axes)
    entries = {label: handle for each in pairs for handle, label in each}
    figure.legend(entries.values(), entries, loc="outside upper center", ncols=columns)
    return figure


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
