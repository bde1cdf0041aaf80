"""Flat four-node shell elements in space, with three translations and three rotations a node."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from vibscan.fem import plate
from vibscan.fem.membrane import drilling_hourglass, membrane_stiffness
from vibscan.fem.quadrilateral import energy, field, gradient, plane_stress, sample


@dataclass(frozen=True)
class Facets:
    """Elements in their own planes; x runs from the first node to the second."""

    corners: np.ndarray  # [element, node, xy]
    to_local: np.ndarray  # [element, 24, 24], from the nodes' dofs

    def to_nodes(self, local: np.ndarray) -> np.ndarray:
        return self.to_local.mT @ local @ self.to_local


def facets(points: np.ndarray, node_axes: np.ndarray | None = None) -> Facets:
    """Elements with corners `points[element, node, xyz]`, counter-clockwise about the normal.

    The dofs follow the global axes, or else the rows of `node_axes[node, axis, xyz]`.
    """
    first = points[:, 1] - points[:, 0]
    normal = np.cross(points[:, 2] - points[:, 0], points[:, 3] - points[:, 1])
    axes = np.stack([first, np.cross(normal, first), normal], axis=1)
    axes /= np.linalg.norm(axes, axis=-1, keepdims=True)
    turns = axes[:, None] @ (np.tile(np.eye(3), (4, 1, 1)) if node_axes is None else node_axes.mT)
    to_local = np.einsum("ab,eaij->eaibj", np.eye(8), turns.repeat(2, axis=1))
    corners = (points - points[:, :1]) @ axes[:, :2].mT
    return Facets(corners, to_local.reshape(-1, 24, 24))


def stiffness_terms(
    elements: Facets, young: float, poisson: float, formulation: Literal["mitc4", "dkq"]
) -> tuple[np.ndarray, np.ndarray]:
    """A and B of each element's K = t·A + t³·B, for thickness t: two of [element, 24, 24]."""
    law = plane_stress(young, poisson)
    shear, bending = {"mitc4": plate.mitc4, "dkq": plate.dkq}[formulation](elements.corners, law)
    linear = membrane_stiffness(elements.corners, law) + shear
    return elements.to_nodes(linear), elements.to_nodes(bending + drilling_hourglass(law))


def lumped_areas(elements: Facets) -> np.ndarray:
    """The area that moves with each dof, none for a rotation: [element, 24], in m²."""
    at = sample(elements.corners)
    return at.areas @ at.shapes @ field(0, 1, 2).sum(axis=1)


def pressure_stiffness(elements: Facets, pressure: np.ndarray, radius: float) -> np.ndarray:
    """The stiffening of a cylinder, with x around it, by `pressure[element, Gauss point]` within.

    It is the geometric stiffness of the hoop force p·R, less the symmetric part of the load
    stiffness of a pressure that follows the wall. A ring gets the classical p·(n² − 1).
    """
    at = sample(elements.corners)
    motion = field(0, 1, 2)
    slopes = gradient(at.gradients, motion)
    hoop = energy(at.areas * pressure * radius, slopes[:, :, 0], np.eye(3))
    stretch = slopes[:, :, 0, 0] + slopes[:, :, 1, 1]
    normal_change = np.stack([-slopes[:, :, 0, 2], -slopes[:, :, 1, 2], stretch], axis=2)
    moved = np.tensordot(at.shapes, motion, axes=1)
    load = np.einsum("ep,pci,epcj->eij", at.areas * pressure, moved, normal_change)
    return elements.to_nodes(hoop - (load + load.mT) / 2)
