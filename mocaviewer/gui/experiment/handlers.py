"""Export the stimuli, and check a display's timing."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QMessageBox, QSpinBox, QWidget

from mocaviewer.experiment.design import read_design
from mocaviewer.gui import dialogs
from mocaviewer.gui.experiment import fields
from mocaviewer.gui.experiment.screens import Triplet
from mocaviewer.gui.experiment.viewing import Viewing, sample_triplet
from mocaviewer.gui.widgets import counted, menu_text
from mocaviewer.gui.window import Window


def export(window: Window) -> None:
    from mocaviewer.gui.experiment.movies import export_stimuli

    if (path := fields.choose_design(window, "Choose the Design to Export")) is None:
        return
    design, ids, kind = read_design(path), QLineEdit("01"), QComboBox()
    ids.setPlaceholderText("01, 02, 03")
    kind.addItems(["One per instance", "One per trial, with all three stimuli"])
    folder = QLineEdit(str(path.with_name(f"{path.stem}-stimuli")))
    folder.setMinimumWidth(360)
    asked: dict[str, QWidget] = {"Participants": ids, "Movies": kind, "New folder": folder}
    explanation = (
        "Writes MP4 movies and, for each participant, a table of conditions for PsychoPy or jsPsych."
    )
    if dialogs.form(window, "Export the Stimuli", asked, explanation):
        participants, whole = ids.text().replace(",", " ").split(), kind.currentIndex() == 1
        target = path.parent / Path(folder.text()).expanduser()
        window.jobs.run(
            "Exporting the stimuli",
            lambda progress: export_stimuli(
                design, participants, target, whole_trials=whole, progress=progress
            ),
            lambda count: window.banners.post("experiment", f"Wrote {counted(count, 'movie')} to {target}"),
        )


def check_timing(window: Window) -> None:
    display, length, path = fields.ScreenChoice(), QSpinBox(suffix=" s"), fields.last_design()
    length.setRange(1, 3600)
    length.setValue(20)
    own = QCheckBox(menu_text(f"Use the stimuli of {path.name}" if path else ""))
    asked: dict[str, QWidget] = {"Display": display, "Length": length, **({"": own} if path else {})}
    explanation = "Shows three moving figures full screen and counts the frames that come late. Esc stops it."
    if not dialogs.form(window, "Check a Display's Timing", asked, explanation):
        return
    screen, seconds = display.chosen(), length.value()
    design, size = (
        read_design(path) if path and own.isChecked() else None,
        screen.size() * screen.devicePixelRatio(),
    )

    def present(triplet: Triplet) -> None:
        window.playback.pause()
        viewing = Viewing(triplet, screen, window, seconds=seconds)

        def ended() -> None:
            window.activateWindow()
            if check := viewing.check:
                box = QMessageBox(QMessageBox.Icon.NoIcon, "Timing", str(check), parent=window)
                box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
                box.open()
            viewing.deleteLater()

        viewing.ended.connect(ended)

    window.jobs.run("Loading the stimuli", lambda progress: sample_triplet(design, size, progress), present)
