"""A method's estimates on the damping study's test records, beside the truth."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd

from vibscan.identification.mode import Mode
from vibscan.values.time_record import TimeRecord

SAME_MODE = 0.05  # relative, in frequency
# From a record and its true frequencies to a mode or None for each, and then any false modes.
Method = Callable[[TimeRecord, list[float]], Sequence[Mode | None]]
COLUMNS = [
    *("record", "mode", "true_frequency_hz", "true_damping_ratio"),
    *("frequency_hz", "damping_ratio", "damping_low", "damping_high"),
]


def estimates(method: Method, records: Iterable[tuple[TimeRecord, list[Mode]]]) -> pd.DataFrame:
    """A row for each true mode, with no estimate if it is missed. A false mode has no truth."""
    rows = []
    for number, (record, truth) in enumerate(records, start=1):
        found = method(record, [mode.frequency_hz for mode in truth])
        for place, mode in enumerate(found):
            true = truth[place] if place < len(truth) else None
            interval = (mode and mode.damping_interval) or (np.nan, np.nan)
            rows.append((number, true and place + 1, *_pole(true), *_pole(mode), *interval))
    return pd.DataFrame(rows, columns=COLUMNS)


def paired(modes: Sequence[Mode], hertz: Sequence[float]) -> list[Mode | None]:
    """Modes found with no hints, as a `Method` gives them: each true one takes the nearest."""
    left = list(modes)
    pairs: list[Mode | None] = []
    for true in hertz:
        errors = [abs(mode.frequency_hz / true - 1) for mode in left]
        pairs.append(left.pop(np.argmin(errors)) if min(errors, default=1) < SAME_MODE else None)
    return [*pairs, *left]


def _pole(mode: Mode | None) -> tuple[float, float]:
    return (mode.frequency_hz, mode.damping_ratio) if mode else (np.nan, np.nan)
