"""The diagnosis of tanks as they are really tested, from time records at 20 dB.

    uv run python benchmarks/real_tanks.py laboratory|steel [SEED]

The true tank has a finer mesh, the other shell, material up to 5 % off, and staggered plates whose
thickness scatters by 2 %. The diagnosis is told none of this. It has one baseline, and is told
each fill within 0.01. Each level loses 30 % in one random patch, and each of five fills has
four healthy records.
"""

import sys
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd

from vibscan.diagnosis.diagnoser import Diagnoser
from vibscan.dynamics.excitation import simulate_test
from vibscan.dynamics.solvers import simulator
from vibscan.measurements.averaging import average
from vibscan.structures.meshing import mesh_of
from vibscan.structures.reading import read_structure
from vibscan.structures.tank import Tank
from vibscan.values.damage import INTACT, Damage, Parameters
from vibscan.values.frf import Frf
from vibscan.values.modes import Modes

STRUCTURES = Path(__file__).parents[1] / "config/structures"
STRIPS, PLATE_STRIPS = 3, 4  # of the true wall, in a sector and in a plate
FILL_CHANGES, REPEATS = (0, -0.2, -0.1, 0.1, 0.2), 4


def set_up(name: str) -> tuple[Tank, float, float, float, int]:
    """The tank, the baseline's fill, the band's top, a test's seconds, and its hits if any."""
    tank = read_structure(STRUCTURES / f"{name}_tank.yaml")
    assert isinstance(tank, Tank)
    if name == "steel":
        return tank, 0.6, 11, 300, 0
    sensors = {name: dict(point, mass=5e-4) for name, point in tank.sensors.items()}
    hammer = {"F1": {"angle": 25, "height": 0.7}}
    return tank.changed(sensors=sensors, load_cases=None, force_points=hammer), 0.5, 260, 12, 5


def main(name: str, seed: int) -> None:
    tank, fill, top, seconds, hits = set_up(name)
    random, grid, mesh = np.random.default_rng(seed), tank.damage_grid, mesh_of(tank)
    strips = STRIPS * grid.sectors
    around = strips * round(1.2 * mesh.around / strips)
    finer = tank.changed(
        shell="mitc4",
        damage_grid=dict(grid, sectors=strips),
        mesh=dict(mesh, around=around, along=mesh.along + grid.levels),
    )
    plates = 1 + 0.02 * random.standard_normal((grid.levels // 2, strips // PLATE_STRIPS))
    wall = [np.roll(row.repeat(PLATE_STRIPS), random.integers(PLATE_STRIPS)) for row in plates]
    material = Parameters(*(1 + random.uniform(-0.05, 0.05, 3)))

    def truth(fill: float, damage: Damage) -> Modes:
        kept = np.repeat(wall, 2, axis=0).reshape(-1, STRIPS)
        for group, loss in damage.losses:
            kept[group] *= 1 - loss
        losses = Damage.of(dict(enumerate(1 - kept.ravel())))
        return simulator(finer, fill, top, "direct").modes(losses, material)

    def tested(modes: Modes) -> Frf:
        draw = int(random.integers(2**31))
        record = simulate_test(modes, "F1", seconds, hits=hits, snr_db=20, seed=draw)
        force, motion = record.values[:, 0], record.values[:, 1:]
        return average(force, motion, record.rate, ["F1"], modes.sensors).frf

    diagnoser, intact, rows = Diagnoser(tank), truth(fill, INTACT), []
    diagnoser.add_baseline(tested(intact), fill + random.uniform(-0.01, 0.01))
    patches = grid.sectors * np.arange(grid.levels) + random.integers(
        grid.sectors, size=grid.levels
    )
    cases = [(fill + change, INTACT, REPEATS) for change in FILL_CHANGES]
    for level, damage, repeats in cases + [(fill, Damage.of({n: 0.3}), 1) for n in patches]:
        modes = intact if (level, damage) == (fill, INTACT) else truth(level, damage)
        for _ in range(repeats):
            frf, start = tested(modes), process_time()
            found = diagnoser.diagnose(frf, level + random.uniform(-0.01, 0.01))
            seen = found.smallest_losses
            rows.append(
                {
                    "fill": round(level, 2),
                    "truth": grid.label(damage),
                    "verdict": found.verdict,
                    "answer": grid.label(found.damage),
                    "right": found.damage.groups == damage.groups and found.verdict != "unknown",
                    "typical_smallest": None if seen is None else round(np.nanmedian(seen), 3),
                    "cpu_s": round(process_time() - start, 1),
                }
            )
            print(*rows[-1].values(), found.sensor_faults or "", flush=True)
    table = pd.DataFrame(rows)
    cases = table.groupby(table["truth"].where(table["truth"] == "intact", "30 % loss"))
    print(cases.agg(records=("right", "size"), right=("right", "sum"), cpu_s=("cpu_s", "median")))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 0)
