"""The intact tank, split by a Fourier transform around it into one small problem a harmonic.

The liquid is condensed onto the wall. Each of its acoustic modes acts as a mass on a spring, so
the pencil stays real, symmetric and linear in ω². The modes near the band keep a dof each. The
rest share one dof an axial order, which is exact to second order in ω²/μ.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from vibscan.structures.liquid import LiquidModel
from vibscan.structures.tank_model import TankModel
from vibscan.structures.wall import Wall

ODD = np.array([0, 1, 0, 1, 0, 1])  # the directions of a node that a mirror reverses
ACOUSTIC_REACH = 8  # times the band's top


@dataclass(frozen=True, eq=False)
class Pencil:
    """One harmonic, on a meridian's dofs followed by the liquid's springs and its long waves."""

    stiffness: np.ndarray
    mass: np.ndarray
    prestress: np.ndarray  # the parts that scale with the liquid's density
    liquid_mass: np.ndarray
    waves: int  # the last dofs, which are the long waves' or else idle
    sloshing: int  # the lowest modes, which are the surface's

    def may_have_mode_below(self, square: float) -> bool:
        """False if the wall has no ω² under this one. Several times cheaper than `modes`."""
        dynamic = self.stiffness - square * self.mass
        if self.waves:
            # By Haynsworth's rule, each wave that is slower than ω accounts for one mode under it.
            link, own = dynamic[: -self.waves, -self.waves :], dynamic.diagonal()[-self.waves :]
            dynamic = dynamic[: -self.waves, : -self.waves] - link / own @ link.T
        return bool(linalg.lapack.dpotrf(dynamic)[1])

    def modes(self, count: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The wall's lowest ω², ascending, and shapes[dof, mode] of unit modal mass."""
        squares, shapes = self.all_modes(count and count + self.sloshing)
        return squares[self.sloshing :], shapes[:, self.sloshing :]

    def all_modes(self, count: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The same, with the sloshing modes first."""
        # Rotations have no mass. Factored first, they leave a much smaller eigenproblem.
        heavy = self.mass.diagonal() > 0
        order, light = np.argsort(heavy, kind="stable"), np.count_nonzero(~heavy)
        factor = linalg.cholesky(self.stiffness[order].take(order, 1).T, overwrite_a=True)
        standard = linalg.lapack.dsygst(self.mass[heavy][:, heavy], factor[light:, light:])[0]
        # Posed for 1/ω², so that the lowest modes are the most accurate.
        inverse, turn = linalg.eigh(standard, lower=False, driver="evd", check_finite=False)
        count = len(inverse[inverse > 1e-13 * inverse[-1]][:count])
        squares, shapes = 1 / inverse[::-1][:count], np.zeros((len(order), count))
        shapes[light:] = turn[:, ::-1][:, :count] * np.sqrt(squares)
        shapes[order] = linalg.solve_triangular(factor, shapes, check_finite=False)
        return squares, shapes


class Harmonics:
    """The pencils of harmonics 0 to `count` − 1, good up to `max_hertz`."""

    def __init__(self, model: TankModel, max_hertz: float) -> None:
        wall = model.wall
        self.count = wall.around // 2 + 1
        self._wall, self._surface, self._sloshing = wall, model.surface, model.sloshing.tolist()
        self._density = model.tank.liquid.density
        strips = np.array([_halves(wall, part) for part in (*wall.elements(), wall.prestress)])
        self._rows, self._columns = np.nonzero(strips.any(axis=(0, 1)))
        self._strips = strips[:, :, self._rows, self._columns]
        self._acoustics = model.liquid and _Acoustics(model.liquid, self.count, max_hertz)
        self.acoustic_springs = self._acoustics.exact if self._acoustics else 0

    def pencil(self, harmonic: int) -> Pencil:
        acoustics, surface, own = self._acoustics, self._surface, self._wall.meridian_size
        springs = np.arange(own, len(acoustics.moving) if acoustics else own)
        waves = surface.squares.shape[1] if surface else 0
        size, angle = own + len(springs) + waves, 2 * np.pi * harmonic / self._wall.around
        terms = np.zeros((4, size, size))
        terms[:3, self._rows, self._columns] = [1, np.cos(angle), np.sin(angle)] @ self._strips
        stiffness, mass, prestress, liquid_mass = terms
        if acoustics:
            moving = np.ix_(acoustics.moving, acoustics.moving)
            liquid_mass[moving] = self._density * acoustics.mass(harmonic)
            stiffness[springs, springs] = self._density
        if surface:
            # A long wave is a mass 1/ωₛ², whose motion q stretches a unit spring by b·u + q.
            rows = np.vstack([surface.long[harmonic], surface.short[harmonic]])
            stretch = np.eye(len(rows), size, size - waves)
            stretch[:, :own] = rows
            felt = np.flatnonzero(stretch.any(axis=0))
            prestress[np.ix_(felt, felt)] += stretch[:, felt].T @ stretch[:, felt]
            liquid_mass[size - waves :, size - waves :] = np.diag(1 / surface.squares[harmonic])
        stiffness += prestress
        mass += liquid_mass
        return Pencil(stiffness, mass, prestress, liquid_mass, waves, self._sloshing[harmonic])


def _halves(wall: Wall, matrices: np.ndarray) -> np.ndarray:
    """The terms in 1, cos nα and sin nα of a wall matrix's transform, α being an element's angle.

    Odd dofs are taken a quarter wave ahead, which makes the Hermitian transform real.
    """
    size = wall.meridian_size
    strip, odd = wall.strip(matrices).toarray(), ODD[wall.directions]
    lead = odd[:, None] - odd
    within, across = strip[:size, :size] + strip[size:, size:], strip[:size, size:]
    alike = lead == 0
    return np.array([within * alike, (across + across.T) * alike, (across - across.T) * lead])


class _Acoustics:
    """The liquid's mass on the `moving` dofs for unit density, with springs of unit stiffness."""

    def __init__(self, liquid: LiquidModel, count: int, max_hertz: float) -> None:
        self._squares, self._amplitudes, profiles = liquid.acoustic_modes(np.arange(count))
        wet = profiles.any(axis=0)
        self._profiles = profiles[:, wet]
        near = self._squares < (2 * np.pi * ACOUSTIC_REACH * max_hertz) ** 2
        self.exact = near.sum(axis=(1, 2)).max()  # equal in all harmonics, so that they stack
        self.moving = np.append(wet, np.ones(len(profiles) + self.exact, dtype=bool))

    def mass(self, harmonic: int) -> np.ndarray:
        squares, amplitudes = self._squares[harmonic], self._amplitudes[harmonic]
        orders = squares.shape[1]
        exact = np.argsort(squares, axis=None, kind="stable")[: self.exact]
        shared = amplitudes / squares
        shared.flat[exact] = 0
        shared /= np.maximum(np.linalg.norm(shared, axis=0), np.finfo(float).tiny)
        # Each acoustic mode's motion, from the wall's dofs and from the springs' extensions.
        own = np.zeros((squares.size, len(exact)))
        own[exact, np.arange(len(exact))] = 1
        carried = (amplitudes[:, :, None] * self._profiles).reshape(squares.size, -1)
        pooled = (shared[:, :, None] * np.eye(orders)).reshape(squares.size, -1)
        motion = np.hstack([carried, pooled, own])
        return motion.T @ (motion / squares.reshape(-1, 1))
