"""One camera's picture, or the reason that there is none."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QHideEvent,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from mocaviewer.gui.core.cameras import Overlay, from_raster
from mocaviewer.gui.core.drawing.captions import BACKGROUND, paint_caption, paint_message
from mocaviewer.gui.core.feed import Feed
from mocaviewer.gui.core.theme import faded

_MAX_ZOOM = 16.0
_ZOOM_PER_TURN = 1.002
# A press that moves no more pixels than this is a click.
_SLOP_PIXELS = 4


class CameraPane(QWidget):
    """`camera` is its position among the recording's cameras."""

    clicked = Signal(QPointF)
    """Where, in pixels of the video's raster."""
    pressed = Signal()
    double_clicked = Signal()

    def __init__(self, feed: Feed, camera: int, overlays: Sequence[Overlay]) -> None:
        super().__init__()
        self._feed = feed
        self.camera = camera
        self._overlays = overlays
        self._zoom = 1.0
        self._centre = QPointF(0.5, 0.5)  # the point of the picture, in shares of it, in the pane's middle
        self._grip: QPointF | None = None
        self._panned = False
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(60, 45)

    @property
    def frame(self) -> int | None:
        """The frame on show."""
        return self._feed.frame_on_show(self.camera)

    @property
    def message(self) -> str:
        """Why there is no current picture, or ""."""
        feed = self._feed
        info = feed.infos[self.camera]
        picture = feed.pictures[self.camera]
        path = feed.cameras[self.camera].path
        if info is None:
            return f"Opening {Path(path).name}…"
        if info.error:
            return f"{Path(path).name} {info.error}"
        if picture and picture.error:
            return f"Frame {picture.frame + 1} cannot be shown: {picture.error}"
        if picture is None and feed.wanted[self.camera] is None:
            covered = feed.covered_seconds(self.camera)
            if covered:
                first, last = covered
                when = f"This video covers {first:.2f} to {last:.2f} s."
                return f"No picture at this moment.\n{when}\n{info.note}".strip()
        if feed.overdue:
            return "Loading…"
        return ""

    def picture_area(self) -> QRectF:
        """Where the whole picture lies, on whole device pixels so that painting it is a plain copy."""
        info = self._feed.infos[self.camera]
        shape = QSizeF(4, 3)
        if info and not info.error:
            shape = QSizeF(*info.size)
        size = shape.scaled(QSizeF(self.size()), Qt.AspectRatioMode.KeepAspectRatio) * self._zoom
        ratio = self.devicePixelRatioF()
        left, width = _placed(self.width(), size.width(), self._centre.x(), ratio)
        top, height = _placed(self.height(), size.height(), self._centre.y(), ratio)
        return QRectF(left, top, width, height)

    def from_video(self) -> QTransform:
        """From the pixels of the video's raster, whose centres are at whole numbers, to the pane."""
        info = self._feed.infos[self.camera]
        if info is None or info.error:
            return QTransform()
        return from_raster(info.geometry, self.picture_area())

    def reset_zoom(self) -> None:
        self._zoom = 1.0
        self._centre = QPointF(0.5, 0.5)
        self.report_size()

    def report_size(self) -> None:
        """Tell the feed how large to make the pictures."""
        if self.camera >= len(self._feed.infos):
            return
        if self.isVisible():
            size = (self.picture_area().size() * self.devicePixelRatioF()).toSize()
            self._feed.set_size(self.camera, (size.width(), size.height()))
        else:
            self._feed.set_size(self.camera, None)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        message = self.message
        picture = self._feed.pictures[self.camera]
        caption = self._feed.cameras[self.camera].name
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), BACKGROUND)
            if picture and picture.pixels is not None:
                height, width = picture.pixels.shape[:2]
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, not picture.reduced)
                image = QImage(picture.pixels.data, width, height, QImage.Format.Format_RGB32)
                painter.drawImage(self.picture_area(), image)
                caption += f"  ·  frame {picture.frame + 1}"
                for overlay in self._overlays:
                    painter.save()
                    overlay(painter, self)
                    painter.restore()
                if message:
                    painter.fillRect(self.rect(), faded(BACKGROUND, 0.8))
            if message:
                paint_message(painter, QRectF(self.rect()), message)
            if self._zoom > 1:
                caption += f"  ·  {self._zoom:.1f}×"
            paint_caption(painter, QPointF(0, 0), caption)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.report_size()

    def showEvent(self, event: QShowEvent) -> None:
        self.report_size()

    def hideEvent(self, event: QHideEvent) -> None:
        self.report_size()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Zoom about the pointer."""
        pointer = event.position()
        from_corner = pointer - self.picture_area().topLeft()
        before = self._zoom
        self._zoom = min(max(before * _ZOOM_PER_TURN ** event.angleDelta().y(), 1.0), _MAX_ZOOM)
        self._place(pointer - from_corner * (self._zoom / before))
        self.report_size()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position()
        self._panned = False
        self.pressed.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is None:
            return
        step = event.position() - self._grip
        if self._panned or step.manhattanLength() > _SLOP_PIXELS:
            self._place(self.picture_area().topLeft() + step)
            self._grip = event.position()
            self._panned = True
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked = self._grip is not None and not self._panned and event.button() == Qt.MouseButton.LeftButton
        self._grip = None
        if clicked and self.frame is not None and self.picture_area().contains(event.position()):
            to_video, _ = self.from_video().inverted()
            self.clicked.emit(to_video.map(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit()

    def _place(self, corner: QPointF) -> None:
        """Put the picture's top left corner there."""
        area = self.picture_area()
        across = (self.width() / 2 - corner.x()) / area.width()
        down = (self.height() / 2 - corner.y()) / area.height()
        self._centre = QPointF(across, down)


def _placed(room: float, length: float, centre: float, ratio: float) -> tuple[float, float]:
    """A picture's start and length one way. It is centred if it fits, and else leaves no room empty."""
    start = (room - length) / 2
    if length > room:
        start = min(0, max(room - length, room / 2 - centre * length))
    even_pixels = max(2, 2 * round(length * ratio / 2))
    return round(start * ratio) / ratio, even_pixels / ratio
