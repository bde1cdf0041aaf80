"""Samples of the time and memory that the two solvers take.

Times are CPU seconds of the one thread that solves, so other jobs barely disturb them.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Event, Thread
from time import thread_time

import numpy as np
import psutil

from vibscan.dynamics.coupled import couple
from vibscan.dynamics.direct import sweep
from vibscan.dynamics.solvers import simulator
from vibscan.structures.tank import Tank
from vibscan.structures.tank_model import build_model
from vibscan.values.damage import NOMINAL, Damage

# Lines of the direct sweep, and scenarios of the reanalysis.
SAMPLES = 3


def time_solver(
    tank: Tank, fill: float, hertz: np.ndarray, damages: Sequence[Damage], solver: str
) -> dict[str, float]:
    """The seconds of one fill's set-up and of one record's whole band, and the peak memory in MB.

    The `damages` must be of distinct symmetry classes, or the reanalysis would share their work.
    """
    timed = {"direct": _time_direct, "reanalysis": _time_reanalysis}[solver]
    with watched_memory() as sizes:
        setup, record = timed(tank, fill, hertz, damages)
    return {"setup_seconds": setup, "record_seconds": record, "peak_mb": max(sizes) / 1e6}


@contextmanager
def watched_memory() -> Iterator[list[int]]:
    """The process's resident bytes, every 10 ms. The system's own peak may be a parent's."""
    process, done = psutil.Process(), Event()
    sizes = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.01):
            sizes.append(process.memory_info().rss)

    watcher = Thread(target=watch)
    watcher.start()
    try:
        yield sizes
    finally:
        done.set()
        watcher.join()
        sizes.append(process.memory_info().rss)


def _time_direct(
    tank: Tank, fill: float, hertz: np.ndarray, damages: Sequence[Damage]
) -> tuple[float, float]:
    start = thread_time()
    model = build_model(tank, fill)
    ready = thread_time()
    system, forces = couple(model, damages[0], NOMINAL), model.point_loads() @ tank.forces
    sampled = np.linspace(hertz[0], hertz[-1], 1 + SAMPLES)
    ends = [thread_time() for _ in sweep(system, forces, tank.material.loss_factor, sampled)]
    # The first line also pays for the damaged matrices and the analysis of their pattern.
    return ready - start, ends[0] - ready + (len(hertz) - 1) * (ends[-1] - ends[0]) / SAMPLES


def _time_reanalysis(
    tank: Tank, fill: float, hertz: np.ndarray, damages: Sequence[Damage]
) -> tuple[float, float]:
    start = thread_time()
    model = simulator(tank, fill, hertz.max())
    model.frf(hertz)  # builds the basis
    ready = thread_time()
    for damage in damages:
        model.frf(hertz, damage)
    return ready - start, (thread_time() - ready) / len(damages)
