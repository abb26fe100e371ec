"""Export a design's stimuli as movies, or the whole of it as a site."""

from pathlib import Path

from PySide6.QtWidgets import QComboBox, QLineEdit, QSpinBox, QWidget

from mocaviewer.experiment.design import format_note, read_design
from mocaviewer.experiment.web.site import MAX_PLANS, PLANS, export_site
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.experiment import fields
from mocaviewer.gui.features.experiment.movies import export_stimuli
from mocaviewer.wording import counted


def export_movies(workspace: Workspace) -> None:
    path = fields.choose_design(workspace.window, "Choose the Design to Export")
    if path is None:
        return
    design = read_design(path)
    ids = QLineEdit("01")
    ids.setPlaceholderText("01, 02, 03")
    kind = QComboBox()
    kind.addItems(["One per instance", "One per trial, with all three stimuli"])
    about = "Writes MP4 movies and, for each participant, a table of conditions for PsychoPy or jsPsych."
    folder = _ask(
        workspace, "Export the Stimuli", about, {"Participants": ids, "Movies": kind}, path, "stimuli"
    )
    if folder is None:
        return
    participants = ids.text().replace(",", " ").split()
    whole = kind.currentIndex() == 1
    workspace.jobs.run(
        "Exporting the stimuli",
        lambda progress: export_stimuli(design, participants, folder, whole_trials=whole, progress=progress),
        lambda count: workspace.notices.post("experiment", f"Wrote {counted(count, 'movie')} to {folder}"),
    )


def export_web(workspace: Workspace) -> None:
    path = fields.choose_design(workspace.window, "Choose the Design to Export")
    if path is None:
        return
    design = read_design(path)
    plans = QSpinBox(minimum=1, maximum=MAX_PLANS, value=PLANS)
    about = (
        "Writes a site that runs the design in a browser, from a file, any web host or JATOS.\n\n"
        "A plan is one participant's trials, in their order. If more people come, some share a plan."
    )
    folder = _ask(workspace, "Export for the Web", about, {"Plans": plans}, path, "web")
    if folder is None:
        return
    count = plans.value()
    workspace.jobs.run(
        "Exporting the site",
        lambda progress: export_site(design, folder, plans=count, progress=progress),
        lambda site: workspace.notices.post("experiment", str(site)),
    )


def _ask(
    workspace: Workspace, title: str, about: str, asked: dict[str, QWidget], design: Path, ending: str
) -> Path | None:
    """Show these fields and one for a new folder beside the design. Returns it, or None if cancelled."""
    folder = QLineEdit(str(design.with_name(f"{design.stem}-{ending}")))
    folder.setMinimumWidth(360)
    note = format_note(design)
    if note:
        about += f"\n\n{note}."
    if not dialogs.form(workspace.window, title, {**asked, "New folder": folder}, about):
        return None
    return design.parent / Path(folder.text()).expanduser()
