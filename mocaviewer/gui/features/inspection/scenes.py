"""Captioned 3D views in a grid, which turn and zoom together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import ceil
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from mocaviewer.analysis.orbit import Orbit
from mocaviewer.charts.chart import Chart
from mocaviewer.charts.drawings import SIDE, Drawing, Layer, drawings_chart
from mocaviewer.colours import LIGHT
from mocaviewer.gui.core.drawing.shapes import Quads, Shape, flatten
from mocaviewer.gui.core.drawing.space_view import SpaceView, axis_arrows
from mocaviewer.gui.core.theme import mixed, theme
from mocaviewer.gui.core.widgets import column
from mocaviewer.model import Floats, Ints

_Key = Qt.Key
_TURNS = {_Key.Key_Left: (10, 0), _Key.Key_Right: (-10, 0), _Key.Key_Up: (0, -10), _Key.Key_Down: (0, 10)}
# With Shift, the keys that would tilt the views zoom them instead.
_ZOOM_PER_DEGREE, _MOST_ZOOM = 1.02, 30
# The angles, and for its radius the zoom, that all views start with.
_START = Orbit(elevation=25, radius=1.0)


@dataclass(frozen=True, eq=False)
class ClickTargets:
    """(n, 3) places that a click can land on, and the sample of the recording that each leads to."""

    path: Path
    points: Floats
    samples: Ints


@dataclass(frozen=True, eq=False)
class Scene:
    """`legend` gives a colour by name, or "" for a remark. `frame` is the ball to look at."""

    title: str
    legend: dict[str, str]
    shapes: list[Shape]
    frame: Orbit
    targets: list[ClickTargets]


class _Pane(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.view = SpaceView()
        self.scene = Scene("", {}, [], Orbit(), [])
        self._line = self.fontMetrics().height() + 3
        layout = column(self.view)
        layout.setContentsMargins(0, 2 * self._line + 6, 0, 0)
        self.setLayout(layout)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._paint_caption(painter)

    def _paint_caption(self, painter: QPainter) -> None:
        colours = theme.colours
        metrics = self.fontMetrics()
        line = self._line
        x = 10

        def write(text: str, colour: str, left: float, top: float) -> None:
            painter.setPen(QColor(colour))
            fitted = metrics.elidedText(text, Qt.TextElideMode.ElideRight, round(self.width() - left - 4))
            painter.drawText(QRectF(left, top, self.width() - left, line), Qt.TextFlag.TextSingleLine, fitted)

        painter.fillRect(0, 0, self.width(), self.view.y(), QColor(colours.base))
        painter.setFont(self.font())
        write(self.scene.title, colours.text, x, 6)
        for name, colour in self.scene.legend.items():
            if x > self.width() - 40:
                break
            if colour:
                painter.fillRect(QRectF(x, 6 + 1.5 * line - 3, 10, 3), QColor(colour))
                x += 14
            write(name, colours.quiet, x, 6 + line)
            x += metrics.horizontalAdvance(name) + 10


def _layer(shape: Shape) -> Layer:
    if isinstance(shape, Quads):
        return Layer(shape.points, shape.colours)
    return Layer(shape.points, QColor(shape.colour).name(), shape.size)


class SceneGrid(QWidget):
    """With the keyboard, the arrows turn the views, Shift+Up and Down zoom, and Home goes back."""

    chosen = Signal(object, int)
    """The path and the sample that a click led to."""

    def __init__(self) -> None:
        super().__init__()
        self.panes: list[_Pane] = []
        self._spare: list[_Pane] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(2, 2, 2, 2)
        self._grid.setSpacing(1)
        self._look = _START
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_scenes(self, scenes: Sequence[Scene]) -> None:
        # The panel is tall, so two scenes are largest one above the other.
        columns = ceil(len(scenes) / 2)
        while len(self._spare) < len(scenes):
            pane = _Pane()
            pane.view.clicked.connect(partial(self._click, pane))
            pane.view.orbit_changed.connect(partial(self._follow, pane))
            self._spare.append(pane)
        self.panes = self._spare[: len(scenes)]
        for pane in self._spare[len(scenes) :]:
            pane.hide()
        for k, (pane, scene) in enumerate(zip(self.panes, scenes, strict=True)):
            pane.scene = scene
            pane.view.set_shapes(scene.shapes)
            self._grid.addWidget(pane, *divmod(k, columns))
            pane.show()
            pane.update()
        self._aim(self._look)

    def chart(self, name: str, scenes: Sequence[Scene]) -> Chart:
        """`scenes` as a figure, each seen as the pane in its place is."""
        drawings = []
        for scene, pane in zip(scenes, self.panes, strict=False):
            orbit = pane.view.orbit
            shapes = [*flatten(scene.shapes, orbit, SIDE, SIDE), *axis_arrows(orbit, SIDE, LIGHT)]
            drawings.append(Drawing(scene.title, scene.legend, [_layer(shape) for shape in shapes]))
        return drawings_chart(name, drawings)

    def _aim(self, look: Orbit, *, but: _Pane | None = None) -> None:
        self._look = look
        for pane in self.panes:
            frame = pane.scene.frame
            pane.view.home = replace(frame, elevation=_START.elevation)
            if pane is not but:
                pane.view.set_orbit(replace(look, centre=frame.centre, radius=frame.radius * look.radius))

    def _follow(self, pane: _Pane) -> None:
        self._aim(replace(pane.view.orbit, radius=pane.view.orbit.radius / pane.scene.frame.radius), but=pane)

    def _click(self, pane: _Pane, position: QPointF) -> None:
        targets = pane.scene.targets
        nearest = pane.view.nearest(np.concatenate([each.points for each in targets]), position, reach=20)
        if nearest is None:
            return
        for each in targets:
            if nearest < len(each.points):
                self.chosen.emit(each.path, int(each.samples[nearest]))
                return
            nearest -= len(each.points)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        look = self._look
        turn = _TURNS.get(_Key(event.key()))
        if turn and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            _, degrees = turn
            radius = look.radius * _ZOOM_PER_DEGREE**degrees
            self._aim(replace(look, radius=min(max(radius, 1 / _MOST_ZOOM), _MOST_ZOOM)))
        elif turn:
            self._aim(look.turned(*turn))
        elif event.key() == _Key.Key_Home:
            self._aim(_START)
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.hasFocus():
            with QPainter(self) as painter:
                painter.fillRect(self.rect(), mixed(theme.colours.window, theme.colours.accent, 0.6))
