"""The description of a plane or space frame. SI units; z points up."""

import math
import re
import textwrap
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from typing import Annotated, Any, Literal, Self, get_args

import numpy as np
from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from vibscan.structures.damage_grid import MAX_LOSS
from vibscan.values.damage import INTACT, Damage
from vibscan.values.errors import InputError
from vibscan.values.frf import Channel
from vibscan.values.settings import Name, Settings

MAX_PARTS = 5000
MAX_ELEMENTS = 100_000  # of the members, and of the slabs
# These catch GPa, MPa, g/cm³ and millimetres. Slenderness is a beam's length over its area's root.
MIN_YOUNG, MIN_DENSITY, MAX_SIZE, MAX_SLENDERNESS = 3e5, 25, 3000, 5000

Direction = Literal["x", "y", "z", "rx", "ry", "rz"]
DIRECTIONS: tuple[Direction, ...] = get_args(Direction)
_NAMED = ("material", "section", "node")
IN_PLANE = {"xz": ("x", "z", "ry"), "yz": ("y", "z", "rx"), "xy": ("x", "y", "rz")}


def _held(given: Any) -> Any:
    words = re.findall(r"[^\s,]+", given) if isinstance(given, str) else given
    meant = {"fixed": DIRECTIONS, "clamped": DIRECTIONS, "pinned": DIRECTIONS[:3]}
    if isinstance(words, list | tuple):
        held = [
            each for word in words for each in meant.get(str(word).lower(), [str(word).lower()])
        ]
        if set(held) <= set(DIRECTIONS):
            return held
    raise ValueError(f"write fixed, pinned, or a list of the held ones of {', '.join(DIRECTIONS)}")


def _by_direction(given: Any) -> Any:
    if isinstance(given, dict):
        return {str(key).lower(): value for key, value in given.items()}
    if isinstance(given, list | tuple | bool):
        raise ValueError("give one number, or one by direction, like {x: 3000, z: 3000}")
    return dict.fromkeys(DIRECTIONS[:3], given)


def _at_both_ends(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else (given, given)


def _by_name(given: Any) -> Any:
    if isinstance(given, dict):
        raise ValueError("describe it under sections or materials, and give its name here")
    return given


Reference = Annotated[str, BeforeValidator(_by_name)]

ByDirection = Annotated[
    dict[Direction, Annotated[float, Field(ge=0)]], BeforeValidator(_by_direction)
]
LossFactor = Annotated[float, Field(ge=0, le=1, description="η in K(1 + iη), for responses.")]


class Material(Settings):
    young: float = Field(le=1e20, description="Young's modulus, Pa.")
    poisson: float = Field(0.3, ge=0, lt=0.5, description="Poisson's ratio.")
    density: float = Field(ge=0, description="Density, kg/m³; 0 makes its members massless.")
    loss_factor: LossFactor = 0.02

    @model_validator(mode="after")
    def _in_si_units(self) -> Self:
        if self.young < MIN_YOUNG:
            raise ValueError(f"young: give it in Pa, like 2.1e11 for steel, not {self.young:g}")
        if 0 < self.density < MIN_DENSITY and self.young > 1e9:
            raise ValueError("density: give it in kg/m³, like 7850 for steel, or 0 for no mass")
        return self


class Section(Settings):
    area: float = Field(gt=0, description="m².")
    iy: float = Field(ge=0, description="m⁴, about the local y; 0 makes a bar, which cannot bend.")
    iz: float = Field(0, ge=0, description="m⁴, about the local z. For a space frame.")
    torsion: float = Field(0, ge=0, description="Saint-Venant's constant, m⁴. For a space frame.")


class Member(Settings):
    """A straight member, joined to every node that lies on it."""

    nodes: tuple[str, str]
    section: Annotated[tuple[Reference, Reference], BeforeValidator(_at_both_ends)] = Field(
        description="A name, or one for each end of a tapered member."
    )
    material: Reference
    roll: float = Field(0, description="Degrees by which the section is turned about the member.")
    pinned: Literal["none", "start", "end", "both"] = Field(
        "none", description="The ends that carry no moment."
    )


class Slab(Settings):
    nodes: tuple[str, str, str, str] = Field(description="The corners, in order around the panel.")
    thickness: float = Field(gt=0, description="m.")
    material: Reference


class Spring(Settings):
    nodes: tuple[str, ...] = Field(
        min_length=1, max_length=2, description="Two nodes, or one that is tied to the ground."
    )
    stiffness: ByDirection = Field(description="N/m or N·m/rad, by direction.")
    loss_factor: LossFactor = 0.02

    @model_validator(mode="after")
    def _can_stretch(self) -> Self:
        _once("nodes: node", self.nodes)
        return self


class Sensor(Settings):
    node: str
    direction: Direction


class Frame(Settings):
    kind: Literal["frame"] = "frame"
    plane: Literal["xz", "yz", "xy", None] = Field(None, description="None for a space frame.")
    lumped: bool = Field(False, description="Whether a member's mass sits at its nodes alone.")
    slab_divisions: int = Field(8, ge=1, le=20, description="Elements along a panel's edge.")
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
        spell = {kind: _speller(info.data.get(f"{kind}s", {})) for kind in _NAMED}
        spell["nodes"] = spell["node"]
        if info.field_name in ("supports", "masses"):
            _once("node", nodes := spell["node"](list(given)))
            return dict(zip(nodes, given.values(), strict=True))
        return {
            name: {key: spell[key](x) if key in spell else x for key, x in part.items()}
            if isinstance(part, dict)
            else spell["node"](part)
            for name, part in given.items()
        }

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
        if any("_" in name for name in self.sensors):
            _once("sensors: use names without '_', since the channel", map(str, self.channels))
        # YAML reads both 1.1 and 1.10 in a member's nodes as one number.
        decimals = [name for name in self.nodes if re.fullmatch(r"\d+\.\d+", name)]
        _once("nodes: start the names with a letter, since", (str(float(x)) for x in decimals))
        if len(self.slabs) * self.slab_divisions**2 > MAX_ELEMENTS:
            raise ValueError(f"slab_divisions: lower it; the limit is {MAX_ELEMENTS} elements")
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
        if self.plane and (self.normal is not None):
            offsets = np.array(list(self.nodes.values())) @ self.normal
            if (astray := np.abs(offsets - np.median(offsets))).max() > 1e-6:
                node = list(self.nodes)[astray.argmax()]
                raise ValueError(f"nodes.{node}: lies outside the plane {self.plane}")
        return self

    @model_validator(mode="after")
    def _in_metres(self) -> Self:
        if (size := np.ptp(list(self.nodes.values()), axis=0).max()) > MAX_SIZE:
            raise ValueError(f"nodes: the frame measures {size:g} m; give coordinates in metres")
        for name, member in self.members.items():
            length = math.dist(*(self.nodes[node] for node in member.nodes))
            section = self.sections[member.section[0]]
            if section.iy and length > MAX_SLENDERNESS * math.sqrt(section.area):
                raise ValueError(f"members.{name}: is {length:g} m long; give nodes in metres")
        # One such section may be meant as rigid.
        gyration = [math.sqrt(each.iy / each.area) for each in self.sections.values() if each.iy]
        if 0 < size / 2 < min(gyration, default=0):
            raise ValueError("sections: are deeper than the frame; give area in m² and iy in m⁴")
        for name, slab in self.slabs.items():
            if 0 < size / 2 < slab.thickness:
                raise ValueError(f"slabs.{name}.thickness: give it in metres")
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
                    f"damage '{label}': '{name.upper()}' is no member; use {_choices(self.groups)}"
                )
            if numbers[name] in losses:
                raise InputError(f"damage '{label}': {self.groups[numbers[name]]} is given twice")
            if loss > MAX_LOSS:
                raise InputError(f"damage '{label}': the loss must be at most {100 * MAX_LOSS:g} %")
            losses[numbers[name]] = loss
        return Damage.of(losses)


def _choices(names: Iterable[str]) -> str:
    return textwrap.shorten(", ".join(names), 100, placeholder=" …")


def _in_space(name: object, place: Any, plane: str | None) -> Any:
    if isinstance(place, list | tuple) and len(place) == 2 and plane:
        return [dict(zip(plane, place, strict=True)).get(axis, 0) for axis in "xyz"]
    if not isinstance(place, list | tuple) or len(place) != 3:
        raise ValueError(
            f"{name}: write [x, y, z] with decimal points, or two numbers with 'plane: xz'"
        )
    return place


def _speller(known: Collection[str]) -> Callable[[Any], Any]:
    """What turns a name, or a list of them, into the only known one that is spelt alike."""
    counts = Counter(map(_spelling, known))
    names = {_spelling(name): name for name in known if counts[_spelling(name)] == 1}

    def spell(given: Any) -> Any:
        if isinstance(given, list):
            return [names.get(_spelling(x), x) if isinstance(x, str) else x for x in given]
        return names.get(_spelling(given), given) if isinstance(given, str) else given

    return spell


def _spelling(name: str) -> str:
    return "".join(name.split()).casefold()


def _require(field: str, kind: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            cure = f"use {_choices(known)}" if known else f"add it under {kind}s"
            raise ValueError(f"{field}: unknown {kind} '{name}'; {cure}")


def _once(what: str, names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if name in seen:
            raise ValueError(f"{what} '{name}' is given twice")
        seen.add(name)
