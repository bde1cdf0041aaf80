"""Draw the tank, its meshes, its frequencies and its responses."""

from vibscan.reporting.figures.examples import read_example
from vibscan.reporting.figures.spectra import frequencies, responses
from vibscan.reporting.figures.tank import geometry, layout, meshes
from vibscan.reporting.style import save_figure, styled
from vibscan.structures.tank import Tank
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job, styled():
    tank, files = Tank(**job.params.settings["tank"]), job.output
    fine, coarse = read_example(job.input.fine), read_example(job.input.coarse)
    examples = {"fine": fine, "coarse": coarse}
    save_figure(geometry(tank, fine.fill), files.figure_02_tank)
    save_figure(layout(tank, fine.damage), files.figure_03_sensors_and_grid)
    save_figure(meshes(examples, tank.radius), files.figure_04_meshes)
    save_figure(frequencies(fine, coarse), files.figure_05_frequencies)
    save_figure(responses(examples, tank), files.figure_06_responses)
