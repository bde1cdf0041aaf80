"""Figures 7 to 9: the rankings of the lines, and the genetic search."""

from collections.abc import Mapping
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from vibscan.reporting.figures.axes import count_ticks, counted
from vibscan.reporting.style import BLACK, BLUE, GREY, VERMILION, new_figure, series

RANKINGS = {
    "std": "Standard deviation",
    "forest": "Random forest",
    "cart": "CART",
    "xgboost": "XGBoost",
}
HYPERPARAMETERS = {
    "population": "Population",
    "tournament": "Tournament size",
    "crossover": "Crossover",
    "crossover_rate": "Crossover rate",
    "mutation": "Mutation",
    "mutation_rate": "Mutation rate",
    "generations": "Generations",
}
PAPER_SETTINGS = 288
FITNESS = "Fitness (% of levels right)"


def rankings(table: pd.DataFrame, all_lines: pd.DataFrame) -> Figure:
    """Macro-F1 against the share of lines kept: the mean and standard deviation of the folds."""
    figure = new_figure(3.5)
    panels = figure.subplots(1, 2)
    labels = {name: RANKINGS.get(name, name) for name in [*RANKINGS, *table["ranking"]]}
    names = [name for name in labels if name in set(table["ranking"])]
    shares = 100 * np.unique(table["fraction"])
    gap = np.diff(shares).min() if len(shares) > 1 else 1
    titles = {"macro_f1": "No noise", "macro_f1_20db": "20 dB"}
    for axes, (column, title) in zip(panels, titles.items(), strict=True):
        mean, spread = all_lines[column].mean(), all_lines[column].std()
        axes.axhspan(mean - spread, mean + spread, color=GREY, alpha=0.15, linewidth=0)
        axes.axhline(mean, color=BLACK, linestyle="--", linewidth=1, label="All lines")
        for index, name in enumerate(names):
            folds = table[table["ranking"] == name].groupby("fraction")[column]
            # Side by side, so that the error bars do not hide one another.
            x = shares + 0.06 * gap * (index - (len(names) - 1) / 2)
            style = series(list(labels).index(name))
            axes.errorbar(x, folds.mean(), folds.std(), lw=1, label=labels[name], **style)
        axes.set(title=title, xlabel="Lines kept (%)", ylabel="Macro-F1 of the level (%)")
        axes.set_xlim(shares[0] - gap / 2, shares[-1] + gap / 2)
        if len(shares) <= 8:
            axes.set_xticks(shares, [f"{share:.3g}" for share in shares])
        axes.use_sticky_edges = False
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
    return figure


def search_grid(table: pd.DataFrame) -> Figure:
    """Every setting's fitness against each hyperparameter that the grid varies."""
    varied = [name for name in HYPERPARAMETERS if table[name].nunique() > 1] or ["population"]
    columns = len(varied) if len(varied) <= 4 else -(-len(varied) // 2)
    rows = -(-len(varied) // columns)
    figure = new_figure(1.1 + 2 * rows)
    panels = figure.subplots(rows, columns, sharey=True, squeeze=False)
    for axes, name in zip(panels.flat, varied, strict=False):
        values, place = np.unique(table[name], return_inverse=True)
        aside = np.random.default_rng(0).uniform(-0.2, 0.2, len(table))
        axes.plot(place + aside, table["fitness"], "o", color=BLUE, ms=3, mew=0, alpha=0.6)
        axes.plot(range(len(values)), table.groupby(name)["fitness"].mean(), "D-", color=VERMILION)
        axes.set_xticks(range(len(values)), map(_plain, values))
        axes.set(xlabel=HYPERPARAMETERS[name], xlim=(-0.5, len(values) - 0.5))
    for axes in panels[:, 0]:
        axes.set_ylabel(FITNESS)
    for axes in panels.flat[len(varied) :]:
        axes.remove()
    title = f"Grid of {counted(len(table), 'setting')}"
    if len(table) < PAPER_SETTINGS:
        title = f"Reduced grid: {counted(len(table), 'setting')}; the paper has {PAPER_SETTINGS}"
    fixed = [
        f"{label.lower()} {_plain(table[name].iloc[0])}"
        for name, label in HYPERPARAMETERS.items()
        if name not in varied
    ]
    if fixed:
        title += "\n" + fill(f"Fixed: {', '.join(fixed)}", 110)
    figure.suptitle(title, size="medium")
    figure.legend(panels[0, 0].lines, ["One setting", "Mean"], loc="outside lower center", ncols=2)
    return figure


def search_progress(searches: Mapping[str, Mapping[str, np.ndarray]]) -> Figure:
    """The best and the mean fitness in each generation, from a search's store by its guidance."""
    figure = new_figure(3.3)
    panels = figure.subplots(1, 2, sharey=True)
    titles = {"best_fitness": "Best chromosome", "mean_fitness": "Mean of the population"}
    for axes, (array, title) in zip(panels, titles.items(), strict=True):
        for index, (guidance, search) in enumerate(searches.items()):
            every = max(len(search[array]) // 10, 1)
            label = f"{guidance.capitalize()} guidance"
            axes.plot(search[array], markevery=every, label=label, **series(index))
        axes.set(title=title, xlabel="Generation")
        count_ticks(axes.xaxis, 6)
    panels[0].set_ylabel(FITNESS)
    figure.legend(handles=panels[0].lines, loc="outside lower center", ncols=3)
    return figure


def _plain(value: object) -> str:
    return value.replace("_", " ") if isinstance(value, str) else f"{value:g}"
