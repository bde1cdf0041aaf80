"""The damping paper's Figures 4 to 8, with a row of panels for each excitation."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from vibscan.reporting.damping_tables import with_errors
from vibscan.reporting.figures.axes import labelled, logarithmic
from vibscan.reporting.style import BLUE, GREEN, GREY, ORANGE, PURPLE, VERMILION, WIDTH, new_figure

HEADS = {"welch": "WelchHead", "band": "BandHead", "gate": "GateHead", "grid": "Grid-weight"}
METHODS = {
    "efdd": ("Classical EFDD", GREY, "-"),
    "step-wise-with-band": ("Step-wise, three heads", ORANGE, "--"),
    "step-wise": ("Step-wise, no BandHead", BLUE, "-"),
    "grid-weight": ("Grid-weight", VERMILION, "-"),
    "era-next": ("ERA-NExT", PURPLE, ":"),
    "likelihood": ("Likelihood", GREEN, "--"),
}
_LIMITS = {"frequency": 5, "damping": 100}  # percent; the outermost bins hold all beyond
_BINS = 25


def loss_figure(losses: pd.DataFrame, heads: Sequence[str]) -> Figure:
    """Figures 4 and 7, from `loss_table`."""
    excitations = losses.excitation.unique()
    figure = new_figure(0.5 + 2 * len(excitations), min(WIDTH, 4.5 * len(heads)))
    panels = figure.subplots(len(excitations), len(heads), squeeze=False)
    for (row, column), axes in np.ndenumerate(panels):
        own = losses[(losses.excitation == excitations[row]) & (losses["head"] == heads[column])]
        kept = own.iloc[own.validation_loss.argmin()]
        axes.plot(own.epoch, own.training_loss, color=BLUE, lw=0.8, label="Training")
        axes.plot(own.epoch, own.validation_loss, color=ORANGE, lw=0.8, label="Validation")
        axes.plot(kept.epoch, kept.validation_loss, "ko", label="Weights kept")
        axes.set(title=f"{HEADS[heads[column]]}, {excitations[row]}")
        logarithmic(axes)
    return labelled(figure, "Epoch", "Loss", 4)


def error_figure(estimates: pd.DataFrame, quantity: str, methods: Sequence[str]) -> Figure:
    """Figures 5, 6 and 8: how the errors of "frequency" or "damping" are distributed."""
    errors, limit = with_errors(estimates), _LIMITS[quantity]
    excitations = errors.excitation.unique()
    figure = new_figure(0.6 + 2 * len(excitations))
    panels = figure.subplots(len(excitations), 3, squeeze=False, sharex=True, sharey=True)
    edges = np.linspace(-limit, limit, _BINS + 1)
    for (row, column), axes in np.ndenumerate(panels):
        own = errors[(errors.excitation == excitations[row]) & (errors["mode"] == column + 1)]
        for place, method in enumerate(methods):
            label, colour, dashes = METHODS[method]
            values = own.loc[own.method == method, f"{quantity}_error"].dropna()
            counts, _ = np.histogram(values.clip(-limit, limit), edges)
            axes.stairs(counts, edges, color=colour, ls=dashes, lw=1.2, label=label)
            rms = f"RMS {np.sqrt((values**2).mean()):#.3g}".rstrip(".")
            axes.text(1, 0.93 - 0.09 * place, rms, c=colour, ha="right", transform=axes.transAxes)
        axes.set_title(f"Mode {column + 1}, {excitations[row]}")
    xlabel = f"Relative error of {quantity} (%); the outermost bins hold all beyond"
    return labelled(figure, xlabel, "Test records", 4)
