"""Which stretch of the recording the plots show."""

from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QWheelEvent

from mocaviewer.gui.core.playback import Playback
from mocaviewer.gui.core.session import Session
from mocaviewer.gui.core.switches import Switch, Switches
from mocaviewer.model import Floats

Place = TypeVar("Place", float, Floats)

# Pixels beside the curves. Every strip under the plots keeps them, so that all line up.
LEFT, RIGHT = 64, 10
FOLLOW = Switch("follow", default=True)
_FEWEST_SAMPLES = 12
# Longer takes open zoomed in, since single cycles could not be told apart or clicked.
_OPENING_SECONDS = 30
# A take that is only a little longer than that opens whole.
_LONGEST_WHOLE_SECONDS = 42
# The wheel counts 120 to a notch. A notch pans by a tenth of the view, or zooms by a fifth.
_TURN_PER_VIEW = 1200
ZOOM_PER_TURN = 0.998
# Shares of the view: how near its edge the playhead may be put, and how far in a turn of the page leaves it.
_EDGE = 0.02
_LEAD = 0.1


class TimeView(QObject):
    """`first` and `last` are samples, and need not be whole."""

    changed = Signal()

    def __init__(self, session: Session, playback: Playback, switches: Switches) -> None:
        super().__init__()
        self._playback = playback
        self._switches = switches
        self.first, self.last = 0.0, 1.0
        session.opened.connect(self._restart)
        playback.moved.connect(self._follow)

    @property
    def length(self) -> float:
        return self.last - self.first

    def x_of(self, sample: Place, width: int) -> Place:
        """Where a sample lies in a strip of that width."""
        return LEFT + (sample - self.first) * (max(1, width - LEFT - RIGHT) / self.length)

    def sample_at(self, x: float, width: int) -> float:
        return self.first + (x - LEFT) * self.length / max(1, width - LEFT - RIGHT)

    def show(self, first: float, last: float) -> None:
        """Show this much, moved or shortened to stay inside the recording."""
        end = max(1, self._playback.clock.sample_count - 1)
        length = min(max(last - first, _FEWEST_SAMPLES), end)
        first = min(max(first, 0), end - length)
        if (first, first + length) != (self.first, self.last):
            self.first, self.last = first, first + length
            self.changed.emit()

    def zoom(self, factor: float, about: float) -> None:
        factor = max(factor, _FEWEST_SAMPLES / self.length)
        self.show(about - (about - self.first) * factor, about + (self.last - about) * factor)

    def pan(self, samples: float) -> None:
        self.show(self.first + samples, self.last + samples)

    def turn_wheel(self, event: QWheelEvent, width: int) -> None:
        """Zoom about the pointer; sideways or with Shift, pan."""
        turn = event.angleDelta()
        if abs(turn.x()) > abs(turn.y()) or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.pan(-(turn.x() or turn.y()) * self.length / _TURN_PER_VIEW)
        else:
            self.zoom(ZOOM_PER_TURN ** turn.y(), self.sample_at(event.position().x(), width))

    def _restart(self) -> None:
        clock = self._playback.clock
        length = _OPENING_SECONDS * clock.rate
        if clock.sample_count < _LONGEST_WHOLE_SECONDS * clock.rate:
            length = clock.sample_count
        self.show(clock.sample - 0.05 * length, clock.sample + 0.95 * length)

    def _follow(self, sample: int) -> None:
        """Turn the page, which is calmer to watch than scrolling and far cheaper to draw."""
        playback = self._playback
        if playback.playing and not self._switches.is_on(FOLLOW):
            return
        if playback.dragging:
            # Only as far as keeps the playhead in sight.
            self.pan(min(sample - self.first, 0) + max(sample - self.last, 0))
            return
        margin = _EDGE * self.length
        if playback.playing:
            margin = 0
        if self.first + margin <= sample <= self.last - margin:
            return
        is_going_back = sample < self.first + margin and playback.clock.direction <= 0
        if is_going_back:
            self.pan(sample - self.last + _LEAD * self.length)
        else:
            self.pan(sample - self.first - _LEAD * self.length)
