"""Join the comparisons of settings, and draw them."""

import pandas as pd

from vibscan.reporting.frame_study_figures import tuning_figure
from vibscan.reporting.style import save_figure, styled
from vibscan.reporting.tables import read_table, write_table
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job, styled():
    trials = pd.concat(map(read_table, job.input))
    write_table(job.output.table, trials)
    save_figure(tuning_figure(trials), job.output.png)
