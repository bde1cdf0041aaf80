"""Ticks and labels that several figures share."""

from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator


def count_ticks(axis: Axis, most: int = 12) -> None:
    """Ticks at whole numbers only."""
    axis.set_major_locator(MaxNLocator(most, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
