"""Commands about the cameras."""

from pathlib import Path

from PySide6.QtWidgets import QComboBox

from mocaviewer.gui import dialogs
from mocaviewer.gui.files.opening import attach_videos, file_kind
from mocaviewer.gui.window import Window
from mocaviewer.video import disk_cache
from mocaviewer.video.suffixes import VIDEO_SUFFIXES


def attach(window: Window) -> None:
    kinds, folder = file_kind("Videos", VIDEO_SUFFIXES), window.session.document.path.parent
    if videos := dialogs.choose_files(window, "Attach Videos", kinds, folder):
        attach_videos(window, videos)


def detach(window: Window) -> None:
    rec, field = window.session.recording, QComboBox()
    field.addItems([f"{camera.name} ({Path(camera.path).name})" for camera in rec.cameras])
    field.setCurrentIndex(window.cameras.current)
    if dialogs.form(window, "Detach a Video", {"Camera": field}, "The video's file is not touched."):
        kept = (camera for k, camera in enumerate(rec.cameras) if k != field.currentIndex())
        window.session.edit("Detach a Video", rec.with_cameras(kept))


def enlarge_next(window: Window) -> None:
    panel = window.cameras
    following = 0 if panel.enlarged is None else panel.enlarged + 1
    panel.enlarge(following if following < len(panel.panes) else None)


def show_all(window: Window) -> None:
    window.cameras.enlarge(None)
    for pane in window.cameras.panes:
        pane.reset_zoom()


def show_tone(window: Window) -> None:
    window.cameras.tone.setVisible(not window.cameras.tone.isVisible())


def clear_cache(window: Window) -> None:
    size = disk_cache.cache_size()
    disk_cache.clear_cache()
    window.say(f"Cleared {size / 1e6:.0f} MB of prepared video.")
