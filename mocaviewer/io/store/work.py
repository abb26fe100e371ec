"""Replace an annotation file, keeping what it held. The caller holds the recording's lock."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from mocaviewer.errors import FileError
from mocaviewer.io.store import drafts, kept, layout, sidecar
from mocaviewer.io.store.file_events import known_events
from mocaviewer.io.store.fingerprint import fingerprint_of
from mocaviewer.io.store.following import follow
from mocaviewer.io.store.sidecar import StoredWork, Uncropped, Work
from mocaviewer.model import Recording


def stored_on(data: Recording, work: Work, *, with_pictures: bool = True) -> StoredWork:
    """`work` with what says that it was made on `data`."""
    digest = ""
    if data.revision:
        digest = data.revision.source_digest
    fingerprint = fingerprint_of(data, with_pictures=with_pictures)
    return StoredWork(*work, fingerprint, source_digest=digest, known_events=data.source_events)


def replace_work(
    recording: Path,
    annotator: str,
    work: Work,
    data: Recording,
    *,
    is_theirs: bool = False,
    wrote_source: bool = False,
    uncropped: Uncropped | None = None,
) -> None:
    """Store work that was made on `data`.

    Parameters
    ----------
    is_theirs
        Whether what the file holds is not what this work was made from.
    wrote_source
        Whether the `.mat` has just been written.
    uncropped
        What lies outside `data`. By default, what the file holds of that stays in it.
    """
    path = layout.work_path(recording, annotator)
    # This raises rather than let a damaged or newer file be replaced.
    old = sidecar.read_work(path, recording)
    followed = follow(old, data)
    new = replace(stored_on(data, work), uncropped=uncropped)
    if old and followed:
        new = replace(new, uncropped=uncropped or followed.uncropped, written_digest=old.written_digest)
        known = known_events(old, followed.alignment)
        outside = (event for event in known if not 0 <= event.sample < data.sample_count)
        new = replace(new, known_events=(*data.source_events, *outside))
    if wrote_source:
        new = replace(new, written_digest=new.source_digest)

    if old and (old.work, old.fingerprint) != (new.work, new.fingerprint):
        if is_theirs or followed is None:
            kept.keep_replaced(path, recording)
        else:
            kept.keep_in_history(path, recording, annotator)
    layout.make_own_folder(recording)
    sidecar.write_work(path, new, recording)


def add_to_history(stored: StoredWork, recording: Path) -> None:
    """Keep a state that no annotation file ever held, such as an index that was set in MATLAB."""
    try:
        with drafts.private_folder(layout.make_own_folder(recording, layout.DRAFTS)) as folder:
            draft = folder / "work.json"
            sidecar.write_work(draft, stored, recording)
            kept.keep_in_history(draft, recording, annotator="")
    except OSError as error:
        raise FileError(layout.own_folder(recording), f"cannot be written to: {error.strerror}") from error


def tie_to_data(recording: Path, read: Callable[[], Recording]) -> None:
    """Give the files of version 1 a fingerprint, before their recording is replaced.

    Without one they would pass for work on the new data. `read` gives the data that is about to go.
    """
    for annotator in ("", *layout.annotators(recording)):
        path = layout.work_path(recording, annotator)
        old = sidecar.read_work(path, recording)
        if old is None or old.fingerprint:
            continue
        try:
            data = read()
            followed = follow(old, data)
        except FileError:
            followed = None
        if followed:
            tied = replace(old, annotation=followed.annotation, fingerprint=fingerprint_of(data))
            sidecar.write_work(path, tied, recording)
        else:
            kept.keep_replaced(path, recording)
            drafts.delete(path)
