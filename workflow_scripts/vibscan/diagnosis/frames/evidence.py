"""One record of modes against any state of the model: residuals, weights and evidence."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg

from vibscan.diagnosis.fitting import LOSS_SPREAD, fit
from vibscan.diagnosis.frames import noise
from vibscan.diagnosis.frames.pairing import Paired, pair
from vibscan.dynamics.reduced import State

MAX_LOSS = 0.95


@dataclass(frozen=True, eq=False)
class Whitened:
    """Entries divided by their errors, with each shape's own scale taken out."""

    residuals: np.ndarray  # [entry]
    slopes: np.ndarray  # [entry, cause]
    nuisances: np.ndarray  # [entry, nuisance]
    scale_leverage: np.ndarray  # [entry]
    log_volume: float  # Σ log variance, and the log determinant of the scales' precision


@dataclass(frozen=True, eq=False)
class Explanation:
    """Some causes, fitted. `cost` is −2 log evidence, without the prior on which causes."""

    causes: tuple[int, ...]
    sizes: np.ndarray
    nuisances: np.ndarray
    levels: np.ndarray  # of the noise
    cost: float
    misfit: float
    excess: float  # the surprise at noise that is above the usual
    entries: int
    model: Paired
    whitened: Whitened
    estimates: np.ndarray  # the sizes after a last step, which `model` and `whitened` precede


@dataclass(frozen=True, eq=False)
class LinearTrial:
    residuals: np.ndarray
    design: np.ndarray
    variance: float = 1.0

    @property
    def misfit(self) -> float:
        return float(self.residuals @ self.residuals)

    def normal_equations(self) -> tuple[np.ndarray, np.ndarray]:
        return self.design.T @ self.design, self.design.T @ self.residuals


@dataclass(frozen=True, eq=False)
class Evidence:
    """A table of modes, the variance that is `known` of each entry, and the noise's `prior`."""

    table: np.ndarray
    seen: np.ndarray
    known: np.ndarray
    prior: noise.Expected

    @property
    def entries(self) -> int:
        """The numbers that were measured, less each shape's scale."""
        return int(self.seen.sum() - self.seen[:, 1:].any(axis=1).sum())

    def explain(
        self,
        state_of: Callable[[np.ndarray], State],
        nuisances_of: Callable[[Paired, np.ndarray], np.ndarray],
        causes: tuple[int, ...],
        sizes: np.ndarray,
        levels: np.ndarray,
    ) -> Explanation:
        """Fit the causes' sizes and the noise in turns.

        `nuisances_of(model, sizes)` is the table's change [mode, 1 + sensor, nuisance] by a
        standard deviation of each thing that the model does not know.
        """
        chosen, models = list(causes), {}

        def model_at(sizes: np.ndarray) -> Paired:
            if (key := sizes.tobytes()) not in models:
                models[key] = pair(self.table, self.seen, state_of(sizes))
            return models[key]

        def whitened_at(sizes: np.ndarray, columns: list[int] | slice) -> Whitened:
            model = model_at(sizes)
            return self.whiten(model.table, model.slopes[..., columns], unknowns, variances)

        def predict(sizes: np.ndarray, nuisances: np.ndarray) -> LinearTrial:
            at = whitened_at(sizes, chosen)
            left = at.residuals - at.nuisances @ nuisances
            return LinearTrial(left, np.hstack([at.slopes, at.nuisances]))

        known = self.known
        sizes = np.clip(sizes, 0, MAX_LOSS)
        nuisances = np.zeros(nuisances_of(model_at(sizes), sizes).shape[2])
        for turn in range(6):
            weights, unknowns = (
                noise.patterns(model_at(sizes).table),
                nuisances_of(model_at(sizes), sizes),
            )
            variances = known + weights @ np.exp(2 * levels)
            found = fit(predict, sizes, nuisances, (0, MAX_LOSS), steps=2)
            moved, sizes, nuisances = np.abs(found.losses - sizes), found.losses, found.nuisances
            trial, at = predict(sizes, nuisances), whitened_at(sizes, [])
            found = replace(found, gram=trial.design.T @ trial.design)
            spread = found.spread()
            freedom = 1 - at.scale_leverage - np.square(trial.design @ spread).sum(axis=1)
            squares = np.square(trial.residuals) * variances[self.seen]
            freedom = np.maximum(freedom, 0)
            better = noise.estimate(
                levels, self.prior, weights[self.seen], known[self.seen], squares, freedom
            )
            change = (known + weights @ np.exp(2 * better)) / variances
            if turn == 5 or (np.abs(np.log(change[self.seen])).mean() < 0.1 and not moved.any()):
                break
            levels = better
        # The fitter stops within a standard deviation; the last step is taken along the slopes.
        pull = trial.normal_equations()[1] - np.append(np.zeros(len(sizes)), nuisances)
        step = spread @ (spread.T @ pull)
        cost = trial.misfit + nuisances @ nuisances + at.log_volume
        cost += 2 * (len(sizes) * np.log(LOSS_SPREAD) - np.log(spread.diagonal()).sum())
        cost += self.prior.surprise(levels) - min(step @ pull, 1)
        return Explanation(
            causes,
            sizes,
            nuisances,
            levels,
            float(cost),
            trial.misfit,
            self.prior.surprise(np.maximum(levels, self.prior.usual)),
            self.entries,
            model_at(sizes),
            whitened_at(sizes, slice(None)),
            np.clip(sizes + step[: len(sizes)] * (step @ pull < 4), 0, MAX_LOSS),
        )

    def whiten(
        self, table: np.ndarray, slopes: np.ndarray, nuisances: np.ndarray, variances: np.ndarray
    ) -> Whitened:
        weights = self.seen / np.sqrt(variances)
        columns = np.concatenate([(self.table - table)[..., None], slopes, nuisances], axis=2)
        columns *= weights[..., None]
        scale = table * weights
        scale[:, 0] = 0
        precisions = np.square(scale).sum(axis=1, keepdims=True) + 1e-9
        scale /= np.sqrt(precisions)
        columns -= scale[..., None] @ (scale[:, None] @ columns)
        columns, last = columns[self.seen], 1 + slopes.shape[2]
        volume = np.log(variances[self.seen]).sum() + np.log(precisions).sum()
        leverage = np.square(scale[self.seen])
        return Whitened(columns[:, 0], columns[:, 1:last], columns[:, last:], leverage, volume)


def normal_equations(at: Whitened) -> tuple[np.ndarray, np.ndarray]:
    """JᵀJ and Jᵀr of all causes, less what the nuisances can explain."""
    columns = np.column_stack([at.slopes, at.residuals])
    gram = columns.T @ columns
    if count := at.nuisances.shape[1]:
        shared = at.nuisances.T @ columns
        gram -= shared.T @ linalg.solve(at.nuisances.T @ at.nuisances + np.eye(count), shared)
    return gram[:-1, :-1], gram[:-1, -1]
