"""Which modes are fitted together, and between which frequencies."""

from collections.abc import Iterator

import numpy as np

from vibscan.identification.mode import Mode
from vibscan.identification.spectrum import Spectrum

NARROW, WIDE = 10, 50  # half-widths on each side of a mode
MOST_TOGETHER = 4
_FEWEST_LINES = 30  # on each side


def groups(
    spectrum: Spectrum, modes: list[Mode], reach: float
) -> Iterator[tuple[list[Mode], float, float]]:
    """Runs of modes whose bands overlap, each with the limits that its neighbours set."""
    centres = np.array([mode.frequency_hz for mode in modes])
    reaches = np.array([_reach(spectrum, mode, reach) for mode in modes])
    apart = np.diff(centres) / (reaches[1:] + reaches[:-1])
    runs = [(0, len(modes))] if modes else []
    while runs:
        start, stop = runs.pop()
        gaps = apart[start : stop - 1]
        if len(gaps) and (gaps.max() > 0.7 or stop - start > MOST_TOGETHER):
            cut = start + 1 + int(gaps.argmax())
            runs += [(cut, stop), (start, cut)]
            continue
        low = 0.6 * centres[start - 1] + 0.4 * centres[start] if start else 0.0
        high = 0.6 * centres[stop] + 0.4 * centres[stop - 1] if stop < len(modes) else spectrum.top
        yield modes[start:stop], float(low), float(high)


def _reach(spectrum: Spectrum, mode: Mode, widths: float) -> float:
    share = 0.5 if widths == NARROW else 0.75
    wanted = max(widths * mode.half_width, _FEWEST_LINES * spectrum.step)
    return min(wanted, share * mode.frequency_hz)


def limits(
    spectrum: Spectrum, modes: list[Mode], widths: float, low: float, high: float
) -> tuple[float, float]:
    """In Hz: `widths` half-widths around the modes, within `low` and `high`."""
    reaches = [(mode.frequency_hz, _reach(spectrum, mode, widths)) for mode in modes]
    return max(low, min(f - r for f, r in reaches)), min(high, max(f + r for f, r in reaches))
