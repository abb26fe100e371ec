"""Ask for the rate, unit and up axis that a file lacks or misstates."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QWidget

from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.io.units import MILLIMETRES, UP_AXES, NeedsSettings


def ask_for_missing(
    workspace: Workspace, error: NeedsSettings, retry: Callable[..., None], given: Mapping[str, Any]
) -> None:
    what = " or ".join(error.missing).replace("units", "unit of length")
    text = f"{error.path.name} does not state its {what}."

    def ask() -> None:
        choices = ask_for_reading(workspace, f"{text} Your answer is remembered.", given, error.missing)
        if choices is not None:
            retry(**choices)

    workspace.notices.post("error", text, {"Enter It…": ask})


def ask_for_reading(
    workspace: Workspace, text: str, given: Mapping[str, Any], missing: tuple[str, ...]
) -> dict[str, Any] | None:
    """Nothing is filled in for the person, so that nothing is guessed."""

    def unset(name: str) -> str:
        if name in missing:
            return "required"
        return "as in the file"

    def choice(name: str, options: Iterable[str]) -> QComboBox:
        field = QComboBox()
        field.addItem(unset(name), None)
        for option in options:
            field.addItem(option, option)
        field.setCurrentIndex(max(0, field.findData(given.get(name))))
        return field

    rate = QDoubleSpinBox(decimals=3, maximum=100_000, suffix=" Hz")
    rate.setSpecialValueText(unset("rate"))
    rate.setValue(given.get("rate") or 0)
    units = choice("units", MILLIMETRES)
    up = choice("up", UP_AXES)
    fields: dict[str, QWidget] = {"Samples per second": rate, "Unit of length": units, "Up axis": up}
    if not dialogs.form(workspace.window, "Rate, Unit and Up Axis", fields, text):
        return None
    return {"rate": rate.value() or None, "units": units.currentData(), "up": up.currentData()}
