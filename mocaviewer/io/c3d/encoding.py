"""Change the parameters of a C3D head, and turn it back into bytes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from mocaviewer.errors import InputError
from mocaviewer.io.c3d.head import BLOCK, BYTE, INTEGER, KEY, TEXT, Head, Record, Word, decode_text, part_key

MAX_ENTRIES = 255
"""The most that a list in a parameter can hold, and the longest text: both are counted in a byte."""
_MAX_RECORD_BYTES = 2**15 - 3
_PARAMETERS_BLOCK = 2


class TooLarge(InputError):
    """Something that a C3D head has no room for."""


def with_numbers(head: Head, key: str, values: ArrayLike, kind: int) -> Head:
    """Set a number, a list, or a table whose rows are entries. Long lists go on in KEY2, KEY3..."""
    array = np.asarray(values)
    if not array.ndim:
        return _with(head, key, kind, (), head.coding.encode(array, kind))
    head = _without_continuations(head, key)
    for name, part in _in_parts(key, len(array)):
        head = _with(head, name, kind, array[part].shape[::-1], head.coding.encode(array[part], kind))
    return head


def with_texts(head: Head, key: str, texts: str | Sequence[str]) -> Head:
    if isinstance(texts, str):
        return _with(head, key, TEXT, (len(texts.encode()),), texts.encode())
    encoded = [text.encode() for text in texts]
    if not all(map(bytes.isascii, encoded)) and head.is_latin_1:
        encoded = [_in_latin_1(text) for text in texts]
    head = _without_continuations(head, key)
    for name, part in _in_parts(key, len(texts)):
        entries = encoded[part]
        width = max([1, *map(len, entries)])
        head = _with(head, name, TEXT, (width, len(entries)), b"".join(e.ljust(width) for e in entries))
    return head


def with_words(head: Head, first: Word, values: ArrayLike, kind: int = INTEGER) -> Head:
    """Overwrite the header from a word on."""
    data = head.coding.encode(values, kind)
    header = head.header[: first.offset] + data + head.header[first.offset + len(data) :]
    return replace(head, header=header)


def encode(head: Head, frames_block: int = 0) -> bytes:
    """All that precedes the frames. `frames_block`, from 1, is where the head says they are now."""
    head = with_numbers(head, "POINT:DATA_START", frames_block, INTEGER)
    blocks = len(_section(head)) // BLOCK + 1
    if blocks > MAX_ENTRIES:
        raise TooLarge("the names and labels are more than a C3D file has room for")
    new_frames_block = _PARAMETERS_BLOCK + blocks
    # Rotations and the like lie behind the frames and move with them.
    for key, record in head.parameters.items():
        if key.endswith(":DATA_START") and record.kind == INTEGER and (old := head.count(key)) is not None:
            head = with_numbers(head, key, old + new_frames_block - frames_block, INTEGER)
    head = with_words(head, Word.START, [_PARAMETERS_BLOCK, KEY], BYTE)
    head = with_words(head, Word.FRAMES_BLOCK, new_frames_block)
    section = bytes([1, KEY, blocks, head.coding.processor]) + _section(head)[4:]
    return head.header + section.ljust(blocks * BLOCK, b"\0")


def _in_latin_1(text: str) -> bytes:
    """As the file's other names are, so that they keep their bytes; in UTF-8 if it has other letters."""
    encoded = text.encode("latin-1", "replace")
    if decode_text(encoded) == text.strip():
        return encoded
    return text.encode()


def _without_continuations(head: Head, key: str) -> Head:
    stale = head.parts(key)[1:]
    if not stale:
        return head
    return replace(head, records=[record for record in head.records if record not in stale])


def _in_parts(key: str, length: int) -> list[tuple[str, slice]]:
    starts = range(0, max(length, 1), MAX_ENTRIES)
    return [(part_key(key, k), slice(at, at + MAX_ENTRIES)) for k, at in enumerate(starts)]


def _with(head: Head, key: str, kind: int, shape: Sequence[int], data: bytes) -> Head:
    group_name, name = key.split(":")
    if max(shape, default=0) > MAX_ENTRIES or len(data) + 12 > _MAX_RECORD_BYTES:
        raise TooLarge(f"the {group_name.lower()} {name.lower()} are too long for a C3D file; shorten them")
    records = [record for record in head.records if record.group < 0 or head.key(record) != key]
    group = next((number for number, each in head.groups.items() if each == group_name), None)
    if group is None:
        group = min(set(range(1, 128)) - {abs(record.group) for record in records}, default=None)
        if group is None:
            raise TooLarge("the file has no room for another group of parameters")
        records.append(Record(-group, group_name.encode(), b"\0"))
    body = bytes([kind % 256, len(shape), *shape]) + data + b"\0"
    return replace(head, records=[*records, Record(group, name.encode(), body)])


def _section(head: Head) -> bytes:
    """The records, between room for the section's own four bytes and the empty name that ends them."""
    parts = [bytes(4)]
    for record in head.records:
        length = len(record.name)
        if record.locked:
            length = -length
        link = head.coding.encode(len(record.body) + 2, INTEGER)
        parts += [bytes([length % 256, record.group % 256]), record.name, link, record.body]
    return b"".join([*parts, bytes(2)])
