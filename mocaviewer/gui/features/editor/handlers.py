"""What the editor's commands do: each asks what it must, and leaves the rest to `mocaviewer.editing`."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from mocaviewer.editing import labelling, placing, selecting, tier_managing, undoing
from mocaviewer.editing.editor import INDEX, Editor, Outcome
from mocaviewer.editing.tier_edits import free_name
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.cleaning import when_cleaned
from mocaviewer.gui.core.command import Handler
from mocaviewer.gui.core.replacing import replace_cuts
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.editor.lanes import Lanes
from mocaviewer.gui.features.editor.table import ItemTable
from mocaviewer.io.tiers.placing import DEFAULT_TIER
from mocaviewer.model import CutTier, EventTier, IntervalTier, Recording
from mocaviewer.model.annotation import Tier
from mocaviewer.model.tiers import as_cuts

_TIER_KINDS: dict[str, type[Tier]] = {
    "Intervals, which may overlap": IntervalTier,
    "Events, which are instants": EventTier,
    "Cuts, each ending one instance and starting the next": CutTier,
}


def editing(act: Callable[[Editor], Outcome]) -> Handler:
    """The handler for a function that needs only the editor."""
    return lambda workspace: workspace.perform(act(workspace.editor))


def at_playhead(act: Callable[[Editor, int], Outcome]) -> Handler:
    """The handler for a function that needs the editor and the playhead's sample."""
    return lambda workspace: workspace.perform(act(workspace.editor, workspace.playback.sample))


def undo(workspace: Workspace) -> None:
    _travel(workspace, undoing.undo, workspace.session.document.history.after_undo)


def redo(workspace: Workspace) -> None:
    _travel(workspace, undoing.redo, workspace.session.document.history.after_redo)


def _travel(workspace: Workspace, move: Callable[[Editor], Outcome], target: Recording) -> None:
    origin = workspace.session.recording

    def go() -> None:
        # After an edit in the meantime, the step would be another one.
        if workspace.session.recording is not origin:
            return
        outcome = move(workspace.editor)
        # Taking back a slip while coding must not interrupt the playing.
        if workspace.playback.playing:
            outcome = outcome._replace(go_to=None)
        workspace.perform(outcome)

    if target.setup.cleanup == origin.setup.cleanup:
        go()
    else:
        when_cleaned(workspace, target.setup.cleanup, go)


def add_cut(workspace: Workspace) -> None:
    workspace.perform(placing.add_cut(workspace.editor, workspace.playback.sample))
    workspace.reviewer.follow_first_examples()


def escape(workspace: Workspace) -> None:
    workspace.escaped.emit()
    workspace.perform(placing.escape(workspace.editor))


def step(workspace: Workspace, direction: int) -> None:
    search = workspace.part(Lanes).search
    workspace.perform(selecting.step(workspace.editor, workspace.playback.sample, direction, search))


def step_beside_the_index(workspace: Workspace, direction: int) -> None:
    search = workspace.part(Lanes).search
    playhead = workspace.playback.sample
    workspace.perform(selecting.step_beside_the_index(workspace.editor, playhead, direction, search))


def type_label(workspace: Workspace) -> None:
    editor = workspace.editor
    playhead = workspace.playback.sample
    selected = editor.selected
    target = labelling.target(editor, playhead)
    label = dialogs.text_choice(list(workspace.session.vocabulary), target.label)
    subject = dialogs.text_choice(labelling.known_subjects(editor), target.subject or "")
    fields: dict[str, QWidget] = {"Label": label}
    if target.subject is not None:
        fields["Subject"] = subject
    about = workspace.session.label_rules or "Each label gets a key, which the bar under the plots shows."
    if not dialogs.form(workspace.window, f"Label {target.words}", fields, about):
        return
    if workspace.session.editing is not editor:
        return
    # Proposals may have been updated, and the selection moved, while the question was open.
    editor.select(selected)
    new_subject = None
    if target.subject is not None and (len(selected) < 2 or subject.currentText() != target.subject):
        new_subject = subject.currentText().strip()
    text = label.currentText().strip()
    workspace.perform(labelling.set_label(editor, playhead, text, new_subject))
    workspace.session.labelled.emit(text)


def choose_subject(workspace: Workspace) -> None:
    editor = workspace.editor
    field = dialogs.text_choice(labelling.known_subjects(editor), editor.subject)
    about = "New intervals and events get this subject. Each subject's behaviours start and stop apart."
    if dialogs.form(workspace.window, "Subject", {"Subject": field}, about):
        editor.subject = field.currentText().strip()
        workspace.perform(Outcome())


def show_table(workspace: Workspace) -> None:
    """From an index that has no labels to search, it goes to the next tier."""
    editor = workspace.editor
    if editor.active == INDEX and not editor.cuts.labels and len(editor.tiers) > 1:
        workspace.perform(selecting.next_tier(editor))
    dock = workspace.panels.docks["Instances"]
    dock.show()
    dock.raise_()
    workspace.part(ItemTable).begin_search()


def new_tier(workspace: Workspace) -> None:
    name = QLineEdit(free_name(workspace.session.recording.annotation, DEFAULT_TIER))
    name.selectAll()
    kind = QComboBox()
    kind.addItems(list(_TIER_KINDS))
    if dialogs.form(workspace.window, "New Tier", {"Name": name, "Holds": kind}):
        workspace.perform(
            tier_managing.add_tier(workspace.editor, _TIER_KINDS[kind.currentText()], name.text())
        )


def rename_tier(workspace: Workspace) -> None:
    name = QLineEdit(tier_managing.renamable_tier(workspace.editor).name)
    name.selectAll()
    if dialogs.form(workspace.window, "Rename the Tier", {"Name": name}):
        workspace.perform(tier_managing.rename_tier(workspace.editor, name.text()))


def use_as_cuts(workspace: Workspace) -> None:
    cuts = as_cuts(workspace.editor.tier)
    workspace.editor.activate(INDEX)
    replace_cuts(workspace, "Use a Tier as the Cuts", cuts)
