"""The list of a dataset's recordings, with what has been done to each."""

from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from mocaviewer.gui.core.opening import show_recording
from mocaviewer.gui.core.widgets import column, hint, tooltip
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.browser.row import ROW, Counts, Row, RowPainter
from mocaviewer.io.moca import in_words
from mocaviewer.io.store.autosave import autosave_files
from mocaviewer.io.summary import Summary, summarise
from mocaviewer.progress import Progress


class Browser(QWidget):
    """Only the rows in sight are looked up on disk, so a folder of any size opens at once."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._session = workspace.session
        self._items: dict[Path, QTreeWidgetItem] = {}
        self._rows: dict[Path, Row] = {}
        self._looked_up: set[Path] = set()
        self._marked_unsaved: set[Path] = set()
        self.filter = QLineEdit(placeholderText="Filter (Ctrl+F)", clearButtonEnabled=True)
        self.tree = QTreeWidget()
        self.tree.setIndentation(10)
        self.tree.setHeaderHidden(True)
        self.tree.setFrameShape(QTreeWidget.Shape.NoFrame)
        self.tree.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.tree.setItemDelegate(RowPainter(self.tree, self._rows))
        self._hint = hint("Open a folder to list its recordings here.")
        self.setLayout(column(self.filter, self.tree, self._hint, margin=2, spacing=2))
        self._soon = QTimer(self, singleShot=True, interval=30)
        self._soon.timeout.connect(self._look_up_rows_in_sight)
        self.filter.textChanged.connect(self._apply_filter)
        for watched in (self.filter, self.tree.viewport()):
            watched.installEventFilter(self)
        for signal in (self.tree.itemClicked, self.tree.itemActivated):
            signal.connect(self._open_item)
        self._session.dataset_changed.connect(self._list)
        self._session.assigned_changed.connect(self._apply_filter)
        self._session.requested.connect(self.point_at)
        self._session.opened.connect(self._follow)
        self._session.changed.connect(self._show_documents)
        self._session.saved.connect(self.refresh)
        workspace.activated.connect(self.refresh)
        self._list()

    @property
    def busy(self) -> bool:
        return self._soon.isActive()

    def row(self, path: Path) -> Row:
        return self._rows[path]

    def neighbour(self, steps: int) -> Path | None:
        """The recording that many rows from the current one, among those that pass the filter."""
        here = self.tree.currentItem()
        paths = [path for path, item in self._items.items() if not item.isHidden() or item is here]
        position = 0
        if here and here.data(0, ROW) in paths:
            position = paths.index(here.data(0, ROW)) + steps
        if not 0 <= position < len(paths):
            return None
        return paths[position]

    def point_at(self, path: Path) -> None:
        if path in self._items:
            self.tree.setCurrentItem(self._items[path])

    def refresh(self, path: Path | None = None) -> None:
        """Look one recording up again, or all."""
        if path:
            self._looked_up.discard(path)
        else:
            self._looked_up.clear()
        self._show_documents()
        self._soon.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint and watched is not self.filter:
            if self._due():
                self._soon.start()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and watched is self.filter:
            return self._filter_key(event.key())
        return False

    def _filter_key(self, key: int) -> bool:
        """Up and Down go through the recordings that pass the filter, and Enter opens one."""
        steps = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(key))
        if steps:
            path = self.neighbour(steps)
            if path:
                self.point_at(path)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            here = self.tree.currentItem()
            passing = [item for item in self._items.values() if not item.isHidden()]
            if here and here in passing:
                self._open_item(here)
            elif passing:
                self._open_item(passing[0])
        else:
            return False
        return True

    def _list(self) -> None:
        self.tree.clear()
        for known in (self._items, self._rows, self._looked_up, self._marked_unsaved):
            known.clear()
        groups: dict[str, QTreeWidgetItem] = {"": self.tree.invisibleRootItem()}
        for entry in self._session.entries:
            if entry.group not in groups:
                groups[entry.group] = QTreeWidgetItem(self.tree, [entry.group])
                groups[entry.group].setFlags(Qt.ItemFlag.ItemIsEnabled)
            item = self._items[entry.path] = QTreeWidgetItem(groups[entry.group], [entry.path.name])
            item.setData(0, ROW, entry.path)
            action = entry.action
            words = in_words(action)
            if words == action:
                words = entry.path.suffix[1:].upper()
            self._rows[entry.path] = Row(entry.name, words)
        self.tree.setRootIsDecorated(len(groups) > 1)
        self.tree.expandAll()
        self.filter.clear()
        self._apply_filter()
        self.filter.setVisible(bool(self._items))
        self.tree.setVisible(bool(self._items))
        self._hint.setVisible(not self._items)

    def _apply_filter(self) -> None:
        words = self.filter.text().casefold().split()
        assigned = self._session.assigned
        for entry in self._session.entries:
            if entry.path not in self._items:
                return  # A new dataset is about to be listed.
            known = f"{entry.group} {entry.path.name} {self._rows[entry.path].words}".casefold()
            is_theirs = assigned is None or entry.path in assigned
            self._items[entry.path].setHidden(not (is_theirs and all(word in known for word in words)))
        in_use = {item.parent() for item in self._items.values() if not item.isHidden()}
        for group in {item.parent() for item in self._items.values()}:
            if group is not None:
                group.setHidden(group not in in_use)

    def _open_item(self, item: QTreeWidgetItem) -> None:
        path = item.data(0, ROW)
        if path:
            self._workspace.panels.focus_plots()
            show_recording(self._workspace, path)

    def _follow(self) -> None:
        if self._session.current:
            self.point_at(self._session.current.path)
        self.refresh()

    def _show_documents(self) -> None:
        """Mark the rows that have unsaved edits, and unmark those that no longer do."""
        unsaved = {}
        for document in self._session.unsaved:
            if document.annotator == self._session.annotator and document.path in self._rows:
                rec = document.recording
                unsaved[document.path] = Counts(rec.index.instance_count, len(rec.events))
        for path in self._marked_unsaved.union(unsaved):
            if self._rows[path].unsaved != unsaved.get(path):
                self._rows[path].unsaved = unsaved.get(path)
                self._repaint(path)
        self._marked_unsaved = set(unsaved)

    def _due(self) -> list[Path]:
        """The recordings in sight that have not been looked up."""
        paths = []
        item = self.tree.itemAt(QPoint(20, 0))
        while item and self.tree.visualItemRect(item).top() < self.tree.height():
            path = item.data(0, ROW)
            if path and path not in self._looked_up:
                paths.append(path)
            item = self.tree.itemBelow(item)
        return paths

    def _look_up_rows_in_sight(self) -> None:
        if self._session.needs_name:
            return  # Even a count of instances is someone's work.
        annotator = self._session.annotator
        paths = self._due()
        self._looked_up.update(paths)

        def look_up(progress: Progress) -> list[tuple[Summary, bool]]:
            return [(summarise(path, annotator), bool(autosave_files(path, annotator))) for path in paths]

        def show(results: list[tuple[Summary, bool]]) -> None:
            for path, (summary, autosaved) in zip(paths, results, strict=True):
                if path in self._rows:
                    is_open = (path, annotator) in self._session.documents
                    self._rows[path].summary = summary
                    self._rows[path].left_behind = autosaved and not is_open
                    self._repaint(path)

        if paths:
            self._workspace.jobs.run("", look_up, show)

    def _repaint(self, path: Path) -> None:
        self._items[path].setToolTip(0, tooltip(f"{path.name}\n{self._rows[path].in_full}"))
        self.tree.viewport().update(self.tree.visualItemRect(self._items[path]))


def focus_filter(workspace: Workspace) -> None:
    workspace.panels.docks["Recordings"].show()
    field = workspace.part(Browser).filter
    field.setFocus()
    field.selectAll()


def step(workspace: Workspace, steps: int) -> None:
    path = workspace.part(Browser).neighbour(steps)
    if path is not None:
        show_recording(workspace, path)
