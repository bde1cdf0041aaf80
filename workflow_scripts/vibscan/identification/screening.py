"""Faults of a record: dead, clipped and duplicated channels, spikes and gaps."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from vibscan.values.errors import InputError
from vibscan.values.time_record import TimeRecord

FEWEST_SAMPLES = 256
BRIDGED = 3  # samples: a gap up to this long is interpolated
FROZEN = 64  # samples: a value held this long is a dropout, in a channel that otherwise moves
EDGE = 0.03  # of a stretch: the length of the taper at each end


@dataclass(frozen=True, eq=False)
class Screened:
    """A record's usable channels, and the weight of each sample: 0 in a gap."""

    record: TimeRecord
    used: list[int]
    copies: dict[int, tuple[int, float]]  # a duplicate's source and its factor
    spikes: dict[int, np.ndarray]  # a used channel's samples that are replaced
    taper: np.ndarray
    notes: list[str]

    @property
    def gapped(self) -> bool:
        return len(_runs(self.taper > 0)) > 1

    def signals(self) -> Iterator[np.ndarray]:
        """Each used channel in turn, without its straight trend and with zeros in the gaps."""
        gaps = np.flatnonzero(self.taper == 0)
        time, count = np.arange(len(self.taper), dtype=float), len(self.taper) - len(gaps)
        time -= (time.sum() - gaps.sum()) / count
        time[gaps] = 0
        time /= np.sqrt(time @ time)
        for channel in self.used:
            values = self.record.values[:, channel].astype(float)
            values[self.spikes[channel]] = np.nan
            known = np.isfinite(values)
            if not known.all():
                values[~known] = np.interp(
                    np.flatnonzero(~known), np.flatnonzero(known), values[known]
                )
            values -= (values.sum() - values[gaps].sum()) / count
            values -= time * (time @ values)
            values[gaps] = 0
            yield values

    def on_all_channels(self, shape: np.ndarray) -> np.ndarray:
        """A shape on the used channels, with 0 for a dead one and a duplicate's multiple."""
        full = np.zeros(len(self.record.channels), complex)
        full[self.used] = shape
        for channel, (source, factor) in self.copies.items():
            full[channel] = factor * full[source]
        return full


def screen(record: TimeRecord) -> Screened:
    """Find the faults, and say in a note what is done about each."""
    samples = len(record.values)
    if samples < FEWEST_SAMPLES:
        raise InputError(
            f"{samples} samples are too short a record for any mode; supply at least "
            f"{FEWEST_SAMPLES}, and some hundred cycles of the lowest mode"
        )
    used: list[int] = []
    copies, spikes, notes = {}, {}, []
    kept = np.ones(samples, bool)
    for channel, name in enumerate(record.channels):
        values, label = np.ascontiguousarray(record.values[:, channel]), f"Channel '{name}'"
        known = np.isfinite(values)
        finite = values if known.all() else values[known]
        lost = _lost(values, known)
        if not len(finite) or np.all(finite == finite[0]):
            notes.append(f"{label} is dead: left out, and 0 in the shapes.")
        elif _is_ramp(finite):
            notes.append(f"{label} is a clock or a counter: left out, and 0 in the shapes.")
        elif 2 * np.count_nonzero(lost) > samples and _others_hold(record, channel, lost):
            notes.append(
                f"{label} is missing or frozen for {lost.mean():.0%} of the record: left out, and "
                "0 in the shapes."
            )
        elif used and (copy := _copy_of(record.values, channel, used)):
            copies[channel] = copy
            notes.append(f"{label} duplicates '{record.channels[copy[0]]}': counted once.")
        else:
            used.append(channel)
            kept &= ~lost
            spikes[channel] = _spikes(values, finite)
            if count := len(spikes[channel]):
                notes.append(f"{label} has lone spikes: {count} samples are interpolated.")
            if bridged := np.count_nonzero(~known & ~lost):
                notes.append(f"{label} has short gaps: {bridged} samples are interpolated.")
            if lost.any():
                notes.append(
                    f"{label} has gaps or frozen values for {lost.sum() / record.rate:.4g} s, first"
                    f" at {lost.argmax() / record.rate:.4g} s: left out of all channels."
                )
            if share := _clipped(finite):
                notes.append(
                    f"{label} is clipped in {share:.2%} of its samples: kept, but its entry in "
                    "the shapes is too small, and a weak peak may be a harmonic."
                )
    if not used or np.count_nonzero(kept) < FEWEST_SAMPLES:
        raise InputError(" ".join(["no signal is left; choose other channels.", *notes]))
    return Screened(record, used, copies, spikes, _taper(kept), notes)


def _runs(flags: np.ndarray) -> np.ndarray:
    """[run, (start, stop)] of the true flags."""
    padded = np.concatenate([[False], flags, [False]])
    return np.flatnonzero(padded[1:] != padded[:-1]).reshape(-1, 2)


def _lost(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    lost, same = np.zeros(len(values), bool), values[1:] == values[:-1]
    if known.all() and np.count_nonzero(same) < FROZEN:
        return lost
    gaps = _runs(~known)
    gaps = gaps[np.diff(gaps)[:, 0] > BRIDGED]
    held = _runs(same)
    lengths = np.diff(held)[:, 0]
    # A coarse converter or a clipped channel holds values all the time, which is no dropout.
    usual = np.median(lengths) if len(lengths) > 20 else 0
    for start, stop in (*gaps, *held[lengths > max(FROZEN, 50 * usual)] + (0, 1)):
        lost[start:stop] = True
    return lost


def _others_hold(record: TimeRecord, channel: int, lost: np.ndarray) -> bool:
    """Whether another channel has a signal while this one has none."""
    others = (record.values[lost, i] for i in range(len(record.channels)) if i != channel)
    return any(_lost(each, np.isfinite(each)).mean() < 0.5 for each in others)


def _is_ramp(values: np.ndarray) -> bool:
    return bool(np.all(values[1:] > values[:-1]))


def _copy_of(values: np.ndarray, channel: int, used: list[int]) -> tuple[int, float] | None:
    some = values[:: max(1, len(values) // 1024)][:, [*used, channel]].astype(float)
    some = some[np.isfinite(some).all(axis=1)]
    if len(some) < 16:
        return None
    some -= some.mean(axis=0)
    for source, other in zip(used, some.T, strict=False):
        factor = other @ some[:, -1] / max(other @ other, np.finfo(float).tiny)
        if np.linalg.norm(some[:, -1] - factor * other) < 1e-5 * np.linalg.norm(some[:, -1]):
            return source, float(factor)
    return None


def _spikes(values: np.ndarray, finite: np.ndarray) -> np.ndarray:
    """Samples far off the rest, with no ringing around them as a blow on the structure has."""
    some = np.sort(finite[:: max(1, len(finite) // 4000)]).astype(float)
    middle = some[len(some) // 2]
    reach = 5 * np.sort(np.abs(some - middle))[len(some) * 19 // 20]
    far = np.flatnonzero((values > middle + reach) | (values < middle - reach))
    if not len(far := far[np.isfinite(values[far])]):
        return far
    around = np.clip(far[:, None] + np.r_[-12:-2, 3:13], 0, len(values) - 1)
    ringing = np.nan_to_num(np.abs(values[around] - middle)).max(axis=1)
    return far[np.abs(values[far] - middle) / 5 > ringing]


def _clipped(values: np.ndarray) -> float:
    """The share of samples on a rail: an extreme that is commoner than the level next to it."""
    count = 0
    for rail in (values.min(), values.max()):
        if (on := np.count_nonzero(values == rail)) >= 5:
            distance = np.abs(values - float(rail))
            if on > 2 * np.count_nonzero(distance == distance[distance > 0].min()):
                count += int(on)
    return count / len(values)


def _taper(kept: np.ndarray) -> np.ndarray:
    """Short cosine edges stop far leakage, and cost 3 % of the information."""
    taper = kept.astype(np.float32)
    for start, stop in _runs(kept):
        if length := round(EDGE * (stop - start)):
            edge = np.sin(np.pi / 2 * (np.arange(length) + 0.5) / length) ** 2
            taper[start : start + length], taper[stop - length : stop] = edge, edge[::-1]
    return taper
