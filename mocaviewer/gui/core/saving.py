"""Save from the window, and offer a way out when that fails."""

from mocaviewer.editing.document import Document
from mocaviewer.errors import FileError
from mocaviewer.gui.core import dialogs, opening
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.io.store import copies, layout, saving
from mocaviewer.io.store.conflicts import Conflict
from mocaviewer.io.store.sources import is_written_by_saving
from mocaviewer.model import INDEX_TIER
from mocaviewer.model.tiers import contents, filled_tiers
from mocaviewer.wording import counted


def save(workspace: Workspace) -> None:
    workspace.catch_up()
    document = workspace.session.document
    if document.modified or document.opened.index_has_moved:
        write(workspace, document)
    elif workspace.reviewer.open:
        workspace.say(
            "Nothing to save: proposals become cuts only when you accept them (Enter, or A for all)."
        )
    else:
        workspace.say("Nothing has changed since the last save.")


def save_all(workspace: Workspace) -> bool:
    workspace.catch_up()
    return all(write(workspace, document) for document in workspace.session.unsaved)


def write(workspace: Workspace, document: Document, *, overwrite: bool = False) -> bool:
    """Save in place, and say whether that worked."""
    name = document.path.name
    try:
        workspace.jobs.wait(f"Saving {name}", lambda _: document.save(overwrite=overwrite))
    except Conflict:
        workspace.session.show(document)
        detail = "If you replace that version, it is kept under File > Versions."
        answers = ["Save Mine Elsewhere…", "Replace It"]
        answer = dialogs.ask(
            workspace.window, f"{name} was changed by another program or window.", detail, answers
        )
        if answer is None:
            return False
        if answer == answers[0]:
            return save_as(workspace)
        return write(workspace, document, overwrite=True)
    except FileError as error:
        workspace.session.show(document)
        kept = "Your edits are kept." if document.edits_are_safe() else "Your edits are still in this window."
        workspace.notices.post(
            "save", f"Not saved. {error}. {kept}", {"Save As…": lambda: save_as(workspace)}, warning=True
        )
        return False
    for key in ("save", "stale", "index", "error", "changed data"):
        workspace.notices.dismiss(key)
    where = f"{layout.FOLDER}/{layout.work_path(document.path, document.annotator).name}"
    if is_written_by_saving(document.path, document.annotator):
        # The source holds the index alone.
        has_other_tiers = any(tier.name != INDEX_TIER for tier in filled_tiers(document.recording.annotation))
        where = f"{name} and {where}" if has_other_tiers else name
    left = (
        f" {counted(len(workspace.reviewer.open), 'proposal')} not accepted yet."
        if workspace.reviewer.open
        else ""
    )
    workspace.say(f"Saved {contents(document.recording.annotation)} to {where}.{left}")
    workspace.session.saved.emit(document.path)
    return True


def save_as(workspace: Workspace) -> bool:
    """Write the recording with all its work somewhere else, and go on there."""
    workspace.catch_up()
    document = workspace.session.document
    rec, suffix = document.recording, document.path.suffix.lower()
    kinds = []
    if suffix != ".mat" and document.path.exists():
        kinds.append(f"A copy with its annotation (*{suffix})")
    if rec.marker_names:
        kinds.append("MATLAB (*.mat)")
    if not kinds:
        raise FileError(document.path, "is no longer there; File > Export > Cuts still works")
    target = dialogs.choose_output(workspace.window, "Save As", document.path.stem, ";;".join(kinds))
    if target is None:
        return False
    if saving.is_source(rec, target):
        return write(workspace, document)
    workspace.jobs.wait(f"Saving {target.name}", lambda _: copies.save_as(rec, target, document.annotator))
    copy = workspace.jobs.wait(
        f"Reading {target.name}", lambda _: Document(target, annotator=document.annotator)
    )
    sample = workspace.playback.sample
    if replaced := workspace.session.documents.get((copy.path, copy.annotator)):
        workspace.session.close(replaced)
    workspace.session.show(copy)
    workspace.session.close(document, discard=True)
    workspace.session.saved.emit(copy.path)
    workspace.playback.seek(sample)
    workspace.say(f"Saved as {target}. Further saves go there.")
    return True


def revert(workspace: Workspace) -> None:
    document = workspace.session.document
    question = f"Read {document.path.name} again?"
    if not document.modified or dialogs.ask(
        workspace.window, question, "Your unsaved edits to it will be lost.", ["Revert"]
    ):
        opening.reopen(workspace)


def settle_unsaved(workspace: Workspace) -> bool:
    """Before closing, ask what becomes of unsaved edits. Returns whether closing may go on."""
    unsaved = workspace.session.unsaved
    if not unsaved:
        return True
    names = ", ".join(document.path.name for document in unsaved)
    can_keep = workspace.session.edits_are_safe()
    answers = ["Save", "Decide Next Time", "Discard"] if can_keep else ["Save", "Discard"]
    answer = dialogs.ask(workspace.window, f"Save your edits to {names}?", "", answers)
    if answer == "Discard":
        for document in unsaved:
            workspace.session.close(document, discard=True)
    try:
        return save_all(workspace) if answer == "Save" else answer is not None
    except FileError as error:
        workspace.report(error)
        return False
