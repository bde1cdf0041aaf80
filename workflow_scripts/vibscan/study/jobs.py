"""What every rule's script does first and last."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter
from typing import Any

from vibscan.values.errors import InputError


@contextmanager
def running(job: Any) -> Iterator[Any]:
    """Run a Snakemake job with all that it prints in its log. A user's mistake is shown as well."""
    # Snakemake itself holds BLAS, OpenMP and MKL to the job's threads.
    for pool in ("INTRAOP", "INTEROP"):
        os.environ[f"TF_NUM_{pool}_THREADS"] = str(job.threads)
    # TensorFlow then skips loading Keras, which no job uses.
    os.environ["TF_USE_LEGACY_KERAS"] = "1"
    start = perf_counter()
    with os.fdopen(os.dup(2), "w") as terminal, Path(job.log[0]).open("w") as log:
        # The descriptors, not sys.stderr: TensorFlow and MKL write from C.
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
        try:
            yield job
        except InputError as error:
            for stream in (sys.stdout, terminal):
                print(f"Error: {error}", file=stream)
            sys.exit(2)
    print(f"{job.rule} took {perf_counter() - start:.1f} s")
