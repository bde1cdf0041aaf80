"""The little that the figures need from the solver."""

from collections.abc import Sequence

import numpy as np

from vibscan.dynamics.harmonics import Harmonics
from vibscan.dynamics.simulator import Solver
from vibscan.dynamics.solvers import simulator
from vibscan.reporting.figures.examples import Example
from vibscan.structures.damage_grid import DamageGrid
from vibscan.structures.tank import Tank
from vibscan.structures.tank_model import TankModel, build_model
from vibscan.values.damage import INTACT, Damage

AXIAL_ORDERS = 2


def example_damage(grid: DamageGrid, losses: Sequence[float]) -> Damage:
    """The paper's L4T45(30)T135(60), or the nearest that this grid and these losses allow."""
    level = max(round(0.4 * grid.levels), 1)
    first, second = grid.group(level, 1), grid.group(level, min(3, grid.sectors))
    return Damage.of({first: min(losses), second: max(losses)})


def solve_example(
    tank: Tank,
    fills: Sequence[float],
    fill: float,
    losses: Sequence[float],
    solver: Solver,
    hertz: np.ndarray,
) -> Example:
    """Natural frequencies when dry and at `fills`; responses at `fill`, whose band is `hertz`."""
    models = {each: build_model(tank, each) for each in sorted({0.0, *fills, fill})}
    damage = example_damage(tank.damage_grid, losses)
    simulated = simulator(tank, fill, hertz.max(), solver)
    intact, damaged = (
        simulated.frf(hertz, state).values.reshape(len(hertz), -1, len(tank.sensors))
        for state in (INTACT, damage)
    )
    radii, heights = _liquid_nodes(models[fill], fill)
    return Example(
        fills=np.array(list(models)),
        natural_hertz=np.array([_natural_hertz(model, hertz.max()) for model in models.values()]),
        fill=fill,
        around=models[fill].wall.around,
        rings=models[fill].wall.rings,
        liquid_radii=radii,
        liquid_heights=heights,
        damage=tank.damage_grid.label(damage),
        hertz=hertz,
        intact=intact,
        damaged=damaged,
    )


def _natural_hertz(model: TankModel, max_hertz: float) -> np.ndarray:
    harmonics = Harmonics(model, max_hertz)
    squares = [harmonics.pencil(n).modes(AXIAL_ORDERS)[0] for n in range(1, harmonics.count)]
    return np.sqrt(squares) / (2 * np.pi)


def _liquid_nodes(model: TankModel, fill: float) -> tuple[np.ndarray, np.ndarray]:
    if not model.liquid:
        return np.empty(0), np.empty(0)
    # The model keeps only its matrices. Between radii a and b, ∫ N₁ N₂ r dr = (b² − a²) / 12.
    radii = np.sqrt(12 * np.append(0, model.liquid.radial_mass.diagonal(1).cumsum()))
    return radii, np.linspace(0, fill * model.tank.height, len(model.liquid.axial_mass) + 1)
