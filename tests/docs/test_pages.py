"""The manual's links, and its generated page."""

import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text("utf-8"))


def links(page):
    """Each relative link's file and anchor."""
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        file, _, anchor = target.partition("#")
        yield (page.parent / file).resolve() if file else page, anchor


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_resolves(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert not broken


def test_the_readme_leads_to_every_page():
    assert not set(ROOT.glob("docs/*.md")) - {file for file, _ in links(ROOT / "README.md")}


@pytest.fixture(scope="module")
def generator():
    return runpy.run_path(str(ROOT / "docs/generate.py"))


def test_the_configuration_page_is_up_to_date(generator):
    written = generator["PAGE"].read_text("utf-8")
    assert written == generator["page"](), "run: uv run python docs/generate.py"


def test_the_configuration_page_has_every_kind_of_study(generator):
    from vibscan.study.reading import KINDS

    assert {f"{kind.title()} study" for kind in KINDS} <= generator["FILES"].keys()


def test_a_key_without_a_description_is_refused(generator):
    from pydantic import create_model

    with pytest.raises(ValueError, match=r"Bare\.size has no description"):
        list(generator["rows"](create_model("Bare", size=int), "Bare", {}))
