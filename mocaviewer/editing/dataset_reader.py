"""The one way to read a dataset's other recordings while some are being edited."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mocaviewer.analysis.cleanup import cleaned
from mocaviewer.errors import MocaviewerError
from mocaviewer.io.loading import load
from mocaviewer.model import Annotation, Recording
from mocaviewer.progress import Progress, no_progress
from mocaviewer.wording import first_few


class Batch(NamedTuple):
    """The recordings that could be read, and the error of each that could not."""

    recordings: list[Recording]
    errors: dict[Path, Exception]

    @property
    def note(self) -> str:
        """A sentence to append to a message, or "" if all were read."""
        if not self.errors:
            return ""
        names = [path.name for path in self.errors]
        return f" Could not be read: {first_few(names)}."


@dataclass(frozen=True)
class DatasetReader:
    """Reads recordings as one person sees them at one moment. It is safe in any thread.

    Attributes
    ----------
    paths
        The dataset's recordings.
    annotator
        Whose work is read; "" for the shared annotation.
    blind
        Whether nobody else's work may be used.
    edited
        The recordings that are open, with their unsaved edits, by path and annotator.
    """

    paths: tuple[Path, ...] = ()
    annotator: str = ""
    blind: bool = False
    edited: Mapping[tuple[Path, str], Recording] = field(default_factory=dict)

    def read(self, path: Path) -> Recording:
        """A recording with the annotator's own work, unsaved edits included."""
        return self._read_as(path, self.annotator)

    def read_example(self, path: Path) -> Recording:
        """A recording to learn from: the annotator's own work or, where they have none, the shared one."""
        own = self.read(path)
        if own.instances or self.blind or not self.annotator:
            return own
        return self._read_as(path, "")

    def read_all(self, paths: Iterable[Path], progress: Progress = no_progress) -> Batch:
        """`read` for each path, with gaps filled and markers removed as its setup says."""
        return _read_each(self.read, list(paths), progress)

    def read_examples(self, paths: Iterable[Path], progress: Progress = no_progress) -> Batch:
        """`read_example` for each path, with gaps filled and markers removed as its setup says."""
        return _read_each(self.read_example, list(paths), progress)

    def _read_as(self, path: Path, annotator: str) -> Recording:
        if self.blind and not annotator:
            return load(path).with_annotation(Annotation())
        if (path, annotator) in self.edited:
            return self.edited[path, annotator]
        return load(path, annotator=annotator)


def _read_each(read: Callable[[Path], Recording], paths: list[Path], progress: Progress) -> Batch:
    batch = Batch([], {})
    for done, path in enumerate(paths):
        progress(done / len(paths))
        try:
            batch.recordings.append(cleaned(read(path)))
        except (MocaviewerError, OSError) as error:
            batch.errors[path] = error
    return batch
