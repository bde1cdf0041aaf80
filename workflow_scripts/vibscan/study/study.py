"""A study whose settings have been joined with its structure."""

from dataclasses import dataclass
from typing import get_args

from vibscan.datasets.conditions import Condition, Simulation
from vibscan.structures.tank import Mesh, Shell, Tank
from vibscan.study.settings import StudySettings

# The attribute on which the lines are ranked and searched.
LEADING_ATTRIBUTE = "level"


@dataclass(frozen=True)
class Study:
    settings: StudySettings
    tank: Tank  # without a mesh of its own
    meshes: dict[str, Mesh]

    def simulation(self, model: str) -> Simulation:
        """How a dataset is simulated. `model` is the name of a mesh or of a test condition."""
        if model in self.meshes:
            mesh, condition = self.meshes[model], Condition()
        else:
            mesh, condition = self.meshes["fine"], self.settings.evaluation.conditions[model]
        return Simulation(
            tank=self.tank,
            meshes=tuple(self.meshes.values()) if condition.mesh else (mesh,),
            shells=get_args(Shell) if condition.formulation else (self.tank.shell,),
            material=condition.material,
            solver=self.settings.solver,
            seed=self.settings.seed,
        )
