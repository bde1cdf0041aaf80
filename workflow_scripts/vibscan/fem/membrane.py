"""In-plane stiffness of a four-node element with incompatible modes (QM6, Taylor et al. 1976)."""

import numpy as np

from vibscan.fem.quadrilateral import CENTRE, GAUSS, energy, field, gradient, sample, strains

# Enough to pass twist from facet to facet, and too little to stiffen the membrane.
DRILLING_SHARE = 1e-3


def membrane_stiffness(corners: np.ndarray, law: np.ndarray) -> np.ndarray:
    """[element, 24, 24] for unit thickness."""
    at, centre = sample(corners), sample(corners, CENTRE)
    # The bubbles 1 − ξ² and 1 − η² take the centre's Jacobian, so as to pass the patch test.
    scale = centre.areas / 4 / at.areas
    bubble_slopes = centre.inverse * (-2 * GAUSS[:, None]) * scale[:, :, None, None]
    nodal = strains(gradient(at.gradients, field(0, 1)))
    bubbles = strains(gradient(bubble_slopes, np.eye(4).reshape(2, 2, 4)))
    full = energy(at.areas, np.concatenate([nodal, bubbles], axis=-1), law)
    link = full[:, 24:, :24]
    condensed = full[:, :24, :24] - link.mT @ np.linalg.solve(full[:, 24:, 24:], link)

    slopes = gradient(centre.gradients, field(0, 1))
    slip = (slopes[:, :, 0, 1:] - slopes[:, :, 1, :1]) / 2 - field(5).mean(axis=0)
    return condensed + energy(centre.areas, slip, DRILLING_SHARE * law[2:, 2:])


def drilling_hourglass(law: np.ndarray) -> np.ndarray:
    """[24, 24], times thickness cubed: holds the drilling rotations near their mean."""
    uneven = (field(5) - field(5).mean(axis=0))[:, 0]
    return DRILLING_SHARE * law[2, 2] / 12 * uneven.T @ uneven
