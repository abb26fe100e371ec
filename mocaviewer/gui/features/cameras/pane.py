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


class CameraPane(QWidget):
    """`camera` is its position among the recording's cameras."""

    clicked = Signal(QPointF)
    """Where, in pixels of the video's raster."""
    pressed = Signal()
    double_clicked = Signal()

    def __init__(self, feed: Feed, camera: int, overlays: Sequence[Overlay]) -> None:
        super().__init__()
        self._feed, self.camera, self._overlays = feed, camera, overlays
        self._zoom, self._centre = 1.0, QPointF(0.5, 0.5)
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
        feed, k = self._feed, self.camera
        info, picture = feed.infos[k], feed.pictures[k]
        if info is None:
            return f"Opening {Path(feed.cameras[k].path).name}…"
        if info.error:
            return f"{Path(feed.cameras[k].path).name} {info.error}"
        if picture and picture.error:
            return f"Frame {picture.frame + 1} cannot be shown: {picture.error}"
        seconds = feed.timemap.frame_seconds[k]
        if picture is None and feed.wanted[k] is None and seconds is not None:
            covered = f"This video covers {seconds[0]:.2f} to {seconds[-1]:.2f} s."
            return f"No picture at this moment.\n{covered}\n{info.note}".strip()
        return "Loading…" if feed.overdue else ""

    def picture_area(self) -> QRectF:
        """Where the whole picture lies, on whole device pixels so that painting it is a plain copy."""
        info, ratio = self._feed.infos[self.camera], self.devicePixelRatioF()
        shape = QSizeF(*info.size) if info and not info.error else QSizeF(4, 3)
        size = shape.scaled(QSizeF(self.size()), Qt.AspectRatioMode.KeepAspectRatio) * self._zoom

        def placed(room: float, length: float, centre: float) -> tuple[float, float]:
            start = (
                (room - length) / 2
                if length <= room
                else min(0, max(room - length, room / 2 - centre * length))
            )
            return round(start * ratio) / ratio, max(2, 2 * round(length * ratio / 2)) / ratio

        left, width = placed(self.width(), size.width(), self._centre.x())
        top, height = placed(self.height(), size.height(), self._centre.y())
        return QRectF(left, top, width, height)

    def from_video(self) -> QTransform:
        """From the pixels of the video's raster, whose centres are at whole numbers, to the pane."""
        area, info = self.picture_area(), self._feed.infos[self.camera]
        if info is None or info.error:
            return QTransform()
        return from_raster(info.geometry, area)

    def reset_zoom(self) -> None:
        self._zoom, self._centre = 1.0, QPointF(0.5, 0.5)
        self.report_size()

    def report_size(self) -> None:
        if self.camera < len(self._feed.infos):
            size = (self.picture_area().size() * self.devicePixelRatioF()).toSize()
            self._feed.set_size(self.camera, (size.width(), size.height()) if self.isVisible() else None)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        feed, area, message = self._feed, self.picture_area(), self.message
        picture, caption = feed.pictures[self.camera], feed.cameras[self.camera].name
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), BACKGROUND)
            if picture and picture.pixels is not None:
                height, width = picture.pixels.shape[:2]
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, not picture.reduced)
                painter.drawImage(
                    area, QImage(picture.pixels.data, width, height, QImage.Format.Format_RGB32)
                )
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
        before, pointer = self.picture_area(), event.position()
        zoom = min(max(self._zoom * 1.002 ** event.angleDelta().y(), 1.0), _MAX_ZOOM)
        grown, self._zoom = zoom / self._zoom, zoom
        self._place(pointer - (pointer - before.topLeft()) * grown)
        self.report_size()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip, self._panned = event.position(), False
        self.pressed.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None and (self._panned or (event.position() - self._grip).manhattanLength() > 4):
            self._place(self.picture_area().topLeft() + event.position() - self._grip)
            self._grip, self._panned = event.position(), True
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked = self._grip is not None and not self._panned and event.button() == Qt.MouseButton.LeftButton
        self._grip = None
        if clicked and self.frame is not None and self.picture_area().contains(event.position()):
            self.clicked.emit(self.from_video().inverted()[0].map(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit()

    def _place(self, corner: QPointF) -> None:
        area = self.picture_area()
        self._centre = QPointF(
            (self.width() / 2 - corner.x()) / area.width(), (self.height() / 2 - corner.y()) / area.height()
        )
