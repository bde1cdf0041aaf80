"""A study of responses that were computed or measured elsewhere."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, Field

from vibscan.datasets.external import Responses
from vibscan.datasets.labels import Labels, read_labels
from vibscan.datasets.predictions import Predictions
from vibscan.datasets.scenarios import Scenarios
from vibscan.datasets.split import SplitSettings, split
from vibscan.study.checks import check_sets, predictions_of
from vibscan.study.methods import Method
from vibscan.study.runs import checksum
from vibscan.study.settings import Folder, LearningSettings, NoiseSettings
from vibscan.values.errors import InputError, naming
from vibscan.values.settings import validate

CONDITION = "nominal"
Column = Annotated[str, AfterValidator(str.casefold)]


class ExternalMethod(Method):
    mesh: Literal["fine", "coarse"] = Field("coarse", description="`fine` without coarse files.")
    fills: None = Field(None, description="Only a tank has fills.")
    attributes: tuple[Column, ...] | None = Field(  # type: ignore[assignment]
        None, min_length=1, description="Those to learn; by default all."
    )
    voting: tuple[Column, ...] = Field(  # type: ignore[assignment]
        (), description="The attributes that one network for each channel votes on."
    )


class GroupSplit(SplitSettings):
    by: Literal["class"] = Field("class", description="A group's records stay in one set.")


class ExternalTest(NoiseSettings):
    conditions: ClassVar = (CONDITION,)


class ExternalSettings(LearningSettings):
    """A study of responses from another solver or a laboratory."""

    kind: Literal["external"] = Field(description="The kind of study.")
    labels: Path = Field(
        description="The table of files and labels, as CSV or a workbook of up to 50 MB."
    )
    attributes: tuple[Column, ...] | None = Field(
        None,
        min_length=1,
        description="The columns of labels to learn, by default all; the first selects the lines.",
    )
    responses: Responses = Field(Responses(), description="How the files are read.")
    split: GroupSplit = Field(GroupSplit(), description="The three sets of records.")
    methods: dict[Folder, ExternalMethod] = Field(  # type: ignore[assignment]
        {"method3": ExternalMethod()}, min_length=1, description="The methods to train and score."
    )
    evaluation: ExternalTest = Field(ExternalTest(), description="The test on set 3.")
    # What the shared rules ask of a tank's study.
    search_grid: ClassVar = None
    losses: ClassVar = ()


@dataclass(frozen=True)
class ExternalStudy:
    """`datasets[set, model]` gives each record's file, from the table's folder, and its hash."""

    settings: ExternalSettings
    sets: dict[int, Scenarios]
    datasets: dict[tuple[int, str], list[tuple[str, str]]]
    predictions: dict[str, Predictions]


def study_of(given: Mapping[str, Any], source: str) -> ExternalStudy:
    settings = validate(ExternalSettings, given, source)
    with naming(source):
        labels = read_labels(settings.labels, settings.attributes)
        methods = {name: _suited(name, each, labels) for name, each in settings.methods.items()}
        settings = settings.model_copy(update={"methods": methods})
        sets = split(labels.catalogue, settings.split, settings.seed, labels.sets)
        check_sets(settings, settings.split, sets)
        datasets = _datasets(settings, labels, sets)
        predictions = predictions_of(settings, sets, sets[3].names.tolist(), [CONDITION])
    return ExternalStudy(settings, sets, datasets, predictions)


def _suited(name: str, method: ExternalMethod, labels: Labels) -> ExternalMethod:
    known = labels.catalogue.labels
    for field in ("attributes", "voting"):
        if lacking := set(getattr(method, field) or ()) - known.keys():
            raise InputError(f"methods.{name}.{field}: use {', '.join(known)}, not {min(lacking)}")
    if "coarse" in labels.files or "mesh" in method.model_fields_set:
        return method
    return method.model_copy(update={"mesh": "fine"})


def _datasets(
    settings: ExternalSettings, labels: Labels, sets: dict[int, Scenarios]
) -> dict[tuple[int, str], list[tuple[str, str]]]:
    """Those that a method needs, and the others of which the table has every file."""
    needed = {(1, "fine"), (3, "fine")} | {(2, each.mesh) for each in settings.methods.values()}
    needed |= {(1, each.mesh) for each in settings.methods.values() if each.selection == "search"}
    datasets = {}
    for number, model in [(1, "fine"), (1, "coarse"), (2, "fine"), (2, "coarse"), (3, "fine")]:
        files = {name: labels.files.get(model, {}).get(name, "") for name in sets[number].names}
        if all(files.values()):
            entries = [(file, _hash(settings.labels, file)) for file in files.values()]
            datasets[number, CONDITION if number == 3 else model] = entries
        elif (number, model) in needed:
            raise InputError(
                f"{settings.labels}: '{min(files, key=files.__getitem__)}' of set {number} has no "
                f"{model} file; give one, or change its `set` or the methods' `mesh`"
            )
    tested = {content: file for file, content in datasets[3, CONDITION]}
    for (number, _), entries in datasets.items():
        for file, content in entries if number != 3 else ():
            if content in tested:
                raise InputError(
                    f"{settings.labels}: the test's {tested[content]} is a copy of the training's "
                    f"{file}; delete one row, or give both one `group`"
                )
    return datasets


def _hash(table: Path, file: str) -> str:
    """A file counts by its content: one that is unpacked or copied may keep an old date."""
    try:
        return checksum(table.parent / file)[:16]
    except OSError as error:
        raise InputError(
            f"{table}: {file}: {error.strerror}; a relative path starts beside the table"
        ) from None
