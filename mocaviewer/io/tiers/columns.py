"""The columns of a table of activities: what they are called, and how they write time."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from mocaviewer.errors import FileError
from mocaviewer.io import text
from mocaviewer.io.text import Row
from mocaviewer.io.tiers.parts import Parts, choose_part
from mocaviewer.io.tiers.placing import Options, counted_note
from mocaviewer.model import Recording

_NO_VALUE = ("", "na", "n/a", "nan", "none", "null", "-")


class Table:
    """Rows under a header. It remembers which columns were asked for, so as to report the others."""

    def __init__(self, path: Path, columns: dict[str, int], rows: list[Row]) -> None:
        self.path, self.columns, self.rows = path, columns, rows
        self.notes: list[str] = []
        self._used: set[int | None] = set()

    def take(self, keys: Iterable[str]) -> int | None:
        column = text.column_of(self.columns, keys)
        self._used.add(column)
        return column

    def values(self, column: int | None) -> list[str]:
        return list(dict.fromkeys(filter(None, (row.cell(column) for row in self.rows))))

    @property
    def first_row(self) -> Row:
        return next(iter(self.rows), Row())

    def keep_part(self, parts: Parts, column: int | None, rec: Recording, options: Options) -> str:
        """Keep the rows of the video or observation that is about `rec`. `column` names each row's."""
        parts = {name: links for name, links in parts.items() if name}
        if not parts:
            return ""
        chosen = choose_part(self.path, parts, rec, options)
        if len(parts) > 1:
            kept = [row for row in self.rows if row.cell(column) == chosen]
            others = len(self.rows) - len(kept)
            self.notes.append(f"Took the rows of {chosen}; {others:,} belong to other recordings.")
            self.rows = kept
        return chosen

    def time_in(self, row: Row, column: int | None) -> float | None:
        """The time in a cell, None if it has no value, or an error that names the line."""
        if row.cell(column).casefold() in _NO_VALUE:
            return None
        time = text.parse_time(row.cell(column))
        if time is None:
            return text.number_in(row, column, self.path)
        return time

    def check_widths(self) -> None:
        """A cell beyond the header means that a separator in some text has shifted the columns."""
        width = max(self.columns.values()) + 1
        for row in self.rows:
            if len(row) > width:
                raise FileError(self.path, f"line {row.line} has more cells than the header; quote its text")

    def unused_note(self, ignored: Sequence[str] = ()) -> list[str]:
        unused = []
        for key, column in sorted(self.columns.items(), key=lambda item: item[1]):
            if column not in self._used and key not in ignored and self._has_values(column):
                unused.append(key or f"column {column + 1}")
        if not unused:
            return []
        return [f"Columns that were not imported: {', '.join(unused)}."]

    def _has_values(self, column: int) -> bool:
        return any(value.casefold() not in _NO_VALUE for value in self.values(column))

    def note_rows(self, what: str, lines: Sequence[int]) -> None:
        self.notes += counted_note(what, [f"line {line}" for line in lines])
