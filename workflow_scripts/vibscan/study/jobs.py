"""What every rule's script does first and last."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import perf_counter
from typing import Any

from filelock import FileLock

from vibscan.measurements.output import NO_ROOM, cannot_write
from vibscan.study.provenance import lineage, recorded_lineage, require_unchanged, write_records
from vibscan.study.runs import LOCKS, read_run, require_same_sources
from vibscan.values.errors import InputError


@contextmanager
def running(job: Any) -> Iterator[Any]:
    """Run a Snakemake job with all that it prints in its log. A user's mistake is shown as well."""
    # Snakemake itself holds BLAS, OpenMP and MKL to the job's threads.
    for pool in ("INTRAOP", "INTEROP"):
        os.environ[f"TF_NUM_{pool}_THREADS"] = str(job.threads)
    # TensorFlow then skips loading Keras, which no job uses.
    os.environ["TF_USE_LEGACY_KERAS"] = "1"
    with os.fdopen(os.dup(2), "w") as terminal:
        try:
            with _logged(job), _recorded(job):
                yield job
        except InputError as error:
            for stream in (terminal, sys.stdout):
                with suppress(OSError):  # the log may be on a full disk
                    print(f"Error: {error}", file=stream, flush=True)
            sys.exit(2)


@contextmanager
def _logged(job: Any) -> Iterator[None]:
    try:
        # The lock makes this job wait for its twin, if that has outlived a killed run.
        with FileLock(LOCKS / job.log[0]), Path(job.log[0]).open("w") as log:
            # The descriptors, not sys.stderr: TensorFlow and MKL write from C.
            os.dup2(log.fileno(), 1)
            os.dup2(log.fileno(), 2)
            yield
    except OSError as error:
        if error.errno in NO_ROOM:
            raise cannot_write(job.output[0], error) from None
        raise


@contextmanager
def _recorded(job: Any) -> Iterator[None]:
    start, results = perf_counter(), Path(job.config["results"])
    run = read_run(results)
    require_unchanged(job.input, results)
    parents = [recorded_lineage(Path(each), results) for each in job.input]
    made = {"rule": job.rule, "inputs": list(job.input), "lineage": lineage(job.params, parents)}
    yield
    own = [name for name in sys.modules if name.partition(".")[0] in ("vibscan", "__main__")]
    require_same_sources(run, (str(sys.modules[name].__file__) for name in own))
    write_records(job.output, results, made | run["study"])
    print(f"{job.rule} took {perf_counter() - start:.1f} s", flush=True)
