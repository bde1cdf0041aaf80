"""One set of scenarios, as columns, and its store."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vibscan.datasets.store import read_store, write_store

_LABEL = "label_"


@dataclass(frozen=True, eq=False)
class Scenarios:
    """Columns of equal length. `labels` holds the class of each attribute."""

    names: np.ndarray
    symmetry_class: np.ndarray  # the name of the class's representative
    validation: np.ndarray  # whether it stops the training, and so is not trained on
    labels: dict[str, np.ndarray]

    def __len__(self) -> int:
        return len(self.names)

    def groups(self, split_by: str) -> np.ndarray:
        """The column whose equal entries must stay on one side of a split."""
        return self.names if split_by == "scenario" else self.symmetry_class

    def columns(self) -> dict[str, np.ndarray]:
        """Every column, by its name in a store."""
        labels = {_LABEL + name: column for name, column in self.labels.items()}
        return {
            "scenario": self.names,
            "symmetry_class": self.symmetry_class,
            "validation": self.validation,
            **labels,
        }

    @staticmethod
    def from_columns(columns: dict[str, np.ndarray]) -> "Scenarios":
        """The inverse of `columns`; other entries are ignored."""
        labels = {
            name.removeprefix(_LABEL): column
            for name, column in columns.items()
            if name.startswith(_LABEL)
        }
        return Scenarios(
            columns["scenario"], columns["symmetry_class"], columns["validation"], labels
        )

    def take(self, rows: np.ndarray) -> "Scenarios":
        """The rows that a mask or indices pick."""
        return self.from_columns({name: column[rows] for name, column in self.columns().items()})

    @staticmethod
    def join(parts: Sequence["Scenarios"]) -> "Scenarios":
        tables = [part.columns() for part in parts]
        return Scenarios.from_columns(
            {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
        )


def write_scenarios(path: str | Path, scenarios: Scenarios) -> None:
    write_store(path, "scenarios", scenarios.columns(), {})


def read_scenarios(path: str | Path) -> Scenarios:
    return Scenarios.from_columns(read_store(path, "scenarios")[0])
