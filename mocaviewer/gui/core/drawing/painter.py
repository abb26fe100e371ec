"""Draw a flattened scene with QPainter: on a widget, an image or an SVG."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from shiboken6 import Shiboken

from mocaviewer.gui.core.drawing.shapes import Dots, Lines, Shape
from mocaviewer.model import Floats

# Stroking round ends costs ten times as much, and shows only on thick lines.
_THICK = 2.0


def draw_lines(painter: QPainter, ends: Floats) -> None:
    """Draw (n, 2, 2) or (n, 4) ends in one call, with the painter's pen."""
    if len(ends):
        numbers = _as_doubles(ends)
        painter.drawLines(_first_of(numbers, QLineF), len(numbers))


def draw_boxes(painter: QPainter, boxes: Floats) -> None:
    """Draw (n, 4) lefts, tops, widths and heights in one call, with the painter's pen and brush."""
    if len(boxes):
        numbers = _as_doubles(boxes)
        painter.drawRects(_first_of(numbers, QRectF), len(numbers))


def _as_doubles(items: Floats) -> Floats:
    """(n, 4) numbers, laid out as Qt lays out an array of lines or of rectangles."""
    return np.ascontiguousarray(items, np.float64).reshape(len(items), 4)


def _first_of(numbers: Floats, kind: type) -> Any:
    """Their first row as a Qt object, from which Qt reads on. It is valid only while `numbers` is kept.

    pyqtgraph's `PrimitiveArray` does the same, but importing pyqtgraph adds a fifth to the start-up.
    """
    return Shiboken.wrapInstance(numbers.ctypes.data, kind)


def draw_uprights(painter: QPainter, xs: Floats, top: float, bottom: float) -> None:
    """Draw a vertical line at each of `xs` in one call, with the painter's pen."""
    ends = np.empty((len(xs), 4))
    ends[:, 0] = ends[:, 2] = xs
    ends[:, 1] = top
    ends[:, 3] = bottom
    draw_lines(painter, ends)


def draw_curve(painter: QPainter, xs: Floats, ys: Floats) -> None:
    """Draw a line through the points, and none to or from a missing one."""
    ends = np.column_stack([xs[:-1], ys[:-1], xs[1:], ys[1:]])
    if np.isnan(ys).any():
        ends = ends[~np.isnan(ys[:-1] + ys[1:])]
    draw_lines(painter, ends)


def paint_shapes(painter: QPainter, flat: Iterable[Shape]) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for shape in flat:
        if isinstance(shape, Lines):
            cap = Qt.PenCapStyle.FlatCap
            if shape.size > _THICK:
                cap = Qt.PenCapStyle.RoundCap
            painter.setPen(QPen(QColor(shape.colour), shape.size, Qt.PenStyle.SolidLine, cap))
            draw_lines(painter, shape.points)
            continue
        painter.setPen(Qt.PenStyle.NoPen)
        if isinstance(shape, Dots):
            painter.setBrush(QColor(shape.colour))
            for x, y in shape.points.tolist():
                painter.drawEllipse(QPointF(x, y), shape.size / 2, shape.size / 2)
        else:
            for corners, colour in zip(shape.points.tolist(), shape.colours.tolist(), strict=True):
                painter.setBrush(QColor.fromRgbF(*colour))
                painter.drawConvexPolygon([QPointF(x, y) for x, y in corners])
    painter.restore()
