"""The panel of distances between the current camera's keypoints and the projected markers."""

from functools import partial
from math import isnan

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QComboBox, QHeaderView

from mocaviewer.analysis.overlay.distances import JointDistance, keypoint_distances, write_distances
from mocaviewer.gui.core.camera_choice import CameraChoice
from mocaviewer.gui.core.exporting import save_table
from mocaviewer.gui.core.lazy_panel import LazyPanel
from mocaviewer.gui.core.tables import plain_table
from mocaviewer.gui.core.widgets import STRETCH, button, column, hint, label, row
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.overlay.drawing import Overlay

_TITLE = "Keypoints"
_HEADER = ("Joint", "Marker", "Paired by", "Frames", "Median px", "Mean px", "95% px", "Median mm")
_NO_KEYPOINTS = "This camera has no keypoints. Load some, or track them (Cameras > Track)."
_NO_CALIBRATION = "To measure the keypoints against markers, load a calibration or make one (Ctrl+K)."
_AUTOMATIC = "its namesake, or the nearest"


class DistancePanel(LazyPanel):
    def __init__(self, workspace: Workspace) -> None:
        overlay = workspace.part(Overlay)
        super().__init__(
            workspace.feed.cameras_changed,
            workspace.cameras.current_changed,
            workspace.session.markers_changed,
            overlay.keypoints_changed,
        )
        self._workspace = workspace
        self._overlay = overlay
        self.distances: list[JointDistance] = []
        self._pairs: dict[str, str] = {}
        self._model = QStandardItemModel(0, len(_HEADER), self)
        self._model.setHorizontalHeaderLabels(_HEADER)
        self.table = plain_table(self._model)
        self.hint = hint()
        self.marker = QComboBox()
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.marker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._export = button("Export…", self._write)
        pairing = label("Compare the selected joint with", quiet=True), self.marker
        layout = column(row(CameraChoice(workspace), STRETCH, *pairing, self._export), margin=4, spacing=4)
        for widget in (self.table, self.hint):
            layout.addWidget(widget, 1)
        self.setLayout(layout)
        self.table.selectionModel().currentRowChanged.connect(self._show_pair)
        self.marker.activated.connect(self._pair)

    def refresh(self) -> None:
        workspace = self._workspace
        workspace.jobs.cancel(_TITLE)
        if not workspace.feed.cameras:
            self._show([], _NO_KEYPOINTS)
            return
        camera = workspace.feed.cameras[workspace.cameras.current]
        info = workspace.feed.infos[workspace.cameras.current]
        keypoints = self._overlay.keypoints.get(camera.keypoint_files)
        if info is None or info.error or not keypoints:
            self._show([], _NO_KEYPOINTS)
            return
        if not camera.calibration or not workspace.session.marker:
            self._show([], _NO_CALIBRATION)
            return
        rec = workspace.session.markers
        pairs = {
            joint: marker
            for joint, marker in self._pairs.items()
            if joint in keypoints.names and marker in rec.marker_names
        }
        work = partial(keypoint_distances, rec, camera, info.times, info.geometry.raster, keypoints, pairs)
        workspace.jobs.run("Measuring the keypoints", lambda progress: work(), self._show, key=_TITLE)

    def _show(self, distances: list[JointDistance], why_none: str = "") -> None:
        selected = max(self.table.currentIndex().row(), 0)
        self.distances = distances
        self._model.setRowCount(len(distances))
        for line, distance in enumerate(distances):
            for place, value in enumerate(distance):
                item = QStandardItem(_cell_text(value))
                item.setEditable(False)
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                self._model.setItem(line, place, item)
        self.hint.setText(why_none)
        self.hint.setVisible(not distances)
        self.table.setVisible(bool(distances))
        for widget in (self.marker, self._export):
            widget.setEnabled(bool(distances))
        self.marker.clear()
        if distances:
            self.marker.addItems([_AUTOMATIC, *self._workspace.session.markers.marker_names])
            self.table.selectRow(min(selected, len(distances) - 1))
            self._show_pair()

    @property
    def _joint(self) -> str:
        line = self.table.currentIndex().row()
        if not 0 <= line < len(self.distances):
            return ""
        return self.distances[line].joint

    def _show_pair(self) -> None:
        self.marker.setCurrentText(self._pairs.get(self._joint, _AUTOMATIC))

    def _pair(self) -> None:
        self._pairs[self._joint] = self.marker.currentText()
        self.refresh()

    def _write(self) -> None:
        workspace = self._workspace
        camera = workspace.feed.cameras[workspace.cameras.current].name
        write = partial(write_distances, cameras=[(camera, self.distances)])
        save_table(workspace, f"{workspace.session.recording.name}_keypoint_distances", write)


def _cell_text(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    if isnan(value):
        return "–"
    return f"{value:.1f}"


def show(workspace: Workspace) -> None:
    workspace.panels.show(_TITLE, lambda: DistancePanel(workspace))


def toggle(workspace: Workspace) -> None:
    workspace.panels.toggle(_TITLE, lambda: DistancePanel(workspace))
