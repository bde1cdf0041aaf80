"""Score the robust method's answers under one condition."""

import pandas as pd

from vibscan.reporting.evaluation import ROBUST, Evaluation, write_evaluation
from vibscan.reporting.tables import read_table, write_table
from vibscan.structures.damage_grid import DamageGrid
from vibscan.study.jobs import running
from vibscan.study.robust import count_answers, overview

with running(globals()["snakemake"]) as job:
    given, condition = job.params.settings, job.wildcards.condition
    answers = pd.concat(map(read_table, job.input), ignore_index=True)
    catalogue = DamageGrid(**given["grid"]), given["losses"], given["seed"]
    single = answers[answers["scenario"].str.count(r"\(") == 1]
    for path, rows in {job.output.every: answers, job.output.single_patch: single}.items():
        write_evaluation(path, Evaluation(ROBUST, condition, count_answers(rows, *catalogue)))
    table = overview(answers, *catalogue)
    table.insert(0, "condition", condition)
    write_table(job.output.overview, table)
