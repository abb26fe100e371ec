"""Export the stimuli or a site, and check a display's timing."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QMessageBox, QSpinBox, QWidget

from mocaviewer.experiment.design import format_note, read_design
from mocaviewer.experiment.web.site import MAX_PLANS, PLANS, export_site
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.widgets import menu_text
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.experiment import fields
from mocaviewer.gui.features.experiment.screens import Triplet
from mocaviewer.gui.features.experiment.viewing import Viewing, sample_triplet
from mocaviewer.wording import counted


def export(workspace: Workspace) -> None:
    from mocaviewer.gui.features.experiment.movies import export_stimuli

    if (path := fields.choose_design(workspace.window, "Choose the Design to Export")) is None:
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
    if dialogs.form(workspace.window, "Export the Stimuli", asked, _with_note(explanation, path)):
        participants, whole = ids.text().replace(",", " ").split(), kind.currentIndex() == 1
        target = path.parent / Path(folder.text()).expanduser()
        workspace.jobs.run(
            "Exporting the stimuli",
            lambda progress: export_stimuli(
                design, participants, target, whole_trials=whole, progress=progress
            ),
            lambda count: workspace.notices.post(
                "experiment", f"Wrote {counted(count, 'movie')} to {target}"
            ),
        )


def export_web(workspace: Workspace) -> None:
    path = fields.choose_design(workspace.window, "Choose the Design to Export")
    if path is None:
        return
    design = read_design(path)
    plans = QSpinBox(minimum=1, maximum=MAX_PLANS, value=PLANS)
    plans.setToolTip("About as many as participants. If more come, some share a plan.")
    folder = QLineEdit(str(path.with_name(f"{path.stem}-web")))
    folder.setMinimumWidth(360)
    asked: dict[str, QWidget] = {"Plans": plans, "New folder": folder}
    explanation = "Writes a site that runs the design in a browser, from a file, any web host or JATOS."
    if not dialogs.form(workspace.window, "Export for the Web", asked, _with_note(explanation, path)):
        return
    count = plans.value()
    target = path.parent / Path(folder.text()).expanduser()
    workspace.jobs.run(
        "Exporting the site",
        lambda progress: export_site(design, target, plans=count, progress=progress),
        lambda site: workspace.notices.post("experiment", str(site)),
    )


def _with_note(explanation: str, design: Path) -> str:
    note = format_note(design)
    if note:
        return f"{explanation}\n\n{note}."
    return explanation


def check_timing(workspace: Workspace) -> None:
    display, length, path = fields.ScreenChoice(), QSpinBox(suffix=" s"), fields.last_design()
    length.setRange(1, 3600)
    length.setValue(20)
    own = QCheckBox(menu_text(f"Use the stimuli of {path.name}" if path else ""))
    asked: dict[str, QWidget] = {"Display": display, "Length": length, **({"": own} if path else {})}
    explanation = "Shows three moving figures full screen and counts the frames that come late. Esc stops it."
    if not dialogs.form(workspace.window, "Check a Display's Timing", asked, explanation):
        return
    screen, seconds = display.chosen(), length.value()
    design, size = (
        read_design(path) if path and own.isChecked() else None,
        screen.size() * screen.devicePixelRatio(),
    )

    def present(triplet: Triplet) -> None:
        workspace.playback.pause()
        viewing = Viewing(triplet, screen, workspace.window, seconds=seconds)

        def ended() -> None:
            workspace.window.activateWindow()
            if check := viewing.check:
                box = QMessageBox(QMessageBox.Icon.NoIcon, "Timing", str(check), parent=workspace.window)
                box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
                box.open()
            viewing.deleteLater()

        viewing.ended.connect(ended)

    workspace.jobs.run(
        "Loading the stimuli", lambda progress: sample_triplet(design, size, progress), present
    )
