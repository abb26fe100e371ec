"""The panel of a recording's versions, and going back to one."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QTableView

from mocaviewer.errors import InputError
from mocaviewer.gui.core import dialogs, opening
from mocaviewer.gui.core.lazy_panel import LazyPanel
from mocaviewer.gui.core.tables import plain_table
from mocaviewer.gui.core.widgets import button, column, label, row, tooltip
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.io.store import restoring
from mocaviewer.io.store.versions import Version, original_of, versions
from mocaviewer.model import Annotation

_MARKS = "this version"
_COLUMN_GAP = 24


def show(workspace: Workspace) -> None:
    workspace.panels.show("Versions", lambda: VersionPanel(workspace))


def restore_original(workspace: Workspace) -> None:
    rec = workspace.session.recording
    original = workspace.jobs.wait("Looking for the original", lambda _: original_of(rec))
    if original is None:
        name = workspace.session.document.path.name
        raise InputError(f"{name} is its own original: mocaviewer has not written to this data.")
    go_back(workspace, original)


def go_back(workspace: Workspace, version: Version) -> None:
    """Work comes back as an edit that can be undone. A file or an orphan is put in place at once."""
    if version.annotation is None:
        _restore_file(workspace, version)
    elif restoring.is_orphan(version):
        _adopt(workspace, version)
    elif version.same_take or _wants_other_take(workspace):
        session = workspace.session
        session.edit("Go Back to a Version", restoring.with_version(session.recording, version))
        workspace.say(f"Went back to {version.contents}. Ctrl+S saves that, and Ctrl+Z undoes it.")


def _wants_other_take(workspace: Workspace) -> bool:
    question = "This version seems to have been made on another take."
    detail = "If you use it, its cuts, intervals and events keep their sample numbers. Check that they fit."
    return bool(dialogs.ask(workspace.window, question, detail, ["Use It Anyway"]))


def _restore_file(workspace: Workspace, version: Version) -> None:
    document = workspace.session.document
    question = f"Put back {document.path.name} as it was on {_when(version)}?"
    detail = "The file and its work as they are saved now are kept under File > Versions."
    if document.modified:
        detail += " Your unsaved edits will be lost."
    if dialogs.ask(workspace.window, question, detail, ["Restore"]):
        title = f"Restoring {document.path.name}"
        workspace.jobs.wait(title, lambda _: restoring.restore_file(document.path, version.path))
        opening.reopen(workspace)
        workspace.session.saved.emit(document.path)


def _adopt(workspace: Workspace, version: Version) -> None:
    document = workspace.session.document
    if document.modified:
        question = f"Take over the work saved as {version.recording.name}?"
        if not dialogs.ask(workspace.window, question, "Your unsaved edits will be lost.", ["Take It Over"]):
            return
    rec = document.recording
    workspace.jobs.wait("Taking over the work", lambda _: restoring.restore(rec, version))
    opening.reopen(workspace)
    workspace.session.saved.emit(document.path)


class VersionPanel(LazyPanel):
    """The selected version's cuts show as triangles on the plots."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.session.opened, workspace.session.saved)
        self._workspace = workspace
        self.versions: list[Version] = []
        self._model = QStandardItemModel(self)
        self._model.setHorizontalHeaderLabels(["Saved", "Holds", "Version"])
        self.table = plain_table(self._model)
        self.table.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.table.selectionModel().selectionChanged.connect(self._preview)
        self.table.doubleClicked.connect(self._go_back)
        self.summary = label(quiet=True, wrap=True)
        self.back = button("Go Back to It", self._go_back)
        footer = row(self.back, margin=6)
        footer.insertWidget(0, self.summary, 1)
        self.setLayout(column(self.table, footer, spacing=0))
        workspace.session.opened.connect(self._clear)
        workspace.session.edited.connect(self._preview)

    @property
    def selected(self) -> Version | None:
        rows = self.table.selectionModel().selectedRows()
        if not rows:
            return None
        return self.versions[rows[0].row()]

    def refresh(self) -> None:
        document = self._workspace.session.current
        if document is None:
            self._clear()
            return
        rec = document.recording
        self._workspace.jobs.run("Looking for versions", lambda _: versions(rec), self._list, key="versions")

    def hideEvent(self, event: QHideEvent) -> None:
        self.table.clearSelection()

    def _clear(self) -> None:
        self._workspace.jobs.cancel("versions")
        self._list([])

    def _list(self, found: list[Version]) -> None:
        self.table.clearSelection()
        self._model.setRowCount(0)
        self.versions = found
        for version in found:
            cells = [QStandardItem(text) for text in (_when(version), version.contents, version.description)]
            for cell in cells:
                cell.setToolTip(tooltip(f"{version.description}\n{version.path}"))
            self._model.appendRow(cells)
        for position in (0, 1):
            self.table.setColumnWidth(position, self.table.sizeHintForColumn(position) + _COLUMN_GAP)
        self._preview()

    def _preview(self) -> None:
        version = self.selected
        annotation = None
        cuts = None
        if version and version.annotation:
            annotation = version.annotation
            cuts = annotation.index.cuts
        self.back.setEnabled(version is not None)
        self._workspace.plots.set_marks(_MARKS, cuts)
        if annotation and self._workspace.session.current:
            self.summary.setText(_compared(annotation, self._workspace.session.recording.annotation))
        elif version:
            self.summary.setText("This copy would take the file's place.")
        elif self.versions:
            self.summary.setText("Choose a version to see its cuts on the plots.")
        else:
            self.summary.setText("Nothing has been saved for this recording yet.")

    def _go_back(self) -> None:
        if self.selected:
            go_back(self._workspace, self.selected)


def _when(version: Version) -> str:
    return f"{version.time.day} {version.time:%b %Y, %H:%M:%S}"


def _compared(then: Annotation, now: Annotation) -> str:
    if then == now:
        return "Its annotation is the one shown."
    cuts, present = set(then.index.cuts), set(now.index.cuts)
    if cuts == present:
        return "It has the same cuts, but other labels or tiers."
    return f"Its cuts are the triangles: {len(cuts - present):,} would come and {len(present - cuts):,} go."
