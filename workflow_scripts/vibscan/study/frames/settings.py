"""What a study of kind `frame` may say, with every check that can be made before a job starts."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

import psutil
from pydantic import AfterValidator, Field, model_validator

from vibscan.datasets.frame_samples import Sampling
from vibscan.diagnosis.frames.calibration import MAX_GROUPS
from vibscan.learning.boosting import Boosting
from vibscan.learning.descent import Optimiser
from vibscan.learning.layers import Activation
from vibscan.learning.regression import Architecture
from vibscan.structures.frame import Frame
from vibscan.structures.reading import read_frame
from vibscan.study.settings import LISTED, ONCE, Folder
from vibscan.values.errors import InputError
from vibscan.values.settings import Settings, validate

MAX_SAMPLES = 1_000_000
BYTES_PER_VALUE = 80  # of a sample's modes, while the proposer's inputs are made

Rival = Literal["dfnn", "dcnn", "xgboost", "catboost"]


_SOME = Field(min_length=1)
Counts = Annotated[tuple[Annotated[int, Field(ge=1)], ...], _SOME, LISTED, ONCE]


def _fraction(level: float) -> float:
    if not 0 <= level <= 0.5:
        raise ValueError("give a fraction from 0 to 0.5, as 0.02 for 2 %")
    return round(level, 6)


Level = Annotated[float, AfterValidator(_fraction)]


class Proposing(Architecture):
    """The default method's network."""

    layers: int = Field(2, ge=1, le=20, description="Hidden dense layers.")
    neurons: int = Field(256, ge=1, le=4096, description="Neurons in each of them.")
    activation: Activation = Field("relu", description="Of the hidden layers.")
    dropout: float = Field(0.1, ge=0, lt=1, description="Dropout after each hidden layer.")
    convolutions: int = Field(0, ge=0, le=0, description="It has none.")
    optimiser: Optimiser = Field("adam", description="With Keras's default constants.")
    batch: int = Field(128, ge=1, le=4096, description="Records in a batch.")
    patience: int = Field(5, ge=1, description="Epochs to wait for a lower validation loss.")
    max_epochs: int = Field(40, ge=1, description="Epochs after which training stops anyway.")


class Subject(Settings):
    """One frame, and the sizes of what is trained for it."""

    structure: Path = Field(description="The frame's file. It needs sensors.")
    samples: int = Field(20_000, ge=20, le=MAX_SAMPLES, description="Damaged states, in all.")
    network: Architecture = Field(
        Architecture(), description="The DCNN; the DFNN is its dense part."
    )
    boosting: Boosting = Field(Boosting(), description="XGBoost and CatBoost.")
    proposer: Proposing = Field(Proposing(), description="The default method's network.")

    def architecture(self, method: str) -> Architecture:
        if method == "dfnn":
            unused = {"convolutions": 0, "kernels": 1, "kernel_size": 1}
            return self.network.model_copy(update=unused)
        return self.network


class Traps(Settings):
    """What real measurements add to Eq. 5."""

    cases: int = Field(200, ge=1, description="The first test cases, which meet each trap.")
    noise: Level = Field(0.02, description="One of the study's levels of noise.")
    stiffness: Level = Field(0.03, description="Standard deviation of each element's log error.")


class Tuning(Settings):
    """The values that the target `tuning` tries, each in place of the first frame's own."""

    noise: Level = Field(0, description="Eq. 5's level.")
    max_epochs: int = Field(30, ge=1, description="Of each trial.")
    modes: Counts = Field((1, 2, 3, 4, 5), description="The values to try.")
    layers: Counts = Field((1, 2, 3, 4, 5), description="The values to try.")
    neurons: Counts = Field((50, 100, 200, 500), description="The values to try.")
    convolutions: Counts = Field((1, 2, 3), description="The values to try.")
    kernels: Counts = Field((8, 32, 128), description="The values to try.")
    kernel_size: Counts = Field((3, 5, 7), description="The values to try.")
    activation: Annotated[tuple[Activation, ...], _SOME, LISTED, ONCE] = Field(
        get_args(Activation), description="The values to try."
    )
    optimiser: Annotated[tuple[Optimiser, ...], _SOME, LISTED, ONCE] = Field(
        get_args(Optimiser), description="The values to try."
    )


class FrameSettings(Settings):
    """A study of damage location in frames. The defaults are the paper's where it gives them."""

    kind: Literal["frame"] = Field("frame", description="The kind of study.")
    name: Folder = Field(description="The folder under results/; by default the file's stem.")
    seed: int = Field(42, ge=0, description="The source of every random draw.")
    frames: dict[Folder, Subject] = Field(min_length=1, description="The frames, by name.")
    sampling: Sampling = Field(Sampling(), description="The damaged states and their modes.")
    test: float = Field(0.2, gt=0, lt=1, description="The samples' share that is only scored.")
    validation: float = Field(0.2, gt=0, lt=1, description="The rest's share that stops training.")
    noise: Annotated[tuple[Level, ...], LISTED, ONCE] = Field(
        (0, 0.02, 0.05), min_length=1, description="Eq. 5's levels."
    )
    rivals: Annotated[tuple[Rival, ...], LISTED, ONCE] = Field(
        get_args(Rival), description="The methods that the default is compared with; `[]` for none."
    )
    counted_from: float = Field(0.1, gt=0, lt=1, description="The least loss that is damage.")
    spot_check: int = Field(3, ge=1, le=1000, description="Samples to check in each dataset.")
    traps: Traps | None = Field(Traps(), description="The harder tests; `null` leaves them out.")
    tuning: Tuning = Field(
        Tuning(), description="The trials of the target `tuning`, on the first frame."
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.traps and self.traps.noise not in self.noise:
            raise ValueError(f"traps.noise: use one of the study's levels, {list(self.noise)}")
        if self.counted_from >= self.sampling.max_loss:
            raise ValueError("counted_from: must be under sampling.max_loss")
        for name in self.frames:
            for part, count in self.counts(name).items():
                if not count:
                    raise ValueError(f"frames.{name}.samples: leaves none for {part}; raise it")
        return self

    def counts(self, frame: str) -> dict[str, int]:
        samples = self.frames[frame].samples
        test = round(self.test * samples)
        validation = round(self.validation * (samples - test))
        return {"training": samples - test - validation, "validation": validation, "test": test}


@dataclass(frozen=True)
class FrameStudy:
    settings: FrameSettings
    frames: dict[str, Frame]


def study_of(given: Mapping[str, Any], source: str) -> FrameStudy:
    settings, frames = validate(FrameSettings, dict(given), source), {}
    for name, subject in settings.frames.items():
        field = f"{source}: frames.{name}"
        if not subject.structure.is_file():
            raise InputError(
                f"{field}.structure: {subject.structure} is no file; "
                "a relative path starts beside the study file"
            )
        frames[name] = frame = read_frame(subject.structure)
        if not frame.sensors:
            raise InputError(f"{subject.structure}: sensors: a study needs one or more")
        if len(frame.groups) > MAX_GROUPS:
            raise InputError(f"{subject.structure}: a study takes up to {MAX_GROUPS} parts")
        inputs = settings.sampling.modes * (1 + len(frame.sensors))
        if "dcnn" in settings.rivals and subject.network.places(inputs) < 1:
            raise InputError(f"{field}.network.kernel_size: too long for {inputs} inputs; lower it")
    return FrameStudy(settings, frames)


def require_room(study: FrameStudy) -> None:
    """Raise an InputError if a job could not fit in this machine's memory."""
    for name, frame in study.frames.items():
        values = study.settings.sampling.modes * (1 + len(frame.sensors)) + len(frame.groups)
        needed = BYTES_PER_VALUE * study.settings.frames[name].samples * values
        if needed > psutil.virtual_memory().total:
            raise InputError(f"frames.{name}.samples: would take {needed / 1e9:.0f} GB; lower it")
