"""One record's modes on a calibrated model: what it shows beyond the baseline, and why."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vibscan.diagnosis.frames import noise
from vibscan.diagnosis.frames.calibration import (
    GAIN_ERROR,
    MAX_MODES,
    SPLIT,
    Calibration,
    known_variances,
    model_variances,
    signs,
)
from vibscan.diagnosis.frames.evidence import Evidence, Explanation
from vibscan.diagnosis.frames.pairing import (
    Paired,
    UnlikeError,
    pair,
    pairable,
    pairing_costs,
    table_of,
)
from vibscan.diagnosis.frames.search import Search
from vibscan.dynamics.reduced import State
from vibscan.values.damage import Damage
from vibscan.values.modes import MeasuredModes

SHIFT_ERROR = 0.05  # the share of a change that a calibrated model gets wrong
MOST_MASSES = 2
BASELINE_SPLIT = 3e-4  # in log frequency: closer modes may blend otherwise than in the baseline
GRID, GRID_GROUPS = np.linspace(0.05, 0.8, 16), 60
DRAWS, DRAWN_GROUPS = 2000, 10
GRID_GAP = 0.003  # the pairing cost that the grid's own steps leave


class Conditions(NamedTuple):
    """How a record may have come about. The errors are standard deviations since the baseline."""

    cost: float  # −2 log of its prior odds
    drift: float  # of all log frequencies, as by temperature
    gains: float = 0.0  # of each sensor
    computed: bool = False  # the modes have no errors but those that they state
    as_described: bool = False  # what no baseline measured has no error in the description


USUAL = Conditions(0, 0.01)
DISTURBED = Conditions(8, 0.025, gains=0.05)
COMPUTED = Conditions(2, 0.01, computed=True)
IDEAL = Conditions(2, 0, computed=True, as_described=True)


class Inquiry:
    def __init__(
        self, calibration: Calibration, modes: MeasuredModes, conditions: Conditions = USUAL
    ) -> None:
        self._calibration, self.conditions = calibration, conditions
        intact = calibration.reduced.intact
        modes = modes.only(np.argsort(modes.hertz))
        table, seen = table_of(modes)
        kept = np.arange(len(table)) if calibration.exact else pairable(table, seen, intact)
        if calibration.measured.any() and len(kept):
            partners = pair(table[kept], seen[kept], intact).partners
            kept = kept[calibration.measured[partners, 0]]
        if not len(kept):
            raise UnlikeError("none of its modes is like one of the intact frame's")
        self.used = modes.only(kept := kept[:MAX_MODES])
        table, seen = table[kept], seen[kept]
        self.intact = at = pair(table, seen, intact)
        self._compared = compared = calibration.measured[at.partners] & seen
        known = known_variances(self.used) + calibration.known[at.partners]
        stated = known[:, 0] * np.isfinite(self.used.hertz_errors)
        self._spread = calibration.spread
        if not calibration.exact:
            table = table - compared * calibration.offsets[at.partners] * signs(at, intact)
        if not (calibration.exact or conditions.computed):
            known += ~compared * model_variances(table)
        if conditions.as_described and not compared.any():
            table[:, 0] += calibration.common / 2
            self._spread = self._spread[:, :0]
        self._besides = noise.mixing(table, stated)
        if not calibration.exact:
            self._besides = np.concatenate([self._besides, *self._upsets(seen, stated)], axis=2)
        prior = noise.COMPUTED if conditions.computed else noise.expected(self.used)
        self._unchanged = Evidence(table, seen, known, prior)
        self._changed = replace(self._unchanged, known=known + self._shift_variances())

    def losses(self, most: int, proposals: Sequence[Damage] = (), breadth: int = 1) -> Search:
        """The search for lost stiffness, from the intact frame and from each proposal."""
        reduced = self._calibration.reduced

        def explain(groups: tuple[int, ...], sizes: np.ndarray, levels: np.ndarray) -> Explanation:
            chosen = np.array(groups, int)

            def state_of(losses: np.ndarray) -> State:
                return reduced.state(chosen, losses) if groups else reduced.intact

            def nuisances_of(model: Paired, losses: np.ndarray) -> np.ndarray:
                kept = np.ones(reduced.groups)
                kept[chosen] -= losses
                return self._nuisances(model.slopes * kept)

            evidence = self._changed if groups else self._unchanged
            return evidence.explain(state_of, nuisances_of, groups, sizes, levels)

        search = Search(explain, reduced.groups, most)
        search.try_out((), np.zeros(0), self._unchanged.prior.usual)
        for proposal in proposals:
            losses = np.array([loss for _, loss in proposal.losses])
            search.try_out(proposal.groups, losses, self._unchanged.prior.usual)
        search.descend(breadth)
        return search

    def single_losses(self, count: int) -> list[Damage]:
        """The best of a grid of single losses. No slope foresees how close modes swap and mix."""
        best = []
        for group in self._suspects()[:GRID_GROUPS]:
            costs = self._unlikeness(np.full((len(GRID), 1), group), GRID[:, None])
            best.append((costs.min(), Damage.of({group: GRID[costs.argmin()]})))
        return [damage for _, damage in sorted(best)[:count]]

    def several_losses(self, count: int) -> list[Damage]:
        """The best of random states with up to three losses, each in another set of groups."""
        random, suspects = np.random.default_rng(0), self._suspects()[:DRAWN_GROUPS]
        groups = random.permuted(np.tile(suspects, (DRAWS, 1)), axis=1)[:, :3]
        losses = random.uniform(-0.1, 0.9, groups.shape).clip(0)
        batches = zip(np.split(groups, 20), np.split(losses, 20), strict=True)
        best: dict[tuple[int, ...], Damage] = {}
        for n in np.argsort(np.concatenate([self._unlikeness(*batch) for batch in batches])):
            damage = Damage.of(dict(zip(groups[n], losses[n], strict=True)))
            best.setdefault(damage.groups, damage)
        return list(best.values())[:count]

    def masses(self, breadth: int) -> Search:
        """The search for mass that was added at nodes, each as a share of the frame's."""
        linear = self._calibration.reduced.mass_state()
        nuisances = self._nuisances(self.intact.slopes)

        def explain(nodes: tuple[int, ...], sizes: np.ndarray, levels: np.ndarray) -> Explanation:
            def state_of(shares: np.ndarray) -> State:
                hertz = linear.hertz * np.exp(linear.log_hertz_slopes[:, nodes] @ shares)
                shapes = linear.shapes + linear.shape_slopes[..., nodes] @ shares
                return replace(linear, hertz=hertz, shapes=shapes)

            return self._changed.explain(state_of, lambda *_: nuisances, nodes, sizes, levels)

        search = Search(explain, linear.log_hertz_slopes.shape[1], MOST_MASSES, bend=0)
        search.try_out((), np.zeros(0), self._unchanged.prior.usual)
        search.descend(breadth)
        return search

    def misfits(self, found: Explanation) -> np.ndarray:
        """[mode]: the mean square of its residuals, in their errors."""
        left = found.whitened.residuals - found.whitened.nuisances @ found.nuisances
        owners = np.nonzero(self._unchanged.seen)[0]
        return np.bincount(owners, np.square(left)) / np.bincount(owners)

    def hertz_of(self, table: np.ndarray) -> np.ndarray:
        """The frequencies of a model's table, corrected as the baseline showed."""
        return self.used.hertz * np.exp(table[:, 0] - self._unchanged.table[:, 0])

    def _suspects(self) -> np.ndarray:
        """The groups, first those whose slopes are most like the change."""
        change = ((self._unchanged.table - self.intact.table) * self._unchanged.seen).ravel()
        slopes = self.intact.slopes.reshape(len(change), -1)
        return np.argsort(-np.abs(change @ slopes) / (np.linalg.norm(slopes, axis=0) + 1e-12))

    def _unlikeness(self, groups: np.ndarray, losses: np.ndarray) -> np.ndarray:
        """[state]: how badly each pairs with the modes, whatever their errors."""
        table, seen = self._unchanged.table, self._unchanged.seen
        states = zip(*self._calibration.reduced.modes(groups, losses), strict=True)
        gaps = [pairing_costs(table, seen, *state).min(axis=1) for state in states]
        return np.log(np.array(gaps) + GRID_GAP).sum(axis=1)

    def _nuisances(self, slopes: np.ndarray) -> np.ndarray:
        """Where there is a baseline, an error of the model counts only as damage changes it."""
        errors = (slopes - self._compared[..., None] * self.intact.slopes) @ self._spread
        return np.concatenate([errors, self._besides], axis=2)

    def _upsets(self, seen: np.ndarray, variances: np.ndarray) -> list[np.ndarray]:
        """Drift, the sensors' gains and the blending of double modes, as nuisances."""
        at, compared, conditions = self.intact, self._compared, self.conditions
        drift = np.zeros((*seen.shape, int(compared.any())))
        drift[:, 0] = conditions.drift
        gains = np.where(compared, conditions.gains, 0 if conditions.computed else GAIN_ERROR)
        sure = compared[:, 1:].any(axis=1) | conditions.as_described
        splits = np.hypot(np.where(sure, BASELINE_SPLIT, SPLIT), np.sqrt(variances))
        blends = noise.turning(at, seen, self._calibration.reduced.intact, splits)
        return [drift, noise.gains(at.table, gains), blends]

    def _shift_variances(self) -> np.ndarray:
        """A model that misses its baseline by more will also miss a change by more."""
        squares = np.square(self._unchanged.table - self.intact.table) * self._compared
        squares[:, 0] = (squares[:, 0] + squares[:, 0].mean()) / 2
        shapes = self._compared[:, 1:]
        means = squares[:, 1:].sum(axis=1) / np.maximum(shapes.sum(axis=1), 1)
        squares[:, 1:] = (squares[:, 1:] + means[:, None]) / 2
        return (SHIFT_ERROR * max(self._calibration.strain, 1)) ** 2 * squares


def damage_of(found: Explanation) -> Damage:
    return Damage.of(dict(zip(found.causes, found.estimates, strict=True)))
