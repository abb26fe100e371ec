"""One recording in the browser: its name and instances over its action, events, cameras and annotators."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from mocaviewer.gui.core.tables import Index
from mocaviewer.gui.core.theme import theme
from mocaviewer.gui.core.widgets import scaled_font
from mocaviewer.io.summary import Summary
from mocaviewer.wording import counted

ROW = Qt.ItemDataRole.UserRole
"""The role that holds a recording's path. Folders have none."""


_DONE, _UNSAVED, _PROBLEM = "✓", "●", "!"
_MARK_WIDTH = 16


class Counts(NamedTuple):
    instances: int
    events: int


class State(NamedTuple):
    mark: str
    meaning: str


@dataclass
class Row:
    """What the list shows of a recording.

    Attributes
    ----------
    words
        Its action in words, or else its format.
    summary
        What is saved; empty until it has been looked up.
    unsaved
        What it holds while it has unsaved edits in this window.
    left_behind
        Whether edits from another sitting were never saved.
    """

    name: str
    words: str
    summary: Summary = field(default_factory=Summary)
    unsaved: Counts | None = None
    left_behind: bool = False

    @property
    def counts(self) -> Counts:
        if self.unsaved is not None:
            return self.unsaved
        return Counts(self.summary.instances, self.summary.events)

    @property
    def contents(self) -> str:
        """Such as "12 events, 2 cameras", without what it has none of."""
        counts = {"event": self.counts.events, "camera": self.summary.cameras}
        return ", ".join(counted(count, thing) for thing, count in counts.items() if count)

    @property
    def state(self) -> State:
        if self.unsaved is not None:
            return State(_UNSAVED, "has unsaved edits")
        if self.summary.problem:
            return State(_PROBLEM, self.summary.problem)
        if self.left_behind:
            return State(_PROBLEM, "has edits that were never saved")
        if self.summary.items:
            return State(_DONE, f"has {self.summary.items:,} in its tiers")
        if self.summary.instances:
            return State(_DONE, "is annotated")
        return State("", "has no cuts yet")

    @property
    def in_full(self) -> str:
        """The lines of its tooltip."""
        instances = counted(self.counts.instances, "instance")
        cameras = counted(self.summary.cameras, "camera")
        lines = [f"{instances}, {cameras}; {self.state.meaning}"]
        if self.counts.events:
            lines.append(counted(self.counts.events, "event"))
        if self.summary.annotators:
            lines.append(f"Annotated by {', '.join(self.summary.annotators)}")
        return "\n".join(lines)


class RowPainter(QStyledItemDelegate):
    def __init__(self, view: QWidget, rows: Mapping[Path, Row]) -> None:
        super().__init__(view)
        self._rows = rows
        self._line_height = view.fontMetrics().height()

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        lines = 1
        if index.data(ROW):
            lines = 2
        return QSize(120, lines * self._line_height + 6)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area = option.rect.adjusted(4, 3, -6, -3)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, option.palette.highlight())
        row = self._rows.get(index.data(ROW))
        if row:
            self._paint_recording(painter, area, row, option.font)
        else:
            bold = QFont(option.font)
            bold.setBold(True)
            painter.setFont(bold)
            self._paint_line(painter, area, index.data(), "", theme.colours.quiet)
        painter.restore()

    def _paint_recording(self, painter: QPainter, area: QRect, row: Row, font: QFont) -> None:
        colours = theme.colours
        _, green, _ = colours.axes
        mark = row.state.mark
        painter.setPen(QColor({_DONE: green, _UNSAVED: colours.accent}.get(mark, colours.warning)))
        painter.drawText(area, Qt.AlignmentFlag.AlignRight, mark)

        first_line = area.adjusted(0, 0, -_MARK_WIDTH, 0)
        self._paint_line(painter, first_line, row.name, str(row.counts.instances or ""), colours.text)

        second_line = area.adjusted(0, self._line_height, 0, 0)
        about = ", ".join(row.summary.annotators) or row.words
        painter.setFont(scaled_font(font, 0.9))
        self._paint_line(painter, second_line, about, row.contents, colours.quiet)

    def _paint_line(self, painter: QPainter, area: QRect, left: str, right: str, colour: str) -> None:
        metrics = painter.fontMetrics()
        room = area.width() - metrics.horizontalAdvance(right) - 6
        painter.setPen(QColor(colour))
        painter.drawText(
            area, Qt.AlignmentFlag.AlignLeft, metrics.elidedText(left, Qt.TextElideMode.ElideRight, room)
        )
        painter.drawText(area, Qt.AlignmentFlag.AlignRight, right)
