"""The damping study's records, made anew from their seeds wherever they are needed."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Literal

import numpy as np

from vibscan.identification.mode import Mode
from vibscan.identification.simulation import Excitation, three_storeys
from vibscan.study.damping_settings import Records
from vibscan.values.seeds import generator
from vibscan.values.time_record import TimeRecord


def records(
    settings: Records, excitation: Excitation, purpose: Literal["training", "test"], seed: int
) -> Iterator[tuple[TimeRecord, list[Mode]]]:
    """Each record with its true modes. Channels have unit RMS, as `identify` scales them."""
    axes = (
        np.linspace(steps.low, steps.high, steps.count)
        for steps in (settings.first_hertz, settings.damping_ratio)
    )
    for hertz, ratio in product(*axes):
        record, modes = three_storeys(
            hertz,
            ratio,
            generator(seed, "damping", purpose, excitation, f"{hertz:.9g}", f"{ratio:.9g}"),
            excitation=excitation,
            seconds=settings.seconds,
            rate=settings.rate,
            snr_db=settings.snr_db,
        )
        yield replace(record, values=record.values / record.values.std(axis=0)), modes
