"""The intact tank's low modes: the coordinates in which every state is described."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vibscan.dynamics.cyclic import Cyclic
from vibscan.structures.tank_model import TankModel
from vibscan.structures.waves import waves


@dataclass(frozen=True, eq=False)
class IntactModes:
    """Arrays [mode], by wave and then by order. The two halves of a double mode are two modes."""

    squares: np.ndarray  # f², Hz²
    shapes: np.ndarray  # [sensor, mode], of unit modal mass
    harmonics: np.ndarray
    orders: np.ndarray  # the place among the modes of its harmonic
    liquid_share: np.ndarray  # of the modal mass
    fill_slopes: np.ndarray  # [2, mode]: of log f² and of the shape's log amplitude, by the fill

    @cached_property
    def quarter_turn(self) -> np.ndarray:
        """`shapes @ quarter_turn` are the shapes a quarter of each one's wave further round."""
        alike = (self.harmonics == self.harmonics[:, None]) & (self.orders == self.orders[:, None])
        return np.triu(alike, 1) * 1.0 - np.tril(alike, -1)


@dataclass(frozen=True, eq=False)
class Spectrum:
    """Every harmonic's modes at one fill."""

    model: TankModel
    cyclic: Cyclic

    def below(self, hertz: float) -> tuple[np.ndarray, ...]:
        """The wave and the order of each mode."""
        return np.nonzero(self.cyclic.squares[self.cyclic.harmonic_of] < (2 * np.pi * hertz) ** 2)

    def profiles(self, harmonics: np.ndarray, orders: np.ndarray) -> np.ndarray:
        """The radial motion at the sensors' heights: [sensor, mode]."""
        weights = self.model.point_weights
        return weights @ self.cyclic.shapes[harmonics, : weights.shape[1], orders].T

    def logs(self, harmonics: np.ndarray, orders: np.ndarray) -> np.ndarray:
        size = np.linalg.norm(self.profiles(harmonics, orders), axis=0)
        return np.log([self.cyclic.squares[harmonics, orders], size + 1e-6 * size.max()])


def intact_modes(
    here: Spectrum, hertz: float, lower: Spectrum, upper: Spectrum, step: float
) -> IntactModes:
    """The modes up to `hertz`. The fills of `lower` and `upper` lie `step` apart."""
    cyclic, model = here.cyclic, here.model
    wave, orders = here.below(hertz)
    harmonics = cyclic.harmonic_of[wave]
    low = cyclic.shapes[:, :, : orders.max() + 1]
    share = (low * cyclic.apply("liquid_mass", low)).sum(axis=1)
    slopes = (upper.logs(harmonics, orders) - lower.logs(harmonics, orders)) / step
    return IntactModes(
        squares=cyclic.squares[harmonics, orders] / (2 * np.pi) ** 2,
        shapes=here.profiles(harmonics, orders)
        * waves(model.wall.around, model.point_angles)[0][:, wave],
        harmonics=harmonics,
        orders=orders,
        liquid_share=share[harmonics, orders],
        # Near a node of a mode, its log amplitude has no useful slope.
        fill_slopes=np.clip(slopes, -15, 15),
    )


def symmetry_maps(here: Spectrum, hertz: float) -> np.ndarray:
    """T[map, i, j], where mode i at the map's image of a point is Σ T·(mode j at the point)."""
    cyclic, wall = here.cyclic, here.model.wall
    wave, orders = here.below(hertz)
    harmonics, sectors = cyclic.harmonic_of[wave], here.model.tank.damage_grid.sectors
    angles = 2 * np.pi * np.arange(wall.around) / wall.around
    turns = 2 * np.pi * np.arange(sectors)[:, None] / sectors
    plain = waves(wall.around, angles)[0][:, wave]
    alike = (harmonics == harmonics[:, None]) & (orders == orders[:, None])
    images = np.vstack([turns + angles, turns - angles])
    maps = np.array([waves(wall.around, each)[0][:, wave].T @ plain * alike for each in images])
    # A mirror also reverses a mode of torsion.
    radial = cyclic.shapes[harmonics, : wall.meridian_size, orders][:, wall.directions == 0]
    torsion = (harmonics == 0) & (np.abs(radial).max(axis=1) < 1e-6 * np.abs(radial).max())
    maps[sectors:, torsion] *= -1
    return maps
