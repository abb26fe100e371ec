"""Go back to a version. What that replaces is kept, like all else."""

from dataclasses import replace
from pathlib import Path

from mocaviewer.errors import FileError, InputError
from mocaviewer.io.loading import load, open_recording
from mocaviewer.io.store import drafts, kept, layout, orphans, sidecar
from mocaviewer.io.store.copies import making_way
from mocaviewer.io.store.following import follow
from mocaviewer.io.store.locks import locked
from mocaviewer.io.store.revisions import data_of
from mocaviewer.io.store.saving import save
from mocaviewer.io.store.sidecar import StoredWork, Work
from mocaviewer.io.store.sources import holds_own_index, read_source, reading_of
from mocaviewer.io.store.versions import Version
from mocaviewer.io.store.work import replace_work
from mocaviewer.model import Recording


def restore(rec: Recording, version: Version) -> Recording:
    """Make a version the saved state of a recording.

    Parameters
    ----------
    rec
        The recording that `versions` was asked about.
    version
        Work is saved as the recording's, and work that was made on another take keeps its sample numbers.
        A copy of the file takes the file's place. The work of a recording that has been renamed or moved
        is taken over for all its annotators.

    Returns
    -------
    Recording
        The recording as it is now saved.
    """
    if rec.path is None or rec.revision is None:
        raise InputError("only a recording that was loaded from a file has versions")
    annotator = rec.revision.annotator
    if version.annotation is None:
        restore_file(rec.path, version.path)
        return load(rec.path, annotator=annotator)

    if is_orphan(version):
        _adopt(rec, version)
        rec = open_recording(rec.path, annotator=annotator, **reading_of(rec.setup)).recording
    restored = with_version(rec, version)
    if not is_orphan(version) or restored.work != rec.work:
        save(restored)
    return load(restored.path or version.recording, annotator=annotator, **reading_of(rec.setup))


def with_version(rec: Recording, version: Version) -> Recording:
    """`rec` with the version's work, unsaved."""
    assert version.annotation and version.setup
    return with_work(rec, (version.annotation, version.setup))


def with_work(rec: Recording, work: Work) -> Recording:
    """`rec` with stored work. How it was read stays, since its markers were converted that way."""
    annotation, setup = work
    return replace(rec, annotation=annotation, setup=replace(setup, **reading_of(rec.setup)))


def is_orphan(version: Version) -> bool:
    return version.kind == "renamed" and not version.recording.exists()


def _adopt(rec: Recording, version: Version) -> None:
    """Take over all that was stored for the recording that `version` was saved for."""
    assert rec.path
    with locked(rec.path):
        orphans.adopt(version.recording, data_of(rec))


def restore_file(recording: Path, copy: Path) -> None:
    """Put a kept copy in the recording's place, with everyone's last work on its take."""
    with drafts.private_folder(layout.make_own_folder(recording, layout.DRAFTS)) as folder:
        # Keeping the present file may thin the copies out.
        wanted = folder / recording.name
        drafts.copy(copy, wanted)
        with making_way(recording):
            drafts.copy(wanted, recording, like=recording)
            for annotator in ("", *layout.annotators(recording)):
                _bring_back_work(recording, annotator)


def _bring_back_work(recording: Path, annotator: str) -> None:
    current = layout.work_path(recording, annotator)
    replaced = kept.copies_of(current.name, kept.replaced_folder(recording), recording)
    for path in (current, *replaced):
        try:
            stored = sidecar.read_work(path, recording)
            if stored and _store_if_of_this_take(stored, recording, annotator, is_current=path == current):
                return
        except FileError:
            continue


def _store_if_of_this_take(stored: StoredWork, recording: Path, annotator: str, is_current: bool) -> bool:
    data = read_source(recording, stored.setup).recording
    followed = follow(stored, data)
    if followed is None:
        return False
    annotation = followed.annotation
    # Otherwise the restored index would look like another program's change.
    if holds_own_index(recording) and not annotator and not annotation.index.same_cuts_and_labels(data.index):
        annotation = annotation.with_tier(data.index)
    elif is_current:
        return True
    replace_work(recording, annotator, (annotation, followed.setup), data, uncropped=followed.uncropped)
    return True
