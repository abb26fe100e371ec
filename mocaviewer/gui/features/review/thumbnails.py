"""The video frame at each cut, as a list model that decodes only the frames in sight."""

from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractListModel, QModelIndex, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPixmap

from mocaviewer.gui.core.drawing.captions import BACKGROUND
from mocaviewer.gui.core.tables import Index
from mocaviewer.gui.core.theme import theme
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.model import Image
from mocaviewer.progress import Progress
from mocaviewer.video import open_video
from mocaviewer.video.pixels import toned

_ROOT = QModelIndex()
_DECODED_AT_ONCE = 8
_MOST_KEPT = 400


class _Look(NamedTuple):
    """All that decides how a frame is shown. Pictures of another look are of no use."""

    video: str
    size: QSize
    tone: tuple[float, float]


class Thumbnails(QAbstractListModel):
    """A row for each cut or proposal.

    Attributes
    ----------
    stops
        The sample of each row.
    frames
        The frame of each row, or None where the video does not reach.
    pictures
        Those decoded so far, by frame.
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.stops: list[int] = []
        self.frames: list[int | None] = []
        self.pictures: dict[int, QPixmap] = {}
        self._look = _Look("", QSize(), (1.0, 1.0))
        self._blank = QPixmap()
        self._proposed: set[int] = set()
        self._wanted: list[int] = []
        self._is_decoding = False
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._decode_wanted)

    def show(self, camera: int, size: QSize) -> None:
        feed = self._workspace.feed
        reviewer = self._workspace.reviewer
        look = _Look(feed.cameras[camera].path, size, feed.tone)
        if look != self._look:
            self._look = look
            self.pictures = {}
            self._wanted = []
            self._blank = QPixmap(size)
            self._blank.fill(BACKGROUND)
        self._proposed = {each.sample for each in reviewer.open}
        stops = reviewer.stops()
        self._set_rows(stops, [feed.timemap.frame_at(camera, stop) for stop in stops])

    def clear(self) -> None:
        self._set_rows([], [])

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.stops)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        stop = self.stops[index.row()]
        frame = self.frames[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return self._caption(stop, frame)
        if role == Qt.ItemDataRole.ForegroundRole and stop in self._proposed:
            return QColor(theme.colours.proposal)
        if role == Qt.ItemDataRole.DecorationRole:
            return self._picture(frame)
        return None

    def _set_rows(self, stops: list[int], frames: list[int | None]) -> None:
        # A reset scrolls the view to its top, so it is kept for a change in the number of rows.
        is_resized = len(stops) != len(self.stops)
        if is_resized:
            self.beginResetModel()
        self.stops = stops
        self.frames = frames
        if is_resized:
            self.endResetModel()
        else:
            self.layoutChanged.emit()

    def _caption(self, stop: int, frame: int | None) -> str:
        caption = str(self._workspace.session.recording.frame_number(stop))
        if stop in self._proposed:
            caption += "?"
        if frame is None:
            caption += " (no video)"
        return caption

    def _picture(self, frame: int | None) -> QPixmap:
        """A blank stands in for a frame until it has been decoded."""
        if frame is None:
            return self._blank
        if frame not in self.pictures and frame not in self._wanted:
            self._wanted.append(frame)
            self._soon.start()
        return self.pictures.get(frame, self._blank)

    def _decode_wanted(self) -> None:
        if self._is_decoding or not self._wanted:
            return
        look = self._look
        ratio = self._workspace.window.devicePixelRatioF()
        size = look.size * ratio
        frames = sorted(self._wanted[:_DECODED_AT_ONCE])
        self._wanted = []
        self._is_decoding = True

        def decode(progress: Progress) -> list[Image]:
            images = []
            with open_video(look.video) as video:
                for frame in frames:
                    rgb = next(video.frames(frame, size=(size.width(), size.height())))
                    opaque = np.full_like(rgb[..., 0], 255)
                    images.append(toned(np.dstack([rgb, opaque]), look.tone))
            return images

        def keep(images: list[Image]) -> None:
            self._is_decoding = False
            if look == self._look:
                for frame, rgbx in zip(frames, images, strict=True):
                    image = QImage(rgbx.data, size.width(), size.height(), QImage.Format.Format_RGBX8888)
                    self.pictures[frame] = QPixmap.fromImage(image.copy())
                    self.pictures[frame].setDevicePixelRatio(ratio)
            self.pictures = dict(list(self.pictures.items())[-_MOST_KEPT:])
            # The repaint asks again for whatever is still in sight.
            self._wanted = []
            self.layoutChanged.emit()

        def give_up(error: Exception) -> None:
            self._is_decoding = False
            self.pictures.update(dict.fromkeys(frames, self._blank))
            self._workspace.report(error)

        self._workspace.jobs.run("", decode, keep, failed=give_up)
