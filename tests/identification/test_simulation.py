import numpy as np
import pytest

from vibscan.identification.simulation import respond, three_storeys


def test_the_filter_is_newmarks_rule():
    force, dt, omega, ratio = np.random.default_rng(0).standard_normal(300), 1 / 64, 30.0, 0.04
    x = v = a = 0.0
    expected = []
    for f in force:
        x, v = x + dt * v + dt**2 / 4 * a, v + dt / 2 * a
        a = (f - 2 * ratio * omega * v - omega**2 * x) / (
            1 + ratio * omega * dt + (omega * dt) ** 2 / 4
        )
        x, v = x + dt**2 / 4 * a, v + dt / 2 * a
        expected.append(a)
    hertz = np.array([omega / (2 * np.pi)])
    values, _ = respond(hertz, np.array([ratio]), np.ones((1, 1)), force[:, None], 64)
    assert values[:, 0] == pytest.approx(expected, abs=1e-9)


def test_the_frame_has_the_papers_frequencies_less_newmarks_shift():
    random = np.random.default_rng(0)
    record, modes = three_storeys(1, 0.02, random)
    assert record.values.shape == (76800, 3)
    assert [mode.frequency_hz for mode in modes] == pytest.approx([1, 2.73, 3.73], rel=1e-3)
    top, exact = three_storeys(5, 0.02, random, seconds=1)[1][2], 5 * (2 + 3**0.5)
    angle = np.pi * exact / 256
    assert top.frequency_hz == pytest.approx(256 / np.pi * np.arctan(angle), rel=1e-4)
    assert top.damping_ratio == pytest.approx(
        0.02 * angle / (1 + angle**2) / np.arctan(angle), 1e-3
    )
