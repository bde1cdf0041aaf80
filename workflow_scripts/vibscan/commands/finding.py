"""What `diagnose` asks of the judge of a tank or a frame, and the types of its answer."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Generic, NamedTuple, Protocol, TypeVar

from vibscan.diagnosis.finding import Finding as Finding
from vibscan.diagnosis.finding import MemberLoss as MemberLoss
from vibscan.diagnosis.finding import Patch as Patch

if TYPE_CHECKING:
    from matplotlib.figure import Figure


Measured = TypeVar("Measured")


class Baseline(NamedTuple, Generic[Measured]):
    file: str
    measured: Measured
    fill: float | None = None


class Judge(Protocol[Measured]):
    """One structure with the user's options. A mistake raises InputError."""

    def read(self, path: str | Path) -> tuple[Measured, list[str]]:
        """What a file measures, and what the user should know of its reading."""

    def against(self, baselines: Sequence[Baseline[Measured]]) -> Callable[[Measured], Finding]:
        """Calibrate the model, which takes a while. An error names the baseline at fault."""

    def figure(self, finding: Finding) -> "Figure": ...
