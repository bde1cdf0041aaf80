"""One record's modes on a calibrated model: what it shows beyond the baseline, and why."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vibscan.diagnosis.frames import noise
from vibscan.diagnosis.frames.calibration import (
    MAX_MODES,
    Calibration,
    known_variances,
    model_variances,
    signs,
)
from vibscan.diagnosis.frames.evidence import Evidence, Explanation
from vibscan.diagnosis.frames.pairing import Paired, pair, pairable, pairing_costs, table_of
from vibscan.diagnosis.frames.search import Search
from vibscan.dynamics.reduced import State
from vibscan.values.damage import Damage
from vibscan.values.errors import InputError
from vibscan.values.modes import MeasuredModes

DRIFT = 0.01  # of all log frequencies since the baseline, as by temperature
SHIFT_ERROR = 0.05  # the share of a change that a calibrated model gets wrong
MOST_MASSES = 2
GRID, GRID_GROUPS = np.linspace(0.05, 0.8, 16), 60
GRID_GAP = 0.003  # the pairing cost that the grid's own steps leave


class Inquiry:
    def __init__(self, calibration: Calibration, modes: MeasuredModes) -> None:
        self._calibration, intact = calibration, calibration.reduced.intact
        modes = modes.only(np.argsort(modes.hertz))
        table, seen = table_of(modes)
        kept = np.arange(len(table)) if calibration.exact else pairable(table, seen, intact)
        if calibration.measured.any() and len(kept):
            partners = pair(table[kept], seen[kept], intact).partners
            kept = kept[calibration.measured[partners, 0]]
        if not len(kept):
            raise InputError("none of its modes is like one of the intact frame's")
        self.used = modes.only(kept := kept[:MAX_MODES])
        table, seen = table[kept], seen[kept]
        self.intact = at = pair(table, seen, intact)
        self._compared = compared = calibration.measured[at.partners] & seen
        known = known_variances(self.used) + calibration.known[at.partners]
        if not calibration.exact:
            table = table - compared * calibration.offsets[at.partners] * signs(at, intact)
            known += ~compared * model_variances(table)
        self._mixing = noise.mixing(table, known[:, 0] * np.isfinite(self.used.hertz_errors))
        self._unchanged = Evidence(table, seen, known, noise.expected(self.used))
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
        table, seen = self._unchanged.table, self._unchanged.seen
        change = ((table - self.intact.table) * seen).ravel()
        slopes = self.intact.slopes.reshape(len(change), -1)
        likeness = np.abs(change @ slopes) / (np.linalg.norm(slopes, axis=0) + 1e-12)
        best = []
        for group in np.argsort(-likeness)[:GRID_GROUPS]:
            states = self._calibration.reduced.modes(np.full((len(GRID), 1), group), GRID[:, None])
            gaps = [pairing_costs(table, seen, *x).min(axis=1) for x in zip(*states, strict=True)]
            costs = np.log(np.array(gaps) + GRID_GAP).sum(axis=1)
            best.append((costs.min(), Damage.of({group: GRID[costs.argmin()]})))
        return [damage for _, damage in sorted(best)[:count]]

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

    def hertz_of(self, table: np.ndarray) -> np.ndarray:
        """The frequencies of a model's table, corrected as the baseline showed."""
        return self.used.hertz * np.exp(table[:, 0] - self._unchanged.table[:, 0])

    def _nuisances(self, slopes: np.ndarray) -> np.ndarray:
        """Where there is a baseline, an error of the model counts only as damage changes it."""
        calibration = self._calibration
        errors = (slopes - self._compared[..., None] * self.intact.slopes) @ calibration.spread
        drift = np.zeros((*slopes.shape[:2], int(self._compared.any())))
        drift[:, 0] = DRIFT
        return np.concatenate([drift, errors, self._mixing], axis=2)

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
