"""The eigensystem realisation algorithm on correlation functions (ERA-NExT)."""

from collections.abc import Sequence

import numpy as np

from vibscan.identification.mode import Mode

_BLOCKS = 12  # rows and columns of the Hankel matrix
_OVERSAMPLING = 6  # lags in a cycle of the mode
_MOST_REFERENCES = 4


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
    correlations = np.stack(
        [np.fft.irfft(lines * lines[:, [i]].conj(), axis=0)[lags] for i in references], axis=2
    )
    correlations /= (samples / 2 - lags)[:, None, None]
    index = np.add.outer(np.arange(blocks), np.arange(blocks))
    hankel, shifted = (
        correlations[index + shift].swapaxes(1, 2).reshape(blocks * size, -1) for shift in (0, 1)
    )
    left, values, right = np.linalg.svd(hankel, full_matrices=False)
    left, root, right = left[:, :order], np.sqrt(values[:order]), right[:order]
    roots, vectors = np.linalg.eig((left / root).T @ shifted @ (right.T / root))
    kept = (roots.imag > 0) & (np.abs(roots) < 1)
    return np.log(roots[kept]) * samples * step, (left[:size] * root) @ vectors[:, kept]
