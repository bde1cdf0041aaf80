"""Simulated tests with a hammer or a shaker."""

import numpy as np
from scipy import fft

from vibscan.values.modes import Modes
from vibscan.values.time_record import TimeRecord


def simulate_test(
    modes: Modes,
    reference: str,
    seconds: float,
    *,
    hits: int = 5,
    snr_db: float = np.inf,
    seed: int = 0,
) -> TimeRecord:
    """The force at `reference` in N, and then each sensor's acceleration in m/s², from rest.

    The `hits` differ in strength and are about evenly spread over `seconds`; with none, a shaker
    applies random force. Either force is 30 dB down at `modes.max_hertz`, a quarter of the rate.
    Damping is viscous. Each column has white noise `snr_db` under its own RMS.
    """
    random, rate = np.random.default_rng(seed), 4 * modes.max_hertz
    samples = np.arange(round(seconds * rate))
    padded = fft.next_fast_len(2 * len(samples), real=True)
    hertz = fft.rfftfreq(padded, 1 / rate)
    if hits:
        times = (np.arange(hits) + random.uniform(0, 0.05, hits)) * (len(samples) - 30) / hits + 30
        width = 2 * np.sqrt(np.log(1e3)) / np.pi
        pulses = np.exp(-0.5 * np.square((samples[:, None] - times) / width))
        force = pulses @ random.uniform(7, 13, hits)
    else:
        spectrum = fft.rfft(random.standard_normal(padded))
        force = fft.irfft(spectrum * 10 ** (-1.5 * (hertz / modes.max_hertz) ** 16), padded)
        force = force[samples] * np.minimum(np.minimum(samples, samples[::-1]) / 30, 1) ** 2
    # A transform along s = iω + decay keeps the ringing from wrapping round to the start.
    decay, omega = 4 / seconds, 2 * np.pi * modes.hertz
    window, s = np.exp(-decay * samples / rate), 2j * np.pi * hertz[:, None] + decay
    residues = modes.participation[:, [modes.references.index(reference)]] * modes.shapes
    accelerance = np.vstack(
        [
            part**2 / (part**2 + 2 * modes.damping_ratio * omega * part + omega**2) @ residues
            for part in np.array_split(s, len(s) // 1024 + 1)
        ]
    )
    motion = fft.irfft(accelerance * fft.rfft(force * window, padded)[:, None], padded, axis=0)
    values = np.column_stack([force, motion[samples] / window[:, None]])
    values += 10 ** (-snr_db / 20) * values.std(axis=0) * random.standard_normal(values.shape)
    units = ("N", *["m/s²"] * len(modes.sensors))
    return TimeRecord(values, rate, (reference, *modes.sensors), units)
