"""Ask for the rate, unit and up axis that a file lacks or misstates."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QWidget

from mocaviewer.errors import InputError
from mocaviewer.gui import dialogs
from mocaviewer.gui.files.opening import reopen
from mocaviewer.io.units import MILLIMETRES, NeedsSettings

if TYPE_CHECKING:
    from mocaviewer.gui.window import Window


def ask_for_missing(
    window: "Window", error: NeedsSettings, retry: Callable[..., None], given: Mapping[str, Any]
) -> None:
    what = " or ".join("unit of length" if name == "units" else name for name in error.missing)
    text = f"{error.path.name} does not state its {what}."

    def ask() -> None:
        if (choices := _ask(window, f"{text} Your answer is remembered.", given, error.missing)) is not None:
            retry(**choices)

    window.banners.post("error", text, {"Enter It…": ask})


def change(window: "Window") -> None:
    document = window.session.document
    if document.modified:
        raise InputError("Save or revert your edits first: the recording will be read again.")
    setup = document.recording.setup
    given = {"rate": setup.rate, "units": setup.units, "up": setup.up}
    text = (
        f"{document.path.name} is now read at {document.recording.rate:g} Hz. Cuts keep their sample numbers."
    )
    if (choices := _ask(window, text, given, ())) is not None:
        document.remember_reading(**choices)
        reopen(window)


def _ask(
    window: "Window", text: str, given: Mapping[str, Any], missing: tuple[str, ...]
) -> dict[str, Any] | None:
    """Nothing is filled in for the person, so that nothing is guessed."""

    def unset(name: str) -> str:
        return "required" if name in missing else "as in the file"

    rate = QDoubleSpinBox(decimals=3, maximum=100_000, suffix=" Hz")
    rate.setSpecialValueText(unset("rate"))
    rate.setValue(given.get("rate") or 0)
    units, up = QComboBox(), QComboBox()
    for field, name, options in ((units, "units", list(MILLIMETRES)), (up, "up", ["x", "y", "z"])):
        field.addItem(unset(name), None)
        for option in options:
            field.addItem(option, option)
        field.setCurrentIndex(max(0, field.findData(given.get(name))))
    fields: dict[str, QWidget] = {"Samples per second": rate, "Unit of length": units, "Up axis": up}
    if not dialogs.form(window, "Rate, Unit and Up Axis", fields, text):
        return None
    return {"rate": rate.value() or None, "units": units.currentData(), "up": up.currentData()}
