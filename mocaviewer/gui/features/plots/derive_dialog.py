"""Build a derived signal from lists, with no name to type."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QDoubleSpinBox, QFormLayout, QWidget

from mocaviewer.errors import InputError
from mocaviewer.gui.core.dialogs import text_choice
from mocaviewer.gui.core.widgets import column, label
from mocaviewer.model import Recording
from mocaviewer.model.signal import COMPONENT_NAMES
from mocaviewer.signals.derivations import DERIVATIONS, Derivation
from mocaviewer.signals.deriving import derive
from mocaviewer.signals.entry import SignalEntry
from mocaviewer.signals.names import find_signal
from mocaviewer.wording import capitalised

# What is likely meant when so many signals were selected in the list.
_FOR_SELECTED = {2: "distance", 3: "angle"}


class DeriveDialog(QDialog):
    """`signal` is what the fields describe, or None while they describe none."""

    def __init__(
        self, parent: QWidget, rec: Recording, available: Sequence[SignalEntry], selected: Sequence[str]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Plot a Derived Signal")
        self.setMinimumWidth(420)
        self._rec = rec
        self._available = available
        self.signal: SignalEntry | None = None

        self.kind = QComboBox()
        for name, derivation in DERIVATIONS.items():
            if name not in COMPONENT_NAMES:
                self.kind.addItem(derivation.title, name)
        self.kind.setCurrentIndex(self.kind.findData(_FOR_SELECTED.get(len(selected), "speed")))
        most_inputs = max(len(derivation.inputs) for derivation in DERIVATIONS.values())
        self.inputs = [_searchable_choice() for _ in range(most_inputs)]
        for field, name in zip(self.inputs, selected, strict=False):
            field.setEditText(name)
        self.parameter = QDoubleSpinBox(decimals=2, minimum=-1e6, maximum=1e6)
        self.result_label = label(quiet=True, wrap=True)
        self.result_label.setMinimumHeight(2 * self.fontMetrics().height())
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.plot = buttons.addButton("Plot", QDialogButtonBox.ButtonRole.AcceptRole)

        self._form = QFormLayout()
        self._form.addRow("Signal", self.kind)
        self._titles = {field: label() for field in (*self.inputs, self.parameter)}
        for widget, title in self._titles.items():
            self._form.addRow(title, widget)
        self.setLayout(column(self._form, self.result_label, buttons, margin=14, spacing=12))

        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.kind.currentIndexChanged.connect(self._show_fields)
        self.parameter.valueChanged.connect(self._describe)
        for field in self.inputs:
            field.editTextChanged.connect(self._describe)
        self._show_fields()

    @property
    def _derivation(self) -> Derivation:
        return DERIVATIONS[self.kind.currentData()]

    def _show_fields(self) -> None:
        derivation = self._derivation
        suitable = [each.name for each in self._available if each.components >= derivation.fewest_components]
        for position, field in enumerate(self.inputs):
            is_used = position < len(derivation.inputs)
            self._form.setRowVisible(field, is_used)
            if is_used:
                self._titles[field].setText(derivation.inputs[position])
                text = field.currentText()
                field.clear()
                field.addItems(suitable)
                field.setEditText(text)
        self._form.setRowVisible(self.parameter, derivation.parameter is not None)
        if derivation.parameter:
            self._titles[self.parameter].setText(derivation.parameter.title)
            self.parameter.setSuffix(f" {derivation.parameter.unit}")
            self.parameter.setValue(derivation.parameter.default)
        self._describe()

    def _describe(self) -> None:
        names = [field.currentText() for field in self.inputs[: len(self._derivation.inputs)]]
        self.signal = None
        text = "Choose from the list, or type part of a name."
        if all(names):
            try:
                inputs = [find_signal(self._rec, name) for name in names]
                self.signal = derive(self._derivation, inputs, self.parameter.value())
                text = f"Scripts and commands call it {self.signal.name}"
            except InputError as error:
                text = capitalised(str(error))
        self.result_label.setText(text)
        self.plot.setEnabled(self.signal is not None)


def _searchable_choice() -> QComboBox:
    field = text_choice([])
    completer = field.completer()
    if completer:
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
    return field
