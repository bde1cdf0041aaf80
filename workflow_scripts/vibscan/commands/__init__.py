"""Each command of `vibscan` as a function. A mistake in the arguments raises InputError."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vibscan.commands.comparing import Comparison as Comparison
    from vibscan.commands.comparing import compare as compare
    from vibscan.commands.diagnosing import diagnose as diagnose
    from vibscan.commands.exporting import export as export
    from vibscan.commands.finding import Finding as Finding
    from vibscan.commands.finding import MemberLoss as MemberLoss
    from vibscan.commands.finding import Patch as Patch
    from vibscan.commands.identifying import Tracking as Tracking
    from vibscan.commands.identifying import identify as identify
    from vibscan.commands.identifying import track as track
    from vibscan.commands.inspecting import Inspection as Inspection
    from vibscan.commands.inspecting import inspect as inspect
    from vibscan.commands.launching import init as init
    from vibscan.commands.launching import run as run
    from vibscan.commands.simulating import frf as frf
    from vibscan.commands.simulating import modes as modes
    from vibscan.commands.simulating import sloshing as sloshing

_NAMES = {
    "comparing": ["Comparison", "compare"],
    "diagnosing": ["diagnose"],
    "exporting": ["export"],
    "finding": ["Finding", "MemberLoss", "Patch"],
    "identifying": ["Tracking", "identify", "track"],
    "inspecting": ["Inspection", "inspect"],
    "launching": ["init", "run"],
    "simulating": ["frf", "modes", "sloshing"],
}
__all__ = [name for names in _NAMES.values() for name in names]


def __getattr__(name: str) -> Any:
    """A command loads only its own libraries."""
    for module, names in _NAMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
