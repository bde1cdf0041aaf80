"""What a study of kind `damping` may say."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from vibscan.learning.descent import Schedule
from vibscan.study.settings import LISTED, ONCE, Folder
from vibscan.values.settings import Settings, validate

MAX_RECORDS = 10_000
MAX_SAMPLES = 10_000_000
_THIRD_MODE = 3.74  # times the first frequency


class Steps(Settings):
    """Evenly spaced values, both ends included."""

    low: float = Field(gt=0, description="The first of evenly spaced values.")
    high: float = Field(gt=0, description="The last.")
    count: int = Field(ge=1, le=MAX_RECORDS, description="Their number.")

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.low > self.high or (self.count == 1) != (self.low == self.high):
            raise ValueError("give low under high, or both equal with a count of 1")
        return self


class Records(Settings):
    """One training record and one test record for each frequency and damping ratio."""

    first_hertz: Steps = Field(
        Steps(low=1, high=5, count=5),
        description="The first mode's; the others are 2.73 and 3.73 times it.",
    )
    damping_ratio: Steps = Field(Steps(low=0.01, high=0.08, count=71), description="Of all modes.")
    seconds: float = Field(300, ge=20, description="A record's length; up to 10 million samples.")
    rate: float = Field(256, gt=0, description="Samples a second.")
    snr_db: float = Field(35, ge=0, le=200, description="The sensors' noise.")

    @field_validator("first_hertz", "damping_ratio", mode="before")
    @classmethod
    def _amend_default(cls, given: Any, info: Any) -> Any:
        default = cls.model_fields[info.field_name].default
        return default.model_dump() | given if isinstance(given, dict) else given

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.damping_ratio.low < 0.001 or self.damping_ratio.high > 0.2:
            raise ValueError("damping_ratio: give fractions from 0.001 to 0.2, as 0.01 for 1 %")
        if not 2 <= self.count <= MAX_RECORDS:
            raise ValueError(f"the counts' product must be 2 to {MAX_RECORDS}, not {self.count}")
        if self.rate < (needed := 3 * _THIRD_MODE * self.first_hertz.high):
            raise ValueError(f"rate: the third mode's bell needs {needed:.4g} Hz or more")
        if self.first_hertz.low < (needed := 25 / min(self.seconds, 250)):
            raise ValueError(f"first_hertz: these records resolve {needed:.3g} Hz or more")
        lead = 1 / (self.damping_ratio.low * self.first_hertz.low)
        if (self.seconds + lead) * self.rate > MAX_SAMPLES:
            raise ValueError(f"seconds: a record may have {MAX_SAMPLES} samples; lower it or rate")
        return self

    @property
    def count(self) -> int:
        return self.first_hertz.count * self.damping_ratio.count


class Training(Schedule):
    batch: int = Field(8, ge=1, le=4096, description="Records in a batch.")
    patience: int = Field(1000, ge=1, description="Epochs to wait for a lower validation loss.")
    max_epochs: int = Field(1000, ge=1, description="Epochs after which training stops anyway.")


class DampingSettings(Settings):
    """A study of damping estimates on the three-storey frame. The defaults are the paper's."""

    kind: Literal["damping"] = Field("damping", description="The kind of study.")
    name: Folder = Field(description="The folder under results/; by default the file's stem.")
    seed: int = Field(42, ge=0, description="The source of every random draw.")
    excitations: Annotated[tuple[Literal["floors", "base"], ...], LISTED, ONCE] = Field(
        ("floors", "base"),
        min_length=1,
        description="A force on each floor, or a shaking base; each has its own models.",
    )
    records: Records = Field(
        Records(),
        description="One for training and one for the test at each frequency and damping "
        "ratio; up to 10,000 pairs.",
    )
    validation: float = Field(
        0.2,
        gt=0,
        lt=1,
        description="The training records' share that picks the epoch whose weights are kept.",
    )
    training: Training = Field(Training(), description="Of every network.")


@dataclass(frozen=True)
class DampingStudy:
    settings: DampingSettings


def study_of(given: Mapping[str, Any], source: str) -> DampingStudy:
    return DampingStudy(validate(DampingSettings, dict(given), source))
