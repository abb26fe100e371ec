"""The labels' keys: which there are, and what a press does."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QKeySequence

from mocaviewer.editing import labelling
from mocaviewer.editing.label_keys import DIGITS, assign_keys
from mocaviewer.errors import MocaviewerError
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.widgets import menu_text
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.editor.handlers import type_label
from mocaviewer.gui.features.editor.lanes import Lanes
from mocaviewer.model import CutTier

_NOT_CODED = (
    "That labelled the instance. To code intervals instead, begin with Q, or go to their tier with R."
)


class LabelKeys(QObject):
    """`keys` holds the key by label. Digits are commands; every other key has an action made here.

    A key that the vocabulary names is taken from the command that has it, for as long as it does.
    """

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._session = workspace.session
        self.keys: dict[str, str] = {}
        self._actions: list[QAction] = []
        self._known: object = None
        self._lent: dict[QAction, list[QKeySequence]] = {}
        # Labels join the vocabulary as the lanes meet them.
        workspace.part(Lanes).changed.connect(self._follow)
        workspace.reviewer.changed.connect(self._follow_proposals)

    def press(self, label: str) -> None:
        """Label what is selected or under the playhead, or else code the label."""
        workspace = self._workspace
        playhead = workspace.playback.sample
        if self._would_label(label):
            outcome = labelling.set_label(workspace.editor, playhead, label)
            if self._is_live() and isinstance(workspace.editor.tier, CutTier):
                outcome = outcome._replace(message=_NOT_CODED)
            workspace.perform(outcome)
        else:
            workspace.perform(labelling.code(workspace.editor, playhead, label, self._session.coding.events))
        self._session.labelled.emit(label)

    def press_digit(self, digit: str) -> None:
        """A digit that no label has asks for a new one."""
        for label, key in self.keys.items():
            if key == digit:
                self.press(label)
                return
        if self._would_label(""):
            type_label(self._workspace)
        else:
            self._code_new_label()

    def press_safely(self, label: str, _checked: bool = False) -> None:
        """For a key or a click that is no command, whose errors nothing else would report."""
        try:
            self.press(label)
        except MocaviewerError as error:
            self._workspace.report(error)

    def _is_live(self) -> bool:
        playback = self._workspace.playback
        return playback.playing and playback.clock.span is None

    def _would_label(self, label: str) -> bool:
        playhead = self._workspace.playback.sample
        return labelling.key_would_label(self._workspace.editor, playhead, label, live=self._is_live())

    def _code_new_label(self) -> None:
        """The recording waits while the name is typed."""
        playback = self._workspace.playback
        direction = playback.clock.direction
        playback.pause()
        field = dialogs.text_choice(list(self._session.vocabulary))
        about = "It starts at the playhead, and from now on its key starts and ends it."
        if dialogs.form(self._workspace.window, "New Label", {"Label": field}, about):
            label = field.currentText().strip()
            if label and self._session.editing:
                self.press(label)
        if direction:
            playback.play(direction)

    def _follow_proposals(self) -> None:
        """A proposed label has its key before the first proposal is accepted."""
        for suggestion in self._workspace.reviewer.open:
            if suggestion.label:
                self._session.label_colour(suggestion.label)
        self._follow()

    def _follow(self) -> None:
        known = list(self._session.vocabulary.items()), self._session.coding
        if known == self._known:
            return
        self._known = known
        self._give_back()
        session = self._session
        self.keys = assign_keys(session.vocabulary, session.coding.keys, self._workspace.commands.by_key)
        session.label_keys = self.keys
        labels = {key: label for label, key in self.keys.items()}
        for digit in DIGITS:
            text = labels.pop(digit, "New Label…")
            self._workspace.commands[f"label_{digit}"].setText(menu_text(text))
        for key, label in labels.items():
            self._bind(key, label)
        self.changed.emit()

    def _give_back(self) -> None:
        for action in self._actions:
            self._workspace.window.removeAction(action)
            self._workspace.commands.menus["Edit/Label with"].removeAction(action)
            action.deleteLater()
        self._actions.clear()
        while self._lent:
            command, shortcuts = self._lent.popitem()
            command.setShortcuts(shortcuts)

    def _bind(self, key: str, label: str) -> None:
        shortcut = QKeySequence(key)
        command = self._workspace.commands.by_key.get(key)
        if command is not None:
            self._lent.setdefault(command, command.shortcuts())
            command.setShortcuts([each for each in command.shortcuts() if each != shortcut])
        action = QAction(menu_text(label), self)
        action.setShortcut(shortcut)
        action.setAutoRepeat(False)
        action.triggered.connect(partial(self.press_safely, label))
        self._workspace.window.addAction(action)
        self._workspace.commands.menus["Edit/Label with"].insertAction(
            self._workspace.commands["unlabel"], action
        )
        self._actions.append(action)
