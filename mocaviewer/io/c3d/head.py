"""The header and parameters of a C3D file, read without trusting any length in them.

Its records are kept as bytes, so that a copy of the file holds them as they were.
"""

import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mocaviewer.errors import FileError
from mocaviewer.model import Floats

BLOCK = 512
KEY = 0x50
INTEL, DEC, MIPS = 84, 85, 86
TEXT, BYTE, INTEGER, REAL = -1, 1, 2, 4
_NAMING_PARAMETERS = (":LABELS", ":SUBJECTS", ":CONTEXTS", "EVENT:DESCRIPTIONS")
_MAX_PARAMETER_BYTES = 2**22
MAX_HEAD_BYTES = 255 * BLOCK + _MAX_PARAMETER_BYTES
LARGEST_WORD = 2**16 - 1
LONG_LABELS = 12345
"""At `Word.LABEL_KEY`, says that the header's events have labels of four letters instead of two."""


class Word(IntEnum):
    """Where the header holds what, in 16-bit words numbered from 1 as in the C3D manual."""

    START = 1
    POINTS = 2
    ANALOG_WORDS = 3
    FIRST_FRAME = 4
    LAST_FRAME = 5
    SCALE = 7
    FRAMES_BLOCK = 9
    SUBFRAMES = 10
    RATE = 11
    LABEL_KEY = 150
    EVENT_COUNT = 151
    EVENT_TIMES = 153
    EVENT_LABELS = 199

    @property
    def offset(self) -> int:
        return 2 * (self - 1)


class Coding(NamedTuple):
    """How the processor that wrote a file lays out its numbers."""

    processor: int = INTEL

    @property
    def order(self) -> Literal["little", "big"]:
        if self.processor == MIPS:
            return "big"
        return "little"

    def dtype(self, kind: int) -> np.dtype:
        return np.dtype({BYTE: "u1", INTEGER: "i2", REAL: "f4"}[kind]).newbyteorder(self.order)

    def decode(self, data: bytes | memoryview, kind: int) -> Floats:
        values = np.frombuffer(data, self.dtype(kind), len(data) // kind)
        if kind == REAL and self.processor == DEC:
            # A DEC float is an IEEE one with its halves swapped, times four.
            return _swap_halves(values) / 4
        return values

    def encode(self, values: ArrayLike, kind: int) -> bytes:
        array = np.ravel(values).astype(self.dtype(kind))
        if kind == REAL and self.processor == DEC:
            array = _swap_halves(array * 4)
        return array.tobytes()


def _swap_halves(values: Floats) -> Floats:
    bits = values.view("<u4")
    return (bits << 16 | bits >> 16).view("<f4")


class Record(NamedTuple):
    """A group (negative `group`) or one of its parameters. `body` is all that follows the link."""

    group: int
    name: bytes
    body: bytes
    locked: bool = False

    @property
    def kind(self) -> int:
        return int.from_bytes(self.body[:1], signed=True)

    @property
    def shape(self) -> bytes:
        dimensions = _byte_at(self.body, 1)
        return self.body[2 : 2 + dimensions]

    @property
    def data(self) -> bytes:
        return self.body[2 + len(self.shape) : self._description_at]

    @property
    def size(self) -> int:
        """How long `body` should be, by its own account."""
        description_length = _byte_at(self.body, self._description_at)
        return self._description_at + 1 + description_length

    @property
    def _description_at(self) -> int:
        if self.group < 0:
            return 0
        return 2 + len(self.shape) + abs(self.kind) * math.prod(self.shape)


def _byte_at(data: bytes, position: int) -> int:
    """0 past the end, where a damaged file may point."""
    return int.from_bytes(data[position : position + 1])


@dataclass
class Head:
    """Parameters are looked up as "POINT:RATE"."""

    header: bytes
    coding: Coding
    records: list[Record] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.groups = {-r.group: decode_text(r.name).upper() for r in self.records if r.group < 0}
        self.parameters = {self.key(record): record for record in reversed(self.records) if record.group > 0}

    def key(self, record: Record) -> str:
        return f"{self.groups.get(record.group, '')}:{decode_text(record.name).upper()}"

    def word(self, word: Word) -> int:
        return int.from_bytes(self.header[word.offset : word.offset + 2], self.coding.order)

    def reals(self, first: Word, count: int = 1) -> list[float]:
        data = self.header[first.offset : first.offset + REAL * count]
        return list(self.coding.decode(data, REAL).tolist())

    def numbers(self, key: str) -> list[float]:
        """A parameter's values, with those of its continuations (SCALE2, ...). Empty if it is absent."""
        parts = (part for part in self.parts(key) if part.kind != TEXT)
        return [value for part in parts for value in self.coding.decode(part.data, part.kind).tolist()]

    def count(self, key: str) -> int | None:
        """A count, which as a 16-bit integer is unsigned."""
        values = self.numbers(key)
        if not values or not -(2**15) <= values[0] < 2**32:
            return None
        if values[0] < 0:
            return int(values[0] + 2**16)
        return int(values[0])

    def texts(self, key: str) -> list[str]:
        texts = []
        for part in self.parts(key):
            if part.kind == TEXT and len(part.shape) < 3:
                data = part.data
                width, rows = padded(part.shape, 2, 1)
                texts += [decode_text(data[k * width : (k + 1) * width]) for k in range(rows)]
        return texts

    def text(self, key: str) -> str:
        return next(iter(self.texts(key)), "")

    @property
    def is_latin_1(self) -> bool:
        """Whether some label is not UTF-8, as in files from older Windows programs."""
        labels = (record.data for key, record in self.parameters.items() if key.endswith(_NAMING_PARAMETERS))
        return not all(map(_is_utf_8, labels))

    def parts(self, key: str) -> list[Record]:
        """The parameter and its continuations."""
        parts: list[Record] = []
        while part := self.parameters.get(part_key(key, len(parts))):
            parts.append(part)
        return parts


def part_key(key: str, position: int) -> str:
    """The parts of a long list are called LABELS, LABELS2, LABELS3 and so on."""
    if position == 0:
        return key
    return f"{key}{position + 1}"


def padded(values: Sequence, length: int, filler: object) -> list:
    """Lists in a C3D file are often longer or shorter than the count they go with."""
    return [*values[:length], *[filler] * (length - len(values))]


def read_head(content: bytes, path: Path) -> Head:
    if not content:
        raise FileError(path, "is empty")
    at = (content[0] - 1) * BLOCK
    if _byte_at(content, 1) != KEY or at < BLOCK:
        raise FileError(path, "is not a C3D file")
    if len(content) < at + 4:
        raise FileError(path, "is truncated: it ends within its header")
    if content[at + 3] not in (0, INTEL, DEC, MIPS):
        raise FileError(path, f"is damaged: {content[at + 3]} is not a C3D processor type")
    coding = Coding(content[at + 3] or INTEL)
    end = (Head(content[:BLOCK], coding).word(Word.FRAMES_BLOCK) - 1) * BLOCK
    if end <= at:
        end = at + 255 * BLOCK
    section = content[at + 4 : end][:_MAX_PARAMETER_BYTES]
    return Head(content[:BLOCK], coding, _records(section, coding))


def _records(section: bytes, coding: Coding) -> list[Record]:
    """A record that makes no sense is passed over."""
    records, at = [], 0
    while at + 2 <= len(section) and section[at] and section[at + 1]:
        length, group = struct.unpack_from("bb", section, at)
        link_at = at + 2 + abs(length)
        link = int.from_bytes(section[link_at : link_at + 2], coding.order)
        body = section[link_at + 2 : link_at + (link or 2**16)]
        record = Record(group, section[at + 2 : link_at], body, length < 0)
        known = group < 0 or (record.kind in (TEXT, BYTE, INTEGER, REAL) and len(record.shape) <= 7)
        # Some writers miscount a description, which does no harm to the value before it.
        if known and body and record.size <= len(body) + 256:
            records.append(record._replace(body=body[: record.size].ljust(record.size, b"\0")))
        if not link:
            break
        at = link_at + link
    return records


def decode_text(data: bytes) -> str:
    """C3D names no encoding. Programs write UTF-8 or Latin-1, whose accents are never valid UTF-8."""
    data = data.partition(b"\0")[0].strip()
    if _is_utf_8(data):
        return data.decode("utf-8")
    return data.decode("latin-1")


def _is_utf_8(data: bytes) -> bool:
    return data.isascii() or data.decode("utf-8", "ignore").encode() == data
