"""What a list of recordings shows about each, found without reading its markers."""

from dataclasses import dataclass
from pathlib import Path

from mocaviewer.errors import FileError
from mocaviewer.io import moca, team
from mocaviewer.io.dataset import cameras_of_take, find_cameras
from mocaviewer.io.loading import open_recording
from mocaviewer.io.store import layout, sidecar
from mocaviewer.io.store.following import is_of_file
from mocaviewer.io.store.sources import is_written_by_saving
from mocaviewer.model import FILE_EVENTS, Annotation, CutTier, Setup
from mocaviewer.model.tiers import size_of
from mocaviewer.video.suffixes import VIDEO_SUFFIXES


@dataclass(frozen=True)
class Summary:
    """`annotators` have a file of their own. `problem` says why the rest could not be found."""

    instances: int = 0
    cameras: int = 0
    annotators: tuple[str, ...] = ()
    problem: str = ""
    items: int = 0
    """Intervals and events that were placed or edited here."""
    events: int = 0
    """Those of every tier, and the file's own."""


def summarise(path: Path, annotator: str = "") -> Summary:
    """The instances counted are the shared index's, or those of `annotator`."""
    try:
        stored = sidecar.read_work(layout.work_path(path, annotator), path)
        annotation, setup = Annotation(), Setup()
        if stored:
            annotation, setup = stored.work
        cuts = len(annotation.index.cuts)
        if stored and not is_of_file(stored, path):
            # Only its data can tell how much of the work still applies.
            annotation, setup = open_recording(path, annotator=annotator).recording.work
            cuts = len(annotation.index.cuts)
        elif is_written_by_saving(path, annotator):
            from mocaviewer.io.mat.reader import count_cuts

            cuts = count_cuts(path)
        cameras = _count_cameras(path, setup)
        events = _count_events(path, annotation)
    except (FileError, OSError) as error:
        return Summary(problem=str(error))
    items = sum(size_of(tier) for tier in annotation.tiers if not isinstance(tier, CutTier))
    return Summary(max(0, cuts - 1), cameras, tuple(team.annotators(path)), items=items, events=events)


def _count_events(path: Path, annotation: Annotation) -> int:
    count = sum(size_of(tier) for tier in annotation.event_tiers)
    if path.suffix.lower() == ".c3d" and annotation.tier(FILE_EVENTS) is None:
        from mocaviewer.io.c3d.reader import count_events

        count += count_events(path)
    return count


def _count_cameras(path: Path, setup: Setup) -> int:
    if setup.cameras is not None:
        return len(setup.cameras)
    if path.suffix.lower() in VIDEO_SUFFIXES:
        return len(cameras_of_take(path))
    return len(find_cameras(path, moca.RATE)[0])
