"""What a command prints."""

from typing import NamedTuple

CHANGED = {True: "yes", False: "no", None: "-"}


class Result(NamedTuple):
    """`value` for `--json`; otherwise a title over a table, each row a cell by column name.

    `notes` follow the table. `errors` are the mistakes that did not stop the command.
    """

    value: object
    title: str
    rows: list[dict[str, str]]
    notes: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()

    def text(self) -> str:
        table = [list(self.rows[0]), *(list(row.values()) for row in self.rows)]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = ("  ".join(map(str.rjust, row, widths)) for row in table)
        return "\n".join([self.title, "", *lines, *self.notes])
