"""Lay the scores out as the paper's Tables 4 to 8."""

from vibscan.reporting import paper_tables
from vibscan.reporting.tables import read_table, write_table
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    given = job.params.settings
    scores, classes = read_table(job.input.scores), read_table(job.input.classes)
    if given["transfer"]:
        write_table(job.output.transfer, paper_tables.transfer(scores, given["transfer"]))
    scores, classes = (each[~each["method"].isin(given["variants"])] for each in (scores, classes))
    write_table(job.output.macro_f1, paper_tables.macro_f1(scores))
    for attribute in given["attributes"]:
        write_table(job.output[attribute], paper_tables.by_class(classes, scores, attribute))
