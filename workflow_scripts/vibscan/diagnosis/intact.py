"""The intact tank's low modes: the coordinates in which every state is described."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vibscan.dynamics.cyclic import Cyclic
from vibscan.structures.tank_model import TankModel
from vibscan.structures.waves import waves


@dataclass(frozen=True, eq=False)
class IntactModes:
    """Arrays [mode], by wave and then by order. The two halves of a double mode are two modes.

    They are the bare wall's. If it carries masses, a residual vector for each point follows, with
    a negative order: a mass feels the wall's local flexibility.
    """

    squares: np.ndarray  # f², Hz²
    shapes: np.ndarray  # [point, mode], of unit modal mass
    harmonics: np.ndarray
    orders: np.ndarray  # the place among the modes of its harmonic
    liquid_share: np.ndarray  # of the modal mass
    fill_slopes: np.ndarray  # [2, mode]: of log f² and of the shape's log amplitude, by the fill
    fill_shapes: np.ndarray  # [point, mode]: the rest of the shapes' slope by the fill
    masses: np.ndarray  # [point], kg
    fill: float
    # [patch, mode + point, mode]: the slope of `state` by each patch's loss, where it is needed.
    thinning: np.ndarray

    @cached_property
    def state(self) -> np.ndarray:
        """The flexibility in 1/Hz² for unit mass, over the shapes."""
        return np.vstack([np.diag(1 / self.squares), self.shapes])

    @property
    def loading(self) -> np.ndarray:
        """[point, mode]: the share of the modal mass that the point's own adds."""
        return self.masses[:, None] * np.square(self.shapes) * (self.orders >= 0)

    def slightly_thinned(
        self, groups: Sequence[int], losses: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The state to first order in the losses, and its slope by each."""
        slopes = self.thinning[list(groups)]
        return self.state + np.tensordot(losses, slopes, 1), slopes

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
    fill: float

    def below(self, hertz: float) -> tuple[np.ndarray, ...]:
        """The wave and the order of each mode."""
        return np.nonzero(self.cyclic.squares[self.cyclic.harmonic_of] < (2 * np.pi * hertz) ** 2)

    def profiles(self, harmonics: np.ndarray, orders: np.ndarray) -> np.ndarray:
        """The radial motion at the points' heights: [point, mode]."""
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
    # Near a node of a mode, its log amplitude has no useful slope.
    slopes, around = np.clip(slopes, -15, 15), waves(model.wall.around, model.point_angles)[0]
    profiles, *sides = (each.profiles(harmonics, orders) for each in (here, lower, upper))
    below, above = (side * np.sign((side * profiles).sum(axis=0)) for side in sides)
    largest = 15 * np.abs(profiles).max(axis=0)
    rest = np.clip((above - below) / step - slopes[1] * profiles, -largest, largest)
    modes = IntactModes(
        squares=cyclic.squares[harmonics, orders] / (2 * np.pi) ** 2,
        shapes=profiles * around[:, wave],
        harmonics=harmonics,
        orders=orders,
        liquid_share=share[harmonics, orders],
        fill_slopes=slopes,
        fill_shapes=rest * around[:, wave],
        masses=model.tank.masses,
        fill=here.fill,
        thinning=np.zeros((0, 0, 0)),
    )
    modes = _with_residuals(modes, here) if modes.masses.any() else modes
    return replace(modes, thinning=np.zeros((0, *modes.state.shape), np.float32))


def _with_residuals(modes: IntactModes, here: Spectrum) -> IntactModes:
    """One vector a point, all of the frequency that gives the rest's inertia at the points."""
    cyclic, weights, count = here.cyclic, here.model.point_weights, len(modes.shapes)
    forces = np.zeros((*cyclic.shapes.shape[:2], count))
    forces[:, : weights.shape[1]] = weights.T
    static = cyclic.solve(forces)
    around = waves(here.model.wall.around, here.model.point_angles)[0].T
    squares, moments = (2 * np.pi) ** 2 * modes.squares, []
    for power, loads in enumerate([forces, cyclic.apply("mass", static)], start=1):
        whole = np.einsum("wpq,wp,wq->pq", (static.mT @ loads)[cyclic.harmonic_of], around, around)
        moments.append(whole - modes.shapes / squares**power @ modes.shapes.T)
    square = np.trace(moments[0]) / np.trace(moments[1])
    sizes, turn = np.linalg.eigh(square * moments[0])

    def longer(values: np.ndarray, more: np.ndarray | float = 0) -> np.ndarray:
        return np.concatenate([values, np.broadcast_to(more, (*values.shape[:-1], count))], -1)

    return replace(
        modes,
        squares=longer(modes.squares, square / (2 * np.pi) ** 2),
        shapes=longer(modes.shapes, turn * np.sqrt(sizes.clip(0)) @ turn.T),
        harmonics=longer(modes.harmonics),
        orders=longer(modes.orders, -1 - np.arange(count)),
        liquid_share=longer(modes.liquid_share),
        fill_slopes=longer(modes.fill_slopes),
        fill_shapes=longer(modes.fill_shapes),
    )


def with_thinning(modes: IntactModes, here: Spectrum, hertz: float) -> IntactModes:
    """By perturbation of the modes up to `hertz`, which a scatter of a few percent allows."""
    cyclic, wall, grid = here.cyclic, here.model.wall, here.model.tank.damage_grid
    wave, orders = here.below(hertz)
    dofs, count = tuple(range(wall.meridian_size)), len(wave)
    profiles = cyclic.shapes[cyclic.harmonic_of[wave], : wall.meridian_size, orders].T
    motion = cyclic.waves(np.arange(wall.around), dofs)[:, :, wave].swapaxes(0, 1) * profiles
    motion = np.vstack([motion.reshape(-1, count), np.zeros(count)])  # the last for HELD
    rates = (np.array(wall.elements(1e-4)) - np.array(wall.elements(-1e-4))) / 2e-4
    inverse, patches = 1 / modes.squares[:count], grid.levels * grid.sectors
    thinning = np.zeros((grid.levels, grid.sectors, *modes.state.shape), np.float32)
    for level, slopes in enumerate(thinning, start=1):
        rows = np.flatnonzero(wall.level == level)
        moved = motion[wall.dofs(np.arange(wall.around)[:, None], rows)]
        forces = (rates[:, None, rows] @ moved).reshape(2, grid.sectors, -1, count)
        stiffness, mass = moved.reshape(grid.sectors, -1, count).mT @ forces
        flexibility = -np.outer(inverse, inverse) * stiffness / (2 * np.pi) ** 2
        slopes[:, :count, :count] = flexibility + mass * (inverse + inverse[:, None]) / 2
        slopes[:, len(modes.squares) :, :count] = -modes.shapes[:, :count] @ mass / 2
    return replace(modes, thinning=thinning.reshape(patches, *modes.state.shape))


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
