"""Run a command on each recording of a folder, so that one bad file does not stop the rest."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from mocaviewer.cli.output import terminal_progress, warn
from mocaviewer.errors import FileError, MocaviewerError, naming
from mocaviewer.progress import Progress, share_of

if TYPE_CHECKING:
    from mocaviewer.io.dataset import Entry

T = TypeVar("T")


def for_each_recording(
    path: Path,
    task: str,
    handle: Callable[["Entry", Progress], T],
    *,
    lone_videos: bool = False,
    output: Path | None = None,
) -> tuple[list[T], list[FileError]]:
    """The results, and the errors, which have been printed. If `path` is one file, its error is raised."""
    from mocaviewer.io.dataset import find_recordings, is_earlier_output

    entries = find_recordings(path, lone_videos=lone_videos)
    if output:
        inputs = [entry for entry in entries if not is_earlier_output(entry.path, path, output)]
        entries = inputs or entries
    progress = terminal_progress(task)
    results, errors = [], []
    for done, entry in enumerate(entries):
        try:
            results.append(handle(entry, share_of(progress, done, len(entries))))
        except (MocaviewerError, OSError) as error:
            if not path.is_dir():
                raise naming(error, entry.path) from error
            errors.append(naming(error, entry.path))
            warn(errors[-1])
        progress((done + 1) / len(entries))
    return results, errors
