"""Simulate the hammer tests that config/monitor.yaml reads. Run it in the project's folder."""

from pathlib import Path

import numpy as np

from vibscan.dynamics.excitation import simulate_test
from vibscan.dynamics.solvers import simulator
from vibscan.measurements.responses import GRAVITY
from vibscan.structures.tank import read_tank
from vibscan.values.damage import Parameters

FOLDER, TOP = Path("results/monitor_example"), 400
TESTS = [  # date, fill, baseline, damage
    ("2027-01-11", 0.8, "yes", "intact"),
    ("2027-01-12", 0.8, "yes", "intact"),
    ("2027-02-08", 0.8, "no", "intact"),
    ("2027-03-08", 0.7, "no", "intact"),
    ("2027-04-12", 0.8, "no", "L2T120(15)"),
    ("2027-05-10", 0.8, "no", "L2T120(35)"),
]

# The real tank is not quite as its file says.
tank = read_tank("config/structures/small_tank.yaml").changed(mesh={"around": 60, "along": 15})
FOLDER.mkdir(parents=True, exist_ok=True)
rows = ["file,time,fill,baseline"]
for seed, (date, fill, baseline, label) in enumerate(TESTS):
    modes = simulator(tank, fill, TOP).modes(tank.damage_grid.parse(label), Parameters(1.04))
    test = simulate_test(modes, "H", 10, hits=5, snr_db=30, seed=seed)
    # The hammer hits inward, and its signal is in volts.
    values = test.values * [-0.01, *[1 / GRAVITY] * len(tank.sensors)]
    table = np.column_stack([np.arange(len(values)) / test.rate, values])
    header = "Time (s),ai0 (V),ai1 (g),ai2 (g),ai3 (g)"
    np.savetxt(FOLDER / f"{date}.csv", table, "%.7g", ",", header=header, comments="")
    rows.append(f"{date}.csv,{date},{fill},{baseline}")
(FOLDER / "records.csv").write_text("\n".join([*rows, ""]))
