"""The main window: it builds the parts and holds them together."""

from pathlib import Path

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from mocaviewer.errors import Cancelled, MocaviewerError
from mocaviewer.gui.actions import Actions
from mocaviewer.gui.banners import Banners
from mocaviewer.gui.browser import Browser
from mocaviewer.gui.cameras.feed import Feed
from mocaviewer.gui.cameras.panel import CameraPanel
from mocaviewer.gui.commands import feature_modules
from mocaviewer.gui.files import opening, saving
from mocaviewer.gui.focus import KeyRouter, focus_by_keyboard_only
from mocaviewer.gui.instances import InstancePanel
from mocaviewer.gui.jobs import Jobs
from mocaviewer.gui.panels import Panels
from mocaviewer.gui.playback import Playback
from mocaviewer.gui.plots.panel import PlotPanel
from mocaviewer.gui.plots.view import TimeView
from mocaviewer.gui.review.panel import ProposePanel
from mocaviewer.gui.review.reviewer import Reviewer
from mocaviewer.gui.session import Session
from mocaviewer.gui.space.panel import SkeletonPanel
from mocaviewer.gui.unexpected import report_unexpected
from mocaviewer.gui.welcome import Welcome
from mocaviewer.gui.widgets import column

_MESSAGE_MS = 8000


class Window(QMainWindow):
    """Commands and panels get the window, and reach all else through its attributes."""

    activated = Signal()
    closing = Signal()

    def __init__(self) -> None:
        super().__init__()
        # The models come first, so that they hear of a change before any view does.
        self.session: Session = Session()
        self.jobs: Jobs = Jobs()
        self.playback: Playback = Playback(self.session)
        self.reviewer: Reviewer = Reviewer(self)
        self.feed: Feed = Feed(self)
        self.view: TimeView = TimeView(self.session, self.playback)
        self.commands: Actions = Actions(self)

        self.banners: Banners = Banners()
        self.plots: PlotPanel = PlotPanel(self)
        self.cameras: CameraPanel = CameraPanel(self)
        self.skeleton: SkeletonPanel = SkeletonPanel(self)
        self.browser: Browser = Browser(self)
        self.propose: ProposePanel = ProposePanel(self)
        self.instances: InstancePanel = InstancePanel(self)
        self._pages, centre = QStackedWidget(), QWidget()
        self._pages.addWidget(Welcome(self))
        self._pages.addWidget(self.plots)
        layout = column(self.banners, spacing=0)
        layout.addWidget(self._pages, 1)
        centre.setLayout(layout)
        focus_by_keyboard_only(self.plots)
        self.plots.timeline.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCentralWidget(centre)
        self.statusBar().addPermanentWidget(self.jobs)
        self.panels: Panels = Panels(self)
        self._keys = KeyRouter(self, self.plots.timeline)
        self.setAcceptDrops(True)

        self.jobs.failed.connect(self.report)
        self.session.opened.connect(self._show_page)
        for signal in (self.session.changed, self.session.saved):
            signal.connect(self._show_title)
        for signal in (self.session.dataset_changed, self.session.changed, self.session.saved):
            signal.connect(self.commands.refresh)
        self.reviewer.changed.connect(self.commands.refresh)
        for feature in feature_modules():
            if hasattr(feature, "install"):
                feature.install(self)
        self._show_title()
        self.commands.refresh()

    @property
    def idle(self) -> bool:
        """Whether all that was asked for is on screen."""
        return not (self.jobs.busy or self.reviewer.is_updating or self.browser.busy) and self.feed.settled

    def open(self, path: Path | str) -> None:
        """Open a dataset folder or one recording, in the background."""
        opening.open_path(self, Path(path))

    def go_to(self, path: Path, sample: int) -> None:
        """Show a sample of any recording."""
        opening.show_recording(self, path, then=lambda: self.playback.stop_at(sample))

    def say(self, message: str) -> None:
        self.statusBar().showMessage(message, _MESSAGE_MS)

    def report(self, error: Exception) -> None:
        if isinstance(error, MocaviewerError | OSError):
            if not isinstance(error, Cancelled):
                self.banners.post("error", str(error), warning=True)
        else:
            report_unexpected(self, error)

    def _show_page(self) -> None:
        self.banners.clear()
        if self.session.current is None:
            # Hiding the plots would pass the focus to the filter, which then swallows every key.
            self.plots.timeline.clearFocus()
        self._pages.setCurrentIndex(int(self.session.current is not None))
        if self.focusWidget() is not self.browser.tree:
            self.plots.timeline.setFocus()

    def _show_title(self) -> None:
        document, root = self.session.current, self.session.root
        parts = [document and document.path.name + "[*]", root and root.is_dir() and root.name]
        parts += [self.session.annotator and f"annotating as {self.session.annotator}", "mocaviewer"]
        self.setWindowTitle(" – ".join(part for part in parts if part))
        if document:
            self.setWindowModified(document.modified)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.activated.emit()
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        dropped = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        try:
            opening.open_dropped(self, dropped)
        except MocaviewerError as error:
            self.report(error)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.playback.pause()
        if not saving.settle_unsaved(self):
            event.ignore()
            return
        self.panels.remember()
        self.shut_down()

    def shut_down(self, *, discard: bool = False) -> None:
        """Stop all threads and let go of the documents. Unsaved edits stay autosaved unless discarded."""
        self.closing.emit()
        self.jobs.stop()
        for document in list(self.session.documents.values()):
            self.session.close(document, discard=discard)
        self.feed.close()
