"""Unsaved edits, kept on disk as they are made and offered back after a crash.

Each open document has a file of its own and holds a lock on it. The system frees the lock when
the process ends, so a file whose lock is free was left behind.
"""

import hashlib
import secrets
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from mocaviewer.errors import FileError
from mocaviewer.io.store import kept, layout, locks, sidecar
from mocaviewer.io.store.following import follow
from mocaviewer.io.store.revisions import annotator_of, data_of
from mocaviewer.io.store.sidecar import StoredWork, Work
from mocaviewer.io.store.sources import is_written_by_saving
from mocaviewer.io.store.work import stored_on
from mocaviewer.locations import user_folder
from mocaviewer.model import Annotation, Recording, Setup

if TYPE_CHECKING:
    from filelock import BaseFileLock

# Seconds between writes during a drag: well inside the one second that a crash may cost.
_PAUSE = 0.2


@dataclass(frozen=True)
class LeftBehind:
    """Edits that were never saved, on the recording's samples as they are today.

    Attributes
    ----------
    paths
        Its file, then any older one of the same sitting: a folder that was renamed takes one with it.
    time, saved_time
        When the last edit was made, and when the recording's work was last saved, in seconds since the epoch.
    """

    recording: Path
    annotator: str
    paths: tuple[Path, ...]
    time: float
    saved_time: float
    work: Work

    @property
    def is_older_than_saved(self) -> bool:
        return self.time < self.saved_time

    def discard(self) -> None:
        """Offer it no more. It joins the earlier versions, where the folder can be written."""
        with suppress(FileError):
            kept.keep_in_history(self.paths[0], self.recording, self.annotator)
        for path in self.paths:
            _delete(path)


def left_behind(rec: Recording) -> list[LeftBehind]:
    """The autosaves of this take, by whoever it was loaded as, that no running program owns. Newest first."""
    assert rec.path
    annotator = annotator_of(rec)
    saved_time = _last_saved(rec.path, annotator)
    by_sitting: dict[str, LeftBehind] = {}
    for path, stored in sorted(abandoned(rec.path, annotator), key=lambda found: -found[1].time):
        sitting = path.stem.rpartition("#")[2]
        if newer := by_sitting.get(sitting):
            by_sitting[sitting] = replace(newer, paths=(*newer.paths, path))
        elif followed := follow(stored, data_of(rec)):
            work = followed.work
            by_sitting[sitting] = LeftBehind(rec.path, annotator, (path,), stored.time, saved_time, work)
    return list(by_sitting.values())


def abandoned(recording: Path, annotator: str) -> Iterator[tuple[Path, StoredWork]]:
    """The autosaves under this name, of whatever take, and those whose own recording is gone."""
    named = autosave_files(recording, annotator)
    elsewhere = (file for file in _spare_root().glob("*/*.json") if owner_of(file)[1] == annotator)
    for file in dict.fromkeys([*named, *elsewhere]):
        if locks.is_held(lock_path(file)):
            continue
        stored = sidecar.readable_work(file, recording)
        if stored and (file in named or (stored.origin and not Path(stored.origin).exists())):
            yield file, stored


def autosave_files(recording: Path, annotator: str = "") -> list[Path]:
    """Those under the recording's name, whether in use or left behind."""
    found = []
    for folder in (layout.own_folder(recording) / layout.AUTOSAVE, _spare_folder(recording)):
        for file in folder.glob("*#*.json"):
            name, person = owner_of(file)
            if person == annotator and layout.is_named(recording, name):
                found.append(file)
    return found


def owner_of(autosave: Path) -> tuple[str, str]:
    """The recording's name and the annotator."""
    return layout.owner_of(autosave.stem.rpartition("#")[0])


def lock_path(autosave: Path) -> Path:
    return autosave.with_suffix(".lock")


class Autosave:
    """Writes the newest edits off the caller's thread: beside the recording, else in the user's folder.

    `on_failure` is called from that thread when neither place can be written.
    """

    def __init__(self, rec: Recording, annotator: str, on_failure: Callable[[FileError], None]) -> None:
        assert rec.path
        self._recording = rec.path
        self._data = data_of(rec)
        self._on_failure = on_failure
        self._name = f"{layout.work_path(rec.path, annotator).stem}#{secrets.token_hex(4)}.json"
        self._writer = ThreadPoolExecutor(1, "autosave")
        self._hurry = threading.Event()
        self._locks: dict[Path, BaseFileLock] = {}
        self._newest: Work | None = None
        self._written: Work | None = None

    def keep(self, work: Work | None) -> None:
        """Have this on disk soon. None means that there is nothing unsaved."""
        self._newest = work
        self._writer.submit(self._catch_up)

    def flush(self) -> bool:
        """Wait for the writer. Returns whether the newest edits are on disk."""
        self._hurry.set()
        self._writer.submit(self._catch_up).result()
        self._hurry.clear()
        return self._written is self._newest

    def close(self) -> None:
        """Whatever is unsaved stays on disk, to be offered back."""
        self._hurry.set()
        self._writer.shutdown()
        self._catch_up()
        for lock in self._locks.values():
            lock.release()

    @cached_property
    def _blank(self) -> StoredWork:
        # Decoding a video's pictures could take longer than the second that a crash may cost.
        return stored_on(self._data, (Annotation(), Setup()), with_pictures=False)

    def _catch_up(self) -> None:
        work = self._newest
        if work is self._written:
            return
        current = None
        try:
            if work:
                current = self._write(work)
        except FileError as error:
            self._on_failure(error)
        else:
            self._written = work
            for path in set(self._locks) - {current}:
                with suppress(OSError):
                    path.unlink(missing_ok=True)
                    self._locks.pop(path).release()
                    _delete(path)
        self._hurry.wait(_PAUSE)

    def _write(self, work: Work) -> Path:
        stored = replace(self._blank, annotation=work[0], setup=work[1])
        try:
            return self._write_in(layout.make_own_folder(self._recording, layout.AUTOSAVE), stored)
        except FileError:
            return self._write_in(
                _spare_folder(self._recording), replace(stored, origin=str(self._recording))
            )

    def _write_in(self, folder: Path, stored: StoredWork) -> Path:
        path = folder / self._name
        try:
            if path not in self._locks:
                folder.mkdir(parents=True, exist_ok=True)
                self._locks[path] = locks.acquire(lock_path(path))
        except OSError as error:
            raise FileError(folder, f"cannot be written to: {error.strerror}") from error
        sidecar.write_work(path, stored, self._recording)
        return path


def _last_saved(recording: Path, annotator: str) -> float:
    times = [0.0]
    if stored := sidecar.readable_work(layout.work_path(recording, annotator), recording):
        times.append(stored.time)
    if is_written_by_saving(recording, annotator):
        with suppress(OSError):
            times.append(recording.stat().st_mtime)
    return max(times)


def _delete(autosave: Path) -> None:
    for file in (autosave, lock_path(autosave)):
        with suppress(OSError):
            file.unlink()


def _spare_root() -> Path:
    return user_folder("data") / layout.AUTOSAVE


def _spare_folder(recording: Path) -> Path:
    return _spare_root() / hashlib.sha256(bytes(recording.parent)).hexdigest()[:16]
