"""What `diagnose` says of a file, and what it asks of the judge of a tank or a frame."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from vibscan.values.errors import InputError
from vibscan.values.frf import Frf
from vibscan.values.verdict import Verdict

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Measured = TypeVar("Measured")


class Patch(NamedTuple):
    """Level and sector count from 1, and `loss` is a fraction of the wall's thickness."""

    level: int
    sector: int
    loss: float


class MemberLoss(NamedTuple):
    """The fraction of its stiffness that a frame's member, slab or spring has lost."""

    member: str
    loss: float


class Frequency(NamedTuple):
    """Of one of a frame's modes, in Hz."""

    measured: float
    intact: float
    fitted: float


@dataclass(frozen=True, eq=False)
class Finding:
    """A verdict, which is unknown for a `refused` file.

    Of a tank, `measured` and `fitted` are receptances on the lines and channels that a fit used.
    Of a frame, `frequencies` are those of the modes that it used.
    """

    verdict: Verdict
    reason: str
    damage: tuple[Any, ...] = ()  # of Patch or of MemberLoss
    alternatives: tuple[tuple[Any, ...], ...] = ()
    fill: float | None = None
    measured: Frf | None = None
    fitted: Frf | None = None
    frequencies: tuple[Frequency, ...] = ()
    refused: bool = False
    file: str = ""
    picture: Path | None = None


class Judge(Protocol[Measured]):
    """One structure with the user's options. A mistake raises InputError."""

    def read(self, path: str | Path) -> tuple[Measured, list[str]]:
        """What a file measures, and what the user should know of its reading."""

    def against(self, baseline: Measured | None) -> Callable[[Measured], Finding]:
        """Calibrate the model, which takes a while."""

    def figure(self, finding: Finding) -> "Figure": ...


@contextmanager
def naming(file: str | Path) -> Iterator[None]:
    """Start the message of an InputError with the file's name."""
    try:
        yield
    except InputError as error:
        named = str(error).startswith((f"{file}:", f"{file}{os.sep}"))
        raise InputError(error if named else f"{file}: {error}") from None
