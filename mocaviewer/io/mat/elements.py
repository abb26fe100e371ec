"""The top level of a MATLAB file of version 5 to 7: a header, then an element for each variable.

scipy cannot list a file that holds an object, such as a string, and writes text in a way that Octave
cuts short at an accent. Those two things are done here.
"""

import struct
import zlib
from collections.abc import Iterator
from io import BytesIO
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from scipy.io import savemat

HEADER_BYTES = 128
SUBSYSTEM_OFFSET_AT = 116
"""Where the header points at the nameless last element, in which MATLAB keeps its objects."""

_INT8, _INT32, _UINT32, _MATRIX, _COMPRESSED, _UTF16, _UTF32 = 1, 5, 6, 14, 15, 17, 18
_CELL, _CHAR, _OBJECT = 1, 4, 17
_NUMBER_CLASSES = range(6, 16)
_COMPLEX_FLAG = 0x800
_ENOUGH_FOR_A_NAME = 1024


class Element(NamedTuple):
    """A variable, and the bytes of the file that hold it."""

    name: str
    shape: tuple[int, ...]
    is_real: bool
    is_object: bool = False
    start: int = 0
    stop: int = 0


def is_little_endian(header: bytes) -> bool:
    return header[126:128] == b"IM"


def read_elements(file: BinaryIO) -> Iterator[Element]:
    """Each variable's name and shape, without reading its values."""
    size = file.seek(0, 2)
    file.seek(0)
    order = ">"
    if is_little_endian(file.read(HEADER_BYTES)):
        order = "<"
    start = HEADER_BYTES
    while start < size:
        file.seek(start)
        kind, length = struct.unpack(f"{order}II", file.read(8))
        stop = start + 8 + length
        if kind not in (_MATRIX, _COMPRESSED) or stop > size:
            raise ValueError("a variable is cut short")
        opening = file.read(min(length, _ENOUGH_FOR_A_NAME))
        if kind == _COMPRESSED:
            opening = zlib.decompressobj().decompress(opening, _ENOUGH_FOR_A_NAME)[8:]
        parts = _parts(opening, order)
        (flags,) = struct.unpack_from(f"{order}I", next(parts))
        matlab_class = flags & 0xFF
        is_object = matlab_class == _OBJECT
        is_real = matlab_class in _NUMBER_CLASSES and not flags & _COMPLEX_FLAG
        shape: tuple[int, ...] = ()
        if not is_object:
            shape = tuple(np.frombuffer(next(parts), f"{order}i4").tolist())
        yield Element(next(parts).decode("latin-1"), shape, is_real, is_object, start, stop)
        start = stop


def _parts(data: bytes, order: str) -> Iterator[bytes]:
    """The tagged parts of a variable. One of up to four bytes shares a word with its tag."""
    at = 0
    while True:
        kind, length = struct.unpack_from(f"{order}II", data, at)
        if short_length := kind >> 16:
            yield data[at + 4 : at + 4 + short_length]
            at += 8
        else:
            yield data[at + 8 : at + 8 + length]
            at += 8 + length + -length % 8


def new_header() -> bytes:
    content = BytesIO()
    savemat(content, {})
    return content.getvalue()


def write_element(file: BinaryIO, name: str, value: Any, *, compress: bool = True) -> None:
    """Add a variable to a file whose header has been written."""
    is_cell = isinstance(value, np.ndarray) and value.dtype == object
    if is_cell and all(isinstance(entry, str) for entry in value.flat):
        entries = b"".join(map(_characters, value.ravel(order="F")))
        file.write(_matrix(_CELL, value.shape, name, entries))
    else:
        # Past the start of a file, scipy writes no header.
        savemat(file, {name: value}, do_compression=compress, long_field_names=True)


def _characters(text: str) -> bytes:
    """In UTF-16, as MATLAB does. scipy cannot read that where a letter takes two units, as emoji do."""
    kind, encoded = _UTF16, text.encode("utf-16-le")
    if len(encoded) > 2 * len(text):
        kind, encoded = _UTF32, text.encode("utf-32-le")
    return _matrix(_CHAR, (min(len(text), 1), len(text)), "", _tagged(kind, encoded))


def _matrix(matlab_class: int, shape: tuple[int, ...], name: str, values: bytes) -> bytes:
    flags = _tagged(_UINT32, struct.pack("<II", matlab_class, 0))
    dimensions = _tagged(_INT32, np.array(shape, "<i4").tobytes())
    return _tagged(_MATRIX, flags + dimensions + _tagged(_INT8, name.encode()) + values)


def _tagged(kind: int, data: bytes) -> bytes:
    return struct.pack("<II", kind, len(data)) + data + bytes(-len(data) % 8)
