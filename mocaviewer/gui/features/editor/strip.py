"""The lanes under the plots. It is out of sight while there are none."""

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRect, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QScrollBar, QSizePolicy, QToolTip, QWidget

from mocaviewer.editing.editor import TierKey
from mocaviewer.editing.selecting import describe
from mocaviewer.editing.tier_edits import extent
from mocaviewer.gui.core.plots import Snap
from mocaviewer.gui.core.theme import theme
from mocaviewer.gui.core.time_view import LEFT, RIGHT
from mocaviewer.gui.core.widgets import blank_picture, scaled_font, tooltip
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.editor.lane import Lane
from mocaviewer.gui.features.editor.lane_painter import PADDING, LanePainter
from mocaviewer.gui.features.editor.lanes import Lanes
from mocaviewer.gui.features.editor.mouse import GRAB_PIXELS, Hit, Mouse
from mocaviewer.model import CutTier, Interval

# The most that the strip takes of the plots' height: beside curves, and without any.
_SHARE, _SHARE_WITHOUT_CURVES = 0.4, 0.8
_CLING_PIXELS = 5
# More outlines than this would only slow every move of the playhead.
_MOST_OUTLINED = 300


class Strip(QWidget):
    """A `Surface` for the mouse. The lanes are kept as a picture, so the playhead redraws no item."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._view = workspace.view
        self._lanes = workspace.part(Lanes)
        self._mouse = Mouse(workspace, self, self)
        self._picture: QPixmap | None = None
        self._playhead_x = 0
        self._wanted_height = 0
        self.setFont(scaled_font(self.font(), 0.92))
        self.row_height = self.fontMetrics().height() + 4
        self.scroll_bar = QScrollBar(self)
        self.scroll_bar.setSingleStep(self.row_height)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        self.setAccessibleName("Tiers")
        self.setMouseTracking(True)
        self.hide()

        self._lanes.changed.connect(self._follow_lanes)
        workspace.session.selection_changed.connect(self._reveal_selection)
        for signal in (workspace.view.changed, self.scroll_bar.valueChanged):
            signal.connect(self._redraw)
        workspace.playback.moved.connect(self._move_playhead)

    def row_top(self, key: TierKey, row: int) -> int:
        return self._lane_tops()[key] + PADDING + row * self.row_height

    def hit(self, point: QPointF) -> Hit:
        for key, top in self._lane_tops().items():
            lane = self._lanes.by_key[key]
            if top <= point.y() < top + self._height_of(lane):
                row = int(point.y() - top - PADDING) // self.row_height
                return self._hit_in(lane, min(max(row, 0), lane.row_count - 1), point.x())
        return Hit()

    def snap(self, point: QPointF, pressed_at: QPointF | None, *, exact: bool) -> Snap:
        """An interval's edge clings to the cuts, and to the edges of the lane's other intervals."""
        editor = self._workspace.editor
        sample = self._workspace.feed.timemap.clamp(round(self._view.sample_at(point.x(), self.width())))
        lane = self._lanes.by_key.get(editor.active)
        if exact or lane is None or lane.holds_events or isinstance(lane.tier, CutTier):
            return Snap(sample, point.y())
        reach = _CLING_PIXELS * self._view.length / max(1, self.width() - LEFT - RIGHT)
        edges = list(editor.cuts.cuts)
        for position in lane.between(sample - reach, sample + reach).tolist():
            if lane.items[position] not in editor.selected:
                edges += extent(lane.items[position])
        near = [edge for edge in edges if abs(edge - sample) <= reach]
        return Snap(min(near, key=lambda edge: abs(edge - sample), default=sample), point.y())

    def _hit_in(self, lane: Lane, row: int, x: float) -> Hit:
        nothing = Hit(lane.key)
        if lane.kinds:
            nothing = Hit(lane.key, kind=lane.kinds[row])
        first, last = (self._view.sample_at(x + side * GRAB_PIXELS, self.width()) for side in (-1, 1))
        near = lane.between(first, last)
        near = near[lane.rows[near] == row]
        if not len(near) or x < LEFT - GRAB_PIXELS:
            return nothing

        lefts = self._view.x_of(lane.starts[near].astype(float), self.width())
        rights = self._view.x_of(lane.stops[near].astype(float), self.width())
        best = int(np.maximum(lefts - x, x - rights).argmin())
        item = lane.items[near[best]]
        if lane.holds_events:
            return nothing._replace(item=item)
        edge = _edge_at(x, lefts[best], rights[best])
        if not isinstance(lane.tier, CutTier):
            return Hit(lane.key, item, edge)
        if edge is None:
            return nothing
        return Hit(lane.key, extent(item)[edge])

    def _height_of(self, lane: Lane) -> int:
        return lane.row_count * self.row_height + 2 * PADDING

    def _lane_tops(self) -> dict[TierKey, int]:
        tops = {}
        top = -self.scroll_bar.value()
        for key, lane in self._lanes.by_key.items():
            tops[key] = top
            top += self._height_of(lane)
        return tops

    def _follow_lanes(self) -> None:
        self.setVisible(bool(self._lanes.by_key))
        self._fit()
        self._redraw()

    def _reveal_selection(self) -> None:
        """Scroll to the row of the selection, or else to the active lane."""
        editor = self._workspace.session.editing
        self._redraw()
        if editor is None or editor.active not in self._lanes.by_key:
            return
        lane = self._lanes.by_key[editor.active]
        row = 0
        for item in list(editor.selected)[:1]:
            position = lane.position_of(item)
            if position is not None:
                row = int(lane.rows[position])
        top = self.row_top(lane.key, row)
        above = min(top - PADDING, 0)
        below = max(top + self.row_height + PADDING - self._wanted_height, 0)
        self.scroll_bar.setValue(self.scroll_bar.value() + above + below)

    def _fit(self) -> None:
        whole = sum(map(self._height_of, self._lanes.by_key.values()))
        share = _SHARE_WITHOUT_CURVES
        if self._workspace.plots.has_curves:
            share = _SHARE
        room = round(share * (self.parentWidget() or self).height())
        wanted = min(whole, max(4 * self.row_height + 2 * PADDING, room))
        if wanted != self._wanted_height:
            self._wanted_height = wanted
            self.updateGeometry()
        self.scroll_bar.setGeometry(self.width() - RIGHT, 0, RIGHT, self.height())
        self.scroll_bar.setPageStep(self.height())
        self.scroll_bar.setRange(0, max(0, whole - min(self.height(), wanted)))
        self.scroll_bar.setVisible(self.scroll_bar.maximum() > 0)

    def _redraw(self) -> None:
        self._picture = None
        self.update()

    def _move_playhead(self, sample: int) -> None:
        if not self.isVisible():
            return
        if self._workspace.editor.ongoing:
            self.update()
            return
        new_x = round(min(max(self._view.x_of(float(sample), self.width()), 0), self.width()))
        for x in (self._playhead_x, new_x):
            self.update(QRect(x - 1, 0, 3, self.height()))

    def _lane_painter(self, painter: QPainter) -> LanePainter:
        painter.setFont(self.font())
        return LanePainter(painter, self._view, self.width(), self.height(), self.row_height)

    def _draw_lanes(self) -> QPixmap:
        editor = self._workspace.editor
        picture = blank_picture(self, theme.colours.base)
        with QPainter(picture) as painter:
            lane_painter = self._lane_painter(painter)
            for key, top in self._lane_tops().items():
                lane = self._lanes.by_key[key]
                if -self._height_of(lane) < top < self.height():
                    lane_painter.lane(lane, top, self._lanes.search, active=key == editor.active)
            if editor.selected and editor.active in self._lanes.by_key:
                self._outline_selection(lane_painter, self._lanes.by_key[editor.active])
        return picture

    def _outline_selection(self, painter: LanePainter, lane: Lane) -> None:
        selected = self._workspace.editor.selected
        positions = lane.between(self._view.first, self._view.last).tolist()
        if len(selected) < _MOST_OUTLINED:
            positions = [lane.position_of(item) for item in selected]
        for position in positions[:_MOST_OUTLINED]:
            if position is None or lane.items[position] not in selected:
                continue
            item = lane.items[position]
            if not (isinstance(item, Interval) and item.ongoing):
                painter.outline(item, self.row_top(lane.key, int(lane.rows[position])))

    def _paint_ongoing(self, painter: QPainter, playhead: int) -> None:
        for name, interval in self._workspace.editor.ongoing:
            lane = self._lanes.by_key[TierKey("", name)]
            position = lane.position_of(interval)
            if position is not None:
                top = self.row_top(lane.key, int(lane.rows[position]))
                self._lane_painter(painter).ongoing(interval, int(lane.colours[position]), top, playhead)

    def _describe(self, point: QPointF) -> str:
        hit = self.hit(point)
        if hit.tier is None:
            return ""
        if hit.item is not None:
            return "\n".join(describe(hit.item, hit.tier, self._workspace.session.recording))
        if point.x() >= LEFT:
            return ""
        if hit.kind:
            label, subject = hit.kind
            return f"{subject} {label}\n{hit.tier.title}".strip()
        return hit.tier.title

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._workspace.session.editing is None:
            return
        if self._picture is None or self._picture.devicePixelRatio() != self.devicePixelRatioF():
            self._picture = self._draw_lanes()
        playhead = self._workspace.playback.sample
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            self._paint_ongoing(painter, playhead)
            if self._view.first <= playhead <= self._view.last:
                self._playhead_x = round(self._view.x_of(float(playhead), self.width()))
                painter.fillRect(self._playhead_x, 0, 1, self.height(), QColor(theme.colours.text))

    def sizeHint(self) -> QSize:
        return QSize(240, self._wanted_height)

    def minimumSizeHint(self) -> QSize:
        return QSize(240, min(self._wanted_height, self.row_height + 2 * PADDING))

    def showEvent(self, event: QShowEvent) -> None:
        parent = self.parentWidget()
        if parent:
            parent.installEventFilter(self)
        self._fit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.isVisible():
            self._fit()
        return False

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip(self._describe(event.pos().toPointF())), self)
            return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        self._redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Over the names it scrolls the lanes; elsewhere it zooms, as on the plots."""
        if event.position().x() < LEFT:
            pixels = event.angleDelta().y() * self.row_height // 120
            self.scroll_bar.setValue(self.scroll_bar.value() - pixels)
        else:
            self._view.turn_wheel(event, self.width())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._is_on_a_name(event):
            self._mouse.activate(self.hit(event.position()))
        else:
            self._mouse.press(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._mouse.move(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._mouse.release(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._is_on_a_name(event):
            self._workspace.commands["rename_tier"].trigger()
        else:
            self._mouse.double_click(event)

    def _is_on_a_name(self, event: QMouseEvent) -> bool:
        return event.button() == Qt.MouseButton.LeftButton and event.position().x() < LEFT - GRAB_PIXELS


def _edge_at(x: float, left: float, right: float) -> int | None:
    """0 near the left edge, 1 near the right one. A short interval keeps a middle to be moved by."""
    reach = float(GRAB_PIXELS)
    if left < x < right:
        reach = min(reach, (right - left) / 3)
    to_left, to_right = abs(x - left), abs(x - right)
    if min(to_left, to_right) > reach:
        return None
    return int(to_right < to_left)
