"""Write the paper's Table 2: the intact fine model's first frequencies at each fill."""

import csv
from pathlib import Path

from vibscan.dynamics.natural import natural_modes
from vibscan.structures.tank import Tank
from vibscan.study.jobs import running

MODES = 5

with running(globals()["snakemake"]) as job, Path(job.output[0]).open("w", newline="") as file:
    tank, table = Tank(**job.params.settings["tank"]), csv.writer(file, lineterminator="\n")
    table.writerow(["fill", *(f"mode_{number + 1}_hz" for number in range(MODES))])
    for fill in job.params.settings["fills"]:
        modes = natural_modes(tank, fill, count=MODES)
        table.writerow([f"{fill:g}", *(f"{mode.frequency_hz:.6g}" for mode in modes)])
