import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from vibscan.learning.features import log_magnitude


def test_magnitudes_and_each_records_own_floor():
    response = np.array([[[6 + 8j, 0]], [[-1e-3j, 1e-20]]])
    features = log_magnitude(response)
    assert features.dtype == np.float32
    half = np.log10(2) / 2  # one of two values holds all of the square
    np.testing.assert_allclose(features, [[[1, -3 - half]], [[-3, -7 - half]]], rtol=1e-6)


def test_a_silent_record_stays_finite():
    assert np.isfinite(log_magnitude(np.zeros((1, 2, 2), complex))).all()


@settings(derandomize=True, deadline=None)
@given(st.integers(-15, 6), st.floats(0, 7))
def test_a_change_of_unit_or_phase_only_shifts_the_features(decades, phase):
    response = np.array([[[2 - 1j, 0, 1e-9]]])
    changed = log_magnitude(response * 10.0**decades * np.exp(1j * phase))
    np.testing.assert_allclose(changed, log_magnitude(response) + decades, atol=1e-5)
