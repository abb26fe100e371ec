"""What the window has open: a dataset, its documents, and what is selected in the one that is shown."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal

from mocaviewer.colours import next_colour
from mocaviewer.editing.dataset_reader import DatasetReader
from mocaviewer.editing.document import Document
from mocaviewer.editing.editor import Editor
from mocaviewer.editing.review import Rejection
from mocaviewer.errors import InputError
from mocaviewer.io.dataset import Entry
from mocaviewer.io.project import Coding
from mocaviewer.model import Annotation, Cleanup, CutTier, Recording
from mocaviewer.proposals.lead import first_shown_marker


class Session(QObject):
    """Views read from here and listen; they keep no data of their own.

    Attributes
    ----------
    root, entries
        The open folder or file, and the recordings in it.
    annotator, blind
        Whose work is edited, "" for the shared annotation; and whether nobody else's may be shown or used.
    documents
        The shown document, and every other that has unsaved edits, by path and annotator.
    editing
        The editor of the shown document, with its active tier and selection; None if none is shown.
    marker, chosen_marker
        The marker that is plotted, "" if there are none; and the one a person picked.
    chosen_signal
        The name of the signal that a person picked, to propose from; "" if there is none.
    clicked_signal
        That of the curve last clicked. It is chosen too only if the person picked its marker or row.
    vocabulary
        Colour by label, in the order of the number keys. Labels join it as they are met.
    coding
        The keys that the vocabulary gives labels, and which labels are events.
    label_keys
        The key of each label that has one.
    assigned
        The recordings that are this annotator's to do, or None if that is all of them.
    may_propose
        False where a task asks for work without proposals.
    label_rules
        What a task asks of labels, in words, or "".
    """

    dataset_changed = Signal()
    assigned_changed = Signal()
    requested = Signal(object)
    """Carries the path of a recording that is about to be read and shown."""
    withheld = Signal(object)
    """A recording is not shown while `needs_name`. Carries what shows it once that has changed."""
    opened = Signal()
    """Another document is shown, or none."""
    edited = Signal()
    changed = Signal()
    """Follows both `opened` and `edited`."""
    markers_changed = Signal()
    """`markers` or `marker` is another, also on opening."""
    marker_chosen = Signal()
    """The person has picked a marker to plot and propose from."""
    selection_changed = Signal()
    """The selection, the range or the active tier is another."""
    announced = Signal()
    """Follows anything that the editor did, whether or not it changed the document."""
    others_changed = Signal()
    vocabulary_changed = Signal()
    labelled = Signal(str)
    """Carries a label that the person has just given."""
    saved = Signal(object)
    """Carries the path of the recording whose files were written."""
    autosave_failed = Signal(Exception)
    _autosave_failed_in_thread = Signal(Exception)

    def __init__(self) -> None:
        super().__init__()
        self.root: Path | None = None
        self.entries: list[Entry] = []
        self.annotator = ""
        self.blind = False
        self.documents: dict[tuple[Path, str], Document] = {}
        self.current: Document | None = None
        self.editing: Editor | None = None
        self._rejections: dict[tuple[Path, str], list[Rejection]] = {}
        self._choices: dict[Path, tuple[str, str]] = {}
        """The chosen marker and signal of each recording that was left."""
        self._announced_recording: Recording | None = None
        self._announced_selection: object = None
        self.marker = self.chosen_marker = self.chosen_signal = self.clicked_signal = ""
        self.vocabulary: dict[str, str] = {}
        self.coding = Coding()
        self.label_keys: dict[str, str] = {}
        self.assigned: frozenset[Path] | None = None
        self.may_propose = True
        self.label_rules = ""
        self._cleanup = Cleanup()
        self._cleaned: Recording | None = None
        self._autosave_failed_in_thread.connect(self.autosave_failed, Qt.ConnectionType.QueuedConnection)

    @property
    def needs_name(self) -> bool:
        """The work is blind and has no name yet. Even the shared annotation is someone else's."""
        return self.blind and not self.annotator

    @property
    def document(self) -> Document:
        if self.current is None:
            raise InputError("open a recording first")
        return self.current

    @property
    def recording(self) -> Recording:
        """The state to edit: the source's markers, with the person's work."""
        return self.document.recording

    @property
    def markers(self) -> Recording:
        """The state to show and measure: with gaps filled and markers removed. Never pass it to `edit`."""
        rec = self.recording
        if self._cleaned is None:
            return rec
        return replace(self._cleaned, annotation=rec.annotation, setup=replace(rec.setup, cleanup=Cleanup()))

    @property
    def tier(self) -> CutTier:
        """The index, whichever tier is active."""
        if self.current is None:
            return CutTier()
        return self.current.recording.index

    @property
    def editor(self) -> Editor:
        if self.editing is None:
            raise InputError("open a recording first")
        return self.editing

    @property
    def span(self) -> tuple[int, int] | None:
        """First and last sample of the selected range, or else of the one selected interval."""
        if self.editing is None:
            return None
        interval = self.editing.selected_interval
        if self.editing.span is None and interval and interval.stop > interval.start:
            return interval.start, interval.stop
        return self.editing.span

    @property
    def unsaved(self) -> list[Document]:
        return [document for document in self.documents.values() if document.modified]

    @property
    def has_unannounced_edit(self) -> bool:
        return self.editing is not None and self.editing.recording is not self._announced_recording

    def reader(self) -> DatasetReader:
        """Reads any recording of the dataset as it stands now, for work in another thread."""
        paths = tuple(entry.path for entry in self.entries)
        edited = {key: document.recording for key, document in self.documents.items()}
        return DatasetReader(paths, self.annotator, self.blind, edited)

    def edits_are_safe(self) -> bool:
        """Wait for every document's autosave, and say whether a crash now would lose nothing."""
        safe = [document.edits_are_safe() for document in self.unsaved]
        return all(safe)

    def set_dataset(self, root: Path, entries: list[Entry]) -> None:
        self.root = root
        self.entries = entries
        self.vocabulary = {}
        self.dataset_changed.emit()

    def show(self, document: Document | None) -> None:
        """Documents with unsaved edits stay open behind the new one, with their undo."""
        if document is self.current:
            return
        if self.current:
            self._choices[self.current.path] = self.chosen_marker, self.chosen_signal
        self.current = document
        for key, other in list(self.documents.items()):
            if other is not document and not other.modified:
                self.documents.pop(key).close()
        if document:
            self.documents[document.path, document.annotator] = document
            document.on_autosave_failure = self._autosave_failed_in_thread.emit
        before = self.editing
        self.editing = None
        self._cleanup = Cleanup()
        self._cleaned = None
        self.marker = self.chosen_marker = self.chosen_signal = self.clicked_signal = ""
        if document:
            rejections = self._rejections.setdefault((document.path, document.annotator), [])
            self.chosen_marker, self.chosen_signal = self._choices.get(document.path, ("", ""))
            self.marker = self.chosen_marker
            self.editing = Editor(document, rejections)
            self.editing.start_after(before)
            self._announced_recording = document.recording
            self._follow_recording()
        for signal in (self.opened, self.markers_changed, self.changed, self.selection_changed):
            signal.emit()

    def close(self, document: Document, *, discard: bool = False) -> None:
        # Closing the shown document also closes saved ones behind it, which a caller may still have listed.
        if self.documents.pop((document.path, document.annotator), None):
            document.close(discard=discard)
        if document is self.current:
            self.show(None)

    def edit(self, label: str, recording: Recording, *, gesture: Hashable = None) -> None:
        """One undoable step named `label`. Steps in a row with the same `gesture` become one."""
        self.document.edit(label, recording, gesture=gesture)
        self.announce_edit()

    def edit_cuts(self, label: str, tier: CutTier) -> None:
        self.edit(label, self.recording.with_tier(tier))

    def announce_edit(self) -> None:
        """For changes made on the document itself, past the editor."""
        self.editor.refresh()
        self._announced_recording = None
        self.announce()

    def announce(self) -> None:
        """Tell the views what the editor has changed."""
        editor = self.editing
        if editor is None:
            return
        if self.has_unannounced_edit:
            self._announced_recording = editor.recording
            if self._follow_recording():
                self.markers_changed.emit()
            self.edited.emit()
            self.changed.emit()
        self.announced.emit()
        selection = editor, editor.active, editor.selected, editor.span
        if selection != self._announced_selection:
            self._announced_selection = selection
            self.selection_changed.emit()

    def select_span(self, first: int, last: int) -> None:
        """Select a stretch of time, and nothing in it."""
        self.editor.select()
        self.editor.span = first, last
        self.announce()

    def show_others(self, annotations: Mapping[str, Annotation]) -> None:
        """Show other people's tiers, read-only, beside the shown document's."""
        if self.editing:
            self.editing.show_others(annotations)
            self.others_changed.emit()
            self.announce()

    def choose_marker(self, name: str) -> None:
        self.chosen_marker = self.chosen_signal = name
        self.show_marker(name)
        self.marker_chosen.emit()

    def show_marker(self, name: str) -> None:
        if name != self.marker:
            self.marker = name
            self.markers_changed.emit()

    def label_colour(self, label: str) -> str:
        """A label that is new joins the vocabulary."""
        if label not in self.vocabulary:
            self.vocabulary[label] = next_colour(self.vocabulary.values())
        return self.vocabulary[label]

    def _follow_recording(self) -> bool:
        """Bring what derives from the recording up to date, and say whether the markers changed."""
        rec = self.recording
        for label in dict.fromkeys(filter(None, rec.index.labels)):
            self.label_colour(label)
        changed = rec.setup.cleanup != self._cleanup
        if changed:
            self._cleaned = self.document.cleaned()
            self._cleanup = rec.setup.cleanup
        if self.marker not in self.markers.marker_names:
            self.marker = first_shown_marker(self.markers)
            if self.chosen_signal == self.chosen_marker:
                self.chosen_signal = ""
            self.chosen_marker = ""
        return changed
