# What is checked once every step is known, and before Snakemake plans the run.

import atexit
from functools import partial

from vibscan.study.runs import describe_run, point_to_full_disk, require_same_study

if workflow.is_main_process:
    RUN = describe_run(DESCRIBED, [PACKAGE, ROOT / "workflow_scripts"])
    atexit.register(point_to_full_disk)
    # An input function is the one hook that Snakemake calls while it plans, for any target.
    for step in workflow.rules:
        if step.script:
            step.set_input(partial(force_if_outdated, step))
else:
    checked(require_same_study, Path(RESULTS), DESCRIBED)
