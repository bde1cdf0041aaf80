"""All modes of a record at once, with nothing else but white noise.

    S(f) = Σ_ij Q_ij h_i h_j* φ_i φ_jᴴ + N,    h_i ∝ x^p_i exp(j q_i x) / (1 − x² + 2 j ζ_i x),

where x = f / f_i. Q holds the modal forces' cross powers, and p and q each one's slope and delay.
Where this model holds, the whole flanks tell of the damping, and so do the ratios of coherent
modes. S is averaged over each bin by Gauss's two-point rule, so the bins may be coarse.
"""

from functools import cache, partial

import numpy as np

from vibscan.identification.band import Band
from vibscan.identification.fit import Fit
from vibscan.identification.mode import Mode
from vibscan.identification.whittle import State, compare, descend, jacobian, packed

_RIDGE = 3e-6  # just over single precision's rounding


def fit_joint(band: Band, modes: list[Mode]) -> Fit:
    """With real shapes, unless Rao's score test calls for complex ones."""
    count, (centres, widths, shapes) = len(modes), band.start(modes)
    shapes = (shapes * np.exp(-0.5j * np.angle((shapes**2).sum(axis=1)))[:, None]).real
    powers = np.full(count, _best_power(band, centres, widths, shapes))
    noise = np.einsum("bii->bi", band.data).real.min(axis=0) / 10
    rest = [centres, np.log(widths), powers, np.zeros(count), np.eye(count), np.diag(noise)]
    start = np.concatenate([*rest, shapes, 0 * shapes], axis=None)
    model, free = partial(_state, band, count), len(start) - shapes.size
    state, *_ = descend(band, model, start, count, 1.0, damping=0.002, free=free)
    influence, noisy, ridge, gradient = _influence(band, state, free)
    # The imaginary parts' gradient, less what the free parameters take up, against its scatter.
    rest = noisy[free:] - influence[free:] @ noisy[:free]
    score = gradient[free:] - influence[free:] @ gradient[:free]
    if (
        score @ np.linalg.solve(rest @ rest.T + np.diag(ridge[free:]), score)
        > 1.6 * (shapes.size - count) + 1
    ):
        state, *_ = descend(band, model, state.values, count, 1.0, damping=0.002)
        influence, noisy, *_ = _influence(band, state, free := len(start))
    errors = influence[: 2 * count] @ noisy[:free]
    _, forces, _, shapes = _parts(state.values, count, band.size)
    shapes = shapes * np.sqrt(np.maximum(np.diag(forces).real, 0))[:, None]
    return Fit(band, state, shapes, np.vecdot(errors, errors))


def _influence(band: Band, state: State, free: int) -> tuple[np.ndarray, ...]:
    """For the sandwich formula: the floor is no noise, so the information overstates scatter.

    First [parameter, free]: how the free parameters' gradient moves them, and the others' gradient.
    Then rows whose products are the gradient's covariance, a ridge for those, and the gradient.
    """
    rows, scale = state.slopes(state.whiten)
    ridge = _RIDGE * scale.astype(float)
    information = rows @ rows[:free].T
    inverse = np.linalg.inv(information[:free] + np.diag(ridge[:free]))
    levels, vectors = np.linalg.eigh(state.whiten @ state.model @ state.whiten.conj().mT)
    noisy, _ = state.slopes((vectors * np.sqrt(np.abs(levels))[:, None]).conj().mT @ state.whiten)
    influence = np.vstack([inverse, information[free:] @ inverse])
    return influence, noisy, ridge, rows @ packed(band, state.residual)


def _best_power(band: Band, centres: np.ndarray, widths: np.ndarray, shapes: np.ndarray) -> int:
    """p for displacements (0), velocities (1) or accelerations (2), whichever the total is like."""
    x, ratios = band.hertz[:, None] / centres, 2 * widths / centres
    bells = x ** (2 * np.arange(3)[:, None, None]) / ((1 - x**2) ** 2 / ratios**2 + x**2)
    totals = bells @ (shapes**2).sum(axis=1)
    return int(np.log(totals / np.einsum("bii->b", band.data).real).var(axis=1).argmin())


def _parts(values: np.ndarray, count: int, size: int) -> tuple[np.ndarray, ...]:
    """(f, ln half-width, p, q)[4, mode], Q, N and φ[mode, r]."""
    a, b = count * (4 + count), count * (4 + count) + size**2
    forces = values[4 * count : a].reshape(count, count) * (0.5 + 0.5j)
    noise = values[a:b].reshape(size, size) * (0.5 + 0.5j)
    real, imaginary = values[b:].reshape(2, count, size)
    poles = values[: 4 * count].reshape(4, count)
    return poles, forces + forces.conj().T, noise + noise.conj().T, real + 1j * imaginary


def _state(band: Band, count: int, values: np.ndarray) -> State:
    (centres, logs, powers, delays), forces, noise, shapes = _parts(values, count, band.size)
    x = (band.hertz + [[-1], [1]] * band.spread).T[:, :, None] / centres  # [bin, point, mode]
    ratios, lnx = 2 * np.exp(logs) / centres, np.log(x)
    bell = ratios / (1 - x**2 + 1j * ratios * x)
    lead = 1 + 1j * delays * x
    h = bell * lead * np.exp(np.clip(powers, -8, 8) * lnx)
    modal = forces / 2 * (h.mT @ h.conj())

    def slopes(whiten: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        by_centre = (1 / lead - powers - 2 * bell / ratios) / centres
        by_pole = np.concatenate(
            [h * by_centre, h - 1j * x * bell * h, h * lnx, 1j * x / lead * h], 2
        )
        moved = np.concatenate([forces / 2] * 4) * (by_pole.mT @ h.conj())
        white = whiten @ shapes.T
        driven = white @ np.concatenate([moved, modal], axis=1).conj().mT
        crossed = white[:, :, None] * (h.conj().mT @ h)[:, None] * (0.25 - 0.25j)
        a = np.concatenate([white, whiten], axis=2)
        b = np.concatenate(
            [driven, crossed.reshape(*white.shape[:2], -1), whiten * (0.5 - 0.5j)], 2
        )
        left, right = _pairs(count, band.size)
        rows, _ = jacobian(band, a[..., left], b[..., right], len(left) - count * band.size)
        scale = np.vecdot(rows, rows) + 1e-30
        # A delay changes nothing while the forces are incoherent, which must not set it loose.
        scale[3 * count : 4 * count] = scale[2 * count : 3 * count]
        return rows, scale

    return compare(band, values, shapes.T @ modal @ shapes.conj() + noise, slopes)


@cache
def _pairs(count: int, size: int) -> np.ndarray:
    """For each parameter, the columns of `a` and `b` whose product is its derivative."""
    pairs = [(i % count, i) for i in range(4 * count)]
    pairs += [(i // count, 5 * count + i) for i in range(count**2)]
    pairs += [(count + i, count * (5 + count) + k) for i in range(size) for k in range(size)]
    pairs += [(count + k, 4 * count + i) for i in range(count) for k in range(size)]
    return np.transpose(pairs)
