"""Save a recording's work in place."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from mocaviewer.errors import FileError, InputError
from mocaviewer.io.dataset import absolute
from mocaviewer.io.loading import open_recording
from mocaviewer.io.store import kept, layout, permissions, sidecar
from mocaviewer.io.store.bounds import within_bounds
from mocaviewer.io.store.conflicts import Conflict, changed_elsewhere
from mocaviewer.io.store.copies import save_copy
from mocaviewer.io.store.fingerprint import fingerprint_of
from mocaviewer.io.store.following import follow
from mocaviewer.io.store.locks import locked
from mocaviewer.io.store.revisions import annotator_of, data_of, file_digest, revision_of
from mocaviewer.io.store.sidecar import StoredWork
from mocaviewer.io.store.sources import (
    choices_beyond,
    holds_markers_of,
    is_written_by_saving,
    read_source,
    reading_of,
)
from mocaviewer.io.store.work import add_to_history, replace_work, stored_on
from mocaviewer.model import Annotation, Recording, Revision, Setup

# The revisions that this process has taken each file through. A script may save again and again from
# one loaded recording, and is in no conflict with itself.
_own_revisions: dict[tuple[Path, str], list[Revision]] = {}


def save(
    rec: Recording, path: Path | str | None = None, *, annotator: str | None = None, overwrite: bool = False
) -> None:
    """Write a recording's work, or the recording as another file. What that replaces is kept.

    Parameters
    ----------
    rec
        The recording, with its work. An interval that runs past the end is saved up to the last sample. An
        item that lies wholly outside is an error.
    path
        By default its own file: a `.mat` gets its `index` and `labels`, any other source is left alone,
        and all the work goes into the `mocaviewer-annotations` folder.

        Elsewhere, `.mat` and `.c3d` hold the recording with its cuts; `.csv`, `.tsv` (BIDS events), `.npy`
        and `.json` hold the cuts alone; and `.eaf` (ELAN) holds every tier, with links to the videos. What
        a format cannot hold is told in a warning.
    annotator
        Write only this person's annotation file. By default, the one that `rec` was loaded as.
    overwrite
        Save even if another program has saved since `rec` was loaded, which is otherwise an error.
    """
    rec = within_bounds(rec, annotator_of(rec))
    if path is not None and not is_source(rec, path):
        save_copy(rec, absolute(path))
        return
    if rec.path is None:
        raise InputError("this recording has no file yet; give a path to save it to")
    if annotator is None:
        annotator = annotator_of(rec)

    known = _own_revisions.get((rec.path, annotator), [])
    if rec.revision is None or rec.revision.annotator != annotator:
        # These files were never read, so unless this process wrote them they may hold anyone's work.
        if revision_of(rec.path, annotator) not in known[-1:]:
            known = []
    elif rec.revision not in known:
        known = [rec.revision]
    seen = next(reversed(known), None)
    try:
        saved = save_in_place(rec, annotator, seen, overwrite=overwrite)
    except Conflict as error:
        advice = "load it again, or save with overwrite=True"
        raise Conflict(rec.path, f"was changed since it was loaded; {advice}") from error
    _own_revisions[rec.path, annotator] = [replace(each, source=None) for each in (*known, saved)]


def is_source(rec: Recording, path: Path | str) -> bool:
    """Whether `path` is the recording's own file, under whatever name or link."""
    if rec.path is None:
        return False
    target = absolute(path)
    return target == rec.path or (target.exists() and rec.path.exists() and target.samefile(rec.path))


def save_in_place(rec: Recording, annotator: str, seen: Revision | None, *, overwrite: bool) -> Revision:
    """Save the work as `annotator`'s, and return the state that this leaves the files in.

    `seen` is the state that the work was made from, or None if the files were never read. If they have
    changed since, `Conflict` is raised unless `overwrite`.
    """
    source = rec.path
    assert source
    with locked(source):
        # First, so that a damaged annotation file is told as such and not as a conflict.
        stored = sidecar.read_work(layout.work_path(source, annotator), source)
        is_theirs = seen is None or changed_elsewhere(source, seen, rec)
        if seen and is_theirs and not overwrite:
            raise Conflict(source, "was changed by another program or window since it was opened")

        data, setup = data_of(rec), rec.setup
        writes_source = is_written_by_saving(source, annotator)
        if writes_source:
            is_kept = not is_theirs and _is_as_last_saved(rec, source, stored, seen)
            setup = _write_mat(rec, source, stored, is_kept=is_kept)
            data = replace(rec, revision=revision_of(source))
        elif annotator:
            setup = _differences(setup, source, data)
        work = rec.annotation, setup
        replace_work(source, annotator, work, data, is_theirs=is_theirs, wrote_source=writes_source)

        now = revision_of(source, annotator)
        if writes_source or seen is None:
            return replace(now, index=rec.index, source=data)
        # A source that has been replaced meanwhile has still not been read.
        return replace(seen, work_digest=now.work_digest)


def remember_reading(rec: Recording) -> None:
    """Store the rate, unit and up axis that a person gave, and nothing else of `rec`."""
    _save_setup(rec, "", lambda saved: saved.setup)


def save_cameras(rec: Recording, annotator: str = "") -> None:
    """Store these cameras, among any others the recording has, and how it was read. Nothing else changes."""

    def with_these(saved: Recording) -> Setup:
        cameras = {camera.path: camera for camera in (*saved.cameras, *rec.cameras)}
        return saved.with_cameras(cameras.values()).setup

    _save_setup(rec, annotator, with_these)


def _save_setup(rec: Recording, annotator: str, choose: Callable[[Recording], Setup]) -> None:
    """Store the setup that `choose` makes from the recording as it is saved, read as `rec` was."""
    source = rec.path
    assert source
    with locked(source):
        opened = open_recording(source, annotator=annotator, remembered=False, **reading_of(rec.setup))
        if opened.unreadable:
            raise opened.unreadable
        saved = replace(opened.recording, setup=choose(opened.recording))
        if not opened.index_has_moved:
            data = data_of(saved)
            annotation = saved.annotation.with_tier(opened.last_saved_index or saved.index)
            setup = saved.setup
            if annotator:
                setup = _differences(setup, source, data)
            replace_work(source, annotator, (annotation, setup), data)
            return
    # Once the annotation file is of the cropped data, the `.mat`'s old index would pass for a new one.
    save_in_place(saved, annotator, saved.revision, overwrite=False)


def _write_mat(rec: Recording, source: Path, stored: StoredWork | None, *, is_kept: bool) -> Setup:
    """`is_kept`: all that the file holds can be brought back already."""
    from mocaviewer.io.mat.writer import write_mat

    if permissions.is_read_only(source):
        raise FileError(source, "is read-only")
    if source.exists() and not is_kept:
        _keep_mat(rec, source, stored)
    return write_mat(rec, source)


def _is_as_last_saved(rec: Recording, source: Path, stored: StoredWork | None, seen: Revision | None) -> bool:
    """If so, its markers are in `originals/` and its index is in the annotation file."""
    if stored is None or seen is None or not kept.original_path(source).exists():
        return False
    same_index = seen.index.same_cuts_and_labels(stored.annotation.index)
    # A script may be about to write other markers.
    same_markers = stored.fingerprint == fingerprint_of(rec)
    return same_index and same_markers and stored.written_digest == file_digest(source)


def _keep_mat(rec: Recording, source: Path, stored: StoredWork | None) -> None:
    """Keep a `.mat` that is new here, or that another program has written, and the index in it."""
    as_read = replace(data_of(rec), setup=rec.setup)
    found = read_source(source, rec.setup).recording
    followed = follow(stored, found)
    is_saved = followed is not None and followed.annotation.index.same_cuts_and_labels(found.index)
    if found.index.cuts and not is_saved:
        annotation, setup = Annotation(), Setup(**reading_of(rec.setup))
        if followed:
            annotation, setup = followed.work
        state = stored_on(found, (annotation.with_tier(found.index), setup))
        add_to_history(replace(state, time=source.stat().st_mtime), source)

    original = kept.original_path(source)
    if original.exists() and not holds_markers_of(original, as_read):
        kept.retire_original(source)
    if not found.has_markers_of(as_read):
        kept.keep_replaced(source, source)
    elif not original.exists():
        kept.keep_original(source)
    elif not kept.is_same(source, original):
        kept.keep_replaced(source, source)


def _differences(setup: Setup, source: Path, data: Recording) -> Setup:
    """Only what a person chose differently, so that later shared choices still reach them."""
    stored = sidecar.read_work(layout.work_path(source), source)
    shared = follow(stored, data)
    if shared is None:
        return setup
    return Setup(**choices_beyond(setup, shared.setup))
