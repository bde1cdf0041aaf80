"""Measurement noise (the paper's section 4.4)."""

from collections.abc import Iterator

import numpy as np

from vibscan.datasets.records import Records
from vibscan.values.seeds import generator


def noise_draws(records: Records, repeats: int, seed: int) -> Iterator[np.ndarray]:
    """For each repeat, white Gaussian noise at 0 dB: complex64 [record, line, channel], m/N.

    Its RMS is the record's own, over all channels and the whole band, and is shared equally
    between the real and the imaginary part.
    """
    if records.band_rms is None:
        raise ValueError("noise is scaled by the whole band's RMS, which these records lack")
    scale = (records.band_rms / np.sqrt(2)).astype(np.float32)[:, None, None]
    streams = [
        generator(seed, "noise", name, fill)
        for name, fill in zip(records.scenarios.names, records.fill.tolist(), strict=True)
    ]
    for _ in range(repeats):
        noise = np.empty(records.response.shape, np.complex64)
        parts = noise.view(np.float32)
        for stream, row in zip(streams, parts, strict=True):
            stream.standard_normal(dtype=np.float32, out=row)
        parts *= scale
        yield noise


def add_noise(response: np.ndarray, noise: np.ndarray, snr_db: float) -> np.ndarray:
    """The response with a draw of `noise_draws`, at SNR = 20 log₁₀(RMS of signal / of noise)."""
    return response + np.float32(10 ** (-snr_db / 20)) * noise
