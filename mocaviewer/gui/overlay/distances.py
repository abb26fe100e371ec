"""The panel of distances between the current camera's keypoints and the projected markers."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QComboBox, QHeaderView

from mocaviewer.analysis.overlay.distances import JointDistance, keypoint_distances, write_distances
from mocaviewer.gui import dialogs
from mocaviewer.gui.cameras.choice import CameraChoice, part_of
from mocaviewer.gui.lazy_panel import LazyPanel
from mocaviewer.gui.overlay.drawing import Drawing
from mocaviewer.gui.tables import plain_table
from mocaviewer.gui.widgets import STRETCH, button, column, hint, label, row
from mocaviewer.gui.window import Window

_TITLE = "Keypoints"
_HEADER = ("Joint", "Marker", "Paired by", "Frames", "Median px", "Mean px", "95% px", "Median mm")
_AUTOMATIC = "its namesake, or the nearest"


class DistancePanel(LazyPanel):
    def __init__(self, window: Window) -> None:
        drawing, feed = part_of(window, Drawing), window.feed
        changes = feed.cameras_changed, window.cameras.current_changed, window.session.markers_changed
        super().__init__(*changes, drawing.keypoints_changed)
        self._window, self._drawing = window, drawing
        self.distances: list[JointDistance] = []
        self._pairs: dict[str, str] = {}
        self._model = QStandardItemModel(0, len(_HEADER), self)
        self._model.setHorizontalHeaderLabels(_HEADER)
        self.table, self.hint, self.marker = plain_table(self._model), hint(), QComboBox()
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.marker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._export = button("Export…", self._write)
        pairing = label("Compare the selected joint with", quiet=True), self.marker
        layout = column(row(CameraChoice(window), STRETCH, *pairing, self._export), margin=4, spacing=4)
        for widget in (self.table, self.hint):
            layout.addWidget(widget, 1)
        self.setLayout(layout)
        self.table.selectionModel().currentRowChanged.connect(self._show_pair)
        self.marker.activated.connect(self._pair)

    def refresh(self) -> None:
        window, k = self._window, self._window.cameras.current
        window.jobs.cancel(_TITLE)
        camera, info = (window.feed.cameras[k], window.feed.infos[k]) if window.feed.cameras else (None, None)
        keypoints = self._drawing.keypoints.get(camera.keypoints) if camera else None
        if not camera or not info or info.error or not keypoints:
            self._show([], "This camera has no keypoints. Use Cameras > Overlay > Load 2D Keypoints.")
        elif not camera.calibration or not window.session.marker:
            self._show(
                [], "To measure the keypoints against markers, load a calibration or make one (Ctrl+K)."
            )
        else:
            rec = window.session.markers
            pairs = {j: m for j, m in self._pairs.items() if j in keypoints.names and m in rec.marker_names}
            window.jobs.run(
                "Measuring the keypoints",
                lambda progress: keypoint_distances(rec, camera, info.times, info.size, keypoints, pairs),
                self._show,
                key=_TITLE,
            )

    def _show(self, distances: list[JointDistance], why_none: str = "") -> None:
        selected, self.distances = max(self.table.currentIndex().row(), 0), distances
        self._model.setRowCount(len(distances))
        for line, distance in enumerate(distances):
            for place, value in enumerate(distance):
                figure = f"{value:.1f}".replace("nan", "–") if isinstance(value, float) else str(value)
                item = QStandardItem(figure)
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
            self.marker.addItems([_AUTOMATIC, *self._window.session.markers.marker_names])
            self.table.selectRow(min(selected, len(distances) - 1))
            self._show_pair()

    @property
    def _joint(self) -> str:
        line = self.table.currentIndex().row()
        return self.distances[line].joint if 0 <= line < len(self.distances) else ""

    def _show_pair(self) -> None:
        self.marker.setCurrentText(self._pairs.get(self._joint, _AUTOMATIC))

    def _pair(self) -> None:
        self._pairs[self._joint] = self.marker.currentText()
        self.refresh()

    def _write(self) -> None:
        window, distances = self._window, self.distances
        camera = window.feed.cameras[window.cameras.current].name
        name = f"{window.session.recording.name}_keypoint_distances.csv"
        if path := dialogs.choose_output(window, "Export the Distances", name, "Table (*.csv)"):
            window.jobs.run(
                "Writing",
                lambda progress: write_distances(path, [(camera, distances)]),
                lambda _: window.say(f"Wrote {path}."),
            )


def show(window: Window) -> None:
    window.panels.show(_TITLE, lambda: DistancePanel(window))


def toggle(window: Window) -> None:
    window.panels.toggle(_TITLE, lambda: DistancePanel(window))
