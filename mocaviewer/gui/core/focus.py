"""Who gets the arrow keys, Space and Enter.

A click never takes them from the playhead, except in a field that is typed into. Tab does: the
focused control then has them, until Esc hands them back.
"""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDockWidget,
    QLineEdit,
    QPlainTextEdit,
    QTextEdit,
    QWidget,
)

_Key = Qt.Key
_NAVIGATION = {
    *(_Key.Key_Left, _Key.Key_Right, _Key.Key_Up, _Key.Key_Down, _Key.Key_Home, _Key.Key_End),
    *(_Key.Key_Space, _Key.Key_Return, _Key.Key_Enter, _Key.Key_Escape, _Key.Key_F2),
    *(_Key.Key_Delete, _Key.Key_Backspace),
}


def focus_by_keyboard_only(panel: QWidget) -> None:
    for widget in (panel, *panel.findChildren(QWidget)):
        takes_clicks = widget.focusPolicy().value & Qt.FocusPolicy.ClickFocus.value
        if takes_clicks and not _is_typed_into(widget):
            widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)


def _is_typed_into(widget: QWidget) -> bool:
    if isinstance(widget, QComboBox):
        return widget.isEditable()
    return isinstance(widget, QLineEdit | QAbstractSpinBox | QPlainTextEdit | QTextEdit)


class KeyRouter(QObject):
    """`home` is the widget that has the focus while the keys drive the playhead."""

    def __init__(self, window: QWidget, home: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._home = home
        app = QApplication.instance()
        if isinstance(app, QApplication):
            app.focusChanged.connect(self._watch)

    def _watch(self, old: QWidget | None, new: QWidget | None) -> None:
        if new is None or new is self._home:
            return
        top = new.window()
        if top is self._window or (isinstance(top, QDockWidget) and top.parent() is self._window):
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(watched, QAbstractSpinBox) and _asks_to_undo_or_redo(event):
            # Its number is an edit of the recording. Kept from the field, the key goes to the command.
            return True
        if not isinstance(event, QKeyEvent) or event.key() not in _NAVIGATION:
            return False
        has_alt = event.modifiers() & Qt.KeyboardModifier.AltModifier
        is_escape = event.type() == QEvent.Type.KeyPress and event.key() == _Key.Key_Escape
        if event.type() == QEvent.Type.ShortcutOverride and not has_alt:
            # Accepting this gives the key to the control, and not to the command that has it.
            event.accept()
        elif is_escape and not _is_cell_editor(watched):
            self._home.activateWindow()
            self._home.setFocus()
            return True
        return False


def _asks_to_undo_or_redo(event: QEvent) -> bool:
    if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.ShortcutOverride:
        return False
    return event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo)


def _is_cell_editor(widget: QObject) -> bool:
    viewport = widget.parent()
    return viewport is not None and isinstance(viewport.parent(), QAbstractItemView)
