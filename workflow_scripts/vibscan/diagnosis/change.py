"""Whether a structure has changed since its baselines, by its frequencies and with no model."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy import optimize, special

from vibscan.diagnosis.change_peaks import REACH, Peaks, peaks_of
from vibscan.values.frf import Frf
from vibscan.values.modes import MeasuredModes
from vibscan.values.verdict import FALSE_ALARM

# Standard deviations of a log frequency between two tests of an unchanged structure, at least.
SETTING_UP = 3e-4  # of each mode alone
WEATHER = 1e-3  # of all alike: 7 °C in steel
UNSTATED = 3e-3  # of a mode that comes without its error
PRIOR, LEAST_SHARE = 4, 0.35  # degrees of freedom that these count for; what is left of them
MAX_SHIFT, LEAST_MAC = 0.3, 0.7  # of one mode in two records


class Shift(NamedTuple):
    """Of one peak or mode. `shift` and its standard `error` are fractions of its frequency."""

    baseline_hz: float
    frequency_hz: float
    shift: float
    error: float
    significant: bool


class Change(NamedTuple):
    """`changed` is None where nothing could be compared."""

    changed: bool | None
    reason: str
    shifts: tuple[Shift, ...] = ()


def change_of_responses(
    record: Frf, baselines: Sequence[Frf], false_alarm: float = FALSE_ALARM
) -> Change:
    """On the channels and the band that they share, whatever their grids."""
    baselines = [each for each in baselines if set(each.channels) & set(record.channels)]
    if not baselines:
        return Change(None, "the record shares no channel with a baseline")
    shared = [x for x in record.channels if any(x in each.channels for each in baselines)]
    every = [record, *baselines]
    if len({each.quantity for each in every}) > 1:
        phased = [np.iscomplexobj(each.values) for each in every]
        every = [each.as_receptance() for each in every]
        every = [
            x if p else replace(x, values=abs(x.values)) for x, p in zip(every, phased, strict=True)
        ]
    low = max(record.hertz[0], min(each.hertz[0] for each in baselines))
    high = min(record.hertz[-1], max(each.hertz[-1] for each in baselines))

    def peaks(frf: Frf) -> Peaks:
        own = [n for n, channel in enumerate(shared) if channel in frf.channels]
        frf = frf.at((frf.hertz >= low) & (frf.hertz <= high))
        columns = [frf.channels.index(shared[n]) for n in own]
        found = peaks_of(replace(frf, values=frf.values[:, columns]))
        sizes = np.full((len(found.hertz), len(shared)), np.nan)
        sizes[:, own] = found.sizes
        return found._replace(sizes=sizes)

    now, *before = map(peaks, every)
    return _change(now, before, false_alarm, "peak")


def has_peaks(frf: Frf) -> bool:
    """Whether it can serve as a baseline."""
    return bool(peaks_of(frf).clear.any())


def change_of_modes(
    record: MeasuredModes, baselines: Sequence[MeasuredModes], false_alarm: float = FALSE_ALARM
) -> Change:
    return _change(_as_peaks(record), list(map(_as_peaks, baselines)), false_alarm, "mode")


def mean_modes(baselines: Sequence[MeasuredModes]) -> MeasuredModes:
    """The modes of the baseline that has most, each averaged over those that have it."""
    fullest = max(baselines, key=lambda each: len(each.hertz))
    if len(baselines) == 1:
        return fullest
    partners = [_partners(_as_peaks(fullest), _as_peaks(each)) for each in baselines]
    hertz, shapes, *errors = (
        np.ma.masked_invalid(list(map(_picked, field, partners)))
        for field in zip(*(vars(each).values() for each in baselines), strict=True)
    )
    usual = np.nan_to_num(fullest.shapes)
    # Each shape is brought to the scale and sign of the fullest baseline's.
    shapes *= ((shapes * usual).sum(axis=2) / (shapes**2 * (usual != 0)).sum(axis=2))[..., None]
    logs, counts = np.ma.log(hertz), hertz.count(axis=0)
    scatter = np.ma.filled(logs.var(axis=0) / np.maximum(counts - 1, 1), 0)
    hertz_errors, shape_errors = ((each**2).mean(axis=0).filled(np.nan) / counts for each in errors)
    return MeasuredModes(
        np.exp(logs.mean(axis=0).data),
        shapes.mean(axis=0).filled(np.nan),
        np.sqrt(np.maximum(hertz_errors, scatter)),
        np.sqrt(shape_errors),
    )


def _change(record: Peaks, baselines: list[Peaks], false_alarm: float, word: str) -> Change:
    usual = max(baselines, key=lambda each: each.clear.sum())
    if not (usual.clear.any() and record.clear.any()):
        lacking = "record" if usual.clear.any() else "baseline"
        return Change(None, f"the {lacking} shows no clear {word} in the band that they share")
    pairs = [(each, _partners(usual, each)) for each in (record, *baselines)]
    pairs[1:] = [(each, np.where(_trusted(usual, each, at), at, -1)) for each, at in pairs[1:]]
    kept = usual.clear & (pairs[0][1] >= 0)
    if not kept.any():
        return Change(True, f"no {word} of the baseline has its like in the record")
    trusted = _trusted(usual, record, pairs[0][1])
    estranged = 2 * trusted.sum() < min(usual.clear.sum(), record.clear.sum())
    logs = np.array([_picked(np.log(each.hertz), at)[kept] for each, at in pairs])
    noise = np.array([_picked(np.square(each.errors), at)[kept] for each, at in pairs])
    # A peak's error is a bound, which baselines can lower. An identified mode's is an estimate.
    before, variances, weather = _expected(logs[1:], noise, LEAST_SHARE if word == "peak" else 1)
    shifts, trusted = logs[0] - before, trusted[kept]
    changed = estranged or _unlikely(shifts[trusted], variances[trusted], weather, false_alarm)
    errors = np.sqrt(variances + weather)
    marked = changed & (np.abs(shifts) > 2 * errors)
    rows = zip(np.exp(before), np.exp(logs[0]), np.expm1(shifts), errors, marked, strict=True)
    found = [Shift(*(cell.item() for cell in row)) for row in rows]
    most = found[np.lexsort([np.abs(shifts) / errors, trusted])[-1]]
    measure = "the baselines' repeatability" if baselines[1:] else "the records' noise"
    reason = (
        f"the {word}s have moved by {'more' if changed else 'no more'} than {measure} allows; "
        f"most clearly, that at {most.baseline_hz:.4g} Hz by {100 * most.shift:+.2f} %"
    )
    return Change(bool(changed), reason, tuple(sorted(compress(found, trusted | estranged))))


def _expected(
    logs: np.ndarray, errors: np.ndarray, least: float
) -> tuple[np.ndarray, np.ndarray, float]:
    """The mean of the baselines' `logs[baseline, mode]`, and the variances of a repeat about it.

    These are each mode's own, and the one that all have in common. `errors` are the variances of
    the repeat and then of the baselines. If those agree better, a share down to `least` counts.
    """
    counts = np.isfinite(logs).sum(axis=0)
    mean, noise = np.nanmean(logs, axis=0), np.nanmean(errors[1:], axis=0)
    weights = np.isfinite(logs) / (noise + SETTING_UP**2)
    common = np.nansum(weights * (logs - mean), axis=1) / weights.sum(axis=1).clip(1e-300)
    own = np.nansum(np.square(logs - mean - common[:, None]), axis=0) / np.maximum(counts - 1, 1)
    surplus = own - noise * (counts > 1)
    scatter = np.maximum(surplus, max(np.average(surplus, weights=weights.sum(axis=0)), 0))
    weather = np.square(common).sum() / max(len(logs) - 1, 1) * (1 + 1 / len(logs))
    freedom = counts - 1
    share = (PRIOR + freedom @ (own / (noise + SETTING_UP**2))) / (
        PRIOR + max(freedom.sum() - 1, 0)
    )
    alike = noise / counts + np.minimum(noise, errors[0]) + SETTING_UP**2
    rest = np.maximum(errors[0] - noise, 0) + scatter * (1 + 1 / counts)
    return mean, np.clip(share, least, 1) * alike + rest, WEATHER**2 + weather


def _unlikely(shifts: np.ndarray, variances: np.ndarray, weather: float, chance: float) -> bool:
    """Whether one mode has strayed from the others, or all together have moved too far."""
    if not len(shifts):
        return False
    precision = np.linalg.inv(np.diag(variances) + weather)
    limit = -special.ndtri(chance / 4 / len(shifts))
    strayed = np.abs(precision @ shifts) > limit * np.sqrt(precision.diagonal())
    return strayed.any() or shifts @ precision @ shifts > special.chdtri(len(shifts), chance / 2)


def _as_peaks(modes: MeasuredModes) -> Peaks:
    """Each sensor's entries are scaled alike, so that a wrong gain does not part two modes."""
    sizes = np.abs(modes.shapes)
    for axis in (1, 0) * 10:
        sizes = sizes / np.sqrt(np.nansum(sizes**2, axis=axis, keepdims=True)).clip(1e-150)
    errors = np.where(np.isfinite(modes.hertz_errors), modes.hertz_errors, UNSTATED)
    reach = REACH * np.isfinite(sizes).sum(axis=1).clip(1)
    return Peaks(modes.hertz, errors, sizes, np.ones(len(sizes), bool), reach)


def _partners(old: Peaks, new: Peaks) -> np.ndarray:
    """[old peak]: its place among the new ones, or −1. Only a clear one is followed far."""
    gaps = np.abs(np.log(new.hertz / old.hertz[:, None]))
    one, other = np.nan_to_num(old.sizes), np.nan_to_num(new.sizes)
    norms = (one**2 @ np.isfinite(new.sizes).T) * (np.isfinite(old.sizes) @ other.T**2)
    macs = np.divide(np.square(one @ other.T), norms, out=np.ones_like(gaps), where=norms > 0)
    near = gaps < _near(old.errors[:, None], new.errors)
    far = (gaps < MAX_SHIFT) & (macs > LEAST_MAC) & old.clear[:, None] & new.clear
    # Under 1, and concave in the gap: peaks that stay are not passed along to make one more pair.
    costs = 0.7 * np.sqrt(gaps / MAX_SHIFT).clip(max=1) + 0.29 * np.minimum(
        (1 - macs) / (1 - LEAST_MAC), 1
    )
    costs = np.where(near | far, costs, 1)
    rows, columns = optimize.linear_sum_assignment(costs)
    partners = np.full(len(old.hertz), -1)
    partners[rows] = np.where(costs[rows, columns] < 1, columns, -1)
    return partners


def _trusted(old: Peaks, new: Peaks, partners: np.ndarray) -> np.ndarray:
    """[old peak]: whether its partner is surely the same mode, as when none is left over."""
    if (
        len(old.hertz) == len(new.hertz)
        and (partners >= 0).all()
        and old.reach.all()
        and new.reach.all()
    ):
        return partners >= 0
    hertz, errors, reach = (_picked(each, partners) for each in (new.hertz, new.errors, new.reach))
    limits = np.maximum(_near(old.errors, errors), np.minimum(old.reach, reach))
    return np.abs(np.log(hertz / old.hertz)) < limits


def _near(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The gap in log frequency within which peaks with these errors may not have moved."""
    return 3 * np.sqrt(one**2 + other**2 + WEATHER**2)


def _picked(values: np.ndarray, partners: np.ndarray) -> np.ndarray:
    """The partners' values, and NaN for none."""
    return np.concatenate([values, np.full((1, *values.shape[1:]), np.nan)])[partners]
