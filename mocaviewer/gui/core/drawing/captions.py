"""Text over video."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter

from mocaviewer.colours import DARK
from mocaviewer.gui.core.theme import faded

# Video is judged against a dark ground in either theme.
BACKGROUND = QColor("#101215")
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


def paint_message(painter: QPainter, area: QRectF, text: str) -> None:
    painter.setPen(QColor(DARK.quiet))
    painter.drawText(area.adjusted(10, 10, -10, -10), _CENTRED, text)


def paint_caption(painter: QPainter, corner: QPointF, text: str) -> None:
    metrics = painter.fontMetrics()
    area = QRectF(corner, QSizeF(metrics.horizontalAdvance(text) + 12, metrics.height() + 4))
    painter.fillRect(area, faded(BACKGROUND, 0.65))
    painter.setPen(QColor(DARK.text))
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
