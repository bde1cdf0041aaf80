"""Euler-Bernoulli beams in space, with three translations and three rotations a node."""

import numpy as np

_ROOTS, _WEIGHTS = np.polynomial.legendre.leggauss(4)
STATIONS = (_ROOTS + 1) / 2  # the fractions of an element's length at which its section is given
UPRIGHT = 1e-3  # the sine of the largest tilt that counts as none


def beam_matrices(
    lengths: np.ndarray, axes: np.ndarray, rigidities: np.ndarray, inertias: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """B[element, 16, 12], whose BᵀB is the stiffness, and the consistent mass [element, 12, 12].

    `axes[element, axis, xyz]` are the local x (along the beam), y and z. `rigidities` are EA, GJ,
    EIy and EIz, and `inertias` ρA and ρJ, as [element, station, kind].
    """
    s, length, one = STATIONS, lengths[:, None, None], np.ones_like(STATIONS)
    line, slope = np.stack([1 - s, s], 1), np.stack([-one, one], 1) / length
    reach = length ** np.array([0, 1, 0, 1])
    cubic = np.stack(
        [1 - 3 * s**2 + 2 * s**3, s * (1 - s) ** 2, s**2 * (3 - 2 * s), s**3 - s**2], 1
    )
    curvature = np.stack([12 * s - 6, 6 * s - 4, 6 - 12 * s, 6 * s - 2], 1) / length**2

    def fields(linear: np.ndarray, hermite: np.ndarray) -> np.ndarray:
        """Along x, about x, along z and along y: [element, station, field, dof]."""
        rows = np.zeros((len(lengths), len(s), 4, 12))
        rows[:, :, 0, [0, 6]] = rows[:, :, 1, [3, 9]] = linear
        rows[:, :, 2, [2, 4, 8, 10]] = hermite * reach * [1, -1, 1, -1]
        rows[:, :, 3, [1, 5, 7, 11]] = hermite * reach
        return rows

    def root(rows: np.ndarray, moduli: np.ndarray) -> np.ndarray:
        weighted = rows * np.sqrt(moduli * length * _WEIGHTS[:, None] / 2)[..., None]
        return (weighted.reshape(-1, 64, 3) @ axes).reshape(-1, 16, 12)

    motion = root(fields(line, cubic), inertias[..., [0, 1, 0, 0]])
    return root(fields(slope, curvature), rigidities), motion.mT @ motion


def level_axes(along: np.ndarray) -> np.ndarray:
    """The unrolled y of beams that run `along[beam, xyz]`: level, and the global y if upright."""
    level = np.cross([0, 0, 1], along)
    upright = np.linalg.norm(level, axis=1) < UPRIGHT * np.linalg.norm(along, axis=1)
    return np.where(upright[:, None], [0, 1, 0], level)


def local_axes(along: np.ndarray, across: np.ndarray, rolls: np.ndarray) -> np.ndarray:
    """[beam, axis, xyz]: x runs `along`, and y `across` until turned about x by `rolls` degrees."""
    x, z = (v / np.linalg.norm(v, axis=1, keepdims=True) for v in (along, np.cross(along, across)))
    y, turn = np.cross(z, x), np.radians(rolls)[:, None]
    cos, sin = np.cos(turn), np.sin(turn)
    return np.stack([x, cos * y + sin * z, cos * z - sin * y], axis=1)
