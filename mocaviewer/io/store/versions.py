"""All that has been kept of a recording and of one person's work on it, in one list."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal

from mocaviewer.errors import InputError
from mocaviewer.io.store import autosave, kept, layout, orphans, sidecar
from mocaviewer.io.store.alignment import Alignment
from mocaviewer.io.store.following import Followed, follow, placed
from mocaviewer.io.store.revisions import annotator_of, data_of, file_digest
from mocaviewer.io.store.sidecar import StoredWork
from mocaviewer.io.store.sources import holds_markers_of
from mocaviewer.model import Annotation, Recording, Setup
from mocaviewer.model.tiers import contents, filled_tiers

VersionKind = Literal["current", "earlier", "unsaved", "renamed", "original", "file"]


@dataclass(frozen=True)
class Version:
    """A state of the work, or a copy of the recording's file, that can be gone back to.

    Attributes
    ----------
    kind
        "current" is the work as it is saved, "earlier" what a save replaced, and "unsaved" an autosave.
        "renamed" was saved under another recording's name. "original" is a `.mat` before its first save,
        and "file" a recording that was written over.
    time
        When it was saved.
    path
        Where it is kept.
    recording
        The recording that it was saved for.
    annotation, setup
        The work, on the recording's samples as they are today. None for a copy of a file.
    same_take
        Whether the work was made on this take. If not, its sample numbers are as they were.
    """

    kind: VersionKind
    time: datetime
    path: Path
    recording: Path
    annotation: Annotation | None = field(default=None, repr=False)
    setup: Setup | None = field(default=None, repr=False)
    same_take: bool = True

    @property
    def description(self) -> str:
        """Such as "Saved earlier, on another take"."""
        text = {
            "current": "Saved last",
            "earlier": "Saved earlier",
            "unsaved": "Never saved",
            "renamed": f"Saved as {self.recording.parent.name}/{self.recording.name}",
            "original": "The file before its first save",
            "file": "An earlier file of this name",
        }[self.kind]
        if self.same_take:
            return text
        return f"{text}, on another take"

    @property
    def contents(self) -> str:
        """Such as "18 cuts, 3 intervals"."""
        if self.annotation is None:
            return "the whole recording"
        return contents(self.annotation)

    @property
    def holds_work(self) -> bool:
        """Whether it has any cuts, intervals, events or cameras."""
        if self.annotation is None or self.setup is None:
            return False
        return bool(filled_tiers(self.annotation) or self.setup.cameras)

    @property
    def offer(self) -> str:
        """Says that there is work on this take which is not applied."""
        where = "here"
        if self.kind == "renamed":
            where = f"as {self.recording.parent.name}/{self.recording.name}"
        return f"This take was annotated {where} ({self.contents}, {self.time:%d %b %Y})."

    @property
    def invitation(self) -> str:
        """`offer`, and how to take it up."""
        return f"{self.offer} File > Versions or `mocaviewer versions` brings that back."


def versions(rec: Recording) -> list[Version]:
    """What has been kept of a recording and of its work, newest first. Nothing is written.

    Parameters
    ----------
    rec
        A loaded recording. If it was loaded with an `annotator`, that person's work is listed.

    Returns
    -------
    list of Version
        Pass one to `restore` to go back to it.
    """
    if rec.path is None:
        raise InputError("this recording has no file, so nothing has been kept of it")
    annotator = annotator_of(rec)
    found = list(
        _own_versions(rec, [kept.history_folder(rec.path), kept.replaced_folder(rec.path)], thorough=True)
    )
    candidates = orphans.orphans_in(orphans.folders_near(rec.path))
    if not any(version.same_take and version.holds_work for version in found):
        candidates += _of_renumbered_takes(rec)
    found += _under_other_names(rec, candidates, thorough=True)
    for path, stored in autosave.abandoned(rec.path, annotator):
        version = _version("unsaved", path, stored, rec, thorough=True)
        if version.same_take or not stored.origin:
            found.append(version)
    # The file is everyone's, and may hold cuts that someone who works blind is not to see.
    if not annotator:
        found += _files(rec)
    return sorted(found, key=lambda version: version.time, reverse=True)


def offered_version(rec: Recording, folders: Iterable[Path], *, renumbered: bool = False) -> Version | None:
    """For a recording without saved work: the newest work on its take, in `folders` or replaced here.

    It is quick enough for every opening, unless the work of all other recordings is tried as `renumbered`.
    """
    recording = rec.path
    assert recording
    candidates = orphans.orphans_in(folders)
    if renumbered:
        candidates += _of_renumbered_takes(rec)
    found = list(_under_other_names(rec, candidates, thorough=False))
    if _holds_other_take(rec):
        found += _own_versions(rec, [kept.replaced_folder(recording)], thorough=False)
    wanted = (version for version in found if version.same_take and version.holds_work)
    return max(wanted, key=lambda version: version.time, default=None)


def original_of(rec: Recording) -> Version | None:
    """The `.mat` before its first save, unless it has been replaced by other data since."""
    assert rec.path
    original = kept.original_path(rec.path)
    if not original.is_file():
        return None
    stored = sidecar.readable_work(layout.work_path(rec.path), rec.path)
    as_last_written = stored is not None and stored.written_digest == file_digest(rec.path)
    if as_last_written or holds_markers_of(original, rec):
        return _file("original", original, rec.path)
    return None


def _own_versions(rec: Recording, folders: list[Path], *, thorough: bool) -> Iterator[Version]:
    recording = rec.path
    assert recording
    current = layout.work_path(recording, annotator_of(rec))
    if stored := sidecar.readable_work(current, recording):
        yield _version("current", current, stored, rec, thorough=thorough)
    for folder in folders:
        for path in kept.copies_of(current.name, folder, recording):
            if stored := sidecar.readable_work(path, recording):
                yield _version("earlier", path, stored, rec, thorough=thorough)


def _under_other_names(
    rec: Recording, candidates: list[orphans.Orphan], *, thorough: bool
) -> Iterator[Version]:
    data = data_of(rec)
    for candidate in candidates:
        if candidate.annotator != annotator_of(rec):
            continue
        # A folder may hold thousands of other takes' files, but few orphans.
        followed = candidate.on(data, thorough=thorough and not candidate.recording.exists())
        stored = candidate.read()
        if stored and followed:
            time = datetime.fromtimestamp(stored.time)
            yield Version("renamed", time, candidate.path, candidate.recording, *followed.work)


def _holds_other_take(rec: Recording) -> bool:
    """Whether the annotation file under the recording's name is of another take."""
    assert rec.path
    own = sidecar.readable_work(layout.work_path(rec.path, annotator_of(rec)), rec.path)
    return own is not None and follow(own, data_of(rec)) is None


def _of_renumbered_takes(rec: Recording) -> list[orphans.Orphan]:
    """When takes are numbered anew, each one's work is under a name that now holds another."""
    recording = rec.path
    assert recording
    folder = layout.own_folder(recording)
    found = []
    for file in (*folder.glob("*.json"), *kept.replaced_folder(recording).glob("*.json")):
        name, annotator = layout.owner_of(kept.undated(file).removesuffix(".json"))
        candidate = orphans.Orphan(file, recording.with_name(name), annotator)
        is_listed_already = file.parent == folder and not candidate.recording.exists()
        if not is_listed_already and not layout.is_named(recording, name):
            found.append(candidate)
    return found


def _files(rec: Recording) -> list[Version]:
    recording = rec.path
    assert recording
    copies = kept.copies_of(recording.name, kept.replaced_folder(recording), recording)
    found = [_file("file", copy, recording) for copy in copies]
    original = kept.original_path(recording)
    if original.is_file():
        found.append(original_of(rec) or _file("file", original, recording))
    return found


def _file(kind: VersionKind, copy: Path, recording: Path) -> Version:
    return Version(kind, datetime.fromtimestamp(copy.stat().st_mtime), copy, recording)


def _version(kind: VersionKind, path: Path, stored: StoredWork, rec: Recording, *, thorough: bool) -> Version:
    assert rec.path
    data = data_of(rec)
    followed = follow(stored, data, thorough=thorough)
    work: Followed = followed or placed(stored, Alignment(), data)
    time = datetime.fromtimestamp(stored.time)
    return Version(kind, time, path, rec.path, *work.work, same_take=followed is not None)
