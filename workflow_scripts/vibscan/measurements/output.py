"""Files that appear whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vibscan.values.errors import InputError


def require_writable(path: str | Path) -> None:
    """Raise an InputError now if `whole_file` could not write here. Nothing is changed."""
    with _draft_for(path):
        pass


def make_folder(path: str | Path) -> None:
    """Make the folder if need be, or raise an InputError if no file could be written in it."""
    try:
        Path(path).mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    except OSError as error:
        raise InputError(f"{path}: cannot write ({error.strerror}); give another folder") from None


@contextmanager
def whole_file(path: str | Path) -> Iterator[Path]:
    """A path to write to. Its file takes the place of `path` if the block ends without error."""
    with _draft_for(path) as draft:
        yield draft
        target = Path(os.path.realpath(path))
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


@contextmanager
def _draft_for(path: str | Path) -> Iterator[Path]:
    target = Path(os.path.realpath(path))
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"{path}: is a folder or a device; give the name of a file")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"{path}: is read-only; give another name")
        if not target.parent.is_dir():
            raise InputError(f"{path}: its folder does not exist; make it first")
        with tempfile.TemporaryDirectory(prefix=".vibscan.", dir=target.parent) as scratch:
            yield Path(scratch, "draft")
    except OSError as error:
        raise InputError(f"{path}: cannot write ({error.strerror}); give another place") from None


def require_picture(plot: str | Path | None) -> None:
    if plot is not None:
        if Path(plot).suffix.lower() != ".png":
            raise InputError(f"{plot}: --plot: give the name of a file that ends in .png")
        require_writable(plot)
