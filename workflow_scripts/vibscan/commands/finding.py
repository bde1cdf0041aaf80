"""What `diagnose` says of a file."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from vibscan.values.frf import Frf


class Patch(NamedTuple):
    """Level and sector count from 1, and `loss` is a fraction of the wall's thickness."""

    level: int
    sector: int
    loss: float


@dataclass(frozen=True, eq=False)
class Finding:
    """A verdict: healthy, damaged or unknown. The last is also that of a `refused` file.

    `measured` and `fitted` are receptances on the lines and channels that a fit used.
    """

    verdict: str
    reason: str
    damage: tuple[Patch, ...] = ()
    alternatives: tuple[tuple[Patch, ...], ...] = ()
    fill: float | None = None
    measured: Frf | None = None
    fitted: Frf | None = None
    refused: bool = False
    file: str = ""
    picture: Path | None = None
