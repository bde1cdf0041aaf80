import numpy as np
import pytest
from scipy import linalg

from vibscan.dynamics.coupled import couple
from vibscan.dynamics.natural import natural_modes
from vibscan.dynamics.solvers import simulator
from vibscan.structures.tank_model import build_model
from vibscan.values.damage import INTACT, NOMINAL, Damage
from vibscan.values.errors import InputError


@pytest.mark.parametrize("seed", range(4))
def test_the_list_is_that_of_lanczos_with_each_double_mode_once(random_state, seed):
    tank, fill, damage, _ = random_state(seed)
    for state in (INTACT, damage):
        listed = natural_modes(tank, fill, state, 8)
        exact = simulator(tank, fill, 1.001 * listed[-1].frequency_hz, "direct").modes(state)
        distinct = np.flatnonzero(np.diff(exact.hertz, prepend=0) > 1e-7 * exact.hertz)[:8]
        hertz, harmonics = zip(*listed, strict=True)
        np.testing.assert_allclose(hertz, exact.hertz[distinct], rtol=1e-4)
        if state == INTACT:
            assert harmonics == tuple(exact.harmonics[distinct])


def test_slight_damage_splits_a_double_mode_and_keeps_its_harmonic(random_state):
    tank = random_state(3)[0]
    (intact,) = natural_modes(tank, 0.5, INTACT, 1)
    first, second = natural_modes(tank, 0.5, Damage.of({0: 0.002}), 2)
    assert first.harmonic == second.harmonic == intact.harmonic
    assert first.frequency_hz < second.frequency_hz == pytest.approx(intact.frequency_hz, 2e-3)


def test_a_dry_damaged_tank_has_the_modes_of_a_dense_eigensolver(random_state):
    tank = random_state(0)[0].changed(
        mesh={"around": 16, "along": 4}, damage_grid={"levels": 2, "sectors": 4}
    )
    damage = Damage.of({1: 0.5, 6: 0.2})
    system = couple(build_model(tank, 0), damage, NOMINAL)
    inverse = linalg.eigvalsh(system.mass.toarray(), system.stiffness.toarray())[::-1][:12]
    listed = [mode.frequency_hz for mode in natural_modes(tank, 0, damage, 12)]
    np.testing.assert_allclose(listed, inverse**-0.5 / (2 * np.pi), rtol=2e-5)


def test_more_modes_than_the_mesh_has_are_refused(random_state):
    with pytest.raises(InputError, match="count: this mesh has only"):
        natural_modes(random_state(0)[0], 0, INTACT, 10_000)
