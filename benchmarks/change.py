"""How often `compare` finds a change in random structures: `python benchmarks/change.py [COUNT]`.

Every record has its own grid, gains, signs and noise. Between two, the modes' strengths vary by
5 %, and their frequencies by 0.03 % together and 0.02 % apart. Half have a second baseline.
"""

import sys
from dataclasses import replace

import numpy as np

from vibscan.diagnosis.change import change_of_responses
from vibscan.dynamics.excitation import simulate_test
from vibscan.dynamics.simulator import response
from vibscan.measurements.averaging import average
from vibscan.values.frf import Frf
from vibscan.values.modes import Modes

CASES = [  # modes from 50 to 200 Hz, sensors, damping ratio, dB, whether by hammer
    (6, 8, 0.003, 20, False),
    (15, 4, 0.003, 20, False),
    (15, 4, 0.003, 20, True),
    (15, 1, 0.003, 10, False),
    (3, 3, 0.02, 20, False),
]
LARGEST_SHIFTS = (0, 0, 0.003, 0.01)


def record(modes: Modes, snr_db: float, hammer: bool, random: np.random.Generator) -> Frf:
    wander = 3e-4 * random.normal() + 2e-4 * random.normal(size=len(modes.hertz))
    strengths = random.normal(1, 0.05, modes.participation.shape)
    modes = replace(
        modes, hertz=modes.hertz * (1 + wander), participation=modes.participation * strengths
    )
    if hammer:
        hits, seed = int(random.integers(1, 5)), int(random.integers(10**9))
        seconds = hits * random.uniform(1, 3)
        test = simulate_test(modes, "F", seconds, hits=hits, snr_db=snr_db, seed=seed)
        frf = average(test.values[:, 0], test.values[:, 1:], test.rate, ["F"], modes.sensors).frf
    else:
        frf = response(modes, np.linspace(40, 210, random.integers(400, 2000)))
        noise = random.normal(size=(*frf.values.shape, 2)) @ [1, 1j]
        noise *= 10 ** (-snr_db / 20) * frf.values.std() / noise.std()
        frf = replace(frf, values=frf.values + noise)
    return frf.scaled(random.choice([1, -1, 3], len(modes.sensors)))


def trial(case: tuple[int, int, float, float, bool], seed: int) -> list[bool]:
    (count, sensors, damping, snr_db, hammer), random = case, np.random.default_rng(seed)
    hertz, shapes = (
        np.sort(random.uniform(50, 200, count)),
        random.normal(size=(count, sensors + 1)),
    )
    names = tuple(map(str, range(sensors)))
    modes = Modes(hertz, np.full(count, damping), shapes[:, 1:], shapes[:, :1], names, ("F",), 260)
    baselines = [record(modes, snr_db, hammer, random) for _ in range(1 + seed % 2)]
    shares = random.uniform(size=count) ** 2
    states = [replace(modes, hertz=hertz * (1 - x * shares / shares.max())) for x in LARGEST_SHIFTS]
    records = [record(state, snr_db, hammer, random) for state in states]
    return [bool(change_of_responses(each, baselines).changed) for each in records]


if __name__ == "__main__":
    seeds = range(1000, 1000 + int(sys.argv[1] if sys.argv[1:] else 25))
    print(f"Changed, of {len(seeds)}, at largest shifts of {LARGEST_SHIFTS}")
    for case in CASES:
        print(case, np.sum([trial(case, seed) for seed in seeds], axis=0), flush=True)
