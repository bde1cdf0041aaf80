"""Diagnosing tanks and frames, and comparing records."""

import os
import shutil
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from speed.inputs import LABORATORY, npy, tower
from speed.timing import OURS, Feature, Jobs, measure, vibscan
from vibscan.commands import frf, modes
from vibscan.diagnosis.frames.simulation import ambient_record
from vibscan.measurements.frf_csv import write_frf
from vibscan.structures.reading import read_frame


@cache
def tank_file(damage: str, lines: int, seed: int = 0) -> Path:
    """The laboratory tank's responses, half full, at 30 dB."""
    clean = frf(LABORATORY, fill=0.5, damage=damage, hertz=(80, 260), lines=lines)
    noise = np.random.default_rng(seed).standard_normal((*clean.values.shape, 2)) @ [1, 1j]
    path = Path(f"tank_{lines}_{seed}.csv")
    write_frf(path, replace(clean, values=clean.values + 0.022 * clean.values.std() * noise))
    return path


def tank_files(count: int, lines: int) -> list[object]:
    """Each has lost 30 % in a patch of its own. The baseline comes last."""
    files = [tank_file(f"L{(n + 3) % 10 + 1}T45(30)", lines, n + 1) for n in range(count)]
    return [*files, "--baseline", tank_file("intact", lines)]


def tank(count: int, lines: int) -> Jobs:
    return vibscan("diagnose", LABORATORY, *tank_files(count, lines), "--fill", 0.5)


def first_tank(_: int) -> Jobs:
    shutil.rmtree(os.environ["VIBSCAN_CACHE"], ignore_errors=True)
    return tank(1, 1000)


def known_tank(count: int, lines: int) -> Jobs:
    if not Path(os.environ["VIBSCAN_CACHE"]).exists():
        measure(tank(1, 1000)[OURS])
    return tank(count, lines)


def frame(storeys: int, seconds: int) -> Jobs:
    """The first post has lost 30 %."""
    structure, random = tower(storeys, 1), np.random.default_rng(0)
    described, rate = read_frame(structure), round(3 * modes(structure, count=9)[-1].frequency_hz)
    kept = np.ones((2, len(described.groups)))
    kept[1, 0] = 0.7
    before, after = (
        npy(name, ambient_record(described, factors, rate, seconds, random).values)
        for name, factors in zip(("before", "after"), kept, strict=True)
    )
    return vibscan("diagnose", structure, after, "--baseline", before, "--rate", rate)


FEATURES = [
    Feature("diagnose-tank-first", "1000 lines, no library", first_tank, grows=False),
    Feature("diagnose-tank-files", "1 file", lambda scale: known_tank(scale, 1000)),
    Feature("diagnose-tank-lines", "1000 lines", lambda scale: known_tank(1, scale * 1000)),
    Feature("diagnose-frame-members", "24 members", lambda scale: frame(3 * scale, 1800)),
    Feature("diagnose-frame-samples", "30 minutes", lambda scale: frame(3, scale * 1800)),
    Feature("compare-files", "1 file", lambda n: vibscan("compare", *tank_files(n, 1000))),
    Feature("compare-lines", "1000 lines", lambda n: vibscan("compare", *tank_files(1, n * 1000))),
]
