"""The camera panes, laid out as large as they fit."""

from math import ceil
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRect, QRectF, Signal
from PySide6.QtGui import QContextMenuEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from mocaviewer.gui.cameras.pane import BACKGROUND, CameraPane, Overlay, paint_caption, paint_message
from mocaviewer.gui.cameras.tone import ToneBar
from mocaviewer.gui.widgets import column, label
from mocaviewer.io.moca import CAMERA_NAMES

if TYPE_CHECKING:
    from mocaviewer.gui.window import Window

_GAP = 3


class _Absent(QWidget):
    """The place of a video that there is not."""

    def __init__(self, name: str, message: str) -> None:
        super().__init__()
        self.name, self.message = name, message

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), BACKGROUND)
            paint_message(painter, QRectF(self.rect()), self.message)
            if self.name:
                paint_caption(painter, QPointF(0, 0), self.name)


class _Wall(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.cells: list[QWidget] = []
        self.aspect = 4 / 3
        self.setMinimumSize(120, 90)

    def arrange(self) -> None:
        count, width, height = len(self.cells), self.width() + _GAP, self.height() + _GAP
        across = max(
            range(1, count + 1),
            key=lambda n: min(width / n / self.aspect, height / ceil(count / n)),
            default=1,
        )
        down = ceil(count / across)
        for k, cell in enumerate(self.cells):
            line, place = divmod(k, across)
            left, top = place * width // across, line * height // down
            cell.setGeometry(
                QRect(
                    left,
                    top,
                    (place + 1) * width // across - left - _GAP,
                    (line + 1) * height // down - top - _GAP,
                )
            )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()


class CameraPanel(QWidget):
    """`panes` are in the order of the recording's cameras, and `current` is the one last chosen."""

    clicked = Signal(int, QPointF)
    """A camera, and a point in its video's pixels."""
    current_changed = Signal()

    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._window, self._feed = window, window.feed
        self.panes: list[CameraPane] = []
        self.slots: list[QWidget] = []
        self.overlays: list[Overlay] = []
        self.enlarged: int | None = None
        self.current = 0
        self._shown: object = None
        self._wall, self.tone = _Wall(), ToneBar(window.feed)
        layout = column(self.tone, spacing=0)
        layout.insertWidget(0, self._wall, 1)
        self.setLayout(layout)
        self._feed.cameras_changed.connect(self._follow_cameras)
        self._feed.presented.connect(self._present)
        self._preparing = label(quiet=True)
        window.statusBar().addPermanentWidget(self._preparing)
        self._feed.preparing.connect(self._show_preparation)
        self._follow_cameras()

    def repaint_panes(self) -> None:
        for pane in self.panes:
            pane.update()

    def _show_preparation(self, fraction: float | None) -> None:
        self._preparing.setText("" if fraction is None else f"Preparing video for scrubbing: {fraction:.0%}")

    def _present(self) -> None:
        self.repaint_panes()
        playback = self._window.playback
        # After a step or a jump the pictures are what the eye waits for, so they go before all else.
        if not playback.playing and not playback.dragging and self.panes:
            self.panes[self.enlarged or 0].repaint()

    def choose(self, camera: int) -> None:
        if camera != self.current:
            self.current = camera
            self.current_changed.emit()

    def enlarge(self, camera: int | None) -> None:
        """Give one camera the whole panel, or with None show all."""
        self.enlarged = camera
        self.choose(self.current if camera is None else camera)
        self._wall.cells = self.slots if camera is None else [self.panes[camera]]
        self._wall.arrange()
        for slot in self.slots:
            slot.setVisible(slot in self._wall.cells)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._window.commands.menus["Cameras"].popup(event.globalPos())

    def _follow_cameras(self) -> None:
        feed = self._feed
        names = [camera.name for camera in feed.cameras]
        # Panes outlive a change of recording with the same cameras, and so do zoom and enlargement.
        if (shown := (names, self._window.session.current is None)) != self._shown:
            self._shown = shown
            self._make_panes(names)
        sizes = [info.size for info in feed.infos if info and not info.error]
        if sizes and sizes[0][0] / sizes[0][1] != self._wall.aspect:
            self._wall.aspect = sizes[0][0] / sizes[0][1]
            self._wall.arrange()
        for pane in self.panes:
            pane.report_size()
        if notes := [
            f"{name}: {info.note}" for name, info in zip(names, feed.infos, strict=True) if info and info.note
        ]:
            self._window.banners.post("video", " ".join(notes), warning=True)

    def _make_panes(self, names: list[str]) -> None:
        for slot in self.slots:
            slot.hide()
            slot.deleteLater()
        self.panes, self.current = [CameraPane(self._feed, k, self.overlays) for k in range(len(names))], 0
        self.slots = list(self.panes)
        if not names:
            attach = "This recording has no video.\nDrop one here, or use Cameras > Attach Videos."
            self.slots = [_Absent("", attach if self._window.session.current else "Videos will play here.")]
        elif len(set(names) & set(CAMERA_NAMES)) == len(names):
            # MoCA's three views keep their places when one is missing.
            self.slots = [
                self.panes[names.index(name)]
                if name in names
                else _Absent(name, "No video from this camera was found.")
                for name in CAMERA_NAMES
            ]
        for slot in self.slots:
            slot.setParent(self._wall)
        for pane in self.panes:
            pane.pressed.connect(lambda k=pane.camera: self.choose(k))
            pane.clicked.connect(lambda point, k=pane.camera: self.clicked.emit(k, point))
            pane.double_clicked.connect(
                lambda k=pane.camera: self.enlarge(k if self.enlarged is None else None)
            )
        self.enlarge(None)
