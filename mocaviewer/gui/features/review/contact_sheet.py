"""The video frame at each cut, side by side: a wrong cut looks different from its neighbours."""

from bisect import bisect_left

from PySide6.QtCore import QModelIndex, QSize, Qt
from PySide6.QtWidgets import QComboBox, QListView, QSlider

from mocaviewer.editing.tier_edits import start_of
from mocaviewer.gui.core.lazy_panel import LazyPanel
from mocaviewer.gui.core.widgets import STRETCH, column, hint, label, row
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.review.thumbnails import Thumbnails


class ContactSheet(LazyPanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(
            workspace.session.changed,
            workspace.session.selection_changed,
            workspace.reviewer.changed,
            workspace.feed.cameras_changed,
            workspace.feed.tone_changed,
        )
        self._workspace = workspace
        self.thumbnails = Thumbnails(workspace)

        self.camera = QComboBox()
        self.camera.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._height = QSlider(Qt.Orientation.Horizontal)
        self._height.setRange(50, 300)
        self._height.setValue(96)
        self._height.setFixedWidth(140)
        self.view = QListView()
        self.view.setModel(self.thumbnails)
        self.view.setViewMode(QListView.ViewMode.IconMode)
        self.view.setMovement(QListView.Movement.Static)
        self.view.setResizeMode(QListView.ResizeMode.Adjust)
        self.view.setUniformItemSizes(True)
        self.view.setFrameShape(QListView.Shape.NoFrame)
        self._hint = hint("With a video and some cuts, the frame at each cut is shown here.")
        controls = row(self.camera, label("Size", quiet=True), self._height, STRETCH)
        self.setLayout(column(controls, self.view, self._hint, margin=2, spacing=2))

        self.camera.activated.connect(self.refresh)
        self._height.valueChanged.connect(self.refresh_soon)
        self.view.clicked.connect(self._go_to)
        self.view.activated.connect(self._go_to)

    def refresh(self) -> None:
        self._list_cameras()
        self._show_camera(self.camera.currentIndex())
        self.view.setVisible(bool(self.thumbnails.stops))
        self._hint.setVisible(not self.thumbnails.stops)
        self._follow_selection()

    def _list_cameras(self) -> None:
        cameras = self._workspace.feed.cameras
        chosen = max(0, self.camera.currentIndex())
        self.camera.clear()
        self.camera.addItems([camera.name for camera in cameras])
        self.camera.setCurrentIndex(min(chosen, len(cameras) - 1))

    def _show_camera(self, camera: int) -> None:
        feed = self._workspace.feed
        info = None
        if feed.cameras:
            info = feed.infos[camera]
        if info is None or info.error:
            self.thumbnails.clear()
            return
        width, height = info.size
        size = QSize(round(self._height.value() * width / height), self._height.value())
        self.view.setIconSize(size)
        self.thumbnails.show(camera, size)

    def _follow_selection(self) -> None:
        editor = self._workspace.session.editing
        if editor and editor.selected:
            first = min(map(start_of, editor.selected))
            self.view.setCurrentIndex(self.thumbnails.index(bisect_left(self.thumbnails.stops, first)))

    def _go_to(self, index: QModelIndex) -> None:
        self._workspace.reviewer.go_to(self.thumbnails.stops[index.row()])


def show(workspace: Workspace) -> None:
    workspace.panels.toggle("Contact Sheet", lambda: ContactSheet(workspace))
