"""A state's response as a view shows it, and its slopes by perturbation of the modes."""

from typing import NamedTuple

import numpy as np
from scipy import linalg

from vibscan.diagnosis.prior import Prior
from vibscan.diagnosis.record import Record, View

CLOSE = 2e-4  # of f²: nearer modes are perturbed as one double mode
UNIT = np.float32(1 / (2 * np.pi) ** 2)


class Modal(NamedTuple):
    squares: np.ndarray  # [mode], f², ascending
    vectors: np.ndarray  # [intact mode, mode]
    shapes: np.ndarray  # [mode, sensor]


def modes_of(state: np.ndarray, corrections: np.ndarray) -> Modal:
    count = state.shape[1]
    # The halves of a double mode must keep their order from step to step, whatever the round-off.
    scale = np.exp(-corrections[:count] / 2 + 1e-9 * np.arange(count, dtype=corrections.dtype))
    inverse, vectors = linalg.eigh(
        scale[:, None] * state[:count] * scale, driver="evd", check_finite=False
    )
    vectors = np.ascontiguousarray(vectors[:, ::-1])
    shapes = (state[count:] * np.exp(corrections[count : 2 * count])) @ vectors
    return Modal(1 / np.maximum(inverse[::-1], 1e-3 * inverse[-1]), vectors, shapes.T)


def loss_factors(squares: np.ndarray, corrections: np.ndarray, centre: float) -> np.ndarray:
    return np.exp(np.clip(corrections[-3] + corrections[-2] * np.log(squares / centre), -9, -1))


def resonances(poles: np.ndarray, record: Record) -> np.ndarray:
    """1/(pole − f²): [line, pole]."""
    detuning = poles.real.astype(np.float32) - record.squares[:, None]
    lag = poles.imag.astype(np.float32)
    weight = 1 / (detuning * detuning + lag * lag)
    values = np.empty(detuning.shape, np.complex64)
    values.real, values.imag = detuning * weight, -lag * weight
    return values


class Prediction:
    """The unknowns are the losses, the prior's first nuisances, and then each mode's own two.

    Those change its log f² and its log damping, by the `spreads[2, mode]` for each unit.
    """

    def __init__(
        self,
        record: Record,
        view: View,
        state: tuple[np.ndarray, np.ndarray],
        prior: Prior,
        nuisances: np.ndarray,
        spreads: np.ndarray,
        own: np.ndarray,
    ) -> None:
        self._corrections = corrections = prior.corrections(nuisances)
        self._record, self._view, self._spreads = record, view, spreads
        self._factor, self._intact = prior.factor[:, : len(nuisances)], prior.modes
        self._state, self._slopes = state[0].copy(), state[1]
        count, shapes = len(prior.modes.squares), self._state[len(prior.modes.squares) :]
        phases = np.outer(corrections[2 * count : 2 * count + len(shapes)], prior.modes.harmonics)
        shapes[:] = np.cos(phases) * shapes + np.sin(phases) * (shapes @ prior.modes.quarter_turn)
        self.modal = modal = modes_of(self._state, corrections)
        self._centre = record.squares[[0, -1]].prod() ** 0.5
        shifts, damping = changes = np.zeros((2, count))
        changes[:, : spreads.shape[1]] = spreads * own.reshape(2, -1)
        lossy = loss_factors(modal.squares, corrections, self._centre) * np.exp(damping)
        self._poles = modal.squares * np.exp(shifts) * (1 + 1j * lossy)
        self._to_points = record.forces * np.exp(corrections[2 * count + len(shapes) : -3])
        self._points = modal.shapes @ self._to_points
        self._residues = UNIT * self._points[:, record.inputs] * self._points[:, record.outputs]
        self._resonances = resonances(self._poles, record)
        self.values = self._resonances @ self._residues.astype(np.complex64)
        self.residual = view.data - view.of(self.values) * view.weights
        self.misfit = float(np.square(self.residual.view(float)).sum())
        self.in_band = max(int((modal.squares < record.squares[-1]).sum()), 4)
        self.variance = view.variance(self.misfit, self.in_band)

    def slopes(self) -> tuple[np.ndarray, np.ndarray]:
        """J[:, channel, unknown] as functions[row and part, term] @ [term, channel, unknown]."""
        first = self._view.of(self._resonances)
        second = self._view.of(
            self._resonances * self._resonances * self._poles.real.astype(np.float32)
        )
        functions = np.hstack([first, second, 1j * second])
        return np.vstack([functions.real, functions.imag]), self._coefficients()

    def normal_equations(self) -> tuple[np.ndarray, np.ndarray]:
        functions, coefficients = self.slopes()
        functions = functions.astype(float)
        terms, _, unknowns = coefficients.shape
        if len(functions) > terms:  # then their Gram matrix is the smaller
            weighted = (functions.T @ functions) @ coefficients.reshape(terms, -1)
            gram = coefficients.reshape(-1, unknowns).T @ weighted.reshape(-1, unknowns)
        else:
            slopes = (functions @ coefficients.reshape(terms, -1)).reshape(-1, unknowns)
            gram = slopes.T @ slopes
        work = functions.T @ np.vstack([self.residual.real, self.residual.imag])
        return gram, work.ravel() @ coefficients.reshape(-1, unknowns)

    def _coefficients(self) -> np.ndarray:
        """Of each mode's resonance, of its square times f², and of i times that."""
        (squares, vectors, _), points, record = self.modal, self._points, self._record
        count, factor = len(squares), self._factor
        gap = squares - squares[:, None]
        close = np.square(CLOSE * squares[:, None])
        # g_j·g_k is (g_j − g_k)/gap for two modes apart, and g² for a double one.
        kernels = np.array([gap, close / squares[:, None] / 2 + 0 * gap]) / (gap * gap + close)

        # The slopes of the points' motions, as they multiply g and g²: [2, mode, point, unknown].
        spread = (vectors.T[:, None] * points[:, :, None]).reshape(count, -1)
        mixed = ((kernels * (squares + squares[:, None]) / 2) @ spread).reshape(2, count, -1, count)
        moved = -(mixed * vectors.T[:, None]).reshape(-1, count) @ factor[:count]
        moved = moved.reshape(2, count, len(points.T), -1)
        amplitudes = np.exp(self._corrections[count : 2 * count])
        intact = self._to_points.T @ (self._state[count:] * amplitudes)
        grown = (vectors.T[:, None] * intact).reshape(-1, count) @ factor[count : 2 * count]
        angles, gains = np.split(factor[2 * count : -3], [len(self._to_points)])
        turned = self._state[count:] @ self._intact.quarter_turn * self._intact.harmonics
        moved[0] += ((turned * amplitudes @ vectors).T[:, None] * self._to_points.T) @ angles
        moved[0] += grown.reshape(moved[0].shape) + points[:, :, None] * gains
        scaled = np.exp(-self._corrections[:count, None] / 2) * vectors * squares
        by_loss = (kernels[:, None] * (scaled.T @ self._slopes[:, :count] @ scaled)) @ points
        by_loss[0] += ((self._slopes[:, count:] * amplitudes) @ vectors).mT @ self._to_points
        moved = np.concatenate([by_loss.transpose(0, 2, 3, 1), moved], axis=-1)

        shared, own = moved.shape[-1], np.arange(self._spreads.shape[1])
        found = np.zeros((3, count, len(record.inputs), shared + 2 * len(own)))
        for one, other in ((record.inputs, record.outputs), (record.outputs, record.inputs)):
            found[:2, :, :, :shared] += moved[:, :, one] * (UNIT * points[:, other, None])
        lag = -self._residues * (self._poles.imag / self._poles.real)[:, None]
        trend = factor[-3] + np.log(squares[:, None] / self._centre) * factor[-2]
        found[2, :, :, len(self._slopes) : shared] = lag[:, :, None] * trend[:, None]
        found[1, own, :, shared + own] = -self._residues[own] * self._spreads[0, :, None]
        found[2, own, :, shared + len(own) + own] = lag[own] * self._spreads[1, :, None]
        found *= self._view.weights[:, None]
        return found.reshape(3 * count, *found.shape[2:])
