"""Read tables as people save them, and write tables that a spreadsheet shows as they are."""

import csv
import io
import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from mocaviewer.errors import FileError
from mocaviewer.io.store.outputs import write_atomically
from mocaviewer.model.names import readable

MAX_TABLE_BYTES = 64 * 2**20
_SEPARATORS = "\t;|,"
_LINES_TO_JUDGE = 60
_MOST_ROWS_ABOVE_HEADER = 200
NOT_UTF8 = 'is not UTF-8 text; save it as "CSV UTF-8"'
BIDS_NO_VALUE = "n/a"
MISSING_WORDS = frozenset(
    {"", "-", "na", "n/a", "#n/a", "null", "none", "nan", "-nan", "inf", "-inf", "infinity", "-infinity"}
    | {"-1.#ind", "1.#qnan", "-nan(ind)"}
)
"""What programs write, in lower case, in place of a number that they do not have."""
_FORMULA = re.compile(r"['\s]*[=+\-@]")
_CLOCK = re.compile(r"(?:(\d+) days?,? )?(?:(\d+):)?(\d+):(\d+(?:[.,]\d*)?)")
_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?:([,.])\d{3}(?:\1\d{3})*(?!\1)[.,]\d+|([ '’\xa0\u202f])\d{3}.*)")


class Row(list[str]):
    """The cells of one row, and its `line` in the file, from 1."""

    line = 0

    def cell(self, column: int | None) -> str:
        """The text in a column; "" if the column is None or the row ends before it."""
        if column is None or column >= len(self):
            return ""
        return self[column]


@contextmanager
def open_bytes(path: Path, limit: int | None = None) -> Iterator[BinaryIO]:
    """Open a file of at most `limit` bytes. Whatever the system reports becomes a `FileError`."""
    try:
        if path.is_dir():
            raise FileError(path, "is a folder")
        if not path.is_file():
            raise FileError(path, "no such file")
        if limit is not None and path.stat().st_size > limit:
            raise FileError(path, f"is larger than {limit // 2**20:,} MiB, the limit for this kind of file")
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror or error}") from error


def read_bytes(path: Path, limit: int) -> bytes:
    with open_bytes(path, limit) as file:
        return file.read()


def read_text(path: Path, *, limit: int = MAX_TABLE_BYTES) -> str:
    """The text of a UTF-8 file, with or without a byte-order mark."""
    try:
        text = read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise FileError(path, NOT_UTF8) from error
    if "\0" in text[:4096]:
        raise FileError(path, NOT_UTF8)
    return text


def separator_of(lines: Iterable[str]) -> str:
    """The separator found in most of the first lines. Commas lose ties, since they may be decimal."""
    head = [re.sub(r'"[^"]*"', "", line[:2000]) for line in islice(filter(str.strip, lines), _LINES_TO_JUDGE)]
    votes = {mark: sum(mark in line for line in head) for mark in _SEPARATORS}
    if not any(votes.values()):
        return ","
    return max(votes, key=votes.__getitem__)


def split_rows(lines: Iterable[str], separator: str, path: Path) -> Iterator[Row]:
    """The rows that hold anything, without the spaces around cells or the empty cells at the end."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            row = Row(map(str.strip, cells))
            if "'" in "".join(cells):
                row = Row(map(_unguarded, row))
            while row and not row[-1]:
                row.pop()
            row.line = reader.line_num
            if row:
                yield row
    except csv.Error as error:
        raise FileError(path, f"line {reader.line_num} is not a row of a table ({error})") from error


def read_rows(path: Path) -> list[Row]:
    """Every row that holds anything, title lines included; `find_header` tells where the table starts."""
    lines = io.StringIO(read_text(path), newline="").readlines()
    return list(split_rows(lines, separator_of(lines), path))


def column_key(name: str) -> str:
    """A column's name whatever its case and punctuation: "Start (s)" gives "start_s"."""
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


def find_header(rows: Sequence[Row], *required: Collection[str]) -> tuple[dict[str, int], list[Row]] | None:
    """Column numbers by `column_key` and the rows below, for the first row with every required column.

    Each required column is given as the keys it may go by: `find_header(rows, ["start", "onset"])`.
    """
    for k, row in enumerate(rows[:_MOST_ROWS_ABOVE_HEADER]):
        columns = {column_key(name): number for number, name in reversed(list(enumerate(row)))}
        if all(any(key in columns for key in keys) for keys in required):
            return columns, [below for below in rows[k + 1 :] if below != row]
    return None


def column_of(columns: dict[str, int], keys: Iterable[str]) -> int | None:
    """The number of the first of these columns that the table has."""
    return next((columns[key] for key in keys if key in columns), None)


def parse_number(text: str) -> float | None:
    """A finite number with a decimal point or comma, or None. A lone comma is always decimal."""
    text = text.strip().replace("\u2212", "-").replace("\u2013", "-")
    # Spreadsheets have styles that show -1.5 as (1.5) or 1.5-.
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    elif text.endswith("-"):
        text = "-" + text[:-1]
    if grouped := _GROUPED.fullmatch(text):
        thousands_separator = grouped[1] or grouped[2]
        text = text.replace(thousands_separator, "")
    if not _NUMBER.fullmatch(text):
        return None
    number = float(text.replace(",", "."))
    if not math.isfinite(number):
        return None
    return number


def parse_time(cell: str) -> float | None:
    """A number, or the seconds of a time such as 1:02.5 or 00:01:02.500; None for anything else."""
    clock = _CLOCK.fullmatch(cell)
    if clock is None:
        return parse_number(cell)
    days, hours, minutes, seconds = (float(part.replace(",", ".")) for part in clock.groups("0"))
    return ((days * 24 + hours) * 60 + minutes) * 60 + seconds


def bids_cell(row: Row, column: int | None) -> str:
    """The text in a cell, with "" for the word that BIDS has in place of empty cells."""
    cell = row.cell(column)
    if cell.lower() == BIDS_NO_VALUE:
        return ""
    return cell


def number_in(row: Row, column: int | None, path: Path) -> float:
    """The number in a cell, or an error that names the line and the value."""
    cell = row.cell(column)
    if not cell:
        raise FileError(path, f"line {row.line}: a number is missing")
    number = parse_number(cell)
    if number is None:
        raise FileError(path, f'line {row.line}: "{cell[:40]}" is not a number')
    return number


def whole_number_in(row: Row, column: int | None, path: Path) -> int:
    """Like `number_in`, for samples and frames. "1,000" could be 1 or 1000, so it is refused."""
    number, text = number_in(row, column, path), row.cell(column)
    if number != round(number) or re.fullmatch(r"[1-9]\d{0,2},000", text):
        cause = f'"{text}" is not a whole number written without thousands separators'
        raise FileError(path, f"line {row.line}: {cause}")
    return round(number)


def write_csv(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]], *, separator: str = ","
) -> None:
    """Write `csv_bytes` atomically."""
    write_atomically(path, csv_bytes(header, rows, separator))


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[Any]], separator: str = ",") -> bytes:
    """A table's file. Pass numbers as numbers: text such as "-1" or "=A1" is guarded by an apostrophe.

    `read_rows` takes the apostrophe off again. None and NaN become empty cells.
    """
    text = csv_lines((header, *rows), separator)
    # Excel reads accents in a .csv only after a byte-order mark; scripts are better off without one.
    if text.isascii() or separator == "\t":
        return text.encode("utf-8")
    return text.encode("utf-8-sig")


def csv_lines(rows: Iterable[Sequence[Any]], separator: str = ",") -> str:
    out = io.StringIO()
    # With both characters as the terminator, a cell that holds either is quoted.
    writer = csv.writer(out, delimiter=separator, lineterminator="\r\n")
    writer.writerows(map(_guarded, row) for row in rows)
    return readable(out.getvalue())


def _guarded(value: Any) -> Any:
    if isinstance(value, str) and _FORMULA.match(value):
        return f"'{value}"
    is_nan = value != value
    if is_nan:
        return None
    return value


def _unguarded(cell: str) -> str:
    if cell.startswith("'") and _FORMULA.match(cell):
        return cell[1:]
    return cell
