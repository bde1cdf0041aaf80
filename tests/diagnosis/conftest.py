"""A small tank, and records from a finer model of it with the other shell and other material."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import pytest

from vibscan.diagnosis.diagnoser import _top
from vibscan.diagnosis.storage import cached_library
from vibscan.dynamics.natural import first_frequency
from vibscan.dynamics.solvers import simulator
from vibscan.structures.tank import Tank
from vibscan.values.damage import Parameters


class Bench:
    fill = 0.8
    tank = Tank(
        radius=0.1,
        height=0.1139,
        thickness=0.0005,
        sloshing=False,
        material={"young": 5.56e9, "poisson": 0.3, "density": 1405, "loss_factor": 0.005},
        mesh={"around": 48, "along": 12, "radial": 5},
        damage_grid={"levels": 3, "sectors": 6},
        sensors={
            "A": {"angle": 5, "height": 0.9},
            "B": {"angle": 100, "height": 0.55},
            "C": {"angle": 217, "height": 0.75},
        },
        load_cases={"push": {"A": 1}, "pair": {"B": 1, "C": -1}},
    )

    def __init__(self):
        self.hertz = first_frequency(self.tank, self.fill) * np.linspace(0.8, 2.4, 600)
        self.finer = self.tank.changed(mesh={"around": 84, "along": 18, "radial": 6}, shell="mitc4")
        self.truth = simulator(self.finer, self.fill, self.hertz[-1])

    @cached_property
    def library(self):
        """The very one that a diagnoser takes, so that it is simulated once."""
        return cached_library(self.tank, self.fill, _top(self), 1)

    def record(
        self, label="intact", snr_db=20, *, young=1.0, seed=0, hertz=None, fill=fill, **tank
    ):
        material = Parameters(1.04 * young, 0.97, 1.02)
        damage = self.tank.damage_grid.parse(label)
        truth = self.truth
        if tank or fill != self.fill:
            truth = simulator(self.finer.changed(**tank), fill, self.hertz[-1])
        frf = truth.frf(self.hertz if hertz is None else hertz, damage, material)
        noise = np.random.default_rng(seed).normal(size=(*frf.values.shape, 2)) @ [1, 1j]
        noise *= np.linalg.norm(frf.values) / np.linalg.norm(noise) * 10 ** (-snr_db / 20)
        return replace(frf, values=frf.values + noise)


@pytest.fixture(scope="session")
def bench(cache):
    return Bench()


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("cache")
        patch.setenv("VIBSCAN_CACHE", str(folder))
        yield folder
