"""Check a display's timing from the menu."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QCheckBox, QMessageBox, QSpinBox, QWidget

from mocaviewer.experiment.design import read_design
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.widgets import menu_text
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.experiment import fields
from mocaviewer.gui.features.experiment.screens import Triplet, pixels_of
from mocaviewer.gui.features.experiment.viewing import Viewing, sample_triplet


def check_timing(workspace: Workspace) -> None:
    display = fields.ScreenChoice()
    length = QSpinBox(suffix=" s", minimum=1, maximum=3600, value=20)
    asked: dict[str, QWidget] = {"Display": display, "Length": length}
    own_stimuli = QCheckBox()
    path = fields.last_design()
    if path:
        own_stimuli.setText(menu_text(f"Use the stimuli of {path.name}"))
        asked[""] = own_stimuli
    about = "Shows three moving figures full screen and counts the frames that come late. Esc stops it."
    if not dialogs.form(workspace.window, "Check a Display's Timing", asked, about):
        return

    design = None
    if path and own_stimuli.isChecked():
        design = read_design(path)
    screen = display.chosen()
    size = pixels_of(screen)
    seconds = length.value()
    workspace.jobs.run(
        "Loading the stimuli",
        lambda progress: sample_triplet(design, size, progress),
        lambda triplet: _present(workspace, triplet, screen, seconds),
    )


def _present(workspace: Workspace, triplet: Triplet, screen: QScreen, seconds: float) -> None:
    workspace.playback.pause()
    viewing = Viewing(triplet, screen, workspace.window, seconds=seconds)

    def ended() -> None:
        workspace.window.activateWindow()
        if viewing.check:
            box = QMessageBox(QMessageBox.Icon.NoIcon, "Timing", str(viewing.check), parent=workspace.window)
            box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            box.open()
        viewing.deleteLater()

    viewing.ended.connect(ended)
