"""Files that appear whole or not at all."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vibscan.values.errors import InputError

NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
MAKE_ROOM = "free some space and run the same command again"


def cannot_write(path: object, error: OSError) -> InputError:
    cure = MAKE_ROOM if error.errno in NO_ROOM else "give another place"
    return InputError(f"{path}: cannot write ({error.strerror}); {cure}")


@contextmanager
def writing(path: object) -> Iterator[None]:
    """Turn a failure to write here into an InputError."""
    try:
        yield
    except OSError as error:
        raise cannot_write(path, error) from None


def require_writable(path: str | Path) -> None:
    """Raise an InputError now if `whole_file` could not write here. Nothing is changed."""
    with _file_draft(path):
        pass


def make_folder(path: str | Path) -> None:
    """Make the folder if need be, or raise an InputError if no file could be written in it."""
    with writing(path):
        Path(path).mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()


@contextmanager
def whole_file(path: str | Path) -> Iterator[Path]:
    """A path to write to. Its file takes the place of `path` if the block ends without error."""
    with _file_draft(path) as draft:
        yield draft
        target = Path(os.path.realpath(path))
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


@contextmanager
def whole_folder(path: str | Path) -> Iterator[Path]:
    """Likewise for a folder. An earlier one stays if it cannot be replaced."""
    with _draft_for(path) as draft:
        yield draft
        target, previous = Path(os.path.realpath(path)), draft.with_name("previous")
        try:
            if target.exists():
                target.rename(previous)
            draft.rename(target)
        finally:
            if previous.exists() and not target.exists():
                previous.rename(target)


@contextmanager
def _file_draft(path: str | Path) -> Iterator[Path]:
    with writing(path):
        if Path(path).exists() and not Path(path).is_file():
            raise InputError(f"{path}: is a folder or a device; give the name of a file")
        if Path(path).exists() and not os.access(path, os.W_OK):
            raise InputError(f"{path}: is read-only; give another name")
    with _draft_for(path) as draft:
        yield draft


@contextmanager
def _draft_for(path: str | Path) -> Iterator[Path]:
    target = Path(os.path.realpath(path))
    with writing(path):
        if not target.parent.is_dir():
            raise InputError(f"{path}: its folder does not exist; make it first")
        with tempfile.TemporaryDirectory(prefix=".vibscan.", dir=target.parent) as scratch:
            yield Path(scratch, "draft")


def require_picture(plot: str | Path | None) -> None:
    if plot is not None:
        if Path(plot).suffix.lower() != ".png":
            raise InputError(f"{plot}: --plot: give the name of a file that ends in .png")
        require_writable(plot)
