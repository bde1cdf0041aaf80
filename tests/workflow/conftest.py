"""One tiny study is run once, for all files and workers. Tests that write work on a copy."""

import fcntl
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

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

    def run(self, *arguments, status=0, root=ROOT, study=("--configfile", "tiny.yaml")):
        """All that Snakemake prints."""
        options = ["-s", root / "Snakefile", "--cores", "2", *study, *arguments]
        run = subprocess.run(
            [sys.executable, "-m", "snakemake", *map(str, options)],
            cwd=self.path,
            env=os.environ | {"PYTHONPATH": str(root / "workflow_scripts")},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert run.returncode == status, run.stdout
        return run.stdout

    def planned(self, *arguments, **options):
        """The rules that are due on the way to the scores."""
        plan = self.run("--dry-run", *arguments, "--", "tabulate_scores", **options)
        return set(re.findall(r"^(?:local)?rule (\w+):", plan, re.MULTILINE))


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
