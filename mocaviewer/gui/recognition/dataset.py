"""The open dataset's recordings, for work in another thread."""

from collections.abc import Iterable
from pathlib import Path

from mocaviewer.analysis.cleanup import cleaned
from mocaviewer.errors import MocaviewerError
from mocaviewer.gui.session import Session
from mocaviewer.io.loading import load
from mocaviewer.model import Recording
from mocaviewer.progress import Progress


class Snapshot:
    """Taken in the window's thread, with unsaved edits, and read in any. `unread` names the failures."""

    def __init__(self, session: Session) -> None:
        self.paths = [entry.path for entry in session.entries]
        self.unread: list[str] = []
        self._annotator, self._blind = session.annotator, session.blind
        documents = (each for each in session.documents.values() if each.annotator == session.annotator)
        self._open = {document.path: document.recording for document in documents}

    def read(self, paths: Iterable[Path], progress: Progress, *, shared: bool = True) -> list[Recording]:
        """The annotator's own work or, with `shared`, the published index where they have none."""
        recordings, wanted = [], list(paths)
        for done, path in enumerate(wanted):
            progress(done / len(wanted))
            try:
                rec = self._open.get(path) or load(path, annotator=self._annotator)
                borrows = shared and self._annotator and not self._blind and not rec.instances
                recordings.append(cleaned(load(path) if borrows else rec))
            except (MocaviewerError, OSError):
                self.unread.append(path.name)
        return recordings

    @property
    def note(self) -> str:
        return f" Could not be read: {', '.join(self.unread[:5])}." if self.unread else ""
