"""Have a folder's other recordings proposed, and review them from the least certain."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QListWidget, QWidget

from mocaviewer.editing.editor import TierKey
from mocaviewer.editing.folder_review import Survey, Take, takes_to_review, tier_like
from mocaviewer.editing.proposing import Question, activate_tier_for
from mocaviewer.editing.tier_edits import items_of
from mocaviewer.errors import InputError
from mocaviewer.gui.core.opening import show_recording
from mocaviewer.gui.core.widgets import button, column, label
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.review.panel import ProposePanel
from mocaviewer.io.dataset import actions_of
from mocaviewer.model import CutTier
from mocaviewer.model.annotation import Tier
from mocaviewer.proposals import PROPOSERS
from mocaviewer.wording import counted

_JOB = "propose folder"


def _left_out_in_words(of_other_actions: int, refused: dict[str, list[Path]]) -> str:
    parts = []
    if of_other_actions:
        parts.append(f"{counted(of_other_actions, 'recording')} of other actions")
    for cause, paths in refused.items():
        which = counted(len(paths), "recording")
        if len(paths) == 1:
            which = paths[0].stem
        parts.append(f"{which} ({cause})")
    if not parts:
        return ""
    return f"Left out: {'; '.join(parts)}."


class FolderReview(QWidget):
    """It asks what the Propose panel is set to. Nothing is changed until a person accepts it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._question = Question()
        self._tier: Tier = CutTier()
        self.takes: list[Take] = []
        self._open_counts: dict[Path, int] = {}
        """How many proposals are left in each take that has been looked at."""
        self._start_with_all: Callable[[], None] = lambda: None
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        keys = label(quiet=True, wrap=True)
        keys.setText("U: the next doubt. A: accept all. Ctrl+U: the next recording.")
        self.left_out = label(quiet=True, wrap=True)
        self.include_all = button("Include the Other Actions", lambda: self._start_with_all())
        self.include_all.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(self.list, self.left_out, self.include_all, keys, margin=4, spacing=4))
        self.list.clicked.connect(lambda index: self._open(index.row()))
        workspace.session.dataset_changed.connect(self._forget_other_folder)
        workspace.reviewer.changed.connect(self._follow_review)
        # Whatever opened the recording may start a review of its own first.
        workspace.session.opened.connect(lambda: QTimer.singleShot(0, self, self._resume))

    def start(self) -> None:
        workspace = self._workspace
        session = workspace.session
        here = session.document.path
        reader = session.reader()
        question = replace(workspace.part(ProposePanel).question(), within=None)
        proposer = PROPOSERS[question.method]
        if proposer.labels_instances:
            raise InputError("Labels are suggested for one recording at a time. Choose another method.")
        paths = [path for path in reader.paths if path in (session.assigned or reader.paths)]
        tier = workspace.editor.tier
        if proposer.learns:
            if len(items_of(tier)) < 2:
                raise InputError("Annotate this recording first, and the others are proposed like it.")
            question = replace(question, like=(here, reader))
        if question.like is None:
            self._survey(question, tier, paths)
            return
        example = question.like[0]
        others = [path for path in paths if path != example]
        actions = actions_of([example, *others])
        alike = [path for path in others if actions[path] == actions[example]]
        # Names are only a guess at the action, so the person can overrule them.
        self._start_with_all = partial(self._survey, question, tier, others)
        if alike:
            self._survey(question, tier, alike, of_other_actions=len(others) - len(alike))
        else:
            self._survey(question, tier, others, f"No take is named like {example.stem}, so all are listed.")

    def _survey(
        self, question: Question, tier: Tier, paths: list[Path], remark: str = "", of_other_actions: int = 0
    ) -> None:
        workspace = self._workspace
        reader = workspace.session.reader()

        def show(survey: Survey) -> None:
            self._question = question
            self._tier = tier
            self._open_counts = {}
            self._list(survey.takes)
            left_out = _left_out_in_words(of_other_actions, survey.refused)
            self.left_out.setText(f"{remark} {left_out}".strip())
            self.left_out.setVisible(bool(self.left_out.text()))
            self.include_all.setVisible(of_other_actions > 0)
            if survey.takes or of_other_actions:
                workspace.panels.show("Folder", lambda: self, beside="Instances")
            if survey.takes:
                self._open(0)
            else:
                workspace.say(f"No other recording is left to propose for. {left_out}".strip())

        workspace.jobs.run(
            "Proposing for the folder",
            lambda progress: takes_to_review(question, tier, reader, paths, progress),
            show,
            key=_JOB,
        )

    def go_on(self) -> None:
        """Open the next less doubtful recording."""
        following = self.list.currentRow() + 1
        if following < len(self.takes):
            self._open(following)
            return
        message = f"That was the last of {counted(len(self.takes), 'recording')}."
        unfinished = [take for take in self.takes if self._open_counts.get(take.path) != 0]
        if unfinished:
            message += f" Not done: {unfinished[0].path.stem}"
            if len(unfinished) > 1:
                message += f" and {len(unfinished) - 1} more"
            message += "."
        self._workspace.say(f"{message} Save All keeps what you accepted.")

    def _list(self, takes: list[Take]) -> None:
        self.takes = takes
        self.list.clear()
        self.list.addItems([self._line(take) for take in takes])

    def _line(self, take: Take) -> str:
        count = self._open_counts.get(take.path)
        if count is None:
            return f"{take.path.stem}: {take.summary}"
        if count == 0:
            return f"{take.path.stem}: done"
        return f"{take.path.stem}: {counted(count, 'proposal')} left"

    def _follow_review(self) -> None:
        workspace = self._workspace
        review = workspace.reviewer.review
        if review is None or review.proposal is None:
            return
        for row, take in enumerate(self.takes):
            if take.path == workspace.session.document.path:
                self._open_counts[take.path] = len(workspace.reviewer.open)
                self.list.item(row).setText(self._line(take))

    def _resume(self) -> None:
        """Bring back the proposals of a take that was left half done."""
        document = self._workspace.session.current
        if document is None or self._workspace.reviewer.review is not None:
            return
        for row, take in enumerate(self.takes):
            if take.path == document.path and self._open_counts.get(take.path):
                self.list.setCurrentRow(row)
                self._review()

    def _forget_other_folder(self) -> None:
        listed = {entry.path for entry in self._workspace.session.entries}
        self._workspace.jobs.cancel(_JOB)
        self._list([take for take in self.takes if take.path in listed])

    def _open(self, row: int) -> None:
        self.list.setCurrentRow(row)
        show_recording(self._workspace, self.takes[row].path, then=self._review)

    def _review(self) -> None:
        workspace = self._workspace
        editor = workspace.editor
        proposer = PROPOSERS[self._question.method]
        if proposer.for_file_events:
            activate_tier_for(editor, proposer.name)
        else:
            key = TierKey("", self._tier.name)
            if key not in editor.tiers:
                editor.change("Add a Tier", tier_like(self._tier, editor.recording, proposer.name))
            editor.activate(key)
            editor.refresh()
        if proposer.learns:
            workspace.session.chosen_signal = self._question.signal
        workspace.reviewer.start(self._question, learns=proposer.learns, least_certain_first=True)
        workspace.panels.focus_plots()
