"""The maximum-likelihood fit of a few modes to the spectral matrix of one band.

Fourier lines of a long record are independent complex Gaussians (Whittle), so a bin of n lines with
mean matrix Ŝ costs n [ln det S + tr(S⁻¹ Ŝ)]. The model is

    S(f) = f^p [G Gᴴ + Σ_q w_q(f)² B_q B_qᴴ],    G = Σ_i φ_i h_i(f) l_iᵀ + D₀ + D₁ ln f,
    h_i ∝ 1 / (f_i² − f² + 2 j ζ_i f_i f).

The rows l_i let the modal forces be coherent, as under a shaking base. D is the coherent tail of
the modes outside the band. The B_q are noise and incoherent tails: one level, and one that rises to
each edge. The power p takes up the forces' slope, and whether the sensors measure displacement,
velocity or acceleration.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vibscan.identification.mode import Mode
from vibscan.identification.spectrum import Spectrum

# Added to data and model alike, as a share of the local power. It biases nothing, and keeps the fit
# from chasing structure 23 dB under the peaks, where no model of a real structure holds.
_FLOOR = 0.005
_BIN = 0.15  # a bin's width over its distance to the nearest pole


@dataclass(frozen=True, eq=False)
class Fit:
    """Modes with their apparent widths, and the fitted curve."""

    modes: list[Mode]
    cost: float
    misfit: float  # squared residuals over their expectation; 1 for a right model
    shares: np.ndarray  # [mode]; of the power at its own frequency
    missing: Mode | None  # a peak in the residual
    hertz: np.ndarray  # [bin]
    largest: np.ndarray  # [bin]; the model's first singular value


class _State(NamedTuple):
    cost: float
    model: np.ndarray  # [bin, r, r], without the floor
    whiten: np.ndarray
    residual: np.ndarray  # whitened
    factor: np.ndarray  # G
    response: np.ndarray  # h, [bin, mode]
    trend: np.ndarray  # [bin]


class Band:
    """The data between two frequencies, in the few directions that the given modes need."""

    def __init__(self, spectrum: Spectrum, modes: list[Mode], low: float, high: float) -> None:
        self.step = spectrum.step
        self.full = spectrum.bins(_edges(spectrum, modes, low, high))
        self.hertz, matrices, self.counts = self.full
        self.enough = len(self.hertz) >= 6 + 3 * len(modes)
        if not self.enough:
            return
        self.independence = float(spectrum.independence[round(self.hertz.mean() / self.step)])
        self.scale = np.exp(np.log(np.einsum("bii->bi", matrices).real + 1e-100).mean(axis=0) / 2)
        matrices = matrices / np.outer(self.scale, self.scale)
        power = np.einsum("bii->b", matrices).real + 1e-100
        shapes = _unit(np.array([mode.shape for mode in modes]) / self.scale)
        spread = (matrices / power[:, None, None]).mean(axis=0) + 0.1 * shapes.T @ shapes.conj()
        self.basis = np.linalg.eigh(spread)[1][:, ::-1][
            :, : max(len(modes), min(len(modes) + 1, 4))
        ]
        self.size = self.basis.shape[1]
        self.data = self.basis.conj().T @ matrices @ self.basis
        level = np.convolve(np.pad(power, 2, mode="edge"), np.ones(5) / 5, "valid")
        self.floor = _FLOOR * level[:, None, None] * np.eye(self.size)
        logs = np.log(self.hertz)
        self.logs = logs - logs.mean()
        place = (logs - logs[0]) / (logs[-1] - logs[0])
        self.ramp = (2 * place - 1)[:, None, None]
        self.weights = np.stack([np.ones_like(place), (1 - place) ** 2, place**2], axis=1)

    def fit(self, modes: list[Mode], tolerance: float = 0.1, goal: float | None = None) -> Fit:
        """Fisher scoring with Levenberg's damping, until a step gains less than `tolerance`.

        With a `goal`, it stops as soon as that cost is reached or is out of reach.
        """
        values = self._start(modes)
        state, damping = self._state(values, len(modes)), 0.3
        free, step = self._free(len(modes)), np.zeros(len(values))
        for turn in range(30):
            information, gradient, metric = self._derivatives(values, state)
            for _ in range(8):
                step[free] = np.linalg.solve(information + np.diag(damping * metric), gradient)
                trial = self._limited(values, step, len(modes))
                new = self._state(trial, len(modes))
                if new.cost < state.cost:
                    break
                damping *= 5
            else:
                break
            gain, values, state = state.cost - new.cost, trial, new
            damping = max(damping / 4, 1e-4)
            if goal is not None and (
                state.cost < goal or (turn > 2 and 20 * gain < state.cost - goal)
            ):
                break
            if turn > 1 and gain < tolerance * max(1.0, 2e-4 * self.counts.sum()):
                break
        return self._result(values, state, information + np.diag(1e-3 * metric))

    def _start(self, modes: list[Mode]) -> np.ndarray:
        count, size = len(modes), self.size
        centres = np.array([mode.frequency_hz for mode in modes])
        widths = np.array([mode.half_width for mode in modes])
        shapes = np.reshape([mode.shape / self.scale for mode in modes], (count, len(self.scale)))
        shapes = _unit(shapes @ self.basis.conj())
        bells = 1 / (1 + ((self.hertz[:, None] - centres) / widths) ** 2)
        powers = np.einsum("mi,bij,mj->bm", shapes.conj(), self.data, shapes).real
        heights = (powers * bells**2).sum(axis=0) / (bells**3).sum(axis=0)
        inverse = 1 / np.einsum("bii->b", self.data + self.floor).real
        noise = [
            np.linalg.cholesky(np.tensordot(w / w.sum(), self.data + self.floor, 1))
            for w in (self.weights**4).T * inverse
        ]
        rest = np.concatenate(
            [
                (shapes * np.sqrt(heights)[:, None]).ravel(),
                (np.eye(count) + 0.05 * np.tri(count)).ravel(),
                np.zeros(2 * size * count),
                (0.4 if count else 0.7) * np.ravel(noise),
            ]
        ).astype(complex)
        return np.concatenate([centres, np.log(widths), [0.0], rest.real, rest.imag])

    def _parts(self, values: np.ndarray, count: int) -> tuple[np.ndarray, ...]:
        """Frequencies, half-widths, φ[mode, r], l[mode, force], D[2, r, force] and B[q, r, r]."""
        real, imaginary = values[2 * count + 1 :].reshape(2, -1)
        rest, size = real + 1j * imaginary, self.size
        a, b, c = count * size, count * (size + count), count * (3 * size + count)
        return (
            values[:count],
            np.exp(values[count : 2 * count]),
            rest[:a].reshape(count, size),
            rest[a:b].reshape(count, count),
            rest[b:c].reshape(2, size, count),
            rest[c:].reshape(-1, size, size),
        )

    def _limited(self, values: np.ndarray, step: np.ndarray, count: int) -> np.ndarray:
        widths = np.exp(values[count : 2 * count])
        limits = np.concatenate([2 * widths, np.ones(count), [2.0]])
        trial = values + step / max(1.0, np.max(np.abs(step[: len(limits)]) / limits))
        trial[:count] = np.clip(trial[:count], self.hertz[0], self.hertz[-1])
        narrowest, widest = np.log(0.25 * self.step), np.log(0.5 * trial[:count])
        trial[count : 2 * count] = np.clip(trial[count : 2 * count], narrowest, widest)
        return trial

    def _state(self, values: np.ndarray, count: int) -> _State:
        centres, widths, shapes, forces, tail, noise = self._parts(values, count)
        f = self.hertz[:, None]
        response = 2 * widths * centres / (centres**2 - f**2 + 2j * widths * f)
        factor = (shapes.T * response[:, None, :]) @ forces + tail[0] + tail[1] * self.ramp
        trend = np.exp(values[2 * count] * self.logs)
        background = np.tensordot(self.weights**2, noise @ noise.conj().mT, 1)
        model = trend[:, None, None] * (factor @ factor.conj().mT + background)
        levels, vectors = np.linalg.eigh(model + self.floor)
        levels = np.maximum(levels, self.floor[:, 0, :1])
        whiten = vectors.conj().mT / np.sqrt(levels)[:, :, None]
        residual = whiten @ (self.data - model) @ whiten.conj().mT
        cost = self.counts @ (np.log(levels).sum(axis=1) + np.einsum("bii->b", residual).real)
        return _State(float(cost), model, whiten, residual, factor, response, trend)

    def _derivatives(self, values: np.ndarray, state: _State) -> tuple[np.ndarray, ...]:
        """Fisher's information, the downhill gradient, and a scale of each parameter's steps.

        Every parameter but p changes the whitened S by a bᴴ + b aᴴ, for some vectors a and b.
        """
        bins, count = state.response.shape
        centres, widths, shapes, forces, _, noise = self._parts(values, count)
        f, h = self.hertz[:, None], state.response
        whiten = state.whiten * np.sqrt(state.trend)[:, None, None]
        factor, modal = whiten @ state.factor, whiten @ shapes.T * h[:, None, :]
        driven = factor @ forces.conj().T
        by_centre = 1 / centres - h / widths
        by_width = 1 - 1j * f * h / centres
        rows, columns = np.tril_indices(self.size)
        lower = np.tril(np.ones((count, count), bool)).ravel()

        def grid(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            return np.repeat(a, b.shape[2], axis=2), np.tile(b, a.shape[2])

        pairs = [
            (
                np.tile(whiten, count) * np.repeat(h, self.size, 1)[:, None],
                driven.repeat(self.size, 2),
            ),
            tuple(x[:, :, lower] for x in grid(modal, factor)),
            grid(whiten, factor),
            grid(whiten * self.ramp, factor),
        ]
        for weight, root in zip(self.weights.T, noise, strict=True):
            weighted = whiten * weight[:, None, None]
            pairs.append((weighted[:, :, rows], (weighted @ root)[:, :, columns]))
        a, b = (np.concatenate(x, axis=2) for x in zip(*pairs, strict=True))
        a = np.concatenate([modal * by_centre[:, None], modal * by_width[:, None], a], axis=2)
        b = np.concatenate([driven, driven, b], axis=2)
        root = np.sqrt(self.counts)
        # Single precision halves the time, and only steers the steps: the cost stays in double.
        a, b = (np.ascontiguousarray(x.T, np.complex64) for x in (a * root[:, None, None], b))
        poles, rest = 2 * count, len(a) - 2 * count
        outer = a[:, :, None] * b.conj()[:, None]
        # The real plus the imaginary part of a Hermitian matrix keeps its inner products.
        plus, minus = outer.real + outer.imag, outer.real - outer.imag
        slope = state.whiten @ state.model @ state.whiten.conj().mT * self.logs[:, None, None]
        jacobian = np.empty((1 + poles + 2 * rest, self.size, self.size, bins), np.float32)
        jacobian[0] = _packed(slope, root)
        np.add(plus, minus.swapaxes(1, 2), out=jacobian[1:-rest])
        np.subtract(minus[poles:], plus[poles:].swapaxes(1, 2), out=jacobian[-rest:])
        flat = jacobian.reshape(len(jacobian), -1)
        sizes = (a.real**2 + a.imag**2).sum(axis=(1, 2))
        metric = np.concatenate([[flat[0] @ flat[0]], sizes, sizes[poles:]]).astype(float) + 1e-30
        gradient = flat @ _packed(state.residual, root).ravel()
        return (flat @ flat.T).astype(float), gradient.astype(float), metric

    def _free(self, count: int) -> np.ndarray:
        """The parameters in the order of the derivatives. Square roots are lower triangles."""
        forces, noise = (np.tri(size, dtype=bool).ravel() for size in (count, self.size))
        ones = np.ones(count * self.size, bool)
        rest = np.concatenate([ones, forces, ones, ones, np.tile(noise, 3)])
        return np.r_[2 * count, : 2 * count, 2 * count + 1 + np.flatnonzero(np.tile(rest, 2))]

    def _result(self, values: np.ndarray, state: _State, information: np.ndarray) -> Fit:
        count = state.response.shape[1]
        centres, widths, shapes, forces, *_ = self._parts(values, count)
        share = np.einsum("bij,bjk,bik->b", state.whiten, state.model, state.whiten.conj()).real
        squares = self.counts @ (np.abs(state.residual) ** 2).sum(axis=(1, 2))
        misfit = float(squares / np.sum(share**2))
        variances = np.diag(np.linalg.inv(information))[1:] * max(1.0, misfit)
        errors = np.sqrt(np.abs(variances))
        modes = [
            Mode(
                float(centres[i]),
                float(widths[i] / centres[i]),
                self._on_channels(shapes[i], np.abs(state.response[:, i]) ** 2),
                float(errors[i] / centres[i]),
                float(errors[count + i]),
            )
            for i in range(count)
        ]
        back = self.basis * self.scale[:, None]
        largest = np.linalg.eigvals(state.model @ (back.conj().T @ back)).real.max(axis=1)
        heights = (np.linalg.norm(shapes, axis=1) * np.linalg.norm(forces, axis=1)) ** 2
        power = np.einsum("bii->b", state.model).real / state.trend
        shares = heights / np.interp(centres, self.hertz, power)
        return Fit(
            modes, state.cost, misfit, shares, self._missing(state, misfit), self.hertz, largest
        )

    def _missing(self, state: _State, misfit: float) -> Mode | None:
        """The run of bins in which the data most exceed the model, if that is beyond chance."""
        excess = self.counts[:, None, None] * (self.data - state.model)
        expected = self.counts[:, None, None] * (state.model + self.floor)
        best, peak = (4 + 1.5 * self.size) * max(1.0, misfit) ** 0.5, None
        for run in (2, 4):
            over, under, counts = (
                sum(x[i : len(x) - run + i + 1] for i in range(run))
                for x in (excess, expected, self.counts)
            )
            root = np.linalg.cholesky(under)
            whiten = np.linalg.inv(root)
            levels, vectors = np.linalg.eigh(whiten @ over @ whiten.conj().mT)
            level = np.maximum(levels[:, -1], 0)
            gains = counts * (level - np.log1p(level)) * (level > 0.4)
            at = 2 + int(gains[2:-2].argmax())
            if gains[at] > best:
                hertz = self.hertz[at : at + run]
                shape = _unit(self.basis @ root[at] @ vectors[at, :, -1] * self.scale)
                best, peak = gains[at], Mode(hertz.mean(), np.ptp(hertz) / hertz.mean(), shape)
        return peak

    def _on_channels(self, shape: np.ndarray, bell: np.ndarray) -> np.ndarray:
        """What lies outside the fitted directions is regressed on them, around the peak."""
        near = np.tensordot(bell * self.counts, self.full.matrices, 1)
        cross = near / np.outer(self.scale, self.scale) @ self.basis
        inner = self.basis.conj().T @ cross
        ridge = 1e-3 * np.trace(inner).real * np.eye(self.size)
        outside = (cross - self.basis @ inner) @ np.linalg.solve(inner + ridge, shape)
        return _unit((self.basis @ shape + outside) * self.scale)


def _packed(matrices: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return ((matrices.real + matrices.imag).transpose(1, 2, 0) * weights).astype(np.float32)


def _unit(shapes: np.ndarray) -> np.ndarray:
    return shapes / (np.linalg.norm(shapes, axis=-1, keepdims=True) + 1e-300)


def _edges(spectrum: Spectrum, modes: list[Mode], low: float, high: float) -> np.ndarray:
    """Single lines on a sharp peak, and ever wider bins away from it."""
    step = spectrum.step
    poles = [complex(mode.frequency_hz, mode.half_width) / step for mode in modes]
    edges = [max(2, round(low / step))]
    stop = max(edges[0] + 1, min(len(spectrum.lines), round(high / step) + 1))
    while (line := edges[-1]) < stop:
        width = min(_BIN * min(abs(line - pole) for pole in poles), 0.05 * line)
        edges.append(min(stop, line + max(1, round(width))))
    return np.array(edges)
