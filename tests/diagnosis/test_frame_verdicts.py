"""Verdicts on modes of the whole model, which the fit's reduced one must explain."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest
from scipy import linalg

from vibscan.diagnosis.frames.calibration import calibrate
from vibscan.diagnosis.frames.pairing import UnlikeError
from vibscan.diagnosis.frames.verdict import diagnose_modes
from vibscan.dynamics.frames import lowest_modes, remaining
from vibscan.structures.frame import Frame
from vibscan.structures.reading import read_frame
from vibscan.values.modes import MeasuredModes

FRAME = read_frame(Path(__file__).with_name("two_storeys.yaml"))
BUILT = 0.8 * np.array([1.03, 0.96, 1.02, 0.99, 0.97, 1.04])


def modes_of(label, count=5, built=BUILT, frame=FRAME):
    return lowest_modes(frame, built * remaining(frame, frame.parse(label)), count)


@cache
def baseline(count=5):
    return calibrate(FRAME, MeasuredModes.of(*modes_of("intact", count)), intact=True)


def judged(hertz, shapes, calibration=None, frame=FRAME):
    modes = MeasuredModes.of(hertz, shapes)
    return diagnose_modes(frame, calibration or calibrate(frame, modes, intact=False), modes)


def assert_found(found, label, frame=FRAME, within=0.03):
    assert found.verdict == "damaged", found.reason
    assert dict(found.damage.losses) == pytest.approx(dict(frame.parse(label).losses), abs=within)


def chain(masses, columns=1, stiffness=391.5e3, held=False):
    """A shear building whose base slides unless it is `held`."""
    floors = list(map(str, range(len(masses))))
    springs = {
        f"S{n}{'abcd'[column]}": {
            "nodes": floors[n - 1 : n + 1],
            "stiffness": {"x": stiffness / columns},
        }
        for n in range(1, len(floors))
        for column in range(columns)
    }
    return Frame(
        plane="xz",
        nodes={floor: (0, 0, n) for n, floor in enumerate(floors)},
        springs=springs,
        supports={floor: ["z", "ry"] for floor in floors} | ({"0": "fixed"} if held else {}),
        masses=dict(zip(floors, masses, strict=True)),
        sensors={f"A{floor}": {"node": floor, "direction": "x"} for floor in floors[1:]},
    )


@pytest.mark.parametrize("columns", [1, 4])
def test_los_alamos_storey_is_named_and_its_added_mass_is_no_damage(columns):
    """Figueiredo et al. 2009, states 1, 2 and 6. The limits were set with these in sight."""
    frame, blank = chain([6.422, 6.565, 6.565, 6.675], columns), np.full((3, 3), np.nan)
    known = calibrate(frame, MeasuredModes.of([30.7, 54.2, 70.7], blank), intact=True)
    assert judged([30.4, 52.9, 70.3], blank, known, frame).verdict == "unknown"
    found = judged([29.7, 53.9, 65.8], blank, known, frame)
    assert found.verdict == "damaged"
    named = [frame.groups[n] for each in (found.damage, *found.alternatives) for n in each.groups]
    assert sorted(named) == ["S2a", "S2b", "S2c", "S2d"][:columns]


def test_two_storeys_of_a_chain_that_is_solved_outside_the_package():
    springs = 1e6 * np.array([1, 0.6, 1, 0.8])
    stiffness = np.diag(springs + np.append(springs[1:], 0))
    stiffness -= np.diag(springs[1:], 1) + np.diag(springs[1:], -1)
    squares, shapes = linalg.eigh(stiffness, 900 * np.eye(4))
    frame = chain([900] * 5, stiffness=1e6, held=True)
    found = judged(np.sqrt(squares) / (2 * np.pi), shapes.T, frame=frame)
    assert_found(found, "S2a(40)+S4a(20)", frame, 0.002)


@pytest.mark.parametrize(("seed", "label"), list(enumerate(["C2(30)", "B1(60)", "C3(40)+B1(25)"])))
def test_order_scale_sign_noise_and_a_missing_or_a_stray_mode_change_nothing(seed, label):
    random = np.random.default_rng(seed)
    hertz, shapes = modes_of(label, 7)
    hertz, shapes = np.append(hertz[:-1], 15), np.vstack([shapes[:-1], [1, 0.3, 0.1]])
    shapes *= (1 + 0.01 * random.uniform(-1, 1, shapes.shape)) * random.normal(0, 9, (7, 1))
    order = random.permutation(7)
    assert_found(judged(1.01 * hertz[order], shapes[order], baseline(7)), label, within=0.04)


@pytest.mark.parametrize("label", ["B2(30)", "C3(30)"])
def test_two_exact_modes_need_no_baseline(label):
    assert_found(judged(*modes_of(label, 2, 1)), label, within=0.005)


def test_drift_and_changed_gains_are_no_damage():
    hertz, shapes = modes_of("intact")
    assert judged(0.98 * hertz, shapes * [1.06, 0.95, 1], baseline()).verdict == "healthy"


def test_members_that_frequencies_cannot_tell_apart_are_alternatives():
    blank = np.full((5, 3), np.nan)
    known = calibrate(FRAME, MeasuredModes.of(modes_of("intact", built=1)[0], blank), intact=True)
    found = judged(modes_of("C2(30)", built=1)[0], blank, known)
    assert found.verdict == "damaged"
    assert {found.damage.groups, found.alternatives[0].groups} == {(0,), (1,)}


def test_one_lower_frequency_is_not_called_healthy():
    hertz, blank = modes_of("C1(30)", 1)[0], np.full((1, 3), np.nan)
    assert judged(hertz, blank).verdict == judged(hertz, blank, baseline()).verdict == "unknown"


def test_without_a_baseline_a_wrong_rate_or_structure_gets_no_verdict():
    assert judged([30.7, 54.2, 70.7], np.full((3, 3), np.nan)).verdict == "unknown"
    hertz, shapes = modes_of("intact", 2, 1)
    with pytest.raises(UnlikeError, match="check the rate"):
        judged(2 * hertz, shapes)


def test_added_mass_is_not_called_damage():
    laden = FRAME.model_copy(update={"masses": FRAME.masses | {"R2": {"x": 3900, "z": 3900}}})
    found = judged(*modes_of("intact", 2, frame=laden), baseline(2))
    assert found.verdict == "unknown"
    assert "mass added" in found.reason


def test_a_stray_peak_in_place_of_a_mode_is_left_out_of_the_baseline():
    hertz, shapes = modes_of("intact")
    hertz[1] *= 1.25
    known = calibrate(FRAME, MeasuredModes.of(hertz, shapes), intact=True)
    assert known.measured[:5, 0].tolist() == [True, False, True, True, True]


@pytest.mark.slow
@pytest.mark.parametrize("order", [[1, 0, 2], [2, 1, 0]])
def test_sensors_that_are_swapped_in_the_file_do_not_hide_a_loss(order):
    (hertz, shapes), (lowered, changed) = modes_of("intact"), modes_of("B1(30)")
    known = calibrate(FRAME, MeasuredModes.of(hertz, shapes[:, order]), intact=True)
    assert judged(lowered, changed[:, order], known).verdict == "unknown"
    assert judged(1.01 * hertz, shapes[:, order], known).verdict == "healthy"


def test_a_baseline_of_another_structure_is_refused():
    hertz, shapes = modes_of("intact", 2)
    with pytest.raises(UnlikeError, match="not this frame's"):
        calibrate(FRAME, MeasuredModes.of(hertz / 10, shapes), intact=True)


def test_any_blend_of_a_double_mode_is_healthy():
    places = {"a": (4, 0), "b": (0, 4), "c": (-4, 0), "d": (0, -4)}
    tripod = Frame(
        materials={"m": {"young": 2e11, "density": 0}},
        sections={"s": {"area": 1e-4, "iy": 0}},
        nodes={name: (*place, 0) for name, place in places.items()} | {"top": (0, 0, 3)},
        members={x: {"nodes": [x, "top"], "section": "s", "material": "m"} for x in places},
        supports=dict.fromkeys(places, "pinned"),
        masses={"top": 500},
        sensors={axis: {"node": "top", "direction": axis} for axis in "xyz"},
    )
    hertz, shapes = modes_of("intact", 3, 1, tripod)
    known = calibrate(tripod, MeasuredModes.of(hertz, shapes), intact=True)
    turned = np.array([[0.8, 0.6, 0], [-0.6, 0.8, 0], [0, 0, 1]]) @ shapes
    assert [judged(hertz, turned, x, tripod).verdict for x in (known, None)] == ["healthy"] * 2
    assert_found(judged(*modes_of("b(30)", 3, 1, tripod), known, tripod), "b(30)", tripod)
