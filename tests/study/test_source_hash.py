import pytest

from vibscan.study.sources import source_hash


@pytest.mark.parametrize(
    ("edited", "matters"), [("direct", True), ("lazy", True), ("near", True), ("unused", False)]
)
def test_the_source_hash_follows_imports(tmp_path, edited, matters):
    package, script = tmp_path / "package", tmp_path / "script.py"
    package.mkdir()
    script.write_text("import os\nfrom package import direct\n")
    (package / "direct.py").write_text("def run():\n    import package.lazy\n")
    (package / "lazy.py").write_text("from .near import value\nimport package.direct\n")
    (package / "near.py").write_text("value = 1\n")
    (package / "unused.py").write_text("")
    before = source_hash(script, package)
    with (package / f"{edited}.py").open("a") as file:
        file.write("value = 2\n")
    assert (source_hash(script, package) != before) == matters
