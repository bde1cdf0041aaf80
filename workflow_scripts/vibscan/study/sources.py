"""A fingerprint of the code that a script runs, so that a change to it reruns the rule."""

import ast
import hashlib
import sys
import sysconfig
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# Where the Snakefile is: a wheel carries the workflow inside the package, and a checkout around it.
WORKFLOW = PACKAGE / "workflow" if (PACKAGE / "workflow").is_dir() else PACKAGE.parents[1]


def source_hash(script: Path, package: Path = PACKAGE) -> str:
    """A hash of the script and of every module of the package that it imports, however deeply."""
    return _hash(script, package.parent, package.name)


def own_hash(name: str) -> str:
    """Likewise for a user's imported module and its neighbours, or an installed one's version."""
    file = getattr(sys.modules[name], "__file__", None)
    installed = map(sysconfig.get_path, ("stdlib", "purelib", "platlib"))
    if file is None or any(map(Path(file).is_relative_to, installed)):
        return str(getattr(sys.modules[name.partition(".")[0]], "__version__", ""))
    depth = name.count(".") + (Path(file).stem == "__init__")
    return _hash(Path(file), Path(file).parents[depth], None)


def _hash(script: Path, root: Path, package: str | None) -> str:
    found: set[Path] = set()
    waiting = [script]
    while waiting:
        fresh = _imported(waiting.pop(), root, package) - found
        found |= fresh
        waiting += fresh
    digest = hashlib.sha256()
    for file in [script, *sorted(found)]:
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


@cache
def _imported(file: Path, root: Path, package: str | None) -> frozenset[Path]:
    """The modules under `root` that the file imports: those of `package`, or else all."""
    names = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name.split(".") for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            start = file.relative_to(root).parts[: -node.level] if node.level else ()
            module = [*start, *(node.module.split(".") if node.module else ())]
            names += [module, *([*module, alias.name] for alias in node.names)]
    modules = [root.joinpath(*name) for name in names if name and package in (None, name[0])]
    files = [module.with_suffix(".py") for module in modules]
    files += [] if package else [module / "__init__.py" for module in modules]
    return frozenset(filter(Path.is_file, files))
