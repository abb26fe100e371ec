"""Find Similar: the instances across the dataset that are nearest to the one at the playhead."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCheckBox, QHeaderView, QTableView, QWidget

from mocaviewer.analysis.recognition.similar import SimilarInstance, SimilarityIndex, index_around
from mocaviewer.errors import InputError
from mocaviewer.gui.core.opening import go_to
from mocaviewer.gui.core.tables import plain_table
from mocaviewer.gui.core.widgets import STRETCH, button, column, hint, label, row
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.recognition.source import with_source
from mocaviewer.model import Recording
from mocaviewer.model.source import FromVideo, Source
from mocaviewer.progress import Progress, part

_LISTED = 50


class _Search(NamedTuple):
    similarities: SimilarityIndex
    recording: Recording
    instance: int


class SimilarPanel(QWidget):
    """The list stays while a person visits its rows, until they search again."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._search: _Search | None = None
        self.matches: list[SimilarInstance] = []
        self.caption = label(wrap=True)
        self._hint = hint()
        self.elsewhere = QCheckBox("Other recordings only")
        self.back = button("Back", self._go_back)
        self.back.setToolTip("Go back to the instance that was searched for")
        self._model = QStandardItemModel(self)
        self._model.setHorizontalHeaderLabels(["Recording", "#", "Label", "Alike"])
        self.table = plain_table(self._model)
        self.table.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        header = self.table.horizontalHeader()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        for stretched in (0, 2):
            header.setSectionResizeMode(stretched, QHeaderView.ResizeMode.Stretch)
        layout = column(self.caption, row(self.elsewhere, STRETCH, self.back), margin=4, spacing=4)
        layout.addWidget(self.table, 1)
        layout.addWidget(self._hint, 1)
        self.setLayout(layout)
        self.elsewhere.toggled.connect(self._list)
        self.table.clicked.connect(self._visit)
        self.table.activated.connect(self._visit)
        workspace.session.dataset_changed.connect(self._forget)
        self._forget()

    def search(self, instance: int, source: Source) -> None:
        reader = self._workspace.session.reader()
        rec = self._workspace.session.markers

        def index(progress: Progress) -> tuple[SimilarityIndex, str]:
            # Only a person's own instances are listed, since those are the ones they can go to.
            dataset = reader.read_all(reader.paths, part(progress, 0, 0.3))
            made = index_around(rec, dataset.recordings, source, part(progress, 0.3, 1))
            # An instance outside the video is refused here, where a failure is reported.
            made.nearest(0, instance, 0)
            return made, dataset.note

        def found(result: tuple[SimilarityIndex, str]) -> None:
            made, unread = result
            self._search = _Search(made, rec, instance)
            self.caption.setText(_searched_for(rec, instance, source) + unread)
            self._list()

        self._forget()
        self._hint.setText("The instances will be listed here.")
        self._workspace.jobs.run("Finding similar instances", index, found, key="similar")

    def _forget(self) -> None:
        self._workspace.jobs.cancel("similar")
        self._search = None
        self.caption.clear()
        self._list()

    def _list(self) -> None:
        self.matches = []
        if self._search:
            similarities, _, instance = self._search
            self.matches = similarities.nearest(0, instance, _LISTED, elsewhere=self.elsewhere.isChecked())
        self._model.setRowCount(0)
        for match in self.matches:
            texts = match.recording.name, str(match.instance + 1), match.label, f"{match.similarity:.0%}"
            cells = list(map(QStandardItem, texts))
            for number in cells[1::2]:
                number.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            self._model.appendRow(cells)
        self.table.scrollToTop()
        self.table.setVisible(bool(self.matches))
        self.back.setEnabled(self._search is not None)
        self._hint.setVisible(not self.matches)
        if self._search:
            self._hint.setText("There is no other instance to compare it with.")
        else:
            self._hint.setText("Put the playhead in an instance and choose Analyse > Find Similar.")

    def _visit(self, index: QModelIndex) -> None:
        match = self.matches[index.row()]
        self._go_to(match.recording, match.instance)

    def _go_back(self) -> None:
        if self._search:
            self._go_to(self._search.recording, self._search.instance)

    def _go_to(self, rec: Recording, instance: int) -> None:
        if rec.path:
            go_to(self._workspace, rec.path, rec.index.cuts[instance])


def _searched_for(rec: Recording, instance: int, source: Source) -> str:
    words = f"Like {rec.name}, instance {instance + 1}"
    label = rec.index.instance_labels[instance]
    if label:
        words += f" ({label})"
    if isinstance(source, FromVideo):
        words += ", by its video"
    return words + "."


def show(workspace: Workspace) -> None:
    instance = workspace.session.tier.instance_at(workspace.playback.sample)
    if instance is None:
        raise InputError("Put the playhead in an instance first, to find the ones like it.")
    panel = workspace.panels.show("Similar", lambda: SimilarPanel(workspace), beside="Instances")
    with_source(workspace, partial(panel.search, instance))
