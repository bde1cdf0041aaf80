"""The eigensystem realisation algorithm on correlation functions (ERA-NExT)."""

from collections.abc import Sequence

import numpy as np

from vibscan.identification.mode import Mode

_BLOCKS = 12  # rows and columns of the Hankel matrix
_OVERSAMPLING = 6  # lags in a cycle of the mode
_MOST_REFERENCES = 4
_LINES_AT_ONCE = 1024


def era_next(values: np.ndarray, rate: float, peaks: Sequence[float]) -> list[Mode | None]:
    """A mode for each peak (Hz) of `values[sample, channel]`, or None where no pole is near.

    Under white forces, correlations decay as free vibrations do. Each peak has a realisation of its
    own, from correlations resampled to six lags a cycle, so that modes decades apart fare alike.
    """
    lines = np.fft.rfft(values, 2 * len(values), axis=0)
    step = rate / (2 * len(values))
    modes: list[Mode | None] = []
    for peak in peaks:
        kept = lines[: round(_OVERSAMPLING / 2 * peak / step) + 1]
        top = (len(kept) - 1) * step
        rivals = [other for other in peaks if other < top]
        poles, shapes = _realise(kept, step, peak, 2 * len(rivals) + 4)
        hertz = np.abs(poles) / (2 * np.pi)
        # Peaks and poles pair off nearest first, so that two close peaks do not share a pole.
        distance = np.abs(poles / (2j * np.pi) - np.array(rivals)[:, None])
        modes.append(None)
        for _ in range(min(distance.shape)):
            rival, pole = np.unravel_index(distance.argmin(), distance.shape)
            if rivals[rival] == peak:
                if abs(hertz[pole] / peak - 1) < 0.05:
                    ratio = -poles[pole].real / abs(poles[pole])
                    modes[-1] = Mode(float(hertz[pole]), float(ratio), shapes[:, pole])
                break
            distance[rival], distance[:, pole] = np.inf, np.inf
    return modes


def _realise(lines: np.ndarray, step: float, peak: float, order: int) -> tuple[np.ndarray, ...]:
    """Stable poles of positive frequency in rad/s, and their shapes [channel, pole]."""
    size, samples = lines.shape[1], 2 * (len(lines) - 1)
    blocks = min(_BLOCKS, samples // 8)
    around = lines[round(0.9 * peak / step) : round(1.1 * peak / step) + 1]
    references = np.argsort(-np.linalg.norm(around, axis=0))[:_MOST_REFERENCES]
    # Lag 0 holds the sensors' noise, and the next one the ringing of the cut.
    lags = np.arange(2, 2 * blocks + 2)
    correlations = _correlations(lines, references, lags) / (samples / 2 - lags)[:, None, None]
    index = np.add.outer(np.arange(blocks), np.arange(blocks))
    hankel, shifted = (
        correlations[index + shift].swapaxes(1, 2).reshape(blocks * size, -1) for shift in (0, 1)
    )
    left, values, right = np.linalg.svd(hankel, full_matrices=False)
    left, root, right = left[:, :order], np.sqrt(values[:order]), right[:order]
    roots, vectors = np.linalg.eig((left / root).T @ shifted @ (right.T / root))
    kept = (roots.imag > 0) & (np.abs(roots) < 1)
    return np.log(roots[kept]) * samples * step, (left[:size] * root) @ vectors[:, kept]


def _correlations(lines: np.ndarray, references: np.ndarray, lags: np.ndarray) -> np.ndarray:
    """[lag, channel, reference]. For so few lags, plain sums beat an inverse FFT."""
    samples, sums = 2 * (len(lines) - 1), np.zeros((len(lags), lines.shape[1] * len(references)))
    weights = np.r_[1, np.full(len(lines) - 2, 2), 1] / samples
    angles = 2j * np.pi / samples * lags[:, None]
    waves = np.exp(angles * np.arange(_LINES_AT_ONCE))
    for start in range(0, len(lines), _LINES_AT_ONCE):
        block, weight = (each[start : start + _LINES_AT_ONCE] for each in (lines, weights))
        products = block[:, :, None] * (block[:, references].conj() * weight[:, None])[:, None]
        products = products.reshape(len(block), -1)
        sums += (np.exp(angles * start) * (waves[:, : len(block)] @ products)).real
    return sums.reshape(len(lags), -1, len(references))
