"""EFDD and ERA-NExT."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import signal

from vibscan.identification.decomposition import Welch, decompose
from vibscan.identification.efdd import efdd
from vibscan.identification.era import _correlations
from vibscan.identification.identifier import identify_record
from vibscan.identification.mode import mac

SHAPES = [[0.4, 0.8, 1.0], [1.0, 0.3, -0.8]]


@pytest.mark.parametrize("method", ["efdd", "era-next"])
@pytest.mark.parametrize("wander", [0, 0.01])
def test_a_tone_does_not_mislead_the_classical_methods(ambient, method, wander):
    record, truth = ambient(seconds=1200)
    time = np.arange(len(record.values)) / 50
    hertz = truth[1].frequency_hz + 0.2 + wander * np.sin(time / 23)
    tone = np.outer(np.sin(2 * np.pi * np.cumsum(hertz) / 50), SHAPES[1]) * 5
    clean, found = (
        identify_record(replace(record, values=values), method=method).modes[1]
        for values in (record.values, record.values + tone)
    )
    assert found.damping_ratio == pytest.approx(clean.damping_ratio, rel=0.1)
    assert found.frequency_hz == pytest.approx(clean.frequency_hz, rel=0.002)


@pytest.mark.parametrize("method", ["efdd", "era-next"])
def test_the_classical_methods_on_a_long_record(ambient, method):
    record, truth = ambient(seconds=12000)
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


@pytest.mark.parametrize("samples", [600, 5000])
def test_eras_correlations_are_those_of_the_inverse_transform(samples):
    lines = np.fft.rfft(np.random.default_rng(0).standard_normal((samples, 3)), axis=0)
    lags, references = np.arange(2, 26), np.array([2, 0])
    expected = np.fft.irfft(lines[:, :, None] * lines[:, None, references].conj(), axis=0)[lags]
    assert _correlations(lines, references, lags) == pytest.approx(expected)


def test_more_channels_than_segments_give_the_spectral_matrixs_singular_values():
    values = np.random.default_rng(0).standard_normal((400, 9))
    found = decompose(values, 2, 0.8, Welch())
    _, matrix = signal.csd(values.T[None], values.T[:, None], 2, nperseg=200)
    powers = np.linalg.eigvalsh(matrix.T)[1 : len(found.first)]
    assert np.array([found.second, found.first]).T[1:] == pytest.approx(powers[:, -2:])
