"""Writes that leave either the old file or the new one, never part of either.

Nothing here keeps a copy of what it replaces: `outputs` and `saving` do that before they come here.
"""

import errno
import os
import random
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from mocaviewer.errors import FileError
from mocaviewer.io.store import layout, locks, permissions

Result = TypeVar("Result")

PATIENCE_SECONDS = 10.0
_PREFIX = ".draft-"
_LOCK = "lock"
# Made once the lock is taken. A lock file is there a moment before it is locked, and would seem abandoned.
_CLAIM = "claimed"
# A draft with no claim is from an earlier release, or its writer has only just made the folder.
_UNCLAIMED_DRAFT_SECONDS = 3600
_REMOVAL_TRIES = 20


@contextmanager
def replacing(path: Path, *, like: Path | None = None, patience: float = PATIENCE_SECONDS) -> Iterator[Path]:
    """Yield a draft path to write. It replaces `path` only if the block ends without an error.

    The draft keeps the suffix, for libraries that choose a format by it.

    Parameters
    ----------
    like
        The file whose permissions it gets. By default the one it replaces, else it follows its folder.
    patience
        Seconds to wait while another program has `path` open.
    """
    target = path.resolve()
    try:
        with private_folder(_place_for_drafts(target)) as folder:
            draft = folder / f"draft{target.suffix}"
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            model = like or target
            if model.exists():
                permissions.take_after(draft, model)
            else:
                permissions.follow_folder(draft, target.parent)
            patiently(lambda: draft.replace(target), patience)
    except OSError as error:
        raise FileError(path, f"cannot be written: {error.strerror or error}") from error


def write_atomically(path: Path, content: bytes, *, patience: float = PATIENCE_SECONDS) -> None:
    with replacing(path, patience=patience) as draft:
        draft.write_bytes(content)


def copy(source: Path, target: Path, *, like: Path | None = None) -> None:
    """The copy has its source's date, and is as private as that or as `like`."""
    with replacing(target, like=like or source) as draft:
        patiently(lambda: shutil.copyfile(source, draft))
    with suppress(OSError):
        status = source.stat()
        os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))


def move(source: Path, target: Path) -> None:
    try:
        patiently(lambda: shutil.move(source, target))
    except OSError as error:
        raise FileError(source, f"cannot be moved: {error.strerror or error}") from error


def delete(file: Path) -> None:
    try:
        patiently(file.unlink)
    except OSError as error:
        raise FileError(file, f"cannot be removed: {error.strerror or error}") from error


def patiently(act: Callable[[], Result], patience: float = PATIENCE_SECONDS) -> Result:
    """Try again while access is denied: Windows replaces no file that any program is reading."""
    deadline = time.monotonic() + patience
    while True:
        try:
            return act()
        except PermissionError as error:
            if error.errno == errno.EPERM or time.monotonic() > deadline or _is_barred(error.filename):
                raise
        # At random, so as not to fall in step with a program that reads over and over.
        time.sleep(random.uniform(0.001, 0.02))


@contextmanager
def private_folder(place: Path) -> Iterator[Path]:
    """A folder for drafts that nobody else can read. If the program is killed, a later write removes it."""
    if place.name == layout.DRAFTS:
        _sweep(place)
        _sweep_once(place.parent.parent)
    else:
        _sweep_once(place)

    folder = place / f"{_PREFIX}{secrets.token_hex(4)}"
    # Not `mkdir(0o700)`, which on Windows would keep the finished file from the folder's other users.
    folder.mkdir()
    try:
        with suppress(OSError):
            folder.chmod(folder.stat().st_mode & ~0o077)
        lock = locks.acquire(folder / _LOCK)
        try:
            (folder / _CLAIM).touch()
            yield folder
        finally:
            lock.release()
    finally:
        _remove_own(folder)


def _remove_own(folder: Path) -> None:
    """Another writer's sweep may have the lock open for a moment, and Windows removes no open file.

    Not `patiently`, which waits only while access is denied: this race fails in other ways too.
    """
    for _ in range(_REMOVAL_TRIES):
        shutil.rmtree(folder, ignore_errors=True)
        with suppress(OSError):
            if not folder.exists():
                return
        time.sleep(0.01)


def _is_barred(name: str | None) -> bool:
    """Whether it is the permissions that deny access, which no waiting changes."""
    if name is None or not Path(name).exists():
        return False
    return not os.access(name, os.R_OK)


def _place_for_drafts(target: Path) -> Path:
    """Out of a dataset's sight if it has a folder of ours, and always on the target's own drive."""
    ours = next((folder for folder in target.parents[:3] if folder.name == layout.FOLDER), None)
    place = (ours or layout.own_folder(target)) / layout.DRAFTS
    with suppress(OSError):
        permissions.make_folder(place)
        if os.access(place, os.W_OK) and place.stat().st_dev == target.parent.stat().st_dev:
            return place
    return target.parent


def _sweep(place: Path) -> None:
    """Remove the drafts of programs that were killed."""
    for draft in place.glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if draft.is_dir() and (draft / _CLAIM).exists():
                abandoned = not locks.is_held(draft / _LOCK)
            else:
                abandoned = time.time() - draft.stat().st_mtime > _UNCLAIMED_DRAFT_SECONDS
            if abandoned and draft.is_dir():
                shutil.rmtree(draft)
            elif abandoned:
                draft.unlink()


@lru_cache(maxsize=1024)
def _sweep_once(place: Path) -> None:
    """A folder that gets thousands of frames is not listed again for each."""
    _sweep(place)
