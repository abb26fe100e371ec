"""The full-screen window. It presents frames at the display's rate and passes keys on."""

import time
from collections import deque
from collections.abc import Callable, Hashable
from itertools import pairwise
from statistics import median
from typing import Protocol

from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QRegion,
    QScreen,
    QSurfaceFormat,
)
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QWidget

from mocaviewer.experiment.record import Display
from mocaviewer.gui.core.application import opengl_renderer, set_collecting
from mocaviewer.gui.core.widgets import column
from mocaviewer.gui.features.experiment.screens import BACKGROUND, pixels_of

_REPEAT_MS = 10
# A screen that reports a lower refresh rate does not know its own.
_SLOWEST_HZ = 20
_USUAL_HZ = 60.0
_SOFTWARE = ("llvmpipe", "softpipe", "swrast", "software", "gdi generic", "basic render")


class Show(Protocol):
    """What a stimulus window presents. Times are `time.perf_counter`'s."""

    @property
    def over(self) -> bool: ...

    def advance(self, now: float) -> Hashable:
        """Prepare the frame for `now`. Returns something that changes whenever the still parts do."""

    def moving(self, size: QSize) -> QRegion: ...

    def paint(self, painter: QPainter, size: QSize, now: float, *, whole: bool) -> None:
        """Without `whole`, only the moving parts are needed."""

    def presented(self, now: float) -> None: ...

    def press(self, key: str, now: float) -> None: ...

    def lost_keyboard(self) -> None: ...


def has_graphics_card() -> bool:
    """OpenGL in software waits for no refresh, and is far slower than copying what moved."""
    renderer = opengl_renderer().lower()
    return bool(renderer) and not any(name in renderer for name in _SOFTWARE)


class _Swapping(QOpenGLWidget):
    def __init__(self, draw: Callable[[QWidget], None]) -> None:
        super().__init__()
        self._draw = draw
        wanted = QSurfaceFormat.defaultFormat()
        wanted.setSwapInterval(1)
        wanted.setSamples(4)
        self.setFormat(wanted)

    def paintGL(self) -> None:
        self._draw(self)


class StimulusWindow(QWidget):
    """With a graphics card, each buffer swap starts the next frame; without, a timer does."""

    ended = Signal()

    def __init__(self, screen: QScreen) -> None:
        super().__init__()
        self.refresh_rate = round(screen.refreshRate(), 2)
        if self.refresh_rate < _SLOWEST_HZ:
            self.refresh_rate = _USUAL_HZ
        self.pixels = pixels_of(screen)
        self._show: Show | None = None
        self._held: set[int] = set()
        self._released: dict[int, int] = {}
        self._times = deque[float](maxlen=31)
        self._now = self._due = 0.0
        self._state: Hashable = None
        self._moving = QRegion()
        self._only_moving = False
        self._drawn = False
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._frame)
        self._swapping: _Swapping | None = None
        if has_graphics_card():
            self._swapping = _Swapping(self._draw)
            self.setLayout(column(self._swapping))
            self._swapping.frameSwapped.connect(self._swapped)
        self.setWindowTitle("Experiment")
        self.setWindowModality(Qt.WindowModality.ApplicationModal)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.setScreen(screen)
        self.setGeometry(screen.geometry())

    def present(self, show: Show) -> None:
        """Go full screen until the show is over. It then emits `ended` and deletes itself."""
        self._show = show
        set_collecting(False)
        self.showFullScreen()
        self.activateWindow()
        self.setFocus()
        self._timer.start(0)

    @property
    def locked(self) -> bool:
        """Swaps are asked for at twice the refresh rate, so they keep to it only if they wait for it."""
        steps = [after - before for before, after in pairwise(self._times)]
        return bool(self._swapping and steps) and 0.8 < median(steps) * self.refresh_rate < 1.2

    def display(self) -> Display:
        size = self.size() * self.devicePixelRatioF()
        return Display(self.screen().name(), (size.width(), size.height()), self.refresh_rate, self.locked)

    def _frame(self) -> None:
        show = self._show
        if show is None:
            return
        began = time.perf_counter()
        period = 1 / self.refresh_rate
        self._now = began
        if self.locked:  # The frame will appear at the next refresh.
            self._now += period
        state = show.advance(self._now), self.size()
        if show.over:
            self.close()
        elif self._swapping:
            self._due = began + period / 2
            self._swapping.update()
        else:
            # After a stall, the beat starts anew instead of hurrying to catch up.
            if began - self._due >= period / 2:
                self._due = began
            self._due += period
            self._repaint(show, state)
            self._wait()

    def _repaint(self, show: Show, state: Hashable) -> None:
        """Without a graphics card. While the `state` stays the same, only what moves is drawn."""
        self._drawn = False
        if state == self._state:
            self._only_moving = True
            self.repaint(self._moving)
            self._only_moving = False
        else:
            self._moving = show.moving(self.size())
            self.repaint(QRegion(self.rect()))
        if self._drawn:  # Not while the window is still unmapped.
            self._state = state
            show.presented(time.perf_counter())

    def _swapped(self) -> None:
        if self._show:
            self._times.append(time.perf_counter())
            self._show.presented(self._times[-1])
            self._wait()

    def _wait(self) -> None:
        self._timer.start(max(round(1000 * (self._due - time.perf_counter())), 0))

    def _draw(self, surface: QWidget, *, whole: bool = True) -> None:
        with QPainter(surface) as painter:
            painter.fillRect(self.rect(), BACKGROUND)
            if self._show:
                self._show.paint(painter, self.size(), self._now, whole=whole)
        self._drawn = True

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._swapping:
            self._draw(self, whole=not self._only_moving or event.region() != self._moving)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        now = time.perf_counter()
        # X11 repeats a held key as a release and a press at one instant, and Qt recognises only some.
        released = self._released.get(event.key())
        repeat = event.isAutoRepeat()
        if released and 0 <= event.timestamp() - released <= _REPEAT_MS:
            repeat = True
        held = event.key() in self._held
        self._held.add(event.key())
        if self._show and not repeat and not held:
            self._show.press(QKeySequence(event.key()).toString().replace("Return", "Enter"), now)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self._released[event.key()] = event.timestamp()
        if not event.isAutoRepeat():
            self._held.discard(event.key())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and not self.isActiveWindow() and self._show:
            self._held.clear()
            self._show.lost_keyboard()
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._show and not self._show.over:
            self._show.press("Esc", time.perf_counter())
            event.ignore()
        elif self._show:
            self._show = None
            set_collecting(True)
            self.hide()
            self.deleteLater()
            self.ended.emit()
