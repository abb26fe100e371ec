"""Each marker's gaps, how long a gap to fill, and which markers or bodies to leave out."""

from collections import Counter
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDoubleSpinBox, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from mocaviewer.analysis.cleanup import Gap, bodies, find_gaps
from mocaviewer.editing.document import Document
from mocaviewer.gui.core.cleaning import when_cleaned
from mocaviewer.gui.core.exporting import export_shown
from mocaviewer.gui.core.widgets import STRETCH, button, column, label, row
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.inspection.showing import bring_up
from mocaviewer.gui.features.inspection.table_view import RowTable
from mocaviewer.model import Cleanup, Recording
from mocaviewer.wording import counted

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def show(workspace: Workspace) -> None:
    bring_up(workspace, "Gaps", GapPanel)


def _state(gap: Gap, rec: Recording) -> str:
    """A gap at either end is never filled, which would otherwise look like a fault."""
    if gap.start == 0:
        return "start"
    if gap.stop == rec.sample_count - 1:
        return "end"
    if gap.filled:
        return "filled"
    return ""


def _share(fraction: float) -> str:
    if fraction < 0.001:
        return "<0.1%"
    return f"{fraction:.1%}"


class _Listing(NamedTuple):
    """The gaps of the markers that stay, a table row for each, and each marker's count and missing share."""

    gaps: list[Gap]
    rows: list[tuple[str, int, float, str]]
    totals: dict[str, tuple[int, float]]


def _listing(rec: Recording) -> _Listing:
    every_gap = find_gaps(rec)
    counts = Counter(gap.marker for gap in every_gap)
    missing = Counter[str]()
    for gap in every_gap:
        missing[gap.marker] += gap.length
    totals = {name: (count, missing[name] / rec.sample_count) for name, count in counts.items()}
    gaps = [gap for gap in every_gap if gap.marker not in rec.setup.cleanup.removed_markers]
    rows = [
        (gap.marker, rec.frame_number(gap.start), gap.length / rec.rate, _state(gap, rec)) for gap in gaps
    ]
    return _Listing(gaps, rows, totals)


class GapPanel(QWidget):
    """Its choices are edits like any other: undoable, and saved beside the source, which never changes."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._session = workspace.session
        self.gaps: list[Gap] = []
        self._listed: Document | None = None
        self._cleanup: Cleanup | None = None
        self._chosen = Cleanup()
        """What the controls say. In a long recording it becomes an edit only a moment later."""
        self._items: dict[str, QTreeWidgetItem] = {}
        self.longest = QDoubleSpinBox(maximum=60, singleStep=0.05, suffix=" s")
        self.longest.setKeyboardTracking(False)
        self.longest.setSpecialValueText("none")
        self.longest.setToolTip("Gaps up to this long are filled by a cubic spline")
        self.markers = QTreeWidget()
        self.markers.setUniformRowHeights(True)
        self.markers.setIndentation(12)
        self.markers.setToolTip("Untick a false marker or an extra body to leave it out")
        self.markers.setHeaderLabels(["Keep", "Gaps", "Missing"])
        self.markers.setFrameShape(QTreeWidget.Shape.NoFrame)
        header = self.markers.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table = RowTable()
        self.summary = label(quiet=True, wrap=True)
        self._save = button("Save Table…", partial(export_shown, workspace, "gaps"))
        layout = column(row(label("Fill gaps up to"), self.longest, margin=4), spacing=2)
        layout.addWidget(self.markers, 2)
        layout.addLayout(row(self.summary, margin=4))
        layout.addWidget(self.table, 3)
        layout.addLayout(row(STRETCH, self._save, margin=4))
        self.setLayout(layout)
        self.setFocusProxy(self.longest)
        self._session.changed.connect(self._follow_recording)
        self.longest.valueChanged.connect(self._fill)
        # Queued, since a body's tick changes each of its markers in turn and makes one edit.
        self.markers.itemChanged.connect(self._remove, Qt.ConnectionType.QueuedConnection)
        self.table.chosen.connect(self._go_to)
        # Loaded ahead, so that the first gap to be filled does not hold the window.
        workspace.jobs.run("", lambda _: import_module("scipy.interpolate"))

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_recording()

    def _follow_recording(self) -> None:
        session = self._session
        if not self.isVisible():
            return
        if not session.marker:
            self._start_list(())
            self.summary.setText("Open a recording that has markers.")
            return
        rec = session.recording
        if session.current is not self._listed:
            self._start_list(rec.marker_names)
        if rec.setup.cleanup != self._cleanup:
            # Showing the panel's own choice again would take back a tick that has been changed since.
            if self._cleanup is None or rec.setup.cleanup != self._chosen:
                self._show_choices(rec.setup.cleanup)
            self._cleanup = rec.setup.cleanup
            self._workspace.jobs.run("", lambda _: _listing(rec), self._show_gaps, key="gaps")

    def _start_list(self, names: tuple[str, ...]) -> None:
        """These markers, with no gaps yet."""
        self._workspace.jobs.cancel("gaps")
        self._listed = self._session.current
        self._cleanup = None
        self.gaps = []
        with QSignalBlocker(self.markers):
            self._list_markers(names)
        self.table.show_rows((), ())
        self.summary.clear()
        self.longest.setEnabled(bool(names))
        self._save.setEnabled(bool(names))

    def _list_markers(self, names: tuple[str, ...]) -> None:
        self.markers.clear()
        self._items = {}
        groups = bodies(names)
        parents: dict[str, QTreeWidgetItem] = {}
        for subject, members in groups.items():
            body = QTreeWidgetItem(self.markers, [subject])
            body.setFlags(body.flags() | Qt.ItemFlag.ItemIsAutoTristate)
            body.setExpanded(len(groups) == 1)
            parents |= dict.fromkeys(members, body)
        for name in names:
            parent = parents.get(name) or self.markers.invisibleRootItem()
            item = self._items[name] = QTreeWidgetItem(parent, [name.rpartition(":")[2] or name])
            for place in (1, 2):
                item.setTextAlignment(place, _RIGHT)
        self.markers.setRootIsDecorated(bool(groups))

    def _show_choices(self, cleanup: Cleanup) -> None:
        self._chosen = cleanup
        with QSignalBlocker(self.longest), QSignalBlocker(self.markers):
            self.longest.setValue(cleanup.fill_gaps_up_to)
            for name, item in self._items.items():
                if name in cleanup.removed_markers:
                    item.setCheckState(0, Qt.CheckState.Unchecked)
                else:
                    item.setCheckState(0, Qt.CheckState.Checked)

    def _show_gaps(self, listing: _Listing) -> None:
        with QSignalBlocker(self.markers):
            for name, (count, share) in listing.totals.items():
                self._items[name].setText(1, f"{count:,}")
                self._items[name].setText(2, _share(share))

        self.gaps = listing.gaps
        self.table.setVisible(bool(self.gaps))
        if not self.gaps:
            self.table.show_rows((), ())
            self.summary.setText("No marker has a gap.")
            return
        self.table.show_rows(("Marker", "From", "s", ""), listing.rows)
        filled = sum(gap.filled for gap in self.gaps)
        self.summary.setText(f"{counted(len(self.gaps), 'gap')}, {filled:,} filled")

    def _fill(self, seconds: float) -> None:
        self._choose(replace(self._chosen, fill_gaps_up_to=seconds), "Fill Gaps", gesture="fill gaps")

    def _remove(self) -> None:
        if not self._session.marker:
            return
        names = [name for name, item in self._items.items() if item.checkState(0) == Qt.CheckState.Unchecked]
        before = self._chosen.removed_markers
        if set(names) == set(before):
            return
        if len(names) == len(self._items):
            self._workspace.say("At least one marker has to stay.")
            self._show_choices(self._chosen)
            return
        step = "Restore Markers"
        if len(names) > len(before):
            step = "Remove Markers"
        self._choose(replace(self._chosen, removed_markers=tuple(names)), step)

    def _choose(self, cleanup: Cleanup, step: str, gesture: str | None = None) -> None:
        self._chosen = cleanup

        def edit() -> None:
            self._session.edit(step, self._session.recording.with_setup(cleanup=cleanup), gesture=gesture)

        def take_back() -> None:
            if self._session.marker:
                self._show_choices(self._session.recording.setup.cleanup)

        when_cleaned(self._workspace, cleanup, edit, take_back)

    def _go_to(self, number: int) -> None:
        gap = self.gaps[number]
        self._session.show_marker(gap.marker)
        self._workspace.playback.stop_at(gap.start)
