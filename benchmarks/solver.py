"""The reanalysis beside Lanczos, on the fine mesh: `uv run python benchmarks/solver.py`.

It prints the largest error at any of 1000 lines, for a random scenario of two patches at each fill.
"""

import numpy as np
from speed.solving import FILLS, TANK, band_of

from vibscan.dynamics.simulator import response
from vibscan.dynamics.solvers import discrepancy, simulator
from vibscan.values.damage import Damage

if __name__ == "__main__":
    random = np.random.default_rng(0)
    for fill in FILLS:
        groups = 8 * random.integers(10) + random.choice(8, 2, replace=False)
        damage = Damage.of({group: random.uniform(0.2, 0.6) for group in groups})
        band = band_of(fill)
        ours, exact = (
            response(simulator(TANK, fill, band[-1], solver).modes(damage), band)
            for solver in ("reanalysis", "direct")
        )
        label = TANK.damage_grid.label(damage)
        print(f"fill {fill}, {label}: {discrepancy(ours, exact).max():.3%}")
