"""Import tiers, and tell what could not be carried over."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QComboBox

from mocaviewer.editing.editor import TierKey
from mocaviewer.editing.tier_edits import adding_tiers
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.io.tiers.files import read_tiers, read_tiers_on_clock
from mocaviewer.io.tiers.placing import Imported, NeedsChoice
from mocaviewer.model import Camera
from mocaviewer.model.annotation import Tier
from mocaviewer.model.names import readable
from mocaviewer.model.tiers import filled_tiers, kind_of, size_of
from mocaviewer.wording import counted

_BANNER = "tiers"
# More than this many letters of notes go behind a button.
_BRIEF = 220


def import_tiers(workspace: Workspace) -> None:
    kinds = "ELAN, BORIS, CLAD or a table (*.eaf *.boris *.csv *.tsv *.txt)"
    file = dialogs.choose_file(workspace.window, "Import Tiers", kinds)
    if file:
        import_file(workspace, file)


def import_file(workspace: Workspace, file: Path, **options: Any) -> None:
    """`options` are those of `read_tiers`. What the file leaves open is asked for."""
    session = workspace.session
    document = session.document
    rec = document.recording

    def add(imported: Imported) -> None:
        if session.current is not document:
            workspace.say(f"{file.name} was not imported, since another recording was opened meanwhile.")
            return
        if imported.clock_assumed:
            ask_for_clock()
            return
        before = session.recording.annotation
        annotation, notes = adding_tiers(before, imported.tiers, session.annotator)
        added = [tier for tier in filled_tiers(annotation) if tier != before.tier(tier.name)]
        session.edit("Import Tiers", session.recording.with_annotation(annotation))
        if added:
            session.editor.activate(TierKey("", added[0].name))
            session.announce()
        _tell(workspace, f"Imported {_counts(added)} from {file.name}.", imported.notes + notes)

    def ask_for_clock() -> None:
        clocks: dict[str, Camera | None] = {"The first sample of the recording": None}
        for camera in rec.cameras:
            clocks[f"The first frame of {readable(Path(camera.path).name)}"] = camera
        answer = _choose(workspace, f"What do the times in {file.name} count from?", list(clocks))
        if answer:
            read = partial(read_tiers_on_clock, file, rec, clocks[answer], **options)
            workspace.jobs.run(f"Reading {file.name}", lambda _: read(), add, failed=ask)

    def ask(error: Exception) -> None:
        if not isinstance(error, NeedsChoice):
            workspace.report(error)
        elif session.current is document:
            answer = _choose(workspace, f"{file.name} {error.question}.", error.choices)
            if answer:
                import_file(workspace, file, **options | {error.option: answer})

    workspace.jobs.run(f"Reading {file.name}", lambda _: read_tiers(file, rec, **options), add, failed=ask)


def _counts(tiers: list[Tier]) -> str:
    """Such as "12 intervals and 1 event"."""
    counts: Counter[str] = Counter()
    for tier in tiers:
        counts[kind_of(tier)] += size_of(tier)
    return " and ".join(counted(count, kind) for kind, count in counts.items()) or "nothing"


def _choose(workspace: Workspace, question: str, choices: Sequence[str]) -> str | None:
    field = QComboBox()
    field.addItems(choices)
    if not dialogs.form(workspace.window, "Import Tiers", {"": field}, question):
        return None
    return field.currentText()


def _tell(workspace: Workspace, done: str, notes: list[str]) -> None:
    workspace.notices.dismiss(_BANNER)
    workspace.say(done)
    if len(" ".join(notes)) > _BRIEF:
        text = f"{done} Not everything could be carried over as it was ({counted(len(notes), 'note')})."
        show = partial(dialogs.show_notes, workspace.window, "What Was Carried Over", [done, *notes])
        workspace.notices.post(_BANNER, text, {"Show the Notes": show})
    elif notes:
        workspace.notices.post(_BANNER, " ".join([done, *notes]))
