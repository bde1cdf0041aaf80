"""From time stamps to a sampling rate and its gaps."""

from dataclasses import replace

import numpy as np

from vibscan.measurements.cells import DAY
from vibscan.measurements.signals import Signals, blocks, require_size
from vibscan.values.errors import InputError

JITTER = 0.2  # RMS distance of the stamps from an even grid, in steps
WORST_JITTER = 0.75
GAP_SHARE = 0.05  # of the steps; more long steps than this are an uneven clock
SAME_RATE = 0.01
# A clock may wander off the grid, if single steps and the rate of each eighth stay this close.
# The first then adds under 0.03 % of damping at a tenth of the rate.
WANDER_STEP, WANDER_RATE = 0.03, 0.002


def evenly_sampled(path: object, signals: Signals, rate: float | None) -> Signals:
    """The record with its step, if the file or `rate` gives one, and with NaN in its gaps."""
    if rate is not None and not 0 < rate < np.inf:
        raise InputError(f"{path}: --rate: give the samples a second, above 0, not {rate:g}")
    if np.iscomplexobj(signals.values):
        raise InputError(f"{path}: holds complex numbers, as responses do; give a time record")
    if signals.axis is not None and len(signals.axis) > 1:
        signals = _on_grid(path, signals, signals.axis, rate)
    if rate is None and (stated := signals.title_rate):
        in_ms = signals.bare and abs(stated * (signals.step or 0) / 1000 - 1) < SAME_RATE
        if signals.step is None or in_ms:
            signals = replace(signals, step=1 / stated)
            signals = signals.noting(f"the rate of {stated:g} Hz is read from the header")
    if rate is not None and signals.step is not None:
        # Times without a unit may be milliseconds.
        ratios = rate * signals.step / np.array([1, 1000 if signals.bare else 1])
        if abs(ratios - 1).min() > SAME_RATE:
            raise InputError(
                f"{path}: the file is sampled at {1 / signals.step:.6g} Hz, not {rate:g}; "
                "leave out --rate, or correct the file"
            )
    values = signals.values
    if values.dtype.kind != "f":
        require_size(path, values.size)
        values = values.astype(float)
    for block in blocks(values):
        if (infinite := np.isinf(block)).any():
            block[infinite] = np.nan
    step = signals.step if rate is None else 1 / rate
    return replace(signals, values=values, kind="time", axis=None, step=step, lines=None)


def gaps(column: np.ndarray) -> np.ndarray:
    """[gap, 2]: the first row of each run of NaN, and the row after its last."""
    return np.flatnonzero(np.diff(np.isnan(column), prepend=False, append=False)).reshape(-1, 2)


def _on_grid(path: object, signals: Signals, times: np.ndarray, rate: float | None) -> Signals:
    if not np.isfinite(times).all():
        place = signals.place(int(np.argmin(np.isfinite(times))))
        raise InputError(f"{path}, {place}: the time is missing; fill it or delete the row")
    if signals.bare and (calendar := _calendar(times)):
        signals = signals.noting(f"the times are taken as {calendar[0]}")
        times = (times - times[0]) * calendar[1]
    values, steps = signals.values, np.diff(times)
    if (steps < 0).all():  # the newest first
        values, times, steps = values[::-1], times[::-1], -steps[::-1]
    times = times - times[0]
    usual = np.quantile(steps, 0.5, method="lower")
    fits = [_fit(np.arange(len(times)), times)]
    if usual > 0:
        usual = steps[abs(steps - usual) < 0.6 * usual].mean()
        counts = np.rint(steps / usual).clip(1)
        if 0 < (counts > 1).sum() <= max(2, GAP_SHARE * len(steps)):
            # After a pause a recorder starts anew, and not on its old grid.
            slips = np.where(counts > 2, steps - counts * usual, 0)
            rows, slipped = (np.append(0, each.cumsum()) for each in (counts, slips))
            fits.append(_fit(rows, times - slipped))
    jitter, step, rows = min(fits, key=lambda fit: fit[0])
    if jitter > JITTER and _wanders(steps):
        (_, step, rows), jitter = fits[0], 0
        signals = signals.noting("the clock wanders slightly, and its mean rate is used")
    if jitter > JITTER or steps.min() < 0:
        if rate is not None and steps.min() >= 0 and abs(rate * fits[0][1] - 1) < SAME_RATE:
            return signals.noting("the times are uneven, and --rate is used in their place")
        worst = int(np.argmin(steps) if steps.min() <= 0 else np.argmax(abs(steps - usual)))
        raise InputError(
            f"{path}, {signals.place(worst + 1)}: the time steps are uneven ({steps[worst]:.6g} s "
            f"here, {steps.mean():.6g} s on average); sort or resample the record, or give --rate "
            "if the samples are even and only their times are coarse"
        )
    if rows[-1] >= len(values):
        if rows[-1] > 100 * len(values):
            raise InputError(
                f"{path}, {signals.place(int(steps.argmax()) + 1)}: the time leaps by "
                f"{steps.max():.6g} s; correct it, or split the record there"
            )
        require_size(path, rows[-1] * values.shape[1])
        spread = np.full((int(rows[-1]) + 1, values.shape[1]), np.nan)
        spread[rows.astype(int)] = values
        values = spread
    # A bare column that rises by 1 or more is likelier to count samples or milliseconds.
    known = not signals.bare or step < 1 - SAME_RATE
    return replace(signals, values=values, step=1 / float(f"{1 / step:.8g}") if known else None)


def _calendar(times: np.ndarray) -> tuple[str, float] | None:
    """What unnamed times count, if they are dates of this age, and the seconds in one count."""
    first, step = times[0], abs(times[-1] - times[0]) / (len(times) - 1)
    for unit, seconds in {"ms": 1e-3, "µs": 1e-6, "ns": 1e-9}.items():
        if 1e9 < first * seconds < 3e9 and step * seconds < 1:
            return f"{unit} since 1970", seconds
    # Excel counts from 1900 and MATLAB from the year 0. As seconds, these would be over 200 kHz.
    if (30_000 < first < 60_000 or 720_000 < first < 760_000) and step < 5e-6:
        return "days", DAY
    return None


def _wanders(steps: np.ndarray) -> bool:
    mean = steps.mean()
    if len(steps) < 8 or steps.std() >= WANDER_STEP * mean or steps.max() > 1.5 * mean:
        return False
    return all(abs(part.mean() / mean - 1) < WANDER_RATE for part in np.array_split(steps, 8))


def _fit(rows: np.ndarray, times: np.ndarray) -> tuple[float, float, np.ndarray]:
    """The jitter and the step of the least-squares line through the times, and the rows."""
    centred, times = rows - rows.mean(), times - times.mean()
    step = float(centred @ times / (centred @ centred))
    if step <= 0:
        return np.inf, step, rows
    misfit = times / step - centred
    return (misfit.std() if abs(misfit).max() < WORST_JITTER else np.inf), step, rows
