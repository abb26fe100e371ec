"""Turn the table of commands into menus and shortcuts."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from mocaviewer.errors import MocaviewerError
from mocaviewer.gui.command import Command
from mocaviewer.gui.commands import MENUS, all_commands
from mocaviewer.gui.settings import settings
from mocaviewer.gui.theme import icon, theme
from mocaviewer.gui.widgets import menu_text

if TYPE_CHECKING:
    from mocaviewer.gui.window import Window


def key_text(key: str) -> str:
    """A shortcut as this platform writes it."""
    return QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)


class Actions(QObject):
    """`actions[name]` is a command's QAction, and `menus["View/Theme"]` a menu.

    `diverted` holds handlers that stand in for commands' own, such as while an interval is selected.
    """

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._commands = window, all_commands()
        self._actions = {command.name: self._action(command) for command in self._commands}
        self.diverted: dict[str, Callable[..., object]] = {}
        self.menus: dict[str, QMenu] = {}
        groups: dict[str, int] = {}
        for command in self._commands:
            self._menu(command.menu, command.group, groups).addAction(self._actions[command.name])
        window.addActions(list(self._actions.values()))
        self._paint_icons()
        theme.changed.connect(self._paint_icons)

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def refresh(self) -> None:
        """Enable and tick each command by its conditions."""
        for command in self._commands:
            action = self._actions[command.name]
            action.setEnabled(command.name in self.diverted or command.needs(self._window))
            if command.checked:
                action.setChecked(command.checked(self._window))

    def _name_edits(self) -> None:
        session = self._window.session
        history = session.current.history if session.current else None
        undone = "Reject" if self._window.reviewer.can_take_back_rejection else history and history.undo_label
        self["undo"].setText(menu_text(f"Undo {undone or ''}".strip()))
        self["redo"].setText(menu_text(f"Redo {history.redo_label if history else ''}".strip()))
        labels = list(session.vocabulary)
        for k in range(9):
            self[f"label_{k + 1}"].setText(menu_text(labels[k]) if k < len(labels) else "New Label…")

    def _action(self, command: Command) -> QAction:
        action = QAction(command.text, self)
        action.setShortcuts([QKeySequence(key) for key in command.keys])
        plain = command.text.rstrip("…")
        action.setToolTip(f"{plain} ({key_text(command.keys[0])})" if command.keys else plain)
        action.setIconVisibleInMenu(False)
        action.setCheckable(command.remembered is not None or command.checked is not None)
        if command.remembered is not None:
            action.setChecked(bool(settings().value(command.name, command.remembered, type=bool)))
        action.triggered.connect(partial(self._run, command))
        return action

    def _run(self, command: Command, _checked: bool = False) -> None:
        if command.remembered is not None:
            settings().setValue(command.name, self[command.name].isChecked())
        module, _, function = command.handler.partition(":")
        try:
            handler = self.diverted.get(command.name)
            handler = handler or getattr(import_module(f"mocaviewer.gui.{module}"), function)
            handler(self._window, *command.arguments)
        except MocaviewerError as error:
            self._window.report(error)
        self.refresh()

    def _menu(self, path: str, group: int, groups: dict[str, int]) -> QMenu:
        """The menu at `path`, made if need be, with a line where another group begins."""
        parent, _, title = path.rpartition("/")
        if path not in self.menus and parent:
            self.menus[path] = self._menu(parent, group, groups).addMenu(title)
        elif path not in self.menus:
            title = next(menu for menu in MENUS if menu.replace("&", "") == path)
            self.menus[path] = self._window.menuBar().addMenu(title)
            if path == "Edit":
                self.menus[path].aboutToShow.connect(self._name_edits)
        if groups.setdefault(path, group) != group:
            self.menus[path].addSeparator()
        groups[path] = group
        return self.menus[path]

    def _paint_icons(self) -> None:
        for command in self._commands:
            if command.icon:
                self[command.name].setIcon(icon(command.icon))
