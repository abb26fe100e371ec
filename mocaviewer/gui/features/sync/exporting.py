"""Write a copy of MoCA's sync table with the sync of the open recordings."""

from pathlib import Path

from PySide6.QtWidgets import QComboBox

from mocaviewer.analysis.sync.published import export_sync_table
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.io import moca
from mocaviewer.io.store import layout
from mocaviewer.model import Recording
from mocaviewer.progress import Progress
from mocaviewer.wording import counted

_TITLE = "Export a Sync Table"
_EXPLANATION = (
    "The table holds one sample and one frame per take. It cannot hold drift, or cameras that differ; "
    "you will be told what was lost. Other takes keep their published pair."
)
_MOST_LISTED = 4


def export_table(workspace: Workspace) -> None:
    session = workspace.session
    shown = session.recording
    camera = QComboBox()
    camera.addItems([each.name for each in shown.cameras])
    camera.setCurrentIndex(workspace.cameras.current)
    scope = QComboBox()
    scope.addItems(["Every recording whose sync was changed", f"{shown.name} alone"])
    if not dialogs.form(workspace.window, _TITLE, {"From camera": camera, "For": scope}, _EXPLANATION):
        return
    camera_name = camera.currentText()
    others = []
    if scope.currentIndex() == 0:
        others = [entry.path for entry in session.entries if entry.path != shown.path]
    output = dialogs.choose_output(workspace.window, _TITLE, moca.SYNC_TABLE, "Table (*.csv)")
    if output is None:
        return
    annotator = session.annotator
    reader = session.reader()

    def has_work(path: Path) -> bool:
        if (path, annotator) in reader.edited:
            return True
        return any(layout.work_path(path, who).exists() for who in ("", annotator))

    def work(progress: Progress) -> tuple[int, list[str]]:
        recordings = [shown]
        for done, path in enumerate(others):
            progress(done / len(others))
            if moca.take_of(path.stem) and has_work(path):
                rec = reader.read(path)
                if rec.setup.cameras:
                    recordings.append(rec)
        chosen = [(rec, _camera_or_first(rec, camera_name)) for rec in recordings]
        return len(chosen), export_sync_table(chosen, output)

    workspace.jobs.run("Writing the sync table", work, lambda result: _announce(workspace, output, *result))


def _camera_or_first(rec: Recording, name: str) -> int:
    return next((position for position, camera in enumerate(rec.cameras) if camera.name == name), 0)


def _announce(workspace: Workspace, output: Path, takes: int, losses: list[str]) -> None:
    lines = [f"Wrote {output} from {counted(takes, 'take')}.", *losses[:_MOST_LISTED]]
    if not losses:
        lines.append("Nothing was lost.")
    elif len(losses) > _MOST_LISTED:
        lines.append(f"And {len(losses) - _MOST_LISTED} more; mocaviewer sync --as-saved --table lists all.")
    workspace.notices.post("sync table", "\n".join(lines), warning=bool(losses))
