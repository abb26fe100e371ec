"""The state of a recording's files, by which a change made elsewhere is noticed."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mocaviewer.io.store import drafts, layout
from mocaviewer.model import Recording, Revision
from mocaviewer.model.revision import file_signature

_DIGESTED_BYTES = 2**14


def revision_of(recording: Path, annotator: str = "") -> Revision:
    """The recording's files as they are now."""
    work_digest = b""
    with suppress(OSError):
        content = drafts.patiently(layout.work_path(recording, annotator).read_bytes)
        work_digest = hashlib.sha256(content).digest()
    return Revision(annotator, file_signature(recording), file_digest(recording), work_digest)


def file_digest(path: Path) -> str:
    """Of a file's size, start, middle and end, since all of a video would take minutes. "" if unreadable."""
    try:
        size = path.stat().st_size
        digest = hashlib.sha256(str(size).encode())
        with path.open("rb") as file:
            for start in (0, size // 2, max(0, size - _DIGESTED_BYTES)):
                file.seek(start)
                digest.update(file.read(_DIGESTED_BYTES))
    except OSError:
        return ""
    return digest.hexdigest()[:32]


def annotator_of(rec: Recording) -> str:
    """The person that a recording was loaded as; "" for the shared annotation."""
    if rec.revision is None:
        return ""
    return rec.revision.annotator


def data_of(rec: Recording) -> Recording:
    """The data that the samples of `rec`'s annotation refer to.

    That is its source as it was read, also where a script has since filled or moved the markers. Only a
    script that has cropped or resampled them has made other data.
    """
    if rec.revision is None or rec.revision.source is None:
        return rec
    source = rec.revision.source
    if (source.sample_count, source.first_frame) != (rec.sample_count, rec.first_frame):
        return rec
    return replace(source, revision=rec.revision)
