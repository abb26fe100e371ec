"""Measures the motion of the shown recording's videos in the background, what is in view first."""

import time
from collections.abc import Callable, Collection, Mapping

from PySide6.QtCore import QObject, Qt, Signal

from mocaviewer.gui.core.jobs import Jobs
from mocaviewer.gui.core.notices import Notices
from mocaviewer.gui.core.session import Session
from mocaviewer.gui.core.time_view import TimeView
from mocaviewer.progress import Progress
from mocaviewer.signals.flow import NOTHING_MEASURED, VideoMotion, video_motion

Motions = Mapping[str, VideoMotion]
"""What is measured of some videos, by their paths."""

_NOTICE = "measuring"
# Seconds between reports. They are quick while the curves are seen to grow, and then leave the time
# to the measuring.
_SHORT_PAUSE, _LONG_PAUSE = 0.4, 3.0
# In a view of more seconds than this, the curves grow too slowly to watch.
_WIDEST_VIEW = 300


class Measuring(QObject):
    """The plots say which videos to measure. They and the proposals use what there is so far.

    Attributes
    ----------
    motions
        What is measured of those videos. It is replaced and never changed, so threads may keep it.
    """

    advanced = Signal()
    """More is measured, or the measuring has ended."""
    _reported = Signal(object, object)

    def __init__(self, session: Session, view: TimeView, jobs: Jobs, notices: Notices) -> None:
        super().__init__()
        self._session = session
        self._view = view
        self._jobs = jobs
        self._notices = notices
        self.motions: Motions = {}
        self._running: dict[str, _Watcher] = {}
        self._reported.connect(self._take, Qt.ConnectionType.QueuedConnection)
        session.opened.connect(self._forget)
        view.changed.connect(self._follow_view)

    @property
    def is_running(self) -> bool:
        return bool(self._running)

    def measure(self, paths: Collection[str]) -> None:
        """Measure these videos, and stop at any others."""
        if set(paths) == set(self.motions):
            return
        for path in set(self._running) - set(paths):
            self._stop(path)
        new = set(paths) - set(self.motions)
        self.motions = {path: self.motions.get(path, NOTHING_MEASURED) for path in paths}
        for path in sorted(new):
            self._start(path)
        if not self._stopped_short():
            self._notices.dismiss(_NOTICE)
        self.advanced.emit()

    def covers_view(self, motions: Motions) -> bool:
        """Whether all that the plots show is measured in these, which are `motions` of now or earlier."""
        return all(motion.covers(*self._seconds_in_view(path)) for path, motion in motions.items())

    def is_short_of_view(self, earlier: Motions) -> bool:
        """Whether earlier `motions` lack a part of the view, and more has come since or is coming."""
        has_more = self.is_running or self.motions is not earlier
        return has_more and not self.covers_view(earlier)

    def has_outgrown(self, earlier: Motions) -> bool:
        """Whether what came of earlier `motions` is worth making again: at the end, or for the view."""
        if self.is_running:
            return self.covers_view(self.motions) and not self.covers_view(earlier)
        return self.motions is not earlier

    def _start(self, path: str) -> None:
        watcher = _Watcher(path, self._seconds_in_view(path), self._reported.emit)
        self._running[path] = watcher

        def work(progress: Progress) -> VideoMotion:
            return video_motion(path, progress, watcher)

        def done(motion: VideoMotion) -> None:
            del self._running[path]
            self._show(path, motion)

        def failed(error: Exception) -> None:
            del self._running[path]
            self.advanced.emit()
            self._jobs.failed.emit(error)

        def cancelled() -> None:
            del self._running[path]
            self.advanced.emit()
            text = "The video's motion is measured only in part, and nothing is proposed in the rest."
            self._notices.post(_NOTICE, text, {"Measure the Rest": self._resume})

        self._jobs.run(
            "Measuring the video", work, done, key=_job_key(path), failed=failed, cancelled=cancelled
        )

    def _stop(self, path: str) -> None:
        del self._running[path]
        self._jobs.cancel(_job_key(path))

    def _forget(self) -> None:
        for path in list(self._running):
            self._stop(path)
        self.motions = {}

    def _stopped_short(self) -> list[str]:
        unfinished = [path for path, motion in self.motions.items() if not motion.covers()]
        return [path for path in unfinished if path not in self._running]

    def _resume(self) -> None:
        for path in self._stopped_short():
            self._start(path)
        self.advanced.emit()

    def _take(self, watcher: "_Watcher", motion: VideoMotion) -> None:
        # A report may arrive after its job was cancelled.
        if self._running.get(watcher.path) is watcher:
            self._show(watcher.path, motion)

    def _show(self, path: str, motion: VideoMotion) -> None:
        self.motions = {**self.motions, path: motion}
        self.advanced.emit()

    def _follow_view(self) -> None:
        for path, watcher in self._running.items():
            watcher.in_view = self._seconds_in_view(path)

    def _seconds_in_view(self, path: str) -> tuple[float, float]:
        """The video's own seconds at the two ends of the plots."""
        if self._session.current:
            rec = self._session.recording
            for camera in rec.cameras:
                if camera.path == path:
                    first = camera.video_seconds(self._view.first / rec.rate)
                    last = camera.video_seconds(self._view.last / rec.rate)
                    return first, last
        return 0.0, 0.0


def _job_key(path: str) -> str:
    return f"measure {path}"


class _Watcher:
    """Steers one measurement to the video seconds `in_view`, and reports on it now and then."""

    def __init__(
        self, path: str, in_view: tuple[float, float], report: Callable[["_Watcher", VideoMotion], None]
    ) -> None:
        self.path = path
        self.in_view = in_view
        self._report = report
        self._last_report = NOTHING_MEASURED
        self._reported_at = time.monotonic()

    def wanted_first(self) -> float:
        return self.in_view[0]

    def advanced(self, so_far: Callable[[], VideoMotion]) -> None:
        first, last = self.in_view
        pause = _SHORT_PAUSE
        if last - first > _WIDEST_VIEW or self._last_report.covers(first, last):
            pause = _LONG_PAUSE
        if time.monotonic() - self._reported_at >= pause:
            self._last_report = so_far()
            self._reported_at = time.monotonic()
            self._report(self, self._last_report)
