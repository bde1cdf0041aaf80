"""Time each feature at its usual size and at ten times it, beside its peers.

docs/performance.md gives the method. The status is 1 if a target is missed.
"""

import argparse
import csv
import os
import sys
from contextlib import chdir
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory

from speed.timing import MOST_GROWTH, OURS, Cost, Feature, measure

REPEATS = 3  # of a run that has a limit; the median counts
COLUMNS = ("feature", "size", "scale", "program", *Cost._fields)
LINE = "{:24} {:>7} {:>7} {:>5} {:>8} {:>8} {:>5} {:>6} {:>6}  {}"


def costs_of(feature: Feature) -> dict[tuple[str, int], Cost]:
    """By program and scale. A peer that is not installed is left out."""
    costs = {}
    for scale in (1, 10) if feature.grows else (1,):
        for program, job in feature.jobs(scale).items():
            repeats = REPEATS if feature.limit_s and (program, scale) == (OURS, 1) else 1
            try:
                costs[program, scale] = sorted(measure(job) for _ in range(repeats))[repeats // 2]
            except (ModuleNotFoundError, FileNotFoundError) as error:
                if program == OURS:
                    raise
                print(f"{feature.name}: no {program} ({error})", file=sys.stderr)
    return costs


def report(feature: Feature, costs: dict[tuple[str, int], Cost]) -> bool:
    """Print the feature's line, and tell whether it misses a target."""
    usual, large = costs[OURS, 1], costs.get((OURS, 10))
    cells, misses = [*usual.cells(), *[""] * 5], []
    if usual.wall_s > (feature.limit_s or usual.wall_s):
        misses.append(f"MISS: over {feature.limit_s} s")
    if large:
        growth = large.cpu_s / usual.cpu_s, large.peak_mb / usual.peak_mb
        cells[3:] = *large.cells(), *(f"{each:.1f}" for each in growth)
        if growth[0] > feature.most_growth or growth[1] > MOST_GROWTH:
            misses.append("MISS: grows too fast")
    peers = [
        f"{program}{' at 10×' * (scale > 1)} {cost.cells()[1]} s "
        f"({cost.cpu_s / costs[OURS, scale].cpu_s:,.1f}×)"
        for (program, scale), cost in costs.items()
        if program != OURS
    ]
    print(LINE.format(feature.name, *cells, "; ".join(misses + peers)), flush=True)
    return bool(misses)


def main() -> int:
    os.environ.update({f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "OPENBLAS", "MKL")})
    # Not at the top: each measuring process imports this file, and its memory would count.
    from speed import diagnosing, measuring, sampling, solving, studies

    groups = solving, sampling, measuring, diagnosing, studies
    features = [feature for group in groups for feature in group.FEATURES]
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=f"Features: {', '.join(each.name for each in features)}"
    )
    parser.add_argument("names", nargs="*", metavar="FEATURE", help="such as help or 'modes*'")
    parser.add_argument("--usual", action="store_true", help="leave out ten times the size")
    parser.add_argument("--out", type=Path, default="results/benchmarks.csv", metavar="FILE.csv")
    given = parser.parse_args()
    for name in given.names:
        if not any(fnmatch(each.name, name) for each in features):
            parser.error(f"no feature is called {name}; --help lists them")
    chosen = [x for x in features if any(fnmatch(x.name, name) for name in given.names or "*")]

    given.out.parent.mkdir(parents=True, exist_ok=True)
    with given.out.open("w", 1, "utf-8") as file, TemporaryDirectory() as folder, chdir(folder):
        os.environ["VIBSCAN_CACHE"] = f"{folder}/cache"
        table, missed = csv.writer(file, lineterminator="\n"), []
        table.writerow(COLUMNS)
        heads = "wall s", "CPU s", "MB", "10× wall", "10× CPU", "MB", "CPU ×", "MB ×"
        print(LINE.format("", *heads, "A peer's CPU time, and its ratio to ours"))
        for feature in chosen:
            costs = costs_of(feature._replace(grows=feature.grows and not given.usual))
            for (program, scale), cost in costs.items():
                table.writerow([feature.name, feature.size, scale, program, *cost.cells()])
            missed += [feature.name] * report(feature, costs)
    print(f"\nMissed: {', '.join(missed) or 'none'}. Written: {given.out}")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
