"""Figures 12 and 13: which classes are mistaken for which."""

from collections.abc import Sequence
from itertools import combinations
from textwrap import fill

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from vibscan.learning.metrics import class_scores, macro_f1
from vibscan.reporting.evaluation import Confusions, Evaluation
from vibscan.reporting.figures.axes import count_ticks
from vibscan.reporting.style import BLUE, new_figure, series

PAPER_SNR_DB = (20, 10)
MOST_LABELS = 12


def shown_noise(evaluation: Evaluation, attribute: str) -> list[Confusions]:
    """No noise, then the two levels nearest to the paper's 20 and 10 dB, as far as they exist."""
    entries = {each.snr_db: each for each in evaluation.confusions if each.attribute == attribute}
    levels = sorted((level for level in entries if level is not None), reverse=True)
    nearest = min(
        combinations(levels, 2),
        key=lambda pair: np.abs(np.subtract(pair, PAPER_SNR_DB)).sum(),
        default=levels,
    )
    return [entries[level] for level in (None, *nearest)]


def confusion_matrices(evaluations: Sequence[Evaluation], attribute: str) -> Figure:
    """A row for each evaluation and a column for each noise level, over all repeats together."""
    rows = [shown_noise(evaluation, attribute) for evaluation in evaluations]
    figure = new_figure(0.25 + 2.3 * len(rows), max(1.2 + 2 * len(rows[0]), 4))
    panels = figure.subplots(len(rows), len(rows[0]), squeeze=False)
    for row, evaluation, entries in zip(panels, evaluations, rows, strict=True):
        for axes, entry in zip(row, entries, strict=True):
            image = _matrix(axes, entry)
            score = np.mean([macro_f1(counts) for counts in entry.counts])
            axes.set_title(f"{_noise(entry)}: macro-F1 {score:.1f} %")
        row[0].set_ylabel(f"{_heading(evaluation, 28)}\nTrue {attribute}")
    for axes in panels[-1]:
        axes.set_xlabel(f"Predicted {attribute}")
    label = f"Share of the true {attribute}'s records (%)"
    figure.colorbar(image, ax=panels, label=label, shrink=0.8, aspect=15 * len(rows), pad=0.02)
    return figure


def class_summary(evaluation: Evaluation, attribute: str) -> Figure:
    """Each class's test records and scores, at the noise level that stands for 20 dB."""
    entry = shown_noise(evaluation, attribute)[:2][-1]
    counts = entry.counts.sum(axis=0)
    scores, place = class_scores(counts), np.arange(len(entry.classes))
    support = scores["support"] // len(entry.counts)
    figure = new_figure(3.3)
    left, right = figure.subplots(1, 2, width_ratios=[1, 1.5])
    bars = left.bar(place, support, color=BLUE)
    if len(place) <= MOST_LABELS:
        left.bar_label(bars, size=7)
    left.set(ylabel="Test records", title=f"{support.sum():,} records")
    count_ticks(left.yaxis, 8)
    scored = (counts.sum(axis=0) + counts.sum(axis=1)) > 0
    for index, name in enumerate(["precision", "recall", "f1"]):
        label = f"{name.capitalize()}, mean {scores[name][scored].mean():.1f} %"
        right.plot(place, scores[name], label=label, clip_on=False, **series(index))
    right.set(ylabel="Score (%)", ylim=(0, 100))
    right.set_title(f"{_noise(entry)}: {_heading(evaluation, 45)}")
    for axes in (left, right):
        axes.set_xticks(*_ticks(entry.classes))
        axes.set_xlabel(attribute.capitalize())
        axes.grid(False, axis="x")
    figure.legend(loc="outside lower right", ncols=3)
    return figure


def _matrix(axes: Axes, entry: Confusions) -> AxesImage:
    counts = entry.counts.sum(axis=0)
    shares = 100 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    image = axes.imshow(shares, vmin=0, vmax=100, interpolation="none")
    if len(shares) <= MOST_LABELS:
        style = {"ha": "center", "va": "center", "size": min(60 / len(shares), 8.5)}
        for true, predicted in np.argwhere(shares.round() > 0):
            share = shares[true, predicted]
            colour = "white" if share > 60 else "black"
            axes.text(predicted, true, f"{share:.0f}", style, color=colour, in_layout=False)
    axes.set_xticks(*_ticks(entry.classes))
    axes.set_yticks(*_ticks(entry.classes))
    axes.tick_params(length=0, labelsize=7)
    axes.spines[:].set(visible=True, color="#BBBBBB")
    axes.grid(False)
    return image


def _ticks(classes: np.ndarray) -> tuple[np.ndarray, list[str]]:
    shown = np.arange(0, len(classes), -(-len(classes) // MOST_LABELS))
    return shown, [str(name) for name in classes[shown]]


def _noise(entry: Confusions) -> str:
    return "No noise" if entry.snr_db is None else f"{entry.snr_db:g} dB"


def _heading(evaluation: Evaluation, width: int) -> str:
    return fill(f"{evaluation.method}, {evaluation.condition}", width)
