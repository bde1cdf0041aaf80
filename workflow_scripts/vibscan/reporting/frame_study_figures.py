"""The frame paper's loss curves, bar charts and comparisons of settings."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from vibscan.reporting.figures.axes import labelled, logarithmic
from vibscan.reporting.frame_study_tables import NAMES
from vibscan.reporting.style import BLACK, BLUE, GREEN, ORANGE, new_figure

COLOURS = {"truth": BLACK, "dfnn": ORANGE, "dcnn": BLUE, "default": GREEN}
SHOWN = 6  # elements in a bar chart


def loss_figure(losses: pd.DataFrame) -> Figure:
    """Figure 5 for one frame: a panel for each level of noise, and one for the proposer."""
    groups = losses.groupby("noise", dropna=False)
    figure = new_figure(2.8)
    panels = figure.subplots(1, groups.ngroups, squeeze=False, sharey=True)[0]
    for axes, (noise, curves) in zip(panels, groups, strict=True):
        for method, own in curves.groupby("method", sort=False):
            name, colour = "Proposer" if method == "default" else NAMES[method], COLOURS[method]
            axes.plot(own.epoch, own.training_mse, ":", c=colour, label=f"{name}, training")
            axes.plot(own.epoch, own.validation_mse, c=colour, label=f"{name}, validation")
        axes.set_title("Mixed noise, with gaps" if pd.isna(noise) else f"{100 * noise:g} % noise")
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))
        logarithmic(axes, "{x:.0e}")
    return labelled(figure, "Epoch", "Mean squared error of the loss", 3)


def scenario_figure(scenarios: pd.DataFrame, counted_from: float) -> Figure:
    """Figures 6 to 20, or 23 to 27: a row for each scenario, a column for each level of noise."""
    numbers, levels = scenarios.scenario.unique(), scenarios.noise.unique()
    methods = [name for name in COLOURS if name in scenarios]
    figure = new_figure(0.8 + 1.5 * len(numbers))
    panels = figure.subplots(len(numbers), len(levels), squeeze=False, sharey=True)
    for (row, column), axes in np.ndenumerate(panels):
        scenario = scenarios[scenarios.scenario == numbers[row]]
        peaks = scenario.groupby("element", sort=False)[methods].max()
        shown = (peaks.max(axis=1) + (peaks.truth > 0)).nlargest(max(SHOWN, sum(peaks.truth > 0)))
        own = scenario[(scenario.noise == levels[column]) & scenario.element.isin(shown.index)]
        places, width = np.arange(len(own)), 0.8 / len(methods)
        for place, method in enumerate(methods):
            look = {"color": COLOURS[method], "label": NAMES.get(method, "Truth")}
            axes.bar(places - 0.4 + width * place, 100 * own[method], width, align="edge", **look)
        axes.axhline(100 * counted_from, c=BLACK, lw=0.5, ls="--")
        axes.set_xticks(places, own.element, fontsize=7)
        axes.set_title(f"Scenario {numbers[row]}, {100 * levels[column]:g} % noise")
        axes.grid(axis="x", visible=False)
    panels[0, 0].set_ylim(bottom=0)
    xlabel = "The damaged elements, and those others that are given the largest losses"
    return labelled(figure, xlabel, "Loss of stiffness (%)", len(methods))


def tuning_figure(trials: pd.DataFrame) -> Figure:
    """Tables 3 to 8, with a bar for each trial."""
    figure = new_figure(6)
    names = [name for name in trials.comparison.unique() if name != "training"]
    rows = [[*names[start : start + 2], "training"] for start in range(0, len(names), 2)]
    for name, axes in figure.subplot_mosaic(rows).items():
        own = trials[trials.comparison == name]
        colours = np.where(own.mse == own.mse.min(), GREEN, BLUE)
        axes.bar_label(axes.barh(own.value.astype(str), 1e3 * own.mse, color=colours), fmt=" %.2f")
        title = "Activation + optimiser" if name == "training" else name.replace("_", " ")
        axes.set(title=title.capitalize(), xmargin=0.3)
        axes.grid(visible=False)
        axes.invert_yaxis()
    figure.supxlabel("Mean squared error on the validation samples, in thousandths")
    return figure
