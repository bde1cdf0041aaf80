"""The manual's pages, for every test that asks for a `page`."""

from pathlib import Path

ROOT = Path(__file__).parents[2]


def pytest_generate_tests(metafunc):
    if "page" in metafunc.fixturenames:
        pages = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
        metafunc.parametrize("page", pages, ids=lambda page: page.stem)
