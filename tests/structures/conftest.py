from pathlib import Path

import pytest

from vibscan.structures.tank import read_tank


@pytest.fixture(scope="session")
def laboratory_file():
    return Path(__file__).parents[2] / "config/structures/laboratory_tank.yaml"


@pytest.fixture(scope="session")
def laboratory(laboratory_file):
    return read_tank(laboratory_file)
