"""The paper's tables, the report, and the end of a run."""

import shutil


def withdraw_tables():
    """Remove the tables that this run outdates, so that none passes as fresh if it fails."""
    due = [path for job in workflow.dag.needrun_jobs() for path in job.output]
    outdated = {*rules.tabulate_scores.output, *(path for path in due if path.startswith(TABLES))}
    dropped = set(Path(SPOT_CHECK).parent.glob("fill*.csv")) - set(map(Path, each_fill(SPOT_CHECK)))
    for path in {*map(Path, outdated), *dropped}:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def print_scores():
    """Show the scores, unless this run was for another target and they may be out of date."""
    if any(job.rule.name == "tabulate_scores" for job in workflow.dag.jobs):
        outputs = rules.tabulate_scores.output
        print("", Path(outputs.summary).read_text(encoding="utf-8"), sep="\n")
        print(f"Tables:             {TABLES}/\nConfusion matrices: {outputs.confusion}/")
