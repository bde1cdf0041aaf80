"""Draw one frame's loss curves and five scenarios."""

from vibscan.reporting.frame_study_figures import loss_figure, scenario_figure
from vibscan.reporting.style import save_figure, styled
from vibscan.reporting.tables import read_table
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job, styled():
    losses, scenarios = (
        table[table.frame == job.wildcards.frame] for table in map(read_table, job.input)
    )
    save_figure(loss_figure(losses), job.output.losses)
    counted_from = job.params.settings["counted_from"]
    save_figure(scenario_figure(scenarios, counted_from), job.output.scenarios)
