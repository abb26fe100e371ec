"""The dialog that starts or resumes a participant's run."""

import os
from contextlib import suppress
from itertools import count
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QBoxLayout, QComboBox, QDialog, QFormLayout, QLineEdit

from mocaviewer.errors import MocaviewerError
from mocaviewer.experiment.design import format_note, read_design, results_folder
from mocaviewer.experiment.runs import OpenRun, read_run, record_path
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.widgets import STRETCH, button, column, row
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.experiment import fields, results
from mocaviewer.gui.features.experiment.runner import Runner, prepare
from mocaviewer.gui.features.experiment.stimuli import Studio
from mocaviewer.wording import sentence

_JOB = "run"


def ask(workspace: Workspace, design: Path | None = None) -> None:
    design = design or fields.last_design()
    if design is None:
        design = fields.choose_design(workspace.window, "Choose the Design to Run")
    if design:
        StartDialog(workspace, design).open()


class StartDialog(QDialog):
    def __init__(self, workspace: Workspace, design: Path) -> None:
        super().__init__(workspace.window)
        self._workspace = workspace
        self.design = QLineEdit()
        self.folder = QLineEdit()
        self.participant = QComboBox(editable=True)
        self.participant.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        # Completing "1" to a known "12" would resume another person's run.
        self.participant.setCompleter(None)  # type: ignore[arg-type]
        self.display = fields.ScreenChoice()
        self.status = fields.paragraph()
        self.status.setMinimumHeight(4 * self.fontMetrics().lineSpacing())
        self.format_note = fields.bold(fields.paragraph())
        self.start = button("Start", self._start)
        form = QFormLayout()
        form.addRow("Design", self._with_button(self.design))
        form.addRow("Results go to", self._with_button(self.folder))
        form.addRow("Participant", self.participant)
        form.addRow("Display", self.display)
        buttons = row(STRETCH, self.start, button("Cancel", self.reject))
        self.setLayout(column(form, self.format_note, self.status, STRETCH, buttons, margin=14, spacing=12))
        fields.finish(self, "Run a Participant", (620, 260), self.start)
        self.design.textChanged.connect(self._follow_design)
        self.folder.textChanged.connect(self._follow_folder)
        self.participant.editTextChanged.connect(self._follow_participant)
        self.design.setText(str(design))
        self.participant.setFocus(Qt.FocusReason.TabFocusReason)

    def done(self, result: int) -> None:
        self._workspace.jobs.cancel(_JOB)
        super().done(result)

    def _with_button(self, field: QLineEdit) -> QBoxLayout:
        def browse() -> None:
            if field is self.design:
                path = fields.choose_design(self, "Choose the Design to Run")
            else:
                path = dialogs.choose_folder(self, "Choose the Folder of Results", Path(field.text()).parent)
            if path:
                field.setText(str(path))

        return row(field, button("Choose…", browse))

    def _design_file(self) -> Path:
        return _typed_path(self.design)

    def _results_folder(self) -> Path:
        """What the dialog says of an id must be about the folder that the run will use."""
        if self.folder.text().strip():
            return _typed_path(self.folder)
        return results_folder(self._design_file())

    def _follow_design(self) -> None:
        design = self._design_file()
        note = ""
        if design.is_file():
            self.folder.setText(str(results_folder(design)))
            with suppress(MocaviewerError):  # Start says what is wrong with the file.
                note = format_note(design)
        self.format_note.setText(f"{note}.")
        self.format_note.setVisible(bool(note))

    def _follow_folder(self) -> None:
        """Offer the ids that have been used, and suggest the first free number."""
        used = sorted(path.stem.removeprefix("sub-") for path in self._results_folder().glob("sub-*.json"))
        self.participant.clear()
        self.participant.addItems(used)
        self.participant.setEditText(next(f"{k:02}" for k in count(1) if f"{k:02}" not in used))

    def _follow_participant(self, text: str) -> None:
        self.start.setText("Start")
        run = None
        try:
            path = record_path(self._results_folder(), text)
            if path.exists():
                run = read_run(path)
        except MocaviewerError as error:
            self._tell(error, can_start=False)
            return
        who = path.stem
        if run is None:
            self._tell(f"{who} is a new participant. During the run, Esc pauses or stops it")
        elif run.finished:
            self._tell(f"{who} has finished, and those results are kept. Use another id", can_start=False)
        else:
            self.start.setText("Resume")
            self._tell(
                f"{who} has begun, and goes on at {run.next_trial}. For another person, use another id"
            )

    def _tell(self, text: object, *, can_start: bool = True) -> None:
        self.status.setText(sentence(text))
        self.start.setEnabled(can_start)

    def _start(self) -> None:
        design = self._design_file()
        folder = self._results_folder()
        participant = self.participant.currentText()

        def begin(prepared: tuple[OpenRun, Studio]) -> None:
            fields.remember_design(design)
            screen = self.display.chosen()
            self.accept()
            _run(self._workspace, *prepared, screen)

        self._tell("Loading the stimuli", can_start=False)
        self._workspace.jobs.run(
            "Loading the stimuli",
            lambda progress: prepare(read_design(design), participant, folder, progress),
            begin,
            key=_JOB,
            failed=self._fail,
        )

    def _fail(self, error: Exception) -> None:
        self._tell(error)
        if not isinstance(error, MocaviewerError):
            self._workspace.report(error)


def _typed_path(field: QLineEdit) -> Path:
    # Unlike pathlib's, this leaves a half-typed "~na" as it is.
    return Path(os.path.expanduser(field.text()))  # noqa: PTH111


def _run(workspace: Workspace, opened: OpenRun, studio: Studio, screen: QScreen) -> None:
    workspace.playback.pause()
    workspace.notices.dismiss("experiment")
    runner = Runner(opened, studio, screen, workspace.window)
    folder = opened.path.parent

    def ended() -> None:
        workspace.window.activateWindow()
        if runner.error:
            workspace.report(runner.error)
        else:
            answers = {
                "Run a Participant…": lambda: ask(workspace),
                "Results": lambda: results.show(workspace, folder),
            }
            workspace.notices.post("experiment", runner.outcome, answers)
        runner.deleteLater()

    runner.ended.connect(ended)
