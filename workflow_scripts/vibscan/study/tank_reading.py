"""A tank's study, with every check that can be made before a job starts."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import psutil

from vibscan.datasets.catalogue import scenario_count, tank_catalogue
from vibscan.datasets.records import BYTES_PER_VALUE, record_name
from vibscan.datasets.scenarios import Scenarios
from vibscan.datasets.split import split
from vibscan.dynamics.memory import require_memory
from vibscan.structures.tank import Tank, read_tank
from vibscan.study.checks import check_sets, predictions_of
from vibscan.study.settings import StudySettings
from vibscan.study.study import Study
from vibscan.values.errors import InputError, naming
from vibscan.values.settings import validate

MAX_SCENARIOS = 200_000


def study_of(given: Mapping[str, Any], source: str) -> Study:
    settings = validate(StudySettings, given, source)
    if not settings.structure.is_file():
        raise InputError(
            f"{source}: structure: {settings.structure} is no file; "
            "a relative path starts beside the study file"
        )
    tank = read_tank(settings.structure)
    with naming(source):
        study = Study(settings, tank.changed(mesh=None), settings.meshes.of(tank))
        _check_sizes(study)
        for name in study.meshes:
            _meshed(study, name)
        sets = _checked_sets(study)
        tested = [record_name(name, fill) for fill in settings.fills for name in sets[3].names]
        predictions = predictions_of(settings, sets, tested, list(settings.evaluation.conditions))
    return replace(study, predictions=predictions)


def require_room(study: Study) -> None:
    """Raise an InputError if a job could not fit in this machine's memory."""
    settings = study.settings
    scenarios = scenario_count(study.tank.damage_grid, settings.losses)
    records = scenarios * max(settings.split.sets) * len(settings.fills)
    needed = BYTES_PER_VALUE * records * settings.band.lines * len(study.tank.channels)
    if needed > psutil.virtual_memory().total:
        raise InputError(
            f"band.lines: a dataset would take {needed / 1e9:.0f} GB, more than this machine's "
            "memory; use fewer lines, fills or losses, or a cluster"
        )
    for name in study.meshes:
        field, tank = _meshed(study, name)
        with naming(field):
            require_memory(tank, settings.solver)
            require_memory(tank, "direct")  # for the spot check


def _meshed(study: Study, name: str) -> tuple[object, Tank]:
    """Where the named mesh is set, and the tank with it, which must suit the damage grid."""
    inherited = name == "fine" and study.settings.meshes.fine is None
    field = study.settings.structure if inherited else f"meshes.{name}"
    return field, study.tank.changed(field, mesh=study.meshes[name])


def _check_sizes(study: Study) -> None:
    settings, grid = study.settings, study.tank.damage_grid
    if grid.levels < 2:
        raise InputError(f"{settings.structure}: damage_grid.levels: a study needs 2 or more")
    scenarios = scenario_count(grid, settings.losses)
    if scenarios > MAX_SCENARIOS:
        raise InputError(
            f"losses: they make {scenarios} scenarios on this damage_grid, and the limit is "
            f"{MAX_SCENARIOS}; use fewer losses or fewer patches"
        )
    if settings.search.pool > settings.band.lines:
        raise InputError(f"search.pool: must be at most band.lines, {settings.band.lines}")


def _checked_sets(study: Study) -> dict[int, Scenarios]:
    settings = study.settings
    catalogue = tank_catalogue(study.tank.damage_grid, settings.losses)
    sets = split(catalogue, settings.split, settings.seed)
    for name, method in settings.methods.items():
        if lacking := set(method.attributes or ()) - catalogue.labels.keys():
            raise InputError(f"methods.{name}.attributes: {min(lacking)} has only one class here")
    check_sets(settings, settings.split, sets)
    return sets
