"""The diagnosis of frames from 30-minute ambient records, with one baseline each.

Each member's stiffness is off by 3 %, and all of them drift by 1 % from record to record, as
standard deviations. Half of the records have lost 30 % in one member.

    python benchmarks/frame_diagnosis.py FRAME.yaml RATE [--baselines N] [--records N] [--seed N]
"""

import argparse
import time
from collections import Counter

import numpy as np

from vibscan.commands.common import one_thread
from vibscan.diagnosis.frames.ambient import measured_modes
from vibscan.diagnosis.frames.calibration import calibrate
from vibscan.diagnosis.frames.simulation import ambient_record
from vibscan.diagnosis.frames.verdict import diagnose_modes
from vibscan.identification.identifier import identify_record
from vibscan.structures.frame import Frame
from vibscan.structures.reading import read_frame
from vibscan.values.modes import MeasuredModes

SECONDS, SCATTER, DRIFT, LOSS = 1800, 0.03, 0.01, 0.3


def trial(frame: Frame, rate: float, records: int, random: np.random.Generator) -> Counter[str]:
    """One frame as built: its baseline, then so many healthy and so many damaged records."""
    built = 1 + SCATTER * random.standard_normal(len(frame.groups))

    def measure(kept: np.ndarray | float) -> MeasuredModes:
        factors = built * kept * (1 + DRIFT * random.standard_normal())
        found = identify_record(ambient_record(frame, factors, rate, SECONDS, random))
        return measured_modes(found.modes, np.arange(len(frame.sensors)))

    calibration, counts = calibrate(frame, measure(1), intact=True), Counter[str]()
    for member in random.integers(len(frame.members) or len(built), size=records):
        counts[f"healthy, called {diagnose_modes(frame, calibration, measure(1)).verdict}"] += 1
        modes = measure(1 - LOSS * (np.arange(len(built)) == member))
        found = diagnose_modes(frame, calibration, modes)
        outcome = f"called {found.verdict}"
        if found.damage.groups == (member,):
            outcome = "first answer"
        elif found.verdict == "damaged":
            listed = any(other.groups == (member,) for other in found.alternatives)
            outcome = "an alternative" if listed else "other members"
        counts[f"damaged, {outcome}"] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("frame")
    parser.add_argument("rate", type=float)
    for name, default in {"baselines": 10, "records": 4, "seed": 2027}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    given, start = parser.parse_args(), time.process_time()
    frame, randoms = (
        read_frame(given.frame),
        np.random.default_rng(given.seed).spawn(given.baselines),
    )
    with one_thread():
        counts = sum((trial(frame, given.rate, given.records, x) for x in randoms), Counter())
    for outcome, count in sorted(counts.items()):
        print(f"{outcome}: {count} of {given.baselines * given.records}")
    print(f"{time.process_time() - start:.0f} s of processor time")


if __name__ == "__main__":
    main()
