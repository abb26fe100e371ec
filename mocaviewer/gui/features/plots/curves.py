"""Paint the rows of curves with their axes, onto any painter.

The timeline keeps a picture of them, so that moving the playhead or a cut redraws no curve.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen

from mocaviewer.colours import SERIES
from mocaviewer.gui.core.drawing.painter import draw_curve, draw_lines
from mocaviewer.gui.core.theme import faded, theme
from mocaviewer.gui.core.time_view import LEFT, RIGHT, TimeView
from mocaviewer.gui.features.plots.axes import paint_value_axis
from mocaviewer.gui.features.plots.curve import Curve
from mocaviewer.model import Floats
from mocaviewer.model.arrays import runs

_PADDING, _MOST_HEADROOM = 0.06, 0.2
# Wide lines are many times slower to draw than those of one pixel, so only so many curves get them.
_MOST_WIDE_CURVES = 4
# A line that travels up and down this many times the row's width is a blot, which smoothing only slows.
_BLOT_TRAVEL = 8


class _Line(NamedTuple):
    """A curve's part that is in view: its rows, their pixels from the left, and their values."""

    curve: Curve
    rows: Floats
    xs: Floats
    values: Floats


def colours_of(row: Sequence[Curve]) -> list[str]:
    """Each curve has its side's colour, or else its axis', unless a row's could then not be told apart."""
    by_side = theme.colours.by_side([curve.side for curve in row])
    if by_side:
        return by_side
    colours = []
    for curve in row:
        if curve.axis is None:
            colours.append(theme.colours.speed)
        else:
            colours.append(theme.colours.axes[curve.axis])
    if len(set(colours)) == len(colours):
        return colours
    orange, green, blue = theme.colours.axes
    distinct = [orange, blue, green, theme.colours.speed, *SERIES[-6:]]
    if row[0].signal.kind == "plate":
        # Orange and blue would seem to say which foot is on a plate.
        distinct = distinct[2:]
    return [distinct[k % len(distinct)] for k in range(len(row))]


class Curves:
    """`rows` gives where each row was last drawn. In a row, the curves of one unit share a scale."""

    def __init__(self) -> None:
        self.rows: list[QRectF] = []
        self._limits: list[dict[str, tuple[float, float]]] = []

    def row_at(self, y: float) -> int | None:
        for row, area in enumerate(self.rows):
            if area.top() <= y <= area.bottom() + 1:
                return row
        return None

    def units_per_pixel(self, row: int, curve: Curve) -> float:
        low, high = self._limits[row][curve.signal.unit]
        return (high - low) / max(1.0, self.rows[row].height())

    def y_of(self, row: int, curve: Curve, values: Floats) -> Floats:
        """The heights on screen of values of one of a row's curves."""
        low, high = self._limits[row][curve.signal.unit]
        area = self.rows[row]
        return area.bottom() - (values - low) / (high - low) * area.height()

    def paint(
        self, painter: QPainter, area: QRectF, rows: Sequence[Sequence[Curve]], view: TimeView, rate: float
    ) -> None:
        """Fill `area` with the part of `rows` that is in `view`. `rate` is the recording's."""
        width = area.width() - LEFT - RIGHT
        height = area.height() / max(1, len(rows))
        self.rows = [QRectF(LEFT, round(k * height), width, round(height) - 1) for k in range(len(rows))]
        self._limits = []
        # The legend gets room of its own above the curves, unless that would flatten them.
        headroom = min(_MOST_HEADROOM, painter.fontMetrics().height() / max(1.0, height))
        wide = sum(map(len, rows)) <= _MOST_WIDE_CURVES
        for number, (row, place) in enumerate(zip(rows, self.rows, strict=True)):
            lines = [_line(curve, place, view, rate) for curve in row]
            self._limits.append(_limits_by_unit(lines, headroom))
            if not lines:
                continue
            paint_value_axis(painter, place, *self._limits[number][row[0].signal.unit])
            painter.save()
            painter.setClipRect(place)
            coloured = zip(lines, colours_of(row), strict=True)
            # A spectrogram goes first, as it would cover the lines of its row.
            for line, colour in sorted(coloured, key=lambda pair: pair[0].curve.spectra is None):
                if line.curve.spectra is not None:
                    _paint_spectra(painter, place, line.curve, view, rate)
                    continue
                ys = self.y_of(number, line.curve, line.values)
                _shade_gaps(painter, place, line)
                _paint_line(painter, place, line, ys, QColor(colour), wide=wide)
                self._paint_marks(painter, number, line, QColor(colour))
            painter.restore()

    def _paint_marks(self, painter: QPainter, row: int, line: _Line, colour: QColor) -> None:
        if not (line.curve.marks and len(line.rows)):
            return
        marks = np.array(line.curve.marks)
        marks = marks[(marks >= line.rows[0]) & (marks <= line.rows[-1])][: round(self.rows[row].width())]
        xs = np.interp(marks, line.rows, line.xs)
        ys = self.y_of(row, line.curve, line.curve.values[marks])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        for x, y in zip(xs.tolist(), ys.tolist(), strict=True):
            if np.isfinite(y):
                painter.drawEllipse(QPointF(x, y), 3.5, 3.5)


def _line(curve: Curve, place: QRectF, view: TimeView, rate: float) -> _Line:
    rows_per_sample = curve.signal.rate / rate
    first, last = view.first * rows_per_sample, view.last * rows_per_sample
    rows, values = curve.thinned(first, last, round(place.width()))
    xs = place.left() + (rows - first) * (place.width() / (last - first))
    return _Line(curve, rows, xs, values)


def _paint_spectra(painter: QPainter, place: QRectF, curve: Curve, view: TimeView, rate: float) -> None:
    from mocaviewer.gui.features.plots.spectrogram import paint_spectrogram

    assert curve.spectra is not None
    rows_per_sample = curve.signal.rate / rate
    paint_spectrogram(
        painter, place, curve.spectra, view.first * rows_per_sample, view.last * rows_per_sample
    )


def _limits_by_unit(lines: Sequence[_Line], headroom: float) -> dict[str, tuple[float, float]]:
    """The values at the bottom and the top of a row. `headroom` is a share of the curves' range."""
    limits = {}
    for unit in {line.curve.signal.unit for line in lines}:
        values = np.concatenate([line.values for line in lines if line.curve.signal.unit == unit])
        low = float(np.fmin.reduce(values, initial=np.inf))
        high = float(np.fmax.reduce(values, initial=-np.inf))
        if low > high:
            low, high = 0.0, 1.0
        margin = _PADDING * (high - low)
        if margin <= 1e-9 * abs(high):
            margin = max(1.0, 1e-3 * abs(high))
        limits[unit] = low - margin, high + margin + headroom * (high - low)
    for line in lines:
        if line.curve.spectra is not None:
            from mocaviewer.sound.summary import HIGHEST_FREQUENCY

            limits[line.curve.signal.unit] = 0.0, HIGHEST_FREQUENCY
    return limits


def _paint_line(
    painter: QPainter, place: QRectF, line: _Line, ys: Floats, colour: QColor, *, wide: bool
) -> None:
    is_blot = np.nansum(np.abs(np.diff(ys))) >= _BLOT_TRAVEL * place.width()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, not is_blot)
    painter.setPen(QPen(colour, 0))
    if wide and not is_blot:
        painter.setPen(QPen(colour, 1.5))
    if is_blot and len(ys) >= 2 * place.width():
        painter.setPen(QPen(colour, 1))
        _fill_columns(painter, line.xs, ys)
    else:
        draw_curve(painter, line.xs, ys)
    filled = line.curve.filled
    if filled is not None:
        rows = line.rows.astype(np.intp).clip(0, len(filled) - 1)
        painter.setPen(QPen(QColor(theme.colours.text), 2.5))
        draw_curve(painter, line.xs, np.where(filled[rows], ys, np.nan))


def _fill_columns(painter: QPainter, xs: Floats, ys: Floats) -> None:
    """Draw one upright line in each column of pixels, which looks the same at a fraction of the cost."""
    columns = np.floor(xs)
    starts = np.flatnonzero(np.diff(columns, prepend=-np.inf))
    # Each column reaches back to the last point of the one before, so that they join up.
    before = ys[np.maximum(starts - 1, 0)]
    tops = np.fmin(np.fmin.reduceat(ys, starts), before)
    bottoms = np.fmax(np.fmax.reduceat(ys, starts), before)
    ends = np.column_stack([columns[starts], tops, columns[starts], bottoms])
    draw_lines(painter, ends[~np.isnan(tops)])


def _shade_gaps(painter: QPainter, place: QRectF, line: _Line) -> None:
    missing = np.isnan(line.values)
    if not missing.any():
        return
    hatching = QBrush(faded(theme.colours.warning, 0.35), Qt.BrushStyle.BDiagPattern)
    for start, stop in runs(missing).tolist():
        left = line.xs[max(start - 1, 0)]
        right = line.xs[min(stop, len(missing) - 1)]
        painter.fillRect(QRectF(left, place.top(), max(1, right - left), place.height()), hatching)
