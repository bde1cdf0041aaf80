# What is checked once every step is known, and before Snakemake plans the run.

import atexit

from vibscan.study.runs import outdate_strangers, point_to_full_disk, require_same_study

if workflow.is_main_process:
    atexit.register(point_to_full_disk)
    checked(outdate_strangers, Path(RESULTS), is_result)
else:
    checked(require_same_study, Path(RESULTS), DESCRIBED)
