"""Write a recording as another file, which may take the place of another recording."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from mocaviewer.errors import FileError
from mocaviewer.io import cut_files, omissions
from mocaviewer.io.store import drafts, kept, layout, outputs, sidecar
from mocaviewer.io.store.following import follow
from mocaviewer.io.store.locks import locked
from mocaviewer.io.store.revisions import data_of, file_digest, revision_of
from mocaviewer.io.store.sidecar import Uncropped
from mocaviewer.io.store.sources import holds_own_index, read_source
from mocaviewer.io.store.work import replace_work, tie_to_data
from mocaviewer.model import Annotation, Recording, Setup

RECORDING_SUFFIXES = (".mat", ".c3d")
SUFFIXES = (*RECORDING_SUFFIXES, *cut_files.WRITTEN_SUFFIXES, ".eaf")


def save_copy(rec: Recording, path: Path, note: Callable[[str], object] = warnings.warn) -> None:
    """Write the recording, or its cuts or tiers, as the suffix says. `note` hears of what is left out."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise FileError(path, f"cannot be written in this format; use one of {', '.join(SUFFIXES)}")
    if not path.parent.is_dir():
        raise FileError(path, "its folder does not exist")

    if suffix == ".eaf":
        from mocaviewer.io.tiers.elan_writer import write_eaf

        for each in write_eaf(rec, path):
            note(each)
    elif suffix in cut_files.WRITTEN_SUFFIXES:
        cut_files.write_cuts(rec, path)
    else:
        with making_way(path):
            setup = _write_recording(rec, path, note)
            work = rec
            if suffix == ".c3d":
                # The file holds every event now, so a tier of them beside it would hold them twice.
                work = rec.with_annotation(replace(rec.annotation, event_tiers=()))
            _store_work(work, path, setup, "", only_if_needed=True)
    for each in omissions.left_out_of_copy(rec, suffix):
        note(each)


def save_as(rec: Recording, path: Path, annotator: str = "") -> None:
    """Write the recording and all its work to a new place, where editing can go on with the same videos."""
    source = rec.path
    assert source
    if not holds_own_index(path) and source.suffix.lower() != path.suffix.lower():
        raise FileError(path, "must be a .mat, or have the suffix of the recording itself")
    rec = rec.with_setup(cameras=rec.cameras or None)
    # A copy of a source that has been replaced would not be what the work was made on.
    if not holds_own_index(path) and rec.revision and rec.revision.source_digest != file_digest(source):
        raise FileError(source, "has changed since it was opened, so save your work as a .mat")

    with making_way(path):
        if holds_own_index(path):
            setup = _write_recording(rec, path)
        else:
            drafts.copy(source, path, like=path)
            setup = rec.setup
        uncropped = _uncropped(rec, annotator)
        if annotator and holds_own_index(path):
            _store_work(rec, path, setup, "", uncropped=uncropped)
        _store_work(rec, path, setup, annotator, uncropped=uncropped)


@contextmanager
def making_way(path: Path) -> Iterator[None]:
    """Around writing a recording to `path`: first keep the one that is there, and tie its work to it."""
    outputs.check_output(path, overwrite=True, as_recording=True)
    # An export into a new place leaves no folder of ours behind.
    is_taken = path.exists() or layout.own_folder(path).is_dir()
    with ExitStack() as stack:
        if is_taken:
            stack.enter_context(locked(path))
        setup = Setup()
        if shared := sidecar.read_work(layout.work_path(path), path):
            setup = shared.setup
        if path.exists():
            kept.keep_replaced(path, path)
        tie_to_data(path, lambda: read_source(path, setup).recording)
        yield


def _write_recording(rec: Recording, path: Path, note: Callable[[str], object] = warnings.warn) -> Setup:
    """Returns the setup that reads the new file right."""
    if holds_own_index(path):
        from mocaviewer.io.mat.writer import write_mat

        return write_mat(rec, path)
    from mocaviewer.io.c3d.writer import write_c3d

    return write_c3d(rec, path, note)


def _store_work(
    rec: Recording,
    path: Path,
    setup: Setup,
    annotator: str,
    *,
    only_if_needed: bool = False,
    uncropped: Uncropped | None = None,
) -> None:
    """With `only_if_needed`, no file is made for work that the new recording holds by itself."""
    annotation = _with_source_events(rec, path)
    has_other_tiers = len(annotation.tiers) > 1
    has_marks = bool(rec.index.accepted or rec.index.left_out)
    is_needed = has_other_tiers or has_marks or setup != Setup() or layout.work_path(path).exists()
    if only_if_needed and not is_needed:
        return
    data = replace(rec, path=path, revision=revision_of(path))
    replace_work(path, annotator, (annotation, setup), data, is_theirs=True, uncropped=uncropped)


def _with_source_events(rec: Recording, target: Path) -> Annotation:
    """A `.mat` has no place for the source's events, so they become a tier."""
    if holds_own_index(target) and rec.source_events:
        return rec.annotation.with_tier(rec.file_events)
    return rec.annotation


def _uncropped(rec: Recording, annotator: str) -> Uncropped | None:
    """What is saved of the work that lies outside the recording, if that can still be read."""
    assert rec.path
    stored = sidecar.readable_work(layout.work_path(rec.path, annotator), rec.path)
    followed = follow(stored, data_of(rec))
    if followed is None:
        return None
    return followed.uncropped
