"""Live controls for a proposer's settings."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QLabel, QSizePolicy, QSlider, QWidget

from mocaviewer.gui.core.widgets import label, tooltip
from mocaviewer.proposals import Setting


class SettingControls(QWidget):
    """A list for each setting that has choices or is a marker, and a slider for each number."""

    changed = Signal()

    def __init__(self, settings: Sequence[Setting]) -> None:
        super().__init__()
        self._settings = settings
        self.choices: dict[str, QComboBox] = {}
        self.markers: dict[str, QComboBox] = {}
        self.sliders: dict[str, QSlider] = {}
        self._readouts: dict[str, QLabel] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(2)
        self._marker_grid = QGridLayout()
        self._grid.addLayout(self._marker_grid, len(settings), 0, 1, 3)
        for line, setting in enumerate(settings):
            if setting.is_marker:
                self._add_marker(setting)
                continue
            self._grid.addWidget(label(setting.title, quiet=True), line, 0)
            if setting.choices:
                self._add_choice(line, setting)
            else:
                self._add_slider(line, setting)
        self.changed.connect(self._show_values)
        self._show_values()

    def values(self) -> dict[str, float | str]:
        values: dict[str, float | str] = {}
        for setting in self._settings:
            if setting.is_marker:
                values[setting.name] = self.markers[setting.name].currentData() or ""
            elif setting.choices:
                values[setting.name] = self.choices[setting.name].currentText()
            else:
                values[setting.name] = setting.lowest + self.sliders[setting.name].value() * setting.step
        return values

    def list_markers(self, names: Sequence[str]) -> None:
        """Offer a recording's markers. One that was chosen stays so, if this recording has it."""
        for box in self.markers.values():
            title, chosen = box.itemText(0), box.currentData()
            with QSignalBlocker(box):
                box.clear()
                box.addItem(title, "")
                for name in names:
                    box.addItem(name, name)
                box.setCurrentIndex(max(box.findData(chosen), 0))

    def show_found(self, found: Mapping[str, str]) -> None:
        """Name the marker that is used for each setting whose choice is left open."""
        for setting in self._settings:
            if setting.name not in self.markers:
                continue
            box = self.markers[setting.name]
            text = setting.title
            if setting.name in found and not box.currentData():
                text = f"{found[setting.name]} (found)"
            box.setItemText(0, text)

    def _add_marker(self, setting: Setting) -> None:
        """Two to a line. Each list starts with its title, which leaves the choice open."""
        line, place = divmod(len(self.markers), 2)
        box = self.markers[setting.name] = QComboBox()
        box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        box.setToolTip(tooltip(f"{setting.title}: choose a marker if it is not found by its name."))
        box.addItem(setting.title, "")
        box.currentIndexChanged.connect(self.changed)
        self._marker_grid.addWidget(box, line, place)

    def _add_choice(self, line: int, setting: Setting) -> None:
        box = self.choices[setting.name] = QComboBox()
        box.addItems(setting.choices)
        box.setCurrentText(str(setting.default))
        box.currentIndexChanged.connect(self.changed)
        self._grid.addWidget(box, line, 1, 1, 2)

    def _add_slider(self, line: int, setting: Setting) -> None:
        slider = self.sliders[setting.name] = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(0, round((setting.highest - setting.lowest) / setting.step))
        slider.setValue(round((float(setting.default) - setting.lowest) / setting.step))
        slider.valueChanged.connect(self.changed)
        readout = self._readouts[setting.name] = label()
        readout.setMinimumWidth(self.fontMetrics().horizontalAdvance("0.00 s"))
        self._grid.addWidget(slider, line, 1)
        self._grid.addWidget(readout, line, 2)

    def _show_values(self) -> None:
        values = self.values()
        for setting in self._settings:
            if setting.unit == "%":
                self._readouts[setting.name].setText(f"{values[setting.name]:.0%}")
            elif setting.name in self._readouts:
                self._readouts[setting.name].setText(f"{values[setting.name]:.2f} {setting.unit}".strip())
