"""Which folders hold numbered images. Apart from the decoder, so that discovery need not import it."""

import os
import re
from itertools import islice
from pathlib import Path

RATE = 30
"""Frames a second, since images state none."""

_NUMBERED = re.compile(r"(?!\.)(.*?)(\d+)(\.(?:png|jpe?g|bmp|tiff?|pgm|ppm))", re.IGNORECASE)
_GLANCE = 8


def is_image_folder(folder: Path) -> bool:
    """Judged by its first few names, so that a dataset's thousands of folders are quick to tell."""
    try:
        with os.scandir(folder) as entries:
            visible = (entry.name for entry in entries if not entry.name.startswith("."))
            names = list(islice(visible, _GLANCE))
    except OSError:
        return False
    return sum(bool(_NUMBERED.fullmatch(name)) for name in names) > max(1, len(names) // 2)


def numbered_images(folder: Path) -> list[tuple[int, Path]]:
    """The longest series of images that differ only in their number, with those numbers, in order."""
    series: dict[tuple[str, str], dict[int, Path]] = {}
    for file in sorted(folder.iterdir()):
        found = _NUMBERED.fullmatch(file.name)
        if found:
            prefix, number, suffix = found.groups()
            series.setdefault((prefix, suffix), {})[int(number)] = file
    longest = max(series.values(), key=len, default={})
    return sorted(longest.items())
