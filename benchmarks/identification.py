"""Damping on fresh records of the paper's frame, beside pyOMA2: accuracy and CPU time.

    pip install pyOMA-2    # into a scratch environment
    PYTHONPATH=workflow_scripts OMP_NUM_THREADS=1 python benchmarks/identification.py 355 20

The numbers are the records for each excitation, and how many of them all methods get. The default
method has no hints; every other one is given the true frequencies. SSI is tuned against the truth
on five other records for each excitation.
"""

import logging
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np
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
    from pyoma2 import algorithms, setup

    job = setup.SingleSetup(record.values, fs=record.rate)
    method = getattr(algorithms, name)(name=name, nxseg=25600, method_SD="per", pov=0.5)
    job.add_algorithms(method)
    job.run_all()
    job.mpe(name, sel_freq=hertz, MAClim=0.95, sppk=3, npmax=30)
    pairs = zip(np.ravel(method.result.Fn), np.ravel(method.result.Xi), strict=True)
    return [Mode(f, ratio, np.ones(3)) for f, ratio in pairs]


def peer_ssi(setting: tuple, record: TimeRecord, hertz: list[float]) -> list[Mode]:
    """The median over all orders of the pole nearest to each true frequency."""
    from pyoma2 import algorithms, setup

    oversampling, rows, order = setting
    factor = max(1, int(record.rate / (oversampling * hertz[-1])))
    job = setup.SingleSetup(signal.resample_poly(record.values, 1, factor), fs=record.rate / factor)
    method = algorithms.SSI(name="SSI", method="cov", br=rows, ordmax=order)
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


def run(name: str, method: object, some: Iterator[Case]) -> dict[str, list]:
    tally = defaultdict(list)
    for case in some:
        score(method, case, tally)
    if name:
        covered = f"{np.mean(tally['covered']):.1%}" if tally["covered"] else "-"
        print(
            f"{name:26} {len(tally['seconds']):4} records, found {np.mean(tally['found']):.1%}, "
            f"false {sum(tally['false'])}, RMS error {rms(tally):.1%}, covered {covered}, "
            f"median {np.median(tally['seconds']):.4f} s",
            flush=True,
        )
    return tally


def tuned(excitation: Excitation) -> tuple:
    def loss(setting: tuple) -> float:
        tally = run("", partial(peer_ssi, setting), cases("tuning", excitation, 5))
        return rms(tally) + 1 - np.mean(tally["found"])

    return min(product((3, 6), (8, 15, 30), (12, 20)), key=loss)


def main(count: int, compared: int) -> None:
    logging.disable(logging.CRITICAL)
    for excitation in ("floors", "base"):
        print(excitation)
        if count:
            run("likelihood", default, cases("test", excitation, count))
        if compared:
            setting = tuned(excitation)
            methods = {
                "likelihood": default,
                "EFDD": partial(classical, efdd),
                "ERA-NExT": partial(classical, era_next),
                f"pyOMA2 SSI {setting}": partial(peer_ssi, setting),
                "pyOMA2 FSDD": partial(peer_fdd, "FSDD"),
            }
            for name, method in methods.items():
                run(name, method, cases("test", excitation, compared))
            run("pyOMA2 EFDD", partial(peer_fdd, "EFDD"), cases("test", excitation, 3))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
