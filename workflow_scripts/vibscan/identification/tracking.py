"""Each mode through a series of records, and its significant changes."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from scipy.optimize import linear_sum_assignment

from vibscan.identification.mode import Mode, mac

FALSE_ALARM = 0.01  # the chance of any mark in a series of an unchanged structure
_LEAST_MAC = 0.8


@dataclass(frozen=True, eq=False)
class Sighting:
    """A mode in one record. The tuples name what changed: "frequency", "damping" or both."""

    mode: Mode
    since_previous: tuple[str, ...]
    since_first: tuple[str, ...]


Track = list[Sighting | None]  # [record]; None where the mode is not found


def follow(series: Sequence[Sequence[Mode]], scales: np.ndarray) -> list[Track]:
    """Tracks by rising frequency, from each record's modes and `scales[record, channel]`.

    A scale is a channel's RMS, which makes units comparable, or 0 where the channel is left out.
    """
    alive = scales > 0
    usual = scales.sum(axis=0) / np.maximum(alive.sum(axis=0), 1)
    weights = alive / np.where(usual > 0, usual, 1)
    chains: list[dict[int, Mode]] = []
    for record, modes in enumerate(series):
        costs = np.empty((len(chains), len(modes)))
        for row, chain in enumerate(chains):
            last = max(chain)
            costs[row] = [_cost(chain[last], m, weights[record] * alive[last]) for m in modes]
        owners = {
            j: i for i, j in zip(*linear_sum_assignment(costs), strict=True) if costs[i, j] < 1
        }
        for place, mode in enumerate(modes):
            if place in owners:
                chains[owners[place]][record] = mode
            else:
                chains.append({record: mode})
    chains.sort(key=lambda chain: chain[min(chain)].frequency_hz)
    tests = 4 * sum(len(chain) - 1 for chain in chains)
    limit = NormalDist().inv_cdf(1 - FALSE_ALARM / 2 / max(tests, 1))
    return [_track(chain, len(series), limit) for chain in chains]


def _cost(old: Mode, new: Mode, weights: np.ndarray) -> float:
    """Under 1 for a possible match. With few channels shapes say little, so frequency must."""
    likeness = float(mac(old.shape * weights, new.shape * weights))
    shift = abs(np.log(new.frequency_hz / old.frequency_hz))
    allowed = 0.6 if np.count_nonzero(weights) > 2 else 0.2
    return min(1.0, 1 - likeness + shift) if likeness > _LEAST_MAC and shift < allowed else 1.0


def _track(chain: dict[int, Mode], length: int, limit: float) -> Track:
    track: Track = [None] * length
    first = previous = chain[min(chain)]
    for record, mode in chain.items():
        track[record] = Sighting(
            mode, _changes(previous, mode, limit), _changes(first, mode, limit)
        )
        previous = mode
    return track


def _changes(old: Mode, new: Mode, limit: float) -> tuple[str, ...]:
    quantities = {
        "frequency": (
            new.frequency_hz / old.frequency_hz,
            old.frequency_error,
            new.frequency_error,
        ),
        "damping": (new.damping_ratio / old.damping_ratio, old.damping_error, new.damping_error),
    }
    return tuple(
        name
        for name, (ratio, before, after) in quantities.items()
        if before and after and abs(np.log(ratio)) > limit * np.hypot(before, after)
    )
