from pathlib import Path

import numpy as np
import pytest

from vibscan.datasets.band import Band
from vibscan.datasets.catalogue import tank_catalogue
from vibscan.datasets.conditions import Simulation
from vibscan.datasets.modal import read_responses, store_modes
from vibscan.datasets.simulation import simulate
from vibscan.dynamics.natural import first_frequency
from vibscan.structures.tank import Mesh, read_tank

TANK = read_tank(Path(__file__).parents[2] / "config/structures/laboratory_tank.yaml").changed(
    damage_grid={"levels": 2, "sectors": 4}, mesh={"around": 24, "along": 6, "radial": 3}
)
DISTURBED = Simulation(
    tank=TANK,
    meshes=(TANK.mesh, Mesh(around=20, along=4, radial=3)),
    shells=("mitc4", "dkq"),
    material=0.05,
    solver="reanalysis",
    seed=3,
)
SCENARIOS = tank_catalogue(TANK.damage_grid, [0.3, 0.6]).take(np.arange(0, 64, 9))
FILL, BAND = 0.5, Band(lines=50)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    path = tmp_path_factory.mktemp("modes") / "fill.zarr"
    store_modes(path, DISTURBED, SCENARIOS, FILL, BAND, first_frequency(TANK, FILL))
    return path


def assert_close(found, expected):
    error = np.linalg.norm(found - expected, axis=-1) / np.linalg.norm(expected, axis=-1)
    assert error.max() < 0.005  # the spot check's limit


@pytest.mark.parametrize("loss_factor", [0.004, 0.05])
def test_stored_modes_give_the_simulated_records_at_any_damping(store, loss_factor):
    tank = TANK.changed(material=dict(TANK.material) | {"loss_factor": loss_factor})
    hertz = BAND.hertz(first_frequency(TANK, FILL))
    expected = simulate(DISTURBED.model_copy(update={"tank": tank}), SCENARIOS, FILL, hertz)[0]
    found = read_responses([store], loss_factor)
    assert found.scenarios.names.tolist() == SCENARIOS.names.tolist()
    assert found.channels == expected.channels
    assert found.hertz == pytest.approx(expected.hertz)
    assert found.band_rms == pytest.approx(expected.band_rms, rel=0.005)
    assert_close(found.response, expected.response)


def test_a_records_own_axis_follows_its_mesh_and_shell(store):
    found = read_responses([store], TANK.material.loss_factor, own_axis=True)
    variants = [DISTURBED.variant(name, FILL) for name in SCENARIOS.names]
    assert {variant.mesh for variant in variants} == set(DISTURBED.meshes)
    for row, (mesh, shell, _) in enumerate(variants):
        hertz = BAND.hertz(first_frequency(TANK.changed(mesh=mesh, shell=shell), FILL))
        assert found.hertz[row] == pytest.approx(hertz)
        expected = simulate(DISTURBED, SCENARIOS.take(np.array([row])), FILL, hertz)[0]
        assert_close(found.response[row], expected.response[0])
