"""A long record in parts, so that memory does not grow with its length."""

from dataclasses import replace

import numpy as np

from vibscan.identification.mode import Mode

_LONGEST = 2**21  # samples
_ROUND = 2**12  # a factor of a part's length, which keeps its transform quick and small


def parts_of(samples: int) -> list[slice]:
    """Of equal length, with a slight overlap."""
    if (count := -(-samples // _LONGEST)) <= 1:
        return [slice(0, samples)]
    length = -(-samples // (count * _ROUND)) * _ROUND
    starts = np.linspace(0, samples - length, count, dtype=int).tolist()
    return [slice(start, start + length) for start in starts]


def pooled(series: list[list[Mode]], scales: np.ndarray) -> list[Mode]:
    """The mean of each mode that at least half of the parts show; `scales[part, channel]`."""
    from vibscan.identification.tracking import follow

    tracks = ([seen.mode for seen in track if seen] for track in follow(series, scales))
    # A track may pass to a neighbour of like shape where its own mode is missed.
    runs = (run for track in tracks for run in _runs(track))
    modes = [_mean(run) for run in runs if 2 * len(run) >= len(series)]
    return sorted(modes, key=lambda mode: mode.frequency_hz)


def _runs(modes: list[Mode]) -> list[list[Mode]]:
    runs: list[list[Mode]] = []
    for mode in sorted(modes, key=lambda mode: mode.frequency_hz):
        if not runs or mode.frequency_hz > (1.02 + mode.damping_ratio) * runs[-1][-1].frequency_hz:
            runs.append([])
        runs[-1].append(mode)
    return runs


def _mean(modes: list[Mode]) -> Mode:
    """Its errors are the parts' own, or their scatter if that is more."""
    values = np.array([(mode.frequency_hz, mode.damping_ratio) for mode in modes])
    hertz, ratio = values.mean(axis=0).tolist()
    best = max(modes, key=lambda mode: (np.count_nonzero(mode.shape), -(mode.damping_error or 0)))
    best = replace(best, frequency_hz=hertz, damping_ratio=ratio)
    if best.damping_error is None:
        return best
    own = np.square([(mode.frequency_error or 0, mode.damping_error or 0) for mode in modes])
    scatter = np.log(values).var(axis=0, ddof=int(len(modes) > 1))
    errors = np.sqrt(np.maximum(own.mean(axis=0), scatter) / len(modes)).tolist()
    return replace(best, frequency_error=errors[0], damping_error=errors[1])
