"""Who is annotating, whether blind, and publishing their cuts as the index."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QWidget

from mocaviewer.errors import InputError
from mocaviewer.gui.core import dialogs, saving
from mocaviewer.gui.core.opening import reopen, show_recording
from mocaviewer.gui.core.settings import settings
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.team.project import Project
from mocaviewer.io import team
from mocaviewer.model import CutTier
from mocaviewer.wording import counted

_ABOUT = (
    "With a name, Save writes only your own file, so several people can share one folder. "
    "Leave it empty to work on the shared annotation."
)
_ABOUT_BLIND_TASK = "Your work is saved under your name. The task hides everyone else's."


def choose(workspace: Workspace) -> None:
    session = workspace.session
    known = team.everyone(entry.path for entry in session.entries)
    project = workspace.part(Project)
    assigned = []
    if project.assignments:
        assigned = list(project.assignments.recordings)
    known = list(dict.fromkeys([*assigned, *known]))
    offered = session.annotator
    if len(assigned) == 1:  # A packed assignment is for one person.
        offered = assigned[0]
    name = dialogs.text_choice(known, offered)
    blind = QCheckBox("Hide the index and everyone else's work")
    blind.setChecked(bool(settings().value("blind", False, type=bool)))
    fields: dict[str, QWidget] = {"Name": name}
    if project.must_be_blind:
        about = _ABOUT_BLIND_TASK
    else:
        about = _ABOUT
        fields["Work blind"] = blind
    if dialogs.form(workspace.window, "Annotate As", fields, about):
        annotate_as(workspace, team.checked_name(name.currentText(), known), blind=blind.isChecked())
    elif project.show_withheld:
        project.show_withheld()  # It asks for the name again.


def annotate_as(workspace: Workspace, name: str, *, blind: bool) -> None:
    """Unsaved edits stay open under the name that made them, and closing the window asks about them."""
    session = workspace.session
    document = session.current
    sample = workspace.playback.sample
    workspace.catch_up()
    settings().setValue("annotator", name)
    settings().setValue("blind", blind)
    session.annotator = name
    session.show(None)
    project = workspace.part(Project)
    project.read_vocabulary()
    project.read_assignments()
    # The lead's panels may cover the list, where an annotator's work starts.
    workspace.panels.docks["Recordings"].raise_()
    own = [entry.path for entry in session.entries if entry.path in (session.assigned or ())]
    if own and not (document and document.path in own):
        show_recording(workspace, own[0])
    elif project.show_withheld:
        project.show_withheld()
    elif document:
        show_recording(workspace, document.path, then=lambda: workspace.playback.seek(sample))
        if document.modified and document.annotator != name:
            workspace.say("The unsaved edits made under the earlier name are kept; Save All saves them.")


def toggle_blind(workspace: Workspace) -> None:
    project = workspace.part(Project)
    if project.must_be_blind:
        raise InputError("The task asks for blind work.")
    settings().setValue("blind", not workspace.session.blind)
    # The vocabulary holds the labels that were met in the others' work.
    project.read_task()
    project.show_vocabulary()


def publish(workspace: Workspace, tier: CutTier | None = None, caution: str = "") -> None:
    """Make these cuts, by default the annotator's own, the index that everyone shares."""
    session, document = workspace.session, workspace.session.document
    # The index says whose it is, so that it is never taken for a second opinion.
    tier = replace(tier or session.tier, annotator=session.annotator)
    question = f"Make these {counted(len(tier.cuts), 'cut')} the index of {document.path.name}?"
    detail = f'{caution} The index that is replaced is kept: "mocaviewer versions" lists it.'.strip()
    if not dialogs.ask(workspace.window, question, detail, ["Publish"]):
        return
    if document.modified and not saving.write(workspace, document):
        return
    workspace.jobs.wait(f"Publishing {document.path.name}", lambda _: document.publish(tier))
    if document.is_stale():
        reopen(workspace)
    session.saved.emit(document.path)
    workspace.say(f"The index of {document.path.name} now has {counted(len(tier.cuts), 'cut')}.")
