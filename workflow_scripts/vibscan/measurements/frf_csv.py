"""Frequency responses as CSV."""

from pathlib import Path

import numpy as np

from vibscan.measurements.output import whole_file
from vibscan.values.frf import Frf

FREQUENCY = "frequency_hz"
PARTS = ("re", "im")


def write_frf(path: str | Path, frf: Frf) -> None:
    """A row a line: `frequency_hz`, then each channel's `<reference>_<response>_re` and `_im`."""
    names = [f"{channel}_{part}" for channel in frf.channels for part in PARTS]
    parts = np.ascontiguousarray(frf.values, dtype=complex).view(float)
    with whole_file(path) as draft:
        np.savetxt(
            draft,
            np.column_stack([frf.hertz, parts]),
            fmt=["%.15g", *["%.9g"] * len(names)],
            delimiter=",",
            header=",".join([FREQUENCY, *names]),
            comments="",
            encoding="utf-8",
        )
