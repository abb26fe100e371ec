"""Shows a `Chart`, where the mouse or the keys pick one of its targets."""

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QScrollArea, QWidget

from mocaviewer.charts.chart import Chart
from mocaviewer.colours import Colours
from mocaviewer.gui.core.jobs import Jobs
from mocaviewer.gui.core.theme import theme
from mocaviewer.gui.core.time_view import ZOOM_PER_TURN

if TYPE_CHECKING:
    from mocaviewer.charts.rendering import Picture, Spot

_ROW_PIXELS, _MARGIN_PIXELS = 15, 80
# Pixels: how near the pointer picks a dot, and the radius of the ring around it.
_REACH, _RING = 14, 6.5
_MOST_ZOOM = 500
_CHOOSING = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
_DIRECTIONS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_WHOLE = (0.0, 1.0)


def as_image(picture: "Picture", scale: float) -> QImage:
    """A picture's pixels, to be painted `scale` times smaller."""
    height, width = picture.pixels.shape[:2]
    image = QImage(picture.pixels.data, width, height, QImage.Format.Format_RGBA8888)
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(scale)
    return image


def scrolling(view: "ChartView") -> QScrollArea:
    """For a chart that may have more rows than fit."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(view)
    return area


class ChartView(QWidget):
    """Charts are drawn in the background, so that neither they nor loading matplotlib stall playback.

    Attributes
    ----------
    chart
        What is shown, with the wheel's zoom if that is allowed; None if nothing is.
    spots
        The chart's targets as they lie on screen.
    marked
        The value of a target to keep outlined.
    """

    pointed = Signal(str)
    """Carries the text of the target under the pointer or the keys, or ""."""
    chosen = Signal(object)
    """Carries the value of the target that was clicked."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.TabFocus)
        self._jobs = jobs
        self.chart: Chart | None = None
        self.spots: list[Spot] = []
        self.marked: Any = None
        self._unzoomed: Chart | None = None
        self._can_zoom = False
        self._zoom = _WHOLE
        self._image = QImage()
        self._boxes = np.zeros((0, 4))
        self._plots: list[QRectF] = []
        self._current: int | None = None
        self._drawing = False
        self._drawn: object = None
        self.setMinimumSize(200, 160)
        theme.changed.connect(self._draw)

    def show_chart(self, chart: Chart | None, *, can_zoom: bool = False) -> None:
        self._unzoomed = chart
        self._can_zoom = can_zoom
        self.marked = None
        self._set_spots([], np.zeros((0, 4)))
        if chart is None:
            self._image = QImage()
        else:
            self.setMinimumHeight(max(160, chart.rows * _ROW_PIXELS + _MARGIN_PIXELS))
        self._zoom_to(_WHOLE)

    def box_of(self, number: int) -> QRectF:
        """Where one of `spots` is in the widget."""
        return QRectF(*self._boxes[number].tolist())

    def _zoom_to(self, zoom: tuple[float, float]) -> None:
        self._zoom = zoom
        self.chart = self._unzoomed
        if self.chart and zoom != _WHOLE:
            self.chart = self.chart.zoomed(*zoom)
        self._draw()

    def _draw(self) -> None:
        """One drawing at a time. When it is done, whatever has changed meanwhile is drawn."""
        chart = self.chart
        scale = self.devicePixelRatioF()
        wanted = chart, self.size(), scale, theme.colours
        if chart is None or self._drawing or not self.isVisible() or wanted == self._drawn:
            return
        self._drawing = True
        self._drawn = wanted
        work = partial(_render, chart, self.size() * scale, theme.colours, scale)
        self._jobs.run("", lambda _: work(), partial(self._take, chart, scale), failed=self._fail)

    def _take(self, chart: Chart, scale: float, picture: "Picture") -> None:
        self._drawing = False
        if self.chart is not None:
            self._image = as_image(picture, scale)
        if chart is self.chart:
            self._plots = [QRectF(*(side / scale for side in box)) for box in picture.plots]
            boxes = np.array([spot.box for spot in picture.spots]).reshape(-1, 4)
            self._set_spots(picture.spots, boxes / scale)
        self.update()
        self._draw()

    def _fail(self, error: Exception) -> None:
        self._drawing = False
        self._jobs.failed.emit(error)

    def _set_spots(self, spots: list["Spot"], boxes: np.ndarray) -> None:
        self._point_at(None)
        self.spots = spots
        self._boxes = boxes

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._draw()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours.base))
            painter.drawImage(0, 0, self._image)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._current is not None:
                self._outline(painter, self._current, 1.2)
            for number, spot in enumerate(self.spots):
                if self.marked is not None and spot.value == self.marked:
                    self._outline(painter, number, 2.4)

    def _outline(self, painter: QPainter, number: int, width: float) -> None:
        box = self.box_of(number)
        painter.setPen(QPen(QColor(theme.colours.text), width))
        if box.isEmpty():
            painter.drawEllipse(box.center(), _RING, _RING)
        else:
            painter.drawRect(box)

    def _spot_at(self, position: QPointF) -> int | None:
        """The bar or cell that holds a position, or the nearest dot within reach."""
        if not self.spots:
            return None
        point = np.array([position.x(), position.y()])
        corners, sizes = self._boxes[:, :2], self._boxes[:, 2:]
        distances = np.linalg.norm(point - point.clip(corners, corners + sizes), axis=1)
        nearest = int(distances.argmin())
        if distances[nearest] == 0 or (distances[nearest] <= _REACH and not sizes[nearest].any()):
            return nearest
        return None

    def _point_at(self, number: int | None) -> None:
        if number == self._current:
            return
        self._current = number
        self.update()
        if number is None:
            self.unsetCursor()
            self.pointed.emit("")
        else:
            self.setCursor(Qt.CursorShape.PointingHandCursor)
            self.pointed.emit(self.spots[number].text)

    def _choose(self) -> None:
        if self._current is not None:
            self.chosen.emit(self.spots[self._current].value)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._spot_at(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._point_at(self._spot_at(event.position()))
            self._choose()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._zoom_to(_WHOLE)

    def leaveEvent(self, event: QEvent) -> None:
        if not self.hasFocus():
            self._point_at(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Zoom about the pointer. Beside the plots the wheel scrolls."""
        plots = [plot for plot in self._plots if plot.contains(event.position())]
        if not (self._can_zoom and plots):
            event.ignore()
            return
        across = (event.position().x() - plots[0].left()) / plots[0].width()
        start, stop = self._zoom
        pointer = start + across * (stop - start)
        factor = ZOOM_PER_TURN ** event.angleDelta().y()
        length = float(np.clip((stop - start) * factor, 1 / _MOST_ZOOM, 1))
        start = float(np.clip(pointer - across * length, 0, 1 - length))
        self._zoom_to((start, start + length))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _CHOOSING:
            self._choose()
        elif key in _DIRECTIONS and self.spots:
            self._point_at(self._next_spot(_DIRECTIONS[key]))
        else:
            event.ignore()

    def _next_spot(self, direction: tuple[int, int]) -> int:
        """Left and right go through the spots in order. Up and down go to the nearest in another row."""
        if self._current is None:
            return 0
        right, down = direction
        if right:
            return int(np.clip(self._current + right, 0, len(self.spots) - 1))
        rows = np.array([spot.row for spot in self.spots])
        beyond = rows[down * (rows - rows[self._current]) > 0]
        if not len(beyond):
            return self._current
        next_row = beyond[np.abs(beyond - rows[self._current]).argmin()]
        candidates = np.flatnonzero(rows == next_row)
        sideways = np.abs(self._boxes[candidates, 0] - self._boxes[self._current, 0])
        return int(candidates[sideways.argmin()])


def _render(chart: Chart, pixels: QSize, colours: Colours, scale: float) -> "Picture":
    from mocaviewer.charts.rendering import render

    return render(chart, pixels.width(), pixels.height(), colours, scale=scale)
