"""The workspace: all that features share. It holds models, and knows no feature."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMainWindow

from mocaviewer.editing.editor import Editor, NothingThere, Outcome
from mocaviewer.editing.placing import catch_up
from mocaviewer.errors import Cancelled, MocaviewerError
from mocaviewer.gui.core.actions import Actions
from mocaviewer.gui.core.cameras import Cameras
from mocaviewer.gui.core.feed import Feed
from mocaviewer.gui.core.jobs import Jobs
from mocaviewer.gui.core.measuring import Measuring
from mocaviewer.gui.core.notices import Notices
from mocaviewer.gui.core.outcomes import show_outcome
from mocaviewer.gui.core.panels import Panels
from mocaviewer.gui.core.playback import Playback
from mocaviewer.gui.core.plots import Plots
from mocaviewer.gui.core.reviewer import Reviewer
from mocaviewer.gui.core.session import Session
from mocaviewer.gui.core.switches import Switches
from mocaviewer.gui.core.time_view import TimeView
from mocaviewer.gui.core.unexpected import report_unexpected
from mocaviewer.wording import capitalised

Part = TypeVar("Part")


class Workspace(QObject):
    """Every command and panel takes this, reads its models and listens to their signals.

    Attributes
    ----------
    window
        The main window, as the parent of dialogs.
    session
        The dataset, the open documents, and the editor with its active tier and selection.
    playback, view, feed
        The clock, the stretch of time that the plots show, and the cameras' pictures.
    measuring, reviewer
        The videos' motion as far as it is measured, and the proposals under review.
    jobs, notices, switches
        Work in the background, what the person is told, and the options that are on or off.
    commands
        Each command's action by name, for buttons and context menus.
    panels, plots, cameras
        Where a feature offers a panel; a row, a layer or a lane; and an overlay.
    importers
        What to do with a dropped file that is no recording, by its suffix.
    viewpoint
        Gives the azimuth and elevation from which the skeleton is seen.
    """

    activated = Signal()
    """The window has come to the front, so other programs may have changed files."""
    closing = Signal()
    """Features should stop their own threads."""
    escaped = Signal()
    """Esc was pressed: whatever is half done should be let go."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self.window = window
        # Each model is made after those that it follows, so that it hears of a change after them.
        self.switches = Switches()
        self.notices = Notices()
        self.jobs = Jobs()
        self.session = Session()
        self.playback = Playback(self.session)
        self.view = TimeView(self.session, self.playback, self.switches)
        self.measuring = Measuring(self.session, self.view, self.jobs, self.notices)
        self.reviewer = Reviewer(self.session, self.playback, self.measuring, self.jobs, self.notices)
        self.feed = Feed(self.session, self.playback, self.reviewer)
        self.plots = Plots(self.session)
        self.cameras = Cameras(self.feed)
        self.commands = Actions()
        self.panels = Panels(window, self.session, self.feed)
        self.importers: dict[str, Callable[[Path], None]] = {}
        self.viewpoint: Callable[[], tuple[float, float] | None] = lambda: None
        self._parts: dict[object, Any] = {}

        self.jobs.failed.connect(self.report)
        self.session.opened.connect(self.notices.clear)
        self.session.requested.connect(self.catch_up)

    @property
    def idle(self) -> bool:
        """Whether all that was asked for is on screen."""
        if self.jobs.busy or self.reviewer.is_updating:
            return False
        return self.feed.settled

    @property
    def editor(self) -> Editor:
        """The shown document's editor. Pass what its functions return to `perform`."""
        return self.session.editor

    def perform(self, outcome: Outcome) -> None:
        """Show what a function of `mocaviewer.editing` has done."""
        show_outcome(outcome, self.session, self.playback, self.notices)

    def catch_up(self) -> None:
        """Before saving or leaving, let the intervals that are going on reach the playhead."""
        if self.session.editing and self.editor.ongoing:
            self.perform(catch_up(self.editor, self.playback.sample))

    def part(self, make: Callable[["Workspace"], Part]) -> Part:
        """A feature's one object of a class, made the first time that it is asked for."""
        if make not in self._parts:
            self._parts[make] = make(self)
        return self._parts[make]

    def say(self, message: str) -> None:
        """Show a passing message."""
        self.notices.say(message)

    def report(self, error: Exception) -> None:
        """Show an error. One that the person cannot put right is logged too."""
        if isinstance(error, Cancelled):
            return
        if isinstance(error, NothingThere):
            self.say(capitalised(str(error)))
        elif isinstance(error, MocaviewerError | OSError):
            self.notices.post("error", capitalised(str(error)), warning=True)
        else:
            report_unexpected(self.session, self.notices, error)

    def shut_down(self, *, discard: bool = False) -> None:
        """Stop all threads and let go of the documents. Unsaved edits stay autosaved unless discarded."""
        self.jobs.stop()
        for document in list(self.session.documents.values()):
            self.session.close(document, discard=discard)
        self.feed.close()
        self.closing.emit()
