"""Remember what was learnt from a folder's names, so that its thousands of recordings list it once."""

import os
import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

# FAT keeps times to two seconds, so a folder this fresh may change again and keep its time.
_SETTLED_SECONDS = 3


def per_folder(digest: Callable[[Path, list[str]], T]) -> Callable[[Path], T]:
    """Turn a function of a folder and its names into one of the folder, run again when that changes."""

    def read(folder: Path) -> T:
        try:
            names = os.listdir(folder)  # noqa: PTH208  (a Path for each name costs ten times the listing)
        except OSError:
            names = []
        return digest(folder, names)

    @lru_cache(maxsize=256)
    def remembered(folder: Path, *state: int) -> T:
        return read(folder)

    def current(folder: Path) -> T:
        try:
            status = folder.stat()
        except OSError:
            return digest(folder, [])
        if time.time() - status.st_mtime < _SETTLED_SECONDS:
            return read(folder)
        return remembered(folder, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)

    return current
