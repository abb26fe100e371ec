"""Draw lanes. The work is bounded by the pixels in sight, however many items there are."""

from bisect import bisect_left, bisect_right

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetrics, QPainter, QPen

from mocaviewer.editing.tier_edits import LabelledItem, extent
from mocaviewer.gui.core.drawing.painter import draw_boxes, draw_uprights
from mocaviewer.gui.core.theme import faded, mixed, theme
from mocaviewer.gui.core.time_view import LEFT, RIGHT, TimeView
from mocaviewer.gui.core.widgets import scaled_font
from mocaviewer.gui.features.editor.lane import NO_COLOUR, Lane
from mocaviewer.model import CutTier, Floats, Interval, Ints
from mocaviewer.proposals.cycles import Kind

PADDING = 2
FADING = 0.65
"""How much of the ground's colour is laid over what is left out."""
CROWDED = 3
"""Pixels per instance below which cuts can no longer be told apart."""
NAME_WIDTH = LEFT - 8
_NAME_SCALES = (1.0, 0.93, 0.86, 0.8)
_NARROWEST_TEXT = 22
# In place of an item's colour.
_NOT_FOUND, _PROPOSED = -2, -3
_DIAMOND = 5
_LEFT_MIDDLE = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


def item_colour(colour: int) -> QColor:
    """One of `Lane.colours`."""
    if colour == NO_COLOUR:
        return QColor(theme.colours.quiet)
    return QColor.fromRgb(colour)


def strike_out(painter: QPainter, box: QRectF) -> None:
    """What is left out fades, and is hatched."""
    painter.fillRect(box, faded(theme.colours.base, FADING))
    painter.fillRect(box, QBrush(faded(theme.colours.quiet, 0.7), Qt.BrushStyle.FDiagPattern))


def short_name(kind: Kind, kinds: list[Kind]) -> str:
    """Such as "L Strike": the subject's initials, and the label without a first word that others share."""
    label, subject = kind
    first_word, _, rest = label.partition(" ")
    if rest and any(other != label and other.startswith(f"{first_word} ") for other, _ in kinds):
        label = rest
    initials = "".join(word[0] for word in subject.split())
    return f"{initials} {label}".strip()


def name_font(font: QFont, name: str) -> QFont:
    """A smaller font if that lets a lane's name show whole. A longer name is left to the tooltip."""
    for scale in _NAME_SCALES:
        scaled = scaled_font(font, scale)
        if QFontMetrics(scaled).horizontalAdvance(name) < NAME_WIDTH:
            return scaled
    return font


class LanePainter:
    """Paints on a strip of `width` and `height` whose rows are `row_height` high."""

    def __init__(self, painter: QPainter, view: TimeView, width: int, height: int, row_height: int) -> None:
        self._painter = painter
        self._view = view
        self._width = width
        self._height = height
        self._row = row_height

    def lane(self, lane: Lane, top: int, search: str, *, active: bool) -> None:
        painter = self._painter
        colours = theme.colours
        height = lane.row_count * self._row + 2 * PADDING
        if lane.key.owner:
            painter.fillRect(0, top, self._width, height, mixed(colours.base, colours.window, 0.7))
        painter.fillRect(0, top, self._width, 1, QColor(colours.line))
        name_colour = colours.quiet
        if active:
            painter.fillRect(0, top + 1, 3, height - 1, QColor(colours.accent))
            name_colour = colours.text
        if lane.kinds:
            self._kinds(lane.kinds, top + PADDING, name_colour)
        else:
            self._name(lane, top, height, name_colour)

        overhang = 0
        if lane.holds_events:
            overhang = _DIAMOND
        painter.save()
        painter.setClipRect(LEFT - overhang, top, self._width - LEFT - RIGHT + 2 * overhang, height)
        if lane.items:
            self._items(lane, top + PADDING, search)
        elif not lane.key.owner and not lane.kinds:
            self._text(QRectF(LEFT + 4, top, self._width, height), _how_to_fill(lane), colours.quiet)
        if isinstance(lane.tier, CutTier):
            self._cuts(lane.tier, top + PADDING)
        painter.restore()

    def outline(self, item: LabelledItem, top: float) -> None:
        """Mark a selected item."""
        start, stop = extent(item)
        left, right = self._x(np.array([start, stop]), reach=8).tolist()
        grown = 0
        if start == stop:
            grown = _DIAMOND + 2
        painter = self._painter
        painter.save()
        painter.setClipRect(LEFT - 1 - grown, 0, self._width - LEFT - RIGHT + 2 + 2 * grown, self._height)
        painter.setPen(QPen(QColor(theme.colours.accent), 2, j=Qt.PenJoinStyle.MiterJoin))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(QRectF(left - grown + 1, top + 1, right - left + 2 * grown - 1, self._row - 2))
        painter.restore()

    def ongoing(self, item: Interval, colour: int, top: float, playhead: int) -> None:
        """An interval that is not ended yet reaches to the playhead, and has a dashed rim."""
        start = item.start
        # One that has only a start may be marked backwards.
        if item.stop == item.start:
            start = min(start, playhead)
        ends = np.array([start, max(item.stop, playhead)])
        left, right = self._x(ends).tolist()
        box = QRectF(left, top + 1, max(right - left, 2), self._row - 3)
        self._painter.setPen(QPen(item_colour(colour), 1, Qt.PenStyle.DashLine))
        self._painter.setBrush(_fill(colour, 0.4))
        self._painter.drawRect(box)
        if box.width() >= _NARROWEST_TEXT:
            self._text(box.adjusted(4, -1, -2, 2), _caption(item), theme.colours.text)

    def _name(self, lane: Lane, top: int, height: int, colour: str) -> None:
        """The name stays in sight while a tall lane scrolls."""
        name_top = min(max(top, 0), top + height - self._row - 2 * PADDING) + PADDING
        names = dict.fromkeys(name for name in lane.key if name)
        for line, name in enumerate(names):
            if name_top + (line + 1) * self._row <= top + height:
                self._name_line(name, name_top + line * self._row, colour)

    def _kinds(self, kinds: list[Kind], top: int, colour: str) -> None:
        colours = theme.colours
        for row, kind in enumerate(kinds):
            y = top + row * self._row
            rule = QRectF(LEFT, y + self._row // 2, self._width - LEFT - RIGHT, 1)
            self._painter.fillRect(rule, mixed(colours.base, colours.line, 0.7))
            self._name_line(short_name(kind, kinds), y, colour)

    def _name_line(self, name: str, top: int, colour: str) -> None:
        self._painter.save()
        self._painter.setFont(name_font(self._painter.font(), name))
        self._text(QRectF(6, top, NAME_WIDTH, self._row), name, colour)
        self._painter.restore()

    def _x(self, samples: Ints, reach: int = 0) -> Floats:
        xs = self._view.x_of(samples.astype(float), self._width)
        return xs.round().clip(LEFT - reach, self._width - RIGHT + reach)

    def _cuts(self, tier: CutTier, top: int) -> None:
        """A line at each, to compare with those on the curves. In a crowd they would hide the colours."""
        in_sight = tier.cuts[
            bisect_left(tier.cuts, self._view.first) : bisect_right(tier.cuts, self._view.last)
        ]
        if len(in_sight) <= self._width / CROWDED:
            self._painter.setPen(QPen(QColor(theme.colours.text), 1))
            draw_uprights(self._painter, self._x(np.array(in_sight)), top, top + self._row - 1)

    def _items(self, lane: Lane, top: int, search: str) -> None:
        shown = lane.between(self._view.first, self._view.last)
        ys: Ints = top + lane.rows[shown] * self._row
        in_sight = (ys > -self._row) & (ys < self._height)
        shown, ys = shown[in_sight], ys[in_sight]
        colours = np.where(lane.matches(search)[shown], lane.colours[shown], _NOT_FOUND)
        if lane.proposed:
            colours[[lane.items[k] in lane.proposed for k in shown.tolist()]] = _PROPOSED
        lefts = self._x(lane.starts[shown])
        rights = self._x(lane.stops[shown])

        # Of the items that start on one pixel, the widest that the search finds stands for all.
        pixels = ys * 2**16 + lefts.astype(np.int64)
        order = np.lexsort((-rights, colours == _NOT_FOUND, pixels))
        kept = order[np.diff(pixels[order], prepend=-(2**62)) != 0]
        shown, ys, colours, lefts, rights = (each[kept] for each in (shown, ys, colours, lefts, rights))
        if lane.holds_events:
            self._events(lane, shown, lefts, ys, colours)
        else:
            self._intervals(lane, shown, lefts, rights, ys, colours)

    def _intervals(
        self, lane: Lane, shown: Ints, lefts: Floats, rights: Floats, ys: Ints, colours: Ints
    ) -> None:
        widths = rights - lefts
        # A pixel is left between neighbours, where there is one to spare.
        widths = np.where(widths > 3, widths - 1, widths).clip(min=1)
        strength = 0.55
        if lane.key.owner:
            strength = 0.38
        self._boxes(lefts, ys, widths, colours, strength)
        for k in np.flatnonzero(widths > 3).tolist():
            item = lane.items[shown[k]]
            box = QRectF(lefts[k], ys[k] + 1, widths[k], self._row - 2)
            assert isinstance(item, Interval)
            if item.left_out:
                strike_out(self._painter, box)
            if widths[k] >= _NARROWEST_TEXT:
                self._caption(box.adjusted(4, -1, -2, 1), item, colours[k])

    def _events(self, lane: Lane, shown: Ints, xs: Floats, ys: Ints, colours: Ints) -> None:
        self._boxes(xs, ys, np.full(len(xs), 2.0), colours, 1.0)
        is_followed_in_row = np.diff(ys, append=-(2**30)) == 0
        room = np.where(is_followed_in_row, np.diff(xs, append=0), self._width - RIGHT - xs)
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for k in np.flatnonzero((room > _DIAMOND + 1) | ~is_followed_in_row).tolist():
            x, y = xs[k] + 1, ys[k] + self._row / 2
            self._set_look(int(colours[k]), 1.0)
            corners = [(x - _DIAMOND, y), (x, y - _DIAMOND), (x + _DIAMOND, y), (x, y + _DIAMOND)]
            self._painter.drawPolygon([QPointF(*corner) for corner in corners])
            if room[k] >= _NARROWEST_TEXT and not lane.kinds:
                area = QRectF(xs[k] + 9, ys[k], room[k] - 16, self._row)
                self._caption(area, lane.items[shown[k]], colours[k])

    def _boxes(self, lefts: Floats, ys: Ints, widths: Floats, colours: Ints, strength: float) -> None:
        boxes = np.column_stack([lefts, ys + 1, widths, np.full(len(ys), self._row - 2)])
        for colour in np.unique(colours).tolist():
            self._set_look(colour, strength)
            draw_boxes(self._painter, boxes[colours == colour])

    def _set_look(self, colour: int, strength: float) -> None:
        self._painter.setPen(Qt.PenStyle.NoPen)
        if colour == _PROPOSED:
            self._painter.setPen(QPen(QColor(theme.colours.proposal), 1))
        self._painter.setBrush(_fill(colour, strength))

    def _caption(self, area: QRectF, item: LabelledItem, colour: int) -> None:
        if colour == _PROPOSED:
            self._text(area, f"{_caption(item)}?", theme.colours.text)
        elif colour == _NOT_FOUND:
            self._text(area, _caption(item), theme.colours.quiet)
        else:
            self._text(area, _caption(item), theme.colours.text)

    def _text(self, area: QRectF, text: str, colour: str) -> None:
        line = " ".join(text[:200].split())
        fitted = self._painter.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, int(area.width()))
        if fitted == line or len(fitted) > 2:
            self._painter.setPen(QColor(colour))
            self._painter.drawText(area, _LEFT_MIDDLE, fitted)


def _caption(item: LabelledItem) -> str:
    return " · ".join(part for part in (item.label, item.subject) if part)


def _how_to_fill(lane: Lane) -> str:
    if lane.holds_events:
        return "T adds an event at the playhead."
    if isinstance(lane.tier, CutTier):
        return "Click here, and then on the curves to cut."
    return "Q starts an interval and W ends it; or drag here."


def _fill(colour: int, strength: float) -> QColor:
    colours = theme.colours
    if colour == _NOT_FOUND:
        return mixed(colours.base, colours.quiet, 0.1)
    if colour == _PROPOSED:
        return mixed(colours.base, colours.proposal, 0.15)
    if colour == NO_COLOUR and strength < 1:
        strength *= 0.6
    return mixed(colours.base, item_colour(colour), strength)
