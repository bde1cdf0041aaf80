"""A table of predictions that were made elsewhere, on a study's test records."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from vibscan.datasets.cell_table import class_of, read_cells, some
from vibscan.values.errors import InputError

# By condition, attribute and record.
Predictions = dict[str, dict[str, dict[str, int | str]]]
# What xarray writes beside a prediction, since they are the exported dataset's coordinates.
_BESIDE = ("record", "set", "source", "scenario", "group", "fill", "validation")


def read_predictions(
    path: Path, records: Sequence[str], conditions: Sequence[str], labels: Mapping[str, np.ndarray]
) -> Predictions:
    """A condition that the table mentions must have each of the test `records` once.

    `labels` hold the classes of each attribute. A row names its record as `condition/record`.
    """
    columns, lines = read_cells(path, "record")
    known = {f"{each}/{name}": (each, name) for each in conditions for name in records}
    if len(conditions) == 1:
        known = {name: (conditions[0], name) for name in records} | known
    known = {name.casefold(): meant for name, meant in known.items()} | known
    cells = [cell if cell in known else cell.casefold() for cell in columns["record"]]
    if extra := [x for x, cell in zip(columns["record"], cells, strict=True) if cell not in known]:
        raise InputError(
            f"{path}: {some(extra)}: not among the study's test records, which are named like "
            f"'{conditions[0]}/{records[0]}'; predict those of set 3 in a fresh export"
        )
    rows = Counter(known[cell] for cell in cells)
    if repeated := ["/".join(row) for row, count in rows.items() if count > 1]:
        raise InputError(f"{path}: {some(repeated)}: given more than once; keep one row of each")
    mentioned = sorted({condition for condition, _ in rows}, key=conditions.index)
    if missing := [f"{c}/{name}" for c in mentioned for name in records if (c, name) not in rows]:
        raise InputError(f"{path}: {some(missing)}: missing; predict every test record")

    if strange := [name for name in columns if name not in {*labels, *_BESIDE}]:
        raise InputError(
            f"{path}: the column {some(strange)} is none of the attributes {some(list(labels))}; "
            "rename or delete it"
        )
    predictions: Predictions = {condition: {} for condition in mentioned}
    for attribute in filter(columns.__contains__, labels):
        classes = {str(each).casefold(): each for each in np.unique(labels[attribute]).tolist()}
        for line, (condition, name), cell in zip(lines, rows, columns[attribute], strict=True):
            if (key := class_of(cell).casefold()) not in classes:
                raise InputError(
                    f"{path}, line {line}, column '{attribute}': {some([cell])} is no class; "
                    f"use {some(list(map(str, classes.values())))}"
                )
            predictions[condition].setdefault(attribute, {})[name] = classes[key]
    if not predictions[mentioned[0]]:
        raise InputError(f"{path}: predicts nothing; add a column among {some(list(labels))}")
    return predictions
