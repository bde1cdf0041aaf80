"""Whittle's likelihood of a model of the spectral matrix, and its maximum by Fisher's scoring.

Fourier lines of a long record are independent complex Gaussians, so a bin of n lines with the mean
matrix Ŝ costs n [ln det S + tr(S⁻¹ Ŝ)]. A model's parameters begin with its modes' frequencies and
the logarithms of their half-widths.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from vibscan.identification.band import Band


class State(NamedTuple):
    """A model at some values of its parameters."""

    values: np.ndarray
    cost: float
    model: np.ndarray  # [bin, r, r], without the floor
    whiten: np.ndarray  # W, for which W (model + floor) Wᴴ = 1
    residual: np.ndarray  # whitened
    slopes: Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]  # W to `jacobian`'s results


def compare(
    band: Band,
    values: np.ndarray,
    model: np.ndarray,
    slopes: Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]],
) -> State:
    """Raises LinAlgError if the model is no spectral matrix."""
    root = np.linalg.cholesky(model + band.floor)
    whiten = np.linalg.inv(root)
    residual = whiten @ (band.data - model) @ whiten.conj().mT
    terms = 2 * np.log(np.einsum("bii->bi", root).real) + np.einsum("bii->bi", residual).real
    return State(values, float((band.counts @ terms).sum()), model, whiten, residual, slopes)


def jacobian(band: Band, a: np.ndarray, b: np.ndarray, reals: int) -> tuple[np.ndarray, np.ndarray]:
    """Rows of `packed` derivatives, and a scale for each parameter's steps.

    A parameter changes the whitened S by a bᴴ + b aᴴ, for vectors `a[bin, r, parameter]` and `b`.
    The first `reals` are real. The others are complex: all real parts, then all imaginary ones.
    """
    # Single precision halves the time, and only steers the steps: the cost stays in double.
    a, b = (np.ascontiguousarray(x.T, np.complex64) for x in (a, b))
    a *= np.sqrt(band.counts, dtype=np.float32)
    outer = a[:, :, None] * b.conj()[:, None]
    plus, minus = outer.real + outer.imag, outer.real - outer.imag
    rows = np.empty((2 * len(a) - reals, *outer.shape[1:]), np.float32)
    np.add(plus, minus.swapaxes(1, 2), out=rows[: len(a)])
    np.subtract(minus[reals:], plus[reals:].swapaxes(1, 2), out=rows[len(a) :])
    sizes = np.vecdot(a.reshape(len(a), -1), a.reshape(len(a), -1)).real
    return rows.reshape(len(rows), -1), np.concatenate([sizes, sizes[reals:]]) + 1e-30


def packed(band: Band, matrices: np.ndarray) -> np.ndarray:
    """The real plus the imaginary part of Hermitian matrices keeps their inner products."""
    return (
        ((matrices.real + matrices.imag).transpose(1, 2, 0) * band.counts**0.5).astype("f4").ravel()
    )


def descend(
    band: Band,
    model: Callable[[np.ndarray], State],
    start: np.ndarray,
    count: int,
    tolerance: float,
    *,
    damping: float = 0.3,
    goal: float | None = None,
    free: int | None = None,
) -> tuple[State, np.ndarray, np.ndarray]:
    """The best state for `count` modes, and its last slopes, with Levenberg's damping.

    Only the first `free` parameters move. It stops when a step gains less than `tolerance`, or a
    `goal` for the cost is met or hopeless.
    """
    state, step, least = model(start), np.zeros(len(start)), damping / 3000
    for turn in range(30):
        rows, scale = state.slopes(state.whiten)
        information = (rows[:free] @ rows[:free].T).astype(float)
        gradient = rows[:free] @ packed(band, state.residual)
        for _ in range(8):
            step[:free] = np.linalg.solve(information + np.diag(damping * scale[:free]), gradient)
            with suppress(np.linalg.LinAlgError):
                if (new := model(_stepped(band, state.values, step, count))).cost < state.cost:
                    break
            damping *= 5
        else:
            break
        gain, state, damping = state.cost - new.cost, new, max(damping / 4, least)
        if goal is not None and (state.cost < goal or (turn > 2 and 20 * gain < state.cost - goal)):
            break
        if turn > 1 and gain < tolerance * max(1.0, 2e-4 * band.counts.sum()):
            break
    return state, rows, scale


def _stepped(band: Band, values: np.ndarray, step: np.ndarray, count: int) -> np.ndarray:
    """A pole moves by up to its width, changes that by up to e, and stays in the band."""
    centres, widths = slice(count), slice(count, 2 * count)
    sizes = np.maximum(np.abs(step[centres]) / (2 * np.exp(values[widths])), np.abs(step[widths]))
    new = values + step / sizes.max(initial=1.0)
    new[centres] = np.minimum(np.maximum(new[centres], band.hertz[0]), band.hertz[-1])
    narrowest, widest = np.log(0.25 * band.step), np.log(0.5 * new[centres])
    new[widths] = np.minimum(np.maximum(new[widths], narrowest), widest)
    return new
