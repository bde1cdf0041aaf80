"""The manual's examples, run by the `vibscan` and `python` beside $DOCS_PYTHON, or else the tests'.

A block's language, and the line before it, say what it is:

    after `name.ext`:   a file, which is written
    sh                  commands, which must succeed
    console             commands after `$ `, each with lines that it prints; `…` stands for anything
    python              a script, which must succeed
    yaml                a structure, a mapping or a tank study's keys, which must be valid

Each tutorial starts in an empty folder. Other pages get their files and those of `vibscan init`.
Studies are dry runs there. Installs, tests, benchmarks and what reads `results/` are left out.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

pytestmark = pytest.mark.slow

DOCS = Path(__file__).parents[2] / "docs"
PROGRAMS = Path(os.environ.get("DOCS_PYTHON", sys.executable)).parent
BLOCK = re.compile(r"(?ms)(?:^`([\w.]+)`:\n\n)?^```(\w*)\n(.*?)^```$")
# Whole numbers are levels, sectors and counts, which must be exact.
MEASURED = r"(-?\d+\.\d+|\d+(?= %))"


def shell(command, folder):
    path = os.pathsep.join([str(PROGRAMS), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "VIBSCAN_CACHE": str(folder.parent / "cache")}
    done = subprocess.run(
        command, shell=True, cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr[-3000:]}"
    return done.stdout


def margin(number):
    """Ten in the last decimal, or two whole percent. A mode's arbitrary sign alters the noise."""
    decimals = len(number.partition(".")[2])
    return 10 * 0.1**decimals if decimals else 2


def agrees(shown, printed):
    """Spaces aside, and with measured numbers within 1 % or their margin."""
    parts = re.split(MEASURED, " ".join(shown.split()))
    words = (".*".join(map(re.escape, part.split("…"))) for part in parts[::2])
    match = re.fullmatch(r"(-?[\d.]+)".join(words), " ".join(printed.split()))
    return bool(match) and all(
        float(found) == pytest.approx(float(text), rel=0.01, abs=margin(text))
        for text, found in zip(parts[1::2], match.groups(), strict=True)
    )


def commands(language, text):
    """Each command, with the lines that the page shows under it."""
    text = text.replace("\\\n", "")
    for part in re.split(r"(?m)^\$ ", text)[1:] if language == "console" else text.splitlines():
        command, *lines = part.split("\n")
        yield re.sub(r"\s+#.*", "", command), [line for line in lines if line.strip(" …")]


def run_page(page, folder, adapted=lambda command: command):
    for name, language, text in BLOCK.findall(page.read_text("utf-8")):
        if name:
            (folder / name).write_text(text, "utf-8")
        elif language == "yaml":
            check_yaml(text, folder)
        elif language == "python":
            imports = "\n".join(re.findall(r"(?m)^(?:from|import) .*", text))
            (folder / "example.py").write_text(imports if "results/" in text else text, "utf-8")
            shell("python example.py", folder)
        elif language in ("sh", "console"):
            for command, lines in commands(language, text):
                if command := adapted(command):
                    printed = shell(command, folder)
                    rest = iter(printed.splitlines())
                    for line in lines:
                        assert any(agrees(line, each) for each in rest), f"{line}\n{printed}"


def check_yaml(text, folder):
    keys = yaml.safe_load(text)
    if "sensors" in keys:
        command = "vibscan modes example.yaml --count 1"
    elif "columns" in keys:
        command = "python -c 'import vibscan.measurements.mapping as m, sys; "
        command += "m.read_mapping(sys.argv[1])' example.yaml"
    else:
        command = "vibscan run example.yaml --dry-run"
        if "kind" not in keys:
            text = yaml.safe_dump(keys | {"structure": "tank.yaml"})
    (folder / "example.yaml").write_text(text, "utf-8")
    shell(command, folder)


def without_studies(command):
    command = command.removeprefix("pip install uv && ").removeprefix("uv run ")
    command = re.sub(r"^snakemake\b", "vibscan run", command)
    if command.startswith("python workflow_scripts/"):
        return command.replace(" ", f" {shlex.quote(str(DOCS.parent))}/", 1)
    if command.startswith("vibscan run"):
        return command.replace("vibscan run", "vibscan run --dry-run")
    return command if command.startswith("vibscan") and "results/" not in command else None


@pytest.fixture(scope="module")
def tutorials(tmp_path_factory):
    """A function that gives the folder in which a tutorial has been followed."""
    base = tmp_path_factory.mktemp("manual")

    def followed(name):
        if not (base / name).exists():
            (base / name).mkdir()
            run_page(DOCS / f"{name}.md", base / name)
        return base / name

    return followed


@pytest.mark.parametrize(
    ("name", "pictures"),
    [
        ("tutorial_tank", ["pictures/october.png", "results/campaign/figures/history.png"]),
        ("tutorial_frame", ["pictures/week3.png"]),
    ],
)
def test_a_tutorial_works_as_written(tutorials, name, pictures):
    for picture in pictures:
        assert (tutorials(name) / picture).read_bytes().startswith(b"\x89PNG")


def test_the_examples_of_a_page_work(tutorials, page):
    if page.stem.startswith(("tutorial", "research")) or not BLOCK.search(page.read_text("utf-8")):
        pytest.skip("it has no examples, or a test of its own")
    folder = tutorials("tutorial_tank").with_name(page.stem)
    for name in ("tutorial_tank", "tutorial_frame"):
        ignore = shutil.ignore_patterns(".snakemake", "results", "pictures")
        shutil.copytree(tutorials(name), folder, ignore=ignore, dirs_exist_ok=True)
    shell("vibscan init .", folder)
    run_page(page, folder, without_studies)


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("a.csv  damaged 0.901 29 % at level 2, sector 5", True),
        ("a.csv  healthy 0.900 30 % at level 2, sector 5", False),
        ("a.csv  damaged 0.900 30 % at level 3, sector 5", False),
        ("a.csv  damaged 0.900 35 % at level 2, sector 5", False),
        ("a.csv  damaged 0.950 30 % at level 2, sector 5", False),
    ],
)
def test_only_a_small_change_of_a_measured_number_passes(printed, expected):
    assert agrees("a.csv damaged 0.900 30 % at level 2, …", printed) == expected
