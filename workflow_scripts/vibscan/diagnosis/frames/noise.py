"""The errors of measured modes, as far as the residuals of a fit show them.

There are three levels, each a standard deviation: of the log frequencies, of a shape's entry in
proportion to its size, and of a shape's entry in proportion to the shape's RMS.
"""

from typing import NamedTuple

import numpy as np

from vibscan.diagnosis.frames.pairing import Paired
from vibscan.dynamics.reduced import State
from vibscan.values.modes import MeasuredModes

LEAST = np.log(1e-4)
MIXING = 1.5  # allows for a neighbour that is the stronger
LEAST_TURN = 0.1


class Expected(NamedTuple):
    """The prior of the levels' logarithms."""

    usual: np.ndarray
    spreads: np.ndarray

    def surprise(self, levels: np.ndarray) -> float:
        """−2 log prior."""
        return float(np.square((levels - self.usual) / self.spreads).sum())


# Of modes that were computed, and not measured.
COMPUTED = Expected(np.log([3e-4, 3e-4, 3e-4]), np.full(3, 0.6))


def expected(modes: MeasuredModes) -> Expected:
    """Stated errors leave little besides. Frequencies alone are too few to show their own error."""
    hertz = (3e-4, 0.7) if np.isfinite(modes.hertz_errors).all() else (0.003, 0.7)
    shape = (0.002, 1.0) if np.isfinite(modes.shape_errors).all() else (0.01, 1.2)
    usual, spreads = np.transpose([hertz, shape, shape])
    return Expected(np.log(usual), spreads if np.isfinite(modes.shapes).any() else spreads / 4)


def patterns(table: np.ndarray) -> np.ndarray:
    """[mode, 1 + sensor, level]: each entry's variance is this times the levels squared."""
    weights = np.zeros((*table.shape, 3))
    weights[:, 0, 0], weights[:, 1:, 1], weights[:, 1:, 2] = 1, np.square(table[:, 1:]), 1
    return weights


def mixing(table: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """[mode, 1 + sensor, nuisance]: how much of its neighbours an identified shape may hold.

    By perturbation, that is about the error of its log frequency over their gap in it.
    """
    gaps = np.abs(table[:, :1] - table[:, 0])
    errors = MIXING * np.sqrt(variances)[:, None]
    shares = (gaps > 0) * errors / np.maximum(np.hypot(gaps, errors), 1e-12)
    modes, neighbours = np.nonzero(shares > np.exp(LEAST))
    columns = np.zeros((*table.shape, len(modes)))
    columns[modes, 1:, np.arange(len(modes))] = (
        table[neighbours, 1:] * shares[modes, neighbours, None]
    )
    return columns


def turning(at: Paired, seen: np.ndarray, state: State, errors: np.ndarray) -> np.ndarray:
    """[mode, 1 + sensor, nuisance]: any blend of a double mode's two shapes is as good a shape.

    Modes count as double as far as their gap in log frequency is within `errors[mode]`.
    """
    gaps = at.table[:, :1] - np.log(state.hertz)
    shares = errors[:, None] / np.hypot(gaps, errors[:, None])
    close = shares > LEAST_TURN
    modes, neighbours = np.nonzero(close & (close.sum(axis=1, keepdims=True) > 1))
    shapes = state.shapes[neighbours] * seen[modes, 1:]
    own = state.shapes[at.partners[modes]] * seen[modes, 1:]
    sizes = np.maximum(np.linalg.norm(own, axis=1), np.linalg.norm(shapes, axis=1)) + 1e-300
    gains = shares[modes, neighbours] * np.linalg.norm(at.table[modes, 1:], axis=1) / sizes
    columns = np.zeros((*seen.shape, len(modes)))
    columns[modes, 1:, np.arange(len(modes))] = shapes * gains[:, None]
    return columns


def gains(table: np.ndarray, errors: np.ndarray | float) -> np.ndarray:
    """[mode, 1 + sensor, nuisance]: each sensor's gain, where its entries have such `errors`."""
    columns = (table * errors)[..., None] * np.eye(table.shape[1])[:, 1:]
    return columns[..., columns.any(axis=(0, 1))]


def estimate(
    levels: np.ndarray,
    prior: Expected,
    weights: np.ndarray,
    known: np.ndarray,
    squares: np.ndarray,
    freedom: np.ndarray,
) -> np.ndarray:
    """The likeliest log levels, by Fisher's scoring from `levels`.

    Each entry has its `weights[entry, level]`, a `known` variance besides, a squared residual and
    the share of a degree of freedom that the fit has left it.
    """
    for _ in range(8):
        parts = weights * np.exp(2 * levels)
        variances = known + parts.sum(axis=1)
        parts /= variances[:, None]
        slope = (squares / variances - freedom) @ parts - (levels - prior.usual) / prior.spreads**2
        information = 2 * (parts.T * freedom) @ parts + np.diag(prior.spreads**-2)
        # The step is one in the variances; as one in their logarithms it would overshoot.
        step = 0.5 * np.log(np.maximum(1 + 2 * np.linalg.solve(information, slope), 0.05))
        levels, before = np.maximum(levels + step, LEAST), levels
        if np.abs(levels - before).max() < 0.05:
            break
    return levels
