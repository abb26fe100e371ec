"""Markers and 2D keypoints over a video's picture, the same in the window and in an exported movie."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from mocaviewer.analysis.overlay.projection import positions_at, project
from mocaviewer.colours import DARK
from mocaviewer.gui.core.cameras import from_raster
from mocaviewer.gui.core.drawing.captions import BACKGROUND
from mocaviewer.gui.core.theme import faded
from mocaviewer.io.keypoints import Keypoints
from mocaviewer.model import Calibration, Floats, Recording, Skeleton
from mocaviewer.video.geometry import Geometry

MARKER_COLOUR, KEYPOINT_COLOUR = DARK.accent, DARK.proposal


# A point that is projected further out than this many pixels is left out, as a missing one is.
_FAR_OFF = 1e5


def paint_cross(painter: QPainter, centre: QPointF, size: float, colour: str) -> None:
    """With a dark rim, so that it shows on any picture."""
    arms = [QLineF(centre - arm, centre + arm) for arm in (QPointF(size, 0), QPointF(0, size))]
    for pen in (QPen(faded(BACKGROUND, 0.6), 3), QPen(QColor(colour), 1.3)):
        painter.setPen(pen)
        painter.drawLines(arms)


def legible(labels: Sequence[tuple[QPointF, str]], metrics: QFontMetricsF) -> list[tuple[QPointF, str]]:
    """Those that cover no earlier one. Zooming in makes room for the rest."""
    kept = []
    taken: list[QRectF] = []
    for place, name in labels:
        box = metrics.tightBoundingRect(name).translated(place)
        if not any(box.intersects(other) for other in taken):
            kept.append((place, name))
            taken.append(box)
    return kept


@dataclass(frozen=True)
class OverlayPainter:
    """Paints over a video of this `geometry`, whose picture fills `area`."""

    painter: QPainter
    geometry: Geometry
    area: QRectF
    with_names: bool

    def keypoints(self, keypoints: Keypoints, frame: int) -> None:
        """As crosses."""
        pixels = keypoints.at(frame)
        if pixels is not None:
            self._body(pixels, keypoints.names, keypoints.skeleton, tracked=True)

    def markers(self, rec: Recording, calibration: Calibration, seconds: float) -> None:
        """As rings, through which the real ones show. `InputError` if the calibration does not fit."""
        pose = positions_at(rec, np.array([seconds]))[0]
        pixels = project(calibration, pose, self.geometry.raster)
        self._body(pixels, rec.marker_names, rec.skeleton, tracked=False)

    def _body(self, pixels: Floats, names: Sequence[str], skeleton: Skeleton, *, tracked: bool) -> None:
        painter = self.painter
        to_area = from_raster(self.geometry, self.area)
        seen = np.flatnonzero((np.abs(pixels) < _FAR_OFF).all(axis=1))
        points = {k: to_area.map(QPointF(*pixels[k])) for k in seen.tolist()}
        size = min(max(self.area.width() / 90, 2.5), 8.0)
        colour, beside = MARKER_COLOUR, QPointF(size + 2, -size)
        if tracked:
            colour, beside = KEYPOINT_COLOUR, QPointF(size + 2, size + 8)

        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(self.area)
        painter.setPen(QPen(faded(colour, 0.75), 1.3))
        for a, b in skeleton.edges(names).tolist():
            if a in points and b in points:
                painter.drawLine(points[a], points[b])
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for point in points.values():
            if tracked:
                paint_cross(painter, point, size, colour)
                continue
            for pen in (QPen(faded(BACKGROUND, 0.6), 3), QPen(QColor(colour), 1.5)):
                painter.setPen(pen)
                painter.drawEllipse(point, size, size)
        if self.with_names:
            labels = [(point + beside, names[k]) for k, point in points.items()]
            labels = legible(labels, QFontMetricsF(painter.font()))
            for shadow, ink in ((QPointF(1, 1), BACKGROUND), (QPointF(), QColor(colour))):
                painter.setPen(ink)
                for place, name in labels:
                    painter.drawText(place + shadow, name)
        painter.restore()
