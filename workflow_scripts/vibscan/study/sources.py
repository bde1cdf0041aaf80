"""A fingerprint of the code that a script runs, so that a change to it reruns the rule."""

import ast
import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]


def source_hash(script: Path, package: Path = PACKAGE) -> str:
    """A hash of the script and of every module of the package that it imports, however deeply."""
    found: set[Path] = set()
    waiting = [script]
    while waiting:
        fresh = _imported(waiting.pop(), package) - found
        found |= fresh
        waiting += fresh
    digest = hashlib.sha256()
    for file in [script, *sorted(found)]:
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


@cache
def _imported(file: Path, package: Path) -> frozenset[Path]:
    names = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name.split(".") for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            start = file.relative_to(package.parent).parts[: -node.level] if node.level else ()
            module = [*start, *(node.module.split(".") if node.module else ())]
            names += [module, *([*module, alias.name] for alias in node.names)]
    modules = (package.parent.joinpath(*name) for name in names if name[0] == package.name)
    return frozenset(path for module in modules if (path := module.with_suffix(".py")).is_file())
