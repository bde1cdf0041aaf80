"""The description of a plane or space frame. SI units; z points up."""

import re
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, ValidationInfo, field_validator, model_validator

from vibscan.structures.damage_grid import MAX_LOSS
from vibscan.structures.frame_checks import require_consistent
from vibscan.structures.frame_parts import (
    DIRECTIONS,
    ByDirection,
    Held,
    Material,
    Member,
    Section,
    Sensor,
    Slab,
    Spring,
)
from vibscan.structures.names import choices, once, speller, spelling
from vibscan.values.damage import INTACT, Damage
from vibscan.values.errors import InputError
from vibscan.values.frf import Channel
from vibscan.values.settings import Name, Settings

MAX_PARTS = 5000
_NAMED = ("material", "section", "node")
IN_PLANE = {"xz": ("x", "z", "ry"), "yz": ("y", "z", "rx"), "xy": ("x", "y", "rz")}


class Frame(Settings):
    """Nodes, and the members, slabs and springs between them. SI units; z points up."""

    kind: Literal["frame"] = Field("frame", description="The kind of structure.")
    plane: Literal["xz", "yz", "xy", None] = Field(
        None, description="The plane in which the nodes move; without it, a space frame."
    )
    lumped: bool = Field(
        False,
        description="Puts half of each span's mass at each of its nodes, without rotary inertia.",
    )
    slab_divisions: int = Field(8, ge=1, le=20, description="Elements along a panel's edge.")
    materials: dict[str, Material] = Field({}, description="Of the members and slabs.")
    sections: dict[str, Section] = Field({}, description="Of the members.")
    nodes: dict[str, tuple[float, float, float]] = Field(
        min_length=1,
        max_length=MAX_PARTS,
        description="[x, y, z] in m, or the plane's two coordinates.",
    )
    members: dict[Name, Member] = Field({}, max_length=MAX_PARTS, description="Beams and bars.")
    slabs: dict[Name, Slab] = Field({}, max_length=MAX_PARTS, description="Panels of shell.")
    springs: dict[Name, Spring] = Field(
        {}, max_length=MAX_PARTS, description="Massless, and without a lever arm."
    )
    rigid_floors: dict[str, Annotated[tuple[str, ...], Field(min_length=2)]] = Field(
        {}, description="Nodes that move as one body in x, y and rz."
    )
    supports: dict[str, Held] = Field(
        {}, description="By node: `fixed` (or `clamped`), `pinned`, or the held directions."
    )
    masses: dict[str, ByDirection] = Field(
        {},
        description="By node: one number in kg for all translations, or kg and kg·m² by direction.",
    )
    sensors: dict[Name, Sensor] = Field(
        {}, max_length=1000, description="`frf` takes each as a force and as a response."
    )

    @field_validator(
        "materials", "sections", "nodes", "members", "slabs", "springs", "rigid_floors",
        "supports", "masses", "sensors", mode="before",
    )  # fmt: skip
    @classmethod
    def _named(cls, given: Any, info: ValidationInfo) -> Any:
        """An empty table is none. Names count in any letter case, and a plane takes two numbers."""
        if isinstance(given, list):
            raise ValueError("write each on a line of its own as 'name: value', without a dash")
        if not isinstance(given, dict):
            return {} if given is None else given
        if info.field_name == "nodes":
            return {name: _in_space(name, x, info.data.get("plane")) for name, x in given.items()}
        spell = {kind: speller(info.data.get(f"{kind}s", {})) for kind in _NAMED}
        spell["nodes"] = spell["node"]
        if info.field_name in ("supports", "masses"):
            once("node", nodes := spell["node"](list(given)))
            return dict(zip(nodes, given.values(), strict=True))
        return {
            name: {key: spell[key](x) if key in spell else x for key, x in part.items()}
            if isinstance(part, dict)
            else spell["node"](part)
            for name, part in given.items()
        }

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        require_consistent(self)
        return self

    @property
    def directions(self) -> tuple[str, ...]:
        return IN_PLANE[self.plane] if self.plane else DIRECTIONS

    @property
    def normal(self) -> np.ndarray | None:
        return np.array([float(axis not in self.plane) for axis in "xyz"]) if self.plane else None

    @property
    def groups(self) -> tuple[str, ...]:
        """What can be damaged, in the order of the damage groups' numbers."""
        return (*self.members, *self.slabs, *self.springs)

    @property
    def loss_factors(self) -> list[float]:
        """Of each group."""
        return [x.loss_factor for x in self._made_of] + [
            x.loss_factor for x in self.springs.values()
        ]

    def has_mass(self, direction: str) -> bool:
        added = (size for x in self.masses.values() for way, size in x.items() if way == direction)
        return any(added) or any(material.density for material in self._made_of)

    @property
    def _made_of(self) -> list[Material]:
        parts: list[Member | Slab] = [*self.members.values(), *self.slabs.values()]
        return [self.materials[part.material] for part in parts]

    @property
    def channels(self) -> tuple[Channel, ...]:
        return tuple(Channel(force, sensor) for force in self.sensors for sensor in self.sensors)

    def label(self, damage: Damage) -> str:
        """Such as ``C1(30)+B2(15)``: the percent of stiffness that each has lost."""
        names = self.groups
        return "+".join(f"{names[n]}({round(100 * x, 4):g})" for n, x in damage.losses) or "intact"

    def parse(self, label: str) -> Damage:
        """The damage that a label names, whatever its letter case and spaces."""
        if (text := spelling(label)) == "intact":
            return INTACT
        numbers = {spelling(name): number for number, name in enumerate(self.groups)}
        losses: dict[int, float] = {}
        for part in text.split("+"):
            if not (match := re.fullmatch(r"(.+)\((\d+(?:[.,]\d+)?)%?\)", part)):
                raise InputError(f"damage '{label}': write it like {self.groups[0]}(30)+…")
            name, loss = match[1], round(float(match[2].replace(",", ".")) / 100, 12)
            if name not in numbers:
                raise InputError(
                    f"damage '{label}': '{name.upper()}' is no member; use {choices(self.groups)}"
                )
            if numbers[name] in losses:
                raise InputError(f"damage '{label}': {self.groups[numbers[name]]} is given twice")
            if loss > MAX_LOSS:
                raise InputError(f"damage '{label}': the loss must be at most {100 * MAX_LOSS:g} %")
            losses[numbers[name]] = loss
        return Damage.of(losses)


def _in_space(name: object, place: Any, plane: str | None) -> Any:
    if isinstance(place, list | tuple) and len(place) == 2 and plane:
        return [dict(zip(plane, place, strict=True)).get(axis, 0) for axis in "xyz"]
    if not isinstance(place, list | tuple) or len(place) != 3:
        raise ValueError(
            f"{name}: write [x, y, z] with decimal points, or two numbers with 'plane: xz'"
        )
    return place
