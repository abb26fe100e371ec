"""The table of sources, each of which lists some of the signals that a recording has."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from mocaviewer.errors import InputError
from mocaviewer.model import Floats, Recording
from mocaviewer.progress import Progress
from mocaviewer.signals.entry import SignalEntry
from mocaviewer.signals.forces import force_signals
from mocaviewer.signals.keypoints import keypoint_signals
from mocaviewer.signals.nao import nao_signals
from mocaviewer.signals.video import video_signals

SignalSource = Callable[[Recording], Iterable[SignalEntry]]
"""Lists signals without working any of them out, since it is asked at every look-up."""


def _markers(rec: Recording) -> Iterator[SignalEntry]:
    def positions(column: int, progress: Progress) -> Floats:
        return rec.positions[:, column]

    for column, name in enumerate(rec.marker_names):
        yield SignalEntry(name, rec.rate, "mm", "marker", 3, partial(positions, column))


def _channels(rec: Recording) -> Iterator[SignalEntry]:
    for channel in rec.channels:
        if len(channel.values) and 0 < channel.rate < np.inf:
            yield SignalEntry.of(channel)


_BUILT_IN: tuple[SignalSource, ...] = (
    _markers,
    _channels,
    force_signals,
    keypoint_signals,
    video_signals,
    nao_signals,
)
REGISTERED: dict[str, SignalSource] = {}


def own_signals(rec: Recording) -> dict[str, SignalEntry]:
    """The recording's signals by name, without components and derived signals. The first of a name wins."""
    entries: dict[str, SignalEntry] = {}
    for source in (*_BUILT_IN, *REGISTERED.values()):
        for entry in source(rec):
            entries.setdefault(entry.name, entry)
    return entries


def register_signal(
    name: str,
    compute: Callable[[Recording], ArrayLike],
    *,
    unit: str = "",
    components: int = 1,
    needs: Iterable[str] = (),
) -> None:
    """Give recordings a signal of your own, for `Recording.signal`, proposals and the window of this process.

    Parameters
    ----------
    name
        It replaces a signal that was registered under this name. A file's own signal of that name wins.
    compute
        Takes the recording, and returns (samples,) or (samples, components) values, NaN where missing.
    unit
        Such as "mm".
    components
        1, 2 or 3.
    needs
        Only recordings with markers or channels of exactly these names have the signal.

    Raises
    ------
    InputError
        If the name is empty, or `components` is not 1, 2 or 3.
    """
    if not name.strip():
        raise InputError("a signal needs a name")
    if components not in (1, 2, 3):
        raise InputError(f"a signal has 1, 2 or 3 components, not {components}")
    if isinstance(needs, str):
        needs = [needs]
    needed = set(needs)

    def values(rec: Recording, progress: Progress) -> Floats:
        computed = np.asarray(compute(rec), dtype=np.float64)
        if computed.shape[:1] != (rec.sample_count,):
            raise InputError(
                f'"{name}" must have a row for each of the {rec.sample_count} samples, '
                f"but has shape {computed.shape}"
            )
        return computed

    def source(rec: Recording) -> Iterator[SignalEntry]:
        present = {*rec.marker_names, *(channel.name for channel in rec.channels)}
        if needed <= present:
            yield SignalEntry(name, rec.rate, unit, "derived", components, partial(values, rec))

    REGISTERED[name] = source
