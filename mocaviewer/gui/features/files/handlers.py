"""Choose what to open, and how to read it."""

from functools import partial
from pathlib import Path

from mocaviewer.errors import InputError
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.opening import file_kind, open_path, recent_paths, reopen
from mocaviewer.gui.core.reading import ask_for_reading
from mocaviewer.gui.core.settings import settings
from mocaviewer.gui.core.widgets import menu_text
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.io.formats import recording_suffixes
from mocaviewer.io.store.sources import reading_of
from mocaviewer.video.suffixes import VIDEO_SUFFIXES


def choose_folder(workspace: Workspace) -> None:
    folder = dialogs.choose_folder(workspace.window, "Open a Dataset Folder", _last_folder())
    if folder:
        open_path(workspace, folder)


def choose_file(workspace: Workspace) -> None:
    kinds = file_kind("Recordings", [*recording_suffixes(), *VIDEO_SUFFIXES])
    file = dialogs.choose_file(workspace.window, "Open a Recording", kinds, _last_folder())
    if file:
        open_path(workspace, file)


def list_recent(workspace: Workspace) -> None:
    menu = workspace.commands.menus["File/Open Recent"]
    menu.clear()
    for path in recent_paths():
        menu.addAction(menu_text(str(path)), partial(open_path, workspace, path))
    menu.addSeparator()
    menu.addAction(workspace.commands["clear_recent"])


def clear_recent(workspace: Workspace) -> None:
    for key in ("recent", "last_shown"):
        settings().remove(key)


def _last_folder() -> Path | None:
    recent = recent_paths()
    if not recent:
        return None
    return recent[0].parent


def change_reading(workspace: Workspace) -> None:
    document = workspace.session.document
    if document.modified:
        raise InputError("Save or revert your edits first: the recording will be read again.")
    rec = document.recording
    text = f"{document.path.name} is now read at {rec.rate:g} Hz. Cuts keep their sample numbers."
    choices = ask_for_reading(workspace, text, reading_of(rec.setup), ())
    if choices is None:
        return
    if document.remember_reading(**choices):
        reopen(workspace)
    else:
        reopen(workspace, **choices)


def quit_program(workspace: Workspace) -> None:
    workspace.window.close()
