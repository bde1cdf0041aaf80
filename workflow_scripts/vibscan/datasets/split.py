"""The division of a catalogue into three sets: selection, completion and test."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from vibscan.datasets.scenarios import Scenarios
from vibscan.values.seeds import generator
from vibscan.values.settings import Settings

Share = Annotated[float, Field(gt=0, lt=1)]
EITHER = 0  # in place of a given set: 1 or 2


class SplitSettings(Settings):
    by: Literal["scenario", "class"] = Field(
        "scenario", description="With `class`, rotated and mirrored twins stay in one set."
    )
    sets: tuple[Share, Share, Share] = Field(
        (0.4, 0.3, 0.3), description="The shares of sets 1, 2 and 3."
    )
    validation: Share = Field(
        0.2, description="The share of all scenarios that stops training; from sets 1 and 2."
    )

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        if abs(sum(self.sets) - 1) > 1e-6:
            raise ValueError(f"sets: the shares add up to {sum(self.sets):g}; make that 1")
        if self.validation >= self.sets[0] + self.sets[1]:
            raise ValueError("validation: leaves nothing to train on; keep it below sets 1 and 2")
        return self


def split(
    catalogue: Scenarios, settings: SplitSettings, seed: int, given: np.ndarray | None = None
) -> dict[int, Scenarios]:
    """Sets 1, 2 and 3, each with about its share of every class of every attribute.

    With the set `given[scenario]`, only what that leaves open is dealt out.
    """
    _, first, unit, sizes = np.unique(
        catalogue.groups(settings.by), return_index=True, return_inverse=True, return_counts=True
    )
    random = generator(seed, "split")
    keys = [random.permutation(len(first))]
    for column in reversed(catalogue.labels.values()):
        if np.array_equal(column[first][unit], column):  # Twins differ in sector.
            classes, index = np.unique(column[first], return_inverse=True)
            keys.append(random.permutation(len(classes))[index])
    order = np.lexsort(keys)

    number = np.empty(len(order), int)
    if given is None:
        number[order] = 1 + _deal(sizes[order], settings.sets)
    else:
        number[:] = given[first]
        undecided = order[number[order] == EITHER]
        shares = [share / (1 - settings.sets[2]) for share in settings.sets[:2]]
        number[undecided] = 1 + _deal(sizes[undecided], shares)
    validation = np.zeros(len(order), bool)
    held = settings.validation / (1 - settings.sets[2])
    for learning_set in (1, 2):
        members = order[number[order] == learning_set]
        validation[members] = _deal(sizes[members], (1 - held, held))

    everything = replace(catalogue, validation=validation[unit])
    return {each: everything.take(number[unit] == each) for each in (1, 2, 3)}


def _deal(sizes: np.ndarray, shares: Sequence[float]) -> np.ndarray:
    """Give each item in turn to the part that is owed most, so any run of items is shared out."""
    owed = np.zeros(len(shares))
    parts = np.empty(len(sizes), int)
    for item, size in enumerate(sizes):
        owed += size * np.asarray(shares)
        parts[item] = owed.argmax()
        owed[parts[item]] -= size
    return parts
