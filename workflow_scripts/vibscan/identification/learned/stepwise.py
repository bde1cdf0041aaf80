"""Step-wise EFDD: three networks choose Welch's settings, the band and the gate (section 4.1)."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from vibscan.identification.decomposition import Bell, Welch, bell, decompose, envelope, fit, reach
from vibscan.identification.efdd import MAC_THRESHOLD
from vibscan.identification.learned import band_head, gate_head, welch_head
from vibscan.identification.learned.features import (
    MODE_WEIGHTS,
    global_statistics,
    local_channels,
    pooled,
)
from vibscan.identification.mode import Mode
from vibscan.learning.descent import Schedule, Trained, train
from vibscan.learning.layers import Arrays
from vibscan.values.errors import InputError

_NETWORKS = {
    "welch": (welch_head.start, welch_head.loss),
    "band": (band_head.start, band_head.loss),
    "gate": (gate_head.start, gate_head.loss),
}
HEADS = tuple(_NETWORKS)
CHECKED = 3  # settings nearest to a prediction
LEAST_R2 = 0.92


def examples(values: np.ndarray, rate: float, modes: Sequence[Mode]) -> Arrays:
    """Inputs and pseudo-labels, named `<head>_…`, of `values[sample, channel]` with three `modes`.

    The band and the gate learn from the spectrum that WelchHead is taught to choose.
    """
    peaks = [mode.frequency_hz for mode in modes]
    setting = welch_head.best_setting(values, rate, peaks)
    spectra = {x: decompose(values, rate, reach(peaks), x) for x in {Welch(), setting}}
    rows = []
    for mode, share in zip(modes, MODE_WEIGHTS, strict=True):
        of = bell(spectra[setting], mode.frequency_hz, peaks)
        if of is None:
            raise InputError(f"no line at {mode.frequency_hz:.3g} Hz; train on longer records")
        logs = envelope(of, of.alike(MAC_THRESHOLD), gate_head.EXTREMES).logs
        taught = gate_head.labels(logs, mode.damping_ratio) | {"inputs": gate_head.channels(logs)}
        rows.append(
            {f"gate_{name}": array for name, array in taught.items()}
            | {
                "gate_shares": share,
                "band_shares": share,
                "band_inputs": _neighbourhood(of),
                "band_label": band_head.best_band(of, mode.damping_ratio),
            }
        )
    arrays = {name: [row[name] for row in rows] for name in rows[0]} | {
        "welch_inputs": global_statistics(spectra[Welch()]),
        "welch_label": welch_head.TARGETS[welch_head.SETTINGS.index(setting)],
    }
    return {name: np.asarray(array, np.float32) for name, array in arrays.items()}


def train_head(
    head: str,
    examples: Mapping[str, np.ndarray],
    validation: np.ndarray,
    schedule: Schedule,
    random: np.random.Generator,
) -> Trained:
    """Train one of `HEADS` on stacked `examples`, holding out the records `validation[record]`.

    The weights returned include the inputs' `offset` and `scale`, from the training records alone.
    """
    prefix = f"{head}_"
    data = {name.removeprefix(prefix): x for name, x in examples.items() if name.startswith(prefix)}
    seen = data["inputs"][~validation].reshape(-1, data["inputs"].shape[-1])
    spread = seen.std(axis=0)
    scaling = {"offset": seen.mean(axis=0), "scale": np.where(spread > 0, spread, 1)}
    data["inputs"] = _scaled(scaling, data["inputs"])
    training, held = ({name: x[m] for name, x in data.items()} for m in (~validation, validation))
    start, loss = _NETWORKS[head]
    trained = train(loss, start(random), training, held, schedule, random)
    return replace(trained, weights=trained.weights | scaling)


def stepwise(
    weights: Mapping[str, Arrays], values: np.ndarray, rate: float, peaks: Sequence[float]
) -> list[Mode | None]:
    """A mode for each peak (Hz) of `values[sample, channel]`, or None where no decay shows.

    `weights` holds each head's; without "band", the classical MAC threshold sets the band. Where
    no checked setting or band reaches an R² of 0.92, classical EFDD's takes its place.
    """
    default = decompose(values, rate, reach(peaks), Welch())
    statistics = _scaled(weights["welch"], global_statistics(default))
    spectra = [
        default if setting == Welch() else decompose(values, rate, reach(peaks), setting)
        for setting in welch_head.ranked(weights["welch"], statistics, len(values) / rate)[:CHECKED]
    ]
    return [_mode(weights, [bell(x, peak, peaks) for x in (default, *spectra)]) for peak in peaks]


def _mode(weights: Mapping[str, Arrays], bells: list[Bell | None]) -> Mode | None:
    """`bells` are those of the default spectrum, then of the predicted ones."""
    tried = [(of, of.alike(MAC_THRESHOLD)) for of in bells if of]
    if not tried:
        return None
    of, mode = _micro_check(weights["gate"], tried)
    if "band" in weights:
        bands = band_head.ranked(weights["band"], _scaled(weights["band"], _neighbourhood(of)))
        predicted = [(of, band_head.lines(of, band)) for band in bands[:CHECKED]]
        _, mode = _micro_check(weights["gate"], [(of, of.alike(MAC_THRESHOLD)), *predicted])
    return mode


def _micro_check(weights: Arrays, tried: list[tuple[Bell, np.ndarray]]) -> tuple[Bell, Mode | None]:
    """Of bells with their lines, the one with the straightest gated envelope, and its mode.

    The first is the fall-back: it is taken only if none of the others is accepted.
    """
    decays = [envelope(of, lines, gate_head.EXTREMES) for of, lines in tried]
    logs = np.array([decay.logs for decay in decays])
    gates = gate_head.gates(weights, _scaled(weights, gate_head.channels(logs))) * np.isfinite(logs)
    logs = np.nan_to_num(logs)
    _, residuals, robust = gate_head.huber_line(np, logs, gates)
    best = np.argmax([LEAST_R2, *gate_head.determination(logs, residuals, gates)[1:]])
    of = tried[best][0]
    hertz, ratio = fit(decays[best], robust[best])
    return of, Mode(float(hertz), float(ratio), of.shape) if ratio > 0 else None


def _neighbourhood(of: Bell) -> np.ndarray:
    return pooled(local_channels(of.spectrum, of.peak))


def _scaled(weights: Arrays, inputs: np.ndarray) -> np.ndarray:
    return (inputs - weights["offset"]) / weights["scale"]
