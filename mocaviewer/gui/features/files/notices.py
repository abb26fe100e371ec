"""What a person has to know or decide about a recording's files."""

from collections.abc import Callable
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from mocaviewer.editing.placing import resume
from mocaviewer.gui.core import saving
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.files import versions
from mocaviewer.io.index_array import InvalidIndex
from mocaviewer.io.loading import Opened
from mocaviewer.io.store import orphans, sidecar
from mocaviewer.io.store.autosave import left_behind
from mocaviewer.io.store.sidecar import UnreadableWork
from mocaviewer.io.store.versions import Version, offered_version
from mocaviewer.model import FILE_EVENTS, CutTier, EventTier
from mocaviewer.model.tiers import contents
from mocaviewer.progress import Progress
from mocaviewer.wording import counted


def post_findings(workspace: Workspace) -> None:
    document = workspace.session.current
    if document is None:
        return
    opened = document.opened
    # These get notices of their own, with answers.
    answerable = [opened.change, opened.other_take, opened.other_index]
    if opened.offer:
        answerable.append(opened.offer.invitation)
    notes = [note for note in document.recording.notes if note not in answerable]
    if notes:
        workspace.notices.post("notes", " ".join(notes))
    _post_changed_data(workspace, opened)
    if opened.unreadable:
        _post_unreadable(workspace, opened.unreadable)
    if opened.invalid_index and not document.modified:
        _post_invalid_index(workspace, opened.invalid_index)
    if opened.last_saved_index and not document.modified:
        _post_two_indexes(workspace, opened.last_saved_index)
    _post_left_behind(workspace)


def _post_changed_data(workspace: Workspace, opened: Opened) -> None:
    name = workspace.session.document.path.name
    if opened.other_take:
        text = f"{name} holds another take than was annotated, so that work is kept but not applied."
        workspace.notices.post(
            "changed data", text, {"Versions…": lambda: versions.show(workspace)}, warning=True
        )
    elif opened.index_has_moved:
        text = f"{name}: {opened.change} Saving puts the cuts into the file where they now belong."
        workspace.notices.post("changed data", text, {"Save": lambda: saving.save(workspace)}, warning=True)
    elif opened.change:
        workspace.notices.post("changed data", f"{name}: {opened.change}", _about_events(workspace))

    if opened.offer:
        _post_offer(workspace, opened.offer)
    elif opened.lacks_work:
        _look_for_work(workspace)


def _about_events(workspace: Workspace) -> dict[str, Callable[[], None]]:
    """Where edited events hide those of a file that has changed, the way back to the file's."""
    session = workspace.session
    if not session.recording.source_events or session.recording.annotation.tier(FILE_EVENTS) is None:
        return {}

    def use_the_files() -> None:
        rec = session.recording
        session.edit("Use the File's Events", rec.with_tier(EventTier(FILE_EVENTS, items=rec.source_events)))

    return {"Use the File's Events": use_the_files}


def _look_for_work(workspace: Workspace) -> None:
    """Opening looks only beside the recording, but it may have come from anywhere in the dataset."""
    document = workspace.session.document
    root = workspace.session.root
    rec = document.recording

    def look(progress: Progress) -> Version | None:
        folders = orphans.folders_near(document.path)
        if root and root.is_dir():
            folders += _folders_in_dataset(root, id(workspace.session.entries))
        return offered_version(rec, dict.fromkeys(folders), renumbered=bool(document.opened.other_take))

    def offer(version: Version | None) -> None:
        if version and workspace.session.current is document:
            _post_offer(workspace, version)

    workspace.jobs.run("", look, offer, key="orphans")


@lru_cache(maxsize=1)
def _folders_in_dataset(root: Path, listing: int) -> list[Path]:
    """Found once for each `listing` of the dataset."""
    return orphans.folders_under(root)


def _post_offer(workspace: Workspace, version: Version) -> None:
    answers = {"Bring It Back": lambda: versions.go_back(workspace, version)}
    workspace.notices.post("offer", version.offer, answers, warning=True)


def _post_left_behind(workspace: Workspace) -> None:
    document = workspace.session.document
    newest_first = left_behind(document.recording)
    if not newest_first:
        return
    edits = newest_first[0]
    if edits.work == document.recording.work and not document.modified:
        edits.discard()
        return

    def restore() -> None:
        document.restore(edits)
        workspace.session.announce_edit()
        workspace.perform(resume(workspace.editor))

    annotation, _ = edits.work
    unsaved = contents(annotation)
    saved = contents(document.opened.recording.annotation)
    text = f"Edits from {_when(edits.time)} were never saved"
    if unsaved != saved:
        text += f" ({unsaved}; the file has {saved})"
    text += "."
    answers = {"Restore Them": restore, "Discard Them": edits.discard}
    if edits.is_older_than_saved:
        text += (
            f" The file is newer: it was saved on {_when(edits.saved_time)}. "
            "Whichever you leave is kept under File > Versions."
        )
    workspace.notices.post("autosave", text, answers, warning=True)


def _when(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds):%d %b %Y at %H:%M}"


def _post_invalid_index(workspace: Workspace, error: InvalidIndex) -> None:
    text = (
        f"The index in {error.path.name} cannot be used: {'; '.join(error.faults)}. Repairing rounds, sorts "
        f"and drops repeats, which leaves {counted(len(error.repair.cuts), 'cut')}. "
        "The file changes only when you save."
    )
    answers = {"Repair": lambda: workspace.session.edit_cuts("Repair the Index", error.repair)}
    workspace.notices.post("index", text, answers, warning=True)


def _post_two_indexes(workspace: Workspace, last_saved: CutTier) -> None:
    session = workspace.session

    def settle(tier: CutTier | None) -> None:
        workspace.plots.set_marks("saved here", None)
        if tier is not None:
            session.edit_cuts("Use the Cuts Saved Here", tier)
        elif not session.document.modified:
            saving.write(workspace, session.document)

    text = (
        f"Another program changed the index or labels of {session.document.path.name}. It now has "
        f"{counted(len(session.tier.cuts), 'cut')}; the {len(last_saved.cuts)} last saved here "
        "are the triangles on the plots."
    )
    workspace.plots.set_marks("saved here", last_saved.cuts)
    answers = {"Keep the File's": lambda: settle(None), "Use Those Saved Here": lambda: settle(last_saved)}
    workspace.notices.post("index", text, answers, warning=True)


def _post_unreadable(workspace: Workspace, error: UnreadableWork) -> None:
    def set_aside() -> None:
        workspace.say(f"Renamed to {sidecar.set_aside(error.path).name}")

    text = (
        f"{error.path.name} {error.cause}. It will not be overwritten, so Save is off until it is set aside."
    )
    workspace.notices.post("unreadable", text, {"Set It Aside": set_aside}, warning=True)


def post_if_stale(workspace: Workspace) -> None:
    document = workspace.session.current
    if document and not workspace.jobs.busy and document.path.exists() and document.is_stale():
        text = f"{document.path.name} or its annotation was changed by another program or window."
        workspace.notices.post("stale", text, {"Read It Again": workspace.commands["revert"].trigger})


def post_autosave_failure(workspace: Workspace, error: Exception) -> None:
    if "autosave failure" not in workspace.notices.shown:
        text = f"Your edits cannot be autosaved ({error}). They are still in this window."
        workspace.notices.post(
            "autosave failure", text, {"Save As…": workspace.commands["save_as"].trigger}, warning=True
        )
