"""Long work off the window's thread, with progress and a way to cancel in the status bar."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEventLoop, Qt, QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from mocaviewer.errors import Cancelled
from mocaviewer.gui.widgets import button, label, row
from mocaviewer.progress import Progress

Result = TypeVar("Result")

# Seconds before a job shows itself: quick ones would only flicker.
_QUIET = 0.3


@dataclass(eq=False)
class Job:
    title: str
    key: str
    done: Callable[[Any], object]
    failed: Callable[[Exception], object] | None
    started: float = field(default_factory=time.monotonic)
    fraction: float | None = None
    cancelled: bool = False
    thread: threading.Thread | None = None

    def report(self, fraction: float) -> None:
        if self.cancelled:
            raise Cancelled(f"{self.title} was cancelled")
        self.fraction = fraction


class Jobs(QWidget):
    """`failed` carries any error that a job's own `failed` did not take."""

    failed = Signal(Exception)
    _ended = Signal(object, object, object)

    def __init__(self) -> None:
        super().__init__()
        self._running: list[Job] = []
        self._stopped = False
        self._title, self._bar = label(), QProgressBar(textVisible=False)
        self._bar.setFixedSize(140, 12)
        self._cancel = button("Cancel", lambda: self.cancel(self._visible()[-1].key))
        self._cancel.setFixedHeight(self.fontMetrics().height() + 4)
        self.setLayout(row(self._title, self._bar, self._cancel))
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._refresh)
        self._ended.connect(self._end, Qt.ConnectionType.QueuedConnection)
        self._refresh()

    @property
    def busy(self) -> bool:
        return bool(self._running)

    def run(
        self,
        title: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object] = lambda result: None,
        *,
        key: str = "",
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        """Run `work`, which must not touch Qt, then `done` or `failed` in the window's thread.

        A new job cancels an older one of the same `key`, whose result is dropped. A job without
        a title never shows.
        """
        if self._stopped:
            return
        self.cancel(key)
        job = Job(title, key or str(id(work)), done, failed)

        def attempt() -> None:
            try:
                self._ended.emit(job, [work(job.report)], None)
            except Exception as error:
                self._ended.emit(job, None, error)

        job.thread = threading.Thread(target=attempt, name=f"job {title}")
        self._running.append(job)
        self._timer.start()
        job.thread.start()

    def wait(self, title: str, work: Callable[[Progress], Result]) -> Result:
        """Run work that the next step depends on. The window keeps painting but takes no input."""
        loop, results, errors = QEventLoop(), list[Result](), list[Exception]()
        self._ended.connect(loop.quit, Qt.ConnectionType.QueuedConnection)
        self.run(title, work, results.append, failed=errors.append)
        while not results and not errors:
            loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        if errors:
            raise errors[0]
        return results[0]

    def cancel(self, key: str) -> None:
        for job in self._running:
            job.cancelled |= job.key == key
        self._refresh()

    def stop(self) -> None:
        """Cancel everything and wait, so that no file is left half written."""
        self._stopped = True
        for job in self._running:
            job.cancelled = True
        for job in self._running:
            if job.thread:
                job.thread.join()
        QCoreApplication.sendPostedEvents(self)

    def _end(self, job: Job, result: list[Any], error: Exception | None) -> None:
        self._running.remove(job)
        self._refresh()
        if job.cancelled:
            return
        if error is None:
            job.done(result[0])
        else:
            (job.failed or self.failed.emit)(error)

    def _visible(self) -> list[Job]:
        now = time.monotonic()
        return [
            job for job in self._running if job.title and not job.cancelled and now - job.started > _QUIET
        ]

    def _refresh(self) -> None:
        visible = self._visible()
        for widget in (self._title, self._bar, self._cancel):
            widget.setVisible(bool(visible))
        if visible:
            job = visible[-1]
            self._title.setText(f"{job.title}…")
            self._bar.setRange(0, 0 if job.fraction is None else 1000)
            self._bar.setValue(round(1000 * (job.fraction or 0)))
        if not self._running:
            self._timer.stop()
