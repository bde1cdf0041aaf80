"""The one error that a user can cure."""

import os
from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A mistake in a file, a setting or an argument. The message names it and the cure."""


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Start the message of an InputError with the file or the field that it concerns."""
    try:
        yield
    except InputError as error:
        named = str(error).startswith((f"{source}:", f"{source}{os.sep}"))
        raise InputError(error if named else f"{source}: {error}") from None
