"""Start the window, or render it to a picture."""

import gc
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType
from typing import Any

from PySide6.QtCore import QBuffer, QEventLoop, QTimer
from PySide6.QtWidgets import QWidget

from mocaviewer.errors import FileError, InputError
from mocaviewer.gui.core import display
from mocaviewer.gui.core.application import application, is_on_screen
from mocaviewer.gui.core.opening import open_path
from mocaviewer.gui.core.settings import settings
from mocaviewer.gui.features.files.demo import finish_demo
from mocaviewer.gui.window import Window
from mocaviewer.io.store.outputs import write_atomically

_SCREENSHOT_SIZE = (1600, 900)
# One piece of work starts another, so the window is idle only if it is so several times in a row.
_IDLE_LOOKS, _LOOK_MS = 4, 20


def launch(
    path: Path | None,
    *,
    screenshot: Path | None = None,
    first: Path | None = None,
    annotator: str | None = None,
    videos: Sequence[Path] | None = None,
    is_demo: bool = False,
    **choices: Any,
) -> None:
    """Show the window until it is closed. `choices` are `load`'s `rate`, `units` and `up`.

    Without `annotator`, the remembered name is used. An empty one clears it.
    """
    app = application()
    if not screenshot and not is_on_screen():
        raise InputError(f"{display.NO_DISPLAY}. If there is one, `mocaviewer doctor` says what is missing")
    if annotator == "":
        settings().remove("annotator")
    window = Window()
    workspace = window.workspace
    workspace.session.annotator = annotator or workspace.session.annotator
    errors: list[Exception] = []
    failed = None
    if screenshot:
        failed = errors.append
    if path:
        open_path(workspace, path, first=first, videos=videos, failed=failed, **choices)
    if screenshot:
        _render(window, screenshot, errors)
        return
    if path and is_demo:
        finish_demo(workspace, path)

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, Exception):
            workspace.report(error)

    sys.excepthook = report
    # Edits are autosaved, so Ctrl+C may end the program at once.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if settings().contains("geometry"):
        window.show()
    else:
        # Only the window manager knows how much room its frame takes.
        window.showMaximized()
    # What exists now lives to the end, and collections that skip it never stall playback.
    gc.freeze()
    app.exec()


def _render(window: Window, target: Path, errors: list[Exception]) -> None:
    window.resize(*_SCREENSHOT_SIZE)
    window.workspace.panels.reset()
    window.show()
    wait_until_idle(window)
    try:
        if errors:
            raise errors[0]
        save_picture(window, target)
    finally:
        window.workspace.shut_down(discard=True)


def wait_until_idle(window: Window) -> None:
    """Run the window until all that was asked for is on screen."""
    loop = QEventLoop()
    idle_looks = 0
    while idle_looks < _IDLE_LOOKS:
        QTimer.singleShot(_LOOK_MS, loop.quit)
        loop.exec()
        if window.workspace.idle:
            idle_looks += 1
        else:
            idle_looks = 0


def save_picture(widget: QWidget, target: Path) -> None:
    # Python opens the file, since Qt cannot name one whose path is not UTF-8.
    picture = QBuffer()
    picture.open(QBuffer.OpenModeFlag.WriteOnly)
    if not widget.grab().save(picture, target.suffix.lstrip(".").upper() or None):
        raise FileError(target, "cannot be written; name a .png in a folder that exists")
    write_atomically(target, bytes(picture.data().data()))
