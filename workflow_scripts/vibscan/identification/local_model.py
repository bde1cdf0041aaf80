"""A few neighbouring modes, amid whatever else the band holds.

    S(f) = f^p [G Gᴴ + Σ_q w_q(f)² B_q B_qᴴ],    G = Σ_i φ_i h_i(f) l_iᵀ + D₀ + D₁ ln f,
    h_i ∝ 1 / (f_i² − f² + 2 j ζ_i f_i f).

The rows l_i let the modal forces be coherent, as under a shaking base. D is the coherent tail of
the modes outside the band. The B_q are noise and incoherent tails: one level, and one that rises to
each edge. The power p takes up the forces' slope, and whether the sensors measure displacement,
velocity or acceleration.
"""

from functools import cache, partial

import numpy as np

from vibscan.identification.band import Band
from vibscan.identification.fit import Fit
from vibscan.identification.mode import Mode
from vibscan.identification.whittle import State, compare, descend, jacobian, packed


def fit_local(band: Band, modes: list[Mode], tolerance: float, goal: float | None = None) -> Fit:
    """Started from `modes`; `descend` tells how it stops."""
    count, logs = len(modes), np.log(band.hertz)
    place = (logs - logs[0]) / (logs[-1] - logs[0])
    weights = np.array([np.ones_like(place), (1 - place) ** 2, place**2])
    model = partial(_state, band, count, logs - logs.mean(), 2 * place - 1, weights)
    state, rows, scale = descend(
        band, model, _start(band, modes, weights), count, tolerance, goal=goal
    )
    information = rows @ rows.T + np.diag(1e-3 * scale.astype(float))
    shapes, forces, *_ = _parts(state.values, count, band.size)
    trend = np.exp(state.values[2 * count] / 2 * (np.log(state.values[:count]) - logs.mean()))
    shapes = shapes * (np.linalg.norm(forces, axis=1) * trend)[:, None]
    return Fit(band, state, shapes, np.diag(np.linalg.inv(information)))


@cache
def _free(count: int, size: int) -> np.ndarray:
    """Which entries of φ, l, D and B are parameters: square roots are lower triangles."""
    ones = np.ones(count * size, bool)
    forces, noise = np.tri(count, dtype=bool).ravel(), np.tri(size, dtype=bool).ravel()
    return np.concatenate([ones, forces, ones, ones, noise, noise, noise])


def _parts(values: np.ndarray, count: int, size: int) -> tuple[np.ndarray, ...]:
    """φ[mode, r], l[mode, force], D[2, r, force] and B[q, r, r]."""
    real, imaginary = values[2 * count + 1 :].reshape(2, -1)
    rest = np.zeros(len(_free(count, size)), complex)
    rest[_free(count, size)] = real + 1j * imaginary
    a, b, c = count * size, count * (size + count), count * (3 * size + count)
    return (
        rest[:a].reshape(count, size),
        rest[a:b].reshape(count, count),
        rest[b:c].reshape(2, size, count),
        rest[c:].reshape(3, size, size),
    )


def _start(band: Band, modes: list[Mode], weights: np.ndarray) -> np.ndarray:
    count, (centres, widths, shapes) = len(modes), band.start(modes)
    data = band.data + band.floor
    quiet = weights**4 / np.einsum("bii->b", data).real
    noise = np.linalg.cholesky(np.tensordot(quiet / quiet.sum(axis=1, keepdims=True), data, 1))
    forces, tail = np.eye(count) + 0.05 * np.tri(count), np.zeros(2 * band.size * count)
    rest = np.concatenate([shapes, forces, tail, (0.4 if count else 0.7) * noise], axis=None)
    rest = rest[_free(count, band.size)]
    return np.concatenate([centres, np.log(widths), [0.0], rest.real, rest.imag])


def _state(
    band: Band,
    count: int,
    logs: np.ndarray,
    ramp: np.ndarray,
    weights: np.ndarray,
    values: np.ndarray,
) -> State:
    centres, widths, f = values[:count], np.exp(values[count : 2 * count]), band.hertz[:, None]
    shapes, forces, tail, noise = _parts(values, count, band.size)
    h = 2 * widths * centres / (centres**2 - f**2 + 2j * widths * f)
    factor = (shapes.T * h[:, None]) @ forces + tail[0] + tail[1] * ramp[:, None, None]
    roots = np.concatenate([factor, *(weights[:, :, None, None] * noise[:, None])], axis=2)
    trend = np.exp(np.clip(values[2 * count], -30, 30) / 2 * logs)[:, None, None]
    roots *= trend

    def slopes(whiten: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        white, whiten = whiten @ roots, whiten * trend
        modal, driven = whiten @ shapes.T * h[:, None], white[..., :count] @ forces.conj().T
        by_pole = (1 / centres - h / widths, 1 - 1j * f * h / centres)
        mixes = [whiten * each[:, None, None] for each in (*h.T, 1 + 0 * ramp, ramp, *weights)]
        a = np.concatenate([*(modal * each[:, None] for each in by_pole), modal, *mixes], axis=2)
        left, right = _pairs(count, band.size)
        b = np.concatenate([driven, white], axis=2)
        rows, scale = jacobian(band, a[..., left], b[..., right], 2 * count)
        slope = packed(band, white @ white.conj().mT * logs[:, None, None])
        return np.insert(rows, 2 * count, slope, axis=0), np.insert(scale, 2 * count, slope @ slope)

    return compare(band, values, roots @ roots.conj().mT, slopes)


@cache
def _pairs(count: int, size: int) -> np.ndarray:
    """For each parameter but p, the columns of `a` and `b` whose product is its derivative."""
    modes, mixes = range(count), 3 * count + np.arange((count + 5) * size).reshape(-1, size)
    pairs = [(i, i % count) for i in range(2 * count)]
    pairs += [(mix, i) for i in modes for mix in mixes[i]]
    pairs += [(2 * count + i, count + k) for i in modes for k in range(i + 1)]
    pairs += [(mix, count + k) for mix in mixes[count : count + 2].ravel().tolist() for k in modes]
    for q, own in enumerate(mixes[count + 2 :]):
        pairs += [
            (mix, 2 * count + q * size + k) for i, mix in enumerate(own) for k in range(i + 1)
        ]
    return np.transpose(pairs)
