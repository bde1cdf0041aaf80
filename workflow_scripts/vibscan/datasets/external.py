"""A dataset from files of responses, one for each record."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import psutil
from pydantic import Field

from vibscan.datasets.band import Band
from vibscan.datasets.cell_table import some
from vibscan.datasets.records import BYTES_PER_VALUE, Records, rms
from vibscan.datasets.scenarios import Scenarios
from vibscan.measurements.reading import read_measurement
from vibscan.measurements.responses import unit_meaning
from vibscan.values.errors import InputError
from vibscan.values.frf import Channel, Frf, Quantity
from vibscan.values.settings import Settings

SAME_LINE = 1e-5  # relative: a frequency written with six digits is still that line


class Lines(Band):
    """Evenly spaced lines, on which every response is interpolated."""

    low: float = Field(gt=0, description="The first line, in Hz.")
    high: float = Field(description="The last line, in Hz.")
    lines: int = Field(ge=2, le=100_000, description="The number of lines.")


class Responses(Settings):
    """What the files do not say themselves, as in `read_measurement`, and the lines to keep."""

    quantity: Quantity | None = Field(None, description="Of files that state no unit; in SI.")
    form: str | None = Field(
        None, description="What the columns are, as in `vibscan inspect --form`."
    )
    variable: str | None = Field(None, description="The array, sheet or group that is meant.")
    step: float | None = Field(None, gt=0, description="Hz between lines, in files without any.")
    band: Lines | None = Field(
        None,
        description="Even lines on which every response is interpolated linearly. By default "
        "the files' own lines, which must agree.",
    )


def read_dataset(
    files: Sequence[Path], scenarios: Scenarios, reference: Path, settings: Responses
) -> Records:
    """A record for each file, with the channels of `reference` and, but for a band, its lines."""
    model, band = _receptance(reference, settings), settings.band
    hertz = band.hertz(1) if band else model.hertz
    shape = len(files), len(hertz), len(model.channels)
    if (needed := BYTES_PER_VALUE * np.prod(shape, dtype=float)) > psutil.virtual_memory().total:
        raise InputError(
            f"responses.band: a dataset would take {needed / 1e9:.0f} GB, more than this "
            "machine's memory; give a band of fewer lines"
        )
    response = np.empty(shape, np.complex64)
    channels = tuple(channel.response for channel in model.channels)
    for row, file in enumerate(files):
        frf = _receptance(file, settings)
        values = frf.values[:, _places(file, frf, channels, reference)]
        if band:
            if max(frf.hertz[0] / band.low, band.high / frf.hertz[-1]) > 1 + SAME_LINE:
                raise InputError(
                    f"{file}: covers only {frf.hertz[0]:g} to {frf.hertz[-1]:g} Hz; "
                    "narrow responses.band"
                )
            values = np.column_stack([np.interp(hertz, frf.hertz, each) for each in values.T])
        elif len(frf.hertz) != len(hertz) or not np.allclose(frf.hertz, hertz, SAME_LINE, 0):
            raise InputError(
                f"{file}: has other frequencies than {reference}; to interpolate, give "
                "responses.band as {low: HZ, high: HZ, lines: N}"
            )
        response[row] = values
        if not response[row].any():
            raise InputError(f"{file}: holds only zeros; correct it, or delete its row of labels")
    every_hertz = np.tile(hertz, (len(files), 1))
    fill, lines = np.zeros(len(files)), np.arange(len(hertz))
    return Records(scenarios, fill, lines, every_hertz, response, rms(response), channels, {})


def _receptance(file: Path, settings: Responses) -> Frf:
    signals = read_measurement(file, **settings.model_dump(exclude={"band"}))
    for note in signals.notes:
        print(f"{file}: {note}")
    if signals.kind != "frf" or signals.axis is None:
        raise InputError(
            f"{file}: holds no responses by frequency; give it a column frequency_hz, "
            "or say what it holds in responses.form and responses.step"
        )
    if signals.quantity is None:
        raise InputError(
            f"{file}: states no unit; give responses.quantity as receptance (m/N), "
            "mobility (m/s/N) or accelerance (m/s²/N)"
        )
    if not np.iscomplexobj(signals.values) and (settings.form == "db" or signals.values.min() < 0):
        raise InputError(f"{file}: has decibels or one part only; give magnitudes, or both parts")
    factors = []
    for name, unit in zip(signals.names, signals.units, strict=True):
        if unit and not (meaning := unit_meaning(unit)):
            raise InputError(f"{file}: {name} is in {unit!r:.40}; give it in m/N, m/s/N or g/N")
        factors.append(meaning[1] if unit and meaning else signals.to_si)
    channels = tuple(Channel("", name) for name in signals.names)
    frf = Frf(signals.axis, signals.values * factors, channels, signals.quantity).as_receptance()
    if len(frf.hertz) < 2:
        raise InputError(f"{file}: has fewer than two lines above 0 Hz; export the whole band")
    if not (finite := np.isfinite(frf.values).all(axis=1)).all():
        raise InputError(f"{file}: lacks a value at {frf.hertz[finite.argmin()]:g} Hz; fill it in")
    return frf


def _places(file: Path, frf: Frf, channels: Sequence[str], reference: Path) -> list[int]:
    own = [channel.response for channel in frf.channels]
    given, wanted = ([name.casefold() for name in names] for names in (own, channels))
    if given == wanted:
        return list(range(len(given)))
    if len(set(given)) < len(given) or sorted(given) != sorted(wanted):
        raise InputError(
            f"{file}: has the channels {some(own)}, and {reference} has {some(channels)}; "
            "give every file the same ones, each once"
        )
    return [given.index(name) for name in wanted]
