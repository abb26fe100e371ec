"""A text file of any size as numbered lines, which stay on disk until they are asked for."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import BinaryIO, Self

import numpy as np

from mocaviewer.errors import FileError
from mocaviewer.io import text
from mocaviewer.io.text import Row

MAX_TEXT_BYTES = 2**30
MAX_LINES = 20_000_000
MAX_LINE_LENGTH = 2_000_000
BLANKS = " "
"""As a separator: any run of spaces and tabs."""
_SCAN_BYTES = 2**18
_PEEK_BYTES = 2**17


@dataclass
class Sheet:
    """Lines are given by their position from 0, so `row.line` is the position of the line after `row`.

    Attributes
    ----------
    offsets : (lines + 1,)
        Where each line starts in the file, and where the last one ends. 32 bits hold `MAX_TEXT_BYTES`.
    initials : (lines,)
        The first byte of each line.
    notes
        What reading the numbers has brought up.
    """

    path: Path
    offsets: np.ndarray
    initials: np.ndarray
    separator: str = ","
    notes: list[str] = field(default_factory=list)
    _heads: dict[tuple[int, str], list[Row]] = field(default_factory=dict)

    @classmethod
    def open(cls, path: Path, *, peek: bool = False) -> Self:
        """Find the lines and the separator, within the limits. With `peek`, only the first lines."""
        limit = None
        if not peek:
            limit = MAX_TEXT_BYTES
        with text.open_bytes(path, limit) as file:
            sheet = cls(path, *_find_lines(file, path, peek))
        if len(sheet) and np.diff(sheet.offsets).max() > MAX_LINE_LENGTH:
            raise FileError(path, f"has a line of over {MAX_LINE_LENGTH:,} characters, the limit")
        # Ten lines, and more if they are short: a wide table shows its separator at once.
        sample = max(int(np.searchsorted(sheet.offsets[:200], 2**15)), 10)
        sheet.separator = text.separator_of(sheet.lines(0, sample))
        return sheet

    def __len__(self) -> int:
        return len(self.initials)

    def content(self, start: int, stop: int) -> bytes:
        """These lines as the file has them."""
        first, last = self.offsets[[min(start, len(self)), min(stop, len(self))]]
        with text.open_bytes(self.path) as file:
            file.seek(first)
            return file.read(max(last - first, 0))

    def lines(self, start: int = 0, stop: int | None = None) -> Iterator[str]:
        """Without their line breaks. A stray byte spoils a name at worst."""
        if stop is None or stop > len(self):
            stop = len(self)
        count = 8
        while start < stop:
            end = min(start + count, stop)
            content = self.content(start, end)
            bounds = (self.offsets[start : end + 1] - self.offsets[start]).tolist()
            for k in range(end - start):
                yield content[bounds[k] : bounds[k + 1]].decode("utf-8", "replace").rstrip("\r\n")
            start, count = end, min(2 * count, 512)

    def rows(self, start: int = 0, stop: int | None = None) -> Iterator[Row]:
        """The lines that hold anything, as cells."""
        lines = self.lines(start, stop)
        if self.separator == BLANKS:
            lines = (" ".join(line.split()) for line in lines)
        for row in text.split_rows(lines, self.separator, self.path):
            row.line += start
            yield row

    def head(self, start: int = 0) -> list[Row]:
        """The first rows. Long rows of samples are slow to split, so it stops after a few of them."""
        if (start, self.separator) not in self._heads:
            rows, samples = [], 0
            for row in islice(self.rows(start), 200):
                rows.append(row)
                if len(row) > 12 and all(map(is_sample_cell, row[:2] + row[-3:])) and row[0]:
                    samples += 1
                if samples == 3 or (len(rows) >= 40 and is_sample_cell(row[0]) and row[0]):
                    break
            self._heads[start, self.separator] = rows
        return self._heads[start, self.separator]

    def widest(self, start: int) -> int:
        """The most cells in the first and the longest lines from `start` on, but for empty last ones."""
        if start >= len(self):
            return 0
        longest = start + int(np.diff(self.offsets[start:]).argmax())
        rows = [*islice(self.rows(start), 1), *self.rows(longest, longest + 1)]
        return max(map(len, rows), default=0)


def _find_lines(file: BinaryIO, path: Path, peek: bool) -> tuple[np.ndarray, np.ndarray]:
    beginning = file.read(_PEEK_BYTES)
    if b"\0" in beginning[:4096]:
        raise FileError(path, text.NOT_UTF8)
    line_break = ord("\n")
    if b"\r" in beginning and b"\n" not in beginning:
        line_break = ord("\r")
    position = 0
    if beginning.startswith(codecs.BOM_UTF8):
        position = len(codecs.BOM_UTF8)
    file.seek(position)

    offsets, initials, count = [], [], 0
    # Each piece is scanned behind the last byte of the one before, which may end a line.
    piece_bytes = _SCAN_BYTES
    if peek:
        piece_bytes = _PEEK_BYTES
    buffer = np.full(1 + piece_bytes, line_break, np.uint8)
    while size := file.readinto(buffer[1:]):  # type: ignore[attr-defined]
        starts = np.flatnonzero(buffer[:size] == line_break)
        offsets.append((starts + position).astype(np.int32))
        initials.append(buffer[starts + 1])
        buffer[0] = buffer[size]
        position += size
        count += len(starts)
        if count > MAX_LINES:
            raise FileError(path, f"has over {MAX_LINES:,} lines, the limit; split it")
        if peek:
            break
    offsets.append(np.array([position], np.int32))
    return np.concatenate(offsets), np.concatenate([*initials, np.empty(0, np.uint8)])


def is_sample_cell(cell: str) -> bool:
    """Whether a cell holds a number or stands for a missing one."""
    return cell.lower() in text.MISSING_WORDS or text.parse_number(cell) is not None


def key_of(row: Row) -> str:
    """What a header row is about: the `column_key` of its first cell."""
    return text.column_key(row[0])
