"""Machines, whose tones are no modes."""

from dataclasses import replace

import numpy as np
import pytest

from vibscan.identification.identifier import identify_record

SHAPES = [[0.4, 0.8, 1.0], [1.0, 0.3, -0.8]]


@pytest.mark.parametrize(("offset", "wander"), [(0, 0), (0.013, 0), (3, 0), (3, 0.02)])
def test_a_tone_is_reported_and_leaves_the_damping_alone(ambient, offset, wander, assert_finds):
    record, truth = ambient()
    clean, hertz = identify_record(record), truth[1].frequency_hz + offset
    time = np.arange(len(record.values)) / 50
    tone = np.sin(2 * np.pi * np.cumsum(hertz + wander * np.sin(time / 23)) / 50)
    found = identify_record(replace(record, values=record.values + np.outer(tone, [9, 4, -2])))
    assert found.tones == pytest.approx([hertz], abs=0.001 + 1.5 * wander)
    assert_finds(found, truth)
    assert found.modes[1].damping_ratio == pytest.approx(clean.modes[1].damping_ratio, rel=0.08)


def test_modes_of_short_records_are_not_taken_for_tones(ambient):
    records = (ambient([2.0, 6.0], [0.03, 0.01], SHAPES, 30, seed)[0] for seed in range(12))
    assert [tone for record in records for tone in identify_record(record).tones] == []


def test_a_fan_that_starts_and_stops_is_no_mode_but_a_light_mode_is(ambient, assert_finds):
    shapes = [*SHAPES, [0.5, -1.0, 0.7]]
    record, truth = ambient([2.0, 6.0, 13.0], [0.02, 0.02, 0.002], shapes, seconds=1800)
    time = np.arange(len(record.values)) / 50
    fan = np.sin(2 * np.pi * np.cumsum(9 + 0.004 * np.sin(time / 41)) / 50) * (time % 700 < 230)
    found = identify_record(replace(record, values=record.values + np.outer(fan, [1, 1, 2])))
    assert_finds(found, truth)
    assert found.tones == pytest.approx([9], abs=0.02)
