"""Commands about the cameras."""

from pathlib import Path

from PySide6.QtWidgets import QComboBox

from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.opening import attach_videos, file_kind
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.cameras.panel import CameraPanel
from mocaviewer.video.suffixes import VIDEO_SUFFIXES


def attach(workspace: Workspace) -> None:
    start = workspace.session.document.path.parent
    videos = dialogs.choose_files(
        workspace.window, "Attach Videos", file_kind("Videos", VIDEO_SUFFIXES), start
    )
    if videos:
        attach_videos(workspace, videos)


def attach_images(workspace: Workspace) -> None:
    start = workspace.session.document.path.parent
    folder = dialogs.choose_folder(workspace.window, "Attach a Folder of Images", start)
    if folder:
        attach_videos(workspace, [folder])


def detach(workspace: Workspace) -> None:
    rec = workspace.session.recording
    field = QComboBox()
    field.addItems([f"{camera.name} ({Path(camera.path).name})" for camera in rec.cameras])
    field.setCurrentIndex(workspace.cameras.current)
    about = "The video's file is not touched."
    if dialogs.form(workspace.window, "Detach a Video", {"Camera": field}, about):
        kept = (camera for k, camera in enumerate(rec.cameras) if k != field.currentIndex())
        workspace.session.edit("Detach a Video", rec.with_cameras(kept))


def enlarge_next(workspace: Workspace) -> None:
    cameras = workspace.cameras
    if cameras.enlarged is None:
        cameras.enlarge(0)
    elif cameras.enlarged + 1 < len(workspace.feed.cameras):
        cameras.enlarge(cameras.enlarged + 1)
    else:
        cameras.enlarge(None)


def show_all(workspace: Workspace) -> None:
    workspace.cameras.enlarge(None)
    for pane in workspace.part(CameraPanel).panes:
        pane.reset_zoom()


def show_tone(workspace: Workspace) -> None:
    bar = workspace.part(CameraPanel).tone
    bar.setVisible(not bar.isVisible())


def clear_cache(workspace: Workspace) -> None:
    from mocaviewer.video import disk_cache

    size = disk_cache.cache_size()
    disk_cache.clear_cache()
    workspace.say(f"Cleared {size / 1e6:.0f} MB of prepared video.")
