"""The learned variants of EFDD: CPU time, and errors on records unlike those of their training.

    OMP_NUM_THREADS=1 python benchmarks/damping.py [results/damping/models/floors]

Without a model, only the candidates are timed. Every method is given the true frequencies.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from vibscan.identification.efdd import efdd
from vibscan.identification.learned.grid_weight import candidates, spectra_of
from vibscan.identification.learned.model import VARIANTS, find_model
from vibscan.identification.simulation import three_storeys
from vibscan.values.seeds import generator

RECORDS = 40
CHANGES = {
    "none": {},
    "100 s": {"seconds": 100},
    "200 s": {"seconds": 200},
    "1200 s": {"seconds": 1200},
    "rate of 64 Hz": {"rate": 64},
    "one channel": {"channels": 1},
    "base excitation": {"excitation": "base"},
    "0.3 % damping": {"damping": 0.003},
    "12 % damping": {"damping": 0.12},
}


def milliseconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(9):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return 1e3 * np.median(times)


def time_methods(methods: dict[str, Callable]) -> None:
    for first in (1, 5):
        record, truth = three_storeys(first, 0.02, generator(2026, "timing"))
        given = record.values, record.rate, [mode.frequency_hz for mode in truth]
        spectra, shared = spectra_of(*given), milliseconds(partial(spectra_of, *given))
        for peak in given[2]:
            own = milliseconds(partial(candidates, spectra, peak, given[2]))
            print(f"507 candidates at {peak:5.2f} Hz: {own + shared / 3:5.1f} ms with its spectra")
        for name, method in methods.items():
            print(f"{name}, the whole record: {milliseconds(partial(method, *given)):.0f} ms")


def transfer(methods: dict, channels: int = 3, damping: float = 0, **change: object) -> str:
    errors = {name: [] for name in methods}
    for i in range(RECORDS):
        ratio = damping or 0.01 + 0.001 * (i * 27 % 71)
        record, truth = three_storeys(1 + i % 5, ratio, generator(2026, "transfer", i), **change)
        values = (record.values / record.values.std(axis=0))[:, :channels]
        for name, method in methods.items():
            found = method(values, record.rate, [mode.frequency_hz for mode in truth])
            pairs = zip(found, truth, strict=True)
            errors[name] += [x.damping_ratio / true.damping_ratio - 1 for x, true in pairs if x]
    return ", ".join(
        f"{name} {np.sqrt(np.mean(np.square(each))):.0%} ({np.mean(each):+.0%})"
        for name, each in errors.items()
    )


def main(folder: str | None = None) -> None:
    methods = {"efdd": efdd}
    if folder:
        methods |= {name: find_model(Path(folder), name).modes for name in VARIANTS}
    time_methods(methods)
    if folder:
        print("RMS error of damping (and its mean)")
        for name, change in CHANGES.items():
            print(f"{name:16} {transfer(methods, **change)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
