"""The bilinear map of four-node elements, whose `corners` are [element, node, xy]."""

from dataclasses import dataclass

import numpy as np

NODES = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])
GAUSS = NODES / np.sqrt(3)
CENTRE = np.zeros((1, 2))


@dataclass(frozen=True)
class Samples:
    """The map at some points of every element."""

    shapes: np.ndarray  # [point, node]
    inverse: np.ndarray  # [element, point, xy, ξη], the inverse Jacobian
    gradients: np.ndarray  # [element, point, xy, node]
    areas: np.ndarray  # [element, point], the points' shares of the element


def sample(corners: np.ndarray, points: np.ndarray = GAUSS) -> Samples:
    """Evaluate the map at `points[point, ξη]` of equal weight."""
    factors = (1 + points[:, :, None] * NODES.T) / 2
    slopes = NODES.T / 2 * factors[:, ::-1]
    jacobian = slopes @ corners[:, None]
    inverse = np.linalg.inv(jacobian)
    areas = np.linalg.det(jacobian) * 4 / len(points)
    return Samples(factors.prod(axis=1), inverse, inverse @ slopes, areas)


def strains(gradient: np.ndarray) -> np.ndarray:
    """Rows xx, yy and 2xy of a plane field's strain, from [..., derivative, component, dof]."""
    shear = gradient[..., 0, 1, :] + gradient[..., 1, 0, :]
    return np.stack([gradient[..., 0, 0, :], gradient[..., 1, 1, :], shear], axis=-2)


def energy(areas: np.ndarray, rows: np.ndarray, law: np.ndarray) -> np.ndarray:
    """∫ Bᵀ·law·B dA for B as `rows[element, point, strain, dof]`: [element, dof, dof]."""
    return (areas[:, :, None, None] * rows.mT @ law @ rows).sum(axis=1)


def plane_stress(young: float, poisson: float) -> np.ndarray:
    """Hooke's law for the rows of `strains`, in Pa."""
    shape = np.array([[1, poisson, 0], [poisson, 1, 0], [0, 0, (1 - poisson) / 2]])
    return young / (1 - poisson**2) * shape


def field(*directions: int) -> np.ndarray:
    """Pick nodal values out of an element's 24 dofs (u, v, w, θx, θy, θz by node).

    Returns [node, component, dof].
    """
    return np.eye(24).reshape(4, 6, 24)[:, directions]


def gradient(slopes: np.ndarray, nodal: np.ndarray) -> np.ndarray:
    """[element, point, xy, component, dof] from shape functions' slopes and a `field`."""
    return np.tensordot(slopes, nodal, axes=1)
