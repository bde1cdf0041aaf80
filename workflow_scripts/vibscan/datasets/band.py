"""The frequency lines of a study."""

from typing import Self

import numpy as np
from pydantic import Field, model_validator

from vibscan.values.settings import Settings


class Band(Settings):
    """Evenly spaced lines, in multiples of the intact fine model's first frequency at each fill."""

    low: float = Field(
        0.8, gt=0, description="The first line, over the intact fine model's first frequency."
    )
    high: float = Field(2.5, le=20, description="The last line, likewise.")
    lines: int = Field(1000, ge=2, le=100_000, description="The number of lines.")

    @model_validator(mode="after")
    def _ascending(self) -> Self:
        if self.high <= self.low:
            raise ValueError(f"high: must be above low, which is {self.low:g}")
        return self

    def hertz(self, first_hertz: float) -> np.ndarray:
        return first_hertz * np.linspace(self.low, self.high, self.lines)
