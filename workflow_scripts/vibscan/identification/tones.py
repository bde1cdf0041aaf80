"""Machine tones, told apart from modes.

A mode under random forces has a skirt and a swelling envelope, however light its damping. A steady
tone is one sinusoid with no skirt, and a wandering one still has a steady envelope.
"""

import numpy as np

from vibscan.identification.mode import Mode
from vibscan.identification.spectrum import Spectrum

_NEAR, _FAR, _REMOVED = 5, 24, 256  # lines on each side
_OFFSETS = np.linspace(-0.7, 0.7, 141)


def remove_steady_tones(spectrum: Spectrum) -> list[float]:
    """Subtract each steady sinusoid from the lines, in place, and return their frequencies."""
    lines, tones = spectrum.lines, []
    around = np.arange(-_FAR, _FAR + 1)
    near = np.abs(around) <= _NEAR
    candidates = _spikes(lines)
    if not len(candidates):
        return []
    kernels = _kernels(spectrum.taper, _OFFSETS, around)
    inner = kernels[:, near] / np.linalg.norm(kernels[:, near], axis=1, keepdims=True)
    for line in candidates:
        local = lines[line + around].astype(complex)
        local /= np.median(np.abs(local), axis=0) + 1e-30
        along = local @ local[_FAR].conj()
        match = np.abs(inner.conj() @ along[near])
        best = int(match.argmax())
        kernel = kernels[best]
        amplitude = np.vdot(kernel[near], along[near]) / np.vdot(kernel[near], kernel[near])
        rest = np.abs(along - amplitude * kernel) ** 2
        skirt, floor = rest[near].sum() / (2 * _NEAR - 0.5), rest[np.abs(around) > _FAR // 2].mean()
        # A skirt that is steep may be a mode narrower than a line, which needs stronger proof.
        needed = 30 + 2 * lines.shape[1] if skirt < 8 * floor else 300
        if match[best] ** 2 < needed * max(skirt, floor):
            continue
        wide = np.arange(max(-_REMOVED, -line), min(_REMOVED, len(lines) - line))
        whole = _kernels(spectrum.taper, _OFFSETS[[best]], wide)[0]
        amplitudes = kernel[near].conj() @ lines[line + around[near]]
        lines[line + wide] -= np.outer(whole, amplitudes / np.vdot(kernel[near], kernel[near]))
        spectrum.usable[line - 1 : line + 2] = False
        tones.append(float((line + _OFFSETS[best]) * spectrum.step))
    return tones


def _spikes(lines: np.ndarray) -> np.ndarray:
    """Lines that stand far above their block's median and top their neighbours, highest first."""
    block = 2 * _FAR
    length = len(lines) // block * block
    height = np.zeros(length, np.float32)
    for channel in lines[:length].T:
        power = np.abs(channel).reshape(-1, block) ** 2
        median = np.sort(power)[:, _FAR, None]
        height = np.maximum(height, (power / (median + 1e-30)).ravel())
    spikes = np.flatnonzero(height > 25)
    spikes = spikes[(spikes > _FAR) & (spikes < length - _FAR)]
    spikes = spikes[height[spikes] >= height[spikes[:, None] + np.arange(-2, 3)].max(axis=1)]
    return spikes[np.argsort(-height[spikes])]


def _kernels(taper: np.ndarray, offsets: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """[offset, line]: the transform of a tapered sinusoid that lies `offset` lines above line 0."""
    size, powers = len(taper), np.arange(16)
    # Taylor's series in the offset, about the middle of the record, takes one transform a term.
    time = 2 * np.pi * ((np.arange(size) + 0.5) / size - 0.5)
    terms = np.cumprod(np.vstack([taper, time / powers[1:, None]]), axis=0)
    series = np.vander(1j * offsets, len(powers), increasing=True) @ np.fft.fft(terms)[:, lines]
    return (
        series * np.exp(1j * np.pi * offsets)[:, None] * np.exp(-1j * np.pi * lines / size) / size
    )


def is_line(spectrum: Spectrum, peak: Mode) -> bool:
    """A fitted peak narrower than the record resolves, and than any structure's: a weak tone."""
    return peak.half_width < 0.6 * spectrum.step and peak.damping_ratio < 0.0005


def remove_if_wandering(spectrum: Spectrum, peak: Mode) -> bool:
    """Mark a peak's lines unusable if its envelope is too steady for a mode, and say so.

    The envelope's kurtosis is 2 for a Gaussian response and 1 for a tone of any frequency.
    """
    if peak.damping_ratio > 0.03:
        return False
    centre, width = round(peak.frequency_hz / spectrum.step), peak.half_width / spectrum.step
    reach = round(min(max(6 * width, 16), centre / 4))
    band = np.arange(centre - reach, min(centre + reach + 1, len(spectrum.lines)))
    along = spectrum.lines[band] @ peak.shape.conj()
    power = np.abs(np.fft.ifft(along, 4 * len(along))) ** 2
    place = np.arange(len(power)) * len(spectrum.taper) // len(power)
    power = power[spectrum.taper[place] > 0.99]
    if len(power) < 32:
        return False
    cells = np.sum(np.abs(along) ** 2) ** 2 / np.sum(np.abs(along) ** 4)
    cells *= spectrum.independence[centre]
    if np.mean(power**2) / np.mean(power) ** 2 > min(1.02 + 0.012 * cells, 1.35):
        return False
    level = np.abs(along) ** 2
    loud = band[level > 5 * np.quantile(level, 0.25) / 0.29]
    spectrum.usable[loud.min(initial=centre) - 2 : loud.max(initial=centre) + 3] = False
    return True
