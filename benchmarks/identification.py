"""Damping on fresh records of the paper's frame, beside pyOMA2: accuracy and CPU time.

    pip install pyOMA-2    # into a scratch environment
    PYTHONPATH=workflow_scripts OMP_NUM_THREADS=1 python benchmarks/identification.py 355 30

The numbers are the records for each excitation, and how many of them the slow peers get too. The
default method has no hints; every other one is given the true frequencies. The methods take turns
on each record, so that a busy machine slows them alike.
"""

import logging
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np
from pyoma2 import algorithms, setup
from scipy import signal

from vibscan.identification.efdd import efdd
from vibscan.identification.era import era_next
from vibscan.identification.identifier import identify_record
from vibscan.identification.mode import Mode
from vibscan.identification.simulation import Excitation, three_storeys
from vibscan.values.seeds import generator
from vibscan.values.time_record import TimeRecord

Case = tuple[TimeRecord, list[Mode]]


def cases(purpose: str, excitation: Excitation, count: int) -> Iterator[Case]:
    """The paper's grid of 5 frequencies and 71 damping ratios, in an order that mixes both."""
    for i in range(count):
        random = generator(2026, purpose, excitation, i)
        yield three_storeys(1 + i % 5, 0.01 + 0.001 * (i * 27 % 71), random, excitation=excitation)


def default(record: TimeRecord, _: list[float]) -> list[Mode]:
    return identify_record(record).modes


def classical(method: object, record: TimeRecord, hertz: list[float]) -> list[Mode]:
    return [mode for mode in method(record.values, record.rate, hertz) if mode]


def peer_fdd(name: str, record: TimeRecord, hertz: list[float]) -> list[Mode]:
    job = setup.SingleSetup(record.values, fs=record.rate)
    method = getattr(algorithms, name)(name=name, nxseg=25600, method_SD="per", pov=0.5)
    job.add_algorithms(method)
    job.run_all()
    job.mpe(name, sel_freq=hertz, MAClim=0.95, sppk=3, npmax=30)
    pairs = zip(np.ravel(method.result.Fn), np.ravel(method.result.Xi), strict=True)
    return [Mode(f, ratio, np.ones(3)) for f, ratio in pairs]


def tuned_ssi(setting: tuple, record: TimeRecord, hertz: list[float]) -> list[Mode]:
    """Decimated to suit the true frequencies."""
    oversampling, rows, order = setting
    factor = max(1, int(record.rate / (oversampling * hertz[-1])))
    values = signal.resample_poly(record.values, 1, factor)
    job = setup.SingleSetup(values, fs=record.rate / factor)
    return ssi(job, hertz, method="cov", br=rows, ordmax=order)


def documented_ssi(record: TimeRecord, hertz: list[float]) -> list[Mode]:
    """As in pyOMA2's "Getting started", decimated as far as the highest mode of the grid allows."""
    job = setup.SingleSetup(record.values, fs=record.rate)
    job.decimate_data(q=5)
    return ssi(job, hertz, method="dat", br=30, ordmax=30)


def ssi(job: object, hertz: list[float], **settings: object) -> list[Mode]:
    """The median over all orders of the pole nearest to each true frequency."""
    method = algorithms.SSI(name="SSI", **settings)
    job.add_algorithms(method)
    job.run_all()
    poles, ratios, modes = method.result.Fn_poles, method.result.Xi_poles, []
    for f in hertz:
        distance = np.nan_to_num(np.abs(poles / f - 1), nan=1)
        nearest = distance.argmin(axis=0), np.arange(poles.shape[1])
        if (near := distance[nearest] < 0.05).any():
            pole, ratio = (np.median(x[nearest][near]) for x in (poles, ratios))
            modes.append(Mode(pole, ratio, np.ones(3)))
    return modes


def score(method: object, case: Case, tally: dict[str, list]) -> None:
    record, truth = case
    start = time.process_time()
    left = method(record, [mode.frequency_hz for mode in truth])
    tally["seconds"].append(time.process_time() - start)
    for true in truth:
        mode = min(left, key=lambda m: abs(m.frequency_hz - true.frequency_hz), default=None)
        found = mode is not None and abs(mode.frequency_hz / true.frequency_hz - 1) < 0.05
        tally["found"].append(found)
        if found:
            left.remove(mode)
            tally["error"].append(mode.damping_ratio / true.damping_ratio - 1)
            if interval := mode.damping_interval:
                tally["covered"].append(interval[0] < true.damping_ratio < interval[1])
    tally["false"].append(len(left))


def rms(tally: dict[str, list]) -> float:
    return float(np.sqrt(np.mean(np.square(tally["error"]))))


def report(name: str, tally: dict[str, list]) -> None:
    covered = f"{np.mean(tally['covered']):.1%}" if tally["covered"] else "-"
    print(
        f"{name:34} {len(tally['seconds']):4} records, found {np.mean(tally['found']):.1%}, "
        f"false {sum(tally['false'])}, RMS error {rms(tally):.1%}, covered {covered}, "
        f"median {np.median(tally['seconds']):.4f} s, mean {np.mean(tally['seconds']):.4f} s",
        flush=True,
    )


def best_setting(excitation: Excitation) -> tuple:
    """SSI's samples a cycle of the highest mode, block rows and order, by 30 other records."""
    records = list(cases("tuning", excitation, 30))

    def loss(setting: tuple) -> float:
        tally = defaultdict(list)
        for case in records:
            score(partial(tuned_ssi, setting), case, tally)
        return rms(tally) + 1 - np.mean(tally["found"])

    return min(product((3, 6, 10), (8, 15, 30), (8, 12, 20)), key=loss)


def main(count: int, slow: int) -> None:
    logging.disable(logging.CRITICAL)
    for excitation in ("floors", "base"):
        setting = best_setting(excitation)
        methods = {
            "likelihood": (default, count),
            "ERA-NExT": (partial(classical, era_next), count),
            "EFDD": (partial(classical, efdd), count),
            f"pyOMA2 SSI, tuned {setting}": (partial(tuned_ssi, setting), count),
            "pyOMA2 SSI, as documented": (documented_ssi, count),
            "pyOMA2 FSDD": (partial(peer_fdd, "FSDD"), slow),
            "pyOMA2 EFDD": (partial(peer_fdd, "EFDD"), slow),
        }
        tallies, bounds = {name: defaultdict(list) for name in methods}, []
        for place, case in enumerate(cases("test", excitation, count)):
            bounds += [1 / (2 * np.pi * mode.half_width * 300) for mode in case[1]]
            for name, (method, most) in methods.items():
                if place < most:
                    score(method, case, tallies[name])
        print(f"{excitation}: Cramér-Rao bound of lone modes {np.sqrt(np.mean(bounds)):.1%}")
        for name, tally in tallies.items():
            report(name, tally)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
