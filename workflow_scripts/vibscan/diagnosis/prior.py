"""How far the real tank may be from its model."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy import linalg

from vibscan.diagnosis.intact import IntactModes

LOSS_FACTOR = 0.006  # where the fit starts


class Parts(NamedTuple):
    """The corrections to a model, in their order. Most are the logarithms of factors."""

    squares: np.ndarray  # on each intact mode's f²
    amplitudes: np.ndarray  # and on its shape
    angles: np.ndarray  # each point's error, in radians
    gains: np.ndarray  # of each reference, and then of each sensor
    masses: np.ndarray  # at each point
    flaws: np.ndarray  # the size of each of the wall's
    damping: np.ndarray  # the loss factor's level, and its slope over frequency
    fill: np.ndarray  # which acts only through the others


@dataclass(frozen=True, eq=False)
class Layout:
    """What there is to correct. A flaw is a change of state, as `Library.state` has them."""

    modes: IntactModes
    gains: int
    flaws: np.ndarray  # [flaw, mode + point, mode]

    @cached_property
    def sizes(self) -> dict[str, int]:
        points, modes = self.modes.shapes.shape
        counts = modes, modes, points, self.gains, points, len(self.flaws), 2, 1
        return dict(zip(Parts._fields, counts, strict=True))

    @cached_property
    def _spans(self) -> list[slice]:
        ends = np.cumsum(list(self.sizes.values())).tolist()
        return list(map(slice, [0, *ends], ends))

    def parts(self, corrections: np.ndarray) -> Parts:
        """Views of `corrections[correction, ...]`."""
        return Parts(*(corrections[span] for span in self._spans))

    def columns(self, **parts: np.ndarray | float) -> np.ndarray:
        """Nuisances that move the named corrections by these amounts, [correction, nuisance]."""
        width = max(np.shape(part)[1] if np.ndim(part) == 2 else 1 for part in parts.values())
        sizes = self.sizes.items()
        return np.vstack([np.broadcast_to(parts.get(k, 0.0), (n, width)) for k, n in sizes])

    @cached_property
    def flaw_sizes(self) -> np.ndarray:
        """The norm of each flaw's effect on the log f²."""
        hertz = np.sqrt(self.modes.squares)
        return np.linalg.norm(self.flaws[:, : len(hertz)] * np.outer(hertz, hertz), axis=(1, 2))


@dataclass(frozen=True, eq=False)
class Prior:
    """The corrections are `mean + factor @ nuisances`, with the weightiest nuisances first."""

    mean: np.ndarray
    factor: np.ndarray
    layout: Layout
    turn: np.ndarray  # [column of the factor that was given, nuisance]

    @classmethod
    def of(cls, shift: np.ndarray, factor: np.ndarray, layout: Layout) -> Self:
        """From the mean corrections to the described tank, and any factor of their covariance."""
        # A resonance feels a shift far more than a change in its height or its width.
        loading = 10 * layout.modes.loading.max(axis=1)
        weights = layout.columns(
            squares=10,
            amplitudes=1,
            angles=1 + 3 * layout.modes.harmonics.max() * loading[:, None],
            gains=0.3,
            masses=loading[:, None],
            flaws=10 * layout.flaw_sizes[:, None],
            damping=0.3,
            fill=1e-3,
        )
        _, sizes, turn = linalg.svd(weights * factor, full_matrices=False)
        mean = shift + layout.columns(damping=np.array([[np.log(LOSS_FACTOR)], [0]]))[:, 0]
        return cls(mean, factor @ turn[sizes > 1e-4].T, layout, turn[sizes > 1e-4].T)

    @property
    def modes(self) -> IntactModes:
        return self.layout.modes

    @cached_property
    def flaw_slopes(self) -> np.ndarray:
        """The change of state by each nuisance, through the flaws."""
        sizes = self.layout.parts(self.factor).flaws.T.astype(np.float32)
        return np.tensordot(sizes, self.layout.flaws, 1)

    def corrections(self, nuisances: np.ndarray) -> np.ndarray:
        """Any nuisances that are missing at the end are zero."""
        return np.clip(self.mean + self.factor[:, : len(nuisances)] @ nuisances, -9, 3)

    def parts(self, nuisances: np.ndarray) -> Parts:
        return self.layout.parts(self.corrections(nuisances))

    def nearest(self, corrections: np.ndarray) -> np.ndarray:
        """Likely nuisances that come close to these corrections."""
        gram = self.factor.T @ self.factor + 1e-7 * np.eye(self.factor.shape[1])
        return np.linalg.solve(gram, self.factor.T @ (corrections - self.mean))
