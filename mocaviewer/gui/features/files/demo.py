"""Open the demo as soon as its first take is filmed, and film the others meanwhile."""

from pathlib import Path

from mocaviewer.gui.core.opening import open_path
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.io.dataset import find_cameras


def open_demo(workspace: Workspace) -> None:
    from mocaviewer.demo import default_folder, start_demo

    def show(first: Path) -> None:
        open_path(workspace, default_folder(), first=first)
        finish_demo(workspace, default_folder())

    workspace.jobs.run(
        "Generating the demo", lambda progress: start_demo(default_folder(), progress), show, key="open"
    )


def finish_demo(workspace: Workspace, folder: Path) -> None:
    from mocaviewer.demo import write_demo

    def show_new_videos(folder: Path) -> None:
        session = workspace.session
        for document in session.documents.values():
            rec = document.recording
            cameras, _ = find_cameras(document.path, rec.rate)
            if len(cameras) > len(rec.found_cameras):
                document.take_found_cameras(cameras)
        if session.current:
            session.saved.emit(session.current.path)
        if session.has_unannounced_edit:
            session.announce_edit()

    workspace.jobs.run(
        "Filming the demo's other takes",
        lambda progress: write_demo(folder, progress=progress),
        show_new_videos,
        key="demo",
    )
