"""Classical enhanced frequency domain decomposition, with the damping paper's defaults."""

from collections.abc import Sequence

import numpy as np

from vibscan.identification.decomposition import (
    Bell,
    Welch,
    bell,
    decompose,
    envelope,
    fit,
    gate,
    reach,
)
from vibscan.identification.mode import Mode

MAC_THRESHOLD = 0.95
SKIPPED_PEAKS = 3
FITTED_CYCLES = 15


def efdd(values: np.ndarray, rate: float, peaks: Sequence[float]) -> list[Mode | None]:
    """A mode for each peak (Hz) of `values[sample, channel]`, or None where no decay shows."""
    spectrum = decompose(values, rate, reach(peaks), Welch())
    return [classical_mode(bell(spectrum, peak, peaks)) for peak in peaks]


def classical_mode(of: Bell | None) -> Mode | None:
    """The mode by the default band and gate."""
    if of is None:
        return None
    extremes = SKIPPED_PEAKS + 2 * FITTED_CYCLES
    decay = envelope(of, of.alike(MAC_THRESHOLD), extremes)
    hertz, ratio = fit(decay, gate(SKIPPED_PEAKS, FITTED_CYCLES, extremes))
    return Mode(float(hertz), float(ratio), of.shape) if ratio > 0 else None
