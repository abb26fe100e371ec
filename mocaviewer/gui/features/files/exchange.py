"""Import cuts."""

from collections import Counter

from PySide6.QtWidgets import QCheckBox, QWidget

from mocaviewer.errors import InputError
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.replacing import replace_cuts
from mocaviewer.gui.core.widgets import column, menu_text
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.io import cut_files

_MOST_KINDS = 24


def import_cuts(workspace: Workspace) -> None:
    rec = workspace.session.recording
    kinds = "Cuts (*.csv *.tsv *.txt *.npy *.json *.mat *.c3d)"
    file = dialogs.choose_file(workspace.window, "Import Cuts", kinds)
    if file is None:
        return
    notes: list[str] = []
    tier = workspace.jobs.wait(f"Reading {file.name}", lambda _: cut_files.read_cuts(file, rec, notes.append))
    replace_cuts(workspace, "Import Cuts", tier)
    if notes:
        workspace.notices.post("imported cuts", " ".join(notes))


def cuts_from_events(workspace: Workspace) -> None:
    events = workspace.session.recording.events
    if not events:
        raise InputError("This recording has no events.")
    counts = Counter((event.subject, event.label) for event in events)
    boxes: dict[tuple[str, str], QCheckBox] = {}
    for (subject, label), count in counts.most_common(_MOST_KINDS):
        name = f"{subject} {label}".strip()
        box = QCheckBox(menu_text(f"{name} ({count})"))
        box.setChecked(not boxes)
        boxes[subject, label] = box
    field = QWidget()
    field.setLayout(column(*boxes.values()))
    field.setFocusProxy(next(iter(boxes.values())))
    about = "Put a cut at each event of these kinds:"
    if len(counts) > _MOST_KINDS:
        about = f"These are the {_MOST_KINDS} commonest of {len(counts)} kinds. {about}"
    if not dialogs.form(workspace.window, "Cuts from the Events", {"": field}, about):
        return
    ticked = {kind for kind, box in boxes.items() if box.isChecked()}
    chosen = [event for event in events if (event.subject, event.label) in ticked]
    replace_cuts(workspace, "Cuts from the Events", cut_files.cuts_from_events(chosen))
