"""Frequency response functions."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

Quantity = Literal["receptance", "mobility", "accelerance"]
UNITS: dict[Quantity, str] = {"receptance": "m/N", "mobility": "m/s/N", "accelerance": "m/s²/N"}


class Channel(NamedTuple):
    """A force point or load case, and the sensor that responds to it."""

    reference: str
    response: str

    def __str__(self) -> str:
        return f"{self.reference}_{self.response}"


@dataclass(frozen=True, eq=False)
class Frf:
    """Complex responses `values[line, channel]` at `hertz[line]`, for motion as exp(iωt)."""

    hertz: np.ndarray
    values: np.ndarray
    channels: tuple[Channel, ...]
    quantity: Quantity = "receptance"

    @property
    def unit(self) -> str:
        return UNITS[self.quantity]

    def as_receptance(self) -> "Frf":
        """The same responses as displacements, without any line at 0 Hz."""
        kept = self.hertz != 0
        hertz, order = self.hertz[kept], list(UNITS).index(self.quantity)
        return Frf(hertz, self.values[kept] / (2j * np.pi * hertz[:, None]) ** order, self.channels)
