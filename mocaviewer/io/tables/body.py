"""Read the rows below a table's header. Arrow parses them, a block of lines at a time."""

import io
import os
import re
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from mocaviewer.errors import FileError
from mocaviewer.io import text
from mocaviewer.io.readers.reading import check_size
from mocaviewer.io.tables.sheet import BLANKS, Sheet, is_sample_cell
from mocaviewer.io.text import Row
from mocaviewer.model import Floats, Ints
from mocaviewer.wording import first_few

# Arrow needs several times a block's size, so blocks keep the peak near the size of the result.
_BLOCK_BYTES = 2**21
_SMALLEST_SHARED_BYTES = 2**19
_THREADS = min(os.cpu_count() or 1, 4)
_NULLS = ["", "NA", "n/a", "NULL", "null"]
_QUOTED = re.compile(rb'"[^"]*"')
_MAYBE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}([,.])\d{3}")


class Words(NamedTuple):
    """A column of text: its distinct cells in order of appearance, and which of them each row has."""

    distinct: list[str]
    codes: Ints


class Body(NamedTuple):
    """A (rows, columns) array per group of columns, NaN where a cell is empty; and the text columns."""

    numbers: list[Floats]
    words: dict[int, Words]


def read_body(
    sheet: Sheet,
    start: int,
    groups: Sequence[Sequence[int]],
    *,
    width: int,
    stop: int | None = None,
    words: Sequence[int] = (),
    lenient: Collection[int] = (),
    empty_rows_count: bool = False,
    ragged: bool = False,
) -> Body:
    """Read the lines from `start` to `stop`, or refuse them, unread, if they are past the limit.

    Parameters
    ----------
    groups
        Columns of numbers. Each group becomes one array.
    width
        How many cells a row may have. With `ragged`, further ones are passed over.
    words
        Columns of text.
    lenient
        Columns of numbers in which text is a gap, with a note, instead of an error.
    empty_rows_count
        A row of separators alone is a row of NaN, unless it comes last. Otherwise it is skipped.
    """
    if stop is None:
        stop = len(sheet)
    stop = _end_of_rows(sheet, start, stop, width)
    is_filled = (sheet.initials[start:stop] != ord("\n")) & (sheet.initials[start:stop] != ord("\r"))
    if is_filled.any():
        start += int(is_filled.argmax())
    markers = max(sum(map(len, groups)), 1) / 3
    check_size(sheet.path, int(is_filled.sum()), markers)
    # Empty lines take room too, until they are dropped.
    check_size(sheet.path, (stop - start) // 3, markers)

    numbers: list[Floats] = [np.empty((stop - start, len(group))) for group in groups]
    kept = np.ones(stop - start, bool)
    parser = _Parser(sheet, groups, words, lenient, width, empty_rows_count, ragged)

    def read_block(lines: tuple[int, int]) -> pa.Table:
        rows = slice(lines[0] - start, lines[1] - start)
        return parser.read(*lines, [array[rows] for array in numbers], kept[rows])

    blocks = _blocks(sheet, start, stop)
    if len(blocks) > 1:
        with ThreadPoolExecutor(_THREADS) as pool:
            tables = list(pool.map(read_block, blocks))
        pa.default_memory_pool().release_unused()
    else:
        tables = list(map(read_block, blocks))

    if parser.first_text:
        sheet.notes.append(_text_note(parser.first_text))
    if not kept.all():
        numbers = [array[kept] for array in numbers]
    return Body(numbers, {column: _words(tables, column, kept) for column in words})


def _text_note(found: list[tuple[int, int, str]]) -> str:
    """With an example from each column, so that a harmless remark in one does not hide a loss in another."""
    examples: dict[int, str] = {}
    for line, column, cell in sorted(found):
        examples.setdefault(column, f'"{cell[:40]}" on line {line}')
    return f"Text among numbers is shown as a gap, such as {first_few(list(examples.values()), 5)}."


def _end_of_rows(sheet: Sheet, start: int, stop: int, width: int) -> int:
    """Leave out the empty rows at the end, and a last line that was cut short."""
    filler = f'{sheet.separator} \t\r\n"'.encode()
    while stop > start:
        first = max(stop - 4, start)
        content = sheet.content(first, stop).rstrip(filler)
        stop = int(np.searchsorted(sheet.offsets, sheet.offsets[first] + len(content)))
        if content:
            break
    if stop == len(sheet) and stop - start > 1 and not sheet.content(stop - 1, stop).endswith((b"\n", b"\r")):
        before, last = sheet.lines(stop - 2, stop)
        if _cell_count(last, sheet.separator) < min(width, _cell_count(before, sheet.separator)):
            sheet.notes.append(f"The file is truncated: line {stop} is incomplete and was left out.")
            return stop - 1
    return max(stop, start)


def _cell_count(line: str, separator: str) -> int:
    if separator == BLANKS:
        return len(line.split())
    return line.count(separator) + 1


def _blocks(sheet: Sheet, start: int, stop: int) -> list[tuple[int, int]]:
    """Ranges of lines of about one size, as many for each thread."""
    if stop == start:
        return []
    first, last = sheet.offsets[[start, stop]]
    count = 1
    if last - first > _SMALLEST_SHARED_BYTES:
        count = _THREADS * int(np.ceil((last - first) / (_BLOCK_BYTES * _THREADS)))
    bounds = np.searchsorted(sheet.offsets, np.linspace(first, last, count + 1).astype(np.int64))
    return list(pairwise(sorted(set(bounds.tolist()))))


def _words(tables: list[pa.Table], column: int, kept: np.ndarray) -> Words:
    numbering: dict[str, int] = {}
    codes = [np.empty(0, np.int64)]
    for table in tables:
        for chunk in table[str(column)].chunks:
            cells = [cell.decode("utf-8", "replace").strip() for cell in chunk.dictionary.to_pylist()]
            numbers = np.array([numbering.setdefault(cell, len(numbering)) for cell in cells], np.int64)
            codes.append(numbers[np.from_dlpack(chunk.indices).astype(np.intp)])
    # Skipped rows have brought in an empty cell that no sample may have.
    used, renumbered = np.unique(np.concatenate(codes)[kept], return_inverse=True)
    cells = list(numbering)
    return Words([cells[code] for code in used], renumbered)


@dataclass
class _Parser:
    """The arguments of `read_body`, for its threads."""

    sheet: Sheet
    groups: Sequence[Sequence[int]]
    words: Sequence[int]
    lenient: Collection[int]
    width: int
    empty_rows_count: bool
    ragged: bool

    def __post_init__(self) -> None:
        self.first_text: list[tuple[int, int, str]] = []
        self.text_lines: dict[int, int] = {}
        self.columns = [column for group in self.groups for column in group]
        self.number_names = [str(column) for column in self.columns]
        self.word_names = [str(column) for column in self.words]
        self.types = dict.fromkeys(self.number_names, pa.float64())
        self.types |= dict.fromkeys(self.word_names, pa.dictionary(pa.int32(), pa.binary()))

    def read(self, start: int, stop: int, arrays: list[Floats], kept: np.ndarray) -> pa.Table:
        """Fill `arrays` with a row per line, and unset `kept` for lines that are no samples.

        Arrow wants rows of one length and numbers in one spelling. Lines that a person or a
        spreadsheet has left otherwise are tidied first. Returns the columns of text.
        """
        content = self.sheet.content(start, stop)
        if self.sheet.separator == BLANKS:
            content = b"".join(b" ".join(line.split()) + b"\n" for line in content.splitlines())
        try:
            table, values = self._parse(content)
            is_tidy = len(values) == stop - start and not self._has_skipped_rows(values)
        except pa.ArrowInvalid:
            is_tidy = False
        if not is_tidy:
            try:
                table, values = self._parse(self._tidied(start, stop, kept))
            except pa.ArrowInvalid as error:
                raise FileError(self.sheet.path, f"lines {start + 1} to {stop} are not a table") from error
        taken = 0
        for array in arrays:
            array[:] = values[:, taken : taken + array.shape[1]]
            taken += array.shape[1]
        return table.select(self.word_names)

    def _parse(self, content: bytes) -> tuple[pa.Table, Floats]:
        separator = self.sheet.separator
        first_line = _QUOTED.sub(b"0", io.BytesIO(content).readline().partition(b"\r")[0].rstrip(b"\n"))
        cells = first_line.count(separator.encode()) + 1
        filled = first_line.rstrip(f"{separator} ".encode()).count(separator.encode()) + 1
        if filled > self.width and not self.ragged:
            raise pa.ArrowInvalid("the row is wider than the header")
        if any(column >= cells for column in self.words):
            raise pa.ArrowInvalid("the row ends before a column of text")
        decimal_point = "."
        if separator != "," and b"," in first_line and b"." not in first_line:
            decimal_point = ","
        quote: str | bool = False  # Arrow is quicker without.
        if b'"' in content:
            quote = '"'
        table = arrow_csv.read_csv(
            pa.py_buffer(content),
            arrow_csv.ReadOptions(
                column_names=list(map(str, range(cells))), use_threads=False, block_size=len(content) + 1
            ),
            arrow_csv.ParseOptions(delimiter=separator, quote_char=quote),
            arrow_csv.ConvertOptions(
                column_types=self.types,
                include_columns=self.number_names + self.word_names,
                include_missing_columns=True,
                null_values=_NULLS,
                decimal_point=decimal_point,
            ),
        )
        if not self.columns or not len(table):
            return table, np.empty((len(table), len(self.columns)))
        (batch,) = table.select(range(len(self.columns))).combine_chunks().to_batches()
        return table, np.asarray(batch.to_tensor(null_to_nan=True, row_major=False))

    def _has_skipped_rows(self, values: Floats) -> bool:
        if self.empty_rows_count or not self.columns:
            return False
        suspects = values[np.isnan(values[:, -1]) & np.isnan(values[:, 0])]
        return bool(np.isnan(suspects).all(axis=1).any())

    def _tidied(self, start: int, stop: int, kept: np.ndarray) -> bytes:
        """The lines with `width` cells each, and their numbers spelled as Arrow reads them."""
        separator = self.sheet.separator
        # Digits, points and exponents in a number's order, or nothing, from end to end.
        number = r" *-?[0-9]+(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)? *"
        is_plain = re.compile(f"(?:(?:{number})?{re.escape(separator)})*+(?:{number})?").fullmatch
        tidy = []
        for position, line in enumerate(self.sheet.lines(start, stop)):
            if separator == BLANKS:
                line = " ".join(line.split())
            trimmed = line.rstrip(f"{separator} \t")
            if not trimmed.strip(f'{separator} \t"'):
                kept[position] = self.empty_rows_count and separator in line
                trimmed = ""
            cells = trimmed.count(separator) + 1
            if cells > self.width or not is_plain(trimmed):
                trimmed, cells = self._respelled(trimmed, start + position + 1), self.width
            # The last separator keeps a row of one empty cell from being an empty line.
            tidy.append(trimmed + separator * (self.width - cells + 1))
        return "\n".join([*tidy, ""]).encode()

    def _respelled(self, line: str, number: int) -> str:
        """One line with quotes, words for gaps or decimal commas. Raises if a cell is no number."""
        path = self.sheet.path
        row = next(text.split_rows([line], self.sheet.separator, path), Row())
        row.line = number
        if len(row) > self.width and not self.ragged:
            raise FileError(
                path, f"line {number} has {len(row)} cells, but the header describes {self.width}"
            )
        cells = [""] * self.width
        for column in self.words:
            cells[column] = '"' + row.cell(column).replace('"', '""') + '"'
        for column in self.columns:
            cell = row.cell(column)
            if cell.lower() in text.MISSING_WORDS:
                continue
            if column in self.lenient and not is_sample_cell(cell):
                # Blocks are read side by side, so an earlier line may come later.
                if number <= self.text_lines.get(column, number):
                    self.text_lines[column] = number
                    self.first_text.append((number, column, cell))
                continue
            if _may_be_thousands(cell, row):
                cause = (
                    f'"{cell}" stands among numbers with another decimal mark; remove thousands separators'
                )
                raise FileError(path, f"line {number}: {cause}")
            cells[column] = repr(text.number_in(row, column, path))
        return self.sheet.separator.join(cells)


def _may_be_thousands(cell: str, row: Row) -> bool:
    """Such as "1,234" beside "2.5", or "1.234" beside "2,5"."""
    grouped = _MAYBE_THOUSANDS.fullmatch(cell)
    if grouped is None:
        return False
    other_mark = ",.".replace(grouped[1], "")
    return any(other_mark in other and text.parse_number(other) is not None for other in row)
