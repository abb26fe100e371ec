"""The task's instructions, what still breaks its rules, and handing in."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QPlainTextEdit, QWidget

from mocaviewer.editing.selecting import reveal
from mocaviewer.errors import FileError, InputError
from mocaviewer.gui.core import dialogs, saving
from mocaviewer.gui.core.lazy_panel import LazyPanel
from mocaviewer.gui.core.reviewer import NO_PROPOSALS
from mocaviewer.gui.core.widgets import button, column, hint, label
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.team import identity
from mocaviewer.gui.features.team.project import Project, breaches_in
from mocaviewer.io import project
from mocaviewer.progress import Progress
from mocaviewer.team.status import State, state_of
from mocaviewer.team.task_rules import Breach
from mocaviewer.wording import counted

_NO_TASK = f"This dataset has no task. A file {project.TASK} in its folder sets one."
_MOST_LISTED = 200
_WHEN_MET = {
    "handed in": "Handed in.",
    "refused": "The rules are met, but the last hand-in was not accepted.",
    "changed since hand-in": "Changed since it was handed in. The rules are met: hand it in again.",
}


class TaskPanel(LazyPanel):
    def __init__(self, workspace: Workspace) -> None:
        self._project = workspace.part(Project)
        super().__init__(
            workspace.session.edited,
            workspace.session.saved,
            workspace.session.vocabulary_changed,
            self._project.changed,
        )
        self._workspace = workspace
        self._breaches: list[Breach] = []
        self.instructions, self.problems = QPlainTextEdit(readOnly=True), QListWidget()
        self.problems.setWordWrap(True)
        self.problems.setSpacing(3)
        self.problems.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.status, self._hint = label(wrap=True), hint(_NO_TASK)
        self._hand_in = button("Hand In…", workspace.commands["hand_in"].trigger)
        self._hand_in.setToolTip(workspace.commands["hand_in"].toolTip())
        self._parts = (self.instructions, self.status, self.problems, self._hand_in)
        self.setLayout(column(*self._parts, self._hint, margin=4))
        for signal in (self.problems.itemClicked, self.problems.itemActivated):
            signal.connect(self._go_to)

    def refresh(self) -> None:
        rules, document = self._project.rules, self._workspace.session.current
        self._hint.setVisible(rules is None)
        for widget in self._parts:
            widget.setVisible(rules is not None)
        if rules is None or document is None:
            return
        path = document.path
        rec = document.recording
        paragraphs = [rules.task.instructions.strip(), self._project.label_rules]
        if not self._workspace.session.may_propose:
            paragraphs.append(NO_PROPOSALS)
        if asked := len(rules.questions(path)):
            paragraphs.append(
                f"At hand-in you will be asked {counted(asked, 'question')} about the recording."
            )
        paragraphs.append(self._vocabulary())
        text = "\n\n".join(filter(None, paragraphs))
        if text != self.instructions.toPlainText():
            self.instructions.setPlainText(text)

        is_modified = document.modified

        def check(progress: Progress) -> tuple[list[Breach], State]:
            try:
                state = state_of(path, document.annotator)
            except FileError:
                state = "unreadable"
            if state == "handed in" and is_modified:
                state = "changed since hand-in"
            return rules.breaches(path, rec.annotation, rec.first_frame), state

        self._workspace.jobs.run("", check, self._show, key="task")

    def _vocabulary(self) -> str:
        """Each label after its key."""
        keys = self._workspace.session.label_keys
        lines = [f"{keys.get(name, '–')}\t{name}" for name in self._workspace.session.vocabulary]
        if not lines:
            return ""
        return "\n".join(["Labels and their keys:", *lines])

    def _show(self, result: tuple[list[Breach], State]) -> None:
        self._breaches, state = result
        self.problems.clear()
        self.problems.addItems([breach.message for breach in self._breaches[:_MOST_LISTED]])
        self.problems.setVisible(bool(self._breaches))
        if self._breaches:
            self.status.setText(f"{counted(len(self._breaches), 'thing')} to put right:")
        else:
            self.status.setText(_WHEN_MET.get(state, "The rules are met."))

    def _go_to(self) -> None:
        _, tier, item = self._breaches[self.problems.currentRow()]
        if item is not None:
            editor = self._workspace.editor
            self._workspace.perform(reveal(editor, tier, item.start, item.stop, item.label))


def show(workspace: Workspace) -> None:
    workspace.panels.show("Task", lambda: TaskPanel(workspace), beside="Recordings")


def hand_in(workspace: Workspace) -> None:
    """Broken rules are shown before the questions are asked, and cost no attempt."""
    rules, document = workspace.part(Project).rules, workspace.session.document
    if rules is None:
        raise InputError(_NO_TASK)
    if not document.annotator:
        text = "Work is handed in under a name, and this is the shared annotation."
        workspace.notices.post(
            "task", text, {"Annotate As…": lambda: identity.choose(workspace)}, warning=True
        )
        return
    workspace.catch_up()
    path, name, annotation = document.path, document.annotator, document.recording.annotation
    breaches = breaches_in(document, rules)
    if breaches:
        show(workspace)
        workspace.part(Project).post_breach(breaches[0])
        return
    left = rules.attempts_left(path, name)
    if left == 0:
        raise InputError(f"{name} has no attempts left for {path.stem}.")
    fields = {question.text: QLineEdit() for question in rules.questions(path)}
    if fields and not _ask(workspace, fields, left):
        return
    answers = {question: field.text().strip() for question, field in fields.items()}
    if document.modified and not saving.write(workspace, document):
        return
    problems = workspace.jobs.wait("Handing in", lambda _: rules.hand_in(path, name, annotation, answers))
    if problems:
        workspace.notices.post("task", f"Not accepted. {problems[0]}", warning=True)
    else:
        workspace.notices.post("task", f"{path.stem}: {rules.acceptance(path)}")
    workspace.session.saved.emit(path)


def _ask(workspace: Workspace, fields: dict[str, QLineEdit], attempts_left: int | None) -> bool:
    layout = column()
    for question, field in fields.items():
        layout.addWidget(label(question, wrap=True))
        layout.addWidget(field)
    page = QWidget()
    page.setLayout(layout)
    page.setFocusProxy(next(iter(fields.values())))
    explanation = ""
    if attempts_left is not None:
        explanation = f"You have {counted(attempts_left, 'attempt')}."
    return dialogs.form(workspace.window, "Hand In", {"": page}, explanation)
