"""The ways from the datasets to a model: the paper's three methods, and their variants."""

from typing import Any, Literal

from pydantic import Field, model_validator

from vibscan.selection.search import Guidance
from vibscan.study.meshes import MeshName
from vibscan.values.settings import Settings

Attribute = Literal["level", "sector", "severity"]


class Method(Settings):
    """The defaults are the paper's Method 3."""

    selection: Literal["cart", "ranking", "search"] = Field(
        "search", description="How the lines are chosen: as in Method 1, 2 or 3."
    )
    mesh: MeshName = Field("coarse", description="Set 2's, and the search's; `fine` without one.")
    guidance: Guidance | None = Field(None, description="In place of search.guidance.")
    fills: tuple[float, ...] | None = Field(None, min_length=1, description="Those trained on.")
    attributes: tuple[Attribute, ...] | None = Field(
        None, min_length=1, description="Those to learn; by default all."
    )
    voting: tuple[Attribute, ...] = Field(
        ("sector",), description="The attributes that one network for each channel votes on."
    )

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
