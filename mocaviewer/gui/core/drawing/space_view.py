"""A 3D view that can be orbited with the mouse."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPaintDeviceWindow, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from mocaviewer.analysis.orbit import Orbit
from mocaviewer.colours import Colours
from mocaviewer.gui.core.application import has_opengl
from mocaviewer.gui.core.drawing.painter import paint_shapes
from mocaviewer.gui.core.drawing.shapes import Lines, Shape, flatten
from mocaviewer.gui.core.theme import theme
from mocaviewer.gui.core.widgets import column
from mocaviewer.model import Floats

# The letters x, y and z as lines, so that neither renderer needs a font.
_LETTERS = (
    np.array([[[-3, -3], [3, 3]], [[-3, 3], [3, -3]]]),
    np.array([[[-3, -3], [0, 2]], [[3, -3], [-2, 6]]]),
    np.array([[[-3, -3], [3, -3]], [[3, -3], [-3, 3]], [[-3, 3], [3, 3]]]),
)


# A press that moves fewer pixels than this is a click.
_SLOP_PIXELS = 4
_DEGREES_PER_PIXEL = 0.5
_ZOOM_PER_TURN, _MOST_ZOOM = 0.9985, 30


def axis_arrows(orbit: Orbit, height: float, colours: Colours) -> list[Shape]:
    """Where x, y and z point, in pixels, for the bottom left corner of a view of this height."""
    origin = np.array([34, height - 34])
    arrows: list[Shape] = []
    for direction, letter, colour in zip(orbit.axes[:2].T, _LETTERS, colours.axes, strict=True):
        # An axis that points at the eye has no direction on screen.
        if np.hypot(*direction) > 0.2:
            shaft = [[origin, origin + 18 * direction]]
            name = letter + origin + 27 * direction
            arrows.append(Lines(np.concatenate([shaft, name]), colour, 1.4))
    return arrows


class SpaceView(QWidget):
    """Shows `set_shapes` from `orbit`. A double click goes back to `home`."""

    clicked = Signal(QPointF)
    hovered = Signal(QPointF)
    orbit_changed = Signal()

    def __init__(self, *, opengl: bool = True) -> None:
        super().__init__()
        self.orbit = self.home = Orbit()
        self._shapes: Sequence[Shape] = ()
        self._grip: QPointF | None = None
        self._moved = False
        self._surface: QWidget | QPaintDeviceWindow = self
        self.setMinimumSize(120, 90)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        if opengl and has_opengl():
            from mocaviewer.gui.core.drawing.gl_canvas import GlCanvas

            self._surface = GlCanvas(lambda: (QColor(theme.colours.base), self._flat()))
            holder = QWidget.createWindowContainer(self._surface, self)
            holder.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            holder.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.setLayout(column(holder))
        theme.changed.connect(self._surface.update)

    @property
    def uses_opengl(self) -> bool:
        return self._surface is not self

    def set_shapes(self, shapes: Sequence[Shape]) -> None:
        self._shapes = shapes
        self._surface.update()

    def set_orbit(self, orbit: Orbit, *, home: bool = False) -> None:
        self.orbit = orbit
        if home:
            self.home = orbit
        self._surface.update()

    def nearest(self, points: Floats, position: QPointF, reach: float = 12) -> int | None:
        """Which of (n, 3) points is drawn nearest to a position, if any is within `reach` pixels."""
        seen = self.orbit.project(points, self.width(), self.height())[:, :2]
        distances = np.nan_to_num(np.hypot(*(seen - (position.x(), position.y())).T), nan=np.inf)
        if distances.min(initial=np.inf) > reach:
            return None
        return int(distances.argmin())

    def _flat(self) -> list[Shape]:
        if not self._shapes:
            return []
        return [
            *flatten(self._shapes, self.orbit, self.width(), self.height()),
            *axis_arrows(self.orbit, self.height(), theme.colours),
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(theme.colours.base))
            if not self._is_under_the_canvas(painter):
                paint_shapes(painter, self._flat())

    def _is_under_the_canvas(self, painter: QPainter) -> bool:
        """On screen the OpenGL canvas covers this widget, but it is no part of a picture of the window."""
        if not (self.uses_opengl and self.isVisible()):
            return False
        screen = self.backingStore()
        return bool(screen) and painter.paintEngine() is screen.paintDevice().paintEngine()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position()
        self._moved = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is None:
            self.hovered.emit(event.position())
            return
        step = event.position() - self._grip
        if not self._moved and step.manhattanLength() < _SLOP_PIXELS:
            return
        self._grip = event.position()
        self._moved = True
        if event.buttons() == Qt.MouseButton.LeftButton and not event.modifiers():
            turn = step * _DEGREES_PER_PIXEL
            self._steer(self.orbit.turned(-turn.x(), turn.y()))
        else:
            per_pixel = 2 * self.orbit.radius / min(self.width(), self.height())
            self._steer(self.orbit.moved(-per_pixel * np.array([step.x(), step.y()]) @ self.orbit.axes[:2]))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None and not self._moved and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(event.position())
        self._grip = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._steer(self.home)

    def wheelEvent(self, event: QWheelEvent) -> None:
        radius = self.orbit.radius * _ZOOM_PER_TURN ** event.angleDelta().y()
        radius = min(max(radius, self.home.radius / _MOST_ZOOM), self.home.radius * _MOST_ZOOM)
        self._steer(replace(self.orbit, radius=radius))

    def _steer(self, orbit: Orbit) -> None:
        self.set_orbit(orbit)
        self.orbit_changed.emit()
