"""A file's time record of a hammer or shaker test, as responses in SI units."""

import re
from collections.abc import Sequence

import numpy as np

from vibscan.measurements.mapping import ColumnMap
from vibscan.measurements.responses import unit_meaning
from vibscan.measurements.sensors import columns_of, motion_meaning, sensors_meant
from vibscan.measurements.signals import Signals, listed
from vibscan.values.errors import InputError, naming
from vibscan.values.frf import Channel, Frf

_FORCE = re.compile(r"(?i)^(?:f|force|hammer|shaker)(?:[\W_]+|$)|[\W_]+(?:force|hammer|shaker)$")


def newtons(unit: str) -> float | None:
    """In one of a unit of force."""
    meaning = unit_meaning(f"m/{unit}")
    return 1 / meaning[1] if meaning and meaning[0] == "receptance" else None


def is_force(name: str, unit: str) -> bool:
    """By its unit; or, where that is none of motion, by a name like `force A`."""
    return bool(newtons(unit) or (not motion_meaning(unit) and _FORCE.search(name)))


def driven_responses(
    path: object, signals: Signals, mapping: ColumnMap, channels: Sequence[Channel] | None
) -> tuple[Frf, list[str]]:
    """The averaged responses, and what was left out. Without `channels`, any names will do."""
    from vibscan.measurements.averaging import average

    if signals.step is None:
        raise InputError(f"{path}: the file gives no sampling rate; give --rate, in Hz")
    sources = filter(None, map(mapping.source, signals.names, signals.units))
    points, rate = [source.point for source in sources], 1 / signals.step
    signals = mapping.of_motion(path, signals)
    names, units, values = signals.names, signals.units, signals.values
    references, sensors = (list(dict.fromkeys(x[n] for x in channels or ())) for n in (0, 1))
    driving = [
        n
        for n, name in enumerate(names)
        if points[n][1:]
        or newtons(units[n])
        or (
            not sensors_meant(name, sensors)
            and (is_force(name, units[n]) or sensors_meant(name, references))
        )
    ]
    live = np.nan_to_num(np.fmax.reduce(values) - np.fmin.reduce(values)) > 0
    moving = [n for n in range(len(names)) if n not in driving and live[n]]
    forcing = [n for n in driving if live[n]]
    if not forcing or not moving:
        raise InputError(
            f"{path}: a time record needs a force and a response, and has no live "
            f"{'response' if forcing else 'force'} among {listed(names)}; name the force's column "
            f"like '{(references or ['A'])[-1]} (N)', or give its unit in a mapping"
        )
    struck = [point for n in forcing for point in points[n]]
    if forcing[1:] and len(struck) > len(forcing):
        raise InputError(f"{path}: has several forces; in the mapping, give each one point")
    felt = [names[n] for n in moving]
    if channels is not None:
        struck = [_reference(path, name, references) for name in struck]
        columns = columns_of(path, felt, sensors)
        felt = [sensors[n] for n in np.flatnonzero(columns >= 0)]
        moving = [moving[n] for n in columns[columns >= 0]]
    elif len(set(felt)) < len(felt):
        raise InputError(f"{path}: two responses share a name; rename one")
    over, under = mapping.units
    loads = {n: newtons(units[n] or under) for n in forcing}
    motions = {n: motion_meaning(units[n] or over) for n in moving}
    if unknown := [n for n, meaning in {**loads, **motions}.items() if not meaning]:
        name, unit = names[unknown[0]], units[unknown[0]]
        raise InputError(
            f"{path}, column {name!r:.60}: {f'is in {unit!r:.20}' if unit else 'has no unit'}; "
            f"give one like {'N or lbf' if unknown[0] in loads else 'g, m/s² or mm/s'} in its "
            "header or in a mapping, or --quantity if the file is in SI units"
        )
    kinds, gains = zip(*filter(None, motions.values()), strict=True)
    if len(stated := {*kinds, mapping.quantity or kinds[0]}) > 1:
        raise InputError(f"{path}: states both {' and '.join(sorted(stated))}; keep to one")
    forces = values[:, forcing] * np.array(list(loads.values()))
    with naming(path):
        frf, _, spoilt = average(forces, values[:, moving] * gains, rate, struck, felt, kinds[0])
    spoilt += [f"{name} is dead" for name, alive in zip(names, live, strict=True) if not alive]
    return frf, [f"left out of {path}: {listed(spoilt)}"] if spoilt else []


def _reference(path: object, name: str, references: Sequence[str]) -> str:
    meant = sensors_meant(name, references) or sensors_meant(_FORCE.sub("", name), references)
    if len(meant) != 1:
        raise InputError(
            f"{path}, column {name!r:.60}: where does this force act? Name it as one of "
            f"{listed(references)}, or give its point in a mapping"
        )
    return references[meant[0]]
