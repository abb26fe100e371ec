"""A fault in the program itself: log it, make the edits safe, and say so."""

import traceback
from contextlib import suppress
from datetime import datetime

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from mocaviewer import __version__
from mocaviewer.gui.core.notices import Notices
from mocaviewer.gui.core.session import Session
from mocaviewer.locations import user_folder

_LOG_LIMIT = 1 << 20


def report_unexpected(session: Session, notices: Notices, error: BaseException) -> None:
    log = user_folder("log") / "mocaviewer.log"
    heading = f"\n{datetime.now():%Y-%m-%d %H:%M:%S} mocaviewer {__version__}\n"
    with suppress(OSError):
        log.parent.mkdir(parents=True, exist_ok=True)
        if log.exists() and log.stat().st_size > _LOG_LIMIT:
            log.replace(log.with_suffix(".old"))
        with log.open("a", encoding="utf-8") as file:
            file.writelines([heading, *traceback.format_exception(error)])
    edits = "Your edits could not be autosaved: use Save As now."
    if session.edits_are_safe():
        edits = "Your edits are safe."
    text = (
        f"Something went wrong in mocaviewer ({type(error).__name__}: {error}). {edits} Details are in {log}."
    )
    # A fault in painting comes again with every repaint, and a new banner would cause one.
    shown = notices.shown.get("unexpected")
    if shown is None or shown.text != text:
        answers = {"Show the Log": lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(log))}
        notices.post("unexpected", text, answers, warning=True)
