"""The models that simulate a dataset, and the draw of one for each record (the paper's §4.4)."""

from typing import NamedTuple

from pydantic import Field

from vibscan.dynamics.simulator import Solver
from vibscan.structures.tank import Mesh, Shell, Tank
from vibscan.values.damage import Parameters
from vibscan.values.seeds import generator
from vibscan.values.settings import Settings


class Condition(Settings):
    """What varies from record to record. By default nothing does, and the mesh is the fine one."""

    mesh: bool = Field(False, description="Draw the fine, the medium or the coarse mesh.")
    formulation: bool = Field(False, description="Draw either shell element.")
    material: float = Field(
        0, ge=0, le=0.2, description="Half-width of the factors on modulus and both densities."
    )


class Variant(NamedTuple):
    """The model behind one record."""

    mesh: Mesh
    shell: Shell
    parameters: Parameters


class Simulation(Settings):
    """Everything that decides a dataset's numbers, but for its scenarios, fill and lines."""

    tank: Tank = Field(description="The structure; its own mesh and shell are not used.")
    meshes: tuple[Mesh, ...] = Field(description="The meshes to draw from.")
    shells: tuple[Shell, ...] = Field(description="The shell elements to draw from.")
    material: float = Field(description="As in Condition.")
    solver: Solver = Field(description="The solver.")
    seed: int = Field(description="The study's seed.")

    def variant(self, scenario: str, fill: float) -> Variant:
        """The model of a record. Conditions that vary the same thing draw the same value of it."""
        draws = generator(self.seed, "variant", scenario, float(fill)).random(5).tolist()
        return Variant(
            self.meshes[int(draws[0] * len(self.meshes))],
            self.shells[int(draws[1] * len(self.shells))],
            Parameters(*(1 + self.material * (2 * draw - 1) for draw in draws[2:])),
        )
