"""What a frame is made of, and the short ways to type it. SI units."""

import re
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from vibscan.structures.names import once
from vibscan.values.settings import Settings

MIN_YOUNG, MIN_DENSITY = 3e5, 25  # These catch GPa, MPa and g/cm³.

Direction = Literal["x", "y", "z", "rx", "ry", "rz"]
DIRECTIONS: tuple[Direction, ...] = get_args(Direction)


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
Held = Annotated[tuple[Direction, ...], BeforeValidator(_held)]
ByDirection = Annotated[
    dict[Direction, Annotated[float, Field(ge=0)]], BeforeValidator(_by_direction)
]
LossFactor = Annotated[float, Field(ge=0, le=1, description="η in K(1 + iη), for responses.")]


class Material(Settings):
    young: float = Field(le=1e20, description="Young's modulus, Pa; 3e5 or more.")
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
    area: float = Field(gt=0, description="In m².")
    iy: float = Field(ge=0, description="m⁴, about the local y; 0 makes a bar, which cannot bend.")
    iz: float = Field(0, ge=0, description="m⁴, about the local z. For a space frame.")
    torsion: float = Field(0, ge=0, description="Saint-Venant's constant, m⁴. For a space frame.")


class Member(Settings):
    """A straight member, joined to every node that lies on it."""

    nodes: tuple[str, str] = Field(description="Its start and its end.")
    section: Annotated[tuple[Reference, Reference], BeforeValidator(_at_both_ends)] = Field(
        description="A name, or one for each end of a tapered member."
    )
    material: Reference = Field(description="A name.")
    roll: float = Field(0, description="Degrees by which the section is turned about the member.")
    pinned: Literal["none", "start", "end", "both"] = Field(
        "none", description="The ends that carry no moment."
    )


class Slab(Settings):
    nodes: tuple[str, str, str, str] = Field(
        description="The corners, in order around a flat, convex panel."
    )
    thickness: float = Field(gt=0, description="In m.")
    material: Reference = Field(description="A name.")


class Spring(Settings):
    nodes: tuple[str, ...] = Field(
        min_length=1, max_length=2, description="Two nodes, or one that is tied to the ground."
    )
    stiffness: ByDirection = Field(
        description="One number in N/m for all translations, or N/m and N·m/rad by direction."
    )
    loss_factor: LossFactor = 0.02

    @model_validator(mode="after")
    def _can_stretch(self) -> Self:
        once("nodes: node", self.nodes)
        return self


class Sensor(Settings):
    node: str = Field(description="A name.")
    direction: Direction = Field(description="In the global axes.")
