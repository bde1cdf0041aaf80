"""What a job costs, each in a process of its own."""

import resource
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter, process_time
from typing import NamedTuple

OURS = "vibscan"
RSS_A_MB = 1e6 if sys.platform == "darwin" else 1e6 / 1024

MOST_GROWTH = 15  # of CPU time and of memory, at ten times the size


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_mb: float  # of the largest process

    def cells(self) -> list[str]:
        places = 3 if self.cpu_s < 0.1 else 2 if self.cpu_s < 10 else int(self.cpu_s < 100)
        return [f"{self.wall_s:.{places}f}", f"{self.cpu_s:.{places}f}", f"{self.peak_mb:.0f}"]


Job = Callable[[], Cost]
Jobs = dict[str, Job]  # by program
Work = Callable[[], object]


class Feature(NamedTuple):
    """`jobs` makes the inputs for a scale of 1 or 10, in the working folder."""

    name: str
    size: str  # the usual one; what grows comes first
    jobs: Callable[[int], Jobs]
    limit_s: float | None = None  # of the wall time at the usual size
    grows: bool = True
    most_growth: float = MOST_GROWTH  # of CPU time


def measure(job: Job) -> Cost:
    # A process inherits its parent's peak memory, unless it is forked from a small server.
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(job).result()


def command(*words: object) -> Job:
    """A program, with its start-up."""
    return partial(_command, list(map(str, words)), Path.cwd())


def vibscan(*words: object) -> Jobs:
    return {OURS: command(Path(sys.executable).with_name("vibscan"), *words)}


def call(prepare: Callable[..., Work], *arguments: object, times: float = 1) -> Job:
    """The work that `prepare` returns, without the preparing. It counts so many `times`."""
    return partial(_call, partial(prepare, *arguments), times)


def _command(words: list[str], folder: Path) -> Cost:
    start = perf_counter()
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False)
    wall, used = perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode:
        raise RuntimeError(f"{' '.join(words)} failed:\n{done.stderr[-3000:]}")
    return Cost(wall, used.ru_utime + used.ru_stime, used.ru_maxrss / RSS_A_MB)


def _call(prepare: Callable[[], Work], times: float) -> Cost:
    work = prepare()
    wall, cpu = perf_counter(), process_time()
    work()
    wall, cpu = perf_counter() - wall, process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / RSS_A_MB
    return Cost(times * wall, times * cpu, peak)
