"""All instances over one another, time-normalised, so that an odd one stands out."""

from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPen

from mocaviewer.editing.tier_edits import start_of
from mocaviewer.gui.core.lazy_panel import LazyPanel
from mocaviewer.gui.core.theme import faded, theme
from mocaviewer.gui.core.widgets import column, label
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.model import CutTier, Floats
from mocaviewer.proposals import normalised_instances
from mocaviewer.proposals.checks import standing_out
from mocaviewer.signals.sampling import spread_out
from mocaviewer.wording import counted

_POINTS = 60
_PERCENT = np.linspace(0, 100, _POINTS)
# More ordinary curves than this only blacken the bundle.
_MOST_DRAWN = 150
_MOST_NAMED = 8
# The layers of each plot, from the back.
_LAYERS = _USUAL, _ODD, _CURRENT = range(3)


class InstanceOverlay(LazyPanel):
    """Open proposals count as cuts here, so that they can be judged before they are accepted."""

    def __init__(self, workspace: Workspace) -> None:
        session = workspace.session
        super().__init__(session.changed, session.markers_changed, workspace.reviewer.changed, theme.changed)
        self._workspace = workspace
        self._tier = CutTier()
        self._shapes: Floats = np.empty((0, _POINTS, 3))
        self._current: int | None = None
        self.odd: list[int] = []

        self._caption = label(quiet=True)
        self._caption.setMinimumWidth(1)
        self.canvas = pg.GraphicsLayoutWidget()
        self.canvas.ci.setContentsMargins(2, 2, 8, 0)
        self.plots = [self._add_plot() for _ in "xyz"]
        self.setLayout(column(self._caption, self.canvas, margin=2, spacing=2))
        self.canvas.scene().sigMouseClicked.connect(self._click)
        workspace.playback.moved.connect(self._follow_playhead)

    def refresh(self) -> None:
        self._read_instances()
        colours = theme.colours
        self.canvas.setBackground(colours.base)
        for plot, name, colour in zip(self.plots, "xyz", colours.axes, strict=False):
            plot.setLabel("left", f"{name} (mm)", color=colour)
            for side in ("left", "bottom"):
                plot.getAxis(side).setPen(colours.line)
                plot.getAxis(side).setTextPen(colours.quiet)

        left_out = [k for k, cut in enumerate(self._tier.cuts) if cut in self._tier.left_out]
        usual = np.setdiff1d(np.arange(self._tier.instance_count), self.odd + left_out)
        drawn = usual[spread_out(len(usual), _MOST_DRAWN)]
        self._draw(_USUAL, drawn.tolist(), pg.mkPen(faded(colours.quiet, 0.45)))
        self._draw(_ODD, self.odd, pg.mkPen(colours.warning))
        self._draw_current()
        self._caption.setText(self._summary())

    def _add_plot(self) -> pg.PlotItem:
        plot = self.canvas.addPlot(enableMenu=False)
        plot.hideButtons()
        plot.setMouseEnabled(False, False)
        plot.getAxis("bottom").setTicks([[(0, "cut"), (50, "50%"), (100, "cut")]])
        plot.getAxis("left").setStyle(maxTickLevel=0)
        for _ in _LAYERS:
            plot.addItem(pg.PlotCurveItem(connect="finite", antialias=True))
        return plot

    def _read_instances(self) -> None:
        session = self._workspace.session
        self._tier = CutTier()
        self._shapes = np.empty((0, _POINTS, 3))
        self.odd = []
        if not session.marker:
            return
        stops = session.editor.with_proposals(session.editor.cuts_key)
        self._tier = session.editor.cuts.adding(map(start_of, stops))
        if not self._tier.instance_count:
            return
        path = session.markers.marker(session.marker)
        shapes = np.ma.masked_invalid(normalised_instances(path, self._tier.cuts, _POINTS))
        self._shapes = (shapes - shapes.mean(axis=1, keepdims=True)).filled(np.nan)
        as_index = replace(self._tier, name=CutTier().name)
        self.odd = standing_out(session.markers.with_tier(as_index))

    def _summary(self) -> str:
        session = self._workspace.session
        if not self._tier.instance_count:
            return "Place or propose cuts to compare the instances between them."
        verdict = "None stands out."
        if self.odd:
            starts = [session.recording.frame_number(self._tier.cuts[k]) for k in self.odd[:_MOST_NAMED]]
            which = "those that start"
            if len(starts) == 1:
                which = "the one that starts"
            verdict = f"Unlike the rest: {which} at {', '.join(map(str, starts))}."
        instances = counted(self._tier.instance_count, "instance")
        return f"{instances} of {session.marker}. {verdict} Click one to go to it."

    def _draw(self, layer: int, instances: list[int], pen: QPen) -> None:
        """One curve in each plot holds all of these instances, with a NaN after each to lift the pen."""
        x = np.tile(np.append(_PERCENT, 100), len(instances))
        shapes = np.pad(self._shapes[instances], ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
        for axis, plot in enumerate(self.plots):
            plot.items[layer].setData(x, shapes[..., axis].ravel(), pen=pen, connect="finite")

    def _follow_playhead(self) -> None:
        if self.isVisible() and self._tier.instance_at(self._workspace.playback.sample) != self._current:
            self._draw_current()

    def _draw_current(self) -> None:
        self._current = self._tier.instance_at(self._workspace.playback.sample)
        instances = []
        if self._current is not None:
            instances.append(self._current)
        self._draw(_CURRENT, instances, pg.mkPen(theme.colours.accent, width=2.5))

    def _click(self, event: MouseClickEvent) -> None:
        for axis, plot in enumerate(self.plots):
            if plot.vb.sceneBoundingRect().contains(event.scenePos()) and len(self._shapes):
                self._go_to_nearest(axis, plot.vb.mapSceneToView(event.scenePos()), plot.vb.viewPixelSize())

    def _go_to_nearest(self, axis: int, point: QPointF, pixel: tuple[float, float]) -> None:
        across = (_PERCENT - point.x()) / pixel[0]
        up = (self._shapes[..., axis] - point.y()) / pixel[1]
        distances = np.nan_to_num(np.hypot(across, up), nan=np.inf)
        nearest = int(distances.min(axis=1).argmin())
        self._workspace.reviewer.go_to(self._tier.cuts[nearest])


def show(workspace: Workspace) -> None:
    workspace.panels.toggle("Overlay", lambda: InstanceOverlay(workspace))
