"""Write the scores and the confusion matrices as CSV, and a summary as text."""

from pathlib import Path

from vibscan.learning.metrics import accuracy, balanced_accuracy, macro_f1
from vibscan.reporting import tables
from vibscan.reporting.evaluation import ROBUST, read_evaluation
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    evaluations = [read_evaluation(path) for path in job.input.evaluations]
    for metric in (macro_f1, accuracy, balanced_accuracy):
        tables.write_table(job.output[metric.__name__], tables.score_table(evaluations, metric))
    tables.write_table(job.output.class_scores, tables.class_table(evaluations))
    for path, table in tables.confusion_tables(evaluations).items():
        tables.write_table(job.output.confusion / path, table)
    if job.output.get("single_patch"):
        single = [read_evaluation(path) for path in job.input.single_patch]
        table = tables.score_table(single, accuracy)
        table["macro_f1"] = tables.score_table(single, macro_f1)["macro_f1"]
        tables.write_table(job.output.single_patch, table)
    summary = tables.summary(tables.score_table(evaluations, macro_f1))
    if sizes := {each.confusions[0].counts.sum() for each in evaluations if each.method == ROBUST}:
        summary += f"\n{ROBUST} is scored on a stratified sample of {max(sizes)} records.\n"
    Path(job.output.summary).write_text(summary, encoding="utf-8")
