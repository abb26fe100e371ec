"""The two plots by which a person judges a match."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from mocaviewer.analysis.sync.matching import Match
from mocaviewer.analysis.sync.timing import Timing
from mocaviewer.gui.core.theme import theme
from mocaviewer.gui.core.widgets import scaled_font

_SECONDS_AT_FIRST = 4.0


class MatchPlots(pg.GraphicsLayoutWidget):
    """How well every offset fits, and the two speeds at the chosen one. The wheel zooms and a drag pans."""

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumSize(240, 70)
        self.ci.setContentsMargins(4, 0, 4, 0)
        self.fit, self.speeds = (self.addPlot(enableMenu=False) for _ in range(2))
        font = scaled_font(self.font(), 0.85)
        self._size = f"{font.pointSizeF():.1f}pt"
        for plot in (self.fit, self.speeds):
            plot.hideAxis("left")
            plot.hideButtons()
            plot.setMouseEnabled(y=False)
            plot.getAxis("bottom").setStyle(tickFont=font, maxTickLevel=0, tickLength=4)
        self._shown: tuple[Match, Timing, Timing] | None = None
        theme.changed.connect(self._draw)

    def show_match(self, match: Match, timing: Timing, now: Timing) -> None:
        """`timing` is what was found, and `now` what the camera has."""
        before = self._shown
        self._shown = (match, timing, now)
        if before != self._shown:
            self._draw()
        self.speeds.setVisible(match.search is not None)
        if match.search is None:
            self.fit.autoRange()
        elif before is None or before[0] is not match:
            span = np.ptp(match.offsets[match.scores >= 0.3 * match.scores.max()]) / 2
            self.fit.setXRange(match.offset - max(span, 1.0), match.offset + max(span, 1.0))
            middle = timing.offset + match.search.centre
            half = min(_SECONDS_AT_FIRST, match.search.video.duration) / 2
            self.speeds.setXRange(middle - half, middle + half, padding=0)

    def _draw(self) -> None:
        if self._shown is None:
            return
        match, timing, now = self._shown
        colours = theme.colours
        self.setBackground(colours.base)
        titles = (
            (self.fit, "Fit by offset (s):", ("found", colours.accent), ("now", colours.proposal)),
            (self.speeds, "Speed over time (s):", ("markers", colours.quiet), ("video", colours.speed)),
        )
        for plot, title, *keys in titles:
            plot.clear()
            words = "".join(f" &nbsp;<b style='color:{colour}'>{word}</b>" for word, colour in keys)
            plot.setTitle(title + words, color=colours.quiet, size=self._size)
            plot.titleLabel.setMinimumWidth(1)
            plot.titleLabel.setMaximumHeight(20)
            plot.layout.setRowFixedHeight(0, 20)
            plot.getAxis("bottom").setPen(colours.line)
            plot.getAxis("bottom").setTextPen(colours.quiet)
        crowded = {"autoDownsample": True, "downsampleMethod": "peak", "clipToView": False, "antialias": True}
        self.fit.plot(match.offsets, match.scores, pen=colours.quiet, **crowded)
        found = timing.offset
        present = now.offset
        if match.search:
            found = match.search.steady(timing)
            present = match.search.steady(now)
        self.fit.addLine(x=found, pen=pg.mkPen(colours.accent, width=1.5))
        dashed = pg.mkPen(colours.proposal, width=1.5, style=Qt.PenStyle.DashLine)
        self.fit.addLine(x=present, pen=dashed)
        if match.search is None:
            return
        markers, video, seconds = match.search.paired(*timing)
        for moved, colour in ((markers, colours.quiet), (video, colours.speed)):
            speed = moved[:, 0]
            mean = speed.sum() / max(len(speed), 1)
            self.speeds.plot(seconds, speed - mean, pen=colour, **crowded)
