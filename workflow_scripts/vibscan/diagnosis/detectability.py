"""How well the intact tank fits a record, and the smallest loss that would have shown in it."""

from dataclasses import replace
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from vibscan.diagnosis.calibration import calibrate
from vibscan.diagnosis.hypotheses import FINEST, Hypothesis, Problem
from vibscan.diagnosis.library import Library
from vibscan.diagnosis.record import Record
from vibscan.diagnosis.scan import faint_losses
from vibscan.diagnosis.search import FINE, MIDDLE, NARROW, fit_material
from vibscan.diagnosis.verdict import least_loss, sigmas
from vibscan.values.verdict import FALSE_ALARM

POWER = 0.9  # the chance of detection


class IntactFit(NamedTuple):
    """With each patch's loss, were it the only one and small, and its standard error."""

    guess: Hypothesis
    losses: np.ndarray
    errors: np.ndarray

    def smallest_losses(self, false_alarm: float, least: float) -> np.ndarray:
        """[patch]; NaN where no loss would show.

        It takes a loss's effect as proportional to it, which overstates a large one.
        """
        believed = np.maximum(sigmas(false_alarm, len(self.errors)) * self.errors, least)
        losses = believed + NormalDist().inv_cdf(POWER) * self.errors
        return np.where(losses < 1, losses, np.nan)


def fit_intact(problem: Problem) -> IntactFit:
    whole = replace(problem, sharp=np.inf)
    guess = whole.anneal(fit_material(problem), (MIDDLE, NARROW, FINE, FINEST), 5)
    return IntactFit(guess, *faint_losses(problem, guess, len(problem.prior.modes.thinning)))


def smallest_losses(library: Library, baseline: Record, record: Record) -> np.ndarray:
    """[level, sector], for records as noisy as this healthy one."""
    calibration = calibrate(baseline, library.intact)
    prior, least = (
        calibration.prior(library.intact, record.gains),
        least_loss(calibration, library.fill),
    )
    found = fit_intact(Problem(record, library.state, prior))
    return found.smallest_losses(FALSE_ALARM, least).reshape(library.grid.levels, -1)
