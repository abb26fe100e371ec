"""A control for each setting of a design."""

from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QTabWidget,
    QWidget,
)

from mocaviewer.experiment.conditions import WORDS
from mocaviewer.experiment.design import HELP, KEYS, MAX_TRIALS, Design
from mocaviewer.experiment.pool import Pool, list_reasons
from mocaviewer.gui.core.widgets import STRETCH, button, column, row, tooltip
from mocaviewer.io.moca import VIEWPOINTS

FIGURES = {"skeleton": "Skeleton", "points": "Point lights", "video": "Video"}
_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_TITLE = Qt.ItemDataRole.UserRole + 1


class _Number(QDoubleSpinBox):
    """Shows no more decimals than the value has."""

    def __init__(self, low: float, high: float, step: float = 1, unit: str = "", zero: str = "") -> None:
        super().__init__()
        self.whole = step == 1
        self.setDecimals(4)
        if self.whole:
            self.setDecimals(0)
        self.setRange(low, high)
        self.setSingleStep(step)
        self.setSuffix(unit)
        self.setSpecialValueText(zero)

    def textFromValue(self, value: float) -> str:
        if self.whole:
            return f"{value:.0f}"
        return f"{value:g}".replace(".", self.locale().decimalPoint())


class _Conditions(QPlainTextEdit):
    """A condition on each line."""

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setPlaceholderText("One on each line, such as\nnormal\npoints inverted\nside: azimuth=90")

    def lines(self) -> tuple[str, ...]:
        return tuple(line.strip() for line in self.toPlainText().splitlines() if line.strip())

    def adder(self) -> QPushButton:
        """A button with a menu of the words."""
        adder = QPushButton("Add a Condition")
        menu = QMenu(adder)
        for word in WORDS:
            menu.addAction(word, partial(self.add, word))
        adder.setMenu(menu)
        return adder

    def add(self, word: str) -> None:
        """The first comes with the design's own look to be compared with."""
        lines = self.lines()
        if not lines and word not in ("normal", "upright"):
            lines = ("normal",)
        self.setPlainText("\n".join(dict.fromkeys([*lines, word])))


def _seconds(zero: str = "") -> _Number:
    return _Number(0, 600, 0.05, " s", zero)


def _choice(options: dict[str, str]) -> QComboBox:
    box = QComboBox()
    for value, text in options.items():
        box.addItem(text, value)
    return box


def _pages(viewpoint: QWidget) -> dict[str, list[tuple[str, str, QWidget]]]:
    """Per tab: the setting, its label and its control."""
    keys = {key: key for key in KEYS}
    conditions = _Conditions()
    return {
        "&Trials": [
            ("trials", "Trials in total", _Number(1, MAX_TRIALS)),
            ("trials_per_pair", "Or per pair of actions", _Number(0, MAX_TRIALS, zero="Use the total")),
            ("seed", "Seed", _Number(0, 2**53)),
            ("match_durations", "", QCheckBox("Match durations")),
            ("duration_ratio", "Longest to shortest", _Number(1, 10, 0.05, " ×")),
            ("other_recording", "", QCheckBox("Match from another recording")),
            ("scenes", "", QCheckBox("Use scenes too")),
            ("shortest", "Shortest instance", _seconds()),
            ("longest", "Longest instance", _seconds()),
            ("longest_gap", "Longest gap", _seconds()),
        ],
        "&Look": [
            ("figure", "Show", _choice(FIGURES)),
            ("inverted", "", QCheckBox("Upside down")),
            ("", "Viewpoint", viewpoint),
            ("azimuth", "Azimuth", _Number(-360, 360, 5, "°")),
            ("elevation", "Elevation", _Number(-90, 90, 5, "°")),
            ("centred", "", QCheckBox("Centre each figure")),
            ("camera", "Camera", QLineEdit()),
            ("loop", "", QCheckBox("Loop until the answer")),
            ("blank", "Blank between loops", _seconds("None")),
            ("random_start", "", QCheckBox("Start loops at random")),
        ],
        "&Conditions": [
            ("conditions", "", conditions),
            ("", "", conditions.adder()),
            ("order", "Order", _choice({"blocked": "Blocked", "interleaved": "Interleaved"})),
        ],
        "&Procedure": [
            ("fixation", "Fixation", _seconds("None")),
            ("time_limit", "Time limit", _Number(0, 600, 0.5, " s", "None")),
            ("pause", "Pause after a trial", _seconds()),
            ("practice", "Practice trials", _Number(0, MAX_TRIALS, zero="None")),
            ("break_every", "Break every", _Number(0, MAX_TRIALS, unit=" trials", zero="Never")),
            ("catch_every", "A catch trial per", _Number(0, MAX_TRIALS, unit=" trials", zero="None")),
            ("shortest_response", "Shortest response", _seconds("None")),
            ("key_a", "Key for A", _choice(keys)),
            ("key_b", "Key for B", _choice(keys)),
        ],
        "&Instructions": [("instructions", "", QPlainTextEdit(tabChangesFocus=True))],
        "&Web": [
            ("", "", QLabel("Consent")),
            ("consent", "", QPlainTextEdit(tabChangesFocus=True)),
            ("completion_code", "Completion code", QLineEdit(placeholderText="Make one")),
            ("send_to", "Data goes to", QLineEdit(placeholderText="download, jatos or https://…")),
        ],
    }


class DesignForm(QTabWidget):
    """`controls` holds each setting's control, and `action_list` a tick box per action."""

    changed = Signal()

    def __init__(self, design: Design) -> None:
        super().__init__()
        self._initial = design
        self.setUsesScrollButtons(False)
        self._viewpoint = _choice({name: name for name in VIEWPOINTS})
        self._viewpoint.setPlaceholderText("Other")
        self._viewpoint.activated.connect(self._look_from)
        self.controls: dict[str, Any] = {}
        self.action_list = QListWidget()
        self.action_list.setWordWrap(True)
        self.action_list.itemChanged.connect(self.changed)
        ticks = button("All", lambda: self._tick(_CHECKED)), button("None", lambda: self._tick(_UNCHECKED))
        page = QWidget()
        page.setLayout(column(self.action_list, row(*ticks, STRETCH), margin=8))
        self.addTab(page, "&Actions")
        for title, rows in _pages(self._viewpoint).items():
            page = QWidget()
            form = QFormLayout(page)
            form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
            for name, text, control in rows:
                if isinstance(control, QPlainTextEdit | QLabel):
                    form.addRow(control)
                else:
                    form.addRow(text, control)
                if name:
                    self._adopt(name, control)
            self.addTab(page, title)
        self._untouched = {name: _value(control) for name, control in self.controls.items()}
        self.changed.connect(self._enable)
        self._enable()

    @property
    def on_instructions(self) -> bool:
        return self.currentWidget().isAncestorOf(self.controls["instructions"])

    @property
    def ticked(self) -> list[str]:
        items = map(self.action_list.item, range(self.action_list.count()))
        return [item.data(Qt.ItemDataRole.UserRole) for item in items if item.checkState() == _CHECKED]

    def offer(self, actions: dict[str, str]) -> None:
        """List the dataset's actions, each with its text; and any of the design's that it lacks."""
        wanted = {action.casefold(): action for action in self._initial.actions}
        known = {action.casefold() for action in actions}
        lacking = {name: f"{name} (not in the dataset)" for key, name in wanted.items() if key not in known}
        for action, text in (actions | lacking).items():
            item = QListWidgetItem(text)
            item.setData(Qt.ItemDataRole.UserRole, action)
            item.setCheckState(_UNCHECKED)
            if not wanted or action.casefold() in wanted:
                item.setCheckState(_CHECKED)
            item.setData(_TITLE, text)
            self.action_list.addItem(item)

    def show_instances(self, pool: Pool) -> None:
        """Beside each of the pool's actions, how many instances are used, and how many it loses to what."""
        with QSignalBlocker(self.action_list):
            for item in map(self.action_list.item, range(self.action_list.count())):
                text = item.data(_TITLE)
                action = item.data(Qt.ItemDataRole.UserRole)
                if action in pool.losses:
                    text += f": {pool.used[action]} used"
                if pool.losses.get(action):
                    text += f"; loses {list_reasons(pool.losses[action])}"
                item.setText(text)

    def values(self) -> dict[str, Any]:
        """The settings as they stand, which may not make a usable design."""
        values = {name: _value(control) for name, control in self.controls.items()}
        # A control may round what a file holds; one that is left alone must not change the design.
        for name, untouched in self._untouched.items():
            if values[name] == untouched:
                values[name] = getattr(self._initial, name)
        return values | {"actions": self._actions()}

    def _actions(self) -> tuple[str, ...]:
        ticked = self.ticked
        first = self._initial.actions
        if not self.action_list.count() or set(map(str.casefold, ticked)) == set(map(str.casefold, first)):
            return first
        if len(ticked) == self.action_list.count():
            return ()
        return tuple(ticked)

    def _adopt(self, name: str, control: QWidget) -> None:
        self.controls[name] = control
        value = getattr(self._initial, name)
        control.setToolTip(tooltip(HELP[name]))
        if isinstance(control, _Number):
            control.setValue(value)
            control.valueChanged.connect(self.changed)
        elif isinstance(control, QCheckBox):
            control.setChecked(value)
            control.toggled.connect(self.changed)
        elif isinstance(control, QComboBox):
            control.setCurrentIndex(control.findData(value))
            control.currentIndexChanged.connect(self.changed)
        elif isinstance(control, QLineEdit):
            control.setText(value)
            control.textChanged.connect(self.changed)
        elif isinstance(control, QPlainTextEdit):
            if isinstance(control, _Conditions):
                value = "\n".join(value)
            control.setPlainText(value)
            control.textChanged.connect(self.changed)

    def _tick(self, state: Qt.CheckState) -> None:
        for k in range(self.action_list.count()):
            self.action_list.item(k).setCheckState(state)

    def _look_from(self) -> None:
        azimuth, elevation = VIEWPOINTS[self._viewpoint.currentData()]
        self.controls["azimuth"].setValue(azimuth)
        self.controls["elevation"].setValue(elevation)

    def _enable(self) -> None:
        now = self.values()
        # Conditions can ask for either kind of figure, whatever the design's own.
        has_conditions = bool(now["conditions"])
        is_drawn = has_conditions or now["figure"] != "video"
        enabled = {
            "azimuth": is_drawn,
            "elevation": is_drawn,
            "centred": is_drawn,
            "camera": has_conditions or now["figure"] == "video",
            "order": has_conditions,
            "trials": not now["trials_per_pair"],
            "duration_ratio": now["match_durations"],
            "blank": now["loop"],
            "random_start": now["loop"],
        }
        for name, is_enabled in enabled.items():
            self.controls[name].setEnabled(is_enabled)
        self._viewpoint.setEnabled(is_drawn)
        names = {angles: name for name, angles in VIEWPOINTS.items()}
        self._viewpoint.setCurrentIndex(
            self._viewpoint.findData(names.get((now["azimuth"], now["elevation"])))
        )


def _value(control: Any) -> Any:
    if isinstance(control, _Number):
        if control.whole:
            return round(control.value())
        return control.value()
    if isinstance(control, QCheckBox):
        return control.isChecked()
    if isinstance(control, QComboBox):
        return control.currentData()
    if isinstance(control, _Conditions):
        return control.lines()
    if isinstance(control, QLineEdit):
        return control.text()
    return control.toPlainText()
