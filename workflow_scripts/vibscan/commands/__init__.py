"""Each command of `vibscan` as a function. A mistake in the arguments raises InputError."""

from vibscan.commands.diagnosing import diagnose
from vibscan.commands.finding import Finding, Patch
from vibscan.commands.identifying import Tracking, identify, track
from vibscan.commands.inspecting import Inspection, inspect
from vibscan.commands.simulating import frf, modes

__all__ = [
    "Finding",
    "Inspection",
    "Patch",
    "Tracking",
    "diagnose",
    "frf",
    "identify",
    "inspect",
    "modes",
    "track",
]
