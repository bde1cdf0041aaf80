"""Side bands of a mode, which gaps at regular intervals make."""

import numpy as np

from vibscan.identification.mode import Mode, mac
from vibscan.identification.screening import Screened
from vibscan.identification.spectrum import Spectrum


def without_echoes(peaks: list[Mode], screened: Screened, spectrum: Spectrum) -> list[Mode]:
    """Leave out each peak that has a stronger one's shape, and no more power than it leaks there.

    A record times a pattern of gaps has its spectrum convolved with that of the pattern.
    """
    present = screened.taper > 0
    if present.all() and np.isfinite(screened.record.values).all():
        return peaks
    for channel in screened.used:
        present &= np.isfinite(screened.record.values[:, channel])
    if np.count_nonzero(present) > 0.999 * len(present):
        return peaks
    pattern = np.abs(np.fft.fft(present * screened.taper)) ** 2
    pattern /= pattern[0]

    def lines(hertz: float, peak: Mode) -> np.ndarray:
        reach = max(2, round(peak.half_width / spectrum.step))
        return round(hertz / spectrum.step) + np.arange(-reach, reach + 1)

    def height(peak: Mode) -> float:
        near = spectrum.lines.take(lines(peak.frequency_hz, peak), axis=0, mode="clip")
        return float(np.mean(np.abs(near @ peak.shape.conj()) ** 2))

    def echoes(weak: Mode, strong: Mode) -> bool:
        shifts = (weak.frequency_hz + sign * strong.frequency_hz for sign in (-1, 1))
        leak = max(pattern.take(lines(shift, weak), mode="wrap").max() for shift in shifts)
        alike = mac(weak.shape, strong.shape) > 0.8
        return bool(alike and heights[weak] < min(0.5, 5 * leak) * heights[strong])

    heights = {peak: height(peak) for peak in peaks}
    return [peak for peak in peaks if not any(echoes(peak, other) for other in peaks)]
