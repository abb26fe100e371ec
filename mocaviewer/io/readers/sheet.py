"""A large text file of numbers: a few header rows read as cells, then a block read at once."""

import re
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Self

import msgspec
import numpy as np

from mocaviewer.errors import FileError
from mocaviewer.io import text
from mocaviewer.io.readers.reading import check_size
from mocaviewer.io.text import Row
from mocaviewer.model import Floats

MAX_TEXT_BYTES = 2**30
_CELLS_AT_ONCE = 20_000
_MISSING_WORDS = frozenset({"", "-", "na", "n/a", "#n/a", "null", "none", "-1.#ind", "1.#qnan", "-nan(ind)"})
_GAP = "-9e21"
_decode_numbers = msgspec.json.Decoder(list[float]).decode


def read_lines(path: Path) -> list[str]:
    """The last line is "" if the file ends with a line break. A stray byte spoils a name at worst."""
    return split_lines(text.read_text(path, limit=MAX_TEXT_BYTES, errors="replace"))


def split_lines(content: str) -> list[str]:
    return content.split("\n" if "\n" in content else "\r")


@dataclass
class Sheet:
    """Lines are given by their position from 0, so `row.line` is the position of the line after `row`."""

    path: Path
    lines: list[str]
    separator: str
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, path: Path, lines: list[str]) -> Self:
        return cls(path, lines, text.separator_of(lines))

    def rows(self, start: int = 0, stop: int | None = None) -> Iterator[Row]:
        for row in text.split_rows(islice(self.lines, start, stop), self.separator, self.path):
            row.line += start
            yield row

    def head(self, start: int = 0, count: int = 40) -> list[Row]:
        return list(islice(self.rows(start), count))

    def widest(self, start: int) -> int:
        """The most cells that a line from `start` on has, without empty ones at its end."""
        trimmed = (line.rstrip(f'{self.separator} \r"') for line in islice(self.lines, start, None))
        return max((line.count(self.separator) + 1 for line in trimmed), default=0)

    def numbers(
        self, start: int, columns: Sequence[int], *, stop: int | None = None, width: int, gaps: bool = False
    ) -> Floats:
        """(rows, columns) from these lines, NaN where a cell is empty.

        `width` is how many cells a row may have. A row of separators alone is skipped, or with
        `gaps` is a row of NaN, unless it comes last.
        """
        filler = f'{self.separator} \t\r"'
        lines = self.lines
        kept = [
            k
            for k in range(start, len(lines) if stop is None else stop)
            if lines[k][:1] not in filler or lines[k].strip(filler) or (gaps and self.separator in lines[k])
        ]
        while kept and not lines[kept[-1]].strip(filler):
            kept.pop()
        if (
            kept[1:]
            and kept[-1] == len(lines) - 1
            and self._cells(kept[-1]) < min(width, self._cells(kept[-2]))
        ):
            self.notes.append(f"The file is truncated: line {kept.pop() + 1} is incomplete and was left out.")
        check_size(self.path, len(kept), width / 3)
        values = np.empty((len(kept), len(columns)))
        step = _CELLS_AT_ONCE // width + 1
        for at in range(0, len(kept), step):
            chunk = kept[at : at + step]
            block = self._plain_block(chunk, width)
            values[at : at + step] = (
                self._cell_by_cell(chunk, columns, width) if block is None else block[:, columns]
            )
        return values

    def _cells(self, line: int) -> int:
        return self.lines[line].count(self.separator) + 1

    def _plain_block(self, chunk: list[int], width: int) -> Floats | None:
        """The usual case, numbers and gaps alone, is a JSON array but for its brackets."""
        separator = self.separator
        trimmed = [self.lines[k].rstrip(f"{separator} \r") for k in chunk]
        block = separator.join([line + separator * (width - 1 - line.count(separator)) for line in trimmed])
        if separator != ",":
            if "," in block and "." in block:
                return None
            block = block.replace(",", ".").replace(separator, ",")
        block = f"[{block}]"
        if "N" in block or "n" in block:
            block = block.replace("NaN", "").replace("nan", "").replace("NULL", "")
        if ",," in block:
            block = block.replace(",,", f",{_GAP},").replace(",,", f",{_GAP},")
        if block[1] == "," or block[-2] == ",":
            block = block.replace("[,", f"[{_GAP},").replace(",]", f",{_GAP}]")
        try:
            cells = _decode_numbers(block)
        except msgspec.DecodeError:
            return None
        if len(cells) != len(chunk) * width:
            return None
        values = np.frombuffer(struct.pack(f"{len(cells)}d", *cells)).reshape(-1, width)
        return np.where(values == float(_GAP), np.nan, values)

    def _cell_by_cell(self, chunk: list[int], columns: Sequence[int], width: int) -> Floats:
        values = np.full((len(chunk), len(columns)), np.nan)
        for k, line in enumerate(chunk):
            for row in text.split_rows([self.lines[line]], self.separator, self.path):
                row.line = line + 1
                if len(row) > width:
                    cause = f"has {len(row)} cells, but the header describes {width}"
                    raise FileError(self.path, f"line {row.line} {cause}")
                values[k] = [self._number(row, column) for column in columns]
        return values

    def _number(self, row: Row, column: int) -> float:
        cell = row.cell(column)
        try:
            return float(cell)
        except ValueError:
            if cell.lower() in _MISSING_WORDS:
                return np.nan
        pointed = (other for other in row if "." in other and "," not in other)
        if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell) and any(map(text.parse_number, pointed)):
            cause = f'"{cell}" stands among numbers with decimal points; remove thousands separators'
            raise FileError(self.path, f"line {row.line}: {cause}")
        return text.number_in(row, column, self.path)


def key_of(row: Row) -> str:
    """What a header row is about: the `column_key` of its first cell."""
    return text.column_key(row[0])
