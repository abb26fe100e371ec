"""Cuts, instances, proposals and the active tier over the curves. Only what is in sight is drawn."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from mocaviewer.colours import SERIES
from mocaviewer.editing.tier_edits import extent
from mocaviewer.gui.core.drawing.painter import draw_uprights
from mocaviewer.gui.core.plots import BAND_HEIGHT
from mocaviewer.gui.core.theme import faded, mixed, theme
from mocaviewer.gui.core.time_view import LEFT, RIGHT
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.editor.lane import Lane
from mocaviewer.gui.features.editor.lane_painter import CROWDED, FADING, item_colour, strike_out
from mocaviewer.model import Floats, Interval


def _plain() -> QColor:
    return mixed(theme.colours.base, theme.colours.quiet, 0.22)


def _numbering_step(usual_width: float, needed: float) -> int:
    """Every how many instances of that width a number is written that needs so many pixels."""
    if usual_width >= needed:
        return 1
    for step in (5, 10, 20):
        if step * usual_width > 2 * needed:
            return step
    return 50


class CutPainter:
    """Paints a strip `width` wide whose curves end, and whose band of instances starts, at `band_top`."""

    def __init__(self, painter: QPainter, workspace: Workspace, width: int, band_top: float) -> None:
        self._painter = painter
        self._workspace = workspace
        self._width = width
        self._top = band_top
        self._session = workspace.session
        self._editor = workspace.editor
        self._view = workspace.view

    def paint(self, active: Lane | None) -> None:
        """`active` is the lane of the active tier, unless that is the index."""
        painter = self._painter
        painter.save()
        painter.setClipRect(QRectF(LEFT - 2, 0, self._width - LEFT - RIGHT + 4, self._top + BAND_HEIGHT))
        numbers = self._instances()
        if self._session.span:
            self._shade(*self._session.span, faded(theme.colours.accent, 0.15))
        self._cuts()
        self._numbers(numbers)
        if active is not None and active.holds_events:
            self._events(active)
        if self._editor.reviewed in (self._editor.active, self._editor.cuts_key):
            self._proposals()
        self._selection()
        for k, samples in enumerate(self._workspace.plots.marks.values()):
            self._triangles(self._x(samples), SERIES[(k + 3) % len(SERIES)], 9 * k)
        painter.restore()

    def _shade(self, first: int, last: int, colour: QColor) -> None:
        left, right = self._view.x_of(np.array([first, last], dtype=float), self._width).clip(0, self._width)
        self._painter.fillRect(QRectF(left, 0, right - left, self._top), colour)

    def _cuts(self) -> None:
        """They step back where they crowd, and while another tier is active."""
        xs = self._x(self._editor.cuts.cuts)
        opacity = 0.55
        if self._editor.active != self._editor.cuts_key:
            opacity = 0.25
        if len(xs) > self._width / CROWDED:
            opacity = 0.12
        self._lines(xs, QPen(faded(theme.colours.text, opacity), 1))

    def _selection(self) -> None:
        editor = self._editor
        proposed = editor.selected_proposals
        own = editor.selected.difference(proposed)
        width = 3
        if editor.selected_interval:
            width = 1
        for items, colour in ((own, theme.colours.accent), (proposed, theme.colours.proposal)):
            edges = sorted(end for item in items for end in extent(item))
            self._lines(self._x(edges), QPen(QColor(colour), width))

    def _in_sight(self, samples: Sequence[int]) -> slice:
        return slice(bisect_left(samples, self._view.first), bisect_right(samples, self._view.last))

    def _x(self, samples: Sequence[int]) -> Floats:
        """The distinct pixels of the sorted samples in sight."""
        in_sight = np.array(samples[self._in_sight(samples)], dtype=float)
        return np.unique(self._view.x_of(in_sight, self._width).round())

    def _lines(self, xs: Floats, pen: QPen, bottom: float = BAND_HEIGHT) -> None:
        """From the top to `bottom` pixels into the band."""
        self._painter.setPen(pen)
        draw_uprights(self._painter, xs, 0, self._top + bottom)

    def _instances(self) -> list[tuple[int, QRectF]]:
        """Shade and label the instances. Gives the number and the band of those without a label."""
        tier = self._editor.cuts
        painter = self._painter
        colours = theme.colours
        seen = self._in_sight(tier.cuts)
        first = max(0, seen.start - 1)
        cuts = np.array(tier.cuts[first : seen.stop + 1], dtype=float)
        xs = self._view.x_of(cuts, self._width).clip(LEFT, self._width - RIGHT)
        plain = _plain()
        if len(xs) > self._width / CROWDED:
            painter.fillRect(QRectF(xs[0], self._top, xs[-1] - xs[0], BAND_HEIGHT), plain)
            return []

        unlabelled = []
        labels = tier.instance_labels
        for number, (left, right) in enumerate(pairwise(xs.round().tolist()), start=first):
            label = labels[number]
            curves = QRectF(left, 0, right - left, self._top)
            band = QRectF(left, self._top, right - left, BAND_HEIGHT)
            if label:
                colour = self._session.label_colour(label)
                painter.fillRect(curves, faded(colour, 0.13))
                painter.fillRect(band, mixed(colours.base, colour, 0.5))
            else:
                if number % 2 == 0:
                    painter.fillRect(curves, faded(colours.quiet, 0.08))
                painter.fillRect(band, plain)
                unlabelled.append((number + 1, band))
            if tier.cuts[number] in tier.left_out:
                painter.fillRect(curves, faded(colours.base, FADING))
                strike_out(painter, band)
            if label:
                self._text(band, label)
        return unlabelled

    def _numbers(self, bands: list[tuple[int, QRectF]]) -> None:
        """Where most numbers do not fit, every fifth or so is written across its neighbours."""
        if not bands:
            return
        painter = self._painter
        highest, _ = bands[-1]
        needed = painter.fontMetrics().horizontalAdvance(str(highest)) + 3
        widths = sorted(band.width() for _, band in bands)
        step = _numbering_step(widths[len(widths) // 2], needed)
        painter.setPen(QColor(theme.colours.text))
        for number, band in bands:
            fits = band.width() >= needed - 2
            is_due = number % step == 0
            if fits and (is_due or band.width() >= 2 * needed):
                painter.drawText(band, Qt.AlignmentFlag.AlignCenter, str(number))
            elif is_due and step > 1:
                across = QRectF(band.center().x() - needed / 2, self._top + 4, needed, BAND_HEIGHT - 8)
                painter.fillRect(across, _plain())
                painter.drawText(across, Qt.AlignmentFlag.AlignCenter, str(number))

    def _text(self, area: QRectF, text: str) -> None:
        if area.width() < 12:
            return
        metrics = self._painter.fontMetrics()
        fitted = metrics.elidedText(text, Qt.TextElideMode.ElideRight, round(area.width()) - 3)
        if fitted == text or len(fitted) > 2:
            self._painter.setPen(QColor(theme.colours.text))
            self._painter.drawText(area, Qt.AlignmentFlag.AlignCenter, fitted)

    def _proposals(self) -> None:
        """A bar in the band shows how sure each proposal is."""
        colour = QColor(theme.colours.proposal)
        waiting = self._editor.suggestions
        samples = [each.sample for each in waiting]
        bounds = samples
        if self._editor.reviewed == self._editor.cuts_key:
            # Accepting an instance makes a cut at its end too.
            stops = [each.item.stop for each in waiting if isinstance(each.item, Interval)]
            bounds = sorted({*samples, *stops})
        self._lines(self._x(bounds), QPen(colour, 1, Qt.PenStyle.DashLine))
        seen = self._in_sight(samples)
        if seen.stop - seen.start > self._width / CROWDED:
            return
        for each in waiting[max(0, seen.start - 1) : seen.stop]:
            x = round(self._view.x_of(float(each.sample), self._width))
            if isinstance(each.item, Interval) and self._editor.reviewed == self._editor.cuts_key:
                self._proposed_label(each.item)
            height = max(2, each.confidence * BAND_HEIGHT)
            self._painter.fillRect(QRectF(x - 2, self._top + BAND_HEIGHT - height, 5, height), colour)

    def _proposed_label(self, instance: Interval) -> None:
        left = max(self._view.x_of(float(instance.start), self._width), LEFT)
        right = min(self._view.x_of(float(instance.stop), self._width), self._width)
        band = QRectF(left + 3, self._top - BAND_HEIGHT, right - left - 4, BAND_HEIGHT - 2)
        self._painter.fillRect(band, faded(self._session.label_colour(instance.label), 0.35))
        self._text(band, f"{instance.label}?")

    def _events(self, lane: Lane) -> None:
        """A line at each, in the colour that it has in its lane."""
        shown = lane.between(self._view.first, self._view.last)
        if lane.proposed:
            shown = shown[[lane.items[k] not in lane.proposed for k in shown.tolist()]]
        for colour in np.unique(lane.colours[shown]).tolist():
            samples = lane.starts[shown[lane.colours[shown] == colour]]
            pen = QPen(faded(item_colour(colour), 0.8), 1)
            self._lines(self._x(np.sort(samples).tolist()), pen, bottom=0)

    def _triangles(self, xs: Floats, colour: str, top: float) -> None:
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(QColor(colour))
        for x in xs.tolist():
            self._painter.drawPolygon([QPointF(x - 5, top), QPointF(x + 6, top), QPointF(x + 0.5, top + 9)])
