"""Long work off the window's thread, with progress and a way to cancel in the status bar."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from mocaviewer.errors import Cancelled
from mocaviewer.gui.core.widgets import button, label, row
from mocaviewer.progress import Progress

Result = TypeVar("Result")

# Seconds before a job shows itself: quick ones would only flicker.
_QUIET = 0.3


@dataclass(eq=False)
class Job:
    """Work in a thread of its own. `report` is its `Progress`."""

    title: str
    key: str
    done: Callable[[Any], object]
    failed: Callable[[Exception], object] | None
    on_cancel: Callable[[], object]
    started: float = field(default_factory=time.monotonic)
    fraction: float | None = None
    cancelled: bool = False
    thread: threading.Thread | None = None

    def report(self, fraction: float) -> None:
        if self.cancelled:
            raise Cancelled(f"{self.title} was cancelled")
        self.fraction = fraction


class Jobs(QObject):
    """`failed` carries any error that a job's own `failed` did not take."""

    changed = Signal()
    failed = Signal(Exception)
    _ended = Signal(object, object, object)

    def __init__(self) -> None:
        super().__init__()
        self.running: list[Job] = []
        self._stopped = False
        self._ended.connect(self._end, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self.running)

    def is_running(self, key: str) -> bool:
        """Whether a job of this key is under way, and its result still wanted."""
        return any(job.key == key and not job.cancelled for job in self.running)

    def run(
        self,
        title: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object] = lambda result: None,
        *,
        key: str = "",
        failed: Callable[[Exception], object] | None = None,
        cancelled: Callable[[], object] = lambda: None,
    ) -> None:
        """Run `work`, which must not touch Qt, then `done` or `failed` in the window's thread.

        A new job cancels an older one of the same `key`, whose result is dropped. A job without
        a title never shows. `cancelled` is called only if the person presses Cancel.
        """
        if self._stopped:
            return
        self.cancel(key)
        job = Job(title, key or str(id(work)), done, failed, cancelled)

        def attempt() -> None:
            try:
                self._ended.emit(job, [work(job.report)], None)
            except Exception as error:
                self._ended.emit(job, None, error)

        job.thread = threading.Thread(target=attempt, name=f"job {title}")
        self.running.append(job)
        self.changed.emit()
        job.thread.start()

    def wait(self, title: str, work: Callable[[Progress], Result]) -> Result:
        """Run work that the next step depends on. The window keeps painting but takes no input."""
        results: list[Result] = []
        errors: list[Exception] = []
        loop = QEventLoop()
        self._ended.connect(loop.quit, Qt.ConnectionType.QueuedConnection)
        self.run(title, work, results.append, failed=errors.append)
        while not results and not errors:
            loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        if errors:
            raise errors[0]
        return results[0]

    def cancel(self, key: str) -> None:
        for job in self.running:
            if job.key == key:
                job.cancelled = True
        self.changed.emit()

    def stop(self) -> None:
        """Cancel everything and wait, so that no file is left half written."""
        self._stopped = True
        for job in self.running:
            job.cancelled = True
        for job in self.running:
            if job.thread:
                job.thread.join()
        QCoreApplication.sendPostedEvents(self)

    def _end(self, job: Job, result: list[Any], error: Exception | None) -> None:
        self.running.remove(job)
        self.changed.emit()
        if job.cancelled:
            return
        if error is None:
            job.done(result[0])
        elif job.failed:
            job.failed(error)
        else:
            self.failed.emit(error)


class JobBar(QWidget):
    """The newest job that has a title, with its progress and a button to cancel it."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._title = label()
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedSize(140, 12)
        self._cancel = button("Cancel", self._cancel_shown)
        self._cancel.setFixedHeight(self.fontMetrics().height() + 4)
        self.setLayout(row(self._title, self._bar, self._cancel))
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._refresh)
        jobs.changed.connect(self._refresh)
        self._refresh()

    def _shown(self) -> Job | None:
        for job in reversed(self._jobs.running):
            if job.title and not job.cancelled and time.monotonic() - job.started > _QUIET:
                return job
        return None

    def _cancel_shown(self) -> None:
        job = self._shown()
        if job is not None:
            self._jobs.cancel(job.key)
            job.on_cancel()

    def _refresh(self) -> None:
        job = self._shown()
        for widget in (self._title, self._bar, self._cancel):
            widget.setVisible(job is not None)
        if job is not None:
            self._title.setText(f"{job.title}…")
            if job.fraction is None:
                self._bar.setRange(0, 0)
            else:
                self._bar.setRange(0, 1000)
                self._bar.setValue(round(1000 * job.fraction))
        if not self._jobs.busy:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()
