"""How well the intact tank fits a record, and the smallest loss that would have shown in it."""

from dataclasses import replace
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from vibscan.diagnosis.calibration import calibrate, strain
from vibscan.diagnosis.hypotheses import FINEST, Hypothesis, Problem
from vibscan.diagnosis.library import Library
from vibscan.diagnosis.limits import Limits, limits_of
from vibscan.diagnosis.record import Record
from vibscan.diagnosis.scan import faint_losses
from vibscan.diagnosis.search import FINE, MIDDLE, NARROW, fit_material
from vibscan.diagnosis.sensors import fitted_gains
from vibscan.diagnosis.verdict import HEALTHY, Diagnosis, fill_of
from vibscan.values.damage import INTACT
from vibscan.values.verdict import FALSE_ALARM

POWER = 0.9  # the chance of detection
PLAIN_STRAIN = 1.5


class IntactFit(NamedTuple):
    """With each patch's loss, were it the only one and small, and its standard error."""

    guess: Hypothesis
    losses: np.ndarray
    errors: np.ndarray

    def smallest_losses(self, limits: Limits) -> np.ndarray:
        """[patch]; NaN where no loss would show.

        A loss' effect grows at least as the bending stiffness falls, so this errs on the safe side.
        """
        believed = np.maximum(limits.loss_sigmas * self.errors, _bending_loss(limits.least_loss))
        kept = 1 - 3 * (believed + NormalDist().inv_cdf(POWER) * self.errors)
        return np.where(kept > 0, 1 - np.cbrt(kept), np.nan)


def _bending_loss(loss: float) -> float:
    """The loss that, to first order, would take as much bending stiffness."""
    return (1 - (1 - loss) ** 3) / 3


def fit_intact(problem: Problem) -> IntactFit:
    whole = replace(problem, sharp=np.inf)
    guess = whole.anneal(fit_material(problem), (MIDDLE, NARROW, FINE, FINEST), 5)
    return IntactFit(guess, *faint_losses(problem, guess, len(problem.prior.modes.thinning)))


def plainly_healthy(problem: Problem, limits: Limits) -> Diagnosis | None:
    """Most records are, and they need no library of damaged states."""
    found, record = fit_intact(problem), problem.record
    comparison = record.compare(problem.predict(found.guess, FINEST).values)
    hint = 0.8 * np.maximum(limits.loss_sigmas * found.errors, limits.least_loss)
    misfits = limits.left(comparison) > limits.faultless(comparison)
    if misfits or (found.losses > hint).any() or strain(found.guess) > PLAIN_STRAIN:
        return None
    return Diagnosis(
        "healthy",
        HEALTHY,
        INTACT,
        (),
        fill_of(problem, found.guess),
        record.frf,
        replace(record.frf, values=comparison.fitted),
        smallest_losses=found.smallest_losses(limits),
        gains=fitted_gains(problem, found.guess),
    )


def smallest_losses(library: Library, baseline: Record, record: Record) -> np.ndarray:
    """[level, sector], for records as noisy as this healthy one."""
    modes, calibration = library.intact, calibrate(baseline, library.intact)
    found = fit_intact(Problem(record, library.state, calibration.prior(modes, record.gains)))
    losses = found.smallest_losses(limits_of(modes, calibration, FALSE_ALARM))
    return losses.reshape(library.grid.levels, -1)
