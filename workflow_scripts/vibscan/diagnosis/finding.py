"""What `diagnose` says of a file."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from vibscan.values.frf import Frf
from vibscan.values.verdict import Verdict

if TYPE_CHECKING:
    from vibscan.diagnosis.change import Change, Shift


class Patch(NamedTuple):
    """Level and sector count from 1, and `loss` is a fraction of the wall's thickness."""

    level: int
    sector: int
    loss: float


class Place(NamedTuple):
    """A patch's edges: above the base, and clockwise from above."""

    height_m: tuple[float, float]
    angle_deg: tuple[float, float]


class SmallestLoss(NamedTuple):
    """That a healthy record would have shown: in the worst patch, and in the median one.

    None where no loss would show.
    """

    worst: float | None
    typical: float | None


class SensorFault(NamedTuple):
    """The sensor read `factor` times what it should, which is negative if it is flipped."""

    sensor: str
    factor: float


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

    `changed` needs no model, and is None without a baseline at the record's fill.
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
    changed: bool | None = None
    shifts: "tuple[Shift, ...]" = ()
    places: dict[Patch, Place] = field(default_factory=dict)  # of the alternatives' patches too
    smallest_loss: SmallestLoss | None = None
    sensor_faults: tuple[SensorFault, ...] = ()

    def with_change(self, change: "Change") -> "Finding":
        """The reason tells of the change only where the verdict does not imply it."""
        told = (self.verdict, change.changed) in (("damaged", True), ("healthy", False))
        reason = self.reason if told else f"{self.reason}; {change.reason}"
        return replace(self, reason=reason, changed=change.changed, shifts=change.shifts)

    def entry(self) -> dict[str, Any]:
        """As plain data, for JSON."""

        def state(losses: Sequence[Any]) -> list[dict[str, object]]:
            return [x._asdict() | (self.places[x]._asdict() if self.places else {}) for x in losses]

        modes = [mode._asdict() for mode in self.frequencies]
        return {
            "file": self.file,
            "verdict": self.verdict,
            "reason": self.reason,
            "damage": state(self.damage),
            "alternatives": list(map(state, self.alternatives)),
            "fill": self.fill,
            "changed": self.changed,
            "shifts": [shift._asdict() for shift in self.shifts],
            "smallest_loss": self.smallest_loss._asdict() if self.smallest_loss else None,
            "sensor_faults": [fault._asdict() for fault in self.sensor_faults],
        } | ({"frequencies_hz": modes} if modes else {})

    def in_words(self, losses: Sequence[Any]) -> str:
        """Of the damage, or of an alternative."""

        def where(loss: Patch | MemberLoss) -> str:
            if isinstance(loss, MemberLoss):
                return f"in {loss.member}"
            (low, high), (start, end) = self.places[loss]
            edges = f"{low:.3g} to {high:.3g} m, {start:.4g} to {end:.4g}°"
            return f"at level {loss.level}, sector {loss.sector} ({edges})"

        return "; ".join(f"{100 * each.loss:.0f} % {where(each)}" for each in losses)
