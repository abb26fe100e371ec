"""Import tiers, and tell what could not be carried over."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QComboBox, QDialog, QPlainTextEdit

from mocaviewer.editing.editor import TierKey
from mocaviewer.editing.tier_edits import adding_tiers
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.widgets import column
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.io.tiers.files import read_tiers, read_tiers_on_clock
from mocaviewer.io.tiers.placing import Imported, NeedsChoice
from mocaviewer.model import Camera
from mocaviewer.model.names import readable
from mocaviewer.model.tiers import filled_tiers, kind_of, size_of
from mocaviewer.wording import counted

_BANNER = "tiers"
_BRIEF = 220


def import_tiers(workspace: Workspace) -> None:
    if file := dialogs.choose_file(
        workspace.window, "Import Tiers", "ELAN, BORIS, CLAD or a table (*.eaf *.boris *.csv *.tsv *.txt)"
    ):
        import_file(workspace, file)


def import_file(workspace: Workspace, file: Path, **options: Any) -> None:
    """`options` are those of `read_tiers`. What the file leaves open is asked for."""
    session, document = workspace.session, workspace.session.document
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
        kinds = dict.fromkeys(map(kind_of, added))
        counts = (counted(sum(size_of(t) for t in added if kind_of(t) == kind), kind) for kind in kinds)
        _tell(
            workspace,
            f"Imported {' and '.join(counts) or 'nothing'} from {file.name}.",
            imported.notes + notes,
        )

    def ask_for_clock() -> None:
        clocks: dict[str, Camera | None] = {"The first sample of the recording": None}
        for camera in rec.cameras:
            clocks[f"The first frame of {readable(Path(camera.path).name)}"] = camera
        if answer := _choose(workspace, f"What do the times in {file.name} count from?", list(clocks)):
            read = partial(read_tiers_on_clock, file, rec, clocks[answer], **options)
            workspace.jobs.run(f"Reading {file.name}", lambda _: read(), add, failed=ask)

    def ask(error: Exception) -> None:
        if not isinstance(error, NeedsChoice):
            workspace.report(error)
        elif session.current is document and (
            answer := _choose(workspace, f"{file.name} {error.question}.", error.choices)
        ):
            import_file(workspace, file, **options | {error.option: answer})

    workspace.jobs.run(f"Reading {file.name}", lambda _: read_tiers(file, rec, **options), add, failed=ask)


def _choose(workspace: Workspace, question: str, choices: Any) -> str | None:
    field = QComboBox()
    field.addItems(choices)
    return (
        field.currentText() if dialogs.form(workspace.window, "Import Tiers", {"": field}, question) else None
    )


def _tell(workspace: Workspace, done: str, notes: list[str]) -> None:
    workspace.notices.dismiss(_BANNER)
    workspace.say(done)
    if len(" ".join(notes)) > _BRIEF:
        text = f"{done} Not everything could be carried over as it was ({counted(len(notes), 'note')})."
        workspace.notices.post(_BANNER, text, {"Show the Notes": lambda: _show_notes(workspace, done, notes)})
    elif notes:
        workspace.notices.post(_BANNER, " ".join([done, *notes]))


def _show_notes(workspace: Workspace, done: str, notes: list[str]) -> None:
    text, dialog = QPlainTextEdit(readOnly=True), QDialog(workspace.window)
    text.setPlainText("\n\n".join([done, *notes]))
    dialog.setWindowTitle("What Was Carried Over")
    dialog.setLayout(column(text))
    dialog.resize(620, 360)
    dialog.finished.connect(dialog.deleteLater)
    dialog.show()
