"""The numbers beside the curves. pyqtgraph's own axes took a third of every redraw."""

from math import ceil, floor, log10

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from mocaviewer.gui.core.theme import theme
from mocaviewer.gui.core.time_view import LEFT
from mocaviewer.model.arrays import round_step

AXIS_HEIGHT = 20
# Characters that fit beside the curves.
_LONGEST_NUMBER = 8
Align = Qt.AlignmentFlag


def _ticks(low: float, high: float, pixels: float, apart: float) -> list[tuple[float, str]]:
    """Round numbers at least `apart` pixels apart: how far along each is, from 0 to 1, and its text."""
    step = round_step((high - low) * apart / max(pixels, 1))
    decimals = max(0, -floor(log10(step)))
    ticks = []
    for multiple in range(ceil(low / step), floor(high / step) + 1):
        value = step * multiple
        text = f"{value:.{decimals}f}"
        if len(text) > _LONGEST_NUMBER:
            text = f"{value:.8g}"
        ticks.append(((value - low) / (high - low), text))
    return ticks


def paint_time_axis(painter: QPainter, area: QRectF, first: float, last: float, unit: str) -> None:
    colour = QColor(theme.colours.quiet)
    painter.setPen(colour)
    painter.fillRect(QRectF(area.left(), area.top(), area.width(), 1), colour)
    painter.drawText(QRectF(6, area.top() + 4, LEFT, AXIS_HEIGHT), Align.AlignLeft, unit)
    for along, text in _ticks(first, last, area.width(), 70):
        x = round(area.left() + along * area.width())
        painter.fillRect(QRectF(x, area.top(), 1, 4), colour)
        if area.left() + 8 < x < area.right() - 8:
            painter.drawText(QRectF(x - 40, area.top() + 4, 80, AXIS_HEIGHT), Align.AlignHCenter, text)


def paint_value_axis(painter: QPainter, row: QRectF, low: float, high: float) -> None:
    painter.fillRect(QRectF(0, row.bottom(), row.right(), 1), QColor(theme.colours.line))
    painter.setPen(QColor(theme.colours.quiet))
    for y, text in value_scale(row, low, high, painter.fontMetrics().height()):
        painter.drawText(QRectF(0, y - 10, LEFT - 5, 20), Align.AlignRight | Align.AlignVCenter, text)


def value_scale(row: QRectF, low: float, high: float, line_height: int) -> list[tuple[float, str]]:
    """One number gives no scale, so they move closer until there are two, but never overlap."""
    apart = min(30, row.height() / 3.5)
    while True:
        ticks = _value_ticks(row, low, high, max(apart, line_height))
        if len(ticks) >= 2 or apart <= line_height:
            return ticks
        apart *= 0.8


def _value_ticks(row: QRectF, low: float, high: float, apart: float) -> list[tuple[float, str]]:
    """The height on screen and the text of each round number that is clear of the row's edges."""
    ticks = []
    for along, text in _ticks(low, high, row.height(), apart):
        y = row.bottom() - along * row.height()
        if row.top() + 4 < y < row.bottom() - 4:
            ticks.append((y, text))
    return ticks
