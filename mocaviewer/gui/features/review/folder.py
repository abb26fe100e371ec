"""Have a folder's other recordings proposed, and review them from the least certain."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QWidget

from mocaviewer.editing.editor import TierKey
from mocaviewer.editing.folder_review import Survey, Take, takes_to_review, tier_like
from mocaviewer.editing.proposing import Question, activate_tier_for
from mocaviewer.editing.tier_edits import items_of
from mocaviewer.errors import InputError
from mocaviewer.gui.core.opening import show_recording
from mocaviewer.gui.core.widgets import column, label
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.review.panel import ProposePanel
from mocaviewer.io.dataset import action_of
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
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        keys = label(quiet=True, wrap=True)
        keys.setText("U: the next doubt. A: accept all. Ctrl+U: the next recording.")
        self.left_out = label(quiet=True, wrap=True)
        self.setLayout(column(self.list, self.left_out, keys, margin=4, spacing=4))
        self.list.clicked.connect(lambda index: self._open(index.row()))
        workspace.session.dataset_changed.connect(self._forget_other_folder)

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
        of_other_actions = 0
        if question.like:
            action = action_of(question.like[0])
            others = [path for path in paths if path != question.like[0]]
            paths = [path for path in others if action_of(path) == action] or others
            of_other_actions = len(others) - len(paths)

        def show(survey: Survey) -> None:
            self._question = question
            self._tier = tier
            self._list(survey.takes)
            left_out = _left_out_in_words(of_other_actions, survey.refused)
            self.left_out.setText(left_out)
            self.left_out.setVisible(bool(left_out))
            if survey.takes:
                workspace.panels.show("Folder", lambda: self, beside="Instances")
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
        else:
            self._workspace.say(
                f"That was the last of {counted(len(self.takes), 'recording')}. Save All keeps them."
            )

    def _list(self, takes: list[Take]) -> None:
        self.takes = takes
        self.list.clear()
        self.list.addItems([f"{take.path.stem}: {take.summary}" for take in takes])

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
