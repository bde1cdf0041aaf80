"""Datasets: one record for each scenario and fill, and their stores."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from vibscan.datasets.scenarios import Scenarios
from vibscan.datasets.store import read_store, write_store

# A job holds complex64 responses twice while it joins the fills, and then their features.
BYTES_PER_VALUE = 24


@dataclass(frozen=True, eq=False)
class Records:
    """Receptances at some or all of the band's lines."""

    scenarios: Scenarios  # a row for each record
    fill: np.ndarray  # [record]
    lines: np.ndarray  # [line]; ascending indices into the band
    hertz: np.ndarray  # [record, line]; each fill has a band of its own
    response: np.ndarray  # [record, line, channel]; complex64, m/N
    band_rms: np.ndarray | None  # [record]; None unless the whole band was solved
    channels: tuple[str, ...]
    structure: dict[str, Any]  # its description, but for how it was discretised

    @property
    def names(self) -> list[str]:
        """One for each record. Those from elsewhere have no structure, and so no fill."""
        names = self.scenarios.names.tolist()
        return list(map(record_name, names, self.fill.tolist())) if self.structure else names

    def at_lines(self, lines: np.ndarray) -> "Records":
        """The same records at fewer of the band's lines."""
        kept = np.flatnonzero(np.isin(self.lines, lines))
        if not np.array_equal(self.lines[kept], lines):
            raise ValueError("these records lack some of the lines, or the lines do not ascend")
        hertz, response = self.hertz.take(kept, axis=1), self.response.take(kept, axis=1)
        return replace(self, lines=lines, hertz=hertz, response=response)

    def take(self, rows: np.ndarray) -> "Records":
        """The records that a mask or indices pick."""
        return replace(
            self,
            scenarios=self.scenarios.take(rows),
            fill=self.fill[rows],
            hertz=self.hertz[rows],
            response=self.response[rows],
            band_rms=None if self.band_rms is None else self.band_rms[rows],
        )

    @staticmethod
    def join(parts: Sequence["Records"]) -> "Records":
        known_rms = [part.band_rms for part in parts if part.band_rms is not None]
        return replace(
            parts[0],
            scenarios=Scenarios.join([part.scenarios for part in parts]),
            fill=np.concatenate([part.fill for part in parts]),
            hertz=np.concatenate([part.hertz for part in parts]),
            response=np.concatenate([part.response for part in parts]),
            band_rms=np.concatenate(known_rms) if len(known_rms) == len(parts) else None,
        )


def record_name(scenario: str, fill: float) -> str:
    return f"{scenario}@{fill:.15g}"


def rms(response: np.ndarray) -> np.ndarray:
    """The root mean square [record] of the magnitudes of `response[record, line, channel]`."""
    return np.sqrt(np.square(np.abs(response)).mean(axis=(1, 2), dtype=np.float64))


def write_records(path: str | Path, records: Records, seconds: Mapping[str, float]) -> None:
    """Store the records, with the time that each part of their simulation took."""
    arrays = records.scenarios.columns() | {
        "fill": records.fill,
        "lines": records.lines,
        "hertz": records.hertz,
        "response": records.response,
    }
    if records.band_rms is not None:
        arrays["band_rms"] = records.band_rms
    attributes = {
        "quantity": "receptance",
        "unit": "m/N",
        "channels": records.channels,
        "structure": records.structure,
        "seconds": dict(seconds),
    }
    write_store(path, "records", arrays, attributes)


def read_records(paths: Iterable[str | Path], lines: np.ndarray | None = None) -> Records:
    """The records of several stores, one after the other, at `lines` if they are given."""
    parts = [_read(path) if lines is None else _read(path).at_lines(lines) for path in paths]
    return Records.join(parts)


def _read(path: str | Path) -> Records:
    arrays, attributes = read_store(path, "records")
    return Records(
        scenarios=Scenarios.from_columns(arrays),
        fill=arrays["fill"],
        lines=arrays["lines"],
        hertz=arrays["hertz"],
        response=arrays["response"],
        band_rms=arrays.get("band_rms"),
        channels=tuple(attributes["channels"]),
        structure=attributes["structure"],
    )
