"""Annotation files of version 1 counted the samples of unevenly timed tables and videos in another way."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from mocaviewer.errors import FileError
from mocaviewer.io.readers.reading import TimedRows
from mocaviewer.io.readers.video import from_version_1
from mocaviewer.model import Floats
from mocaviewer.video.suffixes import VIDEO_SUFFIXES

# The time columns that placed a plain table's rows. All other tables went by their frame numbers.
_TIME_TITLES = {
    *("time", "t", "time_s", "t_s", "time_sec", "time_seconds", "seconds", "timestamp_s", "timestamp"),
    *("time_ms", "t_ms", "timestamp_ms", "milliseconds"),
}


def sample_mapping(recording: Path) -> Callable[[int], int] | None:
    """Turns a stored sample into today's on the same row or frame. None where they are the same."""
    suffix = recording.suffix.lower()
    if suffix in VIDEO_SUFFIXES:
        return from_version_1(recording)
    if suffix not in (".csv", ".tsv", ".trc"):
        return None
    rows = _timed_rows(recording)
    if rows is None:
        return None
    earlier = np.concatenate([[0], np.cumsum(_earlier_steps(rows))])
    if np.array_equal(earlier, rows.samples):
        return None

    def moved(sample: int) -> int:
        # What was past the end stays there, as a sign that the file was replaced.
        beyond = max(0.0, sample - earlier[-1])
        return round(np.interp(sample, earlier, rows.samples) + beyond)

    return moved


def _timed_rows(recording: Path) -> TimedRows | None:
    from mocaviewer.io.tables import reader, trc

    try:
        with np.errstate(all="ignore"):
            if recording.suffix.lower() == ".trc":
                return trc.read(recording).timed_rows
            return reader.read(recording).timed_rows
    except FileError:
        return None  # It is in a format that a script has added.


def _earlier_steps(rows: TimedRows) -> Floats:
    """How many samples each row lay after the one before."""
    intervals = np.diff(rows.seconds)
    if rows.title in _TIME_TITLES and intervals.min() > 0:
        usual = intervals[intervals < 1.75 * np.quantile(intervals, 0.5, method="lower")].mean()
        return np.maximum(np.round(intervals / usual), 1)
    if rows.frame_steps is not None:
        return rows.frame_steps
    return np.ones(len(intervals))
