"""Long records."""

import tracemalloc
from dataclasses import replace

import numpy as np

from vibscan.identification import parts
from vibscan.identification.identifier import identify_record


def test_a_long_record_is_pooled_from_parts_in_bounded_memory(
    ambient, monkeypatch, assert_finds, noted
):
    monkeypatch.setattr(parts, "_LONGEST", 2**15)
    record, truth = ambient(seconds=4 * 3600)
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
