import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from scipy import signal

from vibscan.identification import parts
from vibscan.identification.efdd import efdd
from vibscan.identification.identifier import identify_record
from vibscan.identification.mode import NORMAL_95, Mode, mac
from vibscan.identification.simulation import three_storeys
from vibscan.values.errors import InputError
from vibscan.values.time_record import TimeRecord

SHAPES = [[0.4, 0.8, 1.0], [1.0, 0.3, -0.8]]
TWO = ([2.0, 6.0], [0.02, 0.01], SHAPES)


def assert_finds(found, truth, shapes=True):
    """Each true mode and no other, within 3.5 of the stated standard errors."""
    assert len(found.modes) == len(truth), [mode.frequency_hz for mode in found.modes]
    for mode, true in zip(found.modes, truth, strict=True):
        assert mode.frequency_hz == pytest.approx(true.frequency_hz, rel=true.damping_ratio)
        assert abs(np.log(mode.damping_ratio / true.damping_ratio)) < 3.5 * mode.damping_error < 1
        assert not shapes or mac(mode.real_shape, true.shape) > 0.98


def noted(found, *words):
    return any(all(word in note for word in words) for note in found.notes)


@pytest.mark.parametrize("excitation", ["floors", "base"])
def test_the_papers_frame_near_the_cramer_rao_bound(excitation):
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
def test_close_modes(ambient, second):
    record, truth = ambient([4.0, second], [0.01, 0.02], SHAPES, seconds=900)
    found = identify_record(record)
    found.modes.sort(key=lambda mode: mode.damping_ratio)
    assert_finds(found, truth, shapes=second > 4.1)


def test_one_channel_with_two_modes_five_percent_apart(ambient):
    record, truth = ambient([4.0, 4.2, 9.0], [0.01] * 3, [[1.0], [0.8], [1.0]], seconds=900)
    assert_finds(identify_record(record), truth)


def test_many_modes_under_coloured_forces(ambient):
    shapes = np.sin(np.outer(np.arange(1, 9), np.arange(1, 6)) * 0.37)
    red = lambda white: signal.lfilter([1], [1, -0.8], white, axis=0)  # noqa: E731
    record, truth = ambient(np.geomspace(1, 14, 8), [0.015] * 8, shapes, 600, forces=red)
    assert_finds(identify_record(record), truth)


def test_units_change_nothing_but_the_shapes(ambient):
    record, _ = ambient(*TWO)
    sizes = np.array([1e-9, 1.0, 1e7])
    plain = identify_record(record)
    scaled = identify_record(replace(record, values=(record.values + 40) * sizes))
    assert len(plain.modes) == 2
    for a, b in zip(plain.modes, scaled.modes, strict=True):
        assert b.damping_ratio == pytest.approx(a.damping_ratio, rel=0.01)
        assert mac(b.shape / sizes, a.shape) > 0.9999


@pytest.mark.parametrize(("offset", "wander"), [(0, 0), (0.013, 0), (3, 0), (3, 0.02)])
def test_a_tone_is_reported_and_leaves_the_damping_alone(ambient, offset, wander):
    record, truth = ambient(*TWO)
    clean, hertz = identify_record(record), truth[1].frequency_hz + offset
    time = np.arange(len(record.values)) / 50
    tone = np.sin(2 * np.pi * np.cumsum(hertz + wander * np.sin(time / 23)) / 50)
    found = identify_record(replace(record, values=record.values + np.outer(tone, [9, 4, -2])))
    assert found.tones == pytest.approx([hertz], abs=0.001 + 1.5 * wander)
    assert_finds(found, truth)
    assert found.modes[1].damping_ratio == pytest.approx(clean.modes[1].damping_ratio, rel=0.08)


def test_dead_duplicated_and_clipped_channels_are_named(ambient):
    record, truth = ambient(*TWO)
    a, b, c = record.values.T
    rail = 2.5 * c.std()
    values = np.c_[a, np.full(len(a), 7.0), b, -2 * a, c.clip(-rail, rail), a * np.nan]
    found = identify_record(TimeRecord(values, 50, tuple("uvwxyz"), ("",) * 6))
    assert len(found.notes) == 4
    assert noted(found, "'v' is dead") and noted(found, "'z' is dead")
    assert noted(found, "'x' duplicates 'u'") and noted(found, "'y' is clipped")
    wide = [replace(m, shape=m.shape[[0, 0, 1, 0, 2, 0]] * [1, 0, 1, -2, 1, 0]) for m in truth]
    assert_finds(found, wide)


@pytest.mark.parametrize("filler", [np.nan, 0.0])
def test_gaps_are_named_and_left_out(ambient, filler):
    record, truth = ambient(*TWO)
    record.values[5000:6500, 1] = filler
    record.values[[100, 9000, 9001], 0] = np.nan
    found = identify_record(record)
    assert noted(found, "'b'", "for 30 s, first at 100 s") and noted(found, "'a'", "3 samples")
    assert_finds(found, truth)


def test_many_dropouts_do_not_pass_for_damping(ambient):
    record, truth = ambient([2.0, 6.0], [0.01, 0.004], SHAPES, seconds=1500)
    lost = np.random.default_rng(1).random(len(record.values) // 10) < 0.015
    record.values[lost.repeat(10)] = np.nan
    assert_finds(identify_record(record), truth)


def test_a_channel_that_dies_early_does_not_cost_the_others_their_record(ambient):
    record, truth = ambient(*TWO)
    record.values[2000:, 2] = np.nan
    found = identify_record(record)
    assert noted(found, "'c' is missing or frozen for 90%")
    assert_finds(found, truth, shapes=False)


def test_spikes_are_named_and_replaced(ambient):
    record, truth = ambient(*TWO)
    record.values[[700, 9000], 2] = 1e4
    found = identify_record(record)
    assert noted(found, "'c' has lone spikes: 2 samples")
    assert_finds(found, truth)


def test_a_single_decay_is_called_no_ambient_record(ambient):
    blow = lambda white: 0 * white + (np.arange(len(white)) == 300)[:, None]  # noqa: E731
    record, _ = ambient(*TWO, seconds=100, forces=blow)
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


@pytest.mark.parametrize(("period", "length"), [(100, 12), (2, 1)])
def test_regular_gaps_make_no_side_bands(ambient, period, length):
    record, truth = ambient([2.0, 9.0], [0.01, 0.005], SHAPES)
    record.values[np.arange(len(record.values)) % period < length] = np.nan
    hertz = [mode.frequency_hz for mode in identify_record(record).modes]
    assert hertz == pytest.approx([mode.frequency_hz for mode in truth], rel=0.01)


def test_modes_of_short_records_are_not_taken_for_tones(ambient):
    records = (ambient([2.0, 6.0], [0.03, 0.01], SHAPES, 30, seed)[0] for seed in range(12))
    assert [tone for record in records for tone in identify_record(record).tones] == []


def test_a_coarse_converter_is_no_fault(ambient):
    record, truth = ambient(*TWO)
    found = identify_record(replace(record, values=np.round(record.values / 3).astype(np.int16)))
    assert found.notes == []
    assert_finds(found, truth)


def test_a_record_too_short_says_so(ambient):
    record, _ = ambient([2.0, 6.0], [0.005, 0.03], SHAPES, seconds=60)
    found = identify_record(record)
    assert noted(found, "too short for the damping at 1.9") and not noted(found, "at 5.")
    with pytest.raises(InputError, match=r"too short.*1000 s"):
        identify_record(record, band=(0, 0.1))
    with pytest.raises(InputError, match="100 samples are too short"):
        identify_record(replace(record, values=record.values[:100]))
    with pytest.raises(InputError, match="no signal is left"):
        identify_record(replace(record, values=0 * record.values))


def test_a_long_record_is_pooled_from_parts_in_bounded_memory(ambient, monkeypatch):
    monkeypatch.setattr(parts, "_LONGEST", 2**15)
    record, truth = ambient(*TWO, seconds=4 * 3600)
    record.values[100_000:180_000] = np.nan
    short = identify_record(replace(record, values=record.values[:60_000]))
    tracemalloc.start()
    found = identify_record(record)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < record.values.nbytes / 3
    assert_finds(found, truth)
    assert found.modes[0].damping_error < short.modes[0].damping_error / 2
    assert noted(found, "In the part that starts at", "left out, as no signal")


def test_parts_cover_the_record():
    for samples in np.random.default_rng(0).integers(1, 10**8, 50).tolist():
        starts, stops = np.transpose([(p.start, p.stop) for p in parts.parts_of(samples)])
        assert (starts[0], stops[-1]) == (0, samples)
        assert np.all(starts[1:] <= stops[:-1]) and np.all(stops - starts <= 2**21)


@pytest.mark.parametrize("method", ["efdd", "era-next"])
@pytest.mark.parametrize("wander", [0, 0.01])
def test_a_tone_does_not_mislead_the_classical_methods(ambient, method, wander):
    record, truth = ambient(*TWO, seconds=1200)
    time = np.arange(len(record.values)) / 50
    hertz = truth[1].frequency_hz + 0.2 + wander * np.sin(time / 23)
    tone = np.outer(np.sin(2 * np.pi * np.cumsum(hertz) / 50), SHAPES[1]) * 5
    clean, found = (
        identify_record(replace(record, values=values), method=method).modes[1]
        for values in (record.values, record.values + tone)
    )
    assert found.damping_ratio == pytest.approx(clean.damping_ratio, rel=0.1)
    assert found.frequency_hz == pytest.approx(clean.frequency_hz, rel=0.002)


def test_a_fan_that_starts_and_stops_is_no_mode_but_a_light_mode_is(ambient):
    shapes = [*SHAPES, [0.5, -1.0, 0.7]]
    record, truth = ambient([2.0, 6.0, 13.0], [0.02, 0.02, 0.002], shapes, seconds=1800)
    time = np.arange(len(record.values)) / 50
    fan = np.sin(2 * np.pi * np.cumsum(9 + 0.004 * np.sin(time / 41)) / 50) * (time % 700 < 230)
    found = identify_record(replace(record, values=record.values + np.outer(fan, [1, 1, 2])))
    assert_finds(found, truth)
    assert found.tones == pytest.approx([9], abs=0.02)


def test_one_dashpot_makes_complex_modes_whose_damping_is_found():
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


def test_a_weak_mode_beside_strong_ones_is_not_lost_to_the_joint_fit(ambient):
    shapes = [*SHAPES, [0.1, -0.15, 0.08]]
    record, truth = ambient([2.0, 6.0, 6.6], [0.02, 0.02, 0.01], shapes)
    assert_finds(identify_record(record), truth, shapes=False)


@pytest.mark.parametrize("method", ["efdd", "era-next"])
def test_the_classical_methods_on_a_long_record(ambient, method):
    record, truth = ambient(*TWO, seconds=12000)
    for mode, true in zip(identify_record(record, method=method).modes, truth, strict=True):
        assert mode.frequency_hz == pytest.approx(true.frequency_hz, rel=0.004)
        assert mode.damping_ratio == pytest.approx(true.damping_ratio, rel=0.15)
        assert mac(mode.real_shape, true.shape) > 0.99
        assert mode.damping_interval is None


def test_efdd_reads_an_exact_decay():
    time = np.arange(5000) / 50 - 50
    decay = (time >= 0) * np.exp(-0.02 * 8 * np.pi * np.abs(time)) * np.sin(8 * np.pi * time)
    [mode] = efdd(np.outer(decay, [1, -2]), 50, [4.0])
    assert (mode.frequency_hz, mode.damping_ratio) == pytest.approx(
        (4, 0.02), rel=0.02
    )  # Hann adds 1 %
