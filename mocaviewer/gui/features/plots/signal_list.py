"""The Signals panel: a searchable list of all that can be plotted."""

import re

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from mocaviewer.errors import InputError
from mocaviewer.gui.core.widgets import button, column, label, row, tooltip
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.plots.choice import RowChoice
from mocaviewer.model.tiers import folded
from mocaviewer.signals.deriving import components_of
from mocaviewer.signals.entry import SignalEntry
from mocaviewer.signals.names import find_signal, listed_signals
from mocaviewer.wording import capitalised

_MOST_MATCHES = 300
_HINT = "Tick a signal to plot it. Ctrl+click selects several."


def available_signals(workspace: Workspace) -> list[SignalEntry]:
    """The derived signals that are plotted, then all of the recording's own with their components."""
    if workspace.session.current is None:
        return []
    listed = {entry.name: entry for entry in listed_signals(workspace.session.markers)}
    derived: dict[str, SignalEntry] = {}
    for entry in workspace.part(RowChoice).signals.values():
        if entry.inputs and entry.inputs[0].components > 1 and entry.inputs[0].name not in listed:
            derived.setdefault(entry.inputs[0].name, entry.inputs[0])
        if entry.name not in listed:
            derived.setdefault(entry.name, entry)
    return [*derived.values(), *listed.values()]


def _parts_named(name: str, words: list[str]) -> int:
    """How many of the words are a whole part of the name, between its dots, colons or underscores."""
    parts = re.split(r"[\W_]+", folded(name))
    return sum(word in parts for word in words)


class SignalList(QWidget):
    """A signal is ticked while it is plotted."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._choice = workspace.part(RowChoice)
        self._signals: list[SignalEntry] = []
        self._items: dict[QTreeWidgetItem, SignalEntry] = {}

        self.search = QLineEdit(placeholderText="Search by parts of a name", clearButtonEnabled=True)
        self.search.installEventFilter(self)
        self.tree = QTreeWidget()
        self.tree.setColumnCount(2)
        self.tree.setHeaderHidden(True)
        self.tree.setUniformRowHeights(True)
        self.tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.tree.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        header = self.tree.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(1, self.fontMetrics().horizontalAdvance("mm/s²") + 10)
        self.status = label(_HINT, quiet=True, wrap=True)
        self.together = button("In One Row", lambda: self._choice.add(self.selected(), together=True))
        self.together.setToolTip("Plot the selected signals in one row, such as the left and the right heel.")
        derive = button("Derive…", workspace.commands["derive_signal"].trigger)
        derive.setToolTip("Plot a speed, an acceleration, a distance, an angle or a filtered signal.")
        self.setLayout(column(self.search, self.tree, self.status, row(self.together, derive), margin=4))

        self.search.textChanged.connect(self._fill)
        self.search.returnPressed.connect(self._plot_selected)
        self.tree.itemChanged.connect(self._follow_tick, Qt.ConnectionType.QueuedConnection)
        self.tree.itemSelectionChanged.connect(self._follow_selection)
        self._choice.changed.connect(self._refresh)

    def selected(self) -> list[SignalEntry]:
        """In the order in which they were selected."""
        return [self._items[item] for item in self.tree.selectedItems()]

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Up and Down go through the matches while the search keeps the other keys."""
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.tree.keyPressEvent(event)
            return True
        return False

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        before = [entry.name for entry in self._signals]
        self._signals = available_signals(self._workspace)
        self.setEnabled(bool(self._signals))
        if before == [entry.name for entry in self._signals]:
            self._tick()
        else:
            self._fill()

    def _fill(self) -> None:
        """Components fold away under their signal, but the matches of a search are a flat list."""
        self.tree.clear()
        self._items = {}
        self.status.setText(_HINT)
        searching = bool(self.search.text().strip())
        entries = self._signals
        if searching:
            entries = self._matches(self.search.text())
        parents: dict[str, QTreeWidgetItem] = {}
        for entry in entries:
            item = QTreeWidgetItem([entry.name, entry.unit])
            item.setToolTip(0, tooltip(f"{entry.name}\n{entry.kind}, {entry.rate:g} Hz"))
            if not searching and len(entry.inputs) == 1 and entry.inputs[0].name in parents:
                parents[entry.inputs[0].name].addChild(item)
            else:
                self.tree.addTopLevelItem(item)
                parents[entry.name] = item
            self._items[item] = entry
        self.tree.setRootIsDecorated(len(parents) < len(entries))
        self._tick()
        if searching and self._items:
            self.tree.setCurrentItem(next(iter(self._items)))
        self._follow_selection()

    def _matches(self, text: str) -> list[SignalEntry]:
        """The signal of that name, which may be a derived one, then those that hold all of its words."""
        words = folded(text).split()
        matches = [entry for entry in self._signals if all(word in folded(entry.name) for word in words)]
        # "gyr y" means gyr.y, although every component of gyr holds a y.
        matches.sort(key=lambda entry: -_parts_named(entry.name, words))
        try:
            named = find_signal(self._workspace.session.markers, text)
        except InputError as error:
            if not matches:
                self.status.setText(capitalised(str(error)))
        else:
            matches = [named, *(entry for entry in matches if entry.name != named.name)]
        if len(matches) > _MOST_MATCHES:
            self.status.setText(f"These are the first {_MOST_MATCHES} of {len(matches)} matches.")
        return matches[:_MOST_MATCHES]

    def _tick(self) -> None:
        plotted = self._choice.names
        with QSignalBlocker(self.tree):
            for item, entry in self._items.items():
                parts = [part.name in plotted for part in components_of(entry)]
                state = Qt.CheckState.Unchecked
                if all(parts):
                    state = Qt.CheckState.Checked
                elif any(parts):
                    state = Qt.CheckState.PartiallyChecked
                item.setCheckState(0, state)

    def _follow_tick(self, item: QTreeWidgetItem) -> None:
        if item not in self._items:
            return
        if item.checkState(0) == Qt.CheckState.Unchecked:
            self._choice.remove(self._items[item])
        else:
            self._choice.add([self._items[item]])

    def _follow_selection(self) -> None:
        self.together.setEnabled(sum(entry.components for entry in self.selected()) > 1)

    def _plot_selected(self) -> None:
        """Enter plots the match, and hands the keys back to the playhead."""
        if self.selected():
            self._choice.add(self.selected())
            self._workspace.panels.focus_plots()
