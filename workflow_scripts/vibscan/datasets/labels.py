"""A table of labels: a row for each record that was computed or measured elsewhere."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vibscan.datasets.cell_table import CellTable, class_of, read_cells, some
from vibscan.datasets.scenarios import Scenarios
from vibscan.datasets.split import EITHER
from vibscan.values.errors import InputError

MAX_CLASSES = 1000
MODELS = ("fine", "coarse")
RESERVED = (*MODELS, "record", "group", "set")
SETS = {"1": 1, "2": 2, "3": 3, "train": EITHER, "training": EITHER, "test": 3}


@dataclass(frozen=True, eq=False)
class Labels:
    """`files[model][record]` starts beside the table, and is empty where it has none."""

    catalogue: Scenarios  # its symmetry classes are the groups
    files: dict[str, dict[str, str]]
    sets: np.ndarray | None  # [record], if the table gives them


def read_labels(path: Path, attributes: Sequence[str] | None = None) -> Labels:
    """Without `attributes`, every column that is not reserved holds labels."""
    table = read_cells(path, "fine")
    columns, lines = table
    offered = [name for name in columns if name not in RESERVED]
    if lacking := [name for name in attributes or () if name not in offered]:
        raise InputError(f"attributes: {path} has no labels {some(lacking)}, but {some(offered)}")
    if not offered:
        raise InputError(f"{path}: has no labels; add a column such as 'location'")
    files = {
        model: [cell.replace("\\", "/") for cell in columns[model]]
        for model in MODELS
        if any(columns.get(model, ()))
    }
    names = columns.get("record") or [
        next(filter(None, row), "") for row in zip(*files.values(), strict=True)
    ]
    if not names or "" in names:
        line = lines[names.index("") if names else 0]
        raise InputError(f"{path}, line {line}: names no record; give its file, or delete the row")
    for cells in ([name.casefold() for name in names], *files.values()):
        first: dict[str, int] = {}
        for line, cell in zip(lines, cells, strict=True):
            if cell and first.setdefault(cell, line) != line:
                raise InputError(
                    f"{path}, lines {first[cell]} and {line}: {some([cell])} is given twice; "
                    "give each record one row"
                )
    groups = [
        class_of(group).casefold() or name
        for group, name in zip(columns.get("group", [""] * len(names)), names, strict=True)
    ]
    labels = {name: _classes(path, table, name) for name in attributes or offered}
    catalogue = Scenarios(np.array(names), np.array(groups), np.zeros(len(names), bool), labels)
    by_record = {model: dict(zip(names, cells, strict=True)) for model, cells in files.items()}
    return Labels(catalogue, by_record, _sets(path, table, groups) if "set" in columns else None)


def _classes(path: Path, table: CellTable, name: str) -> np.ndarray:
    """Integers if all are, and else text. Letter case tells no two classes apart."""
    cure = "or list the other columns under `attributes`"
    if not re.fullmatch(r"[^\W_][\w .-]{0,59}", name):
        raise InputError(
            f"{path}: name the column {some([name])} with letters, digits and '_-. ' alone, {cure}"
        )
    spellings: dict[str, str] = {}
    classes = []
    for line, cell in zip(table.lines, map(class_of, table.columns[name]), strict=True):
        # A class is written into tables, where a spreadsheet would run a formula.
        if not re.fullmatch(r"[^=+@-].*|-[\d.]+", cell):
            raise InputError(
                f"{path}, line {line}, column '{name}': give a class, "
                f"which starts with none of '=+-@', {cure}"
            )
        classes.append(spellings.setdefault(cell.casefold(), cell))
    if not 2 <= len(spellings) <= min(MAX_CLASSES, len(classes) - 1):
        raise InputError(
            f"{path}, column '{name}': has {len(spellings)} classes in {len(classes)} rows; "
            f"give 2 to {MAX_CLASSES} that recur, {cure}"
        )
    whole = all(re.fullmatch(r"-?[0-9]{1,12}", each) for each in spellings)
    return np.array(classes).astype(int if whole else str)


def _sets(path: Path, table: CellTable, groups: list[str]) -> np.ndarray:
    of_group: dict[str, int] = {}
    for line, cell, group in zip(table.lines, table.columns["set"], groups, strict=True):
        number = SETS.get(class_of(cell).casefold())
        if number is None:
            raise InputError(
                f"{path}, line {line}, column 'set': use 1, 2, 3, train or test, not {some([cell])}"
            )
        if of_group.setdefault(group, number) != number:
            raise InputError(
                f"{path}, line {line}: the group {some([group])} is in two sets; keep it in one"
            )
    given = set(of_group.values())
    if lacking := {1, 2, 3} - given - ({1, 2} if EITHER in given else set()):
        raise InputError(
            f"{path}, column 'set': no row is of set {min(lacking)}; "
            "use all of 1, 2 and 3, or train and test"
        )
    return np.array([of_group[group] for group in groups])
