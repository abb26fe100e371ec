"""File names that are distinct and valid on Linux, macOS and Windows."""

import os
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f]|^[. ]+|[. ]+$')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)
_MAX_BYTES = 60


def safe_name(text: str) -> str:
    """`text` as one part of a path. If it has to change it gains a checksum, so two labels never merge."""
    text = unicodedata.normalize("NFC", text)
    safe = _FORBIDDEN.sub("_", text)
    safe = safe.encode(errors="replace")[:_MAX_BYTES].decode(errors="ignore")
    if _DEVICE.match(safe):
        safe = f"_{safe}"
    if safe and safe == text:
        return safe
    checksum = zlib.crc32(text.encode(errors="replace"))
    return f"{safe}-{checksum:08x}"


def numbered_if_alike(names: Sequence[str]) -> list[str]:
    """Names that differ at most in letter case gain their place in the list, from 1."""
    numbers = [str(number) for number in range(1, len(names) + 1)]
    return _told_apart(names, numbers)


def places(paths: Sequence[Path]) -> list[Path]:
    """Folder and name within an export: `training/dish_tr`, or `Gait_c3d` beside `Gait_trc`."""
    shared = os.path.commonpath([path.parent for path in paths])
    names = [str(path.relative_to(shared).with_suffix("")) for path in paths]
    names = _told_apart(names, [path.suffix[1:] for path in paths])
    return [Path(name) for name in numbered_if_alike(names)]


def _told_apart(names: Sequence[str], endings: Sequence[str]) -> list[str]:
    """Each name that another has too, in any letter case, gains its ending."""
    counts = Counter(name.casefold() for name in names)
    distinct = []
    for name, ending in zip(names, endings, strict=True):
        if counts[name.casefold()] > 1:
            name = f"{name}_{ending}"
        distinct.append(name)
    return distinct
