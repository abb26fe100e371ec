"""Turn the table of commands into menus and shortcuts, and run them."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from mocaviewer.errors import MocaviewerError
from mocaviewer.gui.core.command import MENUS, Command
from mocaviewer.gui.core.reviewer import NO_PROPOSALS
from mocaviewer.gui.core.theme import icon, theme
from mocaviewer.gui.core.workspace import Workspace


def key_text(key: str) -> str:
    """A shortcut as this platform writes it."""
    return QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)


class Menus(QObject):
    """Fills `workspace.commands`, and keeps each action enabled and ticked by its command's conditions."""

    def __init__(self, workspace: Workspace, commands: Sequence[Command]) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._commands = commands
        self._actions = workspace.commands
        self._is_running = False
        self._last_group: dict[str, int] = {}
        for command in commands:
            action = self._make_action(command)
            self._actions.by_name[command.name] = action
            self._actions.by_key.update(dict.fromkeys(command.keys, action))
            self._menu(command.menu, command.group).addAction(action)
            workspace.window.addAction(action)
        self._paint_icons()

        theme.changed.connect(self._paint_icons)
        for signal in (
            workspace.session.dataset_changed,
            workspace.session.changed,
            workspace.session.saved,
            workspace.session.selection_changed,
            workspace.reviewer.changed,
            workspace.switches.changed,
            workspace.playback.changed,
            workspace.commands.outdated,
        ):
            signal.connect(self.refresh)

    def refresh(self) -> None:
        # A command changes several models in turn, and is followed by one refresh.
        if self._is_running:
            return
        # So is a drag, which edits at each move of the mouse.
        if self._workspace.playback.dragging:
            return
        for command in self._commands:
            action = self._actions[command.name]
            action.setEnabled(command.needs(self._workspace))
            if command.switch:
                action.setChecked(self._workspace.switches.is_on(command.switch))
            elif command.checked:
                action.setChecked(command.checked(self._workspace))

    def _make_action(self, command: Command) -> QAction:
        action = QAction(command.text, self)
        action.setShortcuts([QKeySequence(key) for key in command.keys])
        tip = command.text.rstrip("…")
        if command.keys:
            tip += f" ({key_text(command.keys[0])})"
        action.setToolTip(tip)
        action.setIconVisibleInMenu(False)
        action.setCheckable(command.switch is not None or command.checked is not None)
        action.triggered.connect(partial(self._run, command))
        return action

    def _run(self, command: Command, _checked: bool = False) -> None:
        workspace = self._workspace
        if command.proposes and not workspace.session.may_propose:
            workspace.say(NO_PROPOSALS)
            return
        if command.uses_index and workspace.session.blind:
            workspace.say("That uses the index, which is hidden while you work blind.")
            return
        if command.reviews and workspace.reviewer.is_learning:
            workspace.say("Still learning the labels, so nothing was changed. Wait for the proposals.")
            return
        if command.switch:
            workspace.switches.toggle(command.switch)
        self._is_running = True
        try:
            if command.run:
                command.run(workspace)
        except MocaviewerError as error:
            workspace.report(error)
        finally:
            self._is_running = False
            self.refresh()

    def _menu(self, path: str, group: int) -> QMenu:
        """The menu at `path`, made if need be, with a line where another group begins."""
        menus = self._actions.menus
        if path not in menus:
            menus[path] = self._make_menu(path, group)
        elif self._last_group[path] != group:
            menus[path].addSeparator()
        self._last_group[path] = group
        return menus[path]

    def _make_menu(self, path: str, group: int) -> QMenu:
        parent, _, title = path.rpartition("/")
        if parent:
            return self._menu(parent, group).addMenu(title)
        with_mnemonic = next(menu for menu in MENUS if menu.replace("&", "") == title)
        return self._workspace.window.menuBar().addMenu(with_mnemonic)

    def _paint_icons(self) -> None:
        for command in self._commands:
            if command.icon:
                self._actions[command.name].setIcon(icon(command.icon))
