from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from vibscan.dynamics import patch
from vibscan.dynamics.coupled import couple
from vibscan.dynamics.direct import Direct
from vibscan.dynamics.natural import first_frequency
from vibscan.dynamics.simulator import response
from vibscan.dynamics.solvers import discrepancy, simulator
from vibscan.structures.tank import read_tank
from vibscan.structures.tank_model import build_model
from vibscan.values.damage import Damage, Parameters
from vibscan.values.errors import InputError

ROOT = Path(__file__).parents[2]
LABORATORY = read_tank(ROOT / "config/structures/laboratory_tank.yaml")
SMALL = LABORATORY.changed(mesh={"around": 32, "along": 10, "radial": 3})
LIMIT = 0.005


def band(tank, fill, lines=3000):
    return first_frequency(tank, fill) * np.linspace(0.8, 2.5, lines)


def forbid_lanczos(monkeypatch):
    monkeypatch.setattr(Direct, "modes", lambda *_: pytest.fail("fell back on Lanczos"))


@pytest.mark.parametrize(
    "seed", [*range(10), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(10, 200))]
)
def test_reanalysis_agrees_with_the_direct_sweep_at_its_worst_lines(random_state, seed):
    tank, fill, *state = random_state(seed)
    hertz = band(tank, fill)
    fast, direct = (simulator(tank, fill, hertz[-1], name) for name in ("reanalysis", "direct"))
    lanczos = direct.modes(*state)
    errors = discrepancy(fast.frf(hertz, *state), response(lanczos, hertz))
    assert errors.max() < LIMIT
    worst = hertz[[*np.argsort(errors)[-2:], 0, -1]]
    exact = direct.frf(worst, *state)
    assert discrepancy(fast.frf(worst, *state), exact).max() < LIMIT
    assert discrepancy(response(lanczos, worst), exact).max() < 1e-4


@pytest.mark.parametrize(
    "seed", [1, 2, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(3, 31))]
)
def test_the_solvers_agree_on_a_tank_with_every_fitting_from_0_hz(fitted_state, seed):
    tank, fill, *state = fitted_state(seed)
    top = 2.5 * first_frequency(tank, fill)
    fast, direct = (simulator(tank, fill, top, name) for name in ("reanalysis", "direct"))
    lanczos = direct.modes(*state)
    hertz = np.union1d(np.linspace(0, top, 1000), lanczos.hertz[lanczos.hertz < top])
    errors = discrepancy(fast.frf(hertz, *state), response(lanczos, hertz))
    worst = hertz[[errors.argmax(), 0, -1]]
    swept = discrepancy(fast.frf(worst, *state), direct.frf(worst, *state))
    print(f"fitted: {errors.max():.3%}, {swept.max():.3%}")
    assert max(errors.max(), swept.max()) < LIMIT


def test_the_sweep_solves_the_unsymmetric_equation_as_the_paper_writes_it():
    tank = SMALL.changed(mesh={"around": 8, "along": 10, "radial": 2}, liquid={"sound_speed": 90})
    model, damage = build_model(tank, 0.63), Damage.of({11: 0.4})
    system = vars(couple(model, damage, Parameters()))
    terms = {name: term.toarray() for name, term in system.items() if term is not None}
    square, lossy = (2 * np.pi * 310) ** 2, 1 + 1j * tank.material.loss_factor
    matrix = np.block(
        [
            [lossy * terms["stiffness"] - square * terms["mass"], -terms["coupling"].T],
            [
                -square * terms["coupling"],
                terms["laplacian"] - square * terms["compliance"] / lossy,
            ],
        ]
    )
    loads = np.pad(model.point_loads(), ((0, len(terms["laplacian"])), (0, 0)))
    expected = (loads.T @ np.linalg.solve(matrix, loads @ tank.forces)).T.ravel()
    found = Direct(model, 310).frf(np.array([310.0]), damage).values[0]
    np.testing.assert_allclose(found, expected, atol=1e-7 * np.abs(expected).max())


def test_every_rotated_and_mirrored_twin_is_read_at_the_right_sensors(monkeypatch):
    forbid_lanczos(monkeypatch)
    sensors = {"A": {"angle": 17, "height": 0.9}, "B": {"angle": 230, "height": 0.43}}
    tank = SMALL.changed(sensors=sensors, load_cases=None, damage_grid={"levels": 5, "sectors": 4})
    hertz = band(tank, 0.7, 2)
    fast, direct = (simulator(tank, 0.7, hertz[-1], name) for name in ("reanalysis", "direct"))
    for image in tank.damage_grid.symmetries():
        damage = Damage.of({4 + image[0]: 0.3, 12 + image[1]: 0.6})
        assert discrepancy(fast.frf(hertz, damage), direct.frf(hertz, damage)).max() < LIMIT


def test_other_material_is_the_tank_that_is_described_with_it(monkeypatch):
    forbid_lanczos(monkeypatch)
    tank, damage = SMALL.changed(prestress=True), Damage.of({26: 0.6})
    hertz = band(tank, 0.8)
    material = dict(tank.material)
    described = tank.changed(
        material=material
        | {"young": 0.9 * material["young"], "density": 1.1 * material["density"]},
        liquid={"density": 1050, "sound_speed": 1480 * np.sqrt(0.9 / 1.05)},
    )
    scaled = simulator(tank, 0.8, hertz[-1]).frf(hertz, damage, Parameters(0.9, 1.1, 1.05))
    assert (
        discrepancy(scaled, simulator(described, 0.8, hertz[-1]).frf(hertz, damage)).max() < LIMIT
    )


def test_a_wall_that_is_thinned_all_over_is_a_thinner_tank(monkeypatch):
    forbid_lanczos(monkeypatch)
    tank = SMALL.changed(
        mesh={"around": 24, "along": 6, "radial": 3}, damage_grid={"levels": 2, "sectors": 2}
    )
    thinner = tank.changed(thickness=0.75 * tank.thickness)
    hertz = band(thinner, 0.5)
    thinned = simulator(tank, 0.5, hertz[-1]).frf(hertz, Damage.of(dict.fromkeys(range(4), 0.25)))
    assert discrepancy(thinned, simulator(thinner, 0.5, hertz[-1]).frf(hertz)).max() < LIMIT


@pytest.mark.parametrize(
    ("fill", "label", "low", "high"),
    [
        (0.3, "L2T90(97)", 0.8, 2.5),  # the patch has modes of its own in the band
        (1e-4, "L1T45(0.001)", 0.8, 2.5),
        (1, "L9T45(50)", 0, 0.3),  # no mode in the band
        (1, "L9T45(50)", 0, 12),
    ],
)
def test_extreme_states_and_bands(fill, label, low, high):
    hertz = first_frequency(SMALL, fill) * np.linspace(low, high, 12)
    damage = SMALL.damage_grid.parse(label)
    fast, exact = (
        simulator(SMALL, fill, hertz[-1], name).frf(hertz, damage)
        for name in ("reanalysis", "direct")
    )
    assert discrepancy(fast, exact).max() < LIMIT


def test_a_patch_that_is_too_large_goes_to_lanczos(monkeypatch):
    hertz, damage = band(SMALL, 0.5, 300), Damage.of({30: 0.5})
    expected = simulator(SMALL, 0.5, hertz[-1]).frf(hertz, damage)
    monkeypatch.setattr(patch, "MAX_DOFS", 10)
    errors = discrepancy(simulator(SMALL, 0.5, hertz[-1]).frf(hertz, damage), expected)
    assert 0 < errors.max() < LIMIT


def test_a_record_does_not_depend_on_what_was_solved_before_it():
    hertz, damage = band(SMALL, 0.5, 50), Damage.of({30: 0.5})
    used = simulator(SMALL, 0.5, hertz[-1])
    used.modes(Damage.of({3: 0.9, 31: 0.2}), Parameters(1.1, 1, 1))
    fresh = simulator(SMALL, 0.5, hertz[-1])
    np.testing.assert_array_equal(used.frf(hertz, damage).values, fresh.frf(hertz, damage).values)


def test_lines_above_the_band_are_refused():
    with pytest.raises(ValueError, match="hold up to 100 Hz"):
        simulator(SMALL, 1, 100).frf(np.array([101.0]))


def test_a_band_of_too_many_modes_is_refused():
    with pytest.raises(InputError, match=r"hertz: .* use the direct solver"):
        simulator(SMALL.changed(mesh={"around": 48, "along": 10}), 1, 1e6)


@pytest.mark.parametrize("solver", ["reanalysis", "direct"])
def test_a_mesh_that_cannot_fit_is_refused_before_it_is_built(solver):
    with pytest.raises(InputError, match=r"^mesh: .* GB"):
        simulator(SMALL.changed(mesh={"around": 40_000, "along": 9000}), 1, 100, solver)


def test_an_independent_solver_has_the_same_sign_and_size_below_the_first_mode():
    file = ROOT.parent / "shared/data/tank_other_solver/b_baseline.csv"
    if not file.exists():
        pytest.skip("the reference records in ../shared are absent")
    table = pd.read_csv(file)[:30]
    hertz = table["frequency_hz"].to_numpy()
    ours = simulator(LABORATORY, 1, hertz[-1]).frf(hertz)
    theirs = table[[f"{channel}_re" for channel in ours.channels]].mean()
    # Its modulus and densities differ by up to 5 %, which the nearby resonance magnifies.
    np.testing.assert_allclose(ours.values.real.mean(axis=0), theirs, atol=0.2 * theirs.abs().max())
