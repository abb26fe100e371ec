"""Which state of its files a recording was read from."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from mocaviewer.model.cuts import CutTier

if TYPE_CHECKING:
    from mocaviewer.model.recording import Recording


@dataclass(frozen=True)
class Revision:
    """The state of a source and of `annotator`'s annotation file. A part is empty where there is no file.

    Attributes
    ----------
    source_stamp
        Changes whenever the source is written.
    source_digest
        Stays the same when the source is copied or moved.
    work_digest
        Of the annotation file.
    index, source
        The cuts and the data that the source itself held, without any saved work.
    """

    annotator: str
    source_stamp: tuple[int, ...]
    source_digest: str
    work_digest: bytes
    index: CutTier = field(default=CutTier(), compare=False)
    source: "Recording | None" = field(default=None, compare=False)


def file_signature(path: Path) -> tuple[int, ...]:
    """Differs once the file has been rewritten, replaced or removed. Empty if there is none."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ino
