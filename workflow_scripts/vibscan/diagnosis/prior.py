"""How far the real tank may be from its model.

The corrections are logs of factors: on each intact mode's f², and on its amplitude. Then come each
sensor's error of angle in radians, each point's log gain, and the log loss factor, as a level and
a slope over frequency.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg

from vibscan.diagnosis.intact import IntactModes

LOSS_FACTOR = 0.006  # where the fit starts


@dataclass(frozen=True, eq=False)
class Prior:
    """The corrections are `mean + factor @ nuisances`, with the weightiest nuisances first.

    A last correction, the fill's, acts only through the others.
    """

    mean: np.ndarray
    factor: np.ndarray
    modes: IntactModes

    @classmethod
    def of(cls, mean: np.ndarray, factor: np.ndarray, modes: IntactModes) -> Self:
        # A resonance feels a shift far more than a change in its height or its width.
        weights = np.where(np.arange(len(mean)) < len(modes.squares), 10, 1.0)
        weights[-3:] = 0.3, 0.3, 1e-3
        _, sizes, turn = linalg.svd(weights[:, None] * factor, full_matrices=False)
        return cls(mean, factor @ turn[sizes > 1e-4].T, modes)

    def corrections(self, nuisances: np.ndarray) -> np.ndarray:
        """Any nuisances that are missing at the end are zero."""
        return np.clip(self.mean + self.factor[:, : len(nuisances)] @ nuisances, -9, 3)

    def nearest(self, corrections: np.ndarray) -> np.ndarray:
        """Likely nuisances that come close to these corrections."""
        gram = self.factor.T @ self.factor + 1e-7 * np.eye(self.factor.shape[1])
        return np.linalg.solve(gram, self.factor.T @ (corrections - self.mean))


def _columns(modes: IntactModes, points: int, **parts: np.ndarray | float) -> np.ndarray:
    """Nuisances that move the named corrections by these amounts, [correction, nuisance]."""
    count = len(modes.squares)
    sizes = {"squares": count, "amplitudes": count, "angles": len(modes.shapes)}
    sizes |= {"gains": points, "damping": 2, "fill": 1}
    width = max(np.shape(part)[1] if np.ndim(part) == 2 else 1 for part in parts.values())
    return np.vstack([np.broadcast_to(parts.get(k, 0.0), (n, width)) for k, n in sizes.items()])


def _fill(modes: IntactModes, points: int, spread: float) -> np.ndarray:
    squares, amplitudes = spread * modes.fill_slopes[:, :, None]
    return _columns(modes, points, squares=squares, amplitudes=amplitudes, fill=spread)


def uncalibrated(modes: IntactModes, points: int, fill_spread: float, looseness: float) -> Prior:
    """What is known of a tank from its drawing: material and mesh, each off by some percent.

    `looseness` scales the errors that follow no trend over the modes.
    """
    harmonics, orders, liquid = modes.harmonics, modes.orders, modes.liquid_share
    logs = np.log(modes.squares / modes.squares.min())
    waviness = np.square(harmonics / max(harmonics[modes.squares.argmin()], 3) / 2)
    trends = [
        0.08 + 0 * logs,
        0.05 * liquid,
        0.04 * waviness,
        0.01 * np.square(waviness),
        0.02 * waviness * liquid,
        0.02 * (logs - 1),
        0.01 * (orders > 0),
    ]
    # The two halves of a double mode move together.
    pair = np.unique([harmonics, orders], axis=1, return_inverse=True)[1]
    own = np.eye(pair.max() + 1)[pair]
    near = np.exp(-np.square((harmonics - harmonics[:, None]) / 6)) * (orders == orders[:, None])
    sizes, smooth = linalg.eigh(near)
    smooth = smooth[:, sizes > 0.05] * np.sqrt(sizes[sizes > 0.05])
    uneven = np.hstack([0.003 * smooth, 0.0006 * own])
    heights = [0.08 + 0 * logs, 0.03 * liquid, 0.02 * waviness]
    factor = [
        _fill(modes, points, fill_spread),
        _columns(modes, points, squares=np.column_stack([*trends, looseness * uneven])),
        _columns(modes, points, amplitudes=np.column_stack([*heights, 0.004 * looseness * own])),
        _columns(modes, points, gains=0.01 * looseness * np.eye(points)),
        _columns(modes, points, angles=0.0008 * looseness**2 * np.eye(len(modes.shapes))),
        _columns(modes, points, damping=np.diag([1.0, 0.5])),
    ]
    mean = _columns(modes, points, damping=np.array([[np.log(LOSS_FACTOR)], [0]]))[:, 0]
    return Prior.of(mean, np.hstack(factor), modes)


def drifted(calibration: Prior, modes: IntactModes, points: int) -> Prior:
    """A calibration, widened by what changes from day to day without any damage."""
    liquid = modes.liquid_share[:, None]
    factor = [
        calibration.factor,
        _fill(modes, points, 0.01),
        _columns(modes, points, squares=np.hstack([0.03 + 0 * liquid, 0.002 * liquid])),
        _columns(modes, points, amplitudes=0.02),
        _columns(modes, points, gains=0.03 * np.eye(points)),
        _columns(modes, points, damping=np.diag([0.3, 0.2])),
    ]
    return Prior.of(calibration.mean, np.hstack(factor), modes)
