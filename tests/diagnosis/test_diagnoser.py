from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from vibscan.commands import diagnose
from vibscan.diagnosis.detectability import smallest_losses
from vibscan.diagnosis.diagnoser import Diagnoser
from vibscan.diagnosis.fill import FillTable
from vibscan.diagnosis.record import Record
from vibscan.dynamics.solvers import simulator
from vibscan.structures.tank import read_tank
from vibscan.study.robustness import measured
from vibscan.values.damage import Parameters
from vibscan.values.errors import InputError
from vibscan.values.frf import Channel

SHARED = Path(__file__).parents[3] / "shared"
slow = partial(pytest.param, marks=pytest.mark.slow)


def diagnoser_of(tank, baseline, fill):
    """The verdict on a record, with one fill given for it and for any baseline."""
    diagnoser = Diagnoser(tank)
    if baseline is not None:
        diagnoser.add_baseline(baseline, fill)
    return partial(diagnoser.diagnose, fill=fill)


@pytest.fixture(scope="module")
def aided(bench):
    return diagnoser_of(bench.tank, bench.record(snr_db=40, seed=99), bench.fill)


@pytest.fixture(scope="module")
def unaided(bench):
    return diagnoser_of(bench.tank, None, bench.fill)


def assert_found(found, damage, tolerance=0.05):
    assert found.verdict == ("damaged" if damage.losses else "healthy")
    assert dict(found.damage.losses) == pytest.approx(dict(damage.losses), abs=tolerance)


@pytest.mark.parametrize("label", ["L1T120(45)", "L3T60(22)T240(58)", slow("L2T300(66)T360(35)")])
def test_damage_is_placed_with_a_baseline_and_without(bench, aided, unaided, label):
    record = bench.record(label, young=1.01)
    for diagnoser in (aided, unaided):
        assert_found(diagnoser(record), bench.tank.damage_grid.parse(label))


@pytest.mark.parametrize(
    ("seed", "young"), [slow(0, 1), slow(1, 1.0002), slow(2, 0.99), (3, 1.04), (4, 0.95)]
)
def test_a_drift_of_stiffness_is_no_damage(bench, aided, unaided, seed, young):
    for diagnoser in (aided, unaided):
        found = diagnoser(bench.record(young=young, seed=seed))
        assert (found.verdict, found.damage.losses, found.alternatives) == ("healthy", (), ())


@pytest.mark.parametrize("fill", [0.78, 0.815])
def test_a_small_change_of_fill_since_the_baseline_is_no_damage(bench, aided, fill):
    found = aided(bench.record(fill=fill))
    assert (found.verdict, found.fill) == ("healthy", pytest.approx(fill, abs=0.008))


@pytest.mark.parametrize("seed", range(3))
def test_damping_that_has_changed_mode_by_mode_is_fitted(bench, aided, seed):
    modes = bench.truth.modes(parameters=Parameters(1.04, 0.97, 1.02))
    record = measured(modes, bench.hertz, 20, np.random.default_rng(seed), "modal damping")
    assert aided(record).verdict == "healthy"


def test_a_sensor_that_is_two_degrees_off_is_no_damage(bench, unaided):
    sensors = bench.tank.sensors | {"B": {"angle": 102, "height": 0.55}}
    assert unaided(bench.record(sensors=sensors)).verdict == "healthy"


@pytest.mark.slow
def test_a_deep_loss_in_a_large_patch(bench, aided):
    found = aided(bench.record("L2T120(70)", 40))
    assert_found(found, bench.tank.damage_grid.parse("L2T120(70)"))


def test_a_tone_on_two_lines_is_no_damage(bench, aided):
    record = bench.record()
    record.values[[200, 410]] += np.abs(record.values).max() / 2
    assert aided(record).verdict == "healthy"


@pytest.mark.parametrize("seed", [0, slow(1)])
def test_an_accelerometers_noise_near_0_hz_hides_no_mode(bench, seed):
    frf = bench.record("L1T120(45)", 200, hertz=np.linspace(0, bench.hertz[-1], 1400))
    values = -np.square(2 * np.pi * frf.hertz[:, None]) * frf.values
    noise = np.random.default_rng(seed).normal(size=(*values.shape, 2)) @ [1, 1j]
    record = replace(frf, values=values + 0.01 * values.std() * noise, quantity="accelerance")
    table = FillTable(bench.tank, bench.hertz[-1])
    fill = table.estimate(Record(record.as_receptance(), bench.tank), None)
    assert fill == pytest.approx(bench.fill, abs=0.03)
    found = diagnoser_of(bench.tank, None, (bench.fill, None)[seed])(record)
    assert_found(found, bench.tank.damage_grid.parse("L1T120(45)"))


def test_sensors_that_are_blind_to_a_mirror_leave_two_levels_unknown(bench):
    sensors = {"A": {"angle": 0, "height": 0.9}, "B": {"angle": 180, "height": 0.55}}
    blind = {"sensors": sensors, "load_cases": None}
    diagnoser = diagnoser_of(
        bench.tank.changed(**blind), bench.record(snr_db=40, **blind), bench.fill
    )
    assert diagnoser(bench.record("L2T120(40)+L3T240(30)", **blind)).verdict == "unknown"
    found = diagnoser(bench.record("L2T120(40)", **blind))
    assert {each.groups for each in (found.damage, *found.alternatives)} == {(7,), (10,)}


def test_patches_on_two_levels_are_placed(bench, aided):
    label = "L1T120(35)+L3T300(30)"
    assert_found(aided(bench.record(label)), bench.tank.damage_grid.parse(label))


@pytest.mark.slow
def test_accelerance_on_another_grid_with_a_channel_missing(bench, aided):
    hertz = np.append(0, np.geomspace(0.1, 0.9, 2500) * bench.hertz[-1])
    frf = bench.record("L2T180(40)", 30, hertz=hertz)
    values = -np.square(2 * np.pi * hertz[:, None]) * frf.values
    record = replace(
        frf, values=values[:, :0:-1], channels=frf.channels[:0:-1], quantity="accelerance"
    )
    assert_found(aided(record), bench.tank.damage_grid.parse("L2T180(40)"))


def test_records_without_noise(bench):
    own = simulator(bench.tank, bench.fill, bench.hertz[-1])
    diagnoser = diagnoser_of(bench.tank, own.frf(bench.hertz), bench.fill)
    assert diagnoser(own.frf(bench.hertz)).verdict == "healthy"
    damage = bench.tank.damage_grid.parse("L2T60(12)")
    assert_found(diagnoser(own.frf(bench.hertz, damage)), damage, 0.01)


@pytest.mark.parametrize(
    ("given", "label"),
    [(None, "intact"), (0.76, "intact"), *(slow(x, "L2T240(50)") for x in (None, 0.76))],
)
def test_the_fill_is_estimated_or_refined(bench, given, label):
    diagnoser = diagnoser_of(bench.tank, bench.record(snr_db=40, seed=99), given)
    found = diagnoser(bench.record(label))
    assert found.fill == pytest.approx(bench.fill, abs=0.02)
    assert_found(found, bench.tank.damage_grid.parse(label))


@pytest.fixture(scope="module")
def strange(bench):
    other, sound = bench.tank.changed(height=0.16, thickness=0.0011), bench.record()
    return {
        "another tank": simulator(other, bench.fill, bench.hertz[-1]).frf(bench.hertz),
        "five patches": bench.record("L1T60(60)T180(50)+L2T120(60)T300(55)+L3T240(65)"),
        "millimetres": replace(sound, values=1000 * sound.values),
    }


@pytest.mark.parametrize(
    ("case", "baseline"),
    [
        ("five patches", False),
        ("millimetres", True),
        slow("another tank", False),
        slow("another tank", True),
        slow("five patches", True),
        slow("millimetres", False),
    ],
)
def test_what_no_state_explains_is_unknown(aided, unaided, strange, case, baseline):
    assert (aided if baseline else unaided)(strange[case]).verdict == "unknown"


@pytest.mark.slow
def test_another_tank_is_no_baseline(bench, strange):
    with pytest.raises(InputError, match=r"^baseline: "):
        diagnoser_of(bench.tank, strange["another tank"], bench.fill)


def test_bad_records_are_refused_by_cause(bench, aided):
    good = bench.record()
    holed = good.values.copy()
    holed[7, 1] = np.nan
    cases = {
        "NaN": replace(good, values=holed),
        "push_Z is not the tank's": replace(
            good, channels=(Channel("push", "Z"), *good.channels[1:])
        ),
        "no mode from": bench.record(hertz=np.linspace(0.1, 0.3, 200) * bench.hertz[0]),
        "too narrow": bench.record(hertz=np.linspace(1.2, 1.3, 200) * bench.hertz[0]),
        "only 20 lines": replace(good, hertz=good.hertz[:20], values=good.values[:20]),
        "check its quantity and its unit": replace(good, values=1e-40 * good.values),
        "frequencies' unit": replace(good, hertz=good.hertz / 1000),
    }
    for cause, record in cases.items():
        with pytest.raises(InputError, match=cause):
            aided(record)


def test_the_smallest_detectable_loss_is_found_and_a_third_of_it_is_not(bench, aided):
    records = (Record(bench.record(snr_db=snr, seed=5), bench.tank) for snr in (40, 0))
    losses = smallest_losses(bench.library, *records)
    level, sector = np.unravel_index(losses.argmax(), losses.shape)
    assert losses.max() > 0.01
    for factor, verdict in {1.3: "damaged", 0.3: "healthy"}.items():
        label = f"L{level + 1}T{60 * (sector + 1)}({100 * factor * losses.max():.2f})"
        assert aided(bench.record(label, 0, seed=6)).verdict == verdict


@pytest.mark.parametrize(("name", "count"), [("b", 1), *(slow(name, 8) for name in "abc")])
def test_the_records_of_an_independent_solver(cache, name, count):
    folder = SHARED / "data/tank_other_solver"
    if not folder.exists():
        pytest.skip("the reference records in ../shared are absent")
    structure = SHARED / "examples/tank.yaml"
    table = pd.read_csv(folder / "truth.csv")
    baseline, *rows = table[table["file"].str.startswith(name)][: 1 + count].itertuples()
    files = [folder / row.file for row in rows]
    findings = diagnose(structure, files, baseline=folder / baseline.file, fill=baseline.fill)
    grid = read_tank(structure).damage_grid
    for row, finding in zip(rows, findings, strict=True):
        truth = {grid.patch(group): loss for group, loss in grid.parse(row.truth).losses}
        assert finding.verdict == ("damaged" if truth else "healthy")
        assert {(each.level, each.sector): each.loss for each in finding.damage} == pytest.approx(
            truth, abs=0.05
        )
