"""The ways from the datasets to a model: the paper's three methods, and their variants."""

from typing import Any, Literal, Self

from pydantic import Field, JsonValue, field_validator, model_validator

from vibscan.selection.rankings import OWN
from vibscan.selection.search import Guidance
from vibscan.study.meshes import MeshName
from vibscan.values.settings import Settings

Attribute = Literal["level", "sector", "severity"]


class Method(Settings):
    """The defaults are the paper's Method 3."""

    selection: Literal["cart", "ranking", "search"] = Field(
        "search", description="How the lines are chosen: as in Method 1, 2 or 3."
    )
    mesh: MeshName = Field(
        "coarse",
        description="That of set 2, and the one that a search trains on. Without a search the "
        "default is `fine`.",
    )
    guidance: Guidance | None = Field(
        None, description="In place of `search.guidance`; for a search only."
    )
    fills: tuple[float, ...] | None = Field(
        None,
        min_length=1,
        description="Those that the networks learn from; by default all. Selection and test "
        "use all.",
    )
    attributes: tuple[Attribute, ...] | None = Field(
        None, min_length=1, description="Those to learn; by default all."
    )
    voting: tuple[Attribute, ...] = Field(
        ("sector",), description="The attributes that one network for each channel votes on."
    )
    classifier: str | None = Field(None, description="`module:callable`, in place of the networks.")
    options: dict[str, JsonValue] = Field({}, description="That callable's keyword arguments.")

    @field_validator("classifier")
    @classmethod
    def _a_callable(cls, name: str | None) -> str | None:
        if name is not None and not OWN.fullmatch(name):
            raise ValueError("give module:callable, as in sklearn.svm:SVC")
        return name

    @model_validator(mode="after")
    def _one_learner(self) -> Self:
        if self.options and not self.classifier:
            raise ValueError("options: are those of a `classifier`; name one, or leave them out")
        if self.classifier and self.voting and "voting" in self.model_fields_set:
            raise ValueError("voting: only the networks vote; leave it out beside a `classifier`")
        return self

    @model_validator(mode="before")
    @classmethod
    def _without_a_search(cls, given: Any) -> Any:
        if isinstance(given, dict) and str(given.get("selection")).lower() in ("cart", "ranking"):
            if given.get("guidance"):
                raise ValueError("guidance: only `selection: search` is guided")
            return {"mesh": "fine"} | given
        return given

    @property
    def lines_name(self) -> str:
        """Methods with the same one share their lines, and their set 2."""
        return "-".join(filter(None, (self.selection, self.mesh, self.guidance)))
