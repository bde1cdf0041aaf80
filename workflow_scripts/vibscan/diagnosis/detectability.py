"""The smallest loss that a layout of sensors would reveal in each patch."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from vibscan.diagnosis.calibration import calibrate
from vibscan.diagnosis.hypotheses import FINEST, Hypothesis, Problem
from vibscan.diagnosis.library import Library
from vibscan.diagnosis.record import Record
from vibscan.diagnosis.search import LEAST_LOSS
from vibscan.diagnosis.verdict import FALSE_ALARM, sigmas

POWER = 0.9  # the chance of detection
LOSSES = np.array([LEAST_LOSS, 0.08, 0.15, 0.3, 0.6])


def smallest_losses(library: Library, baseline: Record, record: Record) -> np.ndarray:
    """[level, sector], for records as noisy as this healthy one. NaN where even 0.6 would hide.

    A loss shows by the part of its effect that no drift and no error of the model could mimic.
    """
    grid = library.grid
    problem = Problem(record, library.state, calibrate(baseline, library.intact).prior)
    intact = problem.anneal(Hypothesis((), np.zeros(0), np.zeros(0)), (0.03, 0.008, FINEST), 5)
    prediction, view = problem.predict(intact, FINEST), record.view(FINEST)
    functions, coefficients = prediction.slopes()
    slopes = np.tensordot(functions, coefficients, 1).reshape(-1, coefficients.shape[-1])
    explained = np.linalg.solve(
        np.linalg.cholesky(intact.result.precision(prediction.variance)), slopes.T
    )
    needed = sigmas(FALSE_ALARM, grid.levels * grid.sectors) + NormalDist().inv_cdf(POWER)

    def smallest(group: int) -> float:
        shown = []
        for loss in LOSSES:
            damaged = problem.predict(
                replace(intact, groups=(group,), losses=np.array([loss])), FINEST
            )
            change = view.of(damaged.values - prediction.values) * view.weights
            change = np.vstack([change.real, change.imag]).ravel() / prediction.variance
            energy = prediction.variance * change @ change - np.square(explained @ change).sum()
            shown.append(np.sqrt(max(energy, 0)))
            if shown[-1] >= needed:
                return float(np.interp(needed, np.maximum.accumulate(shown), LOSSES[: len(shown)]))
        return np.nan

    return np.reshape(
        [smallest(group) for group in range(grid.levels * grid.sectors)], (grid.levels, -1)
    )
