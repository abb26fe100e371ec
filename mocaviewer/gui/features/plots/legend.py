"""Each curve's name, and its value at the playhead, in the top left corner of its row."""

from collections.abc import Sequence
from math import isnan

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QRegion

from mocaviewer.gui.core.theme import faded, theme
from mocaviewer.gui.features.plots.curve import Curve
from mocaviewer.gui.features.plots.curves import colours_of

_GAP = 5
# With more decimals than this, a value is shorter with an exponent.
_MOST_DECIMALS = 5
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def value_text(curve: Curve, value: float) -> str:
    if isnan(value):
        return "–"
    if curve.decimals > _MOST_DECIMALS or abs(value) >= 1e9:
        return f"{value:.2e}"
    return f"{value:z.{curve.decimals}f}"


def shortened_name(name: str, row: Sequence[str], metrics: QFontMetrics, room: int) -> str:
    """Shorten a name where it is like the others of its row: Plate1.force.z must keep its number."""
    endings = {other.partition(".")[2] for other in row}
    mode = Qt.TextElideMode.ElideMiddle
    if len(row) > 1 and len(endings) == 1 and "" not in endings:
        mode = Qt.TextElideMode.ElideRight
    return metrics.elidedText(name, mode, room)


class Legend:
    """Names are painted with the cuts. Values have fixed places, so that playing repaints only those."""

    def __init__(self, font: QFont) -> None:
        self._font = font
        self._bold = QFont(font)
        self._bold.setBold(True)
        self._places: list[tuple[Curve, QRect]] = []
        self.values_region = QRegion()

    def paint_names(
        self, painter: QPainter, rows: Sequence[Sequence[Curve]], areas: Sequence[QRectF]
    ) -> None:
        self._places = []
        self.values_region = QRegion()
        for row, area in zip(rows, areas, strict=True):
            place = area.toRect().adjusted(_GAP, 1, 0, 0)
            place.setHeight(min(QFontMetrics(self._font).height() + 2, place.height()))
            room = place.width() // max(1, len(row)) - _GAP
            names = [curve.signal.name for curve in row]
            for curve, colour in zip(row, colours_of(row), strict=True):
                place.setWidth(room)
                place.translate(self._paint_name(painter, curve, names, colour, place) + _GAP, 0)

    def texts(self, seconds: float) -> list[str]:
        """The value of each curve, as it is shown."""
        return [value_text(curve, curve.value_at(seconds)) for curve, _ in self._places]

    def paint_values(self, painter: QPainter, seconds: float) -> None:
        painter.setFont(self._font)
        painter.setPen(QColor(theme.colours.text))
        for (_, place), text in zip(self._places, self.texts(seconds), strict=True):
            painter.drawText(place, _RIGHT, text)

    def _paint_name(
        self, painter: QPainter, curve: Curve, row: Sequence[str], colour: str, room: QRect
    ) -> int:
        """Paint a name and a unit, with a place between them for the value. Returns the width taken."""
        plain, bold = QFontMetrics(self._font), QFontMetrics(self._bold)
        value_width = max(plain.horizontalAdvance(value_text(curve, end)) for end in curve.bounds) + _GAP
        unit = f" {curve.signal.unit} "
        unit_width = plain.horizontalAdvance(unit)
        name_room = max(0, room.width() - value_width - unit_width)
        name = shortened_name(f" {curve.signal.name}", row, bold, name_room)
        name_width = bold.horizontalAdvance(name)

        whole = QRect(room.left(), room.top(), name_width + value_width + unit_width, room.height())
        painter.fillRect(whole, faded(theme.colours.base, 0.8))
        painter.setFont(self._bold)
        painter.setPen(QColor(colour))
        painter.drawText(whole, Qt.AlignmentFlag.AlignVCenter, name)
        painter.setFont(self._font)
        painter.setPen(QColor(theme.colours.quiet))
        painter.drawText(whole, _RIGHT, unit)

        place = QRect(room.left() + name_width, room.top(), value_width, room.height())
        self._places.append((curve, place))
        self.values_region += place
        return whole.width()
