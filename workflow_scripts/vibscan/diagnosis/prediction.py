"""A state's response as a view shows it, and its slopes by perturbation of the modes."""

from typing import NamedTuple

import numpy as np
from scipy import linalg

from vibscan.diagnosis.prior import Layout, Parts, Prior
from vibscan.diagnosis.record import Record, View

CLOSE = 2e-4  # of f²: nearer modes are perturbed as one double mode
UNIT = np.float32(1 / (2 * np.pi) ** 2)


class Modal(NamedTuple):
    squares: np.ndarray  # [mode], f², ascending
    vectors: np.ndarray  # [intact mode, mode]
    inertias: np.ndarray  # the same, times the mass with the points' own
    shapes: np.ndarray  # [mode, point]


def as_built(state: np.ndarray, layout: Layout, parts: Parts) -> np.ndarray:
    """The state with the wall's flaws, and with each point at its true angle."""
    modes, state = layout.modes, state.copy()
    if len(layout.flaws):
        state += np.tensordot(parts.flaws.astype(np.float32), layout.flaws, 1)
    shapes, phases = state[len(modes.squares) :], np.outer(parts.angles, modes.harmonics)
    shapes[:] = np.cos(phases) * shapes + np.sin(phases) * (shapes @ modes.quarter_turn)
    return state


def modes_of(state: np.ndarray, parts: Parts, masses: np.ndarray) -> Modal:
    """With the corrections to f², to the amplitudes and to the `masses[point]`."""
    count = state.shape[1]
    # The halves of a double mode must keep their order from step to step, whatever the round-off.
    scale = np.exp(-parts.squares / 2 + 1e-9 * np.arange(count)).astype(state.dtype)
    flexibility = scale[:, None] * state[:count] * scale
    shapes = state[count:] * np.exp(parts.amplitudes).astype(state.dtype)
    if loaded := masses.any():  # The mass is L², with L = I + U·g·Uᵀ.
        weighted = shapes.T * np.sqrt(masses * np.exp(parts.masses)).astype(state.dtype)
        axes, sizes, _ = np.linalg.svd(weighted, full_matrices=False)
        growth = np.sqrt(1 + sizes**2) - 1
        flexibility += (axes * growth) @ (axes.T @ flexibility)
        flexibility += (flexibility @ axes * growth) @ axes.T
    inverse, vectors = linalg.eigh(flexibility, driver="evd", check_finite=False)
    vectors = inertias = np.ascontiguousarray(vectors[:, ::-1])
    if loaded:
        along = axes.T @ vectors
        inertias = vectors + (axes * growth) @ along
        vectors = vectors - (axes * growth / (1 + growth)) @ along
    squares = 1 / np.maximum(inverse[::-1], 1e-3 * inverse[-1])
    return Modal(squares, vectors, inertias, (shapes @ vectors).T)


def built_modes(state: np.ndarray, layout: Layout, parts: Parts) -> Modal:
    return modes_of(as_built(state, layout, parts), parts, layout.modes.masses)


def loss_factors(squares: np.ndarray, parts: Parts, record: Record) -> np.ndarray:
    level, slope = parts.damping
    return np.exp(np.clip(level + slope * np.log(squares / record.centre), -9, -1))


def resonances(poles: np.ndarray, record: Record) -> np.ndarray:
    """1/(pole − f²): [line, pole]. An exponential window moves f to f − i·decay/2π."""
    decay = np.float32(record.frf.decay / (2 * np.pi))
    detuning = poles.real.astype(np.float32) - (record.squares[:, None] - decay**2)
    lag = poles.imag.astype(np.float32)
    if decay:
        lag = lag + 2 * decay * np.sqrt(record.squares[:, None])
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
        self._parts = parts = prior.parts(nuisances)
        self._record, self._view, self._spreads, self._prior = record, view, spreads, prior
        self._factor = prior.layout.parts(prior.factor[:, : len(nuisances)])
        self._state, self._slopes = as_built(state[0], prior.layout, parts), state[1]
        self.modal = modal = modes_of(self._state, parts, prior.modes.masses)
        shifts, damping = changes = np.zeros((2, len(modal.squares)))
        changes[:, : spreads.shape[1]] = spreads * own.reshape(2, -1)
        lossy = loss_factors(modal.squares, parts, record) * np.exp(damping)
        self._poles = modal.squares * np.exp(shifts) * (1 + 1j * lossy)
        self._to_ends = record.forces * np.exp(parts.gains[record.ends])
        self._ends = modal.shapes @ self._to_ends
        self._residues = UNIT * self._ends[:, record.inputs] * self._ends[:, record.outputs]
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
        squares, ends, record, factor = self.modal.squares, self._ends, self._record, self._factor
        moved = self._motion_slopes()
        moved[0, :, :, len(self._slopes) :] += ends[:, :, None] * factor.gains[record.ends]
        shared, own = moved.shape[-1], np.arange(self._spreads.shape[1])
        found = np.zeros((3, len(squares), len(record.inputs), shared + 2 * len(own)))
        for one, other in ((record.inputs, record.outputs), (record.outputs, record.inputs)):
            found[:2, :, :, :shared] += moved[:, :, one] * (UNIT * ends[:, other, None])
        lag = -self._residues * (self._poles.imag / self._poles.real)[:, None]
        trend = factor.damping[0] + np.log(squares[:, None] / record.centre) * factor.damping[1]
        found[2, :, :, len(self._slopes) : shared] = lag[:, :, None] * trend[:, None]
        found[1, own, :, shared + own] = -self._residues[own] * self._spreads[0, :, None]
        found[2, own, :, shared + len(own) + own] = lag[own] * self._spreads[1, :, None]
        found *= self._view.weights[:, None]
        return found.reshape(-1, *found.shape[2:])

    def _motion_slopes(self) -> np.ndarray:
        """Those of the ends' motions, as they multiply g and g²: [2, mode, end, unknown]."""
        (squares, vectors, inertias, shapes), ends = self.modal, self._ends
        parts, factor, intact = self._parts, self._factor, self._prior.modes
        count, losses, nuisances = len(squares), len(self._slopes), factor.fill.shape[1]
        gap, close = squares - squares[:, None], np.square(CLOSE * squares[:, None])
        # g_j·g_k is (g_j − g_k)/gap for two modes apart, and g² for a double one.
        kernels = np.array([gap, close / squares[:, None] / 2 + 0 * gap]) / (gap * gap + close)

        def through(weights: np.ndarray, work: np.ndarray) -> np.ndarray:
            """Σ over k of weights[term, j, k]·work[unknown, j, k]·ends[k]."""
            paths = (weights[..., None] * ends).transpose(1, 2, 0, 3).reshape(count, count, -1)
            summed = work.swapaxes(0, 1) @ paths.astype(work.dtype)
            return summed.reshape(count, len(work), 2, len(ends.T)).transpose(2, 0, 3, 1)

        # A change of flexibility: any matrix for a loss or a flaw, and a scale for each f².
        changes = self._slopes.astype(np.float32)
        if len(parts.flaws):
            changes = np.vstack([changes, self._prior.flaw_slopes[:nuisances]])
        forces = inertias * squares
        scaled = (np.exp(-parts.squares[:, None] / 2) * forces).astype(np.float32)
        moved = np.zeros((2, count, len(ends.T), losses + nuisances))
        moved[..., : len(changes)] = through(kernels, scaled.T @ (changes[:, :count] @ scaled))
        for one, other in ((forces, vectors), (vectors, forces)):
            mixed = kernels @ (other.T[:, None] * ends[:, :, None]).reshape(count, -1)
            mixed = mixed.reshape(2, count, -1, count) * one.T[:, None]
            moved[..., losses:] -= mixed @ factor.squares / 2

        # A change of the intact shapes at the points: [mode, point, unknown].
        amplitudes, bare = np.exp(parts.amplitudes), self._state[count:]
        shifted = np.zeros((count, len(bare), losses + nuisances))
        shifted[..., : len(changes)] = (changes[:, count:] * amplitudes @ vectors).T
        turned = bare @ intact.quarter_turn * intact.harmonics * amplitudes @ vectors
        shifted[..., losses:] += turned.T[..., None] * factor.angles
        shifted[..., losses:] += (vectors.T[:, None] * (bare * amplitudes)) @ factor.amplitudes
        moved[0] += self._to_ends.T @ shifted
        if intact.masses.any():  # which that moves otherwise
            shifted[..., losses:] += shapes[..., None] * factor.masses / 2
            weighted = (shapes * intact.masses * np.exp(parts.masses)).astype(np.float32)
            work = shifted.transpose(2, 0, 1).astype(np.float32) @ weighted.T
            weights = kernels * (squares + squares[:, None]) / 2 - [[[0.5]], [[0]]]
            moved += through(weights, work + work.mT)
        return moved
