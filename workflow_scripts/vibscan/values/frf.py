"""Frequency response functions."""

from dataclasses import dataclass, replace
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
    """Complex responses `values[line, channel]` at `hertz[line]`, for motion as exp(iωt).

    The last three fields are known only of responses that were estimated from time records.
    """

    hertz: np.ndarray
    values: np.ndarray
    channels: tuple[Channel, ...]
    quantity: Quantity = "receptance"
    decay: float = 0.0  # 1/s, of an exponential window: the values are those at s = iω + decay
    variance: np.ndarray | None = None  # [line, channel]; E|error|², from the coherence
    smear: float = 0.0  # Hz: the errors of lines Δ apart correlate as 1/(1 + (Δ/smear)²)

    @property
    def unit(self) -> str:
        return UNITS[self.quantity]

    def as_receptance(self) -> "Frf":
        """The same responses as displacements, without any line at 0 Hz."""
        moving = self.at(self.hertz != 0)
        factors = (2j * np.pi * moving.hertz[:, None] + self.decay) ** -list(UNITS).index(
            self.quantity
        )
        return replace(moving.scaled(factors), quantity="receptance")

    def at(self, lines: np.ndarray) -> "Frf":
        """The lines that a mask or indices pick."""
        variance = None if self.variance is None else self.variance[lines]
        return replace(self, hertz=self.hertz[lines], values=self.values[lines], variance=variance)

    def scaled(self, factors: np.ndarray) -> "Frf":
        """The values times `factors`, which broadcast to [line, channel]."""
        variance = None if self.variance is None else self.variance * np.abs(factors) ** 2
        return replace(self, values=self.values * factors, variance=variance)
