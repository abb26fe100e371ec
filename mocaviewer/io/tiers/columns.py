"""The columns of a table of activities: what they are called, and how they write time."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from mocaviewer.errors import FileError
from mocaviewer.io import text
from mocaviewer.io.text import Row
from mocaviewer.io.tiers.placing import NeedsChoice, Options, listed, media_name
from mocaviewer.model import Recording

NO_VALUE = ("", "na", "n/a", "nan", "none", "null", "-")
_CLOCK = re.compile(r"(?:(\d+) days?,? )?(?:(\d+):)?(\d+):(\d+(?:[.,]\d*)?)")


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

    def keep_part(
        self, keys: Iterable[str], rec: Recording, options: Options, also: int | None = None
    ) -> str:
        """Keep the rows of the video or observation asked for, or named like `rec` there or in `also`."""
        column = self.take(keys)
        parts = self.values(column)
        if options.part and parts:
            chosen = [part for part in parts if part.casefold() == options.part.casefold()]
        elif len(parts) > 1:
            own = [rec.name, *(media_name(camera.path) for camera in rec.cameras)]
            names = {(row.cell(column), row.cell(k)) for row in self.rows for k in (column, also)}
            exact = [part for part in parts if part.casefold() == rec.name.casefold()]
            chosen = exact or sorted({part for part, name in names if is_called(name, own)})
        else:
            return next(iter(parts), "")
        if len(chosen) != 1:
            wanted = f'"{options.part}"' if options.part else rec.name
            cause = f"holds rows of {len(parts)} recordings, and {len(chosen) or 'none'} named like {wanted}"
            raise NeedsChoice(self.path, cause, "part", chosen or parts)
        others = len(self.rows)
        self.rows = [row for row in self.rows if row.cell(column) == chosen[0]]
        if others := others - len(self.rows):
            self.notes.append(f"Took the rows of {chosen[0]}; {others:,} belong to other recordings.")
        return chosen[0]

    def time_in(self, row: Row, column: int | None) -> float | None:
        """A number, or the seconds of a time such as 1:02.5 or 00:01:02.500. None if there is no value."""
        if row.cell(column).casefold() in NO_VALUE:
            return None
        if clock := _CLOCK.fullmatch(row.cell(column)):
            days, hours, minutes, seconds = (float(part.replace(",", ".")) for part in clock.groups("0"))
            return ((days * 24 + hours) * 60 + minutes) * 60 + seconds
        return text.number_in(row, column, self.path)

    def check_widths(self) -> None:
        """A cell beyond the header means that a separator in some text has shifted the columns."""
        width = max(self.columns.values()) + 1
        if wide := next((row for row in self.rows if len(row) > width), None):
            raise FileError(self.path, f"line {wide.line} has more cells than the header; quote its text")

    def unused_note(self, ignored: Sequence[str] = ()) -> list[str]:
        unused = [
            key or f"column {column + 1}"
            for key, column in sorted(self.columns.items(), key=lambda item: item[1])
            if column not in self._used and key not in ignored and self.values(column)
        ]
        return [f"Columns that were not imported: {', '.join(unused)}."] if unused else []

    def note_rows(self, what: str, lines: Sequence[int]) -> None:
        if lines:
            self.notes.append(f"{what}: {len(lines):,} ({listed(f'line {line}' for line in lines)}).")


def is_called(name: str, stems: Iterable[str]) -> bool:
    """Whether `name`, with or without a suffix, is one of these files' stems or how one begins."""
    forms = "|".join(map(re.escape, {name, media_name(name)} - {""}))
    return bool(forms) and any(re.match(rf"({forms})($|[\s_.-])", stem, re.IGNORECASE) for stem in stems)
