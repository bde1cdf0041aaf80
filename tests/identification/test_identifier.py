from dataclasses import replace

import numpy as np
import pytest
from scipy import signal

from vibscan.identification.identifier import identify_record
from vibscan.identification.mode import NORMAL_95, Mode, mac
from vibscan.identification.simulation import three_storeys
from vibscan.values.time_record import TimeRecord

SHAPES = [[0.4, 0.8, 1.0], [1.0, 0.3, -0.8]]


@pytest.mark.parametrize("excitation", ["floors", "base"])
def test_the_papers_frame_near_the_cramer_rao_bound(excitation, assert_finds):
    random, bounds, scores = np.random.default_rng(7), [], []
    for first in [1, 2, 3, 4, 5] * 2:
        record, truth = three_storeys(
            first, random.uniform(0.01, 0.08), random, excitation=excitation
        )
        found = identify_record(record)
        assert_finds(found, truth)
        for mode, true in zip(found.modes, truth, strict=True):
            error = np.log(mode.damping_ratio / true.damping_ratio)
            bounds.append(error * np.sqrt(2 * np.pi * true.half_width * 300))
            scores.append(error / mode.damping_error)
    assert np.sqrt(np.mean(np.square(bounds))) < 1.3
    assert 0.6 < np.std(scores) < 1.4
    assert np.mean(np.abs(scores) < NORMAL_95) > 0.83


@pytest.mark.parametrize("channels", [1, 3, 8, 30])
@pytest.mark.parametrize("kind", ["white", "drifting", "filtered", "low-passed", "bursts"])
def test_noise_has_no_modes(kind, channels):
    values = np.random.default_rng(channels).standard_normal((20000, channels))
    values = {
        "white": values,
        "drifting": values.cumsum(axis=0),
        "filtered": signal.decimate(np.diff(values, axis=0), 2, axis=0),
        "low-passed": signal.filtfilt(
            *signal.cheby1(8, 0.05, 0.4), np.diff(values, axis=0), axis=0
        ),
        "bursts": values * np.exp(np.sin(np.arange(20000) / 700) * 1.5)[:, None],
    }[kind]
    found = identify_record(TimeRecord(values, 100, ("x",) * channels, ("",) * channels))
    assert (found.modes, found.tones) == ([], [])


@pytest.mark.parametrize("second", [4.0004, 4.04, 4.2])
def test_close_modes(ambient, second, assert_finds):
    record, truth = ambient([4.0, second], [0.01, 0.02], SHAPES, seconds=900)
    found = identify_record(record)
    found.modes.sort(key=lambda mode: mode.damping_ratio)
    assert_finds(found, truth, shapes=second > 4.1)


def test_one_channel_with_two_modes_five_percent_apart(ambient, assert_finds):
    record, truth = ambient([4.0, 4.2, 9.0], [0.01] * 3, [[1.0], [0.8], [1.0]], seconds=900)
    assert_finds(identify_record(record), truth)


def test_many_modes_under_coloured_forces(ambient, assert_finds):
    shapes = np.sin(np.outer(np.arange(1, 9), np.arange(1, 6)) * 0.37)
    red = lambda white: signal.lfilter([1], [1, -0.8], white, axis=0)  # noqa: E731
    record, truth = ambient(np.geomspace(1, 14, 8), [0.015] * 8, shapes, 600, forces=red)
    assert_finds(identify_record(record), truth)


def test_units_change_nothing_but_the_shapes(ambient):
    record, _ = ambient()
    sizes = np.array([1e-9, 1.0, 1e7])
    plain = identify_record(record)
    scaled = identify_record(replace(record, values=(record.values + 40) * sizes))
    assert len(plain.modes) == 2
    for a, b in zip(plain.modes, scaled.modes, strict=True):
        assert b.damping_ratio == pytest.approx(a.damping_ratio, rel=0.01)
        assert mac(b.shape / sizes, a.shape) > 0.9999


def test_a_single_decay_is_called_no_ambient_record(ambient, noted):
    blow = lambda white: 0 * white + (np.arange(len(white)) == 300)[:, None]  # noqa: E731
    record, _ = ambient(seconds=100, forces=blow)
    assert noted(identify_record(record), "bursts or decays")


def test_light_modes_under_a_few_blows(ambient):
    def blows(white):
        struck = np.random.default_rng(2).random(len(white)) < 0.002
        return white * struck[:, None]

    record, truth = ambient([2.0, 6.0], [0.004, 0.002], SHAPES, seconds=300, forces=blows)
    hertz = [mode.frequency_hz for mode in identify_record(record).modes]
    assert hertz == pytest.approx([mode.frequency_hz for mode in truth], rel=0.005)


def test_a_hump_in_all_directions_is_no_mode():
    white = np.random.default_rng(0).standard_normal((30000, 4))
    values = white + 6 * signal.lfilter(*signal.butter(2, [0.2, 0.26], "band"), white, axis=0)
    assert identify_record(TimeRecord(values, 100, tuple("abcd"), ("",) * 4)).modes == []


def test_the_side_lobes_of_a_pulse_are_no_modes():
    white = np.random.default_rng(0).standard_normal((30000, 2))
    values = signal.lfilter(np.ones(7), 1, white[:, :1], axis=0) * [1, 0.5] + 0.003 * white[::-1]
    assert identify_record(TimeRecord(values, 100, tuple("ab"), ("",) * 2)).modes == []


def test_one_dashpot_makes_complex_modes_whose_damping_is_found(assert_finds):
    """Against the eigenvalues of a chain under a shaking base, solved line by line."""
    mass, dashpots = np.diag([2.0, 2.0, 1.0]), np.diag([9.0, 0.5, 0.3])
    springs = 1200 * np.array([[2, -1, 0], [-1, 2, -1], [0, -1, 1]])
    poles = np.linalg.eigvals(
        np.vstack([np.eye(3, 6, 3), -np.linalg.solve(mass, np.c_[springs, dashpots])])
    )
    s = 2j * np.pi * np.fft.rfftfreq(2**16, 1 / 64)[:, None, None]
    gains = 1 - s**2 * np.linalg.solve(mass * s**2 + dashpots * s + springs, mass.sum(1)[:, None])
    random = np.random.default_rng(0)
    values = np.fft.irfft(gains[..., 0].T * np.fft.rfft(random.standard_normal(2**16))).T
    values += 0.02 * values.std() * random.standard_normal(values.shape)
    truth = [
        Mode(abs(p) / (2 * np.pi), -p.real / abs(p), None) for p in sorted(poles, key=abs)[::2]
    ]
    assert_finds(identify_record(TimeRecord(values, 64, tuple("abc"), ("",) * 3)), truth, False)


def test_a_weak_mode_beside_strong_ones_is_not_lost_to_the_joint_fit(ambient, assert_finds):
    shapes = [*SHAPES, [0.1, -0.15, 0.08]]
    record, truth = ambient([2.0, 6.0, 6.6], [0.02, 0.02, 0.01], shapes)
    assert_finds(identify_record(record), truth, shapes=False)
