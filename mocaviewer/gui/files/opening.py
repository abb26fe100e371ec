"""Open datasets and recordings, in the background."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QAction

from mocaviewer.editing.document import Document
from mocaviewer.gui import dialogs
from mocaviewer.gui.settings import settings, text_list
from mocaviewer.gui.widgets import menu_text
from mocaviewer.io.dataset import Entry, absolute, find_recordings
from mocaviewer.io.formats import RECORDING_SUFFIXES
from mocaviewer.io.loading import with_videos
from mocaviewer.io.units import NeedsSettings
from mocaviewer.video.suffixes import VIDEO_SUFFIXES

if TYPE_CHECKING:
    from mocaviewer.gui.window import Window

Failed = Callable[[Exception], object]
_RECENT = 10


def open_path(
    window: "Window",
    path: Path,
    *,
    first: Path | None = None,
    videos: Sequence[Path] | None = None,
    failed: Failed | None = None,
    **choices: Any,
) -> None:
    """List a folder or one file, and show `first`, else the recording last shown there, else the first."""
    root = absolute(path)

    def attach() -> None:
        if videos:
            window.session.edit("Attach Videos", with_videos(window.session.recording, videos))

    def show(entries: list[Entry]) -> None:
        window.session.set_dataset(root, entries)
        settings().setValue("recent", [str(p) for p in dict.fromkeys([root, *recent_paths()])][:_RECENT])
        paths = [entry.path for entry in entries]
        wanted = [absolute(first)] if first else map(Path, text_list("last_shown"))
        chosen = next((each for each in wanted if each in paths), paths[0])
        show_recording(window, chosen, then=attach, failed=failed, **choices)

    window.jobs.run(
        f"Looking through {root.name}",
        lambda _: find_recordings(root, lone_videos=True),
        show,
        key="open",
        failed=failed,
    )


def show_recording(
    window: "Window",
    path: Path,
    *,
    then: Callable[[], object] | None = None,
    failed: Failed | None = None,
    **choices: Any,
) -> None:
    """Show a recording, and call `then`. `choices` are `load`'s `rate`, `units` and `up`."""
    session, annotator = window.session, window.session.annotator
    window.browser.point_at(path)

    def show(document: Document) -> None:
        if document is not session.current:
            session.show(document)
            shown = dict.fromkeys([str(path), *text_list("last_shown")])
            settings().setValue("last_shown", list(shown)[: 5 * _RECENT])
        if then:
            then()

    def read(progress: object) -> Document:
        document = Document(path, annotator=annotator, **choices)
        if any(value is not None for value in choices.values()) and not failed:
            document.remember_reading()
        return document

    def explain(error: Exception) -> None:
        from mocaviewer.gui.files.reading import ask_for_missing

        # Leaving the last recording up would pass it off as this one.
        session.show(None)
        if isinstance(error, NeedsSettings):
            ask_for_missing(window, error, partial(show_recording, window, path, then=then), choices)
        else:
            window.report(error)

    if document := session.documents.get((path, annotator)):
        window.jobs.cancel("open")
        show(document)
    else:
        window.jobs.run(f"Reading {path.name}", read, show, key="open", failed=failed or explain)


def reopen(window: "Window", **choices: Any) -> None:
    """Read the shown recording again, dropping its unsaved edits."""
    document, sample = window.session.document, window.playback.sample
    window.session.close(document, discard=True)
    show_recording(window, document.path, then=lambda: window.playback.seek(sample), **choices)


def open_dropped(window: "Window", paths: Sequence[Path]) -> None:
    """Videos dropped on an open recording are attached to it, and an ELAN file's tiers are imported."""
    videos = [path for path in paths if path.suffix.lower() in VIDEO_SUFFIXES]
    others = [path for path in paths if path not in videos]
    if others and others[0].suffix.lower() == ".eaf":
        from mocaviewer.gui.tiers.exchange import import_file

        import_file(window, others[0])
    elif others:
        open_path(window, others[0], videos=videos)
    elif window.session.marker:
        attach_videos(window, videos)
    else:
        open_path(window, videos[0], videos=videos if len(videos) > 1 else None)


def attach_videos(window: "Window", videos: Sequence[Path]) -> None:
    rec = window.session.recording
    window.session.edit(
        "Attach Videos", with_videos(rec, [*(camera.path for camera in rec.cameras), *videos])
    )


def choose_folder(window: "Window") -> None:
    if folder := dialogs.choose_folder(window, "Open a Dataset Folder", _start(window)):
        open_path(window, folder)


def choose_file(window: "Window") -> None:
    kinds = f"{file_kind('Recordings', [*RECORDING_SUFFIXES, *VIDEO_SUFFIXES])}"
    if file := dialogs.choose_file(window, "Open a Recording", kinds, _start(window)):
        open_path(window, file)


def file_kind(name: str, suffixes: Sequence[str] | frozenset[str]) -> str:
    return f"{name} ({' '.join(f'*{suffix}' for suffix in sorted(suffixes))})"


def open_demo(window: "Window") -> None:
    from mocaviewer.demo import default_folder, write_demo

    folder = default_folder()
    window.jobs.run(
        "Generating the demo", lambda progress: write_demo(folder, progress=progress), window.open, key="open"
    )


def step(window: "Window", steps: int) -> None:
    if path := window.browser.neighbour(steps):
        show_recording(window, path)


def recent_paths() -> list[Path]:
    return list(map(Path, text_list("recent")))


def list_recent(window: "Window") -> None:
    menu, clear = window.commands.menus["File/Open Recent"], window.commands["clear_recent"]
    menu.clear()
    for path in recent_paths():
        action = QAction(menu_text(str(path)), menu)
        action.triggered.connect(lambda _=False, path=path: open_path(window, path))
        menu.addAction(action)
    menu.addSeparator()
    menu.addAction(clear)


def clear_recent(window: "Window") -> None:
    for key in ("recent", "last_shown"):
        settings().remove(key)


def _start(window: "Window") -> Path | None:
    return next((path.parent for path in recent_paths()), None)
