"""Windows refuses a path of 260 characters, unless it has a prefix or an administrator lifts the limit."""

import os
import sys
from pathlib import Path

_LIMIT = 260
_UNLIMITED = "\\\\?\\"
# What a kept copy adds besides the recording's name: our folders, a date and an annotator.
_ADDED_BY_A_COPY = 110


def with_room_for_copies(recording: Path) -> Path:
    """The recording's path, spelled so that the far longer paths of its kept copies can be used.

    A copy in its history holds its name twice, which passes the limit in many a OneDrive folder.
    """
    if sys.platform != "win32":
        return recording
    whole = os.path.abspath(recording)  # noqa: PTH100  (it also removes "..", which the prefix forbids)
    longest = len(whole) + len(recording.name) + _ADDED_BY_A_COPY
    if longest < _LIMIT or whole.startswith(_UNLIMITED):
        return recording
    is_on_network = whole.startswith("\\\\")
    if is_on_network:
        return Path(_UNLIMITED + "UNC" + whole[1:])
    return Path(_UNLIMITED + whole)
