"""File names: as text that can be shown and written, and as the names that they extend."""

import re
from collections.abc import Container

SEPARATOR = r"[\s_\-.]"
"""What parts the words of a file's name."""

# Python keeps each byte of a file name that is not UTF-8 as a lone surrogate, which no encoder takes.
_LATIN_1 = {0xDC00 + byte: byte for byte in range(0x80, 0x100)}


def readable(text: str) -> str:
    """`text` with the undecodable bytes of any file name in it read as Latin-1.

    The result is for people. It no longer opens the file.
    """
    if text.isascii():
        return text
    return text.translate(_LATIN_1)


def longest_stem(name: str, stems: Container[str], separator: str = SEPARATOR) -> str | None:
    """The longest of `stems` that `name` is or extends, so `walk_2_cam1` prefers `walk_2` to `walk`."""
    ends = [match.start() for match in re.finditer(f"{separator}|$", name)]
    for end in reversed(ends):
        if name[:end] in stems:
            return name[:end]
    return None
