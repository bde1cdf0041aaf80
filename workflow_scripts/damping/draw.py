"""Draw the damping paper's Figures 4 to 8."""

from vibscan.reporting.damping_figures import error_figure, loss_figure
from vibscan.reporting.style import save_figure, styled
from vibscan.reporting.tables import read_table
from vibscan.study.jobs import running

STEP_WISE = ("efdd", "step-wise-with-band", "step-wise")

with running(globals()["snakemake"]) as job, styled():
    estimates, losses = read_table(job.input.estimates), read_table(job.input.losses)
    figures = (
        loss_figure(losses, ("welch", "band", "gate")),
        error_figure(estimates, "frequency", STEP_WISE),
        error_figure(estimates, "damping", STEP_WISE),
        loss_figure(losses, ("grid",)),
        error_figure(estimates, "damping", ("efdd", "grid-weight", "era-next", "likelihood")),
    )
    for figure, path in zip(figures, job.output.png, strict=True):
        save_figure(figure, path)
