"""Edit the dataset's vocabulary: its labels, their colours and keys, and which are events."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from mocaviewer.colours import next_colour
from mocaviewer.editing.label_keys import assign_keys
from mocaviewer.errors import InputError
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.theme import theme
from mocaviewer.gui.core.widgets import STRETCH, button, column, label, row
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.team.project import Project
from mocaviewer.io import project

_LABEL, _KEY, _EVENT = range(3)
_SWATCH = Qt.ItemDataRole.DecorationRole
_CHOSEN_KEY = Qt.ItemDataRole.UserRole
# A new vocabulary starts with the labels in use, unless those are free text.
_MOST_OFFERED = 50
_KEY_ADVICE = "Double-click a key to choose your own, such as R or Shift+R."


class VocabularyEditor(QWidget):
    """`taken` names the command that has each key. A key that was not chosen is shown grey."""

    def __init__(self, colours: dict[str, str], coding: project.Coding, taken: dict[str, str]) -> None:
        super().__init__()
        self._taken = taken
        self.list = QTreeWidget()
        self.list.setRootIsDecorated(False)
        self.list.setHeaderLabels(["Label", "Key", "Event"])
        self.list.headerItem().setToolTip(_EVENT, "Its key drops an event, instead of starting an interval")
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(_LABEL, QHeaderView.ResizeMode.Stretch)
        self.list.setColumnWidth(_KEY, self.fontMetrics().horizontalAdvance("Shift+W") + 20)
        self.list.setColumnWidth(_EVENT, self.fontMetrics().horizontalAdvance("Event") + 16)
        self.list.setMinimumSize(340, 260)
        for text, colour in colours.items():
            self._append(text, colour, coding.keys.get(text, ""), is_event=text in coding.events)
        self.list.setCurrentIndex(self.list.model().index(0, _LABEL))
        self.list.itemChanged.connect(self._follow_edit)
        self.status = label(_KEY_ADVICE, quiet=True, wrap=True)
        self.status.setMinimumHeight(2 * self.fontMetrics().height())

        buttons = [
            button("Add", self.add),
            button("Colour…", self._choose_colour),
            button("Up", lambda: self.move_by(-1)),
            button("Down", lambda: self.move_by(1)),
            button("Remove", self._remove),
        ]
        for each in buttons:
            each.setAutoDefault(False)
        self.setLayout(column(row(self.list, column(*buttons, STRETCH)), self.status))
        self.setFocusProxy(self.list)
        self._show_keys()

    @property
    def colours(self) -> dict[str, str]:
        return {text: item.data(_LABEL, _SWATCH).name() for text, item in self._named().items()}

    @property
    def coding(self) -> project.Coding:
        keys = {}
        events = set()
        for text, item in self._named().items():
            if item.data(_KEY, _CHOSEN_KEY):
                keys[text] = item.data(_KEY, _CHOSEN_KEY)
            if item.checkState(_EVENT) == Qt.CheckState.Checked:
                events.add(text)
        return project.Coding(keys, frozenset(events))

    def add(self) -> None:
        with QSignalBlocker(self.list):
            item = self._append("", next_colour(self.colours.values()))
        self.list.setFocus()
        self.list.setCurrentItem(item)
        self.list.editItem(item, _LABEL)

    def move_by(self, places: int) -> None:
        position = self.list.currentIndex().row()
        if position >= 0 and 0 <= position + places < self.list.topLevelItemCount():
            item = self.list.takeTopLevelItem(position)
            assert item
            self.list.insertTopLevelItem(position + places, item)
            self.list.setCurrentItem(item)
            self._show_keys()

    def _named(self) -> dict[str, QTreeWidgetItem]:
        items = self.list.findItems("", Qt.MatchFlag.MatchContains)
        return {item.text(_LABEL).strip(): item for item in items if item.text(_LABEL).strip()}

    def _append(self, text: str, colour: str, key: str = "", *, is_event: bool = False) -> QTreeWidgetItem:
        item = QTreeWidgetItem(self.list, [text])
        item.setData(_LABEL, _SWATCH, QColor(colour))
        item.setData(_KEY, _CHOSEN_KEY, key)
        item.setCheckState(_EVENT, Qt.CheckState.Unchecked)
        if is_event:
            item.setCheckState(_EVENT, Qt.CheckState.Checked)
        item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        return item

    def _remove(self) -> None:
        self.list.takeTopLevelItem(self.list.currentIndex().row())
        self._show_keys()

    def _choose_colour(self) -> None:
        item = self.list.currentItem()
        if item is None:
            return
        colour = QColorDialog.getColor(item.data(_LABEL, _SWATCH), self)
        if colour.isValid():
            item.setData(_LABEL, _SWATCH, colour)

    def _follow_edit(self, item: QTreeWidgetItem, edited: int) -> None:
        with QSignalBlocker(self.list):
            item.setText(_EVENT, "")
            if edited == _KEY:
                self._choose_key(item, item.text(_KEY).strip())
        self._show_keys()

    def _choose_key(self, item: QTreeWidgetItem, typed: str) -> None:
        """An empty key leaves it to the order again."""
        text = item.text(_LABEL).strip()
        key = ""
        self.status.setText(_KEY_ADVICE)
        if typed:
            try:
                key = project.checked_keys({**self.coding.keys, text: typed})[text]
            except InputError as error:
                self.status.setText(f"Not changed: {error}.")
                return
        item.setData(_KEY, _CHOSEN_KEY, key)
        if key in self._taken:
            self.status.setText(f'In this dataset, "{self._taken[key]}" will be in its menu only.')

    def _show_keys(self) -> None:
        chosen = self.coding.keys
        keys = assign_keys(self._named(), chosen, self._taken)
        with QSignalBlocker(self.list):
            for text, item in self._named().items():
                item.setText(_KEY, keys.get(text, ""))
                item.setForeground(_KEY, QColor(theme.colours.quiet))
                if text in chosen:
                    item.setForeground(_KEY, QColor(theme.colours.text))


def edit(workspace: Workspace) -> None:
    state = workspace.part(Project)
    session = workspace.session
    file = project.find(project.VOCABULARY, state.folder) or state.folder / project.VOCABULARY
    stored = dict(list(session.vocabulary.items())[:_MOST_OFFERED])
    if file.exists():
        stored = project.read_vocabulary(file)
    colours = {text: colour or session.label_colour(text) for text, colour in stored.items()}
    taken = {key: action.text() for key, action in workspace.commands.by_key.items() if not key.isdigit()}
    editor = VocabularyEditor(colours, session.coding, taken)
    about = (
        f"Everyone who opens this dataset gets these labels, colours and keys. They are kept in {file.name}."
    )
    if dialogs.form(workspace.window, "Vocabulary", {"": editor}, about):
        project.write_vocabulary(file, editor.colours, editor.coding)
        state.show_vocabulary()
        workspace.say(f"Saved the vocabulary to {file}")
