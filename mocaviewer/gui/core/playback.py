"""The clock, running in the window."""

from math import ceil

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from mocaviewer.editing.clock import Clock
from mocaviewer.gui.core.session import Session
from mocaviewer.model import TimeMap

_SHORTEST_TICK_MS, _LONGEST_TICK_MS = 4, 20
_TICK_WITHOUT_VIDEO_MS = 16.0


class Playback(QObject):
    """Every view follows `moved`. `dragging` is true while the mouse moves the playhead.

    The feed keeps `timemap` current.
    """

    moved = Signal(int)
    sought = Signal()
    """The clock was set, as against running on."""
    changed = Signal()
    """Direction, speed, looping or dragging."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.clock = Clock(1, 1)
        self.dragging = False
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._announced = 0
        self.timemap = TimeMap(1, 1)
        session.opened.connect(self._restart)

    @property
    def sample(self) -> int:
        return self.clock.sample

    @property
    def playing(self) -> bool:
        return bool(self.clock.direction)

    def seek(self, sample: int, *, dragging: bool = False) -> None:
        """Go there. Playback carries on, with the loop following, unless the mouse has hold."""
        self.clock.seek(sample)
        if self.playing and self.clock.looping and self.clock.span is None:
            self.clock.span = self.passage()
        if dragging != self.dragging:
            self.dragging = dragging
            self.pause()
        self.sought.emit()
        self._announce()

    def let_go(self) -> None:
        """The mouse no longer has hold of the playhead."""
        if self.dragging:
            self.seek(self.sample)

    def stop_at(self, sample: int) -> None:
        self.pause()
        self.seek(sample)

    def play(self, direction: int = 1, span: tuple[int, int] | None = None) -> None:
        """Play `span`; without one the whole recording or, while looping, the passage."""
        if span is None and self.clock.looping:
            span = self.clock.span or self.passage()
        self.clock.play(direction, span)
        self._schedule()
        self.changed.emit()
        self._announce()

    def pause(self) -> None:
        self.clock.pause()
        self._timer.stop()
        self.changed.emit()

    def set_speed(self, speed: float) -> None:
        self.clock.set_speed(speed)
        self.changed.emit()

    def set_looping(self, looping: bool) -> None:
        self.clock.looping = looping
        self.clock.span = None
        if looping and self.playing:
            self.clock.span = self.passage()
        self.changed.emit()

    def passage(self) -> tuple[int, int] | None:
        """What "this instance" means now."""
        if self._session.editing is None:
            return None
        return self._session.editing.passage(self.sample)

    def _restart(self) -> None:
        old = self.clock
        if self._session.current:
            rec = self._session.recording
            self.clock = Clock(rec.rate, rec.sample_count)
            # A recording opens at its first cut, or else where its marker is first seen.
            if rec.index.cuts:
                self.clock.seek(rec.index.cuts[0])
            elif self._session.marker:
                is_seen = ~np.isnan(rec.marker(self._session.marker)[:, 0])
                self.clock.seek(int(is_seen.argmax()))
        self.clock.speed = old.speed
        self.clock.looping = old.looping
        self._announced = self.sample
        self.dragging = False
        self.clock.pause()
        self._timer.stop()

    def _tick(self) -> None:
        self.clock.tick()
        if not self.playing:
            self.pause()
        self._announce()
        if self.playing:
            self._schedule()

    def _schedule(self) -> None:
        """Tick just as the next video frame is due, and evenly until then, so that frames keep time."""
        change = self.timemap.next_change(self.sample, self.clock.direction)
        wait = _TICK_WITHOUT_VIDEO_MS
        if change is not None:
            wait = max(1000 * self.clock.seconds_until(change), _SHORTEST_TICK_MS)
        ticks = ceil(wait / _LONGEST_TICK_MS)
        self._timer.start(ceil(wait / ticks))

    def _announce(self) -> None:
        if self.sample != self._announced:
            self._announced = self.sample
            self.moved.emit(self.sample)
