"""The diagnosis of a record with a library."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from vibscan.diagnosis import search
from vibscan.diagnosis.calibration import MAX_STRAIN, MAX_UNEXPLAINED, Calibration, strain
from vibscan.diagnosis.doubts import uncalibrated
from vibscan.diagnosis.hypotheses import FINEST, LOOSE, TIGHT, Hypothesis, Problem
from vibscan.diagnosis.library import Library
from vibscan.diagnosis.limits import NEGLIGIBLE, Limits, limits_of
from vibscan.diagnosis.prior import Prior
from vibscan.diagnosis.record import Comparison, Record
from vibscan.diagnosis.scan import Catalogue, tabulated
from vibscan.diagnosis.sensors import fitted_gains
from vibscan.structures.tank import Tank
from vibscan.values.damage import Damage
from vibscan.values.frf import Frf
from vibscan.values.verdict import FALSE_ALARM, Verdict

ALTERNATIVE_COST = 14  # a thousandth of the best one's likelihood
MAX_ALTERNATIVES = 3
FAINT = 0.03  # of the record's energy
SURE_STRAIN = 1.2
MAX_LEFT = 0.03  # of the change from the intact tank
HEALTHY = "the intact tank fits the record, and no loss does better"


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """`damage` is the best fit's, also where the verdict is unknown and it is not to be trusted."""

    verdict: Verdict
    reason: str
    damage: Damage
    alternatives: tuple[Damage, ...]
    fill: float
    measured: Frf
    fitted: Frf
    costs: dict[Damage, float] = field(default_factory=dict)  # of each finalist, as −2 log odds
    smallest_losses: np.ndarray | None = None  # [patch], that a healthy record would have shown
    gains: dict[str, float] = field(default_factory=dict)  # each sensor's, over the baseline's
    sensor_faults: dict[str, float] = field(default_factory=dict)  # the gains that are wrong


def fill_of(problem: Problem, guess: Hypothesis) -> float:
    prior = problem.prior
    return float(np.clip(prior.modes.fill + prior.parts(guess.nuisances).fill[0], 0, 1))


@dataclass(frozen=True, eq=False)
class Examiner:
    """One tank at one fill."""

    tank: Tank
    library: Library
    fill_spread: float
    calibration: Calibration | None = None
    false_alarm: float = FALSE_ALARM

    def diagnose(self, record: Record) -> Diagnosis:
        library, limits = self.library, self._limits
        loose, tight = (
            Problem(record, library.state, prior, looseness, limits.loss_sigmas**2, self._rarity)
            for looseness, prior in self._priors.items()
        )
        start = search.fit_material(loose)
        intact = loose.anneal(start, (search.MIDDLE, search.NARROW), 3)
        change = limits.left(_compare(loose, intact))
        fits = self._search(loose, start, intact, change)
        comparison = _compare(loose, fits[0])
        strained = strain(fits[0])
        problem, fits = search.tightened(loose, tight, fits)
        fits = [search.without_minor(problem, each, limits.least_loss) for each in fits]
        (_, best), *others = ranking = problem.ranked(fits)
        close = [x for cost, x in others if cost < ALTERNATIVE_COST and x.groups]
        if best.groups:
            close = (
                search.equals(replace(loose, prior=self._flawless[LOOSE]), best, library) + close
            )
        rivals = tuple({x.groups: _rounded(x) for x in close}.values())[:MAX_ALTERNATIVES]

        left, faultless = limits.left(comparison), limits.faultless(comparison)
        limit = faultless + (MAX_LEFT * change if best.groups else 0)
        verdict: Verdict = "unknown"
        if left > MAX_UNEXPLAINED + limit or strained > MAX_STRAIN:
            reason = (
                "no state of this tank fits the record; check the tank, fill, units and sensors"
            )
        elif left > limit:
            reason = f"{left:.1%} of the record stays unexplained: damage of another kind, perhaps"
        elif self._rarity(best.groups) and (
            left > faultless or strained > SURE_STRAIN or len(rivals) > 0
        ):
            # Among so many pairs, some fit nearly, so only a faultless fit is believed.
            reason = "the tank has changed as with damage on several levels, which cannot be placed"
        elif 0 < best.losses.max(initial=0) < limits.sure_loss:
            reason = "a small loss fits, but so far from a baseline's fill it may be an old flaw"
        elif best.groups:
            verdict, reason = "damaged", f"{library.grid.label(_rounded(best))} fits the record"
        else:
            verdict, reason = "healthy", HEALTHY
            if not self.calibration:
                reason += "; but without a baseline, thinning all round the wall would not show"
        return Diagnosis(
            verdict,
            reason,
            _rounded(best),
            rivals if verdict == "damaged" else (),
            fill_of(problem, best),
            record.frf,
            replace(record.frf, values=_compare(problem, best).fitted),
            {_rounded(each): cost for cost, each in ranking},
            gains=fitted_gains(problem, best),
        )

    def _search(
        self, problem: Problem, start: Hypothesis, intact: Hypothesis, change: float
    ) -> list[Hypothesis]:
        library, guesses = self.library, []
        least = self._limits.least_loss
        if change < FAINT:
            patches = library.grid.levels * library.grid.sectors
            guesses = search.search_faint(problem, problem.refine(intact, search.FINE, 6), patches)
        if self.calibration:
            found = search.search_calibrated(problem, self._catalogue, start)
            found = search.look_further(problem, found, library)
            found += search.next_levels(problem, found, library)
            return search.finish(problem, guesses + found, least)
        found = search.search_uncalibrated(problem, library, start)
        fits = search.finish(problem, guesses + found, least)
        if self._limits.left(_compare(problem, fits[0])) > 5 * NEGLIGIBLE:
            return search.finish(problem, search.look_further(problem, found, library), least)
        return fits

    @cached_property
    def _limits(self) -> Limits:
        return limits_of(self.library.intact, self.calibration, self.false_alarm)

    @cached_property
    def _priors(self) -> dict[float, Prior]:
        if not self.calibration:
            return self._flawless
        gains = sum(map(len, self.tank.ends))
        return dict.fromkeys((LOOSE, TIGHT), self.calibration.prior(self.library.intact, gains))

    @cached_property
    def _flawless(self) -> dict[float, Prior]:
        modes, gains = self.library.intact, sum(map(len, self.tank.ends))
        return {x: uncalibrated(modes, gains, self.fill_spread, x) for x in (LOOSE, TIGHT)}

    @cached_property
    def _catalogue(self) -> Catalogue:
        return tabulated(self.library, self._priors[LOOSE], np.zeros(0))

    def _rarity(self, groups: Sequence[int]) -> float:
        """Pairs on two levels outnumber those on one, so each of them is that much less likely."""
        grid = self.library.grid
        several = len({grid.patch(group)[0] for group in groups}) > 1
        return 2 * np.log(grid.levels) if several else 0


def _compare(problem: Problem, guess: Hypothesis) -> Comparison:
    return problem.record.compare(problem.predict(guess, FINEST).values)


def _rounded(guess: Hypothesis) -> Damage:
    return Damage.of({group: round(loss, 3) for group, loss in guess.damage.losses})
