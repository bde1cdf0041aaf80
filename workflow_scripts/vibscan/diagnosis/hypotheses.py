"""A guess at which patches are damaged, fitted to a record at ever finer resolution."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from vibscan.diagnosis.fitting import Fit, fit
from vibscan.diagnosis.prediction import Prediction, built_modes
from vibscan.diagnosis.prior import Prior
from vibscan.diagnosis.record import Record
from vibscan.values.damage import Damage

LOSS_BOUNDS = (0.0, 0.85)
FINEST = 0.0009  # the least width of smoothing, in log frequency
SHARP = 0.007  # below this width, single modes show, and get nuisances of their own
BROAD_NUISANCES = 16  # the weightiest, which alone are fitted above it
# A model's errors that follow no trend, as multiples of those of a good model of a clean tank.
TIGHT, LOOSE = 1, 5
DAMPING_SPREAD = 0.06  # of a mode's log damping about the trend
SHIFT_ERROR = 0.012  # of the shift that the damage gives a mode
States = Callable[[Sequence[int], np.ndarray], tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True, eq=False)
class Hypothesis:
    groups: tuple[int, ...]
    losses: np.ndarray
    nuisances: np.ndarray  # the prior's; any that are missing at the end are zero
    own: np.ndarray = field(default_factory=partial(np.zeros, 0))  # the modes' own nuisances
    spreads: np.ndarray = field(default_factory=partial(np.zeros, (2, 0)))  # of those
    fit: Fit | None = None

    @staticmethod
    def of(damage: Damage, nuisances: np.ndarray) -> "Hypothesis":
        losses = np.array([loss for _, loss in damage.losses])
        return Hypothesis(damage.groups, losses, nuisances)

    @property
    def damage(self) -> Damage:
        return Damage.of(dict(zip(self.groups, self.losses, strict=True)))

    @property
    def worst(self) -> tuple[int, float]:
        """The group with the largest loss, and that loss."""
        return self.groups[self.losses.argmax()], self.losses.max()

    @property
    def result(self) -> Fit:
        assert self.fit
        return self.fit


@dataclass(frozen=True, eq=False)
class Problem:
    """A record, the structure's `states` as `Library.state` gives them, and the prior."""

    record: Record
    states: States
    prior: Prior
    looseness: float = LOOSE
    patch_cost: float = 0  # what a patch must gain to be believed
    rarity: Callable[[Sequence[int]], float] = lambda _: 0  # and a set of them, besides
    sharp: float = SHARP

    def uniform_shift(self) -> np.ndarray:
        """The likeliest of the broad nuisances that raise every log f² by 1."""
        factor = self.prior.factor[: len(self.prior.modes.squares), :BROAD_NUISANCES]
        return np.linalg.solve(
            factor.T @ factor + 1e-4 * np.eye(factor.shape[1]), factor.sum(axis=0)
        )

    def predict(self, guess: Hypothesis, width: float) -> Prediction:
        return Prediction(
            self.record,
            self.record.view(width),
            self.states(guess.groups, guess.losses),
            self.prior,
            guess.nuisances,
            guess.spreads,
            guess.own,
        )

    def widened(self, guess: Hypothesis, width: float) -> Hypothesis:
        """The guess with just the nuisances that this resolution shows."""
        every = self.prior.factor.shape[1]
        if width > self.sharp:
            nuisances = np.pad(guess.nuisances, (0, every))[: min(every, BROAD_NUISANCES)]
            return Hypothesis(guess.groups, guess.losses, nuisances)
        if guess.spreads.size:
            return guess
        layout, parts = self.prior.layout, self.prior.parts(guess.nuisances)
        modal = built_modes(self.states(guess.groups, guess.losses)[0], layout, parts)
        intact = built_modes(layout.modes.state, layout, parts)
        overlaps = np.square(intact.vectors.T @ modal.inertias)
        shifts = np.log(modal.squares * (1 / intact.squares @ overlaps) / overlaps.sum(axis=0))
        shifts = shifts[: max((modal.squares < 1.02 * self.record.squares[-1]).sum(), 1)]
        # A shift is a loss of stiffness less a loss of mass, and may be small where neither is.
        shifts = np.hypot(shifts, 0.3 * np.sqrt(np.mean(np.square(shifts))))
        spreads = self.looseness * np.array([SHIFT_ERROR * shifts, DAMPING_SPREAD + 0 * shifts])
        nuisances = np.pad(guess.nuisances, (0, every - len(guess.nuisances)))
        return replace(guess, nuisances=nuisances, own=np.zeros(spreads.size), spreads=spreads)

    def refine(self, guess: Hypothesis, width: float, steps: int) -> Hypothesis:
        guess = self.widened(guess, width)
        count = len(guess.nuisances)

        def at(losses: np.ndarray, unknowns: np.ndarray) -> Hypothesis:
            return replace(guess, losses=losses, nuisances=unknowns[:count], own=unknowns[count:])

        start = np.append(guess.nuisances, guess.own)
        found = fit(lambda *x: self.predict(at(*x), width), guess.losses, start, LOSS_BOUNDS, steps)
        return replace(at(found.losses, found.nuisances), fit=found)

    def anneal(self, guess: Hypothesis, widths: Sequence[float], steps: int) -> Hypothesis:
        for width in widths:
            guess = self.refine(guess, width, steps)
        return guess

    def ranked(self, guesses: Sequence[Hypothesis]) -> list[tuple[float, Hypothesis]]:
        """Fits of one view, best first, with their costs over the best's. A set of patches once."""
        variance = min(guess.result.variance for guess in guesses)
        costs = [
            each.result.cost(variance)
            + self.patch_cost * len(each.groups)
            + self.rarity(each.groups)
            for each in guesses
        ]
        best: dict[tuple[int, ...], tuple[float, Hypothesis]] = {}
        for index in np.argsort(costs, kind="stable"):
            best.setdefault(guesses[index].groups, (costs[index] - min(costs), guesses[index]))
        return list(best.values())

    def winnow(
        self, guesses: Sequence[Hypothesis], width: float, steps: int, keep: int, margin: float
    ) -> list[Hypothesis]:
        """Fit each guess, and keep the best few that cost at most `margin` more than the first."""
        fits = self.ranked([self.refine(guess, width, steps) for guess in guesses])
        return [guess for cost, guess in fits[:keep] if cost <= margin]
