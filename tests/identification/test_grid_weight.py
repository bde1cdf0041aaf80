from itertools import product

import numpy as np
import pytest
from scipy import signal

from vibscan.identification.decomposition import (
    WINDOWS,
    Decomposition,
    Welch,
    bell,
    decompose,
    envelope,
    fit,
    gate,
)
from vibscan.identification.efdd import efdd
from vibscan.identification.learned.grid_weight import (
    candidates,
    examples,
    grid_weight,
    loss,
    spectra_of,
    train_grid,
)
from vibscan.identification.simulation import three_storeys
from vibscan.learning.descent import Schedule

RATE = 32.0


@pytest.fixture(scope="module")
def case():
    record, truth = three_storeys(2.0, 0.015, np.random.default_rng(3), rate=RATE)
    return record.values, truth, [mode.frequency_hz for mode in truth]


def scipy_matrix(values, length, overlap, window):
    x, y = values.T[None], values.T[:, None]
    hertz, matrix = signal.csd(x, y, RATE, window, length, round(overlap * length))
    return hertz, np.moveaxis(matrix, -1, 0)


def choosing(logits):
    """A network that gives these logits whatever it sees."""
    scaling = {"mean": 0.0, "scale": 1.0, "least": -1.0, "most": 1.0}
    return {"weights_0": np.zeros((232, 507)), "biases_0": logits} | scaling


@pytest.mark.parametrize(
    "welch", [Welch(), Welch(0.02, 0.7, "hamming"), Welch(0.05, 0.3, "blackman")]
)
def test_singular_values_are_those_of_scipys_welch_matrix(case, welch):
    length = round(RATE / welch.resolution)
    _, matrix = scipy_matrix(case[0], length, welch.overlap, welch.window)
    spectrum = decompose(case[0], RATE, 10, welch)
    expected = np.linalg.svd(matrix, compute_uv=False)[1 : len(spectrum.first)]
    assert spectrum.first[1:] == pytest.approx(expected[:, 0], rel=1e-6)
    assert spectrum.second[1:] == pytest.approx(expected[:, 1], rel=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_an_oscillators_exact_spectrum_gives_its_pole(seed):
    peak, ratio = np.random.default_rng(seed).uniform([1, 0.005], [20, 0.03])
    hertz = np.arange(0, 2 * peak, 0.001)
    power = 1 / ((peak**2 - hertz**2) ** 2 + (2 * ratio * peak * hertz) ** 2)
    of = bell(Decomposition(0.001, power, 0 * power, np.ones((len(power), 1))), peak, [peak])
    found = fit(envelope(of, of.own, 40), gate(3, 15, 40))
    assert found[0] == pytest.approx(peak, rel=1e-3)
    assert found[1] == pytest.approx(ratio, rel=0.01)


def test_each_candidate_is_plain_efdd_with_its_setting(case):
    values, _, peaks = case
    _, found = candidates(spectra_of(values, RATE, peaks), peaks[0], peaks)
    assert found.shape == (3, 13, 13)
    time = np.arange(0, 12, 1 / 400)
    for w, window in enumerate(WINDOWS):
        hertz, matrix = scipy_matrix(values, 3200, 0.5, window)
        own = np.abs(hertz - peaks[0]) < peaks[0] / 2
        vectors, powers, _ = np.linalg.svd(matrix[own])
        top = np.argmax(powers[:, 0] * (np.abs(hertz[own] / peaks[0] - 1) <= 0.01))
        likeness = np.abs(vectors[:, :, 0] @ vectors[top, :, 0].conj()) ** 2
        waves = np.cos(2 * np.pi * np.outer(time, hertz[own]))
        for t, c in product(range(13), repeat=2):
            decay = np.abs(waves @ (powers[:, 0] * (likeness >= 0.85 + 0.01 * t)))
            extremes = decay[signal.find_peaks(decay)[0]][2 : 2 + 2 * (8 + c)]
            decrement = -2 * np.polyfit(range(len(extremes)), np.log(extremes), 1)[0]
            expected = decrement / np.hypot(2 * np.pi, decrement)
            assert found[w, t, c] == pytest.approx(expected, rel=0.005)


def test_all_weight_on_the_default_setting_is_classical_efdd(case):
    values, _, peaks = case
    logits = 100.0 * (np.arange(507) == np.ravel_multi_index((0, 10, 7), (3, 13, 13)))
    found = grid_weight(choosing(logits), values, RATE, peaks)
    for mode, classical in zip(found, efdd(values, RATE, peaks), strict=True):
        assert mode.damping_ratio == pytest.approx(classical.damping_ratio)
        assert mode.frequency_hz == pytest.approx(classical.frequency_hz)


def test_features_depend_on_neither_the_unit_nor_the_channels_order(case):
    values, truth, _ = case
    first, second = (examples(x, RATE, truth) for x in (values, 1e-9 * values[:, ::-1]))
    assert first["features"].shape == (3, 232)
    for name in first:
        assert second[name] == pytest.approx(first[name], abs=1e-6)
    assert np.isfinite(examples(values[:, :1], RATE, truth)["features"]).all()


def test_the_loss_weighs_the_modes_and_skips_missing_candidates():
    missing = np.broadcast_to(np.arange(507) % 2, (1, 3, 507))
    batch = {"features": np.zeros((1, 3, 232)), "candidates": 0.05 * (1 - missing)}
    batch |= {"missing": missing, "truth": np.array([[0.04, 0.03, 0.02]])}
    assert loss(np, choosing(np.zeros(507)), batch) == pytest.approx([0.7 + 0.2 * 4 + 0.1 * 9])


def test_training_learns_which_candidate_is_right_and_scales_by_its_own_records():
    random = np.random.default_rng(0)
    features, held = random.choice([-1.0, 1.0], (100, 3, 2)), np.arange(100) >= 80
    features[held, :, 1] *= 50
    choices = random.uniform(0.01, 0.08, (100, 3, 2))
    truth = np.where(features[..., 0] > 0, choices[..., 0], choices[..., 1])
    data = {"features": features, "candidates": choices, "missing": 0 * choices, "truth": truth}
    trained = train_grid(data, held, Schedule(batch=8, max_epochs=20), random)
    guessing = np.mean((100 * (choices.mean(axis=2) - truth)) ** 2)
    assert trained.validation_loss.min() < 0.05 * guessing
    assert trained.weights["most"] == pytest.approx([1, 1])
