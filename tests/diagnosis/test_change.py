"""Changes that are known exactly, under all that differs between two real tests."""

from dataclasses import replace

import numpy as np
import pytest

from vibscan.diagnosis.change import change_of_modes, change_of_responses, mean_modes
from vibscan.values.frf import Channel, Frf
from vibscan.values.modes import MeasuredModes

HERTZ = np.array([52.0, 77, 96, 131, 170])
SHAPES = np.random.default_rng(0).normal(size=(5, 4))
CHANNELS = tuple(Channel("F", name) for name in "ABCD")


def record(seed, shifts=0.0, lines=900, decay=0.0):
    random, hertz = np.random.default_rng(seed), np.linspace(1, 200, lines)
    s, omega = 2j * np.pi * hertz[:, None] + decay, 2 * np.pi * HERTZ * (1 + np.array(shifts))
    residues = SHAPES * random.normal(1, 0.05, SHAPES.shape)
    values = s**2 / (s**2 + 0.006 * omega * s + omega**2) @ residues
    values += 0.03 * values.std() * (random.normal(size=(lines, 4, 2)) @ [1, 1j])
    return Frf(hertz, values, CHANNELS, "accelerance", decay)


HABITS = {
    "none": lambda frf: frf,
    "gains": lambda frf: frf.scaled(np.array([9.81, -1, 1, 0.5])),
    "drift": lambda frf: replace(frf, values=frf.values + 1e4 / (1j * frf.hertz[:, None]) ** 2),
    "fewer channels": lambda frf: replace(frf, values=frf.values[:, 2:], channels=CHANNELS[2:]),
    "another grid": lambda frf: frf.at(np.arange(100, 800, 2)),
    "another quantity": Frf.as_receptance,
    "no phases": lambda frf: replace(frf, values=np.abs(frf.values)),
}


@pytest.mark.parametrize("habit", HABITS)
def test_only_a_moved_mode_is_a_change(habit):
    shifts, baselines = [0, -0.006, 0, 0, 0], [record(0)]
    assert change_of_responses(HABITS[habit](record(1)), baselines).changed is False
    change = change_of_responses(HABITS[habit](record(2, shifts)), baselines)
    assert change.changed is True
    found = {round(each.baseline_hz): each for each in change.shifts}
    assert found[77].shift == pytest.approx(-0.006, abs=0.001)
    assert [hertz for hertz, each in found.items() if each.significant] == [77]


def test_shifts_far_beyond_a_peaks_width_are_measured_through_a_window():
    shifts = [-0.12, -0.004, 0.03, -0.05, 0]
    change = change_of_responses(record(1, shifts, 700, decay=2), [record(0)])
    assert [each.shift for each in change.shifts] == pytest.approx(shifts, abs=5e-4)
    assert [each.baseline_hz for each in change.shifts] == pytest.approx(HERTZ, rel=5e-4)


def test_the_baselines_scatter_widens_the_limits_in_its_own_way():
    one, alike = record(9, [0, -0.006, 0, 0, 0]), record(9, 0.008)
    seasons = [record(n, 0.006 * (n - 1)) for n in range(3)]
    loose = [record(n, 0.004 * np.random.default_rng(n).normal(size=5)) for n in range(3)]
    assert change_of_responses(alike, seasons[1:2]).changed is True
    assert [change_of_responses(x, seasons).changed for x in (one, alike)] == [True, False]
    assert change_of_responses(one, loose).changed is False


def test_baselines_that_agree_show_a_smaller_change():
    slight, baselines = record(9, [0, -0.0015, 0, 0, 0]), [record(n) for n in range(4)]
    assert [change_of_responses(slight, baselines[:n]).changed for n in (1, 4)] == [False, True]
    assert change_of_responses(record(8, lines=500, decay=1), baselines).changed is False


def test_nothing_is_said_without_a_shared_channel_or_a_peak():
    other = replace(record(1), channels=tuple(Channel("G", name) for name in "ABCD"))
    for each in (other, record(1).at(np.arange(100)), record(1).at(np.arange(225, 235))):
        assert change_of_responses(each, [record(0)]).changed is None


def modes(seed, shifts=0.0, kept=slice(None)):
    random = np.random.default_rng(seed)
    hertz = HERTZ * (1 + np.array(shifts) + 1e-3 * random.normal(size=5))
    shapes = (SHAPES + 0.02 * random.normal(size=(5, 4))) * random.normal(size=(5, 1))
    return MeasuredModes(hertz, shapes, np.full(5, 1e-3), np.full(5, 0.02)).only(kept)


def test_a_frames_modes_are_compared_whatever_is_missing_or_flipped():
    baselines = [modes(0), modes(1, kept=[4, 0, 2])]
    repeats = [modes(n, kept=np.arange(5) != n % 5) for n in range(2, 60)]
    repeats = [replace(each, shapes=each.shapes * [1, -1, 9.81, np.nan]) for each in repeats]
    assert not any(change_of_modes(each, baselines).changed for each in repeats)
    for shift in (-0.01, -0.15):
        change = change_of_modes(modes(2, [shift, 0, 0, 0, 0]), baselines)
        assert (change.changed, change.shifts[0].shift) == (True, pytest.approx(shift, abs=0.003))


def test_baselines_are_averaged_by_mode():
    every = [modes(0, kept=[3, 1]), modes(1), *(modes(n, kept=[2, 1, 0]) for n in range(2, 9))]
    mean = mean_modes(every)
    seconds = [each.hertz[1] for each in every]
    assert mean.hertz[[1, 4]] == pytest.approx([np.exp(np.log(seconds).mean()), every[1].hertz[4]])
    assert mean.hertz_errors[[1, 4]] == pytest.approx([1e-3 / 3, 1e-3], rel=0.3)
    np.testing.assert_allclose(
        mean.shapes[1] / mean.shapes[1, 2], SHAPES[1] / SHAPES[1, 2], atol=0.02
    )
