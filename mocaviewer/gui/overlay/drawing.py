"""Draw the projected markers and the 2D keypoints of the frame that a pane shows."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QLineF, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen

from mocaviewer.analysis.overlay.projection import positions_at, project
from mocaviewer.errors import InputError
from mocaviewer.gui.cameras.choice import part_of
from mocaviewer.gui.cameras.pane import BACKGROUND, CameraPane, paint_caption
from mocaviewer.gui.theme import DARK, faded
from mocaviewer.gui.window import Window
from mocaviewer.io.keypoints import Keypoints, read_keypoints
from mocaviewer.model import Floats, Skeleton

MARKER_COLOUR, KEYPOINT_COLOUR = DARK.accent, DARK.proposal


def paint_cross(painter: QPainter, centre: QPointF, size: float, colour: str) -> None:
    """With a dark rim, so that it shows on any picture."""
    arms = [QLineF(centre - arm, centre + arm) for arm in (QPointF(size, 0), QPointF(0, size))]
    for pen in (QPen(faded(BACKGROUND, 0.6), 3), QPen(QColor(colour), 1.3)):
        painter.setPen(pen)
        painter.drawLines(arms)


class Drawing(QObject):
    """`keypoints` holds those of the shown cameras by path; None until they have been read."""

    keypoints_changed = Signal()

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self.keypoints: dict[str, Keypoints | None] = {}
        window.cameras.overlays.append(self._paint)
        window.feed.cameras_changed.connect(self.refresh)
        window.playback.moved.connect(self._follow_playhead)

    def refresh(self) -> None:
        wanted = {camera.keypoints for camera in self._window.feed.cameras} - {""}
        for path in wanted - self.keypoints.keys():
            work = partial(read_keypoints, Path(path))
            self._window.jobs.run(
                "Reading keypoints", work, partial(self.keep, path), key=f"keypoints {path}"
            )
        self.keypoints = {path: self.keypoints.get(path) for path in wanted}
        self._window.cameras.repaint_panes()

    def keep(self, path: str, keypoints: Keypoints) -> None:
        self.keypoints[path] = keypoints
        self.keypoints_changed.emit()
        self._window.cameras.repaint_panes()

    def _follow_playhead(self) -> None:
        if self._window.feed.held:
            self._window.cameras.repaint_panes()

    def _paint(self, painter: QPainter, pane: CameraPane) -> None:
        window, k, frame = self._window, pane.camera, pane.frame
        camera, info, seconds = (
            window.feed.cameras[k],
            window.feed.infos[k],
            window.feed.timemap.frame_seconds[k],
        )
        if (
            not window.commands["draw_overlay"].isChecked()
            or frame is None
            or info is None
            or seconds is None
        ):
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(pane.picture_area())
        keypoints = self.keypoints.get(camera.keypoints)
        if keypoints and (pixels := keypoints.at(frame)) is not None:
            self._paint_body(painter, pane, pixels, keypoints.names, keypoints.skeleton, tracked=True)
        if camera.calibration is None or not window.session.marker:
            return
        rec, error = window.session.markers, camera.calibration.error
        # While a frame is held for a mark, the markers follow the playhead until they land on it.
        instant = window.playback.sample / rec.rate if k in window.feed.held else seconds[frame]
        try:
            pixels = project(camera.calibration, positions_at(rec, np.array([instant]))[0], info.size)
            self._paint_body(painter, pane, pixels, rec.marker_names, rec.skeleton, tracked=False)
            note = "" if error is None else f"reprojection error {error:.1f} px"
        except InputError as mismatch:
            note = str(mismatch)
        if note:
            painter.setClipping(False)
            paint_caption(painter, QPointF(0, pane.height() - painter.fontMetrics().height() - 4), note)

    def _paint_body(
        self,
        painter: QPainter,
        pane: CameraPane,
        pixels: Floats,
        names: Sequence[str],
        skeleton: Skeleton,
        *,
        tracked: bool,
    ) -> None:
        """Markers are rings, through which the real ones show. Keypoints are crosses."""
        colour, to_pane = KEYPOINT_COLOUR if tracked else MARKER_COLOUR, pane.from_video()
        seen = np.flatnonzero((np.abs(pixels) < 1e5).all(axis=1))
        points = {k: to_pane.map(QPointF(*pixels[k])) for k in seen.tolist()}
        size = min(max(pane.picture_area().width() / 90, 2.5), 8.0)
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
        if self._window.commands["draw_names"].isChecked():
            beside = QPointF(size + 2, size + 8 if tracked else -size)
            for shadow, ink in ((QPointF(1, 1), BACKGROUND), (QPointF(), QColor(colour))):
                painter.setPen(ink)
                for k, point in points.items():
                    painter.drawText(point + beside + shadow, names[k])


def redraw(window: Window) -> None:
    part_of(window, Drawing).refresh()
