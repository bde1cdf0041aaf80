"""The diagnosis of what the paper leaves for the future, on simulated tanks that the model lacks.

Each tank is solved on a finer mesh, with the other shell and with material up to 5 % off. Its
baseline has noise at 40 dB. Its later records have 20 dB, and a modulus that has drifted.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from vibscan.datasets.band import Band
from vibscan.datasets.catalogue import tank_catalogue
from vibscan.diagnosis.calibration import FILL_SPREAD, calibrate
from vibscan.diagnosis.detectability import smallest_losses
from vibscan.diagnosis.library import Library
from vibscan.diagnosis.record import Record
from vibscan.diagnosis.verdict import Examiner
from vibscan.dynamics.natural import first_frequency
from vibscan.dynamics.simulator import response
from vibscan.dynamics.solvers import simulator
from vibscan.structures.damage_grid import DamageGrid
from vibscan.structures.meshing import mesh_of
from vibscan.structures.tank import Tank
from vibscan.study.robust import likeliest
from vibscan.values.damage import INTACT, Damage, Parameters
from vibscan.values.frf import Frf
from vibscan.values.modes import Modes
from vibscan.values.seeds import generator

MATERIAL, DRIFT, GAIN_ERROR = 0.05, 0.01, 0.05
BASELINE_DB, RECORD_DB = 40, 20
LOSS_TOLERANCE = 0.05
TANKS = 4  # at each fill
DISTURBANCES = ("modal damping", "coloured noise", "gain errors")


def measured(
    modes: Modes,
    hertz: np.ndarray,
    snr_db: float,
    random: np.random.Generator,
    disturbance: str = "",
) -> Frf:
    """A record with a drift of all frequencies, with noise, and with one of `DISTURBANCES`."""
    drift = np.sqrt(1 + random.uniform(-DRIFT, DRIFT))
    modes = replace(modes, hertz=drift * modes.hertz)
    if disturbance == "modal damping":
        factors = 2 ** random.uniform(-1, 1, len(modes.hertz))
        modes = replace(modes, damping_ratio=factors * modes.damping_ratio)
    if disturbance == "gain errors":
        gains = 1 + random.uniform(-GAIN_ERROR, GAIN_ERROR, len(modes.sensors))
        modes = replace(modes, shapes=gains * modes.shapes)
    frf = response(modes, hertz)
    noise = random.standard_normal((*frf.values.shape, 2)) @ [1, 1j]
    if disturbance == "coloured noise":
        noise /= np.square(hertz)[:, None]  # white in an accelerometer's signal
    noise *= np.linalg.norm(frf.values) / np.linalg.norm(noise) * 10 ** (-snr_db / 20)
    return replace(frf, values=frf.values + noise)


def random_damage(grid: DamageGrid, random: np.random.Generator, levels: int) -> Damage:
    """Losses from 0.2 to 0.7: in one or two patches of one level, or in one on each of two."""
    rows = random.choice(grid.levels, levels, replace=False)
    sectors = random.permutation(grid.sectors)[: random.integers(1, 3)]
    groups = rows * grid.sectors + (sectors if levels == 1 else random.choice(grid.sectors, 2))
    return Damage.of({group: round(random.uniform(0.2, 0.7), 2) for group in groups})


def trials(
    tank: Tank,
    library: Library,
    band: Band,
    losses: list[float],
    healthy: int,
    damaged: int,
    seed: int,
) -> pd.DataFrame:
    """A row for each record at the library's fill: `healthy` ones, and `damaged` ones a case."""
    fill, grid, mesh = library.fill, tank.damage_grid, mesh_of(tank)
    finer = dict(
        mesh,
        around=grid.sectors * (4 * mesh.around // (3 * grid.sectors)),
        along=5 * mesh.along // 4,
    )
    hertz = band.hertz(first_frequency(tank, fill))
    truth = simulator(tank.changed(mesh=finer, shell="mitc4"), fill, hertz[-1])
    hertz = hertz[hertz <= library.max_hertz]
    unaided = Examiner(tank, library, FILL_SPREAD)
    catalogue = tank_catalogue(grid, losses).names

    def records(
        number: int, random: np.random.Generator
    ) -> Iterator[tuple[str, Damage, Modes, str]]:
        for index in range(number, healthy, TANKS):
            yield "healthy", INTACT, intact, ("", *DISTURBANCES)[index // TANKS % 4]
        for _ in range(number, damaged, TANKS):
            one, two = random_damage(grid, random, 1), random_damage(grid, random, 2)
            modes = truth.modes(one, material)
            for disturbance in ("", *DISTURBANCES):
                yield disturbance or "off the grid", one, modes, disturbance
            yield "two levels", two, truth.modes(two, material), ""
            known = grid.parse(random.choice(catalogue))
            yield "no baseline", known, truth.modes(known, material), ""

    rows = []
    for number in range(TANKS):
        random = generator(seed, "robustness", fill, number)
        material = Parameters(*(1 + random.uniform(-MATERIAL, MATERIAL, 3)))
        intact = truth.modes(INTACT, material)
        baseline = Record(measured(intact, hertz, BASELINE_DB, random), tank)
        aided = replace(unaided, calibration=calibrate(baseline, library.intact))
        for case, damage, modes, disturbance in records(number, random):
            record = Record(measured(modes, hertz, RECORD_DB, random, disturbance), tank)
            found = (unaided if case == "no baseline" else aided).diagnose(record)
            answer = likeliest(found.costs, grid, losses) if case == "no baseline" else found.damage
            placed = answer.groups == damage.groups
            errors = [
                abs(a - b) for (_, a), (_, b) in zip(answer.losses, damage.losses, strict=False)
            ]
            right = (
                placed and max(errors, default=0) <= LOSS_TOLERANCE and found.verdict != "unknown"
            )
            levels = [{grid.patch(group)[0] for group in each.groups} for each in (answer, damage)]
            rows.append(
                {
                    "case": case,
                    "fill": fill,
                    "truth": grid.label(damage),
                    "verdict": found.verdict,
                    "answer": grid.label(answer),
                    "right": right,
                    "right_level": levels[0] == levels[1],
                    "unknown": found.verdict == "unknown",
                    "wrong_place": not placed and found.verdict != "unknown",
                }
            )
    return pd.DataFrame(rows)


def outcomes(table: pd.DataFrame) -> pd.DataFrame:
    """For each case of `trials`, its records and the percentage with each outcome."""
    cases = table.groupby("case", sort=False)
    shares = 100 * cases[["right", "right_level", "unknown", "wrong_place"]].mean()
    return pd.concat([cases.size().rename("records"), shares], axis=1).reset_index()


def detectable(tank: Tank, library: Library, hertz: np.ndarray, seed: int) -> pd.DataFrame:
    """The smallest detectable `loss` by fill, level and sector, at the trials' noise."""
    random, hertz = (
        generator(seed, "detectability", library.fill),
        hertz[hertz <= library.max_hertz],
    )
    modes = simulator(tank, library.fill, hertz[-1]).modes()
    records = (
        Record(measured(modes, hertz, snr, random), tank) for snr in (BASELINE_DB, RECORD_DB)
    )
    rows = [
        (library.fill, level + 1, sector + 1, loss)
        for (level, sector), loss in np.ndenumerate(smallest_losses(library, *records))
    ]
    return pd.DataFrame(rows, columns=["fill", "level", "sector", "loss"])
