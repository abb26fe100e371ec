"""The synchronized view as a video: cameras and skeleton above, the plots and a playhead below."""

from contextlib import ExitStack, closing
from dataclasses import replace
from math import ceil, floor
from pathlib import Path

import numpy as np
from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter

from mocaviewer.analysis.cleanup import filled_samples
from mocaviewer.charts.rendering import render
from mocaviewer.charts.timeline import timeline_chart
from mocaviewer.errors import InputError, MocaviewerError, naming
from mocaviewer.exports.plots import plotted_marker, timeline_of
from mocaviewer.exports.source import Source
from mocaviewer.gui.core.chart_view import as_image
from mocaviewer.gui.core.drawing.figure import StickFigure
from mocaviewer.gui.core.drawing.overlay import OverlayPainter
from mocaviewer.gui.core.drawing.painter import paint_shapes
from mocaviewer.gui.core.drawing.shapes import flatten
from mocaviewer.gui.core.theme import theme
from mocaviewer.io.keypoints import Keypoints, camera_keypoints
from mocaviewer.model import Camera
from mocaviewer.progress import Progress
from mocaviewer.sound.track import Samples, Soundtrack, has_sound
from mocaviewer.video.pixels import toned
from mocaviewer.video.timing import steady_rate
from mocaviewer.video.writer import SOUND_RATE, VideoWriter

SIZE = QSize(1280, 720)
_PLAIN_FPS, _MAX_FPS = 30.0, 60.0
_CAPTION, _GAP = 24, 4
_STATUS = 30
# The height of the pictures: above curves, and above the band of instances alone.
_ROOM_WITH_CURVES, _ROOM_WITHOUT = 440, 610
# Each further row of the plots, or of a tier, takes some of that height.
_ROW, _LEAST_ROOM = 26, 260
# A longer take turns pages, as the window does, so that single cycles can be told apart.
_PAGE_SECONDS = 30


def write_view(source: Source, path: Path, progress: Progress) -> None:
    """In real time, at the first camera's rate, so that each of its frames is shown.

    The sound is that of the first camera that has any.
    """
    fps = _PLAIN_FPS
    if source.cameras:
        first = min(source.cameras)
        footage = source.video(first)
        fps = steady_rate(footage.times, footage.fps) / source.rec.cameras[first].pace
    if not 1 <= fps <= _MAX_FPS:
        fps = _PLAIN_FPS
    view = _View(source)
    step = source.rec.rate / fps
    count = int((source.last - source.first) / step + 1e-6) + 1
    shown = [source.rec.cameras[camera] for camera in sorted(source.cameras)]
    heard = next((camera for camera in shown if has_sound(camera.path)), None)
    seconds = source.first / source.rec.rate + np.arange(count + 1) / fps
    sound_edges = np.rint(seconds * SOUND_RATE).astype(int).tolist()
    with VideoWriter(path, view.pixels, fps, with_sound=heard is not None) as video, ExitStack() as opened:
        track = None
        if heard:
            track = opened.enter_context(closing(Soundtrack(heard.path, SOUND_RATE, channels=2)))
        for done in range(count):
            progress(done / count)
            picture = view.picture(source.first + done * step)
            rows = np.frombuffer(picture.constBits(), np.uint8).reshape(picture.height(), -1)
            video.write(rows[:, : 3 * picture.width()].reshape(picture.height(), -1, 3))
            if heard and track:
                video.write_sound(_sound_between(track, heard, *sound_edges[done : done + 2]))


def _sound_between(track: Soundtrack, camera: Camera, start: int, stop: int) -> Samples:
    """What a camera heard from `start` to `stop`, which count sound samples on the recording's clock."""
    places = (np.arange(start, stop) - round(camera.offset * SOUND_RATE)) / camera.pace
    known = np.arange(floor(places[0]), ceil(places[-1]) + 1)
    samples = track.read(int(known[0]), len(known))
    return np.column_stack([np.interp(places, known, channel) for channel in samples.T]).astype(np.float32)


def _panes(count: int, shape: QSize, room: int) -> list[QRect]:
    """The grid, at most `room` high, in which pictures of this shape come out largest."""

    def fitted(columns: int) -> QSize:
        cell = QSize(SIZE.width() // columns - 2 * _GAP, room // ceil(count / columns) - _CAPTION)
        return shape.scaled(cell, Qt.AspectRatioMode.KeepAspectRatio)

    columns = max(range(1, count + 1), key=lambda columns: fitted(columns).height())
    width = SIZE.width() // columns
    height = fitted(columns).height() + _CAPTION
    panes = []
    for number in range(count):
        row, column = divmod(number, columns)
        cell = QRect(column * width, row * height, width, height)
        panes.append(cell.adjusted(_GAP, _CAPTION, -_GAP, 0))
    return panes


def _write_text(
    painter: QPainter,
    area: QRectF,
    text: str,
    colour: str,
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignHCenter,
    *,
    size: int = 12,
) -> None:
    font = QFont()
    font.setPixelSize(size)
    painter.setFont(font)
    painter.setPen(QColor(colour))
    fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, round(area.width()))
    painter.drawText(area, align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, fitted)


def _read_keypoints(source: Source) -> dict[int, Keypoints]:
    """By camera. A file that cannot be read is reported, and the movie is made without it."""
    found = {}
    for position in source.cameras:
        camera = source.rec.cameras[position]
        try:
            keypoints = camera_keypoints(camera)
            if keypoints:
                found[position] = keypoints
        except (MocaviewerError, OSError) as error:
            source.problems.append(naming(error, Path(camera.keypoint_files[0])))
    return found


class _View:
    """Paints in units of `SIZE`. The plots are drawn once for each page, as its backdrop."""

    def __init__(self, source: Source) -> None:
        rec = source.rec
        self._source = source
        self._colours = theme.colours
        self._scale = source.options.height / SIZE.height()
        self._timeline = timeline_of(source)
        self._marker = plotted_marker(source)
        self._filled = filled_samples(source.raw, rec)
        self._figure: StickFigure | None = None
        if rec.marker_names:
            self._figure = StickFigure(rec)
        self._keypoints: dict[int, Keypoints] = {}
        if source.options.overlay:
            self._keypoints = _read_keypoints(source)
        self._panes = self._lay_out_panes()
        top = max((pane.bottom() + 1 for pane in self._panes), default=0)
        self._status = QRectF(8, top, SIZE.width() - 16, _STATUS)
        self._plots_area = QRect(0, top + _STATUS, SIZE.width(), SIZE.height() - top - _STATUS)

        pages = max(1, round((source.last - source.first) / (_PAGE_SECONDS * rec.rate)))
        self._last_page = pages - 1
        self._page_length = max(1, ceil((source.last - source.first) / pages))
        self._page = -1
        self._time_area = QRectF()
        self._backdrop = QImage(SIZE * self._scale, QImage.Format.Format_RGB32)
        self._backdrop.setDevicePixelRatio(self._scale)
        self.pixels = self._backdrop.width(), self._backdrop.height()

    def picture(self, instant: float) -> QImage:
        """The view at a sample, which may lie between two."""
        source = self._source
        sample = min(round(instant), source.last)
        page = min((sample - source.first) // self._page_length, self._last_page)
        if page != self._page:
            self._turn_to(page)
        image = self._backdrop.copy()
        with QPainter(image) as painter:
            for (camera, name), pane in zip(source.cameras.items(), self._panes, strict=False):
                self._paint_camera(painter, camera, name, pane, instant)
            self._paint_skeleton(painter, sample)
            area = self._time_area
            across = (instant - source.first) / self._page_length - page
            playhead = QRectF(area.left() + across * area.width() - 1, area.top(), 2, area.height())
            painter.fillRect(playhead, QColor(self._colours.text))
            self._write_status(painter, self._clock(sample), Qt.AlignmentFlag.AlignRight)
        return image.convertToFormat(QImage.Format.Format_RGB888)

    def _lay_out_panes(self) -> list[QRect]:
        """One for each camera, then one for the skeleton if there is any."""
        source = self._source
        count = len(source.cameras)
        if self._figure:
            count += 1
        if not count:
            return []
        shape = QSize(4, 3)
        if source.cameras:
            shape = QSize(*source.video(min(source.cameras)).size)
        room = _ROOM_WITHOUT
        if self._timeline.rows:
            room = _ROOM_WITH_CURVES
        further_rows = max(0, len(self._timeline.rows) - 3) + sum(lane.depth for lane in self._timeline.lanes)
        return _panes(count, shape, max(room - _ROW * further_rows, _LEAST_ROOM))

    def _turn_to(self, page: int) -> None:
        rec = self._source.rec
        first = self._source.first + page * self._page_length
        start = rec.lab_seconds(first)
        stop = rec.lab_seconds(first + self._page_length)
        chart = timeline_chart(replace(self._timeline, title="", start=start, stop=stop), legend=False)
        pixels = self._plots_area.size() * self._scale
        plots = render(chart, pixels.width(), pixels.height(), self._colours, scale=self._scale)
        self._page = page
        self._time_area = QRectF()
        for box in plots.plots:
            self._time_area |= QRectF(*(side / self._scale for side in box))
        self._time_area.translate(self._plots_area.topLeft())
        self._backdrop.fill(QColor(self._colours.base))
        with QPainter(self._backdrop) as painter:
            painter.drawImage(self._plots_area.topLeft(), as_image(plots, self._scale))
            self._write_status(painter, self._timeline.title, Qt.AlignmentFlag.AlignLeft)

    def _write_status(self, painter: QPainter, text: str, align: Qt.AlignmentFlag) -> None:
        half = self._status.width() / 2
        area = self._status.adjusted(half, 0, 0, 0)
        if align == Qt.AlignmentFlag.AlignLeft:
            area.translate(-half, 0)
        _write_text(painter, area, text, self._colours.text, align, size=14)

    def _clock(self, sample: int) -> str:
        rec = self._source.rec
        clock = f"sample {rec.frame_number(sample)}     {rec.lab_seconds(sample):.2f} s"
        # A cut belongs to two instances; the later one is named.
        for number, span in reversed(self._source.instances.items()):
            if span.start <= sample <= span.stop:
                instance = f"instance {number}  {span.label}".strip()
                return f"{instance}     {clock}"
        return clock

    def _paint_camera(self, painter: QPainter, camera: int, name: str, pane: QRect, instant: float) -> None:
        video = self._source.video(camera)
        frame = self._source.timemap.frame_at(camera, instant)
        fitted = QSize(*video.size).scaled(pane.size(), Qt.AspectRatioMode.KeepAspectRatio)
        area = QRect(pane.topLeft(), fitted)
        area.moveCenter(pane.center())
        caption = QRectF(pane.left(), area.top() - _CAPTION, pane.width(), _CAPTION)
        if frame is not None:
            name = f"{name}   frame {frame + 1}"
        _write_text(painter, caption, name, self._colours.quiet)
        if frame is None:
            painter.fillRect(area, QColor(self._colours.window))
            _write_text(painter, QRectF(area), "The video does not cover this moment", self._colours.quiet)
            return
        width, height = (max(2, round(side * self._scale)) for side in (area.width(), area.height()))
        rgb = next(video.frames(frame, frame + 1, (width, height)))
        image = QImage(rgb.data, width, height, 3 * width, QImage.Format.Format_RGB888)
        image = image.convertToFormat(QImage.Format.Format_RGB32)
        bgra = np.frombuffer(image.bits(), np.uint8).reshape(height, width, 4)
        bgra[:] = toned(bgra, self._source.options.tone)
        painter.drawImage(area, image)
        if self._source.options.overlay:
            overlay = OverlayPainter(
                painter, video.geometry, QRectF(area), self._source.options.overlay_names
            )
            self._paint_overlay(overlay, camera, frame)

    def _paint_overlay(self, overlay: OverlayPainter, camera: int, frame: int) -> None:
        source = self._source
        if camera in self._keypoints:
            overlay.keypoints(self._keypoints[camera], frame)
        calibration = source.rec.cameras[camera].calibration
        seconds = source.timemap.frame_seconds[camera]
        if calibration is None or seconds is None or not source.rec.marker_names:
            return
        try:
            overlay.markers(source.rec, calibration, seconds[frame])
        except InputError as mismatch:
            note = f"no markers are drawn over {source.cameras[camera]}: {mismatch}"
            if note not in source.notes:
                source.notes.append(note)

    def _paint_skeleton(self, painter: QPainter, sample: int) -> None:
        if self._figure is None:
            return
        pane = self._panes[-1]
        shapes = self._figure.shapes(sample, self._marker, filled=self._filled[sample])
        painter.save()
        painter.setClipRect(pane)
        painter.translate(pane.topLeft())
        orbit = self._figure.framed
        if self._source.options.viewpoint:
            azimuth, elevation = self._source.options.viewpoint
            orbit = replace(orbit, azimuth=azimuth, elevation=elevation)
        paint_shapes(painter, flatten(shapes, orbit, pane.width(), pane.height()))
        painter.restore()
