"""The active tier as a table that can be searched and edited."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QModelIndex, QObject, QSize, Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import (
    QComboBox,
    QCompleter,
    QHeaderView,
    QLineEdit,
    QSizePolicy,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from mocaviewer.editing import labelling, selecting
from mocaviewer.gui.core.tables import Index, plain_table
from mocaviewer.gui.core.widgets import column, hint, row, set_choices
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.editor.item_model import Column, ItemModel
from mocaviewer.gui.features.editor.lanes import Lanes
from mocaviewer.model import CutTier, EventTier

Key = Qt.Key


class _Completing(QStyledItemDelegate):
    """Edits a cell as free text, completing the texts that `known` gives."""

    def __init__(self, known: Callable[[], list[str]], parent: QWidget) -> None:
        super().__init__(parent)
        self._known = known

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        field = QLineEdit(parent)
        completer = QCompleter(self._known(), field)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        field.setCompleter(completer)
        return field


class ItemTable(QWidget):
    """The list of tiers and the search stay out of sight while there is only the index, until asked for."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._session = workspace.session
        self._lanes = workspace.part(Lanes)
        self._model = ItemModel(workspace)
        self._is_following = False
        self._is_searched = False
        self._came_by_keys = False

        self.tier = QComboBox()
        self.tier.setToolTip("The active tier (R goes to the next)")
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        for widget in (self.tier, self.search):
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.table = plain_table(self._model)
        self.table.setIconSize(QSize(6, 12))
        self.table.horizontalHeader().setStretchLastSection(False)
        self.table.horizontalHeader().setSectionResizeMode(Column.LABEL, QHeaderView.ResizeMode.Stretch)
        self.hint = hint()
        self.setLayout(column(row(self.tier, self.search, spacing=2), self.table, self.hint, spacing=2))
        self._set_editors()

        self.tier.activated.connect(self._choose_tier)
        self.search.textChanged.connect(self._lanes.set_search)
        self.table.selectionModel().currentRowChanged.connect(self._go_to)
        self.table.clicked.connect(self._go_to)
        self.search.installEventFilter(self)
        self.table.installEventFilter(self)
        self._lanes.changed.connect(self._follow)
        self._session.selection_changed.connect(self._follow)
        workspace.playback.moved.connect(self._mark_current_row)

    def begin_search(self) -> None:
        self._is_searched = True
        self._follow()
        self.search.setFocus()
        self.search.selectAll()

    def showEvent(self, event: QShowEvent) -> None:
        self._lanes.set_search(self.search.text())
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        """A search that cannot be seen must not go on dimming the lanes."""
        self._lanes.set_search("")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        is_enter = event.key() in (Key.Key_Return, Key.Key_Enter)
        if watched is self.search:
            if not (is_enter or event.key() == Key.Key_Down) or not self._model.rowCount():
                return False
            self.table.setFocus()
            self.table.setCurrentIndex(self._model.index(0, Column.LABEL))
            self._go_to(self.table.currentIndex())
        elif is_enter and self.table.state() != self.table.State.EditingState:
            self.table.edit(self.table.currentIndex())
        elif event.key() in (Key.Key_Delete, Key.Key_Backspace):
            self._workspace.commands["remove"].trigger()
        else:
            return False
        self._came_by_keys = True
        return True

    def _set_editors(self) -> None:
        labels = _Completing(lambda: list(self._session.vocabulary), self.table)
        subjects = _Completing(lambda: labelling.known_subjects(self._session.editor), self.table)
        self.table.setItemDelegateForColumn(Column.LABEL, labels)
        self.table.setItemDelegateForColumn(Column.SUBJECT, subjects)
        for delegate in (labels, subjects, self.table.itemDelegate()):
            delegate.closeEditor.connect(self._hand_keys_back)
        self.table.doubleClicked.connect(self._note_mouse)

    def _note_mouse(self) -> None:
        self._came_by_keys = False

    def _hand_keys_back(self) -> None:
        """After an edit that the mouse began, the keys drive the playhead again."""
        if not self._came_by_keys:
            self._workspace.panels.focus_plots()

    def _choose_tier(self, position: int) -> None:
        editor = self._session.editor
        editor.activate(list(editor.tiers)[position])
        self._session.announce()

    def _go_to(self, index: QModelIndex) -> None:
        if index.isValid() and not self._is_following:
            item = self._model.selectable(index.row())
            self._workspace.perform(selecting.go_to(self._session.editor, item))

    def _follow(self) -> None:
        if not self.isVisible() and self._session.editing:
            return
        self._is_following = True
        self._model.follow()
        self._is_following = False
        self._list_tiers()
        has_rows = self._model.rowCount() > 0
        self.table.setVisible(has_rows)
        self.hint.setVisible(not has_rows)
        if has_rows:
            self._fit_columns()
        else:
            self.hint.setText(self._why_empty())
        self._mark_current_row()

    def _list_tiers(self) -> None:
        editor = self._session.editing
        titles = []
        if editor is not None:
            titles = [key.title for key in editor.tiers]
        set_choices(self.tier, titles)
        if editor is not None:
            self.tier.setCurrentIndex(list(editor.tiers).index(editor.active))
        self.tier.setVisible(len(titles) > 1)
        self.search.setVisible(len(titles) > 1 or self._is_searched or bool(self.search.text()))

    def _fit_columns(self) -> None:
        tier = self._model.tier
        rec = self._session.recording
        sample = "0" * max(4, len(str(rec.frame_number(rec.sample_count))))
        widest = {
            Column.NUMBER: "0" * max(2, len(str(self._model.found[-1] + 1))),
            Column.START: sample,
            Column.STOP: sample,
            Column.SECONDS: "00.00",
            Column.SUBJECT: "Subject",
        }
        if isinstance(tier, CutTier):
            del widest[Column.SUBJECT]
        else:
            del widest[Column.NUMBER], widest[Column.SECONDS]
        if isinstance(tier, EventTier):
            del widest[Column.STOP]
        for each in Column:
            self.table.setColumnHidden(each, each != Column.LABEL and each not in widest)
        for each, text in widest.items():
            self.table.setColumnWidth(each, self.fontMetrics().horizontalAdvance(text) + 9)

    def _why_empty(self) -> str:
        if self._lanes.search.strip():
            return "Nothing in this tier matches."
        if isinstance(self._model.tier, CutTier):
            return "The stretch between two cuts is an instance. They will be listed here."
        if isinstance(self._model.tier, EventTier):
            return "T adds an event at the playhead."
        return "Q starts an interval at the playhead, and W ends it."

    def _mark_current_row(self) -> None:
        if not self.isVisible() or self.table.state() == self.table.State.EditingState:
            return
        wanted = self._model.current_row()
        current = self.table.currentIndex()
        self._is_following = True
        if wanted is None:
            self.table.selectionModel().clear()
        elif not current.isValid():
            self.table.setCurrentIndex(self._model.index(wanted, Column.LABEL))
        elif wanted != current.row():
            self.table.setCurrentIndex(self._model.index(wanted, current.column()))
        self._is_following = False
