"""The bar under the cameras while a click on a picture follows a point, or corrects it."""

from itertools import count
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QComboBox, QSizePolicy, QWidget

from mocaviewer.colours import DARK
from mocaviewer.gui.core.cameras import Pane
from mocaviewer.gui.core.focus import focus_by_keyboard_only
from mocaviewer.gui.core.widgets import STRETCH, button, column, label, row
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.tracking.results import PendingTracks
from mocaviewer.io.keypoints import remembered_keypoints
from mocaviewer.model import Camera, Track
from mocaviewer.progress import Progress
from mocaviewer.signals.tracking.keeping import followed_keypoints, stored_track, with_point_click
from mocaviewer.signals.tracking.points import Click
from mocaviewer.wording import counted

_FIRST_CLICK = "Click the point in any frame. The wheel zooms."
_RING_RADIUS = 9


class FollowBar(QWidget):
    """A point has one name in all cameras, so that it can be triangulated."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._cameras = workspace.cameras
        # By video and name, all clicks of each point that is being followed just now.
        self._under_way: dict[tuple[str, str], tuple[Click, ...]] = {}
        self.active = False
        self.point = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.point.setAccessibleName("The point's name")
        self.point.setMinimumWidth(130)
        self.status = label(quiet=True)
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.next_gap = button("Where It Is Lost", self._go_to_gap)
        new = button("New Point", self._name_new_point)
        done = button("Done", self.finish)
        controls = row(label("Follow"), self.point, new, self.next_gap, STRETCH, done)
        self.setLayout(column(controls, self.status, margin=4, spacing=2))
        focus_by_keyboard_only(self)
        self.point.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._cameras.add_bar(self)
        self.hide()

        self.point.editTextChanged.connect(self._describe)
        self._cameras.overlays.append(self._paint)
        self._cameras.clicked.connect(self._click)
        self._cameras.clicks_taken.connect(self._give_way)
        self._cameras.current_changed.connect(self._describe)
        workspace.feed.cameras_changed.connect(self._list_points)
        workspace.jobs.changed.connect(self._forget_ended)
        workspace.session.opened.connect(self.finish)
        workspace.escaped.connect(self.finish)

    def begin(self) -> None:
        self.active = True
        self._cameras.clicks_taken.emit(self)
        self._workspace.panels.docks["Cameras"].show()
        self.show()
        self._list_points()
        if self.point.count():
            self.point.setCurrentIndex(self.point.count() - 1)
        else:
            self._name_new_point()

    def finish(self) -> None:
        if self.active:
            self.active = False
            self.hide()
            self._workspace.panels.focus_plots()
            self._cameras.redraw()

    def _give_way(self, bar: QWidget) -> None:
        if bar is not self:
            self.finish()

    @property
    def _name(self) -> str:
        return self.point.currentText().strip()

    def _track_of(self, camera: Camera) -> Track | None:
        return next((track for track in camera.tracks if track.name == self._name and track.clicks), None)

    def _clicks_of(self, camera: Camera) -> tuple[Click, ...]:
        if (camera.path, self._name) in self._under_way:
            return self._under_way[camera.path, self._name]
        track = self._track_of(camera)
        if track is None:
            return ()
        return track.clicks

    def _list_points(self) -> None:
        if not self.active:
            return
        cameras = self._workspace.feed.cameras
        if not cameras:
            self.finish()
            return
        typed = self.point.currentText()
        names = dict.fromkeys(track.name for camera in cameras for track in camera.tracks if track.clicks)
        self.point.clear()
        self.point.addItems(list(names))
        self.point.setEditText(typed)
        self._describe()

    def _name_new_point(self) -> None:
        taken = {self.point.itemText(k) for k in range(self.point.count())}
        taken.update(name for _, name in self._under_way)
        names = (f"point {number}" for number in count(1))
        self.point.setEditText(next(name for name in names if name not in taken))

    def _lost_frames(self) -> np.ndarray:
        track = self._track_of(self._workspace.feed.cameras[self._cameras.current])
        if track is None or not Path(track.path).exists():
            return np.empty(0, dtype=int)
        return np.flatnonzero(np.isnan(remembered_keypoints(Path(track.path)).pixels[:, 0, 0]))

    def _describe(self) -> None:
        if not self.active or self._cameras.current >= len(self._workspace.feed.cameras):
            return
        clicks = self._clicks_of(self._workspace.feed.cameras[self._cameras.current])
        lost = self._lost_frames()
        self.next_gap.setEnabled(len(lost) > 0)
        status = _FIRST_CLICK
        if clicks:
            status = f"{counted(len(clicks), 'click')}, lost in {counted(len(lost), 'frame')}. "
            status += "Where the cross is off, click the point again."
        self.status.setText(status)
        self._cameras.redraw()

    def _go_to_gap(self) -> None:
        """To the first frame of the next gap, starting over at the first."""
        position = self._cameras.current
        timemap = self._workspace.feed.timemap
        lost = self._lost_frames()
        starts = lost[np.diff(lost, prepend=-2) > 1]
        samples = [timemap.clamp(timemap.sample_of_frame(position, frame)) for frame in starts.tolist()]
        later = [sample for sample in samples if sample > self._workspace.playback.sample]
        self._workspace.playback.stop_at((later or samples)[0])

    def _click(self, position: int, point: QPointF) -> None:
        workspace = self._workspace
        name = self._name
        frame = workspace.feed.frame_on_show(position)
        if not self.active or frame is None:
            return
        if not name:
            workspace.say("Give the point a name first.")
            return
        recording = workspace.session.document.path
        camera = workspace.feed.cameras[position]
        clicks = with_point_click(self._clicks_of(camera), (frame, point.x(), point.y()))

        def work(progress: Progress) -> Track:
            return stored_track(recording, name, followed_keypoints(camera, name, clicks, progress), clicks)

        def done(track: Track) -> None:
            workspace.part(PendingTracks).keep(recording, f"Follow {name}", camera.path, track)

        workspace.jobs.run(f"Following {name}", work, done, key=_job_key(camera.path, name))
        self._under_way[camera.path, name] = clicks
        workspace.panels.focus_plots()
        self._describe()

    def _forget_ended(self) -> None:
        running = {job.key for job in self._workspace.jobs.running if not job.cancelled}
        ended = [point for point in self._under_way if _job_key(*point) not in running]
        for point in ended:
            del self._under_way[point]
        if ended:
            self._describe()

    def _paint(self, painter: QPainter, pane: Pane) -> None:
        """A ring marks the click that was made in this frame."""
        if not self.active:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(DARK.text), 1.5))
        for frame, x, y in self._clicks_of(self._workspace.feed.cameras[pane.camera]):
            if frame == pane.frame:
                painter.drawEllipse(pane.from_video().map(QPointF(x, y)), _RING_RADIUS, _RING_RADIUS)


def _job_key(video: str, name: str) -> str:
    return f"follow {name} in {video}"


def toggle(workspace: Workspace) -> None:
    bar = workspace.part(FollowBar)
    if bar.active:
        bar.finish()
    else:
        bar.begin()
