"""One tiny study is run once, for all files and workers. Tests that write work on a copy."""

import fcntl
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

HERE = Path(__file__).parent
ROOT = HERE.parents[1]


@dataclass(frozen=True)
class Workspace:
    """A working folder with the tiny study's files."""

    path: Path

    @classmethod
    def new(cls, path):
        path.mkdir()
        for name in ("tank.yaml", "tiny.yaml"):
            shutil.copy(HERE / name, path)
        return cls(path)

    @property
    def results(self):
        return self.path / "results/my study"

    def table(self, name):
        return pd.read_csv(self.results / f"tables/{name}.csv", dtype={"method": str})

    def tables(self):
        """The text of each table that holds no measured time."""
        paths = (self.results / "tables").rglob("*.csv")
        found = {str(path.relative_to(self.results)): path for path in paths}
        return {name: path.read_text() for name, path in found.items() if "measured" not in name}

    def logs(self):
        return list(self.results.glob("logs/**/*.log"))

    def start(self, *arguments, root=ROOT, study=("--configfile", "tiny.yaml"), within=(), **more):
        """Snakemake, as the leader of its own group of processes."""
        options = ["-s", root / "Snakefile", "--cores", "2", *study, *arguments]
        return subprocess.Popen(
            [*within, sys.executable, "-m", "snakemake", *map(str, options)],
            cwd=self.path,
            env=os.environ | {"PYTHONPATH": str(root / "workflow_scripts")},
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            **more,
        )

    def run(self, *arguments, status=0, **options):
        """All that Snakemake prints."""
        process = self.start(*arguments, stdout=subprocess.PIPE, **options)
        printed, _ = process.communicate()
        assert process.returncode in np.atleast_1d(status), printed
        return printed

    def planned(self, *arguments, **options):
        """The rules that are due on the way to the scores."""
        plan = self.run("--dry-run", *arguments, "--", "tabulate_scores", **options)
        return set(re.findall(r"^ *(?:local)?rule (\w+):", plan, re.MULTILINE))


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    folder = shared / "a study"
    with (shared / "study.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            (folder / "printed.txt").write_text(Workspace.new(folder).run())
    assert (folder / "printed.txt").exists(), "the study failed in another worker"
    return Workspace(folder)


@pytest.fixture
def copy(study, tmp_path):
    return Workspace(shutil.copytree(study.path, tmp_path / "copy"))


@pytest.fixture
def fresh(tmp_path):
    return Workspace.new(tmp_path / "fresh")


@pytest.fixture
def snakemake(tmp_path):
    """Runs another study's file in the test's own folder, and gives all that it prints."""
    return lambda file, *more: Workspace(tmp_path).run(*more, study=("--configfile", file))


@pytest.fixture
def checkout(tmp_path):
    """A copy of the workflow, to edit."""
    root = tmp_path / "checkout"
    for name in ("rules", "envs", "profiles", "workflow_scripts"):
        shutil.copytree(ROOT / name, root / name)
    shutil.copy2(ROOT / "Snakefile", root)
    return root
