"""A recording's own file, read without any saved work."""

import time
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

from mocaviewer.errors import FileError
from mocaviewer.io.formats import read_recording
from mocaviewer.io.index_array import InvalidIndex
from mocaviewer.model import Recording, Setup
from mocaviewer.model.revision import file_signature

_FURTHER_READS = 4
_PAUSE_SECONDS = 0.02


class ReadOptions(TypedDict, total=False):
    """How to read a file that lacks or misstates these. None leaves one to the file."""

    rate: float | None
    units: str | None
    up: str | None


class Source(NamedTuple):
    """With an `invalid_index`, the recording has no cuts and the error has a repair."""

    recording: Recording
    invalid_index: InvalidIndex | None = None


def reading_of(setup: Setup) -> ReadOptions:
    return ReadOptions(rate=setup.rate, units=setup.units, up=setup.up)


def choices_beyond(setup: Setup, base: Setup) -> dict[str, Any]:
    """The fields in which `setup` differs from `base`."""
    return {name: value for name, value in vars(setup).items() if value != getattr(base, name)}


def holds_own_index(path: Path) -> bool:
    """A `.mat` is the authority on its cuts; for other formats the annotation file is."""
    return path.suffix.lower() == ".mat"


def is_written_by_saving(path: Path, annotator: str) -> bool:
    return holds_own_index(path) and not annotator


def read_source(path: Path, setup: Setup) -> Source:
    """A file that someone replaces meanwhile is read again: readers open it more than once."""
    for _ in range(_FURTHER_READS):
        before = file_signature(path)
        try:
            source = _read(path, setup)
        except FileError as error:
            # Windows denies access for the moment in which a file is replaced.
            is_denied = isinstance(error.__cause__, PermissionError)
            if not is_denied and file_signature(path) == before:
                raise
            time.sleep(_PAUSE_SECONDS)
        else:
            if file_signature(path) == before:
                return source
    return _read(path, setup)


def _read(path: Path, setup: Setup) -> Source:
    try:
        return Source(read_recording(path, setup))
    except InvalidIndex as error:
        return Source(error.recording, error)


def holds_markers_of(path: Path, rec: Recording) -> bool:
    """Whether the file, read as `rec` was, gives the same markers."""
    try:
        return read_source(path, rec.setup).recording.has_markers_of(rec)
    except FileError:
        return False
