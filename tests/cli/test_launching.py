"""`vibscan init` and `vibscan run`. tests/workflow runs whole studies through them."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from vibscan.cli.main import main
from vibscan.commands import init, run
from vibscan.study.reading import read_study


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SNAKEMAKE_PROFILE", raising=False)


@pytest.fixture
def launched(monkeypatch):
    """The arguments that `vibscan run` gives to Snakemake."""

    def launch(*words):
        def execv(program, command):
            raise SystemExit(command[3:])

        monkeypatch.setattr(os, "execv", execv)
        with pytest.raises(SystemExit) as stopped:
            main(["run", *words])
        return stopped.value.code

    return launch


def test_init_gives_studies_that_stand_alone_and_keeps_the_users_edits(capsys):
    assert all(init("my study").values())
    for name in ("config", "paper", "frames", "damping"):
        settings = read_study([Path(f"my study/config/{name}.yaml")]).settings
        assert settings.name == name.replace("config", "default")
    Path("my study/config/config.yaml").write_text("mine")
    Path("my study/config/paper.yaml").unlink()
    assert main(["init", "my study", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["written"] == ["my study/config/paper.yaml"]
    assert Path("my study/config/config.yaml").read_text() == "mine"


def test_init_names_a_folder_that_cannot_be_made(capsys):
    Path("taken").touch()
    assert main(["init", "taken"]) == 2
    assert "taken/config: cannot write" in capsys.readouterr().err


def test_run_prefers_the_folders_own_default_study(launched):
    own = str(Path("config/config.yaml").absolute())
    assert own not in launched()
    init(".")
    assert own in launched()


@pytest.mark.parametrize(
    "words",
    [
        ["my.yaml", "-n", "--config", "structure=t.yaml", "--", "datasets"],
        ["-n", "my.yaml", "--config", "structure=t.yaml", "--", "datasets"],
        ["--configfile", "my.yaml", "-n", "--config", "structure=t.yaml", "--", "datasets"],
        ["-n", "--configfile=my.yaml", "--config", "structure=t.yaml", "--", "datasets"],
    ],
)
def test_run_finds_the_study_wherever_it_stands(launched, words):
    Path("my.yaml").write_text("seed: 1")
    command = launched(*words)
    assert command[2:4] == ["--configfile", str(Path("my.yaml").absolute())]
    assert command[6:] == ["-n", "--config", "structure=t.yaml", "--", "datasets"]


def test_another_profile_replaces_the_workstations(launched):
    assert launched()[1].endswith("profiles/workstation")
    command = launched("--profile", "cluster.yaml")
    assert command.count("--profile") == 1
    assert command[-2:] == ["--profile", "cluster.yaml"]


def test_a_missing_study_is_one_line(capsys):
    assert main(["run", "absent.yaml"]) == 2
    assert capsys.readouterr().err == "Error: absent.yaml: No such file or directory\n"


def test_the_function_runs_snakemake_and_raises_if_it_fails(capfd):
    Path("my.yaml").write_text("kind: damping\nsed: 1")
    with pytest.raises(subprocess.CalledProcessError):
        run("my.yaml", ["--dry-run"])
    assert "did you mean 'seed'" in capfd.readouterr().err


def test_run_looks_for_its_defaults_in_the_folder_that_it_works_in(launched):
    init("mine")
    command = launched("-d", "mine")
    assert command[1] == "mine/config/profiles/workstation"
    assert command[3] == str(Path("mine/config/config.yaml").absolute())


def test_run_does_not_pass_over_a_study_in_the_wrong_place(capsys):
    Path("config.yml").write_text("seed: 1")
    assert main(["run"]) == 2
    assert "config.yml: is not where the default study is" in capsys.readouterr().err


def test_a_target_may_follow_the_settings_and_a_study_the_profile(launched):
    Path("fill=1.yaml").write_text("seed: 1")
    command = launched("--profile", "mine", "fill=1.yaml", "--config", "seed=7", "datasets")
    assert command[1].endswith("fill=1.yaml")
    assert command[4:] == ["datasets", "--profile", "mine", "--config", "seed=7"]
