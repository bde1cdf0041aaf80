"""Figures 11 and 14, from the tables of costs and scores."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

from vibscan.reporting.style import BLUE, GREY, ORANGE, new_figure, series
from vibscan.reporting.tables import noise_label


def time_and_memory(solvers: pd.DataFrame) -> Figure:
    """Figure 11: what one record's whole band takes, by solver and mesh."""
    figure = new_figure(0.9 + 0.3 * len(solvers))
    first = solvers.iloc[0]
    figure.suptitle(f"One record of {first['lines']} lines at fill {first['fill']:g}, on one core")
    panels = {
        "record_seconds": "Time for each record (CPU s)",
        "setup_seconds": "Set-up for each fill (CPU s)",
        "peak_mb": "Peak memory of the job (MB)",
    }
    names = solvers["solver"] + ", " + solvers["mesh"] + " mesh"
    colours = np.where(solvers["mesh"] == "fine", BLUE, ORANGE)
    for axes, column in zip(figure.subplots(1, 3, sharey=True), panels, strict=True):
        axes.bar_label(axes.barh(names, solvers[column], color=colours), fmt=_rounded, padding=2)
        axes.set(xlabel=panels[column], xmargin=0.3)
        axes.grid(False)
    time, seconds = figure.axes[0], solvers["record_seconds"]
    time.set(xscale="log", xlim=(seconds.min() / 4, seconds.max() * 20))
    time.xaxis.set(major_formatter="{x:g}", minor_formatter=NullFormatter())
    time.invert_yaxis()
    return figure


def method_comparison(costs: pd.DataFrame, storage: pd.DataFrame, scores: pd.DataFrame) -> Figure:
    """Figure 14: the methods' time and storage, over their macro-F1 under each condition."""
    conditions, attributes = scores["condition"].unique(), scores["attribute"].unique()
    figure = new_figure(2.6 + 1.8 * len(conditions))
    halves = figure.add_gridspec(2, height_ratios=[2.4, 0.2 + 1.8 * len(conditions)])
    top, bottom = (figure.add_subfigure(halves[index]) for index in (0, 1))
    *times, size = top.subplots(1, 3)
    for axes, (solver, rows) in zip(times, costs.groupby("solver"), strict=True):
        seconds = rows.set_index("method")[["modelled_seconds"]]
        unit, length = ("h", 3600) if seconds.max(axis=None) > 7200 else ("s", 1)
        _bars(axes, seconds / length, f"Modelled time ({unit})", (GREY,))
        axes.set_title(f"Time, {solver}")
    sizes = storage.set_index("method")[["simulated_mb", "training_mb"]]
    _bars(size, sizes.set_axis(["simulated", "trained on"], axis=1), "Responses (MB)")
    size.set(title="Storage", ymargin=0.4)
    size.legend(ncols=2, loc="upper center", handlelength=0.8, columnspacing=0.8, borderaxespad=0)

    methods, levels = (
        list(scores["method"].unique()),
        list(scores["snr_db"].map(noise_label).unique()),
    )
    grid = bottom.subplots(
        len(conditions), len(attributes), sharex=True, sharey=True, squeeze=False
    )
    curves = {}
    for row, condition in zip(grid, conditions, strict=True):
        for axes, attribute in zip(row, attributes, strict=True):
            shown = scores[(scores["condition"] == condition) & (scores["attribute"] == attribute)]
            for method, rows in shown.groupby("method", sort=False):
                places = rows["snr_db"].map(noise_label).map(levels.index)
                look = series(methods.index(method))
                curves[method] = axes.errorbar(places, rows["macro_f1"], rows["std"], **look)
            axes.set(title=f"{attribute.capitalize()}, {condition}", ylim=(0, 103))
        row[0].set_ylabel("Macro-F1 (%)")
    for axes in grid[-1]:
        axes.set_xticks(range(len(levels)), [level.removesuffix("dB") for level in levels])
        axes.set_xlabel("Signal-to-noise ratio (dB)")
    bottom.legend(curves.values(), curves.keys(), loc="outside lower center", ncols=4)
    return figure


def _rounded(value: float) -> str:
    return f"{value:.0f}" if value >= 10 else f"{value:.2g}"


def _bars(
    axes: Axes, table: pd.DataFrame, label: str, colours: tuple[str, ...] = (BLUE, ORANGE)
) -> None:
    """A group of bars for each row, each bar with its value."""
    width, places = 0.8 / table.shape[1], np.arange(len(table))
    for index, (name, values) in enumerate(table.items()):
        bars = axes.bar(places - 0.4 + (index + 0.5) * width, values, width, color=colours[index])
        bars.set_label(name)
        axes.bar_label(bars, fmt=_rounded, size=6.5)
    axes.set_xticks(places, table.index)
    if sum(map(len, table.index)) > 18:
        axes.set_xticks(places, table.index, rotation=30, ha="right")
    axes.set(ylabel=label, ymargin=0.12, xlim=(-0.7, len(table) - 0.3))
    axes.grid(axis="x", visible=False)
