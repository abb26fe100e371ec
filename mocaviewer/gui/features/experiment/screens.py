"""What a participant sees. It is the same in a run, the preview and exported movies, in any theme."""

from dataclasses import dataclass
from typing import Self

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QRegion, QScreen

from mocaviewer.experiment import wording
from mocaviewer.experiment.design import Design
from mocaviewer.experiment.plan import Trial
from mocaviewer.experiment.timing import moment
from mocaviewer.experiment.wording import PLACES, key_name
from mocaviewer.gui.features.experiment.stimuli import Picture, Studio
from mocaviewer.progress import Progress, no_progress

BACKGROUND = QColor("#000000")
_TEXT, _QUIET, _FRAME = "#e6e6e6", "#9a9a9a", "#303030"
_SMALLEST_TEXT = 6  # pixels
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


def pixels_of(screen: QScreen) -> QSize:
    """Its size in device pixels."""
    return screen.size() * screen.devicePixelRatio()


def squares(size: QSize) -> list[QRect]:
    """Where A, B and the Target go: the Target in the middle, with A and B equally far from it."""
    side = 2 * int(min(0.315 * size.width(), 0.72 * size.height()) / 2)
    middle = QRect((size.width() - side) // 2, (size.height() - side) // 2, side, side)
    step = round(1.04 * side)
    return [middle.translated(-step, 0), middle.translated(step, 0), middle]


@dataclass(frozen=True)
class Triplet:
    """A trial that is ready to be drawn."""

    trial: Trial
    design: Design
    pictures: tuple[Picture, ...]
    still: bool

    @classmethod
    def load(cls, studio: Studio, trial: Trial, size: QSize, progress: Progress = no_progress) -> Self:
        side = squares(size)[0].width()
        pictures = tuple(studio.picture(each, side, trial.condition, progress) for each in trial.stimuli)
        return cls(trial, studio.design, pictures, studio.looks[trial.condition].still)

    def region(self, size: QSize) -> QRegion:
        """Where anything moves."""
        region = QRegion()
        for picture, square in zip(self.pictures, squares(size), strict=True):
            region += picture.bounds(square)
        return region

    def paint(self, painter: QPainter, size: QSize, elapsed: float) -> None:
        """The stimuli alone; `paint_places` draws what stands still."""
        each = zip(self.pictures, squares(size), self.trial.stimuli, self.trial.starts, strict=True)
        for picture, square, stimulus, start in each:
            at = moment(elapsed, start, stimulus.seconds, self.design, still=self.still)
            if at is not None:
                picture.paint(painter, square, at)


def paint_places(painter: QPainter, size: QSize, design: Design) -> None:
    keys = (key_name(design.key_a), key_name(design.key_b), "")
    for name, key, square in zip(PLACES, keys, squares(size), strict=True):
        line = square.height() // 7
        painter.setPen(QColor(_FRAME))
        painter.drawRect(square.adjusted(-1, -1, 0, 0))
        _write(painter, QRect(square.x(), square.y() - line, square.width(), line), name, 0.42 * line, _TEXT)
        _write(painter, QRect(square.x(), square.bottom(), square.width(), line), key, 0.3 * line, _QUIET)


def paint_fixation(painter: QPainter, size: QSize) -> None:
    arm, middle = squares(size)[2].width() / 32, QRectF(squares(size)[2]).center()
    for x, y in ((arm, arm / 9), (arm / 9, arm)):
        painter.fillRect(QRectF(middle.x() - x, middle.y() - y, 2 * x, 2 * y), QColor(_TEXT))


def paint_message(painter: QPainter, size: QSize, text: str, prompt: str = "") -> None:
    """`text` in the middle, shrunk until it fits, and a quieter `prompt` at the bottom."""
    width, height = size.width(), size.height()
    room = QRect(width // 8, height // 10, 3 * width // 4, 7 * height // 10)
    pixels = height / 30
    while pixels > _SMALLEST_TEXT and _height_of(text, pixels, room) > room.height():
        pixels *= 0.92
    _write(painter, room.translated(0, height // 20), text, pixels, _TEXT)
    bottom = QRect(room.x(), 17 * height // 20, room.width(), height // 8)
    _write(painter, bottom, prompt, height / 42, _QUIET)


def paint_instructions(painter: QPainter, size: QSize, design: Design, prompt: str = "") -> None:
    paint_message(painter, size, wording.instructions(design), prompt)


def _font(pixels: float) -> QFont:
    font = QFont()
    font.setPixelSize(max(round(pixels), 1))
    return font


def _height_of(text: str, pixels: float, room: QRect) -> int:
    return QFontMetrics(_font(pixels)).boundingRect(room, _CENTRED, text).height()


def _write(painter: QPainter, room: QRect, text: str, pixels: float, colour: str) -> None:
    painter.setFont(_font(pixels))
    painter.setPen(QColor(colour))
    painter.drawText(room, _CENTRED, text)
