"""H1 averaging against the closed form of two oscillators."""

import numpy as np
import pytest
from scipy import signal

from vibscan.dynamics.excitation import simulate_test
from vibscan.measurements.averaging import average
from vibscan.values.errors import InputError
from vibscan.values.modes import Modes

HERTZ = np.array([20.0, 47.0])
SHAPES = np.array([[1.0, 0.6], [0.7, -1.1]])


def modes(damping):
    return Modes(HERTZ, np.full(2, damping), SHAPES, SHAPES, ("A", "B"), ("A", "B"), 100.0)


def exact(frf, damping):
    s, omega = 2j * np.pi * frf.hertz[:, None] + frf.decay, 2 * np.pi * HERTZ
    ends = np.array([["AB".index(end) for end in channel] for channel in frf.channels])
    residues = SHAPES[:, ends[:, 0]] * SHAPES[:, ends[:, 1]]
    return s**2 / (s**2 + 2 * damping * omega * s + omega**2) @ residues


def averaged(values, references="A"):
    return average(values[:, :-2], values[:, -2:], 400.0, list(references), "AB")


def error(frf, damping):
    return np.linalg.norm(frf.values - exact(frf, damping)) / np.linalg.norm(frf.values)


def test_the_simulation_agrees_with_integration_in_time():
    record = simulate_test(modes(0.002), "A", 2, hits=2)
    force = signal.resample(record.values[:, 0], 16 * len(record.values))
    times = np.arange(len(force)) / (16 * record.rate)
    modal = [
        signal.lsim(([1, 0, 0], [1, 0.004 * w, w**2]), force, times)[1] for w in 2 * np.pi * HERTZ
    ]
    motion = np.transpose(modal)[::16] @ (SHAPES[:, :1] * SHAPES)
    np.testing.assert_allclose(record.values[:, 1:], motion, atol=0.003 * motion.max())


@pytest.mark.parametrize(
    ("damping", "hits", "windowed"), [(0.02, 5, False), (0.001, 1, True), (0.02, 0, False)]
)
def test_the_closed_form_is_recovered(damping, hits, windowed):
    record = simulate_test(modes(damping), "A", 4 * hits or 200, hits=hits)
    frf, coherence, notes = averaged(record.values + np.array([0.3, -2, 9.81]))
    assert error(frf, damping) < 0.012
    assert (frf.decay > 0, frf.variance is None, notes) == (windowed, hits == 1, [])
    assert frf.hertz[-1] == pytest.approx(100, rel=0.03)
    assert np.median(coherence) > 0.999


def test_half_sine_hits_from_the_first_sample_on_a_system_of_scipys():
    force, (top, bottom) = np.zeros(6000), ([0.2, 0, -0.2], [1, -1.9, 0.99])
    for start, size in ((0, 100), (2100, 70), (3950, 130)):
        force[start : start + 6] = size * np.sin(np.linspace(0, np.pi, 6))
    motion = signal.lfilter(top, bottom, force)
    force += 0.01 * np.random.default_rng(0).standard_normal(6000)
    frf, _, notes = average(force, motion[:, None], 1000, ["A"], ["B"])
    right = signal.freqz(top, bottom, frf.hertz, fs=1000)[1]
    assert (notes, frf.decay) == ([], 0)
    np.testing.assert_allclose(frf.values[:, 0], right, rtol=0.02, atol=0.01)


def test_the_window_adds_only_the_decay_that_is_lacking():
    frf = averaged(simulate_test(modes(0.004), "A", 4, hits=1, snr_db=40).values).frf
    own = 0.004 * 2 * np.pi * HERTZ[0]
    assert (frf.decay + own) / np.diff(frf.hertz)[0] == pytest.approx(np.log(100), rel=0.05)


@pytest.mark.parametrize(("damping", "hits"), [(0.02, 5), (0.0005, 4), (0.02, 0)])
def test_variance_and_smear_are_those_of_the_errors(damping, hits):
    """Each hit is recorded from rest, as an analyser's triggered blocks are."""
    tests = [simulate_test(modes(damping), "A", 8, hits=1, seed=n) for n in range(hits)]
    clean = np.vstack(
        [each.values for each in tests or [simulate_test(modes(damping), "A", 99, hits=0)]]
    )
    errors, variances = [], []
    for seed in range(8):
        noise = np.random.default_rng(seed).standard_normal(clean.shape) * [0, 0.1, 0.1]
        frf = averaged(clean + noise * clean.std(axis=0)).frf
        frf = frf.at((frf.hertz > 55) & (frf.hertz < 75))
        errors.append(frf.values - exact(frf, damping))
        variances.append(frf.variance)
    errors = np.vstack(errors)
    power = np.mean(np.abs(errors) ** 2)
    assert np.vstack(variances).mean() == pytest.approx(power, rel=0.1)
    alike = frf.smear**2 / (frf.smear**2 + np.diff(frf.hertz)[0] ** 2)
    assert np.mean(errors[1:] * errors[:-1].conj()).real / power == pytest.approx(alike, abs=0.06)


def test_bad_hits_are_left_out_and_named():
    hit = simulate_test(modes(0.02), "A", 3, hits=1).values
    double, gap = hit + 0.4 * np.roll(hit, 40, axis=0), hit.copy()
    gap[500, 1] = np.nan
    limits = 1.5 * np.abs(hit).max(axis=0)
    values = np.vstack([hit, double, np.clip(4 * hit, -limits, limits), 0.8 * hit, gap, hit[:300]])
    frf, _, notes = averaged(values)
    assert [(note[:5], note.split(" is ")[1]) for note in notes] == [
        ("hit 2", "a double hit"),
        ("hit 3", "overloaded"),
        ("hit 5", "broken by a gap"),
        ("hit 6", "cut short"),
    ]
    assert error(frf, 0.02) < 0.005
    with pytest.raises(InputError, match=r"no usable hit at A \(hit 1 .* double hit\)"):
        averaged(double)


def test_a_roving_hammer_has_a_column_for_each_point_or_one_for_all():
    values = np.vstack([simulate_test(modes(0.02), name, 6, hits=2).values for name in "AB"])
    at_first = np.arange(len(values)) < len(values) / 2
    apart = np.column_stack([values[:, 0] * at_first, values[:, 0] * ~at_first, values[:, 1:]])
    for each, references in ((values, "AB"), (values, "AABB"), (apart, "AB")):
        frf = averaged(each, references).frf
        assert list(map(str, frf.channels)) == ["A_A", "A_B", "B_A", "B_B"]
        assert error(frf, 0.02) < 0.005
    with pytest.raises(InputError, match="4 hits cannot be shared"):
        averaged(values, "ABC")
