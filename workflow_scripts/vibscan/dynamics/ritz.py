"""Modes from a stiffness and a mass that were projected on a basis."""

import numpy as np
from scipy import linalg

from vibscan.structures.tank import Tank
from vibscan.values.modes import Modes

# The share of a vector's strain energy below which it adds nothing to the others but round-off.
DEPENDENT = 1e-8


def ritz(stiffness: np.ndarray, mass: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """ω², ascending, and vectors[basis, mode] of unit modal mass. The basis may be redundant."""
    scale = 1 / np.sqrt(np.maximum(stiffness.diagonal(), np.finfo(float).tiny))
    factor, pivots, rank, _ = linalg.lapack.dpstrf(scale[:, None] * stiffness * scale, DEPENDENT)
    kept, factor = pivots[:rank] - 1, factor[:rank, :rank]
    standard = linalg.lapack.dsygst((scale[:, None] * mass * scale)[np.ix_(kept, kept)], factor)[0]
    # Posed for 1/ω², so that the lowest modes are the most accurate.
    inverse, turn = linalg.eigh(standard, lower=False, driver="evd", check_finite=False)
    squares = 1 / np.maximum(inverse[::-1], 1e-14 * inverse[-1])
    vectors = np.zeros((len(stiffness), rank))
    vectors[kept] = linalg.solve_triangular(factor, turn[:, ::-1], check_finite=False)
    return squares, scale[:, None] * vectors * np.sqrt(squares)


def tank_modes(
    tank: Tank,
    squares: np.ndarray,
    shapes: np.ndarray,
    harmonics: np.ndarray | None,
    max_hertz: float,
) -> Modes:
    """The modes with these ω² and `shapes[mode, sensor]`."""
    return Modes(
        hertz=np.sqrt(squares) / (2 * np.pi),
        damping_ratio=np.full(len(squares), tank.material.loss_factor / 2),
        shapes=shapes,
        participation=shapes @ tank.forces,
        sensors=tuple(tank.sensors),
        references=tank.references,
        max_hertz=max_hertz,
        harmonics=harmonics,
    )
