"""Suspect cuts and labels, in this recording or the whole folder. Nothing is changed from here."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QCheckBox, QListWidget

from mocaviewer.errors import MocaviewerError
from mocaviewer.gui.core.lazy_panel import LazyPanel
from mocaviewer.gui.core.opening import go_to
from mocaviewer.gui.core.widgets import column, hint
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.model import Recording
from mocaviewer.progress import Progress
from mocaviewer.proposals import check
from mocaviewer.wording import capitalised

_FOLDER_JOB = "check folder"


class _Line(NamedTuple):
    """Where to go, and what is wrong there."""

    path: Path
    sample: int
    message: str


_LinesByFile = dict[Path, list[_Line]]


def _lines_of(path: Path, rec: Recording) -> list[_Line]:
    return [_Line(path, finding.sample, finding.message) for finding in check(rec)]


class Findings(LazyPanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.session.changed)
        self._workspace = workspace
        self._found: _LinesByFile = {}
        self._listed: list[_Line] = []

        self.whole_folder = QCheckBox("The whole folder")
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setSpacing(3)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._hint = hint()
        layout = column(self.whole_folder, margin=4, spacing=4)
        layout.addWidget(self.list, 1)
        layout.addWidget(self._hint, 1)
        self.setLayout(layout)

        self.whole_folder.toggled.connect(self._check_folder)
        workspace.session.dataset_changed.connect(lambda: self.whole_folder.setChecked(False))
        self.list.clicked.connect(self._go_to)
        self.list.activated.connect(self._go_to)

    def refresh(self) -> None:
        session = self._workspace.session
        if session.current is None:
            self._take({})
            return
        path = session.current.path
        rec = session.markers
        self._workspace.jobs.run("", lambda _: {path: _lines_of(path, rec)}, self._take, key="check")

    def _check_folder(self, is_wanted: bool) -> None:
        reader = self._workspace.session.reader()
        paths = reader.paths

        def check_all(progress: Progress) -> _LinesByFile:
            found = {}
            for done, path in enumerate(paths):
                progress(done / len(paths))
                try:
                    found[path] = _lines_of(path, reader.read(path))
                except MocaviewerError as error:
                    found[path] = [_Line(path, 0, getattr(error, "cause", str(error)))]
            return found

        self._found.clear()
        self._workspace.jobs.cancel(_FOLDER_JOB)
        if is_wanted:
            self._workspace.jobs.run("Checking the folder", check_all, self._take, key=_FOLDER_JOB)
        self.refresh()

    def _take(self, found: _LinesByFile) -> None:
        if not self.whole_folder.isChecked():
            self._found.clear()
        self._found.update(found)
        places = {entry.path: place for place, entry in enumerate(self._workspace.session.entries)}
        self._listed = []
        for path in sorted(self._found, key=lambda path: places.get(path, 0)):
            self._listed += self._found[path]

        # An unchanged list keeps its selection and its scrolling.
        texts = [self._text_of(line) for line in self._listed]
        if texts != [self.list.item(row).text() for row in range(self.list.count())]:
            self.list.clear()
            self.list.addItems(texts)
        self.list.setVisible(bool(texts))
        self._hint.setVisible(not texts)
        if self._has_something_to_check():
            self._hint.setText("Nothing looks wrong.")
        else:
            self._hint.setText("There are no cuts to check.")

    def _text_of(self, line: _Line) -> str:
        if self.whole_folder.isChecked():
            return f"{line.path.stem}: {line.message}"
        return capitalised(line.message)

    def _has_something_to_check(self) -> bool:
        session = self._workspace.session
        if session.tier.cuts or self.whole_folder.isChecked():
            return True
        return session.current is not None and bool(session.recording.events)

    def _go_to(self, index: QModelIndex) -> None:
        line = self._listed[index.row()]
        go_to(self._workspace, line.path, line.sample)


def show(workspace: Workspace) -> None:
    workspace.panels.toggle("Check", lambda: Findings(workspace), beside="Instances")
