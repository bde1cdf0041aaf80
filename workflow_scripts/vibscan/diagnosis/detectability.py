"""The smallest loss that a layout of sensors would reveal in each patch."""

from statistics import NormalDist

import numpy as np

from vibscan.diagnosis.calibration import calibrate
from vibscan.diagnosis.hypotheses import Problem
from vibscan.diagnosis.library import Library
from vibscan.diagnosis.record import Record
from vibscan.diagnosis.scan import faint_losses
from vibscan.diagnosis.search import FINE, MIDDLE, fit_material
from vibscan.diagnosis.verdict import FALSE_ALARM, LEAST_LOSS, sigmas

POWER = 0.9  # the chance of detection


def smallest_losses(library: Library, baseline: Record, record: Record) -> np.ndarray:
    """[level, sector], for records as noisy as this healthy one. NaN where no loss would show.

    It takes a loss's effect as proportional to it, which overstates a large one.
    """
    patches = library.grid.levels * library.grid.sectors
    prior = calibrate(baseline, library.intact).prior(library.intact, record.gains)
    problem = Problem(record, library.state, prior)
    intact = problem.anneal(fit_material(problem), (MIDDLE, FINE), 4)
    errors = faint_losses(problem, intact, patches)[1]
    losses = (sigmas(FALSE_ALARM, patches) + NormalDist().inv_cdf(POWER)) * errors
    losses = np.where(losses < 1, np.maximum(losses, LEAST_LOSS), np.nan)
    return losses.reshape(library.grid.levels, -1)
