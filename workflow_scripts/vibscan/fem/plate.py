"""Bending of four-node elements. Each gives the terms in t and in t³ of K, as [element, 24, 24].

Both start from the mean transverse shear along each edge. MITC4 gives that shear its energy;
the discrete-Kirchhoff element bends each edge until it vanishes.
"""

import numpy as np

from vibscan.fem.quadrilateral import GAUSS, energy, field, gradient, sample, strains

SHEAR_CORRECTION = 5 / 6
TILT = field(4, 3) * np.array([[1], [-1]])  # of the normal, toward x and y


def mitc4(corners: np.ndarray, law: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Reissner-Mindlin plate with tied shear (Bathe and Dvorkin 1985)."""
    at = sample(corners)
    xi, eta = GAUSS.T
    zero = np.zeros(4)
    tying = np.array([[1 - eta, zero, -1 - eta, zero], [zero, 1 + xi, zero, xi - 1]]) / 4
    shear = at.inverse @ tying.transpose(2, 0, 1) @ _edge_shear(corners)[:, None]
    curvature = strains(gradient(at.gradients, TILT))
    shear_law = SHEAR_CORRECTION * law[2, 2] * np.eye(2)
    return energy(at.areas, shear, shear_law), energy(at.areas, curvature, law / 12)


def dkq(corners: np.ndarray, law: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Discrete-Kirchhoff thin plate (Batoz and Ben Tahar 1982)."""
    at = sample(corners)
    xi, eta = GAUSS.T
    edge_slopes = np.array(
        [
            [-xi * (1 - eta), (1 - eta**2) / 2, -xi * (1 + eta), (eta**2 - 1) / 2],
            [(xi**2 - 1) / 2, -eta * (1 + xi), (1 - xi**2) / 2, -eta * (1 - xi)],
        ]
    ).transpose(2, 0, 1)
    edges = _edges(corners)
    directions = edges / (edges**2).sum(axis=-1, keepdims=True)
    midside_tilt = -1.5 * directions[..., None] * _edge_shear(corners)[:, :, None]
    quadratic = np.einsum("epxk,ekcd->epxcd", at.inverse @ edge_slopes, midside_tilt)
    bending = energy(at.areas, strains(gradient(at.gradients, TILT) + quadratic), law / 12)
    return np.zeros_like(bending), bending


def _edges(corners: np.ndarray) -> np.ndarray:
    return np.roll(corners, -1, axis=1) - corners


def _edge_shear(corners: np.ndarray) -> np.ndarray:
    """The transverse shear integrated along each edge: [element, edge, dof]."""
    deflection = field(2)[:, 0]
    mean_tilt = (TILT + np.roll(TILT, -1, axis=0)) / 2
    rise = np.roll(deflection, -1, axis=0) - deflection
    return rise + np.einsum("ekc,kcd->ekd", _edges(corners), mean_tilt)
