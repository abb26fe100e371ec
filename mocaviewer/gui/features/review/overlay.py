"""All instances over one another, time-normalised, so that an odd one stands out."""

from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent
from PySide6.QtCore import QPointF

from mocaviewer.editing.tier_edits import start_of
from mocaviewer.gui.core.lazy_panel import LazyPanel
from mocaviewer.gui.core.theme import faded, theme
from mocaviewer.gui.core.widgets import column, label
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.model import CutTier, Floats, Ints
from mocaviewer.proposals import normalised_instances
from mocaviewer.proposals.checks import standing_out
from mocaviewer.wording import counted

_POINTS = 60
# More ordinary curves than this only blacken the bundle.
_MOST_DRAWN = 150


class InstanceOverlay(LazyPanel):
    """Open proposals count as cuts here, so that they can be judged before they are accepted."""

    def __init__(self, workspace: Workspace) -> None:
        session = workspace.session
        super().__init__(session.changed, session.markers_changed, workspace.reviewer.changed, theme.changed)
        self._workspace, self._tier = workspace, CutTier()
        self._shapes: Floats = np.empty((0, _POINTS, 3))
        self.odd: list[int] = []
        self._current: int | None = None
        self.canvas, self._caption = pg.GraphicsLayoutWidget(), label(quiet=True)
        self._caption.setMinimumWidth(1)
        self.canvas.ci.setContentsMargins(2, 2, 8, 0)
        self.plots = [self.canvas.addPlot(enableMenu=False) for _ in "xyz"]
        self._curves = [[pg.PlotCurveItem(connect="finite", antialias=True) for _ in range(3)] for _ in "xyz"]
        for plot, curves in zip(self.plots, self._curves, strict=True):
            plot.hideButtons()
            plot.setMouseEnabled(False, False)
            plot.getAxis("bottom").setTicks([[(0, "cut"), (50, "50%"), (100, "cut")]])
            plot.getAxis("left").setStyle(maxTickLevel=0)
            for curve in curves:
                plot.addItem(curve)
        self.setLayout(column(self._caption, self.canvas, margin=2, spacing=2))
        self.canvas.scene().sigMouseClicked.connect(self._click)
        workspace.playback.moved.connect(self._mark_current)

    def refresh(self) -> None:
        session, colours = self._workspace.session, theme.colours
        self._tier = CutTier()
        if session.marker:
            stops = session.editor.with_proposals(session.editor.cuts_key)
            self._tier = session.editor.cuts.adding(map(start_of, stops))
        count = self._tier.instance_count
        self._shapes = np.empty((0, _POINTS, 3))
        if count:
            shapes = np.ma.masked_invalid(
                normalised_instances(session.markers.marker(session.marker), self._tier.cuts, _POINTS)
            )
            self._shapes = (shapes - shapes.mean(axis=1, keepdims=True)).filled(np.nan)
        self.odd = []
        if count:
            self.odd = standing_out(session.markers.with_tier(replace(self._tier, name=CutTier().name)))
        left_out = [k for k, cut in enumerate(self._tier.cuts) if cut in self._tier.left_out]
        usual = np.setdiff1d(np.arange(count), self.odd + left_out)
        self.canvas.setBackground(colours.base)
        for axis, plot in enumerate(self.plots):
            plot.setLabel("left", f"{'xyz'[axis]} (mm)", color=colours.axes[axis])
            for side in ("left", "bottom"):
                plot.getAxis(side).setPen(colours.line)
                plot.getAxis(side).setTextPen(colours.quiet)
            self._draw(axis, 0, usual[:: len(usual) // _MOST_DRAWN + 1], pg.mkPen(faded(colours.quiet, 0.45)))
            self._draw(axis, 1, np.array(self.odd, dtype=int), pg.mkPen(colours.warning))
        listed = ", ".join(str(self._tier.cuts[k] + 1) for k in sorted(self.odd[:8]))
        verdict = f"Unlike the rest: those from sample {listed}." if self.odd else "None stands out."
        summary = f"{counted(count, 'instance')} of {session.marker}. {verdict} Click one to go to it."
        self._caption.setText(
            summary if count else "Place or propose cuts to compare the instances between them."
        )
        self._current = -1
        self._mark_current()

    def _draw(self, axis: int, layer: int, instances: Ints, pen: object) -> None:
        ends = np.full((len(instances), 1), np.nan)
        x = np.tile(np.append(np.linspace(0, 100, _POINTS), 100), len(instances))
        self._curves[axis][layer].setData(
            x, np.hstack([self._shapes[instances, :, axis], ends]).ravel(), pen=pen, connect="finite"
        )

    def _mark_current(self) -> None:
        current = self._tier.instance_at(self._workspace.playback.sample)
        if current != self._current and self.isVisible():
            self._current = current
            for axis in range(3):
                self._draw(
                    axis,
                    2,
                    np.array([] if current is None else [current], dtype=int),
                    pg.mkPen(theme.colours.accent, width=2.5),
                )

    def _click(self, event: MouseClickEvent) -> None:
        for axis, plot in enumerate(self.plots):
            if plot.vb.sceneBoundingRect().contains(event.scenePos()) and len(self._shapes):
                self._go_to_nearest(axis, plot.vb.mapSceneToView(event.scenePos()), plot.vb.viewPixelSize())

    def _go_to_nearest(self, axis: int, point: QPointF, pixel: tuple[float, float]) -> None:
        across = (np.linspace(0, 100, _POINTS) - point.x()) / pixel[0]
        distances = np.nan_to_num(
            np.hypot(across, (self._shapes[..., axis] - point.y()) / pixel[1]), nan=np.inf
        )
        self._workspace.reviewer.go_to(self._tier.cuts[int(distances.min(axis=1).argmin())])


def show(workspace: Workspace) -> None:
    workspace.panels.toggle("Overlay", lambda: InstanceOverlay(workspace))
