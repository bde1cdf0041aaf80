"""The description of an upright cylindrical tank. SI units; angles in degrees."""

from collections.abc import Sequence
from itertools import product
from operator import not_
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import AfterValidator, Field, TypeAdapter, ValidationError, model_validator

from vibscan.structures.damage_grid import DamageGrid
from vibscan.values.errors import InputError
from vibscan.values.frf import Channel
from vibscan.values.settings import Name, Settings, read_yaml, validate

Shell = Literal["mitc4", "dkq"]


# The limits on size and material catch millimetres, GPa, g/cm³ and km/s.
class Material(Settings):
    young: float = Field(ge=1e5, le=1e13, description="Young's modulus, Pa.")
    poisson: float = Field(ge=0, lt=0.5, description="Poisson's ratio.")
    density: float = Field(ge=25, le=25_000, description="Density, kg/m³.")
    loss_factor: float = Field(
        0.004, ge=0, le=1, description="η in K(1 + iη), twice the damping ratio."
    )


class Liquid(Settings):
    density: float = Field(1000, ge=25, le=25_000, description="Density, kg/m³.")
    sound_speed: float = Field(1480, ge=10, le=1e9, description="Speed of sound, m/s.")


class Mesh(Settings):
    around: int = Field(ge=8, le=100_000, description="Elements around; a multiple of the sectors.")
    along: int = Field(ge=2, le=100_000, description="Elements up the wall; one a level or more.")
    radial: int = Field(7, ge=1, le=100, description="Layers of liquid from the wall to the axis.")


def _fraction(height: float) -> float:
    if not 0 < height <= 1:
        raise ValueError("give a fraction of the wall's height, above 0 and up to 1")
    return height


Height = Annotated[float, AfterValidator(_fraction)]


class Point(Settings):
    """A point of the wall that moves, or is pushed, radially outward."""

    angle: float = Field(description="Degrees, clockwise from above.")
    height: Height = Field(description="A fraction of the wall's height, above 0 and up to 1.")
    mass: float = Field(0, ge=0, exclude_if=not_, description="Of the sensor or the shaker, kg.")


class Course(Settings):
    height: float = Field(gt=0, description="In m.")
    thickness: float = Field(gt=0, description="In m; 0.00001 to 0.1 of the radius.")


class Inertia(Settings):
    radial: float = Field(ge=0, description="In m⁴; resists ovalling.")
    vertical: float = Field(ge=0, description="In m⁴; resists bending out of the ring's plane.")


class Ring(Settings):
    """A stiffener of the wall's material."""

    height: Height = Field(description="A fraction of the wall's height, above 0 and up to 1.")
    area: float = Field(gt=0, description="Of the section, m²; up to (radius/10)².")
    inertia: Inertia = Field(description="Second moments, each up to area × (radius/5)².")
    torsion: float = Field(
        0, ge=0, description="Saint-Venant's constant, m⁴; up to area × (radius/5)²."
    )


class Tank(Settings):
    """An upright cylinder, clamped at its base. SI units; angles in degrees."""

    kind: Literal["tank"] = Field("tank", description="The kind of structure.")
    radius: float = Field(ge=0.001, le=200, description="Radius of the wall's mid-surface, m.")
    height: float = Field(
        gt=0, description="Of the wall, m; 0.02 to 100 radii. By default the courses' sum."
    )
    thickness: float | None = Field(
        None, gt=0, description="Of a wall without courses, m; 0.00001 to 0.1 of the radius."
    )
    # What is absent stays out of a dump, by which a model knows its tank.
    courses: tuple[Course, ...] = Field(
        (), max_length=50, exclude_if=not_, description="From the base up."
    )
    rings: tuple[Ring, ...] = Field(
        (), max_length=50, exclude_if=not_, description="Stiffeners of the wall's material."
    )
    roof_mass: float = Field(
        0,
        ge=0,
        exclude_if=not_,
        description="In kg, spread round the top edge; up to 100 times the wall's.",
    )
    top: Literal["free", "pinned", "clamped"] = Field(
        "free",
        description="`pinned` holds the top edge's translations, `clamped` its rotations too.",
    )
    prestress: bool = Field(True, description="Whether the liquid's pressure stiffens the wall.")
    sloshing: Literal[True, False, "stiffness"] = Field(
        True,
        exclude_if=lambda sloshing: sloshing is True,
        description="Gravity on the free surface; as a `stiffness` it adds no modes.",
    )
    material: Material = Field(description="The wall's.")
    liquid: Liquid = Field(Liquid(), description="By default water.")
    shell: Shell = Field("dkq", description="The shell element.")
    mesh: Mesh | None = Field(None, description="Without it, a converged mesh is chosen.")
    damage_grid: DamageGrid = Field(
        DamageGrid(), description="The patches that can lose thickness."
    )
    sensors: dict[Name, Point] = Field(
        min_length=1,
        max_length=64,
        description="Each reads radial motion, positive outward. None sits on a top edge that "
        "is held.",
    )
    force_points: dict[Name, Point] = Field(
        {}, max_length=64, exclude_if=not_, description="Where a force acts and no sensor sits."
    )
    load_cases: dict[Name, Annotated[dict[str, float], Field(min_length=1)]] | None = Field(
        None,
        min_length=1,
        max_length=64,
        description="Outward forces that act together, in N by sensor or force point. Without "
        "it, 1 N acts at each point in turn.",
    )

    @model_validator(mode="before")
    @classmethod
    def _height_of_courses(cls, given: Any) -> Any:
        if not isinstance(given, dict) or not given.get("courses") or "height" in given:
            return given
        try:
            courses = TypeAdapter(tuple[Course, ...]).validate_python(given["courses"])
        except ValidationError:  # the field names its own faults
            return given | {"height": 1}
        return given | {"height": sum(course.height for course in courses)}

    @model_validator(mode="after")
    def _sound_wall(self) -> Self:
        if (self.thickness is None) == (not self.courses):
            raise ValueError("thickness: give either it or the wall's courses")
        edges, thicknesses = self.steps
        if not np.isclose(edges[-1], self.height):
            raise ValueError(f"height: the courses add up to {edges[-1]:g} m; leave it out")
        if not 0.02 <= self.height / self.radius <= 100:
            field = "courses: their height" if self.courses else "height:"
            raise ValueError(f"{field} must be 0.02 to 100 times the radius; give both in metres")
        for place, thickness in enumerate(thicknesses):
            if not 1e-5 <= thickness / self.radius <= 0.1:
                field = f"courses.{place}.thickness" if self.courses else "thickness"
                raise ValueError(
                    f"{field}: must be 0.00001 to 0.1 of the radius; give both in metres"
                )
        for place, ring in enumerate(self.rings):
            if ring.area > (self.radius / 10) ** 2:
                raise ValueError(f"rings.{place}.area: is too large for this radius; give it in m²")
            for field, value in [
                ("inertia", max(dict(ring.inertia).values())),
                ("torsion", ring.torsion),
            ]:
                if value > ring.area * (self.radius / 5) ** 2:
                    raise ValueError(
                        f"rings.{place}.{field}: is too large for the ring's area; give it in m⁴"
                    )
        if self.roof_mass > 100 * self._wall_mass:
            raise ValueError("roof_mass: is over 100 times the wall's mass; give it in kg")
        return self

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if both := self.sensors.keys() & self.force_points.keys():
            raise ValueError(f"force_points.{min(both)}: is a sensor's name; choose another")
        grid = self.damage_grid
        if self.mesh and self.mesh.around % grid.sectors:
            raise ValueError(f"mesh.around: must be a multiple of the {grid.sectors} sectors")
        if self.mesh and self.mesh.along < grid.levels:
            raise ValueError(f"mesh.along: must be at least the {grid.levels} levels")
        for name, point in self.points.items():
            field = f"{'sensors' if name in self.sensors else 'force_points'}.{name}"
            if point.height == 1 and self.top != "free":
                raise ValueError(f"{field}.height: a {self.top} top edge does not move")
            if point.mass > self._wall_mass:
                raise ValueError(f"{field}.mass: is more than the whole wall's; give it in kg")
        for case, forces in (self.load_cases or {}).items():
            if unknown := sorted(forces.keys() - self.points.keys()):
                raise ValueError(
                    f"load_cases.{case}: '{unknown[0]}' is no point; use {', '.join(self.points)}"
                )
            if not any(forces.values()):
                raise ValueError(f"load_cases.{case}: every force is zero")
        if len(set(map(str, self.pairs))) < len(self.pairs):
            raise ValueError("sensors: two channels would share a name; use names without '_'")
        return self

    @property
    def steps(self) -> tuple[np.ndarray, np.ndarray]:
        """The heights of the courses' edges, from 0, and the thicknesses between them."""
        courses = [(each.height, each.thickness) for each in self.courses]
        heights, thicknesses = np.array(courses or [(self.height, self.thickness or 0)]).T
        return np.append(0, heights.cumsum()), thicknesses

    @property
    def _wall_mass(self) -> float:
        edges, thicknesses = self.steps
        return float(2 * np.pi * self.radius * self.material.density * np.diff(edges) @ thicknesses)

    @property
    def points(self) -> dict[str, Point]:
        """The sensors, and then the force points."""
        return self.sensors | self.force_points

    @property
    def masses(self) -> np.ndarray:
        return np.array([point.mass for point in self.points.values()])

    @property
    def references(self) -> tuple[str, ...]:
        """Those that are simulated."""
        return tuple(self.load_cases or self.points)

    @property
    def ends(self) -> tuple[list[str], list[str]]:
        """The references that a record may have, a load case or any point; and the sensors."""
        return list(dict.fromkeys([*self.references, *self.points])), list(self.sensors)

    @property
    def pairs(self) -> tuple[Channel, ...]:
        """Every channel that a record may have."""
        return tuple(Channel(*pair) for pair in product(*self.ends))

    @property
    def channels(self) -> tuple[Channel, ...]:
        return tuple(Channel(ref, sensor) for ref in self.references for sensor in self.sensors)

    @property
    def forces(self) -> np.ndarray:
        """Newtons, outward: [point, reference]."""
        return self.forces_of(self.references)

    def forces_of(self, references: Sequence[str]) -> np.ndarray:
        cases = [(self.load_cases or {}).get(name, {name: 1.0}) for name in references]
        return np.array([[case.get(name, 0.0) for case in cases] for name in self.points])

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
