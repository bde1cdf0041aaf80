"""Draw Figures 11 and 14."""

from vibscan.reporting.cost_figures import method_comparison, time_and_memory
from vibscan.reporting.style import save_figure, styled
from vibscan.reporting.tables import read_table
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job, styled():
    tables = {name: read_table(path) for name, path in job.input.items()}
    scores = tables["scores"][~tables["scores"]["method"].isin(job.params.settings["variants"])]
    save_figure(time_and_memory(tables["solvers"]), job.output.figure_11_time_and_memory)
    comparison = method_comparison(tables["costs"], tables["storage"], scores)
    save_figure(comparison, job.output.figure_14_methods)
