"""What the mouse does on the timeline. A press chooses the handlers for its drag and its click."""

from bisect import bisect_left
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QMenu

from mocaviewer.gui import cutting
from mocaviewer.gui.plots.cut_painter import BAND_HEIGHT
from mocaviewer.gui.plots.traces import extrema_near
from mocaviewer.gui.plots.view import LEFT

if TYPE_CHECKING:
    from mocaviewer.gui.plots.timeline import Timeline
    from mocaviewer.gui.window import Window

Handler = Callable[[QMouseEvent], object]
Modifier = Qt.KeyboardModifier

# Pixels.
_GRAB, _SNAP, _SLOP = 5, 9, 3
# Zoomed far out, the snap would otherwise reach into other cycles.
_SNAP_SECONDS = 0.25


class Mouse:
    def __init__(self, window: "Window", timeline: "Timeline") -> None:
        self._window, self._timeline, self._session = window, timeline, window.session
        self._pressed_at: QPointF | None = None
        self._dragged = False
        self._drag: Handler | None = None
        self._click: Handler | None = None
        window.session.opened.connect(self._let_go)

    def _let_go(self) -> None:
        """A press belongs to the recording that it began in."""
        self._drag = self._click = None

    def press(self, event: QMouseEvent) -> None:
        window, point = self._window, event.position()
        self._pressed_at, self._dragged, self._drag, self._click = point, False, None, None
        self._timeline.show_ghost(None)
        grabbed, start = self._stop_near(point), self._sample(point)
        if event.button() == Qt.MouseButton.MiddleButton:
            held = window.view.sample_at(point.x(), self._timeline.width())
            self._drag = lambda e: window.view.pan(
                held - window.view.sample_at(e.position().x(), self._timeline.width())
            )
        elif event.button() == Qt.MouseButton.RightButton:
            self._click = lambda e: self._show_menu(e, grabbed)
        elif event.modifiers() & Modifier.ShiftModifier:
            self._drag = lambda e: cutting.select_range(window, start, self._sample(e.position()))
            self._click = lambda e: cutting.select_range(window, window.playback.sample, start)
        elif grabbed is not None:
            self._grab(event, grabbed)
        else:
            self._drag = lambda e: window.playback.seek(self._sample(e.position()), dragging=True)
            self._click = self._add_cut if self._would_add(point) else self._seek

    def move(self, event: QMouseEvent) -> None:
        if self._pressed_at is None:
            self._hover(event)
            return
        self._dragged |= abs(event.position().x() - self._pressed_at.x()) > _SLOP
        if self._dragged and self._drag:
            self._drag(event)

    def release(self, event: QMouseEvent) -> None:
        clicked, self._pressed_at = self._pressed_at is not None and not self._dragged, None
        if self._window.playback.dragging:
            self._window.playback.seek(self._window.playback.sample)
        if clicked and self._click:
            self._click(event)

    def double_click(self, event: QMouseEvent) -> None:
        point = event.position()
        if event.button() != Qt.MouseButton.LeftButton or self._would_add(point):
            self.press(event)
        elif 0 <= point.y() - self._timeline.band_top < BAND_HEIGHT:
            cutting.type_label(self._window)
        elif point.y() < self._timeline.band_top and self._stop_near(point) is None:
            self._add_cut(event)

    def _grab(self, event: QMouseEvent, stop: int) -> None:
        window, session, gesture = self._window, self._session, object()
        before = session.selected
        if stop not in before:
            session.select([stop], session.span)
        window.playback.stop_at(stop)

        def drag(moved: QMouseEvent) -> None:
            nonlocal stop
            # Sideways only, and by the row that was grabbed, wherever the pointer strays.
            stop += cutting.shift_selection(window, self._target(moved, row_of=grabbed_at)[0] - stop, gesture)
            window.playback.seek(stop, dragging=True)

        def click(released: QMouseEvent) -> None:
            if released.modifiers() & Modifier.ControlModifier:
                session.select(before ^ {stop}, session.span)
                return
            session.select([stop], session.span)
            # A click on the curves means "cut here", also where a proposal got there first.
            if self._would_add(grabbed_at) and stop not in session.tier.cuts:
                window.reviewer.accept([each for each in window.reviewer.open if each.sample == stop])

        grabbed_at = QPointF(event.position())
        self._drag, self._click = drag, click

    def _add_cut(self, event: QMouseEvent) -> None:
        sample = self._target(event)[0]
        self._window.playback.stop_at(sample)
        cutting.add_cut(self._window, sample)

    def _seek(self, event: QMouseEvent) -> None:
        self._session.select()
        self._window.playback.seek(self._sample(event.position()))

    def _hover(self, event: QMouseEvent) -> None:
        point, timeline = event.position(), self._timeline
        on_cut = self._stop_near(point) is not None
        timeline.setCursor(Qt.CursorShape.SizeHorCursor if on_cut else Qt.CursorShape.ArrowCursor)
        if on_cut or not self._would_add(point):
            timeline.show_ghost(None)
        else:
            sample, y = self._target(event)
            timeline.show_ghost(QPointF(round(timeline.x_of(sample)), y))

    def _show_menu(self, event: QMouseEvent, stop: int | None) -> None:
        if stop is None:
            self._window.playback.stop_at(self._sample(event.position()))
        elif stop not in self._session.selected:
            self._window.reviewer.go_to(stop)
        menu = QMenu(self._timeline)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        names = (
            ("add_cut",)
            if stop is None
            else ("accept", "remove")
            if self._window.reviewer.active
            else ("remove",)
        )
        menu.addActions(
            [self._window.commands[name] for name in (*names, "label", "play_instance", "propose")]
        )
        menu.popup(event.globalPosition().toPoint())

    def _would_add(self, point: QPointF) -> bool:
        on_curves = point.x() >= LEFT and point.y() < self._timeline.band_top
        return on_curves and self._window.commands["click_adds"].isChecked()

    def _sample(self, point: QPointF) -> int:
        return self._window.feed.timemap.clamp(
            round(self._window.view.sample_at(point.x(), self._timeline.width()))
        )

    def _stop_near(self, point: QPointF) -> int | None:
        """The cut or proposal under the pointer. The time axis is for the playhead alone."""
        if point.y() >= self._timeline.band_top + BAND_HEIGHT:
            return None
        stops = self._window.reviewer.stops()
        after = bisect_left(stops, self._sample(point))
        distance = {
            stop: abs(self._timeline.x_of(stop) - point.x()) for stop in stops[max(0, after - 1) : after + 1]
        }
        return min(
            (stop for stop in distance if distance[stop] <= _GRAB), key=distance.__getitem__, default=None
        )

    def _target(self, event: QMouseEvent, row_of: QPointF | None = None) -> tuple[int, float]:
        """The sample that the pointer means, snapped unless that is bypassed, and its height on screen."""
        point, timeline, rate = event.position(), self._timeline, self._window.playback.clock.rate
        sample, height = self._sample(point), (row_of or point).y()
        row = next(
            (k for k, area in enumerate(timeline.curves.rows) if area.top() <= height <= area.bottom() + 1),
            None,
        )
        if row is None or row >= len(timeline.traces) or timeline.traces[row].rate != rate:
            return sample, point.y()
        values = timeline.traces[row].values
        if sample >= len(values):
            return sample, point.y()
        candidates = np.array([sample])
        if not event.modifiers() & (Modifier.AltModifier | Modifier.ControlModifier):
            per_pixel = self._window.view.length / timeline.curves.rows[row].width()
            radius = max(1, round(min(_SNAP * per_pixel, _SNAP_SECONDS * rate)))
            candidates = np.array(extrema_near(values, sample, radius) or [sample])
        # Of a peak and a trough both within reach, the one nearer on screen is meant.
        ys = np.nan_to_num(timeline.curves.y_of(row, values[candidates]), nan=height)
        xs = self._window.view.x_of(candidates.astype(float), timeline.width())
        nearest = int(np.hypot(xs - point.x(), 0 if row_of else ys - point.y()).argmin())
        return int(candidates[nearest]), float(ys[nearest])
