"""Modes from a stiffness and a mass that were projected on a basis."""

import numpy as np
from scipy import linalg

from vibscan.dynamics.point_masses import loaded_modes
from vibscan.structures.tank import Tank
from vibscan.values.modes import Modes

# The share of a vector's strain energy below which it adds nothing to the others but round-off.
DEPENDENT = 1e-8
SLOSHING = -1  # in place of a harmonic, marks a mode of the free surface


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


def dominant(harmonics: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The harmonic that holds most of each mode, from `shares[vector, mode]` and the vectors'."""
    sums = (np.bincount(harmonics - SLOSHING, share) for share in shares.T)
    return np.array([each.argmax() + SLOSHING for each in sums], int)


def tank_modes(
    tank: Tank,
    squares: np.ndarray,
    shapes: np.ndarray,
    harmonics: np.ndarray | None,
    max_hertz: float,
) -> Modes:
    """The modes of the tank with its point masses, from the bare one's ω² and [mode, point]."""
    if tank.masses.any():
        squares, turn = loaded_modes(squares, shapes, tank.masses)
        shapes, in_band = turn.T @ shapes, squares < (2 * np.pi * max_hertz) ** 2
        if harmonics is not None and len(harmonics):
            harmonics = dominant(harmonics, np.square(turn[: len(harmonics), in_band]))
    return Modes(
        hertz=np.sqrt(squares) / (2 * np.pi),
        damping_ratio=np.full(len(squares), tank.material.loss_factor / 2),
        shapes=shapes[:, : len(tank.sensors)],
        participation=shapes @ tank.forces,
        sensors=tuple(tank.sensors),
        references=tank.references,
        max_hertz=max_hertz,
        harmonics=harmonics,
    )
