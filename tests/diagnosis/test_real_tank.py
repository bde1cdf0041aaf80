"""A tank as it is really tested: sensors with mass, one hammer point, and plates that vary."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import pytest

from vibscan.diagnosis.calibration import Calibration
from vibscan.diagnosis.diagnoser import Diagnoser
from vibscan.diagnosis.hypotheses import FINEST, Hypothesis, Problem
from vibscan.diagnosis.prediction import built_modes
from vibscan.diagnosis.record import Record
from vibscan.diagnosis.storage import cached_library
from vibscan.diagnosis.tabulation import survey
from vibscan.dynamics.simulator import response
from vibscan.dynamics.solvers import simulator
from vibscan.values.damage import INTACT, Damage, Parameters

FILL = 0.8


class Site:
    def __init__(self, bench):
        sensors = {name: dict(point, mass=1e-3) for name, point in bench.tank.sensors.items()}
        sensors["D"] = {"angle": 310, "height": 0.8, "mass": 1e-3}
        hammer = {
            "load_cases": {"hit": {"H": 1}},
            "force_points": {"H": {"angle": 48, "height": 0.7}},
        }
        self.tank = bench.tank.changed(sensors=sensors, **hammer)
        self.finer = self.tank.changed(mesh=bench.finer.mesh, shell="mitc4")
        self.hertz = bench.hertz
        self.plates = 1 + 0.02 * np.random.default_rng(3).standard_normal(18)
        self.modes = lru_cache(self._modes)

    def _modes(self, damage, fill):
        kept = self.plates.copy()
        kept[list(damage.groups)] *= [1 - loss for _, loss in damage.losses]
        truth = simulator(self.finer, fill, self.hertz[-1], "direct")
        return truth.modes(Damage.of(dict(enumerate(1 - kept))), Parameters(1.04, 0.97, 1.02))

    def record(self, damage=INTACT, fill=FILL, seed=0):
        frf = response(self.modes(damage, fill), self.hertz)
        noise = np.random.default_rng(seed).normal(size=(*frf.values.shape, 2)) @ [1, 1j]
        return replace(frf, values=frf.values + 0.1 * noise * frf.values.std() / noise.std())


@pytest.fixture(scope="module")
def site(bench):
    return Site(bench)


@pytest.fixture(scope="module")
def diagnoser(site):
    diagnoser = Diagnoser(site.tank)
    assert diagnoser.add_baseline(site.record(seed=99), FILL) == {}
    return diagnoser


@pytest.mark.parametrize(
    "label", ["L2T120(30)", pytest.param("L3T360(30)", marks=pytest.mark.slow)]
)
def test_a_loss_is_placed(site, diagnoser, label):
    damage = site.tank.damage_grid.parse(label)
    found = diagnoser.diagnose(site.record(damage), FILL)
    assert (found.verdict, found.sensor_faults) == ("damaged", {})
    assert dict(found.damage.losses) == pytest.approx(dict(damage.losses), abs=0.05)


@pytest.mark.parametrize("fill", [FILL, 0.61, pytest.param(0.97, marks=pytest.mark.slow)])
def test_another_fill_is_no_damage(site, diagnoser, fill):
    found = diagnoser.diagnose(site.record(fill=fill), fill + 0.01)
    assert (found.verdict, found.fill) == ("healthy", pytest.approx(fill, abs=0.008))
    assert 0.01 <= np.median(found.smallest_losses) < 0.3


@pytest.mark.slow
@pytest.mark.parametrize(("loss", "verdict"), [(19, "unknown"), (45, "damaged")])
def test_far_from_the_baselines_fill_only_a_large_loss_is_sure(site, diagnoser, loss, verdict):
    damage = site.tank.damage_grid.parse(f"L2T120({loss})")
    found = diagnoser.diagnose(site.record(damage, 0.6), 0.6)
    assert (found.verdict, found.damage.groups) == (verdict, damage.groups)


@pytest.mark.parametrize("gains", [[1, -1, 1, 1], [1, 1, 9.81, 1], [1.25, 1, 1, -0.5]])
def test_a_faulty_sensor_is_named_and_is_no_damage(site, diagnoser, gains):
    found = diagnoser.diagnose(site.record().scaled(np.array(gains)), FILL)
    wrong = {name: gain for name, gain in zip("ABCD", gains, strict=True) if gain != 1}
    assert (found.verdict, found.sensor_faults) == ("healthy", pytest.approx(wrong, rel=0.05))


def test_a_second_baseline_at_its_fill_lowers_the_smallest_loss(site, diagnoser):
    both, record = Diagnoser(site.tank), site.record(fill=0.61)
    both.add_baseline(site.record(seed=99), FILL)
    flipped = site.record(fill=0.61, seed=98).scaled(np.array([1, 1, -1, 1]))
    assert both.add_baseline(flipped, 0.61) == {"C": -1}
    near, far = (each.diagnose(record, 0.61).smallest_losses for each in (both, diagnoser))
    assert np.median(near) < 0.7 * np.median(far)


@pytest.mark.parametrize("label", ["intact", "L3T60(45)"])
def test_a_state_with_masses_has_the_solvers_frequencies(site, diagnoser, label):
    damage, top = site.tank.damage_grid.parse(label), site.hertz[-1]
    library = cached_library(site.tank, FILL, diagnoser._baselines[0].top, 1)
    prior, guess = Calibration().prior(library.intact, 10), Hypothesis.of(damage, np.zeros(0))
    state = library.state(guess.groups, guess.losses)[0]
    squares = built_modes(state, prior.layout, prior.parts(guess.nuisances)).squares
    exact = simulator(site.tank, FILL, top).modes(damage).hertz
    np.testing.assert_allclose(np.sqrt(squares[:12]), exact[:12], rtol=3e-3)


def test_the_slopes_by_flaws_and_masses_are_those_of_the_prediction(site):
    modes = survey(site.tank, FILL, site.hertz[-1])[1]
    record = Record(replace(site.record(), decay=3.0), site.tank)
    problem = Problem(record, modes.slightly_thinned, Calibration().prior(modes, record.gains))
    guess = problem.widened(Hypothesis((7,), np.array([0.05]), np.ones(3)), FINEST)
    functions, coefficients = problem.predict(guess, 0.004).slopes()

    def residual(step):
        moved = replace(guess, losses=guess.losses + step[0], nuisances=guess.nuisances + step[1:])
        found = problem.predict(moved, 0.004).residual
        return np.vstack([found.real, found.imag])

    for index in (0, 1, 2, 5, 12, 30):
        slope = functions @ coefficients[:, :, index]
        step = np.eye(1 + len(guess.nuisances))[index] * min(3 / np.linalg.norm(slope), 0.1)
        difference = (residual(-step) - residual(step)) / (2 * step[index])
        assert np.linalg.norm(difference - slope) < 0.05 * np.linalg.norm(slope)
