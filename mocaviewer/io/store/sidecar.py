"""The annotation file: one person's work on a recording, and which data it was made on.

Its fields are those of `StoredWork`, `Annotation` and `Setup`. Renaming or removing one changes the
format: raise `VERSION` and migrate in `read_work`. Version 1 has only the annotation and the setup.
"""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from mocaviewer.errors import FileError, InputError
from mocaviewer.io.store import drafts, tracks
from mocaviewer.io.store.fingerprint import Fingerprint
from mocaviewer.io.store.kept import timestamp
from mocaviewer.model import Annotation, Event, Setup

FORMAT = "mocaviewer-annotation"
VERSION = 2

Work = tuple[Annotation, Setup]

# JSON cannot hold the bytes of a file name that is not UTF-8, so private-use characters stand for them.
_STAND_INS = {0xDC00 + byte: 0xEF00 + byte for byte in range(0x80, 0x100)}
_RAW_BYTES = {stand_in: byte for byte, stand_in in _STAND_INS.items()}


class UnreadableWork(FileError):
    """An annotation file that is damaged or from a newer release. It is never overwritten."""


@dataclass(frozen=True)
class Uncropped:
    """An annotation from before the take was cropped. The recording's sample 0 is its sample `start`."""

    annotation: Annotation
    start: int


@dataclass(frozen=True)
class StoredWork:
    """What an annotation file holds.

    Attributes
    ----------
    fingerprint
        Of the data that the samples refer to; None in a file of version 1.
    uncropped
        Holds the cuts, intervals and events that lie outside that data.
    source_digest
        Of the recording's file. While it is the same, the work fits without a look at the data.
    written_digest
        Of the `.mat` as it was last written here.
    time
        When it was written, in seconds since the epoch.
    origin
        The recording's path, in an autosave that does not lie beside it.
    known_events
        The source's own events, with those of earlier crops. They tell edits from what the source gains.
    """

    annotation: Annotation
    setup: Setup
    fingerprint: Fingerprint | None = None
    uncropped: Uncropped | None = None
    source_digest: str = ""
    written_digest: str = ""
    time: float = 0.0
    origin: str = ""
    known_events: tuple[Event, ...] | None = None

    @property
    def work(self) -> Work:
        return self.annotation, self.setup


@dataclass
class _Heading:
    format: str
    version: int


def read_work(path: Path, recording: Path) -> StoredWork | None:
    """The work stored at `path` for `recording`, or None if there is no such file.

    Its samples are those of the data it was made on. `following.follow` puts them on today's.
    """
    try:
        content = drafts.patiently(path.read_bytes)
        modified = path.stat().st_mtime
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise UnreadableWork(path, f"cannot be read: {error.strerror}") from error
    stored = decode_work(content, path, recording)
    return replace(stored, time=stored.time or modified)


def readable_work(path: Path, recording: Path) -> StoredWork | None:
    """As `read_work`, but None for a damaged file too. For looking, never before replacing one."""
    try:
        return read_work(path, recording)
    except UnreadableWork:
        return None


def decode_work(content: bytes, path: Path, recording: Path) -> StoredWork:
    """`path` names the file in errors."""
    try:
        heading = msgspec.json.decode(content, type=_Heading)
        if heading.format != FORMAT:
            raise UnreadableWork(path, "is not a mocaviewer annotation file")
        if heading.version > VERSION:
            raise UnreadableWork(path, f"was saved by a newer mocaviewer (format {heading.version}); upgrade")
        stored = msgspec.json.decode(content, type=StoredWork)
    except (msgspec.DecodeError, InputError, UnicodeDecodeError, RecursionError) as error:
        raise UnreadableWork(path, f"is damaged ({error}); repair it or move it away") from error

    def absolute(stored_path: str) -> str:
        return tracks.found_track(os.path.normpath(recording.parent / stored_path), recording)

    stored = _translated(stored, _RAW_BYTES)
    return replace(stored, setup=with_paths(stored.setup, absolute))


def write_work(path: Path, stored: StoredWork, recording: Path) -> None:
    """No copy is kept of what this replaces."""
    content = encode_work(stored, recording)
    try:
        msgspec.json.decode(content, type=StoredWork)
    except msgspec.DecodeError as error:
        # A script can set anything, such as an offset of NaN. The file would keep the recording from opening.
        raise FileError(path, f"was not written, because it could not be read again ({error})") from error
    tracks.copy_tracks(stored.setup, recording)
    drafts.write_atomically(path, content)


def encode_work(stored: StoredWork, recording: Path) -> bytes:
    """With video paths relative to the recording, so that the folder can move."""

    def relative(target: str) -> str:
        if Path(target).anchor == recording.anchor:
            target = os.path.relpath(target, recording.parent)
        return Path(target).as_posix()

    stored = replace(stored, setup=with_paths(stored.setup, relative), time=stored.time or time.time())
    fields = vars(_Heading(FORMAT, VERSION)) | vars(_translated(stored, _STAND_INS))
    # Scripts put numpy scalars into tiers.
    encoder = msgspec.json.Encoder(order="deterministic", enc_hook=lambda value: value.item())
    # Field by field, or the heading would be sorted away from the top.
    encoded = msgspec.json.encode(
        {name: msgspec.Raw(encoder.encode(value)) for name, value in fields.items()}
    )
    return msgspec.json.format(encoded, indent=1) + b"\n"


def set_aside(path: Path) -> Path:
    """Rename an unreadable file so that saving can go on without destroying it."""
    aside = path.with_name(f"{path.name}.set-aside-{timestamp()}")
    drafts.move(path, aside)
    return aside


def with_paths(setup: Setup, change: Callable[[str], str]) -> Setup:
    """With the path of each video and file of keypoints put through `change`."""
    if setup.cameras is None:
        return setup
    cameras = []
    for camera in setup.cameras:
        keypoints = ""
        if camera.keypoints:
            keypoints = change(camera.keypoints)
        tracks = tuple(replace(track, path=change(track.path)) for track in camera.tracks)
        cameras.append(replace(camera, path=change(camera.path), keypoints=keypoints, tracks=tracks))
    return replace(setup, cameras=tuple(cameras))


def _translated(stored: StoredWork, table: dict[int, int]) -> StoredWork:
    """With `table` applied to all that may hold a file's name."""
    setup = with_paths(stored.setup, lambda path: path.translate(table))
    if setup.cameras:
        named = (replace(camera, name=camera.name.translate(table)) for camera in setup.cameras)
        setup = replace(setup, cameras=tuple(named))
    return replace(stored, setup=setup, origin=stored.origin.translate(table))
