"""The copies that are kept before a recording or an annotation file is replaced, and their bounds.

| Folder | Holds |
|---|---|
| `history/NAME/` | The annotation file as each save found it |
| `replaced/` | What was not a person's own last save: another take's work, a recording written over |
| `originals/` | A `.mat` as it was before its first save |
"""

import filecmp
import re
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from mocaviewer.io.store import drafts, layout, permissions
from mocaviewer.io.store.long_paths import with_room_for_copies

NEWEST_KEPT = 50
DAYS_KEPT = 50
ANNOTATION_ROOM_BYTES = 16 * 2**20
RECORDING_ROOM_BYTES = 256 * 2**20
_ALWAYS_KEPT = 3

_DATED = re.compile(r"(?P<day>\d{8})-\d{6}-\d{6}-(?P<name>.+)", re.DOTALL)
_clock_lock = threading.Lock()
_last_microsecond = 0


def timestamp(seconds: float | None = None) -> str:
    """A time, by default now, for a file's name. In UTC, so that names sort in order in any season."""
    global _last_microsecond
    if seconds is None:
        # Windows' clock can stand still for longer than a copy takes.
        with _clock_lock:
            _last_microsecond = max(_last_microsecond + 1, time.time_ns() // 1000)
            seconds = _last_microsecond / 1e6
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y%m%d-%H%M%S-%f")


def original_path(recording: Path) -> Path:
    return layout.own_folder(recording) / layout.ORIGINALS / recording.name


def history_folder(recording: Path) -> Path:
    return layout.own_folder(with_room_for_copies(recording)) / layout.HISTORY / recording.name


def replaced_folder(recording: Path) -> Path:
    return layout.own_folder(with_room_for_copies(recording)) / layout.REPLACED


def keep_original(recording: Path) -> None:
    layout.make_own_folder(recording, layout.ORIGINALS)
    drafts.copy(recording, original_path(recording))


def retire_original(recording: Path) -> None:
    """For an original that is of other data than the recording now holds."""
    keep_replaced(original_path(recording), recording)
    drafts.delete(original_path(recording))


def keep_in_history(file: Path, recording: Path, annotator: str) -> None:
    folder = layout.make_own_folder(with_room_for_copies(recording), layout.HISTORY, recording.name)
    copy = _keep(file, folder, layout.work_path(recording, annotator).name, recording)
    # The file may come from a private place, such as the user's own folder of autosaves.
    if file.parent != layout.own_folder(recording):
        permissions.follow_folder(copy, folder)


def keep_replaced(file: Path, recording: Path) -> None:
    """Keep the recording, or one of its annotation files, under today's date and its name."""
    _keep(file, layout.make_own_folder(recording, layout.REPLACED), file.name, recording)


def copies_of(name: str, folder: Path, recording: Path) -> list[Path]:
    """The dated copies of the recording, or of one of its annotation files, newest first."""
    tail = name.removeprefix(recording.name)
    found = []
    for listed in layout.names_in(folder):
        dated = _DATED.fullmatch(listed)
        if dated and listed.endswith(tail) and layout.is_named(recording, dated["name"].removesuffix(tail)):
            found.append(folder / listed)
    return sorted(found, reverse=True)


def undated(copy: Path) -> str:
    """The name of the file that this is a copy of."""
    dated = _DATED.fullmatch(copy.name)
    if dated is None:
        return copy.name
    return dated["name"]


def is_same(file: Path, other: Path) -> bool:
    """Whether both can be read and hold the same bytes."""
    # It remembers results by size and date, which two saves in a row can share.
    filecmp.clear_cache()
    with suppress(OSError):
        return filecmp.cmp(file, other, shallow=False)
    return False


def _keep(file: Path, folder: Path, name: str, recording: Path) -> Path:
    earlier = copies_of(name, folder, recording)
    if earlier and is_same(file, earlier[0]):
        return earlier[0]
    copy = folder / f"{timestamp()}-{name}"
    drafts.copy(file, copy)
    room = RECORDING_ROOM_BYTES
    if name.endswith(".json"):
        room = ANNOTATION_ROOM_BYTES
    _thin([copy, *earlier], room)
    return copy


def _thin(newest_first: list[Path], room: int) -> None:
    """The newest stay, and before those each day's last, while there is room. The very first always stays."""
    days: set[str] = set()
    for position, copy in enumerate(newest_first[:-1]):
        day = copy.name[:8]
        is_wanted = position < NEWEST_KEPT or (day not in days and len(days) < DAYS_KEPT)
        with suppress(OSError):
            size = copy.stat().st_size
            if position < _ALWAYS_KEPT or (is_wanted and size <= room):
                room -= size
                days.add(day)
            else:
                copy.unlink()
