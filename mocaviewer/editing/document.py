"""An open recording: its edits, their undo, and saving them without harming anyone else's."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from mocaviewer.analysis.cleanup import cleaned
from mocaviewer.editing.history import History
from mocaviewer.errors import FileError
from mocaviewer.io.loading import Opened, open_recording
from mocaviewer.io.store import saving
from mocaviewer.io.store.autosave import Autosave, LeftBehind
from mocaviewer.io.store.restoring import with_work
from mocaviewer.io.store.revisions import revision_of
from mocaviewer.io.store.sources import ReadOptions, reading_of
from mocaviewer.model import INDEX_TIER, Camera, Cleanup, CutTier, Recording


class Document:
    """One recording being edited, alone or as `annotator`. Every edit is autosaved.

    `opened` holds what was found on opening, until a save settles it.
    """

    def __init__(self, path: Path, *, annotator: str = "", **reading: Unpack[ReadOptions]) -> None:
        self.opened = open_recording(path, annotator=annotator, **reading)
        rec = self.opened.recording
        assert rec.path and rec.revision
        self.path = rec.path
        self.annotator = annotator
        self.history = History(rec)
        self.on_autosave_failure: Callable[[FileError], None] = lambda error: None
        self._saved = rec
        self._seen = rec.revision
        self._cleaned: dict[Cleanup, Recording] = {}
        self._is_autosave_ahead = False
        self._autosave = Autosave(rec, annotator, lambda error: self.on_autosave_failure(error))

    @property
    def recording(self) -> Recording:
        return self.history.current

    @property
    def modified(self) -> bool:
        return self.recording.work != self._saved.work

    def cleaned(self) -> Recording:
        """The markers after the current clean-up. They may come with an earlier annotation."""
        cleanup = self.recording.setup.cleanup
        if cleanup == Cleanup():
            return self.recording
        if cleanup not in self._cleaned:
            self.keep_cleaned(cleanup, cleaned(self.recording))
        return self._cleaned[cleanup]

    def has_cleaned(self, cleanup: Cleanup) -> bool:
        """Whether `cleaned` would take no time with this clean-up."""
        return cleanup == Cleanup() or cleanup in self._cleaned

    def keep_cleaned(self, cleanup: Cleanup, result: Recording) -> None:
        """Only the last is kept, since each is as large as the recording."""
        self._cleaned = {cleanup: result}

    def edit(self, label: str, recording: Recording, *, gesture: Hashable = None) -> None:
        """Make `recording` the current state, as one undoable step named `label`."""
        self.history.push(label, recording, gesture)
        self._keep_edits()

    def take_found_cameras(self, cameras: tuple[Camera, ...]) -> None:
        """Use videos that have turned up since it was read. The edits and their undo stay."""
        self.history.revise(lambda rec: replace(rec, found_cameras=cameras))
        self._cleaned = {key: replace(rec, found_cameras=cameras) for key, rec in self._cleaned.items()}

    def autosave_ahead(self, recording: Recording) -> None:
        """Have a crash leave `recording`, which is no edit yet. The next edit, or closing, supersedes it."""
        if recording is not self.recording:
            self._is_autosave_ahead = True
            self._autosave.keep(recording.work)
        elif self._is_autosave_ahead:
            self._keep_edits()

    def undo(self) -> None:
        self.history.undo()
        self._keep_edits()

    def redo(self) -> None:
        self.history.redo()
        self._keep_edits()

    def restore(self, edits: LeftBehind) -> None:
        """Take over edits from before a crash. Their old file goes only once they are safe again."""
        self.edit("Restore unsaved edits", with_work(self.recording, edits.work))
        if self._autosave.flush():
            edits.discard()

    def save(self, *, overwrite: bool = False) -> None:
        """Save in place. Raises `Conflict` if the files have changed meanwhile, unless `overwrite`."""
        rec = self.recording
        if not self.path.is_file():
            raise FileError(self.path, "is no longer there")
        if self.opened.unreadable and self.opened.unreadable.path.exists():
            raise self.opened.unreadable
        self._seen = saving.save_in_place(rec, self.annotator, self._seen, overwrite=overwrite)
        self._saved = rec
        self.opened = Opened(rec)
        self._keep_edits()

    def publish(self, tier: CutTier | None = None) -> None:
        """Make a tier, by default this document's cuts, the shared index."""
        shared = open_recording(self.path, **reading_of(self.recording.setup)).recording
        if not shared.has_markers_of(self.recording):
            raise FileError(self.path, "has been replaced since it was opened; read it again first")
        published = shared.with_tier(replace(tier or self.recording.index, name=INDEX_TIER))
        saving.save_in_place(published, "", shared.revision, overwrite=False)

    def remember_reading(self, **reading: Unpack[ReadOptions]) -> bool:
        """Store the rate, unit and up axis in use, or these. False if, as in a read-only folder, it fails."""
        try:
            saving.remember_reading(self.recording.with_setup(**reading))
        except FileError:
            return False
        self._seen = replace(self._seen, work_digest=revision_of(self.path, self.annotator).work_digest)
        return True

    def is_stale(self) -> bool:
        """Whether the files have been touched since they were read or saved here."""
        return revision_of(self.path, self.annotator) != self._seen

    def edits_are_safe(self) -> bool:
        """Wait for the autosave, and say whether a crash now would lose nothing."""
        return self._autosave.flush()

    def close(self, *, discard: bool = False) -> None:
        """Unsaved edits stay on disk to be offered back, unless discarded."""
        if discard:
            self._autosave.keep(None)
        elif self._is_autosave_ahead:
            self._keep_edits()
        self._autosave.close()

    def _keep_edits(self) -> None:
        self._is_autosave_ahead = False
        if self.modified:
            self._autosave.keep(self.recording.work)
        else:
            self._autosave.keep(None)
