import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from vibscan.learning.features import log_magnitude


def test_magnitudes_and_each_records_own_floor():
    response = np.array([[[6 + 8j, 0]], [[-1e-3j, 1e-20]]])
    features = log_magnitude(response, np.array([10, 1e-3]))
    assert features.dtype == np.float32
    np.testing.assert_allclose(features, [[[1, -3]], [[-3, -7]]], rtol=1e-6)


def test_a_silent_record_stays_finite():
    assert np.isfinite(log_magnitude(np.zeros((1, 2, 2), complex), np.zeros(1))).all()


@settings(derandomize=True, deadline=None)
@given(st.integers(-15, 6), st.floats(0, 7))
def test_a_change_of_unit_or_phase_only_shifts_the_features(decades, phase):
    response, rms = np.array([[[2 - 1j, 0, 1e-9]]]), np.ones(1)
    changed = log_magnitude(response * 10.0**decades * np.exp(1j * phase), rms * 10.0**decades)
    np.testing.assert_allclose(changed, log_magnitude(response, rms) + decades, atol=1e-5)
