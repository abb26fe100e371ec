"""The dialog in which a design is made, with a live preview."""

from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog

from mocaviewer.errors import InputError, MocaviewerError
from mocaviewer.experiment.clips import Catalogue, read_catalogue
from mocaviewer.experiment.design import Design, format_note, read_design, write_design
from mocaviewer.experiment.observers import cue_scores
from mocaviewer.experiment.plan import Plan, Trial
from mocaviewer.experiment.planning import make_plan
from mocaviewer.experiment.pool import Pool, actions_in, select
from mocaviewer.experiment.report import cue_sentences
from mocaviewer.experiment.wording import PLACES
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.widgets import STRETCH, button, column, row
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.experiment import fields, start
from mocaviewer.gui.features.experiment.design_form import DesignForm
from mocaviewer.gui.features.experiment.fields import paragraph
from mocaviewer.gui.features.experiment.preview import PREVIEW_SIZE, Preview
from mocaviewer.gui.features.experiment.screens import Triplet
from mocaviewer.gui.features.experiment.stimuli import Studio
from mocaviewer.io.moca import in_words
from mocaviewer.progress import Progress
from mocaviewer.wording import sentence

_JOB = "design"
_MOST_NOTES = 8


def new_design(workspace: Workspace) -> None:
    Designer(workspace, Design(dataset=str(workspace.session.root)), None).open()


def open_design(workspace: Workspace) -> None:
    if path := fields.choose_design(workspace.window, "Open a Design"):
        Designer(workspace, read_design(path), path).open()


class Designer(QDialog):
    def __init__(self, workspace: Workspace, design: Design, path: Path | None) -> None:
        super().__init__(workspace.window)
        self._workspace = workspace
        self._saved = design
        self.path = path
        self._catalogue: Catalogue | None = None
        self._shown = 0
        self._format_note = ""
        if path:
            self._format_note = format_note(path)
        self.form = DesignForm(design)
        self.preview = Preview()
        self.summary = fields.bold(paragraph())
        self.notes = paragraph()
        self._caption = paragraph(quiet=True)
        self.cues = paragraph()
        self.cues.setToolTip("What model observers score that each use one cue alone. Chance is 50%.")
        self._another = button("Another Trial", self._show_another)
        self.buttons = {
            "Save": button("Save", self.save),
            "Save As…": button("Save As…", lambda: self.save(ask=True)),
            "Save and Run…": button("Save and Run…", self._run),
            "Close": button("Close", self.reject),
        }
        self.buttons["Save"].setShortcut("Ctrl+S")
        under = row(self._another)
        under.insertWidget(0, self._caption, 1)
        right = column(self.preview, under, self.summary, self.cues, self.notes)
        self.notes.setMinimumHeight(5 * self.fontMetrics().lineSpacing())
        both = row(self.form, right, spacing=14)
        both.setStretch(1, 1)
        self.setLayout(column(both, row(STRETCH, *self.buttons.values()), margin=14, spacing=10))
        fields.finish(self, "", (1280, 660))
        self._replan_soon = QTimer(self, singleShot=True, interval=120)
        self._replan_soon.timeout.connect(self._plan)
        self.form.changed.connect(self._changed)
        self.form.currentChanged.connect(self._show_page)
        self._show_title()
        self._report("Reading the dataset…")
        self.form.action_list.setFocus()
        workspace.jobs.run(
            "Reading the dataset",
            lambda progress: read_catalogue(design.dataset, progress),
            self._offer,
            key=_JOB,
            failed=self._fail,
        )

    @property
    def busy(self) -> bool:
        return self._replan_soon.isActive() or self._workspace.jobs.busy

    def design(self) -> Design:
        if self.form.action_list.count() and len(self.form.ticked) < 2:
            raise InputError("tick at least two actions")
        return self._saved.changed(**self.form.values())

    def save(self, *, ask: bool = False) -> bool:
        path = self.path
        name = "design"
        if path:
            name = path.stem
        try:
            design = self.design()
            if ask or path is None:
                path = dialogs.choose_output(self, "Save the Design", name, fields.DESIGNS)
            if path is None:
                return False
            write_design(design, path)
        except MocaviewerError as error:
            self._report(f"Not saved: {error}")
            return False
        self._saved, self.path = design, path
        self._format_note = ""
        fields.remember_design(path)
        self._show_title()
        return True

    def reject(self) -> None:
        if self.isWindowModified():
            answer = dialogs.ask(self, "Save the changes to this design?", "", ["Save", "Discard"])
            if answer is None or (answer == "Save" and not self.save()):
                return
        super().reject()
        # When a question and its dialog close together, the keyboard is otherwise left with no window.
        self._workspace.window.activateWindow()

    def done(self, result: int) -> None:
        self._replan_soon.stop()
        self._workspace.jobs.cancel(_JOB)
        super().done(result)

    def _run(self) -> None:
        if (self.path and not self.isWindowModified()) or self.save():
            self.accept()
            start.ask(self._workspace, self.path)

    def _offer(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        titles = {}
        for action in actions_in(catalogue):
            titles[action] = action
            if in_words(action) != action:
                titles[action] += f" – {in_words(action)}"
        self.form.offer(titles)
        self._plan()

    def _changed(self) -> None:
        self._show_title()
        self._show_page()
        self._replan_soon.start()

    def _show_another(self) -> None:
        self._shown += 1
        self._plan()

    def _plan(self) -> None:
        catalogue = self._catalogue
        if catalogue is None:
            return
        try:
            design, shown = self.design(), self._shown
        except InputError as error:
            self._workspace.jobs.cancel(_JOB)
            self._fail(error)
            return

        def work(progress: Progress) -> tuple[Pool, Plan, Triplet]:
            pool = select(catalogue, design)
            plan = make_plan(pool, "1")
            progress(0.5)
            trial = _to_preview(plan, shown)
            return pool, plan, Triplet.load(Studio(pool.clips, design), trial, PREVIEW_SIZE, progress)

        self._workspace.jobs.run("", work, lambda made: self._show(*made), key=_JOB, failed=self._fail)

    def _show(self, pool: Pool, plan: Plan, triplet: Triplet) -> None:
        notes = [pool.summary, *plan.notes]
        if self._format_note:
            notes.insert(0, self._format_note)
        if self._workspace.session.unsaved:
            notes.append("An experiment uses the saved cuts, and some of yours are not saved")
        self._report(plan.summary, *notes, triplet=triplet)
        self.form.show_instances(pool)
        a, b, target = zip(PLACES, triplet.trial.stimuli, strict=True)
        parts = [
            f"{place}: {each.action} ({each.recording} {each.instance + 1})" for place, each in (a, target, b)
        ]
        if triplet.trial.condition:
            parts.insert(0, f"“{triplet.trial.condition}”")
        self._caption.setText("    ".join(parts))
        # The models take longer than the preview, which does not wait for them.
        self._workspace.jobs.run(
            "", lambda progress: cue_scores(pool, progress), self._show_cues, key=_JOB, failed=self._fail
        )

    def _show_cues(self, scores: dict[str, dict[str, float]]) -> None:
        self.cues.setText("\n".join(map(sentence, cue_sentences(scores))))
        self.cues.setEnabled(True)

    def _fail(self, error: Exception) -> None:
        if isinstance(error, MocaviewerError):
            self._report("This design cannot be run", error)
        else:
            self._workspace.report(error)

    def _report(self, summary: str, *notes: object, triplet: Triplet | None = None) -> None:
        self.summary.setText(sentence(summary))
        self.notes.setText("\n".join(map(sentence, notes[:_MOST_NOTES])))
        # The last design's cues stay, greyed, so that the preview does not jump while the models work.
        self.cues.setEnabled(False)
        if triplet is None:
            self.cues.clear()
        self._caption.clear()
        self.preview.play(triplet)
        for needs_plan in (self._another, self.buttons["Save and Run…"]):
            needs_plan.setEnabled(triplet is not None)

    def _show_page(self) -> None:
        values = self.form.values()
        worded = Design(instructions=values["instructions"], key_a=values["key_a"], key_b=values["key_b"])
        if self.form.on_instructions:
            self.preview.show_instructions(worded)
        else:
            self.preview.show_instructions(None)

    def _show_title(self) -> None:
        name = "New design"
        if self.path:
            name = self.path.name
        self.setWindowTitle(f"{name}[*] – Experiment")
        values = self.form.values()
        self.setWindowModified(any(getattr(self._saved, setting) != values[setting] for setting in values))


def _to_preview(plan: Plan, count: int) -> Trial:
    """The trial to show after `count` others. The conditions take turns, even where they are blocked."""
    names = list(plan.design.looks())
    turn, place = divmod(count, len(names))
    trials = [trial for trial in plan.trials if trial.condition == names[place]]
    return trials[turn % len(trials)]
