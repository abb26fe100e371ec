"""Who may read and write what the product makes. On Windows, files inherit that by themselves.

What is created follows its folder, and what is replaced or copied keeps what it had.
"""

import os
import shutil
import stat
import sys
from contextlib import suppress
from pathlib import Path

_WRITTEN_BY_OTHERS = stat.S_IWGRP | stat.S_IWOTH
_WITHOUT_EXECUTING = 0o666
_MADE_UNDER_USUAL_UMASK = 0o755


def make_folder(folder: Path, *, parents: bool = False) -> None:
    """Create a folder like the one it is in, unless it exists."""
    if parents and not folder.parent.exists():
        make_folder(folder.parent, parents=True)
    try:
        folder.mkdir()
    except FileExistsError:
        # Made by a release that went by the umask, and so shut the rest of the group out.
        was_left_closed = folder.stat().st_mode & 0o777 == _MADE_UNDER_USUAL_UMASK
        if not (was_left_closed and _is_shared(folder.parent.stat())):
            return
    follow_folder(folder, folder.parent)


def follow_folder(new: Path, folder: Path) -> None:
    """Open a new file or folder to all who share `folder`, and to nobody else."""
    if sys.platform == "win32":
        return
    # Drives without permissions refuse, and so does a file that is someone else's.
    with suppress(OSError):
        around, status = folder.stat(), new.stat()
        if not _is_shared(around):
            new.chmod(stat.S_IMODE(status.st_mode) & around.st_mode)
            return
        with suppress(OSError):
            os.chown(new, -1, around.st_gid)
        mode = stat.S_IMODE(around.st_mode)
        if not stat.S_ISDIR(status.st_mode):
            mode &= _WITHOUT_EXECUTING
        new.chmod(mode)


def take_after(new: Path, old: Path) -> None:
    """Give `new` the mode, access list and group of `old`, and its owner where that is allowed."""
    if sys.platform == "win32":
        return
    before = old.stat()
    for owner in (before.st_uid, -1):
        with suppress(OSError):
            os.chown(new, owner, before.st_gid)
            break
    with suppress(OSError):
        shutil.copystat(old, new)
        os.utime(new)
        if new.stat().st_gid != before.st_gid:
            # What was meant for the old group must not go to another.
            as_for_others = (before.st_mode & stat.S_IRWXO) << 3
            new.chmod(stat.S_IMODE(before.st_mode) & ~stat.S_IRWXG | as_for_others)


def is_read_only(file: Path) -> bool:
    """Renaming over a file needs no right to write to it, so this has to be asked."""
    return file.exists() and not (os.access(file, os.W_OK) and file.stat().st_mode & stat.S_IWUSR)


def _is_shared(folder: os.stat_result) -> bool:
    """A sticky folder, such as /tmp, is open to many who share nothing; a lab's has its group set too."""
    is_public = folder.st_mode & stat.S_ISVTX and not folder.st_mode & stat.S_ISGID
    return bool(folder.st_mode & _WRITTEN_BY_OTHERS) and not is_public
