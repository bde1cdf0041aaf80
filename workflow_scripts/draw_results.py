"""Draw the rule graph, the selection of lines and the level's scores."""

import pandas as pd

from vibscan.datasets.store import read_store
from vibscan.reporting.evaluation import read_evaluation
from vibscan.reporting.figures.classes import class_summary, confusion_matrices
from vibscan.reporting.figures.examples import read_example
from vibscan.reporting.figures.rule_graph import rule_graph
from vibscan.reporting.figures.selection import rankings, search_grid, search_progress
from vibscan.reporting.figures.spectra import selected_lines
from vibscan.reporting.style import save_figure, styled
from vibscan.selection.rankings import top_lines
from vibscan.structures.tank import Tank
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job, styled():
    given, files = job.params.settings, job.output
    save_figure(rule_graph(given["graph"]), files.figure_01_rule_graph)
    all_lines = pd.DataFrame(read_store(job.input.all_lines, "judgement")[1])
    save_figure(rankings(pd.read_csv(job.input.rankings), all_lines), files.figure_07_rankings)
    for table in job.input.grid:
        save_figure(search_grid(pd.read_csv(table)), files.figure_08_search_grid)

    if searches := [read_store(path, "lines")[0] for path in job.input.searches]:
        guidances, methods = zip(*given["searches"], strict=True)
        progress = search_progress(dict(zip(guidances, searches, strict=True)))
        save_figure(progress, files.figure_09_search_progress)
        pools = [
            top_lines(read_store(path, kind)[0]["importance"], given["pool"])
            for path, kind in zip(job.input.pooled, ("lines", "ranking"), strict=False)
        ]
        example, tank = read_example(job.input.example), Tank(**given["tank"])
        figure = selected_lines(example, tank, methods[0], searches[0]["lines"], *pools)
        save_figure(figure, files.figure_10_selected_lines)

    if evaluations := [read_evaluation(path) for path in job.input.evaluations]:
        save_figure(confusion_matrices(evaluations, given["attribute"]), files.figure_12_confusion)
        summary = class_summary(evaluations[-1], given["attribute"])
        save_figure(summary, files.figure_13_class_scores)
