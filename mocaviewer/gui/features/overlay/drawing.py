"""Draw the projected markers and the 2D keypoints of the frame that a pane shows."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QPointF, Signal
from PySide6.QtGui import QPainter

from mocaviewer.analysis.overlay.distances import coverage_note
from mocaviewer.errors import InputError
from mocaviewer.gui.core.cameras import DRAW_NAMES, DRAW_OVERLAY, Pane
from mocaviewer.gui.core.drawing.captions import paint_caption
from mocaviewer.gui.core.drawing.overlay import OverlayPainter
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.io.keypoints import Keypoints, camera_keypoints, remembered_keypoints


class Overlay(QObject):
    """`keypoints` holds those of the shown cameras by their files; None until they have been read."""

    keypoints_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.keypoints: dict[tuple[str, ...], Keypoints | None] = {}
        self._coverage = ""
        workspace.cameras.overlays.append(self._paint)
        workspace.feed.cameras_changed.connect(self.refresh)
        workspace.playback.moved.connect(self._follow_playhead)

    def refresh(self) -> None:
        wanted = {each.keypoint_files: each for each in self._workspace.feed.cameras if each.keypoint_files}
        for files in wanted.keys() - self.keypoints.keys():
            work = partial(camera_keypoints, wanted[files])
            done = partial(self._keep, files)
            self._workspace.jobs.run("Reading keypoints", work, done, key=f"keypoints {files}")
        self.keypoints = {files: self.keypoints.get(files) for files in wanted}
        self._note_coverage()
        self._workspace.cameras.redraw()

    def _keep(self, files: tuple[str, ...], keypoints: Keypoints | None) -> None:
        self.keypoints[files] = keypoints
        self.keypoints_changed.emit()
        self._note_coverage()
        self._workspace.cameras.redraw()

    def _note_coverage(self) -> None:
        """Say, once for each opening, which keypoints do not span their video."""
        feed = self._workspace.feed
        notes = []
        for camera, info in zip(feed.cameras, feed.infos, strict=True):
            if info is None or info.error or not self.keypoints.get(camera.keypoint_files):
                continue
            for path in map(Path, camera.keypoint_files):
                if path.exists():
                    keypoints = remembered_keypoints(path)
                    notes.append(coverage_note(keypoints, path, len(info.times), Path(camera.path)))
        text = "\n".join(filter(None, notes))
        if text == self._coverage:
            return
        self._coverage = text
        if text:
            self._workspace.notices.post("keypoints", text, warning=True)
        else:
            self._workspace.notices.dismiss("keypoints")

    def _follow_playhead(self) -> None:
        if self._workspace.feed.held:
            self._workspace.cameras.redraw()

    def _paint(self, painter: QPainter, pane: Pane) -> None:
        workspace = self._workspace
        camera = workspace.feed.cameras[pane.camera]
        info = workspace.feed.infos[pane.camera]
        seconds = workspace.feed.timemap.frame_seconds[pane.camera]
        if (
            not workspace.switches.is_on(DRAW_OVERLAY)
            or pane.frame is None
            or info is None
            or seconds is None
        ):
            return
        with_names = workspace.switches.is_on(DRAW_NAMES)
        overlay = OverlayPainter(painter, info.geometry, pane.picture_area(), with_names)
        keypoints = self.keypoints.get(camera.keypoint_files)
        if keypoints:
            overlay.keypoints(keypoints, pane.frame)
        if camera.calibration is None or not workspace.session.marker:
            return

        rec = workspace.session.markers
        instant = seconds[pane.frame]
        if pane.camera in workspace.feed.held:
            # While a frame is held for a mark, the markers follow the playhead until they land on it.
            instant = workspace.playback.sample / rec.rate
        note = ""
        if camera.calibration.error is not None:
            note = f"reprojection error {camera.calibration.error:.1f} px"
        try:
            overlay.markers(rec, camera.calibration, instant)
        except InputError as mismatch:
            note = str(mismatch)
        if note:
            painter.setClipping(False)
            paint_caption(painter, QPointF(0, pane.height() - painter.fontMetrics().height() - 4), note)


def redraw(workspace: Workspace) -> None:
    workspace.part(Overlay).refresh()
