"""The Progress panel: who has come how far with what, and where the annotators disagree."""

from collections import Counter
from pathlib import Path

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCheckBox, QTableView, QWidget

from mocaviewer.errors import InputError, MocaviewerError
from mocaviewer.gui.core import dialogs, saving
from mocaviewer.gui.core.lazy_panel import LazyPanel
from mocaviewer.gui.core.opening import reopen, show_recording
from mocaviewer.gui.core.tables import plain_table
from mocaviewer.gui.core.widgets import column, label, tooltip
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.team import agreement
from mocaviewer.gui.features.team.project import Project
from mocaviewer.model.names import readable
from mocaviewer.progress import Progress
from mocaviewer.team.settling import Settlement, settle
from mocaviewer.team.status import Status, statuses
from mocaviewer.wording import counted

_COLUMN_GAP = 16
_NOBODY = "Nobody has an assignment or saved work here. Team > Lead > Assign Recordings shares them out."


class ProgressPanel(LazyPanel):
    """A row per recording and a column per person. Someone who works blind sees only their own."""

    def __init__(self, workspace: Workspace) -> None:
        self._project = workspace.part(Project)
        super().__init__(workspace.session.saved, workspace.activated, self._project.changed)
        self._workspace = workspace
        self.recordings: list[Path] = []
        self.settlements: dict[Path, Settlement] = {}
        self.model = QStandardItemModel(self)
        self.table = plain_table(self.model)
        self.table.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.table.clicked.connect(self.open_row)
        self.table.activated.connect(self.open_row)
        self.summary = label(wrap=True)
        self.setLayout(column(self.summary, self.table, margin=4))
        workspace.session.dataset_changed.connect(self.settlements.clear)

    def refresh(self) -> None:
        session = self._workspace.session
        paths = [entry.path for entry in session.entries]
        assignments = self._project.assignments
        only = None
        if session.blind:
            only = session.annotator

        def look(progress: Progress) -> list[Status]:
            found = []
            for done, path in enumerate(paths):
                progress(done / len(paths))
                found += statuses(path, assignments, only)
            return found

        self._workspace.jobs.run("Looking up everyone's work", look, self._list, key="progress")

    def open_row(self, index: QModelIndex) -> None:
        path = self.recordings[index.row()]
        settlement = self.settlements.get(path)
        if settlement and settlement.disagreements:
            show_recording(self._workspace, path, then=lambda: agreement.show(self._workspace))
        else:
            show_recording(self._workspace, path)

    def _list(self, found: list[Status]) -> None:
        people = sorted({each.annotator for each in found})
        self.recordings = list(dict.fromkeys(each.recording for each in found))
        # Those that need a decision come first.
        undecided = {path for path, each in self.settlements.items() if each.state == "to decide"}
        self.recordings.sort(key=lambda path: path not in undecided)
        by_place = {(each.recording, each.annotator): each for each in found}
        has_consensus = bool(self.settlements) and not self._workspace.session.blind

        self.model.clear()
        headings = ["Recording"]
        if has_consensus:
            headings.append("Consensus")
        self.model.setHorizontalHeaderLabels(headings + people)
        for path in self.recordings:
            cells = [QStandardItem(readable(path.stem))]
            if has_consensus:
                cells.append(QStandardItem(_in_words(self.settlements.get(path))))
            cells += [_cell(by_place.get((path, name))) for name in people]
            self.model.appendRow(cells)
        for position in range(self.model.columnCount()):
            heading = self.table.horizontalHeader().sectionSizeHint(position)
            self.table.setColumnWidth(
                position, max(heading, self.table.sizeHintForColumn(position) + _COLUMN_GAP)
            )

        lines = []
        for name in people:
            states = Counter(each.state for each in found if each.annotator == name)
            line = f"{name}: {states['handed in']} of {states.total()} handed in"
            if changed := states["changed since hand-in"]:
                line += f", {changed} changed since"
            lines.append(line)
        self.summary.setText("\n".join(lines) or _NOBODY)


def show(workspace: Workspace) -> ProgressPanel:
    return workspace.panels.show("Progress", lambda: ProgressPanel(workspace), beside="Recordings", wide=True)


def settle_dataset(workspace: Workspace) -> None:
    """Save the consensus wherever the annotators agree, and list the rest."""
    session = workspace.session
    publish = QCheckBox("Make what needs no decision the index")
    fields: dict[str, QWidget] = {"": publish}
    about = (
        "Where the annotators agree everywhere, their consensus is saved as a tier of your own work. "
        "The other recordings are listed for you to decide."
    )
    if not dialogs.form(workspace.window, "Consensus for the Dataset", fields, about):
        return
    if not saving.save_all(workspace):
        raise InputError("Your edits must be saved first.")
    paths = [entry.path for entry in session.entries]
    annotator, is_published = session.annotator, publish.isChecked()
    problems: list[str] = []

    def work(progress: Progress) -> list[Settlement]:
        found = []
        for done, path in enumerate(paths):
            progress(done / len(paths))
            try:
                found.append(settle(path, annotator, publish=is_published))
            except MocaviewerError as error:
                problems.append(str(error))
        return found

    found = workspace.jobs.wait("Building the consensus", work)
    panel = show(workspace)
    panel.settlements.update({each.recording: each for each in found})
    panel.refresh()
    if session.current and session.current.is_stale():
        reopen(workspace)
    left = [each for each in found if each.state == "to decide"]
    agreed = sum(each.state == "agreed" for each in found)
    disagreements = counted(sum(each.disagreements for each in left), "disagreement")
    workspace.say(f"They agree on {counted(agreed, 'recording')}. {disagreements} in {len(left)} more.")
    if problems:
        raise InputError(" ".join(problems[:3]))


def _cell(status: Status | None) -> QStandardItem:
    if status is None:
        return QStandardItem()
    cell = QStandardItem(status.state)
    if not status.is_assigned:
        cell.setText(f"{status.state}, not assigned")
    tiers = ", ".join(f"{name} {count}" for name, count in status.tiers.items())
    cell.setToolTip(tooltip(status.problem or tiers))
    return cell


def _in_words(settlement: Settlement | None) -> str:
    if settlement is None or settlement.state == "no work":
        return ""
    if settlement.state == "to decide":
        return f"{settlement.disagreements} to decide"
    if settlement.is_published:
        return f"{settlement.state}, published"
    return settlement.state
