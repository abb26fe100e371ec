"""Notices above the plots. They stay until dealt with, and never stop the work."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QLayout, QToolButton, QWidget

from mocaviewer.gui.theme import icon, mixed, theme
from mocaviewer.gui.widgets import button, column, label, row

Answers = Mapping[str, Callable[[], object]]


class Banner(QWidget):
    def __init__(self, text: str, answers: Answers, warning: bool, dismiss: Callable[[], None]) -> None:
        super().__init__()
        self.text, self._warning, self._dismiss = text, warning, dismiss
        message = label(text, wrap=True)
        message.setIndent(8)
        message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        message.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        message.setMinimumWidth(120)
        self.buttons = {name: button(name, partial(self._answer, act)) for name, act in answers.items()}
        close = QToolButton(autoRaise=True)
        close.setIcon(icon("close"))
        close.setToolTip("Dismiss")
        close.clicked.connect(dismiss)
        layout = row(*self.buttons.values(), close, margin=4)
        layout.insertWidget(0, message, 1)
        self.setLayout(layout)
        for each in (*self.buttons.values(), close):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def _answer(self, act: Callable[[], object]) -> None:
        self._dismiss()
        act()

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = theme.colours.warning if self._warning else theme.colours.accent
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), mixed(theme.colours.base, colour, 0.16))
            painter.fillRect(0, 0, 3, self.height(), QColor(colour))


class Banners(QWidget):
    """At most one banner per key. All go when another recording is shown."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: dict[str, Banner] = {}
        self._stack: QLayout = column(spacing=1)
        self.setLayout(self._stack)

    def post(self, key: str, text: str, answers: Answers | None = None, *, warning: bool = False) -> None:
        self.dismiss(key)
        self.shown[key] = Banner(text, answers or {}, warning, partial(self.dismiss, key))
        self._stack.addWidget(self.shown[key])

    def dismiss(self, key: str) -> None:
        if banner := self.shown.pop(key, None):
            banner.hide()
            banner.deleteLater()

    def clear(self) -> None:
        for key in list(self.shown):
            self.dismiss(key)
