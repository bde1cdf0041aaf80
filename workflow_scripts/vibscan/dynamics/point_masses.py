"""The masses of sensors and shakers. They move radially with the wall, and spoil its symmetry.

So they are added last, to a solution of the bare tank that is known at their points.
"""

import numpy as np
from scipy import linalg


def loaded_modes(
    squares: np.ndarray, shapes: np.ndarray, masses: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """ω², and each mode in the bare ones [bare mode, mode], for `shapes[bare mode, point]`.

    The bare modes must include the points' residual vectors.
    """
    weighted = shapes * np.sqrt(masses / squares[:, None])
    inverse, turn = linalg.eigh(np.diag(1 / squares) + weighted @ weighted.T, driver="evd")
    loaded = 1 / np.maximum(inverse[::-1], 1e-14 * inverse[-1])
    return loaded, turn[:, ::-1] * np.sqrt(loaded / squares[:, None])


def loaded_receptances(bare: np.ndarray, hertz: np.ndarray, masses: np.ndarray) -> np.ndarray:
    """[line, point, point], from the bare tank's receptances between all the points."""
    inertia = np.square(2 * np.pi * hertz)[:, None, None] * bare * masses
    return np.linalg.solve(np.eye(len(masses)) - inertia, bare)
