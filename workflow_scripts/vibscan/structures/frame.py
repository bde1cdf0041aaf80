"""The description of a plane or space frame. SI units; z points up."""

import re
from collections.abc import Collection, Iterable
from typing import Annotated, Any, Literal, Self, get_args

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from vibscan.structures.damage_grid import MAX_LOSS
from vibscan.structures.tank import Name
from vibscan.values.damage import INTACT, Damage
from vibscan.values.errors import InputError
from vibscan.values.frf import Channel
from vibscan.values.settings import Settings

MAX_PARTS = 5000

Direction = Literal["x", "y", "z", "rx", "ry", "rz"]
DIRECTIONS: tuple[Direction, ...] = get_args(Direction)
IN_PLANE = {"xz": ("x", "z", "ry"), "yz": ("y", "z", "rx"), "xy": ("x", "y", "rz")}


def _held(given: Any) -> Any:
    words = [given] if isinstance(given, str) else given
    if not isinstance(words, list | tuple):
        return given
    meant = {"fixed": DIRECTIONS, "pinned": DIRECTIONS[:3]}
    return [each for word in map(str.lower, map(str, words)) for each in meant.get(word, [word])]


def _by_direction(given: Any) -> Any:
    if isinstance(given, dict):
        return {str(key).lower(): value for key, value in given.items()}
    return dict.fromkeys(DIRECTIONS[:3], given)


def _at_both_ends(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else (given, given)


ByDirection = Annotated[
    dict[Direction, Annotated[float, Field(ge=0)]], BeforeValidator(_by_direction)
]
LossFactor = Annotated[float, Field(ge=0, le=1, description="η in K(1 + iη), for responses.")]


class Material(Settings):
    young: float = Field(ge=1e3, le=1e18, description="Young's modulus, Pa.")
    poisson: float = Field(0.3, ge=0, lt=0.5, description="Poisson's ratio.")
    density: float = Field(ge=0, description="Density, kg/m³; 0 makes its members massless.")
    loss_factor: LossFactor = 0.02


class Section(Settings):
    area: float = Field(gt=0, description="m².")
    iy: float = Field(ge=0, description="m⁴, about the local y; 0 makes a bar, which cannot bend.")
    iz: float = Field(0, ge=0, description="m⁴, about the local z. For a space frame.")
    torsion: float = Field(0, ge=0, description="Saint-Venant's constant, m⁴. For a space frame.")


class Member(Settings):
    """A straight member, joined to every node that lies on it."""

    nodes: tuple[str, str]
    section: Annotated[tuple[str, str], BeforeValidator(_at_both_ends)] = Field(
        description="A name, or one for each end of a tapered member."
    )
    material: str
    roll: float = Field(0, description="Degrees by which the section is turned about the member.")
    pinned: Literal["none", "start", "end", "both"] = Field(
        "none", description="The ends that carry no moment."
    )


class Slab(Settings):
    nodes: tuple[str, str, str, str] = Field(description="The corners, in order around the panel.")
    thickness: float = Field(gt=0, description="m.")
    material: str


class Spring(Settings):
    nodes: tuple[str, ...] = Field(
        min_length=1, max_length=2, description="Two nodes, or one that is tied to the ground."
    )
    stiffness: ByDirection = Field(description="N/m or N·m/rad, by direction.")
    loss_factor: LossFactor = 0.02


class Sensor(Settings):
    node: str
    direction: Direction


class Frame(Settings):
    kind: Literal["frame"] = "frame"
    plane: Literal["xz", "yz", "xy", None] = Field(None, description="None for a space frame.")
    lumped: bool = Field(False, description="Whether a member's mass sits at its nodes alone.")
    slab_divisions: int = Field(4, ge=1, le=20, description="Elements along a panel's edge.")
    materials: dict[str, Material] = Field({})
    sections: dict[str, Section] = Field({})
    nodes: dict[str, tuple[float, float, float]] = Field(min_length=1, max_length=MAX_PARTS)
    members: dict[Name, Member] = Field({}, max_length=MAX_PARTS)
    slabs: dict[Name, Slab] = Field({}, max_length=MAX_PARTS)
    springs: dict[Name, Spring] = Field({}, max_length=MAX_PARTS)
    rigid_floors: dict[str, Annotated[tuple[str, ...], Field(min_length=2)]] = Field(
        {}, description="Nodes that move as one body in x, y and rz."
    )
    supports: dict[str, Annotated[tuple[Direction, ...], BeforeValidator(_held)]] = Field({})
    masses: dict[str, ByDirection] = Field({}, description="kg, or kg·m² about an axis.")
    sensors: dict[Name, Sensor] = Field({}, max_length=1000)

    @model_validator(mode="after")
    def _known_names(self) -> Self:
        for kind in ("members", "slabs", "springs"):
            for name, part in getattr(self, kind).items():
                _require(f"{kind}.{name}", "node", part.nodes, self.nodes)
                if kind != "springs":
                    _require(f"{kind}.{name}", "material", [part.material], self.materials)
        for name, member in self.members.items():
            _require(f"members.{name}", "section", member.section, self.sections)
        for name, nodes in self.rigid_floors.items():
            _require(f"rigid_floors.{name}", "node", nodes, self.nodes)
        for name, sensor in self.sensors.items():
            _require(f"sensors.{name}", "node", [sensor.node], self.nodes)
        _require("supports", "node", self.supports, self.nodes)
        _require("masses", "node", self.masses, self.nodes)
        _once("members, slabs and springs: the name", map(_spelling, self.groups))
        _once("sensors: the name", map(_spelling, self.sensors))
        _once("rigid_floors: node", (n for floor in self.rigid_floors.values() for n in floor))
        if not self.groups:
            raise ValueError("members: give one or more")
        return self

    @model_validator(mode="after")
    def _fits_its_plane(self) -> Self:
        for name, section in self.sections.items():
            bends = [section.iy > 0, section.iz > 0, section.torsion > 0]
            if not self.plane and any(bends[:2]) and not all(bends):
                raise ValueError(
                    f"sections.{name}: a space frame needs iy, iz and torsion, or 0 for all in a "
                    "bar; for a plane frame, write 'plane: xz'"
                )
        for name, member in self.members.items():
            if len({self.sections[each].iy > 0 for each in member.section}) > 1:
                raise ValueError(f"members.{name}.section: a bar cannot taper into a beam")
            if self.plane and member.roll:
                raise ValueError(f"members.{name}.roll: in a plane frame, give that axis' iy")
        for name, sensor in self.sensors.items():
            held = self.supports.get(sensor.node, ())
            if sensor.direction in held or sensor.direction not in self.directions:
                raise ValueError(
                    f"sensors.{name}: node {sensor.node} does not move in {sensor.direction}"
                )
        if self.plane and (self.normal is not None):
            offsets = np.array(list(self.nodes.values())) @ self.normal
            if (astray := np.abs(offsets - np.median(offsets))).max() > 1e-6:
                node = list(self.nodes)[astray.argmax()]
                raise ValueError(f"nodes.{node}: lies outside the plane {self.plane}")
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
    def channels(self) -> tuple[Channel, ...]:
        return tuple(Channel(force, sensor) for force in self.sensors for sensor in self.sensors)

    def label(self, damage: Damage) -> str:
        """Such as ``C1(30)+B2(15)``: the percent of stiffness that each has lost."""
        names = self.groups
        return "+".join(f"{names[n]}({round(100 * x, 4):g})" for n, x in damage.losses) or "intact"

    def parse(self, label: str) -> Damage:
        """The damage that a label names, whatever its letter case and spaces."""
        if (text := _spelling(label)) == "intact":
            return INTACT
        numbers = {_spelling(name): number for number, name in enumerate(self.groups)}
        losses: dict[int, float] = {}
        for part in text.split("+"):
            if not (match := re.fullmatch(r"(.+)\((\d+(?:[.,]\d+)?)%?\)", part)):
                raise InputError(f"damage '{label}': write it like {self.groups[0]}(30)+…")
            name, loss = match[1], round(float(match[2].replace(",", ".")) / 100, 12)
            if name not in numbers:
                raise InputError(
                    f"damage '{label}': '{name.upper()}' is no member; use {listed(self.groups)}"
                )
            if numbers[name] in losses:
                raise InputError(f"damage '{label}': {self.groups[numbers[name]]} is given twice")
            if loss > MAX_LOSS:
                raise InputError(f"damage '{label}': the loss must be at most {100 * MAX_LOSS:g} %")
            losses[numbers[name]] = loss
        return Damage.of(losses)


def listed(names: Collection[str], most: int = 12) -> str:
    return ", ".join([*list(names)[:most], *["…"] * (len(names) > most)])


def _spelling(name: str) -> str:
    return "".join(name.split()).casefold()


def _require(field: str, kind: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            cure = f"use {listed(known)}" if known else f"add it under {kind}s"
            raise ValueError(f"{field}: unknown {kind} '{name}'; {cure}")


def _once(what: str, names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if name in seen:
            raise ValueError(f"{what} '{name}' is given twice")
        seen.add(name)
