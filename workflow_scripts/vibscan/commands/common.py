"""What the commands share."""

from contextlib import AbstractContextManager

from threadpoolctl import ThreadpoolController

from vibscan.values.errors import InputError


def one_thread() -> AbstractContextManager:
    """The dense matrices are small, and more threads slow them. PARDISO keeps its own threads."""
    return ThreadpoolController().select(internal_api="openblas").limit(limits=1)


def require_fill(fill: float) -> None:
    if not 0 <= fill <= 1:
        raise InputError(f"fill: give a fraction of the wall's height from 0 to 1, not {fill:g}")


def refuse_fill(fill: float | None) -> None:
    if fill:
        raise InputError("fill: a frame holds no liquid; leave it out")
