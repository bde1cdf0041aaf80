"""The one error that a user can cure."""


class InputError(ValueError):
    """A mistake in a file, a setting or an argument. The message names it and the cure."""
