"""What a wall carries all round and cannot lose by thinning: its stiffening rings and its roof."""

import numpy as np
from scipy import linalg

from vibscan.fem.beam import STATIONS, beam_matrices
from vibscan.structures.tank import Tank


def ring_elements(
    tank: Tank, heights: np.ndarray, points: np.ndarray, node_axes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The stiffness [row, 24, 24] and lumped mass [row, 24] that each row's top edge gains.

    A ring is a beam on the wall's mid-surface. `heights` are the nodes', from the base, and
    `points[corner, xyz]` and `node_axes[corner, axis, xyz]` are any one element's.
    """
    stiffness, weights = np.zeros((len(heights) - 1, 24, 24)), np.zeros(len(heights) - 1)
    chord = points[3] - points[2]
    length, material = np.linalg.norm([chord], axis=1), tank.material
    axes = np.array([chord / length, np.cross([0, 0, 1], chord / length), [0, 0, 1]])
    to_global = linalg.block_diag(*node_axes[2:].repeat(2, axis=0).mT)
    for ring in tank.rings:
        row = np.abs(heights - ring.height * tank.height).argmin() - 1
        if row < 0:  # on the clamped base
            continue
        torsion = ring.torsion / (2 + 2 * material.poisson)
        section = np.array([ring.area, torsion, ring.inertia.vertical, ring.inertia.radial])
        rigidities = np.broadcast_to(material.young * section, (1, len(STATIONS), 4))
        root = beam_matrices(length, axes[None], rigidities, 0 * rigidities[..., :2])[0][0]
        stiffness[row, 12:, 12:] += (root @ to_global).T @ (root @ to_global)
        weights[row] += material.density * ring.area * length[0]
    weights[-1] += tank.roof_mass * np.arcsin(length[0] / 2 / tank.radius) / np.pi
    return stiffness, np.outer(weights / 2, np.kron([0, 0, 1, 1], [1, 1, 1, 0, 0, 0]))
