from pathlib import Path

import pytest

from vibscan.structures.tank import Tank, read_tank


@pytest.fixture(scope="session")
def laboratory_file():
    return Path(__file__).parents[2] / "config/structures/laboratory_tank.yaml"


@pytest.fixture(scope="session")
def laboratory(laboratory_file):
    return read_tank(laboratory_file)


@pytest.fixture(scope="session")
def steel():
    """A storage tank of four courses, with an angle of 100 × 100 × 10 mm on its top edge."""
    courses = [(2.5, 0.010), (2.5, 0.008), (2, 0.007), (3, 0.006)]
    inertia = {"radial": 1.77e-6, "vertical": 1.77e-6}
    return Tank(
        radius=6,
        courses=[{"height": height, "thickness": thickness} for height, thickness in courses],
        rings=[{"height": 1, "area": 1.92e-3, "inertia": inertia, "torsion": 6.3e-8}],
        material={"young": 2.05e11, "poisson": 0.3, "density": 7850, "loss_factor": 0.01},
        liquid={"density": 850, "sound_speed": 1300},
        damage_grid={"levels": 8, "sectors": 12},
        sensors={"A": {"angle": 0, "height": 0.6}, "B": {"angle": 155, "height": 0.35}},
    )
