"""What an intact baseline tells of the model's errors."""

from dataclasses import dataclass

import numpy as np

from vibscan.diagnosis.hypotheses import FINEST, LOOSE, Hypothesis, Problem
from vibscan.diagnosis.intact import IntactModes
from vibscan.diagnosis.prior import Prior, drifted, uncalibrated
from vibscan.diagnosis.record import Record
from vibscan.diagnosis.search import FINE, MIDDLE, NARROW, fit_material
from vibscan.values.errors import InputError

FILL_SPREAD = 0.007  # of a fill that is given
STARTS = (0, -0.15, 0.15)
MAX_UNEXPLAINED = 0.03
# The root mean square of the nuisances that a record determines, in their priors' units.
MAX_STRAIN = 3.5


@dataclass(frozen=True, eq=False)
class Calibration:
    prior: Prior  # for a later record
    unexplained: float  # of the baseline, as `Record.compare` has it


def intact_problem(record: Record, modes: IntactModes, fill_spread: float) -> Problem:
    state = np.vstack([np.diag(1 / modes.squares), modes.shapes])
    prior = uncalibrated(modes, record.forces.shape[1], fill_spread, LOOSE)
    return Problem(record, lambda *_: (state, np.zeros((0, *state.shape))), prior)


def strain(guess: Hypothesis) -> float:
    """How far the fit had to go against the prior: about 1 if the model is as good as it claims."""
    count = len(guess.groups)
    determined = (1 - guess.result.variances()[count:]).sum()
    return float(np.linalg.norm(guess.result.nuisances) / np.sqrt(max(determined, 1)))


def calibrate(record: Record, modes: IntactModes) -> Calibration:
    """Fit the intact model to a baseline, or raise an InputError if it cannot be of this tank."""
    problem = intact_problem(record, modes, FILL_SPREAD)
    found = problem.anneal(fit_material(problem, STARTS), (MIDDLE, NARROW, FINE, FINEST), 8)
    unexplained = record.compare(problem.predict(found, FINEST).values).unexplained
    if unexplained > MAX_UNEXPLAINED or strain(found) > MAX_STRAIN:
        raise InputError(
            "baseline: it does not fit the intact tank; check that it is of this tank, undamaged "
            "and at this fill, and the quantity, the units, and each sensor's place and sign"
        )
    count = len(found.nuisances)
    root = found.result.spread()[:count]
    posterior = Prior(
        problem.prior.corrections(found.nuisances), problem.prior.factor @ root, modes
    )
    return Calibration(drifted(posterior, modes, record.forces.shape[1]), unexplained)
