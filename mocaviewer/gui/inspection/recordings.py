"""Other recordings of the dataset, for work in the background."""

from collections.abc import Callable
from pathlib import Path

from mocaviewer.gui.session import Session
from mocaviewer.io.loading import load
from mocaviewer.model import Recording


def reader(session: Session) -> Callable[[Path], Recording]:
    """Reads recordings as they stand at this moment, unsaved edits included. Safe in any thread."""
    annotator = session.annotator
    held = {path: each.recording for (path, whose), each in session.documents.items() if whose == annotator}
    return lambda path: held.get(path) or load(path, annotator=annotator)
