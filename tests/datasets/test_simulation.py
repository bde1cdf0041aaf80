from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from vibscan.datasets.band import Band
from vibscan.datasets.catalogue import tank_catalogue
from vibscan.datasets.conditions import Simulation
from vibscan.datasets.modal import read_responses, store_modes
from vibscan.datasets.noise import add_noise, noise_draws
from vibscan.datasets.records import read_records, write_records
from vibscan.datasets.simulation import simulate
from vibscan.datasets.spot_check import SpotCheckSettings, require_agreement, spot_check
from vibscan.dynamics.natural import first_frequency
from vibscan.dynamics.solvers import simulator
from vibscan.structures.tank import Mesh, read_tank
from vibscan.values.errors import InputError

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
def band():
    return first_frequency(TANK, FILL) * np.linspace(0.8, 2.5, 200)


@pytest.fixture(scope="module")
def records(band):
    return simulate(DISTURBED, SCENARIOS, FILL, band)[0]


def test_each_record_is_the_direct_solution_of_its_own_scenario_and_variant(records, band):
    for name, stored in zip(SCENARIOS.names, records.response, strict=True):
        mesh, shell, parameters = DISTURBED.variant(name, FILL)
        direct = simulator(TANK.changed(mesh=mesh, shell=shell), FILL, band[-1], "direct")
        exact = direct.frf(band[::50], TANK.damage_grid.parse(name), parameters).values
        assert np.linalg.norm(stored[::50] - exact) < 0.005 * np.linalg.norm(exact)


def test_variants_are_even_and_independent():
    variants = [DISTURBED.variant(f"scenario {number}", FILL) for number in range(2000)]
    counts = Counter(variant[:2] for variant in variants)
    assert list(counts.values()) == pytest.approx([500] * 4, abs=70)
    factors = np.array([list(vars(variant.parameters).values()) for variant in variants])
    assert factors.min(axis=0) == pytest.approx([0.95] * 3, abs=1e-3)
    assert factors.max(axis=0) == pytest.approx([1.05] * 3, abs=1e-3)
    assert np.corrcoef(factors.T) == pytest.approx(np.eye(3), abs=0.08)
    assert DISTURBED.variant("scenario 0", 1.0) != variants[0]


def test_selected_lines_equal_the_bands_but_claim_no_rms(records, band, tmp_path):
    lines = np.array([3, 50, 51])
    few, seconds = simulate(DISTURBED, SCENARIOS.take(np.array([5, 2])), FILL, band, lines)
    write_records(tmp_path / "few", few, seconds)
    write_records(tmp_path / "all", records, seconds)
    joined = read_records([tmp_path / "few", tmp_path / "all"], lines)
    scale = float(np.abs(joined.response).max())
    assert joined.response[:2] == pytest.approx(joined.response[[7, 4]], abs=1e-5 * scale)
    assert joined.scenarios.names[:2].tolist() == joined.scenarios.names[[7, 4]].tolist()
    assert (joined.hertz == band[lines]).all()
    with pytest.raises(ValueError, match="whole band"):
        next(noise_draws(joined, 1, 0))
    with pytest.raises(ValueError, match="lack"):
        few.at_lines(np.array([3, 4]))


@pytest.mark.parametrize("snr_db", [40, 10])
def test_noise_is_scaled_by_the_whole_record_at_any_lines(records, snr_db):
    few = records.at_lines(np.arange(5))
    noise = np.stack([add_noise(few.response, draw, snr_db) for draw in noise_draws(few, 200, 0)])
    noise -= few.response
    signal = np.mean(np.abs(records.response.astype(complex)) ** 2, axis=(1, 2))
    for part in (noise.real, noise.imag):
        measured = 10 * np.log10(signal / (2 * np.mean(part**2, axis=(0, 2, 3))))
        assert measured == pytest.approx(np.full(len(signal), snr_db), abs=0.3)
    assert abs(np.corrcoef(noise[:, 0].real.ravel(), noise[:, 0].imag.ravel())[0, 1]) < 0.05
    assert abs(np.corrcoef(noise[:, 0].real.ravel(), noise[:, 1].real.ravel())[0, 1]) < 0.05
    assert not np.array_equal(noise[0], noise[1])


def test_a_records_noise_does_not_depend_on_the_others(records):
    rows = np.array([4, 1])
    some = records.take(rows)
    for whole, part in zip(noise_draws(records, 2, 7), noise_draws(some, 2, 7), strict=True):
        np.testing.assert_array_equal(whole[rows], part)


@pytest.mark.parametrize("loss_factor", [0.004, 0])
def test_the_spot_check_passes_true_records_and_fails_false_ones(band, loss_factor):
    tank = TANK.changed(material=dict(TANK.material) | {"loss_factor": loss_factor})
    simulation = DISTURBED.model_copy(update={"tank": tank})
    records = simulate(simulation, SCENARIOS.take(np.array([3])), FILL, band)[0]
    settings = SpotCheckSettings(scenarios=1, lines=4)
    rows = spot_check(records, simulation, settings, "set1/fine")
    require_agreement(rows)
    highest = band[np.linalg.norm(records.response[0], axis=1).argmax()]
    assert len(rows) == 4
    assert highest in [row["frequency_hz"] for row in rows if row["peak"]]
    for factor in (1.01, np.nan):
        wrong = replace(records, response=records.response * factor)
        with pytest.raises(InputError, match=r"set1/fine differs .* `solver: direct`"):
            require_agreement(spot_check(wrong, simulation, settings, "set1/fine"))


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
