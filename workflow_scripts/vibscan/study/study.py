"""A study whose settings have been joined with its structure."""

from dataclasses import dataclass, field
from typing import get_args

from vibscan.datasets.conditions import Condition, Simulation
from vibscan.structures.tank import Mesh, Shell, Tank
from vibscan.study.settings import StudySettings

# The attribute on which the lines are ranked and searched.
LEADING_ATTRIBUTE = "level"
# The paper's disturbances (§4.4): none, each on its own, and all.
CAUSES = {
    "nominal": Condition(),
    "material": Condition(material=0.05),
    "mesh": Condition(mesh=True),
    "formulation": Condition(formulation=True),
    "disturbed": Condition(mesh=True, formulation=True, material=0.05),
}


@dataclass(frozen=True)
class Study:
    settings: StudySettings
    tank: Tank  # without a mesh of its own
    meshes: dict[str, Mesh]
    predictions: dict[str, dict] = field(default_factory=dict)  # each as `read_predictions` gives

    def simulation(self, model: str) -> Simulation:
        """How a dataset is simulated. `model` is the name of a mesh or of a test condition."""
        if model in self.meshes:
            return self.disturbed(Condition()).model_copy(update={"meshes": (self.meshes[model],)})
        return self.disturbed(self.settings.evaluation.conditions[model])

    def disturbed(self, condition: Condition) -> Simulation:
        drawn = ("fine", "medium", "coarse") if condition.mesh else ("fine",)
        return Simulation(
            tank=self.tank,
            meshes=tuple(self.meshes[name] for name in drawn),
            shells=get_args(Shell) if condition.formulation else (self.tank.shell,),
            material=condition.material,
            solver=self.settings.solver,
            seed=self.settings.seed,
        )
