"""What intact baselines tell of the model's errors, at their own fills and at any other."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace

import numpy as np

from vibscan.diagnosis.doubts import doubts, flawed, lead_harmonic, uncalibrated
from vibscan.diagnosis.hypotheses import FINEST, LOOSE, Hypothesis, Problem
from vibscan.diagnosis.intact import IntactModes
from vibscan.diagnosis.prior import Prior
from vibscan.diagnosis.record import Record
from vibscan.diagnosis.search import BROAD, FINE, MIDDLE, NARROW, fit_material
from vibscan.values.errors import InputError

FILL_SPREAD = 0.007  # of a fill that is given
FAR_FILL = 0.2  # the distance at which a doubt's `transfer` counts in full
STARTS = (0, -0.15, 0.15)
MAX_UNEXPLAINED = 0.03
# The root mean square of the nuisances that a record determines, in their priors' units.
MAX_STRAIN = 3.5
RESTARTS = 4
GOOD = 0.003  # a baseline's fit that leaves less is not tried again


@dataclass(frozen=True, eq=False)
class Calibration:
    """A Gaussian belief about the `doubts`, by their names, as the last baseline left it."""

    keys: list[Hashable] = field(default_factory=list)
    mean: np.ndarray = field(default_factory=lambda: np.zeros(0))
    covariance: np.ndarray = field(default_factory=lambda: np.zeros((0, 0)))
    lead: int = 0
    fill: float = np.nan
    unexplained: float = 0  # of that baseline, as `Record.compare` has it
    scatter: float = 0  # the usual step in thickness between patches, as far as it is known

    def prior(self, modes: IntactModes, gains: int) -> Prior:
        """For a later record, whose fill is about that of these modes."""
        return self._carried(modes, gains)[0]

    def updated(self, record: Record, modes: IntactModes) -> "Calibration":
        """With one more baseline. Raises an InputError if that cannot be of this tank."""
        prior, belief, root = self._carried(modes, record.gains)
        problem = Problem(record, modes.slightly_thinned, prior)
        found, unexplained = _fit_baseline(problem)
        if unexplained > MAX_UNEXPLAINED or strain(found) > MAX_STRAIN:
            raise InputError(
                "baseline: it does not fit the intact tank; check that it is of this tank, "
                "undamaged and at this fill, and the quantity, the units, and each sensor's place "
                "and sign; a hammer that hits from outside needs sign: -1 in a mapping"
            )
        reach, losses = root @ prior.turn, prior.parts(found.nuisances).flaws[: len(modes.thinning)]
        left = reach @ found.result.spread()[: len(found.nuisances)]
        return replace(
            belief,
            mean=belief.mean + reach @ found.nuisances,
            covariance=belief.covariance - reach @ reach.T + left @ left.T,
            unexplained=unexplained,
            scatter=float(np.median(np.abs(np.diff(losses)))),
        )

    def _carried(self, modes: IntactModes, gains: int) -> tuple[Prior, "Calibration", np.ndarray]:
        """The prior and the belief after drift and a change of fill, and the belief's root."""
        layout, lead = flawed(modes, gains), self.lead or lead_harmonic(modes)
        named, count = doubts(layout, lead, FILL_SPREAD, LOOSE), len(self.keys)
        keys = list(dict.fromkeys([*self.keys, *named]))
        mean, covariance = np.pad(self.mean, (0, len(keys) - count)), np.eye(len(keys))
        covariance[:count, :count] = self.covariance
        distance = abs(modes.fill - self.fill) / FAR_FILL
        columns = np.zeros((sum(layout.sizes.values()), len(keys)))
        for place, key in enumerate(keys):
            if doubt := named.get(key):
                columns[:, place] = doubt.corrections
                if place < count:
                    covariance[place, place] += doubt.drift**2 + doubt.transfer**2 * distance
        if distance > 0:  # the error of one stated fill says nothing of another's
            fill = keys.index("fill")
            mean[fill] = covariance[fill] = covariance[:, fill] = 0
            covariance[fill, fill] = 2
        root = np.linalg.cholesky(covariance + 1e-9 * np.eye(len(keys)))
        belief = Calibration(keys, mean, covariance, lead, modes.fill)
        return Prior.of(columns @ mean, columns @ root, layout), belief, root


def calibrate(record: Record, modes: IntactModes) -> Calibration:
    return Calibration().updated(record, modes)


def intact_problem(record: Record, modes: IntactModes, fill_spread: float) -> Problem:
    prior = uncalibrated(modes, record.gains, fill_spread, LOOSE)
    return Problem(record, modes.slightly_thinned, prior)


def strain(guess: Hypothesis) -> float:
    """How far the fit had to go against the prior: about 1 if the model is as good as it claims."""
    count = len(guess.groups)
    determined = (1 - guess.result.variances()[count:]).sum()
    return float(np.linalg.norm(guess.result.nuisances) / np.sqrt(max(determined, 1)))


def _fit_baseline(problem: Problem) -> tuple[Hypothesis, float]:
    """The fit, and what it leaves unexplained. Close modes can trap it, so a poor one is redone."""
    start, whole = fit_material(problem, STARTS), replace(problem, sharp=np.inf)
    fits, random = [], np.random.default_rng(0)
    for attempt in range(RESTARTS + 1):
        found = whole.anneal(start, (BROAD, MIDDLE, NARROW, FINE, FINEST), 8)
        left = problem.record.compare(problem.predict(found, FINEST).values).unexplained
        fits.append((found, left))
        if left < GOOD or (attempt and min(each for _, each in fits) > 10 * MAX_UNEXPLAINED):
            break
        shaken = 0.7 * random.standard_normal(len(found.nuisances))
        shaken[: len(start.nuisances) // 2] = found.nuisances[: len(start.nuisances) // 2]
        start = replace(start, nuisances=shaken)
    return min(fits, key=lambda each: each[1])
