"""The recordings that one recording may be labelled from."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from mocaviewer.analysis.recognition.classes import classed_instances
from mocaviewer.analysis.recognition.clips import missing_markers, seen_markers
from mocaviewer.analysis.recognition.views import cameras_like, own_camera, shares_video, view_of
from mocaviewer.io.dataset import find_recordings
from mocaviewer.io.loading import load
from mocaviewer.model import Floats, Instance, Recording
from mocaviewer.model.source import FromVideo, Source
from mocaviewer.video.suffixes import is_video

Recordings = Path | str | Iterable[Recording] | Mapping[str, Recording]

_PROBES = 24
_MOST_COMPARED = 12
# Wider than any format's rounding, and far narrower than a person can repeat a pose.
_SAME_MM = 0.25


def as_recordings(given: Recordings, source: Source = None) -> list[Recording]:
    if isinstance(given, Path | str):
        return [load(path) for path in recording_paths(given, source)]
    if isinstance(given, Mapping):
        return list(given.values())
    return list(given)


def recording_paths(folder: Path | str, source: Source) -> list[Path]:
    """A folder's recordings. Videos on their own count if video is the source, or there is nothing else."""
    paths = [entry.path for entry in find_recordings(folder, lone_videos=source != "markers")]
    if source is None:
        return [path for path in paths if not is_video(path)] or paths
    return paths


def comparable(rec: Recording, others: Iterable[Recording]) -> list[Recording]:
    """The recordings that have most of the markers of `rec`."""
    markers = seen_markers(rec)
    return [other for other in others if len(missing_markers(other, markers)) < len(markers) / 2]


def annotated_others(rec: Recording, others: Recordings) -> tuple[list[Recording], list[list[Instance]]]:
    """Those that can teach `rec`, and their instances with classes. Copies of `rec` are left out."""
    cut = [other for other in as_recordings(others) if other.instances]
    strangers = [other for other in comparable(rec, cut) if not is_copy(rec, other)]
    return classed_instances(strangers)


def annotated_views(
    rec: Recording, others: Recordings, video: FromVideo
) -> tuple[list[Recording], list[list[Instance]]]:
    """As `annotated_others`, for the views that are like the one through which `rec` is labelled."""
    camera = own_camera(rec, video)
    views = []
    for other in as_recordings(others, video):
        if other.instances and not is_copy(rec, other) and not shares_video(rec, other):
            views += [view_of(other, each) for each in cameras_like(camera, rec, other)]
    return classed_instances(views, needs_markers=False)


def is_copy(rec: Recording, other: Recording) -> bool:
    """Whether one holds the other's movement, even if renamed, cropped or exported to another format."""
    if rec.path is not None and rec.path == other.path:
        return True
    if not rec.marker_names or not other.marker_names:
        return False
    markers = seen_markers(rec)
    absent = missing_markers(other, markers)
    shared = [name for name in markers if name not in absent][:_MOST_COMPARED]
    if not shared:
        return False
    own = rec.positions[:, [rec.marker_column(name) for name in shared]]
    theirs = other.positions[:, [other.marker_column(name) for name in shared]]
    return _occurs_in(own, theirs) or _occurs_in(theirs, own)


def _occurs_in(part: Floats, whole: Floats) -> bool:
    """Whether most of a few poses are found again. They are taken mid-movement, as rests look alike."""
    steps = np.nansum(np.abs(np.diff(part, axis=0, append=part[-1:])), axis=(1, 2))
    travelled = np.cumsum(steps**2, dtype=np.float64)
    even_steps = (np.arange(_PROBES) + 0.5) / _PROBES * travelled[-1]
    found = 0
    for pose in part[np.searchsorted(travelled, even_steps)]:
        # One coordinate narrows the search down quickly.
        marker = np.isfinite(pose[:, 0]).argmax()
        near = whole[np.abs(whole[:, marker, 0] - pose[marker, 0]) <= _SAME_MM]
        # A gap in either is no difference.
        differs = (np.abs(near - pose) > _SAME_MM).any(axis=(1, 2))
        if not differs.all():
            found += 1
    return found > _PROBES / 2
