"""After any fault, the study ends in the clean run's tables or in an error that names the cure."""

import json
import os
import random
import re
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import psutil
import pytest
from filelock import FileLock

SCORES = ("--", "tabulate_scores")
STORE = "datasets/set3/nominal/fill0.5.zarr"


def wait_for(condition, process):
    while not condition():
        assert process.poll() is None
        time.sleep(0.05)


def test_every_result_records_its_study_seed_and_versions(study):
    files = [*study.results.glob("tables/*.csv"), *study.results.glob("figures/*")]
    records = [study.results / f"provenance/{f.relative_to(study.results)}.json" for f in files]
    records += [store / "provenance.json" for store in study.results.rglob("*.zarr")]
    assert len(records) > 100
    for record in (json.loads(path.read_text()) for path in records):
        assert record["settings"]["seed"] == 42
        assert record["settings"]["band"] == {"low": 0.8, "high": 2.5, "lines": 60}
        assert record["tank"]["thickness"] == 0.00025
        assert record["versions"]["vibscan"] == version("vibscan")
        assert record["versions"]["scipy"] == version("scipy")


def test_a_second_run_in_the_folder_is_refused_and_changes_nothing(study, copy):
    with FileLock(copy.path / ".snakemake/vibscan/my study.lock"):
        printed = copy.run("--config", "seed=1", status=2)
    assert "another run is at work here; wait for it" in printed
    assert copy.tables() == study.tables()


def test_results_are_judged_by_their_own_records_once_snakemakes_are_lost(copy):
    shutil.rmtree(copy.path / ".snakemake")
    assert copy.planned("--config", "evaluation={repeats: 4}") == {"evaluate", "tabulate_scores"}


@pytest.mark.slow
def test_a_store_copied_in_from_another_study_is_made_again(study, copy, fresh):
    """Its own rule's settings are the same, and so are its name and its date."""
    fresh.run("--config", "split={by: class}", "--", f"results/my study/{STORE}")
    shutil.copystat(*(each.results / STORE / ".snakemake_timestamp" for each in (copy, fresh)))
    shutil.rmtree(copy.results / STORE)
    shutil.copytree(fresh.results / STORE, copy.results / STORE)
    assert "simulate" in copy.planned()
    assert copy.planned("--rerun-triggers", "mtime") == set()
    copy.run()
    assert copy.tables() == study.tables()


def stop(process, way):
    """End a run as a scheduler, the kernel's memory killer or a user would."""
    jobs = psutil.Process(process.pid).children(recursive=True)
    if way == "one job" and jobs:
        with suppress(psutil.NoSuchProcess):
            jobs[-1].kill()
    elif way == "snakemake alone":  # its jobs go on, beside those of the next run
        process.kill()
    else:
        os.killpg(process.pid, getattr(signal, way, signal.SIGKILL))
    process.wait()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5))
def test_four_random_kills_resume_to_the_same_tables(study, fresh, seed):
    """Each comes a random time after a random job has begun, so they fall all over the study."""
    draw = random.Random(seed)
    ways = ["SIGKILL", "SIGKILL", "snakemake alone", ["SIGTERM", "SIGINT", "one job"][seed % 3]]
    draw.shuffle(ways)
    moments = sorted(draw.sample(range(len(study.logs()) - 8), 4))
    for way, jobs in zip(ways, moments, strict=True):
        # A shell's background job inherits a deafness to Ctrl-C.
        process = fresh.start(preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        time.sleep(draw.uniform(0, 4))
        wait_for(lambda jobs=jobs: len(fresh.logs()) >= jobs, process)
        time.sleep(draw.uniform(0, 1.5))
        stop(process, way)
        assert process.returncode != 0
        assert not (fresh.results / "report.html").exists()
    fresh.run()
    assert fresh.tables() == study.tables()
    assert "Nothing to be done" in fresh.run()
    assert not list(fresh.results.rglob(".vibscan.*"))


@pytest.mark.slow
def test_two_runs_started_together_give_the_clean_tables(study, fresh):
    runs = [fresh.start(), fresh.start()]
    assert sorted(run.wait() for run in runs) == [0, 2]
    assert fresh.tables() == study.tables()


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", disk]).returncode:
        pytest.skip("mounting a small disk needs root")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.mark.slow
def test_a_full_disk_is_named_and_the_run_resumes_once_there_is_room(study, fresh, small_disk):
    folder = type(fresh).new(small_disk / "study")
    ballast = small_disk / "ballast"
    for kilobytes in (0, 60, 200, 400, 800, 1600):
        ballast.write_bytes(bytes(shutil.disk_usage(small_disk).free - 1024 * kilobytes))
        printed = folder.run(status=range(1, 256))
        assert re.search("No space left on device", printed), printed
        assert "run the same command again" in printed, printed
        assert folder.tables().items() <= study.tables().items()
        ballast.unlink()
    folder.run()
    assert folder.tables() == study.tables()


def truncate(file):
    os.truncate(file, file.stat().st_size // 2)


def flip(file):
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 1
    file.write_bytes(content)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("result", "part", "harm"),
    [
        (STORE, "response/c/0/0/0", truncate),
        (STORE, "response/c/0/0/0", Path.unlink),
        (STORE, "response/c/0/0/0", flip),
        ("robust/sample/nominal/fill0.5.csv", "", truncate),
    ],
)
def test_a_damaged_result_is_named_and_its_cure_gives_the_clean_tables(
    study, copy, result, part, harm
):
    harm(copy.results / result / part)
    shutil.rmtree(copy.results / "methods/007/evaluations")
    (copy.results / "robust/sample/nominal/overview.csv").unlink()
    (copy.results / "tables/robust_sample.csv").unlink()
    (copy.results / "tables/macro_f1.csv").unlink()
    printed = copy.run(status=1)
    assert re.search(rf"Error: results/my study/{result}: .*delete .* run the study again", printed)
    assert "Traceback" not in printed
    assert copy.tables().items() < study.tables().items()
    (shutil.rmtree if part else os.unlink)(copy.results / result)
    copy.run()
    assert copy.tables() == study.tables()


@pytest.mark.slow
@pytest.mark.parametrize("edited", ["structure", "solver"])
def test_an_edit_between_runs_gives_the_tables_of_a_fresh_run(study, copy, fresh, checkout, edited):
    if edited == "structure":
        for folder in (copy, fresh):
            file = folder.path / "tank.yaml"
            file.write_text(file.read_text().replace("0.00025", "0.00027"))
    else:  # stiffens the wall for both solvers, so the spot check still passes
        file = checkout / "workflow_scripts/vibscan/fem/plate.py"
        file.write_text(file.read_text().replace("law / 12", "law / 11"))
    for folder in (copy, fresh):
        folder.run(root=checkout)
    assert copy.tables() == fresh.tables() != study.tables()


@pytest.mark.slow
def test_an_edit_of_the_solver_during_a_run_stops_it(fresh, checkout):
    process = fresh.start(root=checkout, stdout=subprocess.PIPE)
    wait_for(fresh.logs, process)
    with (checkout / "workflow_scripts/vibscan/fem/shell.py").open("a") as file:
        file.write("CHANGED = True\n")
    assert "shell.py: was edited during the run" in process.communicate()[0]
    assert process.returncode == 1
    assert not list(fresh.results.glob("datasets/*/*/*.zarr"))
