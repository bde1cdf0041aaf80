"""Frequency responses from time records of force and motion, by H1 averaging.

H1 = Σ X̄Y / Σ |X|², and its variance is (1 − γ²) Σ |Y|² / ((n − 1) Σ |X|²) for n averages of
coherence γ² (Bendat and Piersol, Random Data, chapter 9).
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import fft, ndimage

from vibscan.measurements.hits import Hit, find_hits, needed_decay
from vibscan.measurements.signals import listed
from vibscan.values.errors import InputError
from vibscan.values.frf import Channel, Frf, Quantity

LEAST_SAMPLES = 128  # of a hit's response, or of a segment
HALVES = 16  # of segments, in a shaker's record
WEAK, STRONG = 1e-3, 0.03  # of the force's greatest power
CLIPPED = 3  # samples at a channel's extreme value
# Hann segments that overlap by half: the gain in variance, and the smear in lines that gives
# neighbours their correlation of (2/3)².
OVERLAP, HANN_SMEAR = 1 + 2 / 36, 0.8**0.5


class Average(NamedTuple):
    frf: Frf
    coherence: np.ndarray  # [line, channel]; 1 for a single hit
    notes: list[str]  # what was left out


def average(
    forces: np.ndarray,
    responses: np.ndarray,
    rate: float,
    references: Sequence[str],
    sensors: Sequence[str],
    quantity: Quantity = "accelerance",
) -> Average:
    """The responses to a hammer or a shaker, on the lines where its force has energy.

    `forces[sample, reference]` are in N and `responses[sample, sensor]` in SI units. A roving
    hammer has a column for each reference, or one for all, which it hits equally often in turn.
    """
    forces = forces.reshape(len(forces), -1)
    forces = forces - np.nanmedian(forces, axis=0)
    if hits := find_hits(np.nansum(np.abs(forces), axis=1), rate):
        spectra, lines, decay, notes = _hammered(forces, responses, rate, hits, references)
        smear, overlap = decay / np.pi, 1.0
    elif len(references) > 1:
        raise InputError(f"{listed(references)} are not hit in turn; give one shaker's force")
    else:
        spectra, lines, notes = _shaken(forces[:, 0], responses, rate)
        decay, smear, overlap = 0.0, HANN_SMEAR * lines[1], OVERLAP
    values, coherence, variance, power = map(np.hstack, zip(*map(_h1, spectra), strict=True))
    kept = _under_hammer(power) if hits else _under_shaker(power[:, 0], coherence)
    kept[:2] = kept[-1] = False  # an offset leaks into the first, and the last has no phase
    if not kept.any():
        raise InputError("the force has no energy above 0 Hz; check which column it is")
    channels = tuple(map(Channel._make, product(dict.fromkeys(references), sensors)))
    frf = Frf(lines, values, channels, quantity, decay, overlap * variance, smear).at(kept)
    single = min(map(len, spectra)) == 1
    return Average(replace(frf, variance=None) if single else frf, coherence[kept], notes)


def _h1(spectra: np.ndarray) -> tuple[np.ndarray, ...]:
    """Values, coherence, variance and the force's power, of [average, line, force and sensors]."""
    force, motion = spectra[..., :1], spectra[..., 1:]
    power = np.square(np.abs(force)).sum(axis=0).clip(1e-300)
    values = (force.conj() * motion).sum(axis=0) / power
    left = np.square(np.abs(motion - values * force)).sum(axis=0)
    coherence = 1 - left / np.square(np.abs(motion)).sum(axis=0).clip(1e-300)
    return values, coherence, left / power / max(len(spectra) - 1, 1), power


def _hammered(
    forces: np.ndarray,
    responses: np.ndarray,
    rate: float,
    hits: list[Hit],
    references: Sequence[str],
) -> tuple[list[np.ndarray], np.ndarray, float, list[str]]:
    """Each reference's spectra, their hertz, the window's decay, and the hits left out."""
    struck = np.array(references)[_struck(forces, hits, references)]
    signals = np.column_stack([np.nansum(forces, axis=1), responses])
    extremes = _extremes(signals)
    least = max(0.6 * np.median([hit.end - hit.start for hit in hits]), LEAST_SAMPLES)
    good, notes = [], []
    for n, hit in enumerate(hits):
        part = slice(max(hit.start, 0), hit.end)
        faults = {
            "a double hit": hit.double,
            "overloaded": (extremes[part].sum(axis=0) >= CLIPPED).any(),
            "cut short": hit.end - hit.start < least,
            "broken by a gap": np.isnan(signals[part]).any(),
        }
        if fault := next(filter(faults.get, faults), None):
            notes.append(f"hit {n + 1} at {(hit.start + hit.stop) / 2 / rate:.2f} s is {fault}")
        else:
            good.append(n)
    if lost := [name for name in references if name not in struck[good]]:
        why = f" ({listed(notes)})" if notes else ""
        raise InputError(f"no usable hit at {lost[0]}{why}; repeat the test there")
    length = fft.prev_fast_len(min(hits[n].end - hits[n].start for n in good), real=True)
    places = np.array([hits[n].start for n in good])[:, None] + np.arange(length)
    cuts = signals[places.clip(0)]
    tail = np.hanning(length // 2)
    cuts -= np.average(cuts[:, -len(tail) :], axis=1, weights=tail).mean(axis=0)
    cuts[places < 0] = 0
    cuts[places >= np.array([hits[n].stop for n in good])[:, None], 0] = 0
    decay = needed_decay(cuts[..., 1:])
    spectra = fft.rfft(cuts * np.exp(-decay * np.arange(length))[:, None], axis=1)
    by_reference = [spectra[struck[good] == name] for name in dict.fromkeys(references)]
    return by_reference, fft.rfftfreq(length, 1 / rate), decay * rate, notes


def _struck(forces: np.ndarray, hits: list[Hit], references: Sequence[str]) -> np.ndarray:
    """[hit]: the place of its reference."""
    if forces.shape[1] == len(references):
        pulses = [forces[max(hit.start, 0) : hit.stop] for hit in hits]
        return np.array([np.nansum(np.abs(pulse), axis=0).argmax() for pulse in pulses])
    if len(hits) % len(references):
        raise InputError(
            f"{len(hits)} hits cannot be shared equally among {listed(references)}; "
            "in the mapping, list the point of each hit"
        )
    return np.arange(len(hits)) // (len(hits) // len(references))


def _shaken(
    force: np.ndarray, responses: np.ndarray, rate: float
) -> tuple[list[np.ndarray], np.ndarray, list[str]]:
    """The spectra of Hann segments, their hertz, and the segments left out."""
    if 2 * len(force) < HALVES * LEAST_SAMPLES:
        raise InputError(
            f"the force shows no hits, and {len(force)} samples are too few for a shaker; "
            f"record {HALVES * LEAST_SAMPLES // 2} or more"
        )
    half = fft.prev_fast_len(len(force) // HALVES, real=True)
    places = np.arange(0, len(force) - 2 * half + 1, half)[:, None] + np.arange(2 * half)
    cuts = np.column_stack([force, responses])[places]
    bad = (_extremes(responses)[places].sum(axis=1) >= CLIPPED).any(axis=1)
    bad |= np.isnan(cuts).any(axis=(1, 2))
    if (~bad).sum() < 3:
        raise InputError("overloads or gaps spoil nearly all of the record; repeat the test")
    notes = [f"{bad.sum()} of {len(bad)} segments are overloaded or have gaps"] if bad.any() else []
    cuts = cuts[~bad] - cuts[~bad].mean(axis=1, keepdims=True)
    spectra = fft.rfft(cuts * np.hanning(2 * half + 1)[:-1, None], axis=1)
    return [spectra], fft.rfftfreq(2 * half, 1 / rate), notes


def _extremes(signals: np.ndarray) -> np.ndarray:
    """[sample, channel]: whether it is at a limit that is no resting value."""
    rest = np.nanmedian(signals, axis=0)
    at_limit = (signals == np.nanmax(signals, axis=0)) | (signals == np.nanmin(signals, axis=0))
    return at_limit & (np.abs(signals - rest) > 0.5 * np.nanmax(np.abs(signals - rest), axis=0))


def _under_hammer(power: np.ndarray) -> np.ndarray:
    """[line]: up to where the first of the references' spectra fades."""
    strong = power > WEAK * power.max(axis=0)
    rising = np.arange(len(power))[:, None] < power.argmax(axis=0)
    return (strong & np.logical_and.accumulate(strong | rising)).all(axis=1)


def _under_shaker(power: np.ndarray, coherence: np.ndarray) -> np.ndarray:
    """[line]. A weak force may be the noise of its sensor, and then nothing responds to it."""
    level = ndimage.median_filter(power, 15)
    felt = ndimage.median_filter(coherence.max(axis=1), 15) > 0.5
    return level > np.where(felt, WEAK, STRONG) * level.max()
