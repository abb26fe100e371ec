"""Gaps in the markers, and the corrections of `Setup.cleanup`. The source never changes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mocaviewer.analysis.table import Column, Table, Tabular
from mocaviewer.errors import InputError
from mocaviewer.model import Cleanup, Floats, Recording
from mocaviewer.model.arrays import runs
from mocaviewer.progress import Progress, no_progress
from mocaviewer.signals.filters import can_fill, fill_short_gaps

# Working through so many samples at a time keeps them in the processor's cache.
_BLOCK_SAMPLES = 1024


class Gap(NamedTuple):
    """A stretch in which a marker is missing.

    Attributes
    ----------
    marker
        Its name.
    start, stop
        The first and the last missing sample, from 0.
    filled
        Whether the recording's clean-up fills it.
    """

    marker: str
    start: int
    stop: int
    filled: bool = False

    @property
    def length(self) -> int:
        """The number of missing samples."""
        return self.stop - self.start + 1


class Gaps(list[Gap], Tabular):
    """A list of gaps, which is also a table."""

    def __init__(self, gaps: Iterable[Gap], rate: float) -> None:
        super().__init__(gaps)
        self._rate = rate

    def _table_makers(self) -> dict[str, Callable[[], Table]]:
        return {"gaps": self._table}

    def _table(self) -> Table:
        columns = (
            Column("marker", "Marker"),
            Column("start", "Start", is_position=True),
            Column("stop", "Stop", is_position=True),
            Column("samples", "Samples"),
            Column("seconds", "Seconds", "s"),
            Column("filled", "Filled"),
        )
        rows = [(g.marker, g.start, g.stop, g.length, g.length / self._rate, g.filled) for g in self]
        return Table(columns, rows)


def find_gaps(rec: Recording) -> Gaps:
    """List the stretches in which a marker is missing.

    Parameters
    ----------
    rec
        The recording, whose saved clean-up decides which gaps count as filled.

    Returns
    -------
    Gaps
        A list, by marker and then by time.
    """
    longest = _longest_filled(rec)
    gaps = []
    for name, missing in zip(rec.marker_names, _missing(rec.positions).T, strict=True):
        is_kept = name not in rec.setup.cleanup.removed_markers
        for start, stop in runs(missing).tolist():
            is_filled = is_kept and can_fill(start, stop, longest, rec.sample_count)
            gaps.append(Gap(name, start, stop - 1, is_filled))
    return Gaps(gaps, rec.rate)


def bodies(marker_names: Sequence[str]) -> dict[str, list[str]]:
    """Each subject's markers, where they are named "subject:marker"."""
    found: dict[str, list[str]] = {}
    for name in marker_names:
        subject = name.rpartition(":")[0]
        if subject:
            found.setdefault(subject, []).append(name)
    return found


def check_longest_gap(seconds: float) -> None:
    if not 0 <= seconds < np.inf:
        raise InputError(f"the longest gap to fill must be 0 s or more, not {seconds:g}")


def with_cleanup(rec: Recording, *, fill_gaps: float | None = None, remove: Iterable[str] = ()) -> Recording:
    """Choose to fill gaps up to `fill_gaps` seconds, and to `remove` further markers or whole bodies."""
    if fill_gaps is None:
        fill_gaps = rec.setup.cleanup.fill_gaps_up_to
    check_longest_gap(fill_gaps)
    if isinstance(remove, str):
        remove = [remove]
    subjects = {subject.casefold(): names for subject, names in bodies(rec.marker_names).items()}
    removed = set(rec.setup.cleanup.removed_markers)
    for name in remove:
        if name.casefold() in subjects:
            removed.update(subjects[name.casefold()])
        else:
            removed.add(rec.marker_names[rec.marker_column(name)])
    if rec.marker_names and removed >= set(rec.marker_names):
        raise InputError("at least one marker has to stay")
    in_order = tuple(name for name in rec.marker_names if name in removed)
    return rec.with_setup(cleanup=Cleanup(fill_gaps, in_order))


def clean(rec: Recording, *, fill_gaps: float | None = None, remove: Iterable[str] = ()) -> Recording:
    """Fill short gaps and remove markers. What was chosen and saved in the window applies too.

    Parameters
    ----------
    rec
        The recording, which does not change.
    fill_gaps
        The longest gap to fill with a spline, in seconds. By default, as saved.
    remove
        Names of further markers, or of whole bodies, to leave out.

    Returns
    -------
    Recording
        A copy whose positions are changed for good. It has no path, so save it under a name of its own.
    """
    return cleaned(with_cleanup(rec, fill_gaps=fill_gaps, remove=remove)).without_path()


def cleaned(rec: Recording, progress: Progress = no_progress) -> Recording:
    """The recording without its removed markers and with its short gaps filled."""
    cleanup = rec.setup.cleanup
    if cleanup == Cleanup():
        return rec
    kept = [k for k, name in enumerate(rec.marker_names) if name not in cleanup.removed_markers]
    positions = np.empty((rec.sample_count, len(kept), 3), rec.positions.dtype)
    for rows in _blocks(rec.sample_count):
        progress(0.5 * rows.start / rec.sample_count)
        positions[rows] = rec.positions[rows].take(kept, axis=1)
    longest = _longest_filled(rec)
    if longest:
        for column, missing in enumerate(_missing(positions).T):
            progress(0.5 + 0.5 * column / len(kept))
            fill_short_gaps(positions[:, column], missing, longest)
    names = tuple(rec.marker_names[k] for k in kept)
    return replace(rec, positions=positions, marker_names=names).with_setup(cleanup=Cleanup())


def filled_samples(source: Recording, shown: Recording) -> NDArray[np.bool_]:
    """(samples, markers of `shown`): the positions that were not measured but filled in."""
    columns = [source.marker_column(name) for name in shown.marker_names]
    return _missing(source.positions)[:, columns] & ~_missing(shown.positions)


def _missing(positions: Floats) -> NDArray[np.bool_]:
    """(samples, markers), with each marker's column in one piece of memory."""
    missing = np.empty(positions.shape[:2], np.bool_, order="F")
    for rows in _blocks(len(positions)):
        block = positions[rows]
        # Several times quicker than `any` along so short an axis.
        missing[rows] = np.isnan(block[..., 0] + block[..., 1] + block[..., 2])
    return missing


def _blocks(sample_count: int) -> list[slice]:
    return [slice(start, start + _BLOCK_SAMPLES) for start in range(0, sample_count, _BLOCK_SAMPLES)]


def _longest_filled(rec: Recording) -> int:
    """In samples. A hair is added, since 0.29 s times 100 Hz falls just short of 29."""
    return int(min(rec.setup.cleanup.fill_gaps_up_to * rec.rate + 1e-6, rec.sample_count))
