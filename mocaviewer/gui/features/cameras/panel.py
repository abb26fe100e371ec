"""The camera panes, laid out as large as they fit."""

from functools import partial
from math import ceil

from PySide6.QtCore import QRectF
from PySide6.QtGui import QContextMenuEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from mocaviewer.gui.core.drawing.captions import BACKGROUND, paint_message
from mocaviewer.gui.core.widgets import column, label
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.cameras.pane import CameraPane
from mocaviewer.gui.features.cameras.tone import ToneBar
from mocaviewer.io.moca import CAMERA_NAMES

_GAP = 3


class _Absent(QWidget):
    """What the panel shows while there is no video."""

    def __init__(self, message: str) -> None:
        super().__init__()
        self.message = message

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), BACKGROUND)
            paint_message(painter, QRectF(self.rect()), self.message)


class _Grid(QWidget):
    """Lays `cells` out in as many columns as make pictures of that `aspect` largest."""

    def __init__(self) -> None:
        super().__init__()
        self.cells: list[QWidget] = []
        self.aspect = 4 / 3
        self.setMinimumSize(120, 90)

    def arrange(self) -> None:
        count = len(self.cells)
        width = self.width() + _GAP
        height = self.height() + _GAP

        def picture_height(columns: int) -> float:
            return min(width / columns / self.aspect, height / ceil(count / columns))

        across = max(range(1, count + 1), key=picture_height, default=1)
        down = ceil(count / across)
        for number, cell in enumerate(self.cells):
            line, place = divmod(number, across)
            left = place * width // across
            top = line * height // down
            right = (place + 1) * width // across - _GAP
            bottom = (line + 1) * height // down - _GAP
            cell.setGeometry(left, top, right - left, bottom - top)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()


class CameraPanel(QWidget):
    """`panes` are in the order of the recording's cameras."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._feed = workspace.feed
        self.panes: list[CameraPane] = []
        self.slots: list[QWidget] = []
        self._cameras = workspace.cameras
        self._shown: object = None
        self._grid = _Grid()
        self.tone = ToneBar(workspace.feed)
        layout = column(self.tone, spacing=0)
        layout.insertWidget(0, self._grid, 1)
        self.setLayout(layout)
        self._feed.cameras_changed.connect(self._follow_cameras)
        self._feed.presented.connect(self._present)
        self._preparing = label(quiet=True)
        workspace.window.statusBar().addPermanentWidget(self._preparing)
        self._feed.preparing.connect(self._show_preparation)
        self._cameras.enlarged_changed.connect(self._arrange)
        self._cameras.outdated.connect(self.repaint_panes)
        self._cameras.bar_offered.connect(layout.addWidget)
        self._follow_cameras()

    def repaint_panes(self) -> None:
        for pane in self.panes:
            pane.update()

    def _show_preparation(self, fraction: float | None) -> None:
        if fraction is None:
            self._preparing.clear()
        else:
            self._preparing.setText(f"Preparing video for scrubbing: {fraction:.0%}")

    def _present(self) -> None:
        self.repaint_panes()
        playback = self._workspace.playback
        # After a step or a jump the pictures are what the eye waits for, so they go before all else.
        if not playback.playing and not playback.dragging and self.panes:
            self.panes[self._cameras.enlarged or 0].repaint()

    def _toggle_enlarged(self, camera: int) -> None:
        if self._cameras.enlarged is None:
            self._cameras.enlarge(camera)
        else:
            self._cameras.enlarge(None)

    def _arrange(self) -> None:
        enlarged = self._cameras.enlarged
        # The panes may not have followed a change of recording yet.
        if enlarged is None or enlarged >= len(self.panes):
            self._grid.cells = self.slots
        else:
            self._grid.cells = [self.panes[enlarged]]
        self._grid.arrange()
        for slot in self.slots:
            slot.setVisible(slot in self._grid.cells)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._workspace.commands.menus["Cameras"].popup(event.globalPos())

    def _follow_cameras(self) -> None:
        feed = self._feed
        names = [camera.name for camera in feed.cameras]
        # Panes outlive a change of recording with the same cameras, and so do zoom and enlargement.
        shown = names, self._workspace.session.current is None
        if shown != self._shown:
            self._shown = shown
            self._make_panes(names)
        sizes = [info.size for info in feed.infos if info and not info.error]
        if sizes:
            width, height = sizes[0]
            self._grid.aspect = width / height
            self._grid.arrange()
        for pane in self.panes:
            pane.report_size()
        notes = []
        for name, info in zip(names, feed.infos, strict=True):
            if info and info.note:
                notes.append(f"{name}: {info.note}")
        if notes:
            self._workspace.notices.post("video", " ".join(notes), warning=True)

    def _make_panes(self, names: list[str]) -> None:
        for slot in self.slots:
            slot.hide()
            slot.deleteLater()
        self.panes = [CameraPane(self._feed, k, self._cameras.overlays) for k in range(len(names))]
        self.slots = list(self.panes)
        if self._workspace.session.current is None:
            self.slots = [_Absent("Videos will play here.")]
        elif not names:
            self.slots = [
                _Absent("This recording has no video.\nDrop one here, or use Cameras > Attach Videos.")
            ]
        elif len(set(names) & set(CAMERA_NAMES)) == len(names):
            # MoCA's views keep their order, however they were attached.
            self.slots = [self.panes[names.index(name)] for name in CAMERA_NAMES if name in names]
        for slot in self.slots:
            slot.setParent(self._grid)
        for pane in self.panes:
            pane.pressed.connect(partial(self._cameras.choose, pane.camera))
            pane.clicked.connect(partial(self._cameras.clicked.emit, pane.camera))
            pane.double_clicked.connect(partial(self._toggle_enlarged, pane.camera))
        self._arrange()
