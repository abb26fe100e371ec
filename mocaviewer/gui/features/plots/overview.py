"""The whole take in a strip, with the part that the plots show."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from mocaviewer.gui.core.drawing.painter import draw_curve, draw_uprights
from mocaviewer.gui.core.theme import faded, theme
from mocaviewer.gui.core.time_view import LEFT, RIGHT
from mocaviewer.gui.core.widgets import blank_picture
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.plots.content import PlotContent
from mocaviewer.model import Floats

_HEIGHT, _TICK = 34, 6
_CURVE_TOP, _CURVE_HEIGHT = 5, 20


class Overview(QWidget):
    """Drag the frame to pan; press outside it, or anywhere if it spans all, to move the playhead."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._view = workspace.view
        self._content = workspace.part(PlotContent)
        self._curve: QPixmap | None = None
        self._strip: QPixmap | None = None
        self._grip: float | None = None
        self._playhead = 0
        self.setFixedHeight(_HEIGHT)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        for signal in (
            workspace.view.changed,
            workspace.session.edited,
            workspace.reviewer.changed,
            workspace.feed.cameras_changed,
        ):
            signal.connect(self._redraw)
        theme.changed.connect(self._redraw_curve)
        self._content.changed.connect(self._redraw_curve)
        workspace.playback.moved.connect(self._move_playhead)

    def _redraw_curve(self) -> None:
        self._curve = None
        self._redraw()

    def _redraw(self) -> None:
        self._strip = None
        self.update()

    def _per_sample(self) -> float:
        return max(1, self.width() - LEFT - RIGHT) / max(1, self._workspace.playback.clock.sample_count - 1)

    def _x(self, samples: object) -> Floats:
        return LEFT + np.asarray(samples, dtype=float) * self._per_sample()

    def _sample_under(self, event: QMouseEvent) -> float:
        return (event.position().x() - LEFT) / self._per_sample()

    def _move_playhead(self, sample: int) -> None:
        x = round(LEFT + sample * self._per_sample())
        if x != self._playhead:
            self.update(self._playhead - 1, 0, 3, _HEIGHT)
            self.update(x - 1, 0, 3, _HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._curve is None:
            self._curve = self._draw_curve()
        if self._strip is None:
            self._strip = self._curve.copy()
            with QPainter(self._strip) as painter:
                self._paint_marks(painter)
        self._playhead = round(LEFT + self._workspace.playback.sample * self._per_sample())
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._strip)
            painter.fillRect(self._playhead, 0, 1, _HEIGHT, QColor(theme.colours.text))

    def _draw_curve(self) -> QPixmap:
        picture = blank_picture(self, theme.colours.window)
        liveliest = self._liveliest_curve()
        if liveliest is None:
            return picture
        samples, values = liveliest
        high = np.nanmax(values)
        extent = high - np.nanmin(values) or 1
        ys = _CURVE_TOP + (high - values) / extent * _CURVE_HEIGHT
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.colours.quiet), 0))
            draw_curve(painter, self._x(samples), ys)
        return picture

    def _liveliest_curve(self) -> tuple[Floats, Floats] | None:
        """The samples and values, thinned, of whichever of the first three curves moves most."""
        rate = self._workspace.playback.clock.rate
        curves = [curve for row in self._content.rows for curve in row]
        thinned = []
        for curve in curves[:3]:
            rows, values = curve.thinned(0, len(curve.values), self.width() // 2)
            if np.isfinite(values).any():
                thinned.append((rows * rate / curve.signal.rate, values))
        return max(thinned, key=lambda each: np.nansum(np.abs(np.diff(each[1]))), default=None)

    def _paint_marks(self, painter: QPainter) -> None:
        workspace = self._workspace
        colours = theme.colours
        proposed = [each.sample for each in workspace.reviewer.open]
        for samples, colour in ((workspace.session.tier.cuts, colours.text), (proposed, colours.proposal)):
            painter.setPen(QColor(colour))
            draw_uprights(painter, np.unique(self._x(samples).round()), _HEIGHT - _TICK, _HEIGHT)
        # A line along the top shows where there is video.
        for seconds in workspace.feed.timemap.frame_seconds:
            if seconds is not None:
                ends = seconds[[0, -1]] * workspace.playback.clock.rate
                left, right = self._x(ends).clip(LEFT, self.width() - RIGHT)
                painter.fillRect(QRectF(left, 1, right - left, 2), QColor(colours.axes[1]))
        left, right = self._x([self._view.first, self._view.last])
        painter.setPen(faded(colours.accent, 0.8))
        painter.setBrush(faded(colours.accent, 0.12))
        painter.drawRect(QRectF(left, 0, max(2, right - left), _HEIGHT - 1))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._redraw_curve()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._view.turn_wheel(event, self.width())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        view = self._view
        sample = self._sample_under(event)
        is_zoomed = view.length < self._workspace.playback.clock.sample_count - 1
        if is_zoomed and view.first <= sample <= view.last:
            self._grip = sample - view.first
        else:
            self._grip = None
            view.pan(sample - view.first - view.length / 2)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        sample = self._sample_under(event)
        if self._grip is None:
            self._workspace.playback.seek(round(sample), dragging=True)
        else:
            self._view.pan(sample - self._grip - self._view.first)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._workspace.playback.let_go()
