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
from mocaviewer.wording import counted, first_few, sentence

_NOTHING_TO_SAVE = "Nothing has changed since the last save."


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
        workspace.say(_NOTHING_TO_SAVE)


def save_all(workspace: Workspace) -> bool:
    """Save every recording that has unsaved edits. It stops, with False, at one that is not saved."""
    workspace.catch_up()
    unsaved = workspace.session.unsaved
    for document in unsaved:
        if not write(workspace, document):
            return False
    if not unsaved:
        workspace.say(_NOTHING_TO_SAVE)
    elif len(unsaved) > 1:
        workspace.say(f"Saved {first_few([document.path.name for document in unsaved])}.")
    return True


def write(workspace: Workspace, document: Document, *, overwrite: bool = False) -> bool:
    """Save in place, and say whether that worked."""
    try:
        workspace.jobs.wait(f"Saving {document.path.name}", lambda _: document.save(overwrite=overwrite))
    except Conflict:
        workspace.session.show(document)
        return _settle_conflict(workspace, document)
    except FileError as error:
        workspace.session.show(document)
        _offer_saving_elsewhere(workspace, document, error)
        return False
    for key in ("save", "stale", "index", "error", "changed data"):
        workspace.notices.dismiss(key)
    message = f"Saved {contents(document.recording.annotation)} to {_files_written(document)}."
    if workspace.reviewer.open and document is workspace.session.current:
        message += f" {counted(len(workspace.reviewer.open), 'proposal')} not accepted yet."
    workspace.say(message)
    workspace.session.saved.emit(document.path)
    return True


def _settle_conflict(workspace: Workspace, document: Document) -> bool:
    question = f"{document.path.name} was changed by another program or window."
    detail = "If you replace that version, it is kept under File > Versions."
    answer = dialogs.ask(workspace.window, question, detail, ["Save Mine Elsewhere…", "Replace It"])
    if answer is None:
        return False
    if answer == "Replace It":
        return write(workspace, document, overwrite=True)
    return save_as(workspace)


def _offer_saving_elsewhere(workspace: Workspace, document: Document, error: FileError) -> None:
    kept = "Your edits are still in this window."
    if document.edits_are_safe():
        kept = "Your edits are kept."
    answers = {"Save As…": lambda: save_as(workspace)}
    workspace.notices.post("save", f"Not saved. {sentence(error)} {kept}", answers, warning=True)


def _files_written(document: Document) -> str:
    work_file = f"{layout.FOLDER}/{layout.work_path(document.path, document.annotator).name}"
    if not is_written_by_saving(document.path, document.annotator):
        return work_file
    # The source holds the index alone.
    if any(tier.name != INDEX_TIER for tier in filled_tiers(document.recording.annotation)):
        return f"{document.path.name} and {work_file}"
    return document.path.name


def save_as(workspace: Workspace) -> bool:
    """Write the recording with all its work somewhere else, and go on there."""
    workspace.catch_up()
    document = workspace.session.document
    rec = document.recording
    suffix = document.path.suffix.lower()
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
    replaced = workspace.session.documents.get((copy.path, copy.annotator))
    if replaced:
        workspace.session.close(replaced)
    workspace.session.show(copy)
    workspace.session.close(document, discard=True)
    workspace.session.saved.emit(copy.path)
    workspace.playback.seek(sample)
    workspace.say(f"Saved as {target}. Further saves go there.")
    return True


def revert(workspace: Workspace) -> None:
    document = workspace.session.document
    if document.modified:
        question = f"Read {document.path.name} again?"
        if not dialogs.ask(workspace.window, question, "Your unsaved edits to it will be lost.", ["Revert"]):
            return
    opening.reopen(workspace)


def settle_unsaved(workspace: Workspace) -> bool:
    """Before closing, ask what becomes of unsaved edits. Returns whether closing may go on."""
    unsaved = workspace.session.unsaved
    if not unsaved:
        return True
    names = ", ".join(document.path.name for document in unsaved)
    answers = ["Save", "Discard"]
    if workspace.session.edits_are_safe():
        answers.insert(1, "Decide Next Time")
    answer = dialogs.ask(workspace.window, f"Save your edits to {names}?", "", answers)
    if answer == "Discard":
        for document in unsaved:
            workspace.session.close(document, discard=True)
    if answer != "Save":
        return answer is not None
    try:
        return save_all(workspace)
    except FileError as error:
        workspace.report(error)
        return False
