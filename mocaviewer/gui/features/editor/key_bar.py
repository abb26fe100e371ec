"""The bar under the lanes that shows each label's key, and which labels are going on."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QToolTip, QWidget

from mocaviewer.editing.editor import INDEX
from mocaviewer.editing.labelling import ongoing_for_the_subject
from mocaviewer.gui.core.theme import mixed, theme
from mocaviewer.gui.core.widgets import scaled_font, tooltip
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.editor.label_keys import LabelKeys
from mocaviewer.model import CutTier

_GAP = 4
_WIDEST_LABEL = 130
_MOST_LINES = 3


class Chip(NamedTuple):
    """A label with its key and colour, or without those a button. It is `lit` while the label goes on."""

    text: str
    tip: str
    act: Callable[[], object]
    key: str = ""
    colour: str = ""
    lit: bool = False


class KeyBar(QWidget):
    """A click on a label does what its key does. Without labels, it shows only where coding is likely."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._keys = workspace.part(LabelKeys)
        self.chips: list[Chip] = []
        self.places: list[QRect] = []
        self._drawn: object = None
        self.setFont(scaled_font(self.font(), 0.92))
        self.setAccessibleName("Keys of the labels")
        self.hide()
        for signal in (self._keys.changed, workspace.session.announced, workspace.session.changed):
            signal.connect(self._follow)
        theme.changed.connect(self.update)

    def _follow(self) -> None:
        self.chips = self._make_chips()
        drawn = [(chip.text, chip.key, chip.colour, chip.lit) for chip in self.chips]
        if drawn != self._drawn:
            self._drawn = drawn
            self.setVisible(bool(self.chips))
            self._arrange()
            self.update()

    def _make_chips(self) -> list[Chip]:
        session = self._workspace.session
        editor = session.editing
        if editor is None:
            return []
        is_video_alone = not editor.recording.marker_names and bool(editor.recording.cameras)
        if not self._keys.keys and editor.active == INDEX and not is_video_alone:
            return []
        commands = self._workspace.commands
        going_on = {each.label for _, each in ongoing_for_the_subject(editor)}
        chips = []
        if not self._keys.keys:
            tip = "Name a behaviour. Its key then starts and ends it, also while playing."
            chips.append(Chip("New label…", tip, commands["label_1"].trigger, "1", theme.colours.line))
        for label, key in self._keys.keys.items():
            act = partial(self._keys.press_safely, label)
            colour = session.label_colour(label)
            chips.append(Chip(label, f"{label} ({key})", act, key, colour, lit=label in going_on))
        tip = "Set the labels, their keys and their colours"
        chips.append(Chip("Labels…", tip, commands["vocabulary"].trigger))
        if not isinstance(editor.tier, CutTier):
            tip = "Choose the subject of new intervals and events"
            chips.append(Chip(f"Subject: {editor.subject or 'none'}", tip, commands["subject"].trigger))
        return chips

    def _key_width(self, chip: Chip) -> int:
        if not chip.key:
            return 0
        return self.fontMetrics().horizontalAdvance(_short_key(chip.key)) + 10

    def _arrange(self) -> None:
        """Labels are shortened until all fit in a few lines."""
        height = self.fontMetrics().height() + 4
        for widest in (_WIDEST_LABEL, 80, 50, 30):
            self.places = []
            x, line = _GAP, 0
            for chip in self.chips:
                text_width = min(self.fontMetrics().horizontalAdvance(chip.text), widest)
                width = self._key_width(chip) + text_width + 12
                if x > _GAP and x + width > self.width():
                    x, line = _GAP, line + 1
                self.places.append(QRect(x, 3 + line * (height + 3), width, height))
                x += width + _GAP
            if line < _MOST_LINES:
                break
        self.setFixedHeight((line + 1) * (height + 3) + 3)

    def _chip_at(self, point: QPoint) -> Chip | None:
        for chip, place in zip(self.chips, self.places, strict=True):
            if place.contains(point):
                return chip
        return None

    def _paint_chip(self, painter: QPainter, chip: Chip, place: QRect) -> None:
        colours = theme.colours
        cap = QRect(place.left(), place.top(), self._key_width(chip), place.height())
        ink = colours.accent
        if chip.key:
            ink = colours.text
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.base))
            if chip.lit:
                painter.setPen(QColor(colours.text))
                painter.setBrush(mixed(colours.base, chip.colour, 0.7))
            painter.drawRoundedRect(place, 3, 3)
            painter.setBrush(mixed(colours.base, chip.colour, 0.55))
            painter.drawRoundedRect(cap, 3, 3)
        painter.setPen(QColor(ink))
        painter.drawText(cap, Qt.AlignmentFlag.AlignCenter, _short_key(chip.key))
        area = place.adjusted(cap.width() + 5, 0, -3, 0)
        text = self.fontMetrics().elidedText(chip.text, Qt.TextElideMode.ElideRight, area.width())
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for chip, place in zip(self.chips, self.places, strict=True):
                self._paint_chip(painter, chip, place)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        chip = self._chip_at(event.position().toPoint())
        if chip and event.button() == Qt.MouseButton.LeftButton:
            chip.act()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            chip = self._chip_at(event.pos())
            if chip:
                QToolTip.showText(event.globalPos(), tooltip(chip.tip), self)
                return True
        return super().event(event)


def _short_key(key: str) -> str:
    return key.replace("Shift+", "⇧")
