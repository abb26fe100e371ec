"""One recording in the browser: its name and instances over its action, events, cameras and annotators."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from mocaviewer.gui.core.tables import Index
from mocaviewer.gui.core.theme import theme
from mocaviewer.io.summary import Summary
from mocaviewer.wording import counted

ROW = Qt.ItemDataRole.UserRole
"""The role that holds a recording's path. Folders have none."""


@dataclass
class Row:
    """`unsaved` is the instance count while there are unsaved edits here, and `unsaved_events` theirs."""

    name: str
    words: str
    summary: Summary | None = None
    unsaved: int | None = None
    left_behind: bool = False
    unsaved_events: int = 0

    @property
    def instances(self) -> int:
        return self.unsaved if self.unsaved is not None else self.summary.instances if self.summary else 0

    @property
    def events(self) -> int:
        if self.unsaved is not None:
            return self.unsaved_events
        return (self.summary or Summary()).events

    @property
    def contents(self) -> str:
        """Such as "12 events, 2 cameras", without what it has none of."""
        counts = {"event": self.events, "camera": (self.summary or Summary()).cameras}
        return ", ".join(counted(count, thing) for thing, count in counts.items() if count)

    @property
    def state(self) -> tuple[str, str]:
        """A mark, and what it means."""
        if self.unsaved is not None:
            return "●", "has unsaved edits"
        if self.summary and self.summary.problem:
            return "!", self.summary.problem
        if self.left_behind:
            return "!", "has edits that were never saved"
        if self.summary and self.summary.items:
            return "✓", f"has {self.summary.items:,} in its tiers"
        return ("✓", "is annotated") if self.instances else ("", "has no cuts yet")

    @property
    def in_full(self) -> str:
        summary = self.summary or Summary()
        lines = [
            f"{counted(self.instances, 'instance')}, {counted(summary.cameras, 'camera')}; {self.state[1]}"
        ]
        if self.events:
            lines.append(counted(self.events, "event"))
        return "\n".join(lines + [f"Annotated by {', '.join(summary.annotators)}"] * bool(summary.annotators))


class RowPainter(QStyledItemDelegate):
    def __init__(self, view: QWidget, rows: Mapping[Path, Row]) -> None:
        super().__init__(view)
        self._rows, self._line = rows, view.fontMetrics().height()

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(120, self._line * (2 if index.data(ROW) else 1) + 6)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, font = theme.colours, QFont(option.font)
        area = option.rect.adjusted(4, 3, -6, -3)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, option.palette.highlight())
        if row := self._rows.get(index.data(ROW)):
            mark, summary = row.state[0], row.summary or Summary()
            painter.setPen(QColor({"✓": colours.axes[1], "●": colours.accent}.get(mark, colours.warning)))
            painter.drawText(area, Qt.AlignmentFlag.AlignRight, mark)
            self._line_of(
                painter, area.adjusted(0, 0, -16, 0), row.name, str(row.instances or ""), colours.text
            )
            font.setPointSizeF(font.pointSizeF() * 0.9)
            painter.setFont(font)
            below = ", ".join(summary.annotators) or row.words
            self._line_of(painter, area.adjusted(0, self._line, 0, 0), below, row.contents, colours.quiet)
        else:
            font.setBold(True)
            painter.setFont(font)
            self._line_of(painter, area, index.data(), "", colours.quiet)
        painter.restore()

    def _line_of(self, painter: QPainter, area: QRect, left: str, right: str, colour: str) -> None:
        metrics = painter.fontMetrics()
        room = area.width() - metrics.horizontalAdvance(right) - 6
        painter.setPen(QColor(colour))
        painter.drawText(
            area, Qt.AlignmentFlag.AlignLeft, metrics.elidedText(left, Qt.TextElideMode.ElideRight, room)
        )
        painter.drawText(area, Qt.AlignmentFlag.AlignRight, right)
