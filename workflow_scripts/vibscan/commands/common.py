"""What the commands share."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path

from threadpoolctl import ThreadpoolController

from vibscan.values.errors import InputError


def one_thread() -> AbstractContextManager:
    """The dense matrices are small, and more threads slow them. PARDISO keeps its own threads."""
    return ThreadpoolController().select(internal_api="openblas").limit(limits=1)


def as_paths(files: str | Path | Iterable[str | Path] | None) -> list[str]:
    return [str(files)] if isinstance(files, str | Path) else list(map(str, files or ()))


def require_band(band: tuple[float, float] | None) -> None:
    if band is not None and not 0 <= band[0] < band[1]:
        raise InputError(
            f"band: give the lowest frequency and then the highest, in Hz, "
            f"not {band[0]:g} and {band[1]:g}"
        )


def require_false_alarm(chance: float | None) -> None:
    if chance is not None and not 1e-12 <= chance <= 0.2:
        raise InputError(
            f"false-alarm: give a chance from 1e-12 to 0.2, like 0.001, not {chance:g}"
        )


def require_fill(fill: float) -> None:
    if not 0 <= fill <= 1:
        raise InputError(f"fill: give a fraction of the wall's height from 0 to 1, not {fill:g}")


def refuse_fill(fill: float | None) -> None:
    if fill:
        raise InputError("fill: a frame holds no liquid; leave it out")
