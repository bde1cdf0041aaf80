"""The same study from an installation, through Slurm and in a conda environment."""

import json
import os
import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
SLURM = {
    "within": [ROOT / ".ci/slurm"],
    "study": [
        *("--configfile", "tiny.yaml", "--profile", ROOT / "config/profiles/slurm"),
        *("--slurm-status-command", "squeue", "--retries", "0"),
    ],
}
needs_slurm = pytest.mark.skipif(
    os.geteuid() or not shutil.which("slurmctld"), reason="needs root, slurm-wlm and munge"
)


def test_the_conda_environment_has_the_projects_libraries():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = project["dependencies"] + project["optional-dependencies"]["catboost"]
    python, _, pip = yaml.safe_load((ROOT / "envs/vibscan.yaml").read_text())["dependencies"]
    assert python == f"python{project['requires-python']}"
    assert set(pip["pip"]) == {each for each in wanted if not each.startswith("snakemake")}


def test_every_job_states_its_needs_and_they_follow_the_size(fresh):
    def stated(*changes):
        plan = fresh.run("--dry-run", "--config", *changes, study=())
        jobs = re.findall(r"^ *(?:local)?rule (\w+):\n((?: +\w+: .*\n)+)", plan, re.MULTILINE)
        found = {rule: re.search(r"runtime=(\d+).*mem_mb=(\d+)", job) for rule, job in jobs}
        assert {rule for rule in found if not found[rule]} == {"all", "write_report"}
        return {rule: tuple(map(int, need.groups())) for rule, need in found.items() if need}

    usual, large = stated("seed=1"), stated("losses=[0.2, 0.3, 0.4, 0.5, 0.6]")
    for rule in ("simulate", "rank_lines", "judge_rankings", "train"):
        assert all(more > less for more, less in zip(large[rule], usual[rule], strict=True))
    assert large["find_band"] == usual["find_band"]


@pytest.mark.slow
def test_a_study_too_large_for_this_machine_may_still_go_to_a_cluster(fresh):
    huge = ("--dry-run", "datasets", "--config", "meshes={fine: {around: 8000, along: 2000}}")
    assert "this machine has" in fresh.run(*huge, status=2)
    assert "rule spot_check" in fresh.run(*huge, study=SLURM["study"])


@pytest.mark.parametrize("study", ["tiny.yaml", "tiny_frames.yaml", "tiny_damping.yaml"])
def test_snakemake_finds_nothing_to_lint(snakemake, study):
    assert "in a good condition" in snakemake(Path(__file__).with_name(study), "--lint")


@pytest.mark.slow
@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installation_of_the_last_commit_gives_the_same_tables(study, fresh, way):
    subprocess.run([ROOT / ".ci/install", way, fresh.path, fresh.path / "tiny.yaml"], check=True)
    assert type(fresh)(fresh.path / "my study").tables() == study.tables()


@pytest.mark.slow
@needs_slurm
def test_slurm_gives_the_same_tables_within_the_stated_memory(study, fresh):
    printed = fresh.run(**SLURM)
    assert fresh.tables() == study.tables()
    assert 0 < printed.count("has been submitted with SLURM jobid") < 0.7 * len(study.logs())


@pytest.mark.slow
@needs_slurm
def test_an_edit_of_the_structure_while_jobs_wait_stops_the_run(fresh):
    process = fresh.start(stdout=subprocess.PIPE, **SLURM)
    next(line for line in process.stdout if "has been submitted" in line)
    file = fresh.path / "tank.yaml"
    file.write_text(file.read_text().replace("0.00025", "0.00027"))
    printed, _ = process.communicate()
    assert process.returncode == 1
    assert "its structure: was edited during the run" in printed
    assert not list(fresh.results.glob("datasets/*/*/*.zarr"))


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("conda"), reason="needs conda")
def test_the_conda_environment_runs_the_study(study, fresh):
    fresh.run("--sdm", "conda")
    [python] = fresh.path.glob(".snakemake/conda/*/bin/python")
    record = json.loads((fresh.results / "provenance/tables/macro_f1.csv.json").read_text())
    assert record["versions"]["python"] in subprocess.check_output([python, "-V"], text=True)
    name = "table_02_frequencies"
    assert fresh.table(name).to_numpy() == pytest.approx(study.table(name).to_numpy(), rel=1e-5)
    assert fresh.tables().keys() == study.tables().keys()
