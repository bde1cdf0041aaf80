"""Start-up, modes, responses, and datasets from Python."""

import runpy
from functools import partial
from pathlib import Path

import numpy as np

from speed.inputs import LABORATORY, ROOT, STEEL, STRUCTURES, finer, tower
from speed.timing import OURS, Feature, Jobs, Work, call, command, vibscan
from vibscan.commands import frf, modes
from vibscan.datasets.catalogue import tank_catalogue
from vibscan.datasets.conditions import Simulation
from vibscan.datasets.simulation import simulate
from vibscan.dynamics.coupled import couple
from vibscan.dynamics.direct import sweep
from vibscan.dynamics.natural import first_frequency
from vibscan.dynamics.solvers import simulator
from vibscan.structures.reading import read_frame
from vibscan.structures.tank import read_tank
from vibscan.structures.tank_model import build_model
from vibscan.values.damage import NOMINAL

TANK, DAMAGE, LINES = read_tank(LABORATORY), "L4T45(30)T135(60)", 1000
FILLS, SCENARIOS, SWEPT = (0.25, 0.5, 0.75, 1), 1280, 2


def dry_tank(scale: int) -> Jobs:
    jobs = vibscan("modes", finer(LABORATORY, scale))
    if scale == 1:  # with the mesh on which the tests find the two within 1 %
        deck = runpy.run_path(str(ROOT / "tests/structures/test_calculix.py"))["deck"]
        Path("tank.inp").write_text(deck(TANK.changed(damage_grid={"levels": 1}), {}))
        jobs["CalculiX"] = command("ccx", "tank")
    return jobs


def frame_function(scale: int) -> Jobs:
    path = tower(3 * scale, 5)
    return {OURS: call(frame_modes, path), "OpenSeesPy": call(opensees_modes, path)}


def frame_modes(path: Path) -> Work:
    modes(STRUCTURES / "portal_frame.yaml")  # loads the libraries
    return partial(modes, path)


def opensees_modes(path: Path) -> Work:
    """With one element a member, and the frame already read."""
    from frames import Peer

    frame = read_frame(path)
    return lambda: Peer(frame, np.inf, 1).hertz(10)


def responses(structure: Path, *state: object, lines: int = LINES) -> Jobs:
    return vibscan("frf", structure, *state, "--lines", lines, "--out", "frf.csv")


def tank_responses(mesh: int, lines: int, damage: str = DAMAGE) -> Jobs:
    state = "--fill", 0.5, "--damage", damage, "--hertz", 80, 260
    return responses(finer(LABORATORY, mesh), *state, lines=lines)


def tank_frf(lines: int) -> Work:
    return partial(frf, LABORATORY, fill=0.5, damage=DAMAGE, hertz=(80, 260), lines=lines)


def band_of(fill: float) -> np.ndarray:
    return first_frequency(TANK, fill) * np.linspace(0.8, 2.5, LINES)


def database(fill: float, _: int) -> Jobs:
    """The peers solve one record, the sweep only a few lines of it."""
    band = band_of(fill)
    return {
        OURS: call(every_scenario, fill, band),
        "direct sweep": call(direct_lines, fill, band, times=SCENARIOS * LINES / SWEPT),
        "Lanczos": call(lanczos_record, fill, band, times=SCENARIOS),
    }


def every_scenario(fill: float, band: np.ndarray) -> Work:
    simulation = Simulation(
        tank=TANK, meshes=[TANK.mesh], shells=[TANK.shell], material=0, solver="reanalysis", seed=0
    )
    return partial(simulate, simulation, tank_catalogue(TANK.damage_grid, (0.3, 0.6)), fill, band)


def direct_lines(fill: float, band: np.ndarray) -> Work:
    model = build_model(TANK, fill)
    system = couple(model, TANK.damage_grid.parse(DAMAGE), NOMINAL)
    hertz = np.linspace(band[0], band[-1], SWEPT + 1)
    lines = sweep(system, model.point_loads() @ TANK.forces, TANK.material.loss_factor, hertz)
    next(lines)  # with the analysis, which all lines share
    return partial(list, lines)


def lanczos_record(fill: float, band: np.ndarray) -> Work:
    return partial(simulator(TANK, fill, band[-1], "direct").modes, TANK.damage_grid.parse(DAMAGE))


FEATURES = [
    Feature("help", "", lambda _: vibscan("--help"), 0.3, grows=False),
    Feature("modes-dry-tank", "5760 elements", dry_tank, 2),
    Feature(
        "modes-steel-tank",
        "8064 elements, sloshing, point masses",
        lambda scale: vibscan("modes", finer(STEEL, scale), "--fill", 0.9),
        2,
    ),
    Feature("modes-frame", "288 members", lambda scale: vibscan("modes", tower(3 * scale, 5)), 2),
    Feature("modes-function", "288 members", frame_function),
    Feature("frf-intact-mesh", "5760 elements", lambda n: tank_responses(n, LINES, "intact")),
    # Factoring a mesh of n nodes on a surface takes n^1.5, whatever their order.
    Feature(
        "frf-damaged-mesh", "5760 elements", lambda n: tank_responses(n, LINES), most_growth=10**1.5
    ),
    Feature("frf-tank-lines", "1000 lines", lambda scale: tank_responses(1, scale * LINES)),
    Feature("frf-function", "1000 lines", lambda scale: {OURS: call(tank_frf, scale * LINES)}),
    Feature(
        "frf-frame", "288 members", lambda scale: responses(tower(3 * scale, 5), "--hertz", 0.1, 5)
    ),
    *(
        Feature(f"database-{fill}", "1280 scenarios", partial(database, fill), grows=False)
        for fill in FILLS
    ),
]
