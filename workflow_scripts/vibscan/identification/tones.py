"""Machine tones, told apart from modes.

A mode under random forces has a skirt and a swelling envelope, however light its damping. A steady
tone is one sinusoid with no skirt, and a wandering one still has a steady envelope.
"""

import statistics

import numpy as np

from vibscan.identification.mode import Mode
from vibscan.identification.spectrum import Spectrum

_NEAR, _FAR, _REMOVED = 5, 24, 256  # lines on each side
_LIGHT = 0.0035  # a damping ratio
_WANDER = 0.005  # of a tone's frequency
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
        if not spectrum.usable[line]:
            continue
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
        blank_side_bands(spectrum, tones[-1], amplitudes)
    return tones


def blank_side_bands(spectrum: Spectrum, hertz: float, shape: np.ndarray) -> None:
    """Mark the lines unusable that stand out near a tone, as they do if its speed varies."""
    centre = round(hertz / spectrum.step)
    reach = max(2 * _FAR, round(_WANDER * centre))
    near = np.arange(max(centre - reach, 1), min(centre + reach, len(spectrum.lines) - 1))
    power = np.abs(spectrum.lines[near] @ shape.conj()) ** 2
    spectrum.usable[near[power > 12 * np.median(power), None] + np.arange(-1, 2)] = False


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


def machine_lines(spectrum: Spectrum, modes: list[Mode], tones: list[float]) -> list[Mode]:
    """The fitted peaks that are weak, drifting or intermittent tones.

    They are narrower than the record resolves and than any structure's, or far narrower than the
    other modes. A peak only somewhat narrower must also come and go, or lie at a known tone.
    """
    damped = [mode.damping_ratio for mode in modes if mode.damping_ratio > _LIGHT]
    usual = statistics.median(damped) if len(damped) > 1 else 0.0
    return [
        mode
        for mode in modes
        if (mode.half_width < 0.6 * spectrum.step and mode.damping_ratio < 0.0005)
        or mode.damping_ratio < min(0.001, usual / 12)
        or (
            mode.damping_ratio < min(_LIGHT, usual / 4)
            and (
                any(abs(tone / mode.frequency_hz - 1) < _WANDER for tone in tones)
                or _comes_and_goes(spectrum, mode)
            )
        )
    ]


def _comes_and_goes(spectrum: Spectrum, mode: Mode) -> bool:
    """Whether a peak's height over its flanks varies in time by more than a mode's can."""
    centre, width = round(mode.frequency_hz / spectrum.step), mode.half_width / spectrum.step
    reach = min(round(12 * width), centre, len(spectrum.lines) - 1 - centre)
    if (parts := min(int(width), 16)) < 4 or reach < 6 * width:
        return False
    offsets = np.arange(-reach, reach + 1)
    along = spectrum.lines[centre + offsets] @ mode.shape.conj()
    weights = np.abs(offsets) < 2 * width, np.abs(offsets) > 4 * width
    powers = np.abs(np.fft.ifft(along * weights, 64 * parts * (1 + reach // 32 // parts))) ** 2
    peak, flanks = powers.reshape(2, parts, -1).sum(axis=2) + 1e-300
    chance = parts / (2 * width) * (1 + 3.3 * np.sqrt(2 / (parts - 1)))
    return bool(np.log(peak / flanks).var(ddof=1) > chance)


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


def distinct(tones: list[float]) -> list[float]:
    """Rising, and only one of each run of close ones: a tone that wanders."""
    hertz = np.sort(tones)
    runs = np.split(hertz, 1 + np.flatnonzero(hertz[1:] > (1 + _WANDER) * hertz[:-1]))
    return [float(run[len(run) // 2]) for run in runs if len(run)]


def without_tones(spectrum: Spectrum, samples: int) -> np.ndarray:
    """The tapered record [sample, channel] again, with the lines beside a tone in place of it."""
    lines, good = spectrum.lines.copy(), np.flatnonzero(spectrum.usable)
    bad = np.flatnonzero(~spectrum.usable)
    nearest = np.rint(np.interp(bad, good, np.arange(len(good)))).astype(int)
    lines[bad] = lines[good[np.clip(nearest + good[nearest] - bad, 0, len(good) - 1)]]
    return np.fft.irfft(lines, samples, axis=0).astype(float)
