"""The modes of ambient records: `identify` for one, `track` for a series."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from vibscan.commands.common import one_thread
from vibscan.identification.identifier import METHODS, Identification, identify_record
from vibscan.measurements.output import require_picture
from vibscan.measurements.reading import read_time_record
from vibscan.values.errors import InputError, naming

if TYPE_CHECKING:
    from vibscan.identification.tracking import Track


@dataclass(frozen=True, eq=False)
class Tracking:
    """A track for each mode, with an entry for each of `files`. Each note names its file."""

    files: list[str]
    tracks: "list[Track]"
    notes: list[str]


def identify(
    file: str | Path,
    *,
    rate: float | None = None,
    channels: Sequence[int] | None = None,
    variable: str | None = None,
    band: Sequence[float] | None = None,
    method: str | None = None,
    model: str | Path | None = None,
    plot: str | Path | None = None,
) -> Identification:
    """The modes in a file of ambient vibration, and a picture of the fit in the PNG file `plot`.

    `rate` (Hz), `channels` (from 1) and `variable` supply what the file does not say. `band` is a
    pair of frequencies in Hz, and `method` is "likelihood" (the default), "efdd" or "era-next".
    With `model`, a folder of the damping study's, it is "grid-weight" (the default) or "step-wise".
    """
    identifier = _identifier(method, model)
    require_picture(plot)
    record = read_time_record(file, rate=rate, channels=channels, variable=variable)
    with naming(file), one_thread():
        limits = None if band is None else (band[0], band[1])
        found = identifier(record, band=limits)
    if plot is not None:
        from vibscan.reporting.identification_figures import spectrum_figure
        from vibscan.reporting.style import draw

        draw(lambda: spectrum_figure(found, Path(file).name), Path(plot))
    return found


def track(
    files: Sequence[str | Path],
    *,
    rate: float | None = None,
    channels: Sequence[int] | None = None,
    variable: str | None = None,
    band: Sequence[float] | None = None,
    plot: str | Path | None = None,
    progress: Callable[[str], None] = lambda _: None,
) -> Tracking:
    """Each mode through records of the same sensors, in the order given. Options as `identify`."""
    from vibscan.identification.tracking import follow

    if isinstance(files, str | Path) or len(files) < 2:
        raise InputError("files: give two records or more; for one, use `vibscan identify`")
    require_picture(plot)
    series, scales, notes = [], [], []
    names: tuple[str, ...] = ()
    for place, file in enumerate(files, start=1):
        progress(f"{place}/{len(files)} {file}")
        found = identify(file, rate=rate, channels=channels, variable=variable, band=band)
        names = names or found.channels
        if len(found.channels) != len(names):
            raise InputError(
                f"{file}: has {len(found.channels)} channels, and {files[0]} has {len(names)}; "
                "choose the same sensors with --channels"
            )
        order = list(range(len(names)))
        if set(found.channels) == set(names) and len(set(names)) == len(names):
            order = [found.channels.index(name) for name in names]
        elif found.channels != names:
            notes.append(f"{file}: Its channels have other names, and are matched by their order.")
        series.append([replace(mode, shape=mode.shape[order]) for mode in found.modes])
        scales.append(found.scales[order])
        notes += [f"{file}: {note}" for note in found.notes]
    result = Tracking(list(map(str, files)), follow(series, np.array(scales)), notes)
    if plot is not None:
        from vibscan.reporting.identification_figures import track_figure
        from vibscan.reporting.style import draw

        draw(lambda: track_figure(result.tracks, [Path(file).stem for file in files]), Path(plot))
    return result


def _identifier(method: str | None, model: str | Path | None) -> Callable[..., Identification]:
    if model is None and method in (None, *METHODS):
        return partial(identify_record, method=method or METHODS[0])
    from vibscan.identification.learned.applying import identify_with
    from vibscan.identification.learned.model import VARIANTS, find_model

    if model is None or method not in (None, *VARIANTS):
        raise InputError(
            f"method: give one of {', '.join(METHODS)} without --model, or "
            f"{' or '.join(VARIANTS)} with it; not '{method}' {'with' if model else 'without'} it"
        )
    return partial(identify_with, find_model(Path(model).expanduser(), method))
