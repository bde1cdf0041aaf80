"""The hits of a hammer in a record of its force, and the windows that they need."""

from typing import NamedTuple

import numpy as np

LEAST_PULSE = 0.05  # of the hardest hit
NOISE_PEAK = 7  # standard deviations, which noise does not reach
MAX_DUTY = 0.05  # of a record: a force that acts for longer is a shaker's
BOUNCE, MAX_BOUNCE = 0.2, 0.5  # a pulse this soon is a bounce: of the usual pause; seconds
LEFT = 0.01  # of its amplitude: what a window leaves of a mode at the end


class Hit(NamedTuple):
    """In samples. The force acts from `start` to `stop`, and the next hit starts at `end`."""

    start: int
    stop: int
    end: int
    double: bool


def find_hits(force: np.ndarray, rate: float) -> list[Hit]:
    """Of `force[sample]`, which is 0 at rest. There are none in a shaker's force."""
    size = np.nan_to_num(np.abs(force))
    noise = 1.48 * np.median(size)
    loud = np.flatnonzero(size > max(LEAST_PULSE * size.max(), NOISE_PEAK * noise))
    if size.max() < 2 * NOISE_PEAK * noise or not 0 < len(loud) < MAX_DUTY * len(size):
        return []
    width = max(map(len, np.split(loud, np.flatnonzero(np.diff(loud) > 1) + 1)))
    pulses = np.split(loud, np.flatnonzero(np.diff(loud) > width + 4) + 1)
    pauses = np.diff([pulse[0] for pulse in pulses], append=len(size))
    soon = min(BOUNCE * np.quantile(pauses, 0.75, method="nearest"), MAX_BOUNCE * rate)
    firsts = np.flatnonzero(np.append(True, pauses[:-1] > soon))
    margin = width + 16  # for the pulse's feet, and the ringing of the recorder's filter
    starts = [int(pulses[n][0]) - margin for n in firsts]
    counts = np.diff(firsts, append=len(pulses))
    return [
        Hit(start, int(pulses[n][-1]) + margin, end, bool(count > 1))
        for n, count, start, end in zip(
            firsts, counts, starts, [*starts[1:], len(size)], strict=True
        )
    ]


def needed_decay(responses: np.ndarray) -> float:
    """The exponent, per sample, that takes each mode in `responses[hit, sample, channel]` to LEFT.

    A mode's own decay is read from the spectra of the first and the last quarter.
    """
    hits, length, channels = responses.shape
    taper = np.hanning(length // 4)[:, None] / responses.std(axis=(0, 1))
    first, last = (
        np.square(np.abs(np.fft.rfft(taper * part, axis=1))).mean(axis=(0, 2))[2:]
        for part in (responses[:, : len(taper)], responses[:, -len(taper) :])
    )
    ringing = last > (1 + 25 / np.sqrt(hits * channels)) * np.median(last)
    ringing &= first > 1e-3 * first.max()
    left = np.clip((last[ringing] / first[ringing]).max(initial=0) ** (2 / 3), LEFT, 1)
    return float(np.log(left / LEFT) / length)
