"""Records with faults of their sensors or their logger."""

from dataclasses import replace

import numpy as np
import pytest

from vibscan.identification.identifier import identify_record
from vibscan.values.errors import InputError
from vibscan.values.time_record import TimeRecord


def test_dead_duplicated_and_clipped_channels_are_named(ambient, assert_finds, noted):
    record, truth = ambient()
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
def test_gaps_are_named_and_left_out(ambient, filler, assert_finds, noted):
    record, truth = ambient()
    record.values[5000:6500, 1] = filler
    record.values[[100, 9000, 9001], 0] = np.nan
    found = identify_record(record)
    assert noted(found, "'b'", "for 30 s, first at 100 s") and noted(found, "'a'", "3 samples")
    assert_finds(found, truth)


def test_many_dropouts_do_not_pass_for_damping(ambient, assert_finds):
    record, truth = ambient(damping=[0.01, 0.004], seconds=1500)
    lost = np.random.default_rng(1).random(len(record.values) // 10) < 0.015
    record.values[lost.repeat(10)] = np.nan
    assert_finds(identify_record(record), truth)


def test_a_channel_that_dies_early_does_not_cost_the_others_their_record(
    ambient, assert_finds, noted
):
    record, truth = ambient()
    record.values[2000:, 2] = np.nan
    found = identify_record(record)
    assert noted(found, "'c' is missing or frozen for 90%")
    assert_finds(found, truth, shapes=False)


def test_spikes_are_named_and_replaced(ambient, assert_finds, noted):
    record, truth = ambient()
    record.values[[700, 9000], 2] = 1e4
    found = identify_record(record)
    assert noted(found, "'c' has lone spikes: 2 samples")
    assert_finds(found, truth)


@pytest.mark.parametrize(("period", "length"), [(100, 12), (2, 1)])
def test_regular_gaps_make_no_side_bands(ambient, period, length):
    record, truth = ambient([2.0, 9.0], [0.01, 0.005])
    record.values[np.arange(len(record.values)) % period < length] = np.nan
    hertz = [mode.frequency_hz for mode in identify_record(record).modes]
    assert hertz == pytest.approx([mode.frequency_hz for mode in truth], rel=0.01)


def test_a_coarse_converter_is_no_fault(ambient, assert_finds):
    record, truth = ambient()
    found = identify_record(replace(record, values=np.round(record.values / 3).astype(np.int16)))
    assert found.notes == []
    assert_finds(found, truth)


def test_a_record_too_short_says_so(ambient, noted):
    record, _ = ambient(damping=[0.005, 0.03], seconds=60)
    found = identify_record(record)
    assert noted(found, "too short for the damping at 1.9") and not noted(found, "at 5.")
    with pytest.raises(InputError, match=r"too short.*1000 s"):
        identify_record(record, band=(0, 0.1))
    with pytest.raises(InputError, match="100 samples are too short"):
        identify_record(replace(record, values=record.values[:100]))
    with pytest.raises(InputError, match="no signal is left"):
        identify_record(replace(record, values=0 * record.values))
