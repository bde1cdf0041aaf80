"""The simulation of a library."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
from scipy import linalg
from tqdm import tqdm

from vibscan.diagnosis.intact import (
    IntactModes,
    Spectrum,
    intact_modes,
    symmetry_maps,
    with_thinning,
)
from vibscan.diagnosis.library import PAIR_LOSSES, SINGLE_LOSSES, Library, pair_nodes
from vibscan.diagnosis.meshes import affordable
from vibscan.dynamics.cyclic import Cyclic
from vibscan.dynamics.reanalysis import Reanalysis
from vibscan.dynamics.refinement import START, Refined
from vibscan.structures.tank import Tank
from vibscan.structures.tank_model import build_model
from vibscan.values.damage import NOMINAL, Damage
from vibscan.values.errors import InputError

REACH = 1.4  # times the band's top: the intact modes that describe a state
MAX_MODES = 80  # in the band
TOLERANCE = 0.005  # of a tabulated state's frequencies
ROUGHNESS = 0.05  # still far more accurate than that, and a deep loss in thin steel converges
FILL_STEP = 0.01
MAX_IMAGES = 1000
MAX_PATCHES = 600


def spectrum_of(tank: Tank, fill: float, max_hertz: float) -> Spectrum:
    model = build_model(tank, fill)
    return Spectrum(model, Cyclic(model, max_hertz), fill)


def survey(tank: Tank, fill: float, max_hertz: float) -> tuple[float, IntactModes]:
    """The band's top, lowered if it holds too many modes, and the intact modes of its library."""
    tank = affordable(tank)
    here = spectrum_of(tank, fill, max_hertz)
    squares = np.sort(here.cyclic.squares[here.cyclic.harmonic_of], axis=None)[: MAX_MODES + 1]
    if (top := float(f"{np.sqrt(squares[-1]) / (2 * np.pi):.3g}")) < max_hertz:
        return top, _intact(tank, spectrum_of(tank, fill, top), fill, top)
    if squares[0] > (2 * np.pi * max_hertz) ** 2:
        raise InputError(
            f"band: the record ends below the tank's first mode at this fill, "
            f"{np.sqrt(squares[0]) / (2 * np.pi):.4g} Hz; check the fill and the band"
        )
    return max_hertz, _intact(tank, here, fill, max_hertz)


def _intact(tank: Tank, here: Spectrum, fill: float, max_hertz: float) -> IntactModes:
    low, high = max(fill - FILL_STEP, 0), min(fill + FILL_STEP, 1)
    lower, upper = (spectrum_of(tank, each, max_hertz) for each in (low, high))
    modes = intact_modes(here, REACH * max_hertz, lower, upper, high - low)
    return with_thinning(modes, here, REACH * max_hertz)


def tabulate(tank: Tank, fill: float, max_hertz: float, threads: int = 1) -> Library:
    """Solve each patch at several losses, and each pair in a level or a sector, but for twins."""
    grid = tank.damage_grid
    if grid.levels * grid.sectors > MAX_PATCHES:
        raise InputError(f"damage_grid: a diagnosis takes up to {MAX_PATCHES} patches; use fewer")
    if 2 * grid.sectors * len(tank.points) > MAX_IMAGES:
        raise InputError(f"sensors: a diagnosis takes {MAX_IMAGES // 2} points times sectors")
    tank = affordable(tank)
    solve = _Condenser(tank, fill, max_hertz)
    # A large patch has modes of its own, which only the intact modes of a wider band can describe.
    while solve.kept.sum() < MAX_MODES and solve.error(max_hertz) > TOLERANCE:
        solve = _Condenser(tank, fill, 1.2 * solve.max_hertz)
    here, max_hertz = solve.here, solve.max_hertz
    intact = _intact(tank, here, fill, max_hertz)

    base, nodes = solve({}), len(PAIR_LOSSES)
    singles = np.zeros((grid.levels, len(SINGLE_LOSSES), *base.shape))
    pairs = np.zeros((grid.levels, grid.sectors // 2, nodes, nodes, *base.shape))
    levels = [(upper, lower) for upper in range(grid.levels) for lower in range(upper)]
    stacked = np.zeros((len(levels), *base.shape), np.float32)
    maps = symmetry_maps(here, REACH * max_hertz)
    local = np.zeros((*singles.shape[:2], len(base) - base.shape[1]))
    library = Library(
        grid, max_hertz, intact, maps, solve.solver.images, singles, pairs, stacked, local
    )
    firm = solve.local({}, base)

    def fill_in(level: int) -> None:
        first = level * grid.sectors
        for row, loss in enumerate(SINGLE_LOSSES):
            state = solve({first: loss})
            singles[level, row] = state - base
            local[level, row] = solve.local({first: loss}, state) / firm - 1
        alone = singles[level, [SINGLE_LOSSES.index(loss) for loss in PAIR_LOSSES]]
        for offset, i, j in pair_nodes(grid.sectors):
            both = solve({first: PAIR_LOSSES[i], first + offset: PAIR_LOSSES[j]}) - base
            between = both - alone[i] - library.turned(alone[j], offset)
            pairs[level, offset - 1, j, i] = library.turned(between, offset, mirror=True)
            pairs[level, offset - 1, i, j] = between

    def stack(upper: int, lower: int) -> np.ndarray:
        loss = PAIR_LOSSES[-1]
        both = solve({upper * grid.sectors: loss, lower * grid.sectors: loss}) - base
        return both - singles[[upper, lower], SINGLE_LOSSES.index(loss)].sum(axis=0)

    with ThreadPoolExecutor(threads) as pool:
        done = pool.map(fill_in, range(grid.levels))
        list(tqdm(done, "Simulating damage", grid.levels, False, unit="level", disable=None))
        for row, between in enumerate(pool.map(lambda pair: stack(*pair), levels)):
            stacked[row] = between
    return replace(library, singles=singles.astype(np.float32), pairs=pairs.astype(np.float32))


class _Condenser:
    """Called with losses by group, it gives that state at all the sensors' images."""

    def __init__(self, tank: Tank, fill: float, max_hertz: float) -> None:
        model = build_model(tank, fill)
        self._grid, self.max_hertz = tank.damage_grid, max_hertz
        self.solver = Reanalysis(model, max_hertz, MAX_IMAGES, ROUGHNESS)
        self.here, cyclic = Spectrum(model, self.solver.cyclic, fill), self.solver.cyclic
        wave, order = self.here.below(np.sqrt(START) * max_hertz)
        edge = (2 * np.pi * REACH * max_hertz) ** 2
        self.kept = cyclic.squares[cyclic.harmonic_of[wave], order] < edge

    def __call__(self, losses: dict[int, float]) -> np.ndarray:
        return _condense(self._solve(losses), self.kept, self.max_hertz)

    def local(self, losses: dict[int, float], state: np.ndarray) -> np.ndarray:
        """The root of the static flexibility that the state leaves out at each image."""
        refined, (flexibility, shapes) = self._solve(losses), np.split(state, [state.shape[1]])
        whole = (2 * np.pi) ** 2 / refined.squares @ np.square(refined.shapes)
        return np.sqrt(
            np.maximum(whole - (shapes @ flexibility * shapes).sum(axis=1), 1e-6 * whole)
        )

    def error(self, hertz: float) -> float:
        """The worst relative error of a frequency under `hertz`, for a deep loss here and there."""
        errors = []
        for level in range(0, self._grid.levels, -(-self._grid.levels // 5)):
            losses = {level * self._grid.sectors: SINGLE_LOSSES[-2]}
            exact = np.sqrt(self._solve(losses).squares[: self.kept.sum()]) / (2 * np.pi)
            found = linalg.eigvalsh(self(losses)[: len(exact)])[::-1] ** -0.5
            errors.append(np.abs(found / exact - 1)[exact < hertz].max(initial=0))
        return max(errors)

    def _solve(self, losses: dict[int, float]) -> Refined:
        damage = Damage.of(losses)
        if (refined := self.solver.solved(damage, NOMINAL)) is None:
            raise InputError(
                f"mesh: {self._grid.label(damage)} does not converge; use a finer mesh"
            )
        return refined


def _condense(refined: Refined, kept: np.ndarray, max_hertz: float) -> np.ndarray:
    """A state with the damaged tank's low modes, which changes smoothly with the losses.

    Each intact mode is expanded in the damaged ones and rid of the high ones among them. Löwdin's
    rule then gives the orthonormal vectors that lie nearest to the results.
    """
    squares = refined.squares / (2 * np.pi) ** 2
    overlaps = refined.overlaps[kept].T.astype(float)
    height = np.minimum(squares / (1.12 * max_hertz) ** 2, 100)
    low = linalg.qr(overlaps / (1 + height[:, None] ** 16), mode="economic")[0]
    vectors = low @ linalg.polar(low.T @ overlaps)[0]
    return np.vstack([vectors.T / squares, refined.shapes.T]) @ vectors
