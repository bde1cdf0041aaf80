"""Grid-weight EFDD: a network weighs the damping of 507 settings (the paper's section 4.2)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from vibscan.identification.decomposition import (
    WINDOWS,
    Decomposition,
    Welch,
    bell,
    decompose,
    envelope,
    fit,
    gate,
    reach,
)
from vibscan.identification.efdd import FITTED_CYCLES, MAC_THRESHOLD, SKIPPED_PEAKS
from vibscan.identification.learned.features import (
    MODE_WEIGHTS,
    global_statistics,
    local_channels,
    pooled,
)
from vibscan.identification.mode import Mode
from vibscan.learning.descent import Schedule, Trained, train
from vibscan.learning.layers import Arrays, dense, dense_weights, log_softmax

THRESHOLDS = np.arange(85, 98) / 100
CYCLES = np.arange(8, 21)
HIDDEN = (128, 64)
_EXTREMES = SKIPPED_PEAKS + 2 * CYCLES[-1]
_GATES = gate(SKIPPED_PEAKS, CYCLES, _EXTREMES)
_CLASSICAL = (
    list(WINDOWS).index(Welch().window),
    THRESHOLDS.tolist().index(MAC_THRESHOLD),
    CYCLES.tolist().index(FITTED_CYCLES),
)


def spectra_of(values: np.ndarray, rate: float, peaks: Sequence[float]) -> list[Decomposition]:
    """The default spectrum of `values[sample, channel]` under each window."""
    return [decompose(values, rate, reach(peaks), Welch(window=window)) for window in WINDOWS]


def candidates(
    spectra: Sequence[Decomposition], peak: float, peaks: Sequence[float]
) -> tuple[np.ndarray, np.ndarray]:
    """Frequency (Hz) and damping ratio [window, threshold, cycles]; NaN where no decay shows.

    One free decay serves all 13 gates, so the 507 candidates take 39 transforms.
    """
    fits = np.full((2, len(spectra), len(THRESHOLDS), len(CYCLES)), np.nan)
    for window, spectrum in enumerate(spectra):
        if of := bell(spectrum, peak, peaks):
            for threshold, band in enumerate(of.alike(THRESHOLDS)):
                fits[:, window, threshold] = fit(envelope(of, band, _EXTREMES), _GATES)
    return fits[0], np.maximum(fits[1], 0)


def examples(values: np.ndarray, rate: float, true_modes: Sequence[Mode]) -> Arrays:
    """What training needs of one record. Each array starts with the mode."""
    peaks = [mode.frequency_hz for mode in true_modes]
    truth = np.array([mode.damping_ratio for mode in true_modes])
    return _inputs(spectra_of(values, rate, peaks), peaks)[0] | {"truth": truth}


def train_grid(
    stacked: Arrays, validation: np.ndarray, schedule: Schedule, random: np.random.Generator
) -> Trained:
    """Train on `examples` stacked over records, but for those that `validation` marks."""
    seen = np.concatenate(stacked["features"][~validation])
    scaling = {
        "mean": seen.mean(axis=0),
        "scale": np.maximum(seen.std(axis=0), 1e-6),
        "least": seen.min(axis=0),
        "most": seen.max(axis=0),
    }
    data = stacked | {"features": _scaled(scaling, stacked["features"])}
    start = dense_weights([seen.shape[1], *HIDDEN, data["candidates"].shape[2]], random)
    parts = [{name: x[rows] for name, x in data.items()} for rows in (~validation, validation)]
    trained = train(loss, start, parts[0], parts[1], schedule, random)
    return replace(trained, weights=trained.weights | scaling)


def loss(xp: Any, weights: dict[str, Any], batch: dict[str, Any]) -> Any:
    """Each record's weighted squared error. In percent, or the weights' penalty would drown it."""
    errors = 100 * (_weighted(xp, weights, batch) - batch["truth"])
    return xp.sum(errors**2 * np.array(MODE_WEIGHTS, np.float32), axis=1)


def grid_weight(
    weights: Arrays, values: np.ndarray, rate: float, peaks: Sequence[float]
) -> list[Mode | None]:
    """A mode for each peak (Hz), or None. Frequency and shape are those of classical EFDD."""
    spectra = spectra_of(values, rate, peaks)
    inputs, frequencies = _inputs(spectra, peaks)
    ratios = _weighted(np, weights, inputs | {"features": _scaled(weights, inputs["features"])})
    bells = (bell(spectra[_CLASSICAL[0]], peak, peaks) for peak in peaks)
    return [
        Mode(float(hertz), float(ratio), of.shape) if of and hertz > 0 and ratio > 0 else None
        for of, hertz, ratio in zip(bells, frequencies, ratios, strict=True)
    ]


def _inputs(spectra: Sequence[Decomposition], peaks: Sequence[float]) -> tuple[Arrays, np.ndarray]:
    """The network's inputs, and the classical frequencies."""
    default = spectra[_CLASSICAL[0]]
    overall = global_statistics(default)
    features = [np.append(overall, pooled(local_channels(default, peak))) for peak in peaks]
    hertz, ratios = zip(*(candidates(spectra, peak, peaks) for peak in peaks), strict=True)
    flat = np.reshape(ratios, (len(peaks), -1))
    inputs = {
        "features": np.array(features),
        "candidates": np.nan_to_num(flat),
        "missing": np.isnan(flat).astype(float),
    }
    return inputs, np.array([each[_CLASSICAL] for each in hertz])


def _scaled(scaling: Arrays, features: np.ndarray) -> np.ndarray:
    """Held to what training saw, since a network extrapolates wildly."""
    held = np.clip(features, scaling["least"], scaling["most"])
    return (held - scaling["mean"]) / scaling["scale"]


def _weighted(xp: Any, weights: dict[str, Any], batch: dict[str, Any]) -> Any:
    logits = dense(xp, weights, batch["features"]) - 1e4 * batch["missing"]
    return xp.sum(xp.exp(log_softmax(xp, logits)) * batch["candidates"], axis=-1)
