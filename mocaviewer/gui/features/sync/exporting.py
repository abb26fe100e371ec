"""Write a copy of MoCA's sync table with the sync of the open recordings."""

from pathlib import Path

from PySide6.QtWidgets import QComboBox

from mocaviewer.analysis.sync.published import export_sync_table
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.io import moca
from mocaviewer.io.store import layout
from mocaviewer.progress import Progress
from mocaviewer.wording import counted


def export_table(workspace: Workspace) -> None:
    session, camera, scope = workspace.session, QComboBox(), QComboBox()
    shown, annotator = session.recording, session.annotator
    camera.addItems([each.name for each in shown.cameras])
    camera.setCurrentIndex(workspace.cameras.current)
    scope.addItems(["Every recording whose sync was changed", f"{shown.name} alone"])
    explanation = (
        "The table holds one sample and one frame per take. It cannot hold drift, or cameras that differ; "
        "you will be told what was lost. Other takes keep their published pair."
    )
    if not dialogs.form(
        workspace.window, "Export a Sync Table", {"From camera": camera, "For": scope}, explanation
    ):
        return
    name, paths = camera.currentText(), [] if scope.currentIndex() else [e.path for e in session.entries]
    output = dialogs.choose_output(workspace.window, "Export a Sync Table", moca.SYNC_TABLE, "Table (*.csv)")
    if output is None:
        return
    reader = session.reader()

    def has_work(path: Path) -> bool:
        if (path, annotator) in reader.edited:
            return True
        return any(layout.work_path(path, who).exists() for who in ("", annotator))

    def work(progress: Progress) -> tuple[int, list[str]]:
        changed = []
        for done, path in enumerate(paths):
            progress(done / len(paths))
            if path != shown.path and moca.take_of(path.stem) and has_work(path):
                rec = reader.read(path)
                if rec.setup.cameras:
                    changed.append(rec)
        chosen = [
            (rec, next((k for k, each in enumerate(rec.cameras) if each.name == name), 0))
            for rec in (shown, *changed)
        ]
        return len(chosen), export_sync_table(chosen, output)

    def done(result: tuple[int, list[str]]) -> None:
        count, lost = result
        more = [f"And {len(lost) - 4} more; mocaviewer sync --as-saved --table lists all."] * (len(lost) > 4)
        told = [
            f"Wrote {output} from {counted(count, 'take')}.",
            *(lost[:4] or ["Nothing was lost."]),
        ]
        workspace.notices.post("sync table", "\n".join(told + more), warning=bool(lost))

    workspace.jobs.run("Writing the sync table", work, done)
