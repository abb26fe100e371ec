"""What a reader found in a file, and the one way from there to a `Recording`."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mocaviewer.errors import FileError
from mocaviewer.io.readers.zeros import blank_jumps_to_origin
from mocaviewer.io.skeletons import recognise
from mocaviewer.io.units import UP_AXES, NeedsSettings, axis_of, to_millimetres, to_z_up, unit_of
from mocaviewer.io.upright import upright_axis
from mocaviewer.model import (
    Annotation,
    CutTier,
    Event,
    Floats,
    ForcePlate,
    Recording,
    Setup,
    Signal,
    Skeleton,
)

MAX_MARKER_SAMPLES = 100_000_000
MAX_VALUES = 3 * MAX_MARKER_SAMPLES
MAX_MARKERS = 10_000
MAX_RATE = 1e6
_LARGEST_COORDINATE = 1e15
_BLOCK_VALUES = 2**18


class TimedRows(NamedTuple):
    """Where the rows of a table with a column of times were put.

    Attributes
    ----------
    title
        The key of that column in a plain table.
    seconds, frame_steps
        Each row's time, and how many frame numbers it lies after the one before.
    samples
        Each row's place among the samples, which is fractional if they were resampled.
    """

    title: str
    seconds: Floats
    frame_steps: Floats | None
    samples: Floats


@dataclass
class Reading:
    """A file's content in its own units and axes. None means that the file does not say."""

    positions: Floats
    """(samples, points, 3), writable. With channels alone it is (samples, 0, 3)."""
    names: list[str]
    rate: float | None = None
    units: str | None = None
    up: str = "z"
    """One of `UP_AXES`."""
    up_is_fixed: bool = False
    """Otherwise `up` is only what is usual, and gives way to how a person in the recording stands."""
    other_ups: tuple[str, ...] = field(default=UP_AXES, kw_only=True)
    """The axes that `up` may give way to."""
    first_frame: int = 0
    announced_samples: float | None = None
    computed_points: int = 0
    """How many of the last points were computed from the markers. They become channels."""
    channels: list[Signal] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    index: CutTier = field(default_factory=CutTier)
    skeleton: Skeleton = field(default_factory=Skeleton)
    notes: list[str] = field(default_factory=list)
    movie_delays: list[tuple[str, float]] = field(default_factory=list)
    timed_rows: TimedRows | None = None
    read_plates: Callable[[list[Signal], str, str], tuple[list[ForcePlate], str]] | None = None
    """Gives the force plates and any note, once the channels' names, the unit and the up axis are settled."""


def check_size(path: Path, samples: float, markers: float) -> None:
    """Call before allocating anything whose size the file dictates."""
    if markers > MAX_MARKERS:
        raise FileError(path, f"has {markers:,.0f} markers; the limit is {MAX_MARKERS:,}")
    if samples * markers > MAX_MARKER_SAMPLES:
        size = f"{samples:,.0f} samples × {markers:,.0f} markers"
        raise FileError(path, f"has {size}; the limit is {MAX_MARKER_SAMPLES:,} in all, so split it")


def blank_zeros(positions: Floats) -> Floats:
    """For formats in which 0, 0, 0 always means a missing point. Changes `positions` in place."""
    positions[(positions[..., 0] == 0) & (positions[..., 1] == 0) & (positions[..., 2] == 0)] = np.nan
    return positions


def blocks(positions: Floats) -> Iterator[slice]:
    """Ranges of samples small enough that working on one costs no memory to speak of."""
    step = _BLOCK_VALUES // max(3 * positions.shape[1], 1) + 1
    return (slice(start, start + step) for start in range(0, len(positions), step))


def distinct(names: Iterable[str]) -> list[str]:
    """Number the names that repeat or are empty: "T8", "T8_2"."""
    named = [name or f"unnamed_{k + 1}" for k, name in enumerate(names)]
    taken, seen, result = set(named), Counter[str](), []
    for name in named:
        seen[name] += 1
        while seen[name] > 1 and f"{name}_{seen[name]}" in taken:
            seen[name] += 1
        if seen[name] == 1:
            result.append(name)
        else:
            result.append(f"{name}_{seen[name]}")
        taken.add(result[-1])
    return result


def to_recording(found: Reading, path: Path, setup: Setup) -> Recording:
    """Check and convert what a reader found.

    `found.positions` is converted in place, and `found.units` and `found.up` become those that were used.
    """
    positions, notes = found.positions, list(found.notes)
    samples, markers = len(positions), len(found.names) - found.computed_points
    if not found.names and not found.channels:
        raise FileError(path, "holds no markers")
    if not samples:
        raise FileError(path, "holds no samples")
    for rows in blocks(positions):
        _blank_unusable(positions[rows])
    blank_jumps_to_origin(positions)
    if markers and not found.channels and np.isnan(positions[:, :markers, 0]).all():
        raise FileError(path, "holds no marker positions: every sample of every marker is missing")

    if found.rate is not None and not 1 / MAX_RATE <= found.rate <= MAX_RATE:
        found.rate = None
    rate, units = _rate_and_units(found, path, setup)
    if unit_of(units) != "mm":
        for rows in blocks(positions):
            positions[rows] = to_millimetres(positions[rows], units)
    up = _up_axis(found, setup, notes)
    if up != "z":
        for rows in blocks(positions):
            positions[rows] = to_z_up(positions[rows], up)
    found.units, found.up = units, up

    if found.announced_samples and samples < found.announced_samples:
        notes.append(f"The file is truncated: it holds {samples} of {found.announced_samples:.0f} samples.")
    events = sorted(event for event in found.events if 0 <= event.sample < samples)
    if outside := len(found.events) - len(events):
        notes.append(f"Events that lie outside the recording are not shown: {outside}.")

    if any("\ufffd" in name for name in found.names):
        notes.append("Some marker names are not UTF-8; the letters that could not be read show as \ufffd.")

    channels = _channels_at(rate, found)
    computed = enumerate(found.names[markers:], markers)
    channels += [Signal(name, positions[:, k], rate, "mm", "model") for k, name in computed]
    names = distinct([*found.names[:markers], *(channel.name for channel in channels)])
    channels = [replace(each, name=name) for each, name in zip(channels, names[markers:], strict=True)]
    plates: list[ForcePlate] = []
    if found.read_plates:
        plates, note = found.read_plates(channels, unit_of(units) or "mm", up)
        notes += filter(None, [note])
    skeleton = found.skeleton
    if not skeleton.bones:
        skeleton = recognise(names[:markers], positions[:, :markers])
    return Recording(
        np.ascontiguousarray(positions[:, :markers]),
        tuple(names[:markers]),
        rate,
        Annotation(found.index),
        path=path,
        first_frame=max(found.first_frame, 0),
        channels=tuple(channels),
        source_events=tuple(events),
        found_skeleton=skeleton,
        notes=tuple(notes),
        movie_delays=tuple(found.movie_delays),
        force_plates=tuple(plates),
    )


def _rate_and_units(found: Reading, path: Path, setup: Setup) -> tuple[float, str]:
    rate = setup.rate or found.rate
    units = setup.units or unit_of(found.units or "")
    if not found.names:
        units = "mm"  # Channels have units of their own.
    if rate is None or units is None:
        settings = {"rate": rate, "units": units}
        raise NeedsSettings(path, tuple(name for name, value in settings.items() if value is None))
    return rate, units


def _up_axis(found: Reading, setup: Setup, notes: list[str]) -> str:
    """The positions are in millimetres by now, and still on the file's axes."""
    if setup.up or found.up_is_fixed:
        return axis_of(setup.up or found.up)
    up = upright_axis(found.positions, found.names, found.up, found.other_ups)
    if up not in (found.up, "z"):
        taken = f"The person stands along {up.upper()}, so {up.upper()} was taken as vertical"
        notes.append(f"{taken}; --up z keeps the file's axes.")
    return up


def _channels_at(rate: float, found: Reading) -> list[Signal]:
    """A corrected rate applies to the other signals too, or they would drift from the markers."""
    if found.rate:
        return [replace(each, rate=each.rate * (rate / found.rate)) for each in found.channels]
    samples = len(found.positions)
    return [replace(each, rate=rate * (len(each.values) / samples)) for each in found.channels]


def _blank_unusable(positions: Floats) -> None:
    """A point with one missing, infinite or absurd coordinate is missing altogether."""
    usable = (positions < _LARGEST_COORDINATE) & (positions > -_LARGEST_COORDINATE)
    if not usable.all():
        positions[~(usable[..., 0] & usable[..., 1] & usable[..., 2])] = np.nan
