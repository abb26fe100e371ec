"""Rows of plain values, sortable, where a click or Enter chooses one."""

from collections.abc import Sequence
from math import isnan
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QObject,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from mocaviewer.gui.core.tables import Index, plain_table
from mocaviewer.gui.core.widgets import column

Role = Qt.ItemDataRole
Align = Qt.AlignmentFlag
_ORDERS = {Qt.Key.Key_Up: Qt.SortOrder.AscendingOrder, Qt.Key.Key_Down: Qt.SortOrder.DescendingOrder}
_ROOT = QModelIndex()
_COLUMN_GAP = 8
_INDENT = "\N{EM SPACE}"


class _Rows(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.headings: Sequence[str] = ()
        self.rows: Sequence[Sequence[Any]] = ()
        self.order: list[int] = []

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == Role.TextAlignmentRole and self.rows:
            return _alignment(self.rows[0][section])
        if role == Role.DisplayRole:
            return self._indent(section) + self.headings[section]
        return None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        value = self.rows[self.order[index.row()]][index.column()]
        if role == Role.DisplayRole:
            return self._indent(index.column()) + _text(value)
        if role == Role.TextAlignmentRole:
            return _alignment(value)
        return None

    def _indent(self, column: int) -> str:
        """Numbers keep to the right and text to the left, so text after a number would touch it."""
        if column == 0 or not self.rows:
            return ""
        before, value = self.rows[0][column - 1], self.rows[0][column]
        if isinstance(value, str) and not isinstance(before, str):
            return _INDENT
        return ""

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """Missing values come last in either order."""
        self.beginResetModel()
        self.order = list(range(len(self.rows)))
        if 0 <= column < len(self.headings):
            values = [row[column] for row in self.rows]
            known = [k for k in self.order if not _is_missing(values[k])]
            missing = [k for k in self.order if _is_missing(values[k])]
            known.sort(key=values.__getitem__, reverse=order == Qt.SortOrder.DescendingOrder)
            self.order = known + missing
        self.endResetModel()


def _is_missing(value: Any) -> bool:
    return isinstance(value, float) and isnan(value)


def _text(value: Any) -> str:
    if _is_missing(value):
        return ""
    if isinstance(value, float):
        return f"{value:.2f}"
    return str(value)


def _alignment(value: Any) -> Align:
    if isinstance(value, str):
        return Align.AlignLeft | Align.AlignVCenter
    return Align.AlignRight | Align.AlignVCenter


class RowTable(QWidget):
    """`chosen` carries the row's place in `show_rows`. Ctrl+Up and Down sort by the current column."""

    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._model = _Rows()
        self.view = plain_table(self._model)
        header = self.view.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setResizeContentsPrecision(60)
        header.setStretchLastSection(False)
        self.view.setSortingEnabled(True)
        self.setLayout(column(self.view))
        self.setFocusProxy(self.view)
        for signal in (self.view.clicked, self.view.activated):
            signal.connect(self._choose)
        self.view.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        pressed = event.type() == QEvent.Type.KeyPress
        if not (isinstance(event, QKeyEvent) and pressed and event.key() in _ORDERS):
            return False
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            return False
        self._sort_by_current(_ORDERS[Qt.Key(event.key())])
        return True

    def show_rows(self, headings: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
        """The sorting and the scroll position stay."""
        header = self.view.horizontalHeader()
        scrolled = self.view.verticalScrollBar().value()
        self._model.beginResetModel()
        self._model.headings = headings
        self._model.rows = rows
        self._model.order = []
        self._model.endResetModel()
        self._model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        # Qt would keep room for the sorting arrow in every column.
        header.setSortIndicatorShown(False)
        for place in range(len(headings)):
            self.view.resizeColumnToContents(place)
            self.view.setColumnWidth(place, self.view.columnWidth(place) + _COLUMN_GAP)
        header.setSortIndicatorShown(True)
        self.view.verticalScrollBar().setValue(scrolled)

    def _choose(self, index: QModelIndex) -> None:
        self.chosen.emit(self._model.order[index.row()])

    def _sort_by_current(self, order: Qt.SortOrder) -> None:
        place = max(0, self.view.currentIndex().column())
        self.view.sortByColumn(place, order)
        self.view.setCurrentIndex(self._model.index(0, place))
