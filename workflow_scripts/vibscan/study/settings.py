"""What a study file may say: each part's own settings, put together."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from vibscan.datasets.band import Band
from vibscan.datasets.conditions import Condition
from vibscan.datasets.split import SplitSettings
from vibscan.datasets.spot_check import SpotCheckSettings
from vibscan.dynamics.simulator import Solver
from vibscan.learning.training import NetworkSettings
from vibscan.reporting.evaluation import ROBUST
from vibscan.selection.grid import SearchGrid
from vibscan.selection.rankings import RankingSettings
from vibscan.selection.search import SearchSettings
from vibscan.structures.damage_grid import MAX_LOSS
from vibscan.study.meshes import Meshes, MeshName
from vibscan.study.methods import Method
from vibscan.values.settings import Name, Settings

BASELINE = "networks"


def _ascending(values: tuple[float, ...]) -> tuple[float, ...]:
    if len(set(values)) < len(values):
        raise ValueError("give each value once")
    return tuple(sorted(values))


def _as_typed(given: Any) -> Any:
    listed = given if isinstance(given, list | tuple) else [given]
    if any(isinstance(each, bool) for each in listed):
        raise ValueError("takes no yes or no")
    return [each.lower() if isinstance(each, str) else each for each in listed]


# A list may be one value, its words count in any letter case, and a repeat is dropped.
LISTED, ONCE = BeforeValidator(_as_typed), AfterValidator(lambda x: tuple(dict.fromkeys(x)))
Folder = Annotated[Name, Field(max_length=80)]
Fills = Annotated[tuple[Annotated[float, Field(ge=0, le=1)], ...], AfterValidator(_ascending)]
Losses = Annotated[
    tuple[Annotated[float, Field(ge=0.001, le=MAX_LOSS)], ...], AfterValidator(_ascending)
]
Decibels = Annotated[
    tuple[Annotated[float, Field(ge=-40, le=200)], ...], AfterValidator(_ascending)
]


class NoiseSettings(Settings):
    snr_db: Decibels = Field((10, 20, 30, 40), description="Noise levels, besides no noise.")
    repeats: int = Field(50, ge=1, le=10_000, description="Draws of the noise at each level.")


class EvaluationSettings(NoiseSettings):
    conditions: dict[Folder, Condition] = Field(
        {
            "nominal": Condition(),
            "disturbed": Condition(mesh=True, formulation=True, material=0.05),
        },
        min_length=1,
        description="What varies from record to record; set 3 is simulated and scored under each.",
    )

    @field_validator("conditions")
    @classmethod
    def _not_a_mesh(cls, conditions: dict[str, Condition]) -> dict[str, Condition]:
        if taken := conditions.keys() & set(get_args(MeshName)):
            raise ValueError(f"'{min(taken)}' is the name of a mesh; choose another")
        return conditions


class RobustSettings(Settings):
    records: int = Field(200, ge=1, description="The size of its sample of set 3.")
    conditions: tuple[str, ...] | None = Field(
        None, min_length=1, description="Those of the evaluation to score it under; by default all."
    )


class RobustnessSettings(Settings):
    fills: Fills = Field((0.35, 0.6, 0.9), min_length=1, description="Those of the tanks on trial.")
    healthy: int = Field(500, ge=0, description="Healthy records.")
    damaged: int = Field(60, ge=1, description="Damaged records of each case.")


class LearningSettings(Settings):
    """What the studies that select lines and learn from them share."""

    name: Folder = Field(
        description="The folder under results/; by default the file's stem, or `default` for "
        "a config.yaml."
    )
    seed: int = Field(42, ge=0, description="The source of every random draw.")
    ranking: RankingSettings = Field(RankingSettings(), description="The rankings of the lines.")
    search: SearchSettings = Field(SearchSettings(), description="The genetic search.")
    network: NetworkSettings = Field(NetworkSettings(), description="The networks.")
    methods: dict[Folder, Method] = Field(
        {"method3": Method()},
        min_length=1,
        description="Each is trained and scored under its name.",
    )
    predictions: dict[Folder, Path] = Field(
        {}, description="Tables of predictions made elsewhere, each scored under its name."
    )

    @model_validator(mode="after")
    def _named_apart(self) -> Self:
        if ROBUST in self.methods or ROBUST in self.predictions:
            field = "methods" if ROBUST in self.methods else "predictions"
            raise ValueError(f"{field}: '{ROBUST}' names the method that fits; choose another name")
        if taken := self.predictions.keys() & self.methods.keys():
            raise ValueError(f"predictions: '{min(taken)}' names a method; choose another name")
        return self


class StudySettings(LearningSettings):
    """A study of a tank. The defaults are the paper's."""

    kind: Literal["tank"] = Field("tank", description="The kind of study.")
    structure: Path = Field(
        description="The tank's file. Its damage grid needs two levels or more."
    )
    fills: Fills = Field(
        (0.25, 0.5, 0.75, 1.0), min_length=1, description="Liquid heights over the wall's."
    )
    losses: Losses = Field(
        (0.3, 0.6),
        min_length=1,
        description="Fractions of thickness lost; they may make up to 200,000 scenarios.",
    )
    band: Band = Field(Band(), description="The frequency lines.")
    split: SplitSettings = Field(SplitSettings(), description="The three sets of scenarios.")
    meshes: Meshes = Field(Meshes(), description="Those left out are rounded to the damage grid.")
    solver: Solver = Field(
        "reanalysis", description="Of every dataset; `direct` is many thousand times slower."
    )
    spot_check: SpotCheckSettings = Field(
        SpotCheckSettings(), description="The comparison with the direct solver."
    )
    search_grid: SearchGrid | None = Field(
        None,
        description="Every combination is searched, for Figure 8 only; `{}` gives the paper's 288.",
    )
    evaluation: EvaluationSettings = Field(EvaluationSettings(), description="The test on set 3.")
    robust: RobustSettings | None = Field(
        RobustSettings(),
        description="The test of the fit that `vibscan diagnose` uses; `null` leaves it out.",
    )
    robustness: RobustnessSettings = Field(
        RobustnessSettings(), description="The trials of the target `robustness`."
    )
    published: bool = Field(False, description="Whether to show the paper's values beside ours.")

    @field_validator("methods")
    @classmethod
    def _with_networks(cls, methods: dict[str, Method]) -> dict[str, Method]:
        """The report times and draws the networks, so they run on the first method's lines."""
        if not all(method.classifier for method in methods.values()):
            return methods
        if BASELINE in methods:
            raise ValueError(f"'{BASELINE}' names the networks beside it; choose another name")
        first = next(iter(methods.values())).model_dump(include={"selection", "mesh", "guidance"})
        return methods | {BASELINE: Method(**first)}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for name, method in self.methods.items():
            if missing := set(method.fills or ()) - set(self.fills):
                raise ValueError(f"methods.{name}.fills: {min(missing):g} is not among the fills")
        if missing_names := set(self.robust_conditions) - self.evaluation.conditions.keys():
            raise ValueError(f"robust.conditions: '{min(missing_names)}' is not in evaluation")
        if self.search_grid:
            self.search_grid.searches(self.search)
        return self

    @property
    def robust_conditions(self) -> list[str]:
        chosen = self.robust and (self.robust.conditions or self.evaluation.conditions)
        return list(dict.fromkeys(chosen or ()))

    @property
    def main_methods(self) -> list[str]:
        """The methods with networks that learn every attribute at every fill, or else all such."""
        networks = {name: each for name, each in self.methods.items() if not each.classifier}
        whole = [name for name, each in networks.items() if not (each.attributes or each.fills)]
        return whole or list(networks)
