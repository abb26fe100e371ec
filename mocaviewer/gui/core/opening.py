"""Open datasets and recordings, in the background."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from mocaviewer.editing.document import Document
from mocaviewer.gui.core.reading import ask_for_missing
from mocaviewer.gui.core.settings import settings, text_list
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.io.cameras import with_videos
from mocaviewer.io.dataset import Entry, absolute, find_recordings, home_of_take
from mocaviewer.io.listing import on_disk
from mocaviewer.io.units import NeedsSettings
from mocaviewer.model.names import readable
from mocaviewer.video.suffixes import VIDEO_SUFFIXES

Failed = Callable[[Exception], object]
_MOST_RECENT = 10
_MOST_LAST_SHOWN = 50


def open_path(
    workspace: Workspace,
    path: Path,
    *,
    first: Path | None = None,
    videos: Sequence[Path] | None = None,
    failed: Failed | None = None,
    **choices: Any,
) -> None:
    """List a folder or one file, and show `first`, else the recording last shown there, else the first."""
    root = absolute(path)
    # Any camera of a take opens the one that has its work, unless the videos given leave that one out.
    home = home_of_take(root)
    if not videos or home in map(absolute, videos):
        root = home

    def attach() -> None:
        if videos:
            _use_videos(workspace, videos)

    def show(entries: list[Entry]) -> None:
        workspace.session.set_dataset(root, entries)
        _put_first("recent", root, _MOST_RECENT)
        show_recording(workspace, _first_to_show(workspace, first), then=attach, failed=failed, **choices)

    workspace.jobs.run(
        f"Looking through {root.name}",
        lambda _: find_recordings(root, lone_videos=True),
        show,
        key="open",
        failed=failed,
    )


def _first_to_show(workspace: Workspace, first: Path | None) -> Path:
    """An annotator who has recordings assigned starts among those."""
    paths = [entry.path for entry in workspace.session.entries]
    assigned = [path for path in paths if path in (workspace.session.assigned or ())]
    if assigned:
        paths = assigned
    wanted = [on_disk(text) for text in text_list("last_shown")]
    if first:
        wanted = [absolute(first)]
    for path in wanted:
        if path in paths:
            return path
    return paths[0]


def _put_first(setting: str, path: Path, most: int) -> None:
    """Put a path at the head of a list in the settings."""
    paths = dict.fromkeys([readable(str(path)), *text_list(setting)])
    settings().setValue(setting, list(paths)[:most])


def show_recording(
    workspace: Workspace,
    path: Path,
    *,
    then: Callable[[], object] | None = None,
    failed: Failed | None = None,
    **choices: Any,
) -> None:
    """Show a recording, and call `then`. `choices` are `load`'s `rate`, `units` and `up`."""
    session = workspace.session
    annotator = session.annotator
    is_remembered = True
    session.requested.emit(path)
    if session.needs_name:
        workspace.jobs.cancel("open")
        session.show(None)
        session.withheld.emit(partial(show_recording, workspace, path, then=then, failed=failed, **choices))
        return

    def show(document: Document) -> None:
        if document is not session.current:
            session.show(document)
            _put_first("last_shown", path, _MOST_LAST_SHOWN)
        if not is_remembered:
            text = f"How {path.name} is read cannot be stored beside it, so that holds only while it is open."
            workspace.notices.post("reading", text)
        if then:
            then()

    def read(progress: object) -> Document:
        nonlocal is_remembered
        document = Document(path, annotator=annotator, **choices)
        if any(value is not None for value in choices.values()) and not failed:
            is_remembered = document.remember_reading()
        # The document keeps the result, which the window's thread would otherwise have to wait for.
        document.cleaned()
        return document

    def explain(error: Exception) -> None:

        # Leaving the last recording up would pass it off as this one.
        session.show(None)
        if isinstance(error, NeedsSettings):
            ask_for_missing(workspace, error, partial(show_recording, workspace, path, then=then), choices)
        else:
            workspace.report(error)

    if (path, annotator) in session.documents:
        workspace.jobs.cancel("open")
        show(session.documents[path, annotator])
    else:
        workspace.jobs.run(f"Reading {path.name}", read, show, key="open", failed=failed or explain)


def go_to(workspace: Workspace, path: Path, sample: int) -> None:
    """Show a sample of any recording."""
    show_recording(workspace, path, then=lambda: workspace.playback.stop_at(sample))


def reopen(workspace: Workspace, **choices: Any) -> None:
    """Read the shown recording again, dropping its unsaved edits."""
    document = workspace.session.document
    sample = workspace.playback.sample
    workspace.session.close(document, discard=True)
    show_recording(workspace, document.path, then=lambda: workspace.playback.seek(sample), **choices)


def open_dropped(workspace: Workspace, paths: Sequence[Path]) -> None:
    """Videos dropped on an open recording are attached to it, and an ELAN file's tiers are imported."""
    videos = [path for path in paths if path.suffix.lower() in VIDEO_SUFFIXES]
    others = [path for path in paths if path not in videos]
    if others and others[0].suffix.lower() in workspace.importers:
        workspace.importers[others[0].suffix.lower()](others[0])
    elif others:
        open_path(workspace, others[0], videos=videos)
    elif workspace.session.marker or _has_channels(workspace):
        attach_videos(workspace, videos)
    elif len(videos) > 1:
        open_path(workspace, videos[0], videos=videos)
    else:
        open_path(workspace, videos[0])


def _has_channels(workspace: Workspace) -> bool:
    return workspace.session.current is not None and bool(workspace.session.recording.channels)


def attach_videos(workspace: Workspace, videos: Sequence[Path]) -> None:
    present = [Path(camera.path) for camera in workspace.session.recording.cameras]
    _use_videos(workspace, [*present, *videos])


def _use_videos(workspace: Workspace, videos: Sequence[Path]) -> None:
    before = workspace.session.recording
    after = with_videos(before, videos)
    workspace.session.edit("Attach Videos", after)
    new_notes = after.notes[len(before.notes) :]
    if new_notes:
        workspace.notices.post("videos", "\n".join(new_notes), warning=True)


def file_kind(name: str, suffixes: Sequence[str] | frozenset[str]) -> str:
    """A file dialog's filter, such as "Videos (*.avi *.mp4)"."""
    patterns = " ".join(f"*{suffix}" for suffix in sorted(suffixes))
    return f"{name} ({patterns})"


def recent_paths() -> list[Path]:
    return list(map(on_disk, text_list("recent")))
