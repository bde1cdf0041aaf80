"""Names as people type them: letter case and spaces do not count."""

import textwrap
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from typing import Any


def spelling(name: str) -> str:
    return "".join(name.split()).casefold()


def speller(known: Collection[str]) -> Callable[[Any], Any]:
    """What turns a name, or a list of them, into the only known one that is spelt alike."""
    counts = Counter(map(spelling, known))
    names = {spelling(name): name for name in known if counts[spelling(name)] == 1}

    def spell(given: Any) -> Any:
        if isinstance(given, list):
            return [names.get(spelling(x), x) if isinstance(x, str) else x for x in given]
        return names.get(spelling(given), given) if isinstance(given, str) else given

    return spell


def choices(names: Iterable[str]) -> str:
    return textwrap.shorten(", ".join(names), 100, placeholder=" …")


def require_known(field: str, kind: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            cure = f"use {choices(known)}" if known else f"add it under {kind}s"
            raise ValueError(f"{field}: unknown {kind} '{name}'; {cure}")


def once(what: str, names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if name in seen:
            raise ValueError(f"{what} '{name}' is given twice")
        seen.add(name)
