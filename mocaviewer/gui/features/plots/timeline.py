"""The curves with the cuts and the playhead over them, in three layers that are redrawn apart."""

from math import hypot, inf, isnan

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QToolTip

from mocaviewer.gui.core.plots import BAND_HEIGHT, Canvas, Snap
from mocaviewer.gui.core.theme import theme
from mocaviewer.gui.core.time_view import LEFT, RIGHT
from mocaviewer.gui.core.widgets import blank_picture, scaled_font
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.plots import gutter
from mocaviewer.gui.features.plots.axes import AXIS_HEIGHT, paint_time_axis
from mocaviewer.gui.features.plots.content import PlotContent
from mocaviewer.gui.features.plots.curve import Curve
from mocaviewer.gui.features.plots.curves import Curves
from mocaviewer.gui.features.plots.legend import Legend
from mocaviewer.gui.features.plots.switches import AXIS_IN_SAMPLES

# Pixels either side of the playhead or of the pointer's ghost that their shapes can reach.
_REACH = 8
_SNAP_PIXELS, _VISIBLE_PIXELS = 9, 3
# Zoomed far out, the snap would otherwise reach into other cycles.
_SNAP_SECONDS = 0.25


class Timeline(Canvas):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._view = workspace.view
        self._content = workspace.part(PlotContent)
        self._small_font = scaled_font(self.font(), 0.85)
        self.curves = Curves()
        self.legend = Legend(self._small_font)
        self._gutter = gutter.Gutter(workspace, self, self.curves)
        self._rows: list[list[Curve]] = []
        assert workspace.plots.make_tool
        self._tool = workspace.plots.make_tool(self)
        self._curve_layer: QPixmap | None = None
        self._cut_layer: QPixmap | None = None
        self._playhead = 0
        self._ghost: QPointF | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(240, 130)
        self.setMouseTracking(True)
        for signal in (workspace.view.changed, theme.changed, self._content.changed):
            signal.connect(self.redraw_curves)
        workspace.plots.outdated.connect(self.redraw_cuts)
        workspace.playback.moved.connect(self._move_playhead)

    @property
    def band_top(self) -> int:
        return self.height() - AXIS_HEIGHT - BAND_HEIGHT

    def x_of(self, sample: float) -> float:
        return self._view.x_of(float(sample), self.width())

    def snap(self, point: QPointF, *, exact: bool = False, row_at: float | None = None) -> Snap:
        if self._curve_layer is None:
            self._draw_curve_layer()
        timemap = self._workspace.feed.timemap
        sample = timemap.clamp(round(self._view.sample_at(point.x(), self.width())))
        height = point.y()
        if row_at is not None:
            height = row_at
        row = self.curves.row_at(height)
        if row is None or not self._rows[row]:
            return Snap(sample, point.y())

        radius = 0
        if not exact:
            per_pixel = self._view.length / self.curves.rows[row].width()
            radius = max(1, round(min(_SNAP_PIXELS * per_pixel, _SNAP_SECONDS * timemap.rate)))
        candidates = []
        for curve in self._rows[row]:
            for near, y in self._points_near(row, curve, sample, radius):
                distance = abs(self.x_of(near) - point.x())
                if isnan(y):
                    # In a gap a curve is meant only if the row has no other.
                    distance, y = inf, height
                elif row_at is None:
                    # Of a peak and a trough, or of two curves, the one nearer on screen is meant.
                    distance = hypot(distance, y - point.y())
                candidates.append((distance, timemap.clamp(near), y, curve))
        _, nearest, y, curve = min(candidates, key=lambda candidate: candidate[0])
        return Snap(nearest, y, self._content.signal_to_propose_from(curve), self._content.is_picked(curve))

    def _points_near(self, row: int, curve: Curve, sample: int, radius: int) -> list[tuple[int, float]]:
        """The sample and height of a curve's landmarks within `radius`, or else of its value at `sample`."""
        rate = self._workspace.playback.clock.rate
        rows_per_sample = curve.signal.rate / rate
        samples, values = [sample], np.array([curve.value_at(sample / rate)])
        if radius and curve.spectra is None:
            # A marker is cut at its exact extrema, however flat. A sensor at rest has only noise for peaks.
            visible = inf
            if curve.signal.kind != "marker":
                visible = _VISIBLE_PIXELS * self.curves.units_per_pixel(row, curve)
            centre, reach = round(sample * rows_per_sample), round(radius * rows_per_sample)
            landmarks = curve.landmarks_near(centre, reach, visible)
            if landmarks:
                samples = [round(landmark / rows_per_sample) for landmark in landmarks]
                values = curve.values[landmarks]
        return list(zip(samples, self.curves.y_of(row, curve, values).tolist(), strict=True))

    def redraw_curves(self) -> None:
        self._curve_layer = self._ghost = None
        self.redraw_cuts()

    def redraw_cuts(self) -> None:
        self._cut_layer = None
        self.update()

    def show_ghost(self, point: QPointF | None) -> None:
        """Show where a click would put a cut."""
        if point != self._ghost:
            for each in (self._ghost, point):
                if each is not None:
                    self._update_column(round(each.x()))
            self._ghost = point

    def _draw_curve_layer(self) -> QPixmap:
        self._curve_layer = blank_picture(self, theme.colours.base)
        self._cut_layer = None
        with QPainter(self._curve_layer) as painter:
            self._paint_curves(painter)
        return self._curve_layer

    def _paint_curves(self, painter: QPainter) -> None:
        painter.setFont(self._small_font)
        self._rows = self._content.rows
        area = QRectF(0, 0, self.width(), self.band_top)
        self.curves.paint(painter, area, self._rows, self._view, self._workspace.playback.clock.rate)
        if self._workspace.session.current:
            axis = QRectF(LEFT, self.height() - AXIS_HEIGHT, self.width() - LEFT - RIGHT, AXIS_HEIGHT)
            paint_time_axis(painter, axis, *self.time_axis())

    def time_axis(self) -> tuple[float, float, str]:
        """The numbers at the two ends of the axis, and what they count. They are the lab's own."""
        rec, view = self._workspace.session.recording, self._view
        if self._workspace.switches.is_on(AXIS_IN_SAMPLES):
            return view.first + rec.frame_number(0), view.last + rec.frame_number(0), "sample"
        return rec.lab_seconds(view.first), rec.lab_seconds(view.last), "seconds"

    def _paint_cuts(self, painter: QPainter) -> None:
        if self._workspace.session.current:
            painter.setFont(self.font())
            self._tool.paint(painter)
        self.legend.paint_names(painter, self._rows, self.curves.rows)

    def _move_playhead(self, sample: int) -> None:
        x = round(min(max(self.x_of(sample), -_REACH), self.width() + _REACH))
        if x != self._playhead:
            self._update_column(self._playhead)
            self._update_column(x)
        self.update(self.legend.values_region)

    def _update_column(self, x: int) -> None:
        self.update(QRect(x - _REACH, 0, 2 * _REACH + 1, self.height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        curves = self._curve_layer
        if curves is None or curves.devicePixelRatio() != self.devicePixelRatioF():
            curves = self._draw_curve_layer()
        if self._cut_layer is None:
            self._cut_layer = curves.copy()
            with QPainter(self._cut_layer) as painter:
                self._paint_cuts(painter)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._cut_layer)
            self._gutter.paint(painter)
            self._paint_pointers(painter)
            playback = self._workspace.playback
            self.legend.paint_values(painter, playback.sample / playback.clock.rate)

    def _paint_pointers(self, painter: QPainter) -> None:
        colours = theme.colours
        sample = self._workspace.playback.sample
        bottom = self.band_top + BAND_HEIGHT
        if self._ghost is not None:
            painter.setPen(QPen(QColor(colours.accent), 1, Qt.PenStyle.DotLine))
            painter.drawLine(round(self._ghost.x()), 0, round(self._ghost.x()), self.band_top)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours.accent), 2))
            painter.drawEllipse(self._ghost, 4, 4)
        if self._view.first <= sample <= self._view.last:
            x = self._playhead = round(self.x_of(sample))
            painter.fillRect(x, 0, 1, bottom, QColor(colours.text))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.text))
            for y, way in ((0, 1), (bottom + 7, -1)):
                painter.drawPolygon([QPointF(x - 5, y), QPointF(x + 6, y), QPointF(x + 0.5, y + 8 * way)])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw_curves()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._view.turn_wheel(event, self.width())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._gutter.held = self._gutter.row_at(event.position())
        if self._gutter.held is None:
            self._tool.press(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._gutter.held is not None:
            self._gutter.drag(event)
            return
        if event.buttons() == Qt.MouseButton.NoButton:
            self._gutter.hover(self._gutter.row_at(event.position()))
        self._tool.move(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._gutter.held is None:
            self._tool.release(event)
        else:
            self._gutter.release(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._gutter.held = self._gutter.row_at(event.position())
        if self._gutter.held is None:
            self._tool.double_click(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.show_ghost(None)
        self._gutter.hover(None)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._gutter.row_at(QPointF(event.pos())) is not None:
            QToolTip.showText(event.globalPos(), gutter.HINT, self)
            return True
        return super().event(event)
