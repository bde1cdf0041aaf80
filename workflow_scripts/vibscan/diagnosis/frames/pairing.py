"""Measured modes against a model's, whatever their order, scale and sign.

A table of modes is [mode, 1 + sensor]: the logarithm of the frequency, then the shape with an RMS
of 1 over the sensors that were measured, and 0 at the others.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from vibscan.dynamics.reduced import State
from vibscan.values.errors import InputError
from vibscan.values.modes import MeasuredModes

# The gaps in log frequency and in MAC that cost alike, and the cost past which modes are no pair.
HERTZ_GAP, MAC_GAP, UNLIKE = 0.1, 0.04, 16


class UnlikeError(InputError):
    """The measured modes are not the frame's."""


class Paired(NamedTuple):
    """The model's table, with a row for each measured mode."""

    table: np.ndarray
    slopes: np.ndarray  # [mode, 1 + sensor, cause]
    partners: np.ndarray  # [mode]; the model's mode
    costs: np.ndarray  # [mode]


def table_of(modes: MeasuredModes) -> tuple[np.ndarray, np.ndarray]:
    """The table, and the mask of its entries that were measured."""
    seen = np.isfinite(modes.shapes)
    shapes = np.where(seen, modes.shapes, 0)
    seen &= shapes.any(axis=1, keepdims=True)
    table = np.column_stack([np.log(modes.hertz), shapes * _unit_gains(shapes, seen)])
    return table, np.column_stack([np.ones(len(seen), bool), seen])


def pairing_costs(
    table: np.ndarray, seen: np.ndarray, hertz: np.ndarray, shapes: np.ndarray
) -> np.ndarray:
    """[measured mode, model's mode]. A mode with no shape is judged by its frequency alone."""
    sizes = np.square(table[:, 1:]).sum(axis=1, keepdims=True) * (seen[:, 1:] @ np.square(shapes).T)
    macs = np.square(table[:, 1:] @ shapes.T) / np.maximum(sizes, np.finfo(float).tiny)
    unlike = (1 - macs) * seen[:, 1:].any(axis=1, keepdims=True)
    return np.square((table[:, :1] - np.log(hertz)) / HERTZ_GAP) + unlike / MAC_GAP


def pair(table: np.ndarray, seen: np.ndarray, state: State) -> Paired:
    """The best partner for each measured mode. The state has at least as many."""
    costs = pairing_costs(table, seen, state.hertz, state.shapes)
    rows, partners = linear_sum_assignment(costs)
    shapes = state.shapes[partners] * seen[:, 1:]
    signs = np.where((shapes * table[:, 1:]).sum(axis=1, keepdims=True) < 0, -1, 1)
    gains = signs * _unit_gains(shapes, seen[:, 1:])
    turning = state.shape_slopes[partners] * (gains * seen[:, 1:])[..., None]
    return Paired(
        np.column_stack([np.log(state.hertz[partners]), shapes * gains]),
        np.concatenate([state.log_hertz_slopes[partners, None], turning], axis=1),
        partners,
        costs[rows, partners],
    )


def pairable(table: np.ndarray, seen: np.ndarray, state: State) -> np.ndarray:
    """The measured modes that are like one of the state's, and no worse than another is."""
    costs = pairing_costs(table, seen, state.hertz, state.shapes)
    rows, partners = linear_sum_assignment(np.minimum(costs, UNLIKE))
    return rows[costs[rows, partners] < UNLIKE]


def _unit_gains(shapes: np.ndarray, seen: np.ndarray) -> np.ndarray:
    sizes = np.square(shapes).sum(axis=1, keepdims=True)
    return np.sqrt(seen.sum(axis=1, keepdims=True) / np.where(sizes > 0, sizes, 1))
