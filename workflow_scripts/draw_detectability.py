"""Draw the map of the smallest detectable loss."""

from vibscan.reporting.figures.detectability import detectability_map
from vibscan.reporting.style import save_figure, styled
from vibscan.reporting.tables import read_table
from vibscan.structures.tank import Tank
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job, styled():
    tank = Tank(**job.params.settings["tank"])
    save_figure(detectability_map(read_table(job.input[0]), tank), job.output.png)
