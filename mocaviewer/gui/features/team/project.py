"""The open dataset's vocabulary, task and assignments, and whether the work is blind."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from mocaviewer.editing.document import Document
from mocaviewer.errors import FileError
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.settings import settings
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.team.own_labels import OwnLabels
from mocaviewer.io import project
from mocaviewer.team.assignments import Assignments, assignments_for
from mocaviewer.team.task_rules import Breach, Rules, rules_for
from mocaviewer.wording import counted


class Project(QObject):
    """The rules that the dataset sets.

    Attributes
    ----------
    rules
        Those of the shown recording's task, if it has one.
    assignments
        The dataset's, if it has any.
    show_withheld
        Shows the recording that waits for a name, if there is one.
    """

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace, self._session = workspace, workspace.session
        self.rules: Rules | None = None
        self.assignments: Assignments | None = None
        self.vocabulary_file: Path | None = None
        self._announced: object = None
        self.show_withheld: Callable[[], object] | None = None
        self._vocabulary_fault = self._task_fault = self._assignments_fault = ""
        self._requested: Path | None = None
        self._overseen: Path | None = None
        self._session.dataset_changed.connect(self.read_vocabulary)
        self._session.dataset_changed.connect(self.read_assignments)
        self._session.requested.connect(self._prepare_for)
        self._session.withheld.connect(self._ask_for_name)
        self._session.opened.connect(self.read_task)
        self._session.labelled.connect(self.remark_on)
        self._session.edited.connect(self._follow_breaches)
        self._session.saved.connect(self._keep_own_labels)

    @property
    def folder(self) -> Path:
        """Where a new vocabulary goes."""
        root = self._session.root or Path.home()
        if root.is_dir():
            return root
        return root.parent

    @property
    def own_labels(self) -> OwnLabels:
        return OwnLabels(self.folder, self._session.annotator)

    @property
    def label_rules(self) -> str:
        if self.rules is None:
            return ""
        task = self.rules.task
        limits = {
            "letters only": task.letters_only,
            f"at most {counted(task.max_words, 'word')}": task.max_words,
            "from the vocabulary": task.vocabulary_only,
            "with a subject": task.require_subject,
        }
        asked = ", ".join(limit for limit, applies in limits.items() if applies)
        if not asked:
            return ""
        return f"The task's labels: {asked}."

    def remark_on(self, label: str) -> None:
        """A label that breaks a rule is kept, so that no typing is lost, but it is pointed out at once."""
        self._workspace.notices.dismiss("label")
        if not label or self.rules is None:
            return
        faults = self.rules.label_faults(label)
        if faults:
            self._workspace.notices.post(
                "label", f'"{label}" {" and ".join(faults)}. F2 changes it.', warning=True
            )

    def read_vocabulary(self) -> None:
        """Labels that are not in the file follow those that are, as they are met."""
        session = self._session
        self._vocabulary_fault = ""
        self.vocabulary_file = project.find(project.VOCABULARY, self.folder)
        session.vocabulary = {}
        session.coding = project.Coding()
        if self.vocabulary_file is None:
            labels = self.own_labels.read()
            session.vocabulary = {label: own.colour for label, own in labels.items()}
            session.coding = project.Coding({label: own.key for label, own in labels.items()})
            return
        try:
            for label, colour in project.read_vocabulary(self.vocabulary_file).items():
                session.vocabulary[label] = colour or session.label_colour(label)
            session.coding = project.read_coding(self.vocabulary_file)
        except FileError as error:
            self._vocabulary_fault = str(error)

    def _keep_own_labels(self, recording: Path) -> None:
        session = self._session
        document = session.documents.get((recording, session.annotator))
        if document and self.vocabulary_file is None and recording.is_relative_to(self.folder):
            annotation = document.recording.annotation
            self.own_labels.note_saved(recording, annotation, session.label_keys, session.vocabulary)

    def read_assignments(self) -> None:
        """Someone with an assignment is shown only their own recordings."""
        session = self._session
        self.assignments, self._assignments_fault = None, ""
        try:
            if session.root:
                self.assignments = assignments_for(self.folder)
        except FileError as error:
            self._assignments_fault = str(error)
        own = None
        if self.assignments:
            own = self.assignments.of(session.annotator)
        listed = {entry.path for entry in session.entries}
        session.assigned = None
        if own and listed.intersection(own) and not self._is_lead():
            session.assigned = frozenset(own)
        session.assigned_changed.emit()
        self.changed.emit()

    def show_vocabulary(self) -> None:
        """After the file has changed under an open recording."""
        self.read_vocabulary()
        if self._session.current:
            self._session.announce_edit()
            self._session.vocabulary_changed.emit()
            self.read_task()

    def read_task(self) -> None:
        workspace, session = self._workspace, self._session
        if session.current:
            self._read_rules(session.current.path)
        else:
            self._read_rules(self._requested)
        session.blind = self._is_blind()
        session.label_rules = self.label_rules
        faults = {
            "vocabulary": self._vocabulary_fault,
            "task": self._task_fault,
            "assignments": self._assignments_fault,
        }
        for key, fault in faults.items():
            if fault:
                workspace.notices.post(key, fault, warning=True)
        situation = self.rules, self.assignments, session.annotator
        if session.current and situation != self._announced:
            self._announced = situation
            self._introduce()
        self.changed.emit()

    def _introduce(self) -> None:
        """Tell an annotator, once, what this dataset expects of them."""
        workspace, session = self._workspace, self._session
        if self._is_lead():
            return
        # Work under a mistyped name is neither collected nor paid.
        if session.annotator and self.assignments and not self.assignments.of(session.annotator):
            people = ", ".join(self.assignments.recordings)
            text = f'Nothing is assigned to "{session.annotator}". The annotators are {people}.'
            rename = {"Annotate As…": workspace.commands["annotator"].trigger}
            workspace.notices.post("assignments", text, rename, warning=True)
        if self.rules:
            answers = {"Show the Task": workspace.commands["task"].trigger}
            if not session.annotator:
                answers["Annotate As…"] = workspace.commands["annotator"].trigger
            text = "This dataset comes with a task, whose rules are checked at hand-in."
            workspace.notices.post("task", text, answers)

    @property
    def must_be_blind(self) -> bool:
        """A task that cannot be read may ask for it too, and a look at the others' cannot be taken back."""
        if self._task_fault:
            return True
        return self.rules is not None and self.rules.task.blind and not self._is_lead()

    def _is_lead(self) -> bool:
        with suppress(FileError):
            rules = self.rules or rules_for(self.folder)
            return rules is not None and rules.task.is_led_by(self._session.annotator)
        return False

    def _follow_breaches(self) -> None:
        """What was said about a broken rule goes once it is put right."""
        notices, document = self._workspace.notices, self._session.current
        if document is None or self.rules is None or not {"breach", "label"} & set(notices.shown):
            return
        breaches = breaches_in(document, self.rules)
        if not any(breach.item for breach in breaches):
            notices.dismiss("label")
        if not breaches:
            notices.dismiss("breach")
        elif "breach" in notices.shown:
            self.post_breach(breaches[0])

    def post_breach(self, breach: Breach) -> None:
        notices, text = self._workspace.notices, f"Not handed in yet. {breach.message}"
        notices.dismiss("task")
        if "breach" not in notices.shown or notices.shown["breach"].text != text:
            notices.post("breach", text, warning=True)

    def _read_rules(self, recording: Path | None) -> None:
        self.rules, self._task_fault = None, ""
        try:
            if recording:
                self.rules = rules_for(recording.parent)
        except FileError as error:
            self._task_fault = str(error)

    def _is_blind(self) -> bool:
        if self._session.annotator:
            return self.must_be_blind or bool(settings().value("blind", False, type=bool))
        return self.must_be_blind and self._overseen != self._session.root

    def _prepare_for(self, recording: Path) -> None:
        """Settle blind work before anything of a recording is read."""
        self._requested, self.show_withheld = recording, None
        self._read_rules(recording)
        self._session.may_propose = self.rules is None or self.rules.lets_propose(self._session.annotator)
        # The recording that is still shown stays blind until it has gone.
        if self._is_blind() or self._session.current is None:
            self._session.blind = self._is_blind()

    def _ask_for_name(self, show: Callable[[], object]) -> None:
        self.show_withheld = show
        text = self._task_fault or "This dataset's task is done blind."
        answers = {
            "Annotate As…": self._workspace.commands["annotator"].trigger,
            "See Everyone's Work…": self._oversee,
        }
        self._workspace.notices.post("task", f"{text} Set your name to begin.", answers)

    def _oversee(self) -> None:
        """For whoever runs the task. It lasts for this dataset in this window."""
        show = self.show_withheld
        detail = "This is for whoever runs the task. An annotator who has seen it is no longer blind."
        if show and dialogs.ask(self._workspace.window, "Show everyone's work?", detail, ["Show"]):
            self._overseen = self._session.root
        if show:
            show()


def breaches_in(document: Document, rules: Rules) -> list[Breach]:
    rec = document.recording
    return rules.breaches(document.path, rec.annotation, rec.first_frame)
