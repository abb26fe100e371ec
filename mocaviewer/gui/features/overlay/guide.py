"""The bar under the cameras that leads through a calibration by clicks."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import QComboBox, QSizePolicy, QWidget

from mocaviewer.analysis.overlay.clicks import FEWEST_CLICKS
from mocaviewer.colours import DARK
from mocaviewer.errors import InputError
from mocaviewer.gui.core.camera_choice import CameraChoice
from mocaviewer.gui.core.cameras import DRAW_OVERLAY, Pane
from mocaviewer.gui.core.drawing.captions import paint_caption
from mocaviewer.gui.core.drawing.overlay import KEYPOINT_COLOUR, paint_cross
from mocaviewer.gui.core.focus import focus_by_keyboard_only
from mocaviewer.gui.core.widgets import button, column, label, row
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.overlay.clicking import Clicking
from mocaviewer.gui.features.overlay.drawing import redraw
from mocaviewer.wording import counted

_Key = Qt.Key
_ARROWS = {_Key.Key_Left: (-1, 0), _Key.Key_Right: (1, 0), _Key.Key_Up: (0, -1), _Key.Key_Down: (0, 1)}
_HELP = "Wheel zooms, Ctrl+Z takes a click back. By keys: arrows aim (Shift: far), Enter clicks, Space skips."
_HEIGHT_SHARE = 0.68
# An error above this share of the picture's width is a wrong click or a wrong sync.
_POOR = 0.01


class Guide(QWidget):
    """`course` is None while the bar is hidden."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._cameras = workspace, workspace.cameras
        self.course: Clicking | None = None
        self._aim: QPointF | None = None
        self._clicks: tuple[tuple[int, str, float, float], ...] = ()
        self._before: tuple[int, int | None, str] = (0, None, "")
        self.step, self.marker, self.status, self.advice = label(), QComboBox(), label(), label(quiet=True)
        self.marker.setPlaceholderText("any marker again")
        self.marker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.advice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.worst = button("Redo the Worst", self._go_to_worst)
        done = button("Done", self.finish)
        done.setToolTip("Done (Ctrl+K)")
        buttons = button("Not Visible", self.skip), button("Next Pose", self._next_frame)
        top, bottom = (
            row(CameraChoice(workspace), self.step, self.marker, *buttons, None, done),
            row(self.worst),
        )
        bottom.insertWidget(0, self.status, 1)
        self.setLayout(column(top, bottom, self.advice, margin=4, spacing=2))
        focus_by_keyboard_only(self)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._cameras.add_bar(self)
        self.hide()

        redraw(workspace)
        self._cameras.overlays.append(self._paint)
        self._cameras.clicked.connect(self._click)
        self._cameras.clicks_taken.connect(self._give_way)
        self._cameras.current_changed.connect(self._follow_camera)
        self.marker.activated.connect(self._point_out)
        workspace.session.changed.connect(self._follow_edit)
        workspace.playback.moved.connect(self._ask)
        workspace.playback.changed.connect(self._ask)

    def begin(self) -> None:
        workspace, k = self._workspace, self._cameras.current
        course, dock = Clicking(workspace, k), workspace.panels.docks["Cameras"]
        if self.course is None:
            self._cameras.clicks_taken.emit(self)
            self._before = dock.height(), self._cameras.enlarged, workspace.session.marker
            dock.show()
            self.show()
            workspace.window.resizeDocks(
                [dock], [round(_HEIGHT_SHARE * workspace.window.height())], Qt.Orientation.Vertical
            )
        self.course, self._clicks, self._aim = course, course.camera.clicks, None
        self._cameras.enlarge(k)
        self.marker.clear()
        self.marker.addItems(workspace.session.markers.marker_names)
        workspace.switches.set(DRAW_OVERLAY, True)
        workspace.playback.stop_at(course.stops[0] if (stop := course.next_stop(-1)) is None else stop)
        self.setFocus()
        self._ask()

    def finish(self) -> None:
        workspace, (height, enlarged, marker) = self._workspace, self._before
        self.course = None
        self.hide()
        workspace.window.resizeDocks([workspace.panels.docks["Cameras"]], [height], Qt.Orientation.Vertical)
        self._cameras.enlarge(
            enlarged if enlarged is not None and enlarged < len(workspace.feed.cameras) else None
        )
        if workspace.session.current and marker in workspace.session.markers.marker_names:
            workspace.session.show_marker(marker)
        workspace.panels.focus_plots()
        self._cameras.redraw()

    def _give_way(self, bar: QWidget) -> None:
        if self.course and bar is not self:
            self.finish()

    def skip(self) -> None:
        self._place(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = _Key(event.key())
        if self.course and key in _ARROWS:
            self._move_aim(_ARROWS[key], far=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        elif key in (_Key.Key_Return, _Key.Key_Enter) and self._aim is not None:
            self._place((self._aim.x(), self._aim.y()))
        elif key in (_Key.Key_Space, _Key.Key_Delete, _Key.Key_Backspace):
            self.skip()
        else:
            super().keyPressEvent(event)
        self._cameras.redraw()

    def _move_aim(self, direction: tuple[int, int], *, far: bool) -> None:
        """Arrows go by the picture as it is shown, which may be the mirror image of the raster."""
        assert self.course
        geometry = self.course.info.geometry
        size = np.array(geometry.size)
        aim = size / 2
        if self._aim is not None:
            aim = geometry.to_shown(np.array([self._aim.x(), self._aim.y()]))
        step = size[0] / 50 if far else max(1, size[0] / 640)
        aim = np.clip(aim + step * np.array(direction), 0, size - 1)
        self._aim = QPointF(*geometry.to_raster(aim))

    @property
    def _frame(self) -> int | None:
        return self.course.frame_at(self._workspace.playback.sample) if self.course else None

    def _click(self, camera: int, point: QPointF) -> None:
        # A picture that is still on its way would put the click into the wrong frame.
        if (
            self.course
            and camera == self.course.position
            and self._workspace.feed.frame_on_show(camera) == self._frame
        ):
            self._aim = None
            self._place((point.x(), point.y()))

    def _place(self, pixel: tuple[float, float] | None) -> None:
        course, frame, marker = self.course, self._frame, self.marker.currentText()
        if course is None or frame is None or not marker:
            return
        try:
            course.place(frame, marker, pixel)
        except InputError as error:
            self._workspace.say(str(error))
            return
        if (
            not course.wanted(frame)
            and (stop := course.next_stop(self._workspace.playback.sample)) is not None
        ):
            self._workspace.playback.stop_at(stop)
        self._ask()

    def _next_frame(self) -> None:
        if self.course:
            here, stops = self._workspace.playback.sample, self.course.stops
            self._workspace.playback.stop_at(next((stop for stop in stops if stop > here), stops[0]))

    def _go_to_worst(self) -> None:
        if self.course:
            self._go_to(*self.course.camera.clicks[int(np.nan_to_num(self.course.errors()).argmax())][:2])

    def _go_to(self, frame: int, marker: str) -> None:
        assert self.course
        self._workspace.playback.stop_at(
            self._workspace.feed.timemap.sample_of_frame(self.course.position, frame)
        )
        self._ask()
        self.marker.setCurrentText(marker)
        self._point_out()

    def _follow_camera(self) -> None:
        if self.course and self._cameras.current != self.course.position:
            try:
                self.begin()
            except InputError as error:
                self.finish()
                self._workspace.report(error)

    def _follow_edit(self) -> None:
        if (course := self.course) is None:
            return
        paths = [camera.path for camera in self._workspace.feed.cameras]
        if (
            self._workspace.session.current is not course.document
            or course.path not in paths[course.position :][:1]
        ):
            self.finish()
            return
        before, self._clicks = self._clicks, course.camera.clicks
        self._ask()
        if before and self._clicks == before[:-1]:
            self._go_to(*before[-1][:2])

    def _ask(self) -> None:
        course, here = self.course, self._workspace.playback.sample
        if course is None or self._workspace.playback.playing:
            return
        wanted, clicks, lens = course.wanted(self._frame), course.camera.clicks, course.camera.calibration
        self.marker.setCurrentIndex(self.marker.findText(wanted[0]) if wanted else -1)
        place = (
            f"Pose {course.stops.index(here) + 1} of {len(course.stops)}" if here in course.stops else "Here"
        )
        self.step.setText(f"{place}: click")
        status, advice = f"{len(clicks)} of at least {FEWEST_CLICKS} clicks.", _HELP
        if course.is_fitted and lens and lens.error is not None:
            errors = np.nan_to_num(course.errors())
            frame, marker, *_ = clicks[int(errors.argmax())]
            status = f"{counted(len(clicks), 'click')}, error {lens.error:.1f} px. "
            status += f"Worst: {marker} in frame {frame + 1}, {errors.max():.1f} px."
            if lens.error > _POOR * max(course.info.size):
                advice = (
                    "That is a poor fit. Redo the worst click, or find the sync (Y): the clicks are kept."
                )
            elif course.next_stop(here) is None:
                advice = "That is enough. Press Done, then play to see the markers follow."
        self.status.setText(status)
        self.advice.setText(advice)
        self.worst.setEnabled(course.is_fitted)
        self._point_out()

    def _point_out(self) -> None:
        """The skeleton and the plots show which marker is meant, and the aim starts where it is expected."""
        marker, frame = self.marker.currentText(), self._frame
        if self.course and frame is not None and marker in self._workspace.session.markers.marker_names:
            self._workspace.session.show_marker(marker)
            pixel = self.course.expected(frame, marker)
            if self._aim is not None and pixel is not None and np.isfinite(pixel).all():
                self._aim = QPointF(*pixel)
        self._cameras.redraw()

    def _paint(self, painter: QPainter, pane: Pane) -> None:
        if self.course is None or pane.camera != self.course.position:
            return
        to_pane = pane.from_video()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for frame, marker, x, y in self.course.camera.clicks:
            if frame == pane.frame:
                point = to_pane.map(QPointF(x, y))
                paint_cross(painter, point, 5, KEYPOINT_COLOUR)
                painter.setPen(QPen(QColor(KEYPOINT_COLOUR)))
                painter.drawText(point + QPointF(8, 14), marker)
        if marker := self.marker.currentText():
            paint_caption(painter, QPointF(0, painter.fontMetrics().height() + 6), f"Click {marker}")
        if self._aim is not None:
            paint_cross(painter, to_pane.map(self._aim), 14, DARK.text)


def toggle(workspace: Workspace) -> None:
    guide = workspace.part(Guide)
    if guide.course:
        guide.finish()
    else:
        guide.begin()
