"""The bar under the cameras that leads through a calibration by clicks."""

from typing import NamedTuple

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
from mocaviewer.gui.core.widgets import STRETCH, button, column, label, row
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.overlay.clicking import ClickCalibration
from mocaviewer.gui.features.overlay.drawing import redraw
from mocaviewer.wording import capitalised, counted

_Key = Qt.Key
_ARROWS = {_Key.Key_Left: (-1, 0), _Key.Key_Right: (1, 0), _Key.Key_Up: (0, -1), _Key.Key_Down: (0, 1)}
_HELP = "Wheel zooms, Ctrl+Z takes a click back. By keys: arrows aim (Shift: far), Enter clicks, Space skips."
# Of the window's height, what the cameras get meanwhile.
_HEIGHT_SHARE = 0.68
# How many presses of an arrow key cross the picture, without and with Shift.
_FINE_STEPS, _FAR_STEPS = 640, 50
# An error above this share of the picture's width is a wrong click or a wrong sync.
_POOR = 0.01


class _Layout(NamedTuple):
    """What the guide changes in the window, and puts back when it is done."""

    cameras_height: int
    enlarged: int | None
    marker: str


class Guide(QWidget):
    """`calibrating` is None while the bar is hidden."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._cameras = workspace.cameras
        self.calibrating: ClickCalibration | None = None
        # The cross that the arrow keys move, in the video's pixels.
        self._aim: QPointF | None = None
        self._clicks: tuple[tuple[int, str, float, float], ...] = ()
        self._before = _Layout(0, None, "")
        self._make_controls()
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

    def _make_controls(self) -> None:
        self.step = label()
        self.marker = QComboBox(placeholderText="any marker again")
        self.marker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.status = label()
        self.advice = label(quiet=True)
        for text in (self.status, self.advice):
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.worst = button("Redo the Worst", self._go_to_worst)
        skip = button("Not Visible", self.skip)
        next_pose = button("Next Pose", self._next_frame)
        done = button("Done", self.finish)
        done.setToolTip("Done (Ctrl+K)")
        top = row(CameraChoice(self._workspace), self.step, self.marker, skip, next_pose, STRETCH, done)
        bottom = row(self.worst)
        bottom.insertWidget(0, self.status, 1)
        self.setLayout(column(top, bottom, self.advice, margin=4, spacing=2))
        focus_by_keyboard_only(self)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def begin(self) -> None:
        workspace = self._workspace
        calibrating = ClickCalibration(workspace, self._cameras.current)
        if self.calibrating is None:
            self._cameras.clicks_taken.emit(self)
            dock = workspace.panels.docks["Cameras"]
            self._before = _Layout(dock.height(), self._cameras.enlarged, workspace.session.marker)
            dock.show()
            self.show()
            self._resize_cameras(round(_HEIGHT_SHARE * workspace.window.height()))
        self.calibrating = calibrating
        self._clicks = calibrating.camera.clicks
        self._aim = None
        self._cameras.enlarge(calibrating.position)
        self.marker.clear()
        self.marker.addItems(workspace.session.markers.marker_names)
        workspace.switches.set(DRAW_OVERLAY, True)
        stop = calibrating.next_stop(after=-1)
        if stop is None:
            stop = calibrating.stops[0]
        workspace.playback.stop_at(stop)
        self.setFocus()
        self._ask()

    def finish(self) -> None:
        workspace = self._workspace
        height, enlarged, marker = self._before
        self.calibrating = None
        self.hide()
        self._resize_cameras(height)
        if enlarged not in range(len(workspace.feed.cameras)):
            enlarged = None
        self._cameras.enlarge(enlarged)
        if workspace.session.current and marker in workspace.session.markers.marker_names:
            workspace.session.show_marker(marker)
        workspace.panels.focus_plots()
        self._cameras.redraw()

    def _resize_cameras(self, height: int) -> None:
        dock = self._workspace.panels.docks["Cameras"]
        self._workspace.window.resizeDocks([dock], [height], Qt.Orientation.Vertical)

    def _give_way(self, bar: QWidget) -> None:
        if self.calibrating and bar is not self:
            self.finish()

    def skip(self) -> None:
        self._place(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = _Key(event.key())
        if self.calibrating and key in _ARROWS:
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
        assert self.calibrating
        geometry = self.calibrating.info.geometry
        size = np.array(geometry.size)
        aim = size / 2
        if self._aim is not None:
            aim = geometry.to_shown(np.array([self._aim.x(), self._aim.y()]))
        step = max(1, size[0] / _FINE_STEPS)
        if far:
            step = size[0] / _FAR_STEPS
        aim = np.clip(aim + step * np.array(direction), 0, size - 1)
        self._aim = QPointF(*geometry.to_raster(aim))

    @property
    def _frame(self) -> int | None:
        if self.calibrating is None:
            return None
        return self.calibrating.frame_at(self._workspace.playback.sample)

    def _click(self, camera: int, point: QPointF) -> None:
        if self.calibrating is None or camera != self.calibrating.position:
            return
        # A picture that is still on its way would put the click into the wrong frame.
        if self._workspace.feed.frame_on_show(camera) == self._frame:
            self._aim = None
            self._place((point.x(), point.y()))

    def _place(self, pixel: tuple[float, float] | None) -> None:
        calibrating = self.calibrating
        frame = self._frame
        marker = self.marker.currentText()
        if calibrating is None or frame is None or not marker:
            return
        try:
            calibrating.place(frame, marker, pixel)
        except InputError as error:
            self._workspace.say(capitalised(str(error)))
            return
        if not calibrating.wanted(frame):
            stop = calibrating.next_stop(self._workspace.playback.sample)
            if stop is not None:
                self._workspace.playback.stop_at(stop)
        self._ask()

    def _next_frame(self) -> None:
        if self.calibrating:
            playback = self._workspace.playback
            stops = self.calibrating.stops
            playback.stop_at(next((stop for stop in stops if stop > playback.sample), stops[0]))

    def _go_to_worst(self) -> None:
        if self.calibrating:
            frame, marker, _ = self.calibrating.worst_click()
            self._go_to(frame, marker)

    def _go_to(self, frame: int, marker: str) -> None:
        assert self.calibrating
        self._workspace.playback.stop_at(
            self._workspace.feed.timemap.sample_of_frame(self.calibrating.position, frame)
        )
        self._ask()
        self.marker.setCurrentText(marker)
        self._point_out()

    def _follow_camera(self) -> None:
        if self.calibrating and self._cameras.current != self.calibrating.position:
            try:
                self.begin()
            except InputError as error:
                self.finish()
                self._workspace.report(error)

    def _follow_edit(self) -> None:
        calibrating = self.calibrating
        if calibrating is None:
            return
        if not calibrating.is_shown:
            self.finish()
            return
        before = self._clicks
        self._clicks = calibrating.camera.clicks
        self._ask()
        if before and self._clicks == before[:-1]:
            # The last click was undone, so it is asked for again.
            frame, marker, _, _ = before[-1]
            self._go_to(frame, marker)

    def _ask(self) -> None:
        """Ask for the next marker of the frame at the playhead."""
        calibrating = self.calibrating
        if calibrating is None or self._workspace.playback.playing:
            return
        wanted = calibrating.wanted(self._frame)
        if wanted:
            self.marker.setCurrentIndex(self.marker.findText(wanted[0]))
        else:
            self.marker.setCurrentIndex(-1)
        here = self._workspace.playback.sample
        stops = calibrating.stops
        if here in stops:
            self.step.setText(f"Pose {stops.index(here) + 1} of {len(stops)}: click")
        else:
            self.step.setText("Here: click")
        self._describe_fit(calibrating)
        self.worst.setEnabled(calibrating.is_fitted)
        self._point_out()

    def _describe_fit(self, calibrating: ClickCalibration) -> None:
        count = len(calibrating.camera.clicks)
        lens = calibrating.camera.calibration
        status = f"{count} of at least {FEWEST_CLICKS} clicks."
        advice = _HELP
        if calibrating.is_fitted and lens and lens.error is not None:
            frame, marker, error = calibrating.worst_click()
            status = f"{counted(count, 'click')}, error {lens.error:.1f} px. "
            status += f"Worst: {marker} in frame {frame + 1}, {error:.1f} px."
            if lens.error > _POOR * max(calibrating.info.size):
                advice = (
                    "That is a poor fit. Redo the worst click, or find the sync (Y): the clicks are kept."
                )
            elif calibrating.next_stop(self._workspace.playback.sample) is None:
                advice = "That is enough. Press Done, then play to see the markers follow."
        self.status.setText(status)
        self.advice.setText(advice)

    def _point_out(self) -> None:
        """The skeleton and the plots show which marker is meant, and the aim starts where it is expected."""
        marker = self.marker.currentText()
        frame = self._frame
        if self.calibrating and frame is not None and marker in self._workspace.session.markers.marker_names:
            self._workspace.session.show_marker(marker)
            pixel = self.calibrating.expected(frame, marker)
            if self._aim is not None and pixel is not None and np.isfinite(pixel).all():
                self._aim = QPointF(*pixel)
        self._cameras.redraw()

    def _paint(self, painter: QPainter, pane: Pane) -> None:
        if self.calibrating is None or pane.camera != self.calibrating.position:
            return
        to_pane = pane.from_video()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for frame, marker, x, y in self.calibrating.camera.clicks:
            if frame == pane.frame:
                point = to_pane.map(QPointF(x, y))
                paint_cross(painter, point, 5, KEYPOINT_COLOUR)
                painter.setPen(QPen(QColor(KEYPOINT_COLOUR)))
                painter.drawText(point + QPointF(8, 14), marker)
        marker = self.marker.currentText()
        if marker:
            paint_caption(painter, QPointF(0, painter.fontMetrics().height() + 6), f"Click {marker}")
        if self._aim is not None:
            paint_cross(painter, to_pane.map(self._aim), 14, DARK.text)


def toggle(workspace: Workspace) -> None:
    guide = workspace.part(Guide)
    if guide.calibrating:
        guide.finish()
    else:
        guide.begin()
