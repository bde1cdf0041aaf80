"""Which figures a study plans, and from what. No job runs."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
PAPER = ROOT / "config/paper.yaml"
# Ends the real Snakefile, to show what the figures' rules are given.
PROBE = """
import json
Path("given.json").write_text(json.dumps(
    dict(rules.draw_results.params.settings, files=[str(path) for path in DRAWN])
))
"""


def given(folder, study, *arguments):
    for name in ("rules", "envs", "workflow_scripts"):
        (folder / name).symlink_to(ROOT / name)
    (folder / "Snakefile").write_text((ROOT / "Snakefile").read_text() + PROBE)
    command = [sys.executable, "-m", "snakemake", "--configfile", study, *arguments]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return json.loads((folder / "given.json").read_text()), run.stdout


def numbers(settings, suffix):
    found = re.findall(rf"figure_(\d\d)_\w+\.{suffix}", " ".join(settings["files"]))
    return sorted(map(int, found))


def test_the_paper_study_has_every_figure_and_snakemakes_own_rule_graph(tmp_path):
    settings, dot = given(tmp_path, PAPER, "--rulegraph", "dot", "--", "tabulate_scores")
    names = dict(re.findall(r'(\d+)\[label = "(\w+)"', dot))
    edges = {(names[source], names[to]) for source, to in re.findall(r"(\d+) -> (\d+)", dot)}
    graph = settings["graph"]
    assert {(source, name) for name in graph for source in graph[name]["reads"]} == edges
    assert graph["find_band"]["jobs"] == 4
    assert all(rule["summary"] for rule in graph.values())
    assert numbers(settings, "png") == numbers(settings, "pdf") == [*range(1, 11), 12, 13]
    assert dict(settings["searches"]) == {
        "hybrid": "method3",
        "population": "guided_population",
        "mutation": "guided_mutation",
    }
    assert settings["tests"] == [[f"method{number}", "disturbed"] for number in (1, 2, 3)]


@pytest.mark.parametrize(
    ("methods", "expected"),
    [
        ("{mine: {selection: ranking}}", [1, 2, 3, 4, 5, 6, 7, 12, 13]),
        ("{mine: {mesh: fine, attributes: [sector]}}", [1, 2, 3, 4, 5, 6, 7, 9, 10]),
    ],
)
def test_a_figure_without_its_inputs_is_left_out(tmp_path, methods, expected):
    study = tmp_path / "mine.yaml"
    study.write_text(f"structure: {HERE / 'tank.yaml'}\nmethods: {methods}\n")
    settings, _ = given(tmp_path, study, "--dry-run", "--", "draw_results")
    assert numbers(settings, "png") == expected
