"""A file's columns as a structure's sensors, in units that agree."""

import re
from collections.abc import Sequence

import numpy as np

from vibscan.measurements.responses import GRAVITY, unit_meaning
from vibscan.measurements.signals import letters, listed
from vibscan.values.errors import InputError
from vibscan.values.frf import Quantity

_AS_METRES = {"gal": "cm/s2", "rad": "m", "mrad": "mm", "urad": "um", "μrad": "um"}
_FACTORS = {"g": GRAVITY, "mg": 1e-3 * GRAVITY, "ug": 1e-6 * GRAVITY, "μg": 1e-6 * GRAVITY}


def sensors_meant(name: str, sensors: Sequence[str]) -> list[int]:
    """The places of the sensors with this name, or else with it in another case or punctuation."""
    for spelt in (str, str.casefold, letters):
        if meant := [n for n, sensor in enumerate(sensors) if spelt(sensor) == spelt(name)]:
            return meant
    return []


def columns_of(path: object, names: Sequence[str], sensors: Sequence[str]) -> np.ndarray:
    """[sensor]: its place among `names`, or −1. Every name must be a sensor's."""
    columns = np.full(len(sensors), -1)
    for column, name in enumerate(names):
        meant, where = sensors_meant(name, sensors), f"{path}, column {name!r:.60}"
        if not meant:
            cure = (
                f"name or map it as one of {listed(sensors)}" if sensors else "add it under sensors"
            )
            raise InputError(f"{where}: not a sensor of this structure; leave it out, or {cure}")
        if meant[1:]:
            first, second = (sensors[n] for n in meant[:2])
            raise InputError(f"{where}: may be {first} or {second}; spell it as one of them")
        if columns[meant[0]] >= 0:
            raise InputError(f"{where}: {sensors[meant[0]]} is given twice; delete or rename one")
        columns[meant[0]] = column
    return columns


def common_gains(path: object, names: Sequence[str], units: Sequence[str]) -> np.ndarray:
    """[column]: the factors that bring the columns to one unit. A shape needs no more."""
    if len(set(units)) < 2:
        return np.ones(len(units))
    meanings = list(map(motion_meaning, units))
    known = [meaning for meaning in meanings if meaning]
    if len(known) < len(units) or len({kind for kind, _ in known}) > 1:
        stated = {unit or "no unit": name for name, unit in zip(names, units, strict=True)}
        raise InputError(
            f"{path}: the channels' units differ "
            f"({listed([f'{name:.40}: {unit:.20}' for unit, name in stated.items()])}); "
            "give all in one unit, or each in one like m/s², g or rad/s²"
        )
    return np.array([factor for _, factor in known])


def motion_meaning(unit: str) -> tuple[Quantity, float] | None:
    """The kind of motion, named as its response to a force is, and the factor to SI."""
    if (unit := unit.casefold()) in _FACTORS:
        return "accelerance", _FACTORS[unit]
    unit, degrees = re.subn(r"^(deg(rees?)?|°)", "rad", unit)
    unit = re.sub(r"^[^\W\d]+", lambda word: _AS_METRES.get(word[0], word[0]), unit)
    meaning = unit_meaning(f"{unit}/N")
    return (meaning[0], meaning[1] * (np.pi / 180) ** degrees) if meaning else None
