"""Notices above the plots. They stay until dealt with, and never stop the work."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QLayout, QWidget

from mocaviewer.gui.core.notices import Answers, Notices
from mocaviewer.gui.core.theme import mixed, theme
from mocaviewer.gui.core.widgets import CloseButton, button, column, label, row


class Banner(QWidget):
    """One notice, with a button for each of its answers."""

    def __init__(self, text: str, answers: Answers, warning: bool, dismiss: Callable[[], None]) -> None:
        super().__init__()
        self.text = text
        self._warning = warning
        self._dismiss = dismiss
        message = label(text, wrap=True)
        message.setIndent(8)
        message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        message.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        message.setMinimumWidth(120)
        self.buttons = {name: button(name, partial(self._answer, act)) for name, act in answers.items()}
        close = CloseButton("Dismiss", dismiss)
        layout = row(*self.buttons.values(), close, margin=4)
        layout.insertWidget(0, message, 1)
        self.setLayout(layout)
        for each in (*self.buttons.values(), close):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def _answer(self, act: Callable[[], object]) -> None:
        self._dismiss()
        act()

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = theme.colours.accent
        if self._warning:
            colour = theme.colours.warning
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), mixed(theme.colours.base, colour, 0.16))
            painter.fillRect(0, 0, 3, self.height(), QColor(colour))


class Banners(QWidget):
    """Shows the notices. `shown` holds the banner of each, by its key."""

    def __init__(self, notices: Notices) -> None:
        super().__init__()
        self._notices = notices
        self.shown: dict[str, Banner] = {}
        self._stack: QLayout = column(spacing=1)
        self.setLayout(self._stack)
        notices.posted.connect(self._add)
        notices.dismissed.connect(self._remove)

    def _add(self, key: str) -> None:
        self._remove(key)
        notice = self._notices.shown[key]
        dismiss = partial(self._notices.dismiss, key)
        self.shown[key] = Banner(notice.text, notice.answers, notice.warning, dismiss)
        self._stack.addWidget(self.shown[key])

    def _remove(self, key: str) -> None:
        banner = self.shown.pop(key, None)
        if banner is not None:
            banner.hide()
            banner.deleteLater()
