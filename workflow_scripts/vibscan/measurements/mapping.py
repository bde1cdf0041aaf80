"""What a laboratory's columns and UFF nodes mean: their points, signs, units and quantity."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from vibscan.measurements.responses import unit_meaning
from vibscan.measurements.signals import Signals
from vibscan.values.errors import InputError
from vibscan.values.frf import UNITS, Quantity
from vibscan.values.settings import Settings, read_yaml, validate

_NODE = re.compile(r"(\d+)([-+])(r?[xyz])")


class Source(Settings):
    """One column or node. `-A` is short for `{point: A, sign: -1}`."""

    point: tuple[str, ...] = Field(
        min_length=1, description="A sensor, force point or load case; a list for a roving hammer."
    )
    reference: str | None = Field(None, description="The force's point, in a column of responses.")
    sign: Literal[1, -1] = Field(
        1, description="-1 if it points inward on a tank, or against a frame's axis."
    )
    unit: str | None = Field(
        None, description="Of the file's numbers times `scale`, whatever the file says."
    )
    scale: float = Field(1, gt=0, description="Units for each of the file's, such as g a volt.")

    @field_validator("point", mode="before")
    @classmethod
    def _listed(cls, given: Any) -> Any:
        return given if isinstance(given, list | tuple) else [given]

    @property
    def factor(self) -> float:
        return self.sign * self.scale


class ColumnMap(Settings):
    """How a series of files is read. A column that it does not list is known by its own name."""

    columns: dict[str, Source | None] = Field(
        {},
        description="By the name that `vibscan inspect` shows, or by number where there is "
        "none. `A` is short for `{point: A}`, `-A` for the same with `sign: -1`, and "
        "`null` leaves a column out.",
    )
    unit: str | None = Field(
        None,
        description="Where a file names none. `g/N` serves responses, and a time record's "
        "motion and force.",
    )
    quantity: Quantity | None = Field(None, description="Of files in SI units that name none.")
    rate: float | None = Field(None, gt=0, description="Hz, of time records without times.")
    step: float | None = Field(None, gt=0, description="Hz, of responses without frequencies.")
    variable: str | None = Field(None, description="The arrays, sheet or group that is meant.")

    @field_validator("columns", mode="before")
    @classmethod
    def _spelt_out(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {key: _long_form(value) for key, value in given.items()}

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        if len(set(map(_key, self.columns))) < len(self.columns):
            raise ValueError("columns: two names differ only in letter case or spaces; keep one")
        return self

    @property
    def units(self) -> tuple[str, str]:
        """Of motion and of force, in a time record that names none."""
        unit = self.unit or (UNITS[self.quantity] if self.quantity else "")
        motion, _, force = unit.rpartition("/") if unit_meaning(unit) else (unit, "", "")
        return motion, force

    def source(self, name: str, unit: str = "") -> Source | None:
        """Of a column or node. Node 22-X is also 22+X reversed, and 22 stands for its + sense."""
        known = {_key(key): source for key, source in self.columns.items()}
        signs = dict.fromkeys(map(_key, [f"{name}({unit})", f"{name}[{unit}]", name]), 1)
        if node := _NODE.fullmatch(_key(name)):
            number, sense, axis = node.groups()
            forward = 1 if sense == "+" else -1
            signs |= {f"{number}+{axis}": forward, f"{number}-{axis}": -forward, number: forward}
        for key, sign in signs.items():
            if key in known:
                source = known[key]
                return source and source.model_copy(update={"sign": sign * source.sign})
        return Source(point=(name,))

    def of_motion(self, path: object, signals: Signals) -> Signals:
        """The columns of a time record or of mode shapes, named as their points and scaled."""
        sources = list(map(self.source, signals.names, signals.units))
        kept = {n: source for n, source in enumerate(sources) if source}
        if not kept:
            raise InputError(f"{path}: the mapping leaves out every column; give some a point")
        signals, factors = signals.columns(list(kept)), [each.factor for each in kept.values()]
        units = zip(kept.values(), signals.units, strict=True)
        return replace(
            signals,
            values=signals.values if set(factors) == {1} else signals.values * np.array(factors),
            names=tuple(source.point[0] for source in kept.values()),
            units=tuple(source.unit or unit for source, unit in units),
        )

    def of_responses(self, path: object, signals: Signals) -> Signals:
        """The columns of responses, named `<reference>_<response>` and scaled."""
        found = list(map(self._response, signals.names, signals.units))
        kept = {n: each for n, each in enumerate(found) if each}
        if not kept:
            raise InputError(f"{path}: the mapping leaves out every column; give some a point")
        names, units, factors = zip(*kept.values(), strict=True)
        signals = signals.columns(list(kept))
        ignored = tuple(filter(self.source, signals.ignored))
        return replace(
            signals, values=signals.values * factors, names=names, units=units, ignored=ignored
        )

    def _response(self, name: str, unit: str) -> tuple[str, str, float] | None:
        """Its name, unit and factor, from its own entry or else from those of its two ends."""
        whole, unit = self.source(name, unit), unit or self.unit or ""
        if whole is None:
            return None
        if whole != Source(point=(name,)):
            return (
                "_".join(filter(None, [whole.reference, *whole.point])),
                whole.unit or unit,
                whole.factor,
            )
        splits = [(name[:n], name[n + 1 :]) for n, sign in enumerate(name) if sign == "_"]
        if not splits:
            return name, unit, 1
        ends = max(splits, key=lambda ends: sum(self.source(x) != Source(point=(x,)) for x in ends))
        force, motion = map(self.source, ends)
        if force is None or motion is None:
            return None
        if force.unit or motion.unit:
            over, _, under = unit.rpartition("/")
            unit = f"{motion.unit or over}/{force.unit or under}"
        return f"{force.point[0]}_{motion.point[0]}", unit, motion.factor / force.factor


def read_mapping(given: str | Path | ColumnMap | None, **options: object) -> ColumnMap:
    """The mapping in a YAML file, if any, amended by those of the `options` that are not None."""
    stated = {key: value for key, value in options.items() if value is not None}
    if isinstance(given, str | Path):
        return validate(ColumnMap, read_yaml(Path(given)) | stated, given)
    return validate(ColumnMap, dict(given or ColumnMap()) | stated, "options")


def _key(name: str) -> str:
    return "".join(name.casefold().split())


def _long_form(given: Any) -> Any:
    if isinstance(given, str | int) and not isinstance(given, bool):
        name = str(given)
        return {"point": name.lstrip("+-"), "sign": -1 if name.startswith("-") else 1}
    return {"point": given} if isinstance(given, list) else given
