"""Gravity on the liquid's free surface, as springs and masses that the wall carries.

The liquid's own model lets the surface rise freely. Each sloshing mode of the rigid tank,
Jₙ(kr)·cosh(kz)·cos(nθ) with Jₙ′(kR) = 0, then rises in proportion to b·u, and its weight adds the
dynamic stiffness b·bᵀ·ω²/(ω² − ωₛ²), where ωₛ² = g·k·tanh(kh). The long waves keep that form. The
countless short ones would crowd the band with modes that the wall hardly feels, so they keep only
its limit for high frequencies, b·bᵀ.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import linalg, sparse

from vibscan.fem.line import integrate
from vibscan.structures.wall import GRAVITY, Wall
from vibscan.structures.waves import wave_harmonics, waves

LONG = 8  # the k·R under which every wave is long
LONG_HARMONICS = 32  # up to this one, each harmonic's first wave is long too
MOST_LONG = 2  # in one harmonic, by those two rules
ORDERS = 40  # waves of each harmonic
SPRINGS = 2  # of each harmonic, which stand for all its short waves
# Under this fill the wall does not feel the surface, whose slow modes would spoil the conditioning.
SHALLOW = 0.01


@dataclass(frozen=True, eq=False)
class Surface:
    """Each b is a row [harmonic, row, dof of a meridian], in √(N/m)."""

    around: int
    long: np.ndarray
    squares: np.ndarray  # [harmonic, row], ωₛ² of the long waves; infinite where a row is empty
    short: np.ndarray

    @property
    def counts(self) -> np.ndarray:
        """The sloshing modes of each harmonic, which are its lowest."""
        return np.isfinite(self.squares).sum(axis=1)

    def matrices(self) -> tuple[sparse.csr_array, np.ndarray, sparse.csr_array]:
        """`long`, `squares` and `short` of all waves around, as rows on the whole wall's dofs."""
        harmonics = wave_harmonics(self.around)
        around = waves(self.around, 2 * np.pi * np.arange(self.around) / self.around)[0].T
        long, short = (
            sparse.vstack(list(map(sparse.kron, around[:, None], rows[harmonics])), "csr")
            if rows.size
            else sparse.csr_array((0, self.around * rows.shape[2]))
            for rows in (self.long, self.short)
        )
        squares = self.squares[harmonics].ravel()
        return long[np.isfinite(squares)], squares[np.isfinite(squares)], short


def build_surface(wall: Wall, fill: float) -> Surface | None:
    """None if the surface has no weight."""
    tank, depth = wall.tank, fill * wall.tank.height
    if not tank.sloshing or fill < SHALLOW:
        return None
    harmonics = np.arange(wall.around // 2 + 1)[:, None]
    roots = np.array([_roots(harmonic) for harmonic in range(len(harmonics))])
    k = roots / tank.radius
    # cosh(kz)/cosh(kh), sampled ever more finely toward the surface.
    below = np.append(np.geomspace(depth, min(0.05 / k.max(), 0.01 * depth), 120), 0)
    decay = np.exp(-k[..., None] * below) + np.exp(-k[..., None] * (2 * depth - below))
    work = decay / (1 + np.exp(-2 * k[..., None] * depth)) @ integrate(depth - below, wall.rings)
    norms = 1 - np.square(harmonics / np.maximum(roots, 1))
    weight = tank.liquid.density * GRAVITY * 4 * np.pi / wall.around
    rows = np.sqrt(weight / norms)[..., None] * work

    first = (np.arange(ORDERS) == 0) & (harmonics <= LONG_HARMONICS)
    # The even rise of the whole surface, k = 0, cannot slosh. It is a spring at any frequency.
    long = ((roots < LONG) | first) & (roots > 0) & (tank.sloshing is True)
    _, sizes, shapes = np.linalg.svd(rows * ~long[..., None], full_matrices=False)
    short = (sizes[..., None] * shapes)[:, :SPRINGS]
    squares = np.where(long, GRAVITY * k * np.tanh(k * depth), np.inf)
    kept = np.s_[:, : MOST_LONG if long.any() else 0]
    return Surface(
        around=wall.around,
        long=wall.radial(_trimmed(rows * long[..., None])[kept]),
        squares=squares[kept],
        short=wall.radial(_trimmed(short)),
    )


@cache
def _roots(harmonic: int) -> np.ndarray:
    """The zeros of Jₙ′, ascending, but for that of J₀′ at 0, which comes last.

    Bessel's recurrence between orders two apart is a tridiagonal eigenproblem for 4/x² (Ikebe's
    method). That is five times as quick as `scipy.special.jnp_zeros`.
    """
    # It starts where Jₙ₋₁ = Jₙ₊₁, or J₁ = 0, and ends at an order past the last zero.
    orders = (harmonic or 2) + 1 + 2.0 * np.arange(2 * ORDERS + 12 * np.cbrt(harmonic))
    diagonal = 2 / (orders**2 - 1)
    diagonal[0] += harmonic and 1 / (harmonic * (harmonic + 1))
    beside = 1 / ((orders[1:] - 1) * np.sqrt(orders[1:] * orders[:-1]))
    roots = 2 / np.sqrt(linalg.eigvalsh_tridiagonal(diagonal, beside)[::-1][:ORDERS])
    return roots if harmonic else np.append(roots[:-1], 0)


def _trimmed(rows: np.ndarray) -> np.ndarray:
    """Without the depths that a harmonic's waves do not reach, so that matrices stay sparse."""
    sizes = np.abs(rows).max(axis=1, keepdims=True)
    return rows * (sizes > 1e-4 * sizes.max(axis=2, keepdims=True))
