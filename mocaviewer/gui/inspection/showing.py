"""Bring up a panel, and hand it the keyboard."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QWidget

from mocaviewer.gui.window import Window


def bring_up(window: Window, title: str, make: Callable[[Window], QWidget], **place: Any) -> None:
    """The same command closes the panel while it has the keyboard. `place` is for `Panels.show`."""
    dock = window.panels.docks.get(title)
    if (
        dock
        and dock.isVisible()
        and dock.isActiveWindow()
        and dock.isAncestorOf(dock.window().focusWidget() or window)
    ):
        dock.close()
        window.activateWindow()
        window.plots.timeline.setFocus()
        return
    panel = window.panels.show(title, lambda: make(window), **place)
    if dock is None and (own := panel.window()) is not window:
        # Low on the right, the cameras and the list stay in sight when a click leads somewhere.
        own.move(window.geometry().bottomRight() - own.rect().bottomRight() - QPoint(6, 28))
    panel.activateWindow()
    panel.setFocus(Qt.FocusReason.ShortcutFocusReason)
