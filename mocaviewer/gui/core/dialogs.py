"""The questions that stop the window until they are answered."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QComboBox,
    QCompleter,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QMessageBox,
    QPlainTextEdit,
    QWidget,
)

from mocaviewer.gui.core.settings import settings
from mocaviewer.gui.core.widgets import column, label, menu_text
from mocaviewer.io.listing import on_disk
from mocaviewer.model.names import readable


def ask(parent: QWidget, question: str, detail: str, answers: Sequence[str]) -> str | None:
    """The answer chosen, or None for Cancel. The first answer is the default."""
    text = readable(f"{question}\n\n{detail}".strip())
    box = QMessageBox(QMessageBox.Icon.NoIcon, "mocaviewer", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(menu_text(answer), QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(buttons[0])
    box.exec()
    box.deleteLater()
    for answer, button in zip(answers, buttons, strict=True):
        if button is box.clickedButton():
            return answer
    return None


def show_notes(parent: QWidget, title: str, notes: Sequence[str]) -> None:
    """Show what is too long for a notice, in a window that may stay open beside the work."""
    text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
    text.setPlainText("\n\n".join(notes))
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLayout(column(text))
    dialog.resize(720, 360)
    dialog.finished.connect(dialog.deleteLater)
    dialog.show()


def form(parent: QWidget, title: str, fields: dict[str, QWidget], explanation: str = "") -> bool:
    """Show labelled fields with OK and Cancel. Read the fields before returning to the event loop."""
    dialog = QDialog(parent)
    rows = QFormLayout()
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(380)
    for name, field in fields.items():
        rows.addRow(name, field)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    layout = column(rows, buttons, margin=14, spacing=12)
    if explanation:
        layout.insertWidget(0, label(explanation, wrap=True))
    dialog.setLayout(layout)
    next(iter(fields.values())).setFocus()
    accepted = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    return accepted


class _EnterConfirms(QObject):
    """Qt spends Enter on closing the list of completions, so a known label would take two presses."""

    def __init__(self, field: QComboBox, completions: QWidget) -> None:
        super().__init__(field)
        self._field = field
        self._completions = completions
        completions.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            return False
        self._completions.hide()
        QCoreApplication.sendEvent(self._field, event)
        return True


def text_choice(known: Sequence[str], current: str = "") -> QComboBox:
    """A field for free text that offers and completes `known`."""
    field = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
    field.addItems(known)
    field.setEditText(current)
    completer = field.completer()
    line = field.lineEdit()
    assert completer and line, "an editable box has both"
    completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
    completions = completer.popup()
    if completions:
        _EnterConfirms(field, completions)
    line.selectAll()
    return field


def choose_files(parent: QWidget, title: str, kinds: str, start: Path | None = None) -> list[Path]:
    return _choose(parent, title, kinds, start, QFileDialog.FileMode.ExistingFiles)


def choose_file(parent: QWidget, title: str, kinds: str, start: Path | None = None) -> Path | None:
    return _only(_choose(parent, title, kinds, start, QFileDialog.FileMode.ExistingFile))


def choose_folder(parent: QWidget, title: str, start: Path | None = None) -> Path | None:
    return _only(_choose(parent, title, "", start, QFileDialog.FileMode.Directory))


def choose_output(parent: QWidget, title: str, name: str, kinds: str) -> Path | None:
    """Where to write. Starts where the last export went, never by default beside the source.

    `kinds` is Qt's "Table (*.csv);;Array (*.npy)"; a name without a suffix gets the chosen kind's.
    """
    dialog = QFileDialog(parent, title, str(settings().value("export_folder", Path.home())), kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)

    def use_suffix_of(kind: str) -> None:
        patterns = kind.partition("*.")[2].rstrip(")")
        dialog.setDefaultSuffix(patterns.split()[0])

    dialog.filterSelected.connect(use_suffix_of)
    # Not the selected filter, which the system's own dialog lacks until it is shown.
    use_suffix_of(dialog.nameFilters()[0])
    dialog.selectFile(name)
    chosen = _only(_run(dialog))
    if chosen:
        settings().setValue("export_folder", str(chosen.parent))
    return chosen


def _choose(
    parent: QWidget, title: str, kinds: str, start: Path | None, mode: QFileDialog.FileMode
) -> list[Path]:
    if kinds:
        kinds += ";;All files (*)"
    dialog = QFileDialog(parent, title, str(start or ""), kinds)
    dialog.setFileMode(mode)
    return _run(dialog)


def _run(dialog: QFileDialog) -> list[Path]:
    chosen = []
    if dialog.exec():
        chosen = [on_disk(name) for name in dialog.selectedFiles()]
    dialog.deleteLater()
    return chosen


def _only(chosen: list[Path]) -> Path | None:
    if not chosen:
        return None
    return chosen[0]
