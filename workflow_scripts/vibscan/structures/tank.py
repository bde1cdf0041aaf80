"""The description of an upright cylindrical tank. SI units; angles in degrees."""

from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import AfterValidator, Field, model_validator

from vibscan.structures.damage_grid import DamageGrid
from vibscan.values.errors import InputError
from vibscan.values.frf import Channel
from vibscan.values.settings import Settings, read_yaml, validate

Shell = Literal["mitc4", "dkq"]


def _plain(name: str) -> str:
    # Names head the columns of CSV files, where a spreadsheet would run one that starts with '='.
    if not (name[:1].isalnum() and all(sign.isalnum() or sign in "_-. " for sign in name)):
        raise ValueError("a name starts with a letter or digit, and has only those and '_-. '")
    return name


Name = Annotated[str, AfterValidator(_plain)]


# The limits on size and material catch millimetres, GPa, g/cm³ and km/s.
class Material(Settings):
    young: float = Field(ge=1e5, le=1e13, description="Young's modulus, Pa.")
    poisson: float = Field(ge=0, lt=0.5, description="Poisson's ratio.")
    density: float = Field(ge=25, le=25_000, description="Density, kg/m³.")
    loss_factor: float = Field(0.004, ge=0, le=1, description="η in K(1 + iη).")


class Liquid(Settings):
    density: float = Field(1000, ge=25, le=25_000, description="Density, kg/m³.")
    sound_speed: float = Field(1480, ge=10, le=1e9, description="Speed of sound, m/s.")


class Mesh(Settings):
    around: int = Field(ge=8, le=100_000, description="Elements around; a multiple of the sectors.")
    along: int = Field(ge=2, le=100_000, description="Elements up the wall; one a level or more.")
    radial: int = Field(7, ge=1, le=100, description="Layers of liquid from the wall to the axis.")


class Point(Settings):
    """A point of the wall that moves, or is pushed, radially outward."""

    angle: float = Field(description="Degrees, clockwise from above.")
    height: float = Field(gt=0, le=1, description="Fraction of the wall's height.")


class Tank(Settings):
    kind: Literal["tank"] = "tank"
    radius: float = Field(ge=0.001, le=200, description="Radius of the wall's mid-surface, m.")
    height: float = Field(gt=0, description="Height of the wall, m.")
    thickness: float = Field(gt=0, description="Thickness of the wall, m.")
    top: Literal["free", "pinned", "clamped"] = Field("free", description="The top edge's support.")
    prestress: bool = Field(True, description="Whether the liquid's pressure stiffens the wall.")
    material: Material
    liquid: Liquid = Liquid()
    shell: Shell = Field("dkq", description="The shell element.")
    mesh: Mesh | None = Field(None, description="Without it, a converged mesh is chosen.")
    damage_grid: DamageGrid = DamageGrid()
    sensors: dict[Name, Point] = Field(min_length=1, max_length=64)
    load_cases: dict[Name, Annotated[dict[str, float], Field(min_length=1)]] | None = Field(
        None,
        min_length=1,
        max_length=64,
        description="Newtons by sensor. Without it, each sensor is a reference of its own.",
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not 1e-5 <= self.thickness / self.radius <= 0.1:
            raise ValueError("thickness: must be 0.00001 to 0.1 of the radius; give both in metres")
        if not 0.02 <= self.height / self.radius <= 100:
            raise ValueError("height: must be 0.02 to 100 times the radius; give both in metres")
        grid = self.damage_grid
        if self.mesh and self.mesh.around % grid.sectors:
            raise ValueError(f"mesh.around: must be a multiple of the {grid.sectors} sectors")
        if self.mesh and self.mesh.along < grid.levels:
            raise ValueError(f"mesh.along: must be at least the {grid.levels} levels")
        for name, point in self.sensors.items():
            if point.height == 1 and self.top != "free":
                raise ValueError(f"sensors.{name}.height: a {self.top} top edge does not move")
        for case, forces in (self.load_cases or {}).items():
            if unknown := sorted(forces.keys() - self.sensors.keys()):
                raise ValueError(
                    f"load_cases.{case}: '{unknown[0]}' is no sensor; use {', '.join(self.sensors)}"
                )
            if not any(forces.values()):
                raise ValueError(f"load_cases.{case}: every force is zero")
        if len(set(map(str, self.channels))) < len(self.channels):
            raise ValueError("sensors: two channels would share a name; use names without '_'")
        return self

    @property
    def references(self) -> tuple[str, ...]:
        return tuple(self.load_cases or self.sensors)

    @property
    def channels(self) -> tuple[Channel, ...]:
        return tuple(Channel(ref, sensor) for ref in self.references for sensor in self.sensors)

    @property
    def forces(self) -> np.ndarray:
        """Newtons, outward: [sensor, reference]."""
        cases = self.load_cases or {name: {name: 1.0} for name in self.sensors}
        return np.array([[case.get(name, 0.0) for case in cases.values()] for name in self.sensors])

    def changed(self, source: object = "tank", **fields: object) -> "Tank":
        """The same tank with other values, such as another `mesh` or `shell`, validated."""
        return validate(Tank, {**dict(self), **fields}, source)


def read_tank(path: str | Path) -> Tank:
    """The tank that a YAML file describes."""
    description = read_yaml(Path(path))
    kind = description.get("kind", "tank")
    if not isinstance(kind, str) or kind.lower() != "tank":
        got = f" (got {kind!r})" if isinstance(kind, str) else ""
        raise InputError(f"{path}: kind: must be 'tank'{got}")
    return validate(Tank, description, path)
