"""Measure the instances of one recording. What is kept is small, so that a whole folder fits in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from mocaviewer.analysis.folders import UNLABELLED, default_label
from mocaviewer.analysis.measures.budget import observed_samples
from mocaviewer.analysis.measures.movement import Movement, measure_movement
from mocaviewer.analysis.measures.sides import on_side
from mocaviewer.analysis.measures.strides import Stride, measure_stride
from mocaviewer.errors import FileError, InputError
from mocaviewer.model import INDEX_TIER, CutTier, EventTier, Floats, Interval, Recording, Signal
from mocaviewer.model.annotation import Tier
from mocaviewer.model.gait import FOOT_STRIKE, SIDES, GaitEvent, gait_events
from mocaviewer.model.tiers import as_intervals
from mocaviewer.progress import Progress
from mocaviewer.proposals.gait.feet import Foot, find_feet
from mocaviewer.signals.deriving import components_of
from mocaviewer.signals.entry import SignalEntry
from mocaviewer.signals.names import find_signal


class SignalMeasures(NamedTuple):
    """One signal in one instance.

    `asked` is the signal's place among those that were asked for, and then its component's. Unlike `name`,
    it is the same for both sides and in every recording.
    """

    asked: tuple[int, int]
    name: str
    unit: str
    movement: Movement
    curve: Floats | None


@dataclass(frozen=True, eq=False)
class MeasuredInstance:
    """`number`, `start` and `stop` count from 0. `stride` is None unless it is one."""

    recording: "MeasuredRecording" = field(repr=False)
    number: int
    label: str
    subject: str
    start: int
    stop: int
    stride: Stride | None
    signals: list[SignalMeasures] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        return (self.stop - self.start) / self.recording.rate


@dataclass(eq=False)
class MeasuredRecording:
    """The instances of one tier that are not left out.

    Attributes
    ----------
    observed_seconds
        The time that a budget shares out.
    left_out, ongoing
        How many instances were skipped, and how many of the measured intervals were never ended.
    errors
        One for each signal that the recording lacks.
    """

    path: Path
    name: str
    folder: str
    rate: float
    first_frame: int
    observed_seconds: float
    instances: list[MeasuredInstance] = field(default_factory=list)
    left_out: int = 0
    ongoing: int = 0
    errors: list[FileError] = field(default_factory=list)


def measure_recording(
    rec: Recording, folder: str, tier: Tier, signals: Sequence[str], mirror: bool, progress: Progress
) -> MeasuredRecording:
    """With `mirror`, a stride is measured on its own side's version of each signal."""
    items = as_intervals(tier)
    path = rec.path or Path(rec.name)
    observed = observed_samples(rec.sample_count, items) / rec.rate
    measured = MeasuredRecording(path, rec.name, folder, rec.rate, rec.first_frame, observed)
    kept = list(range(len(items)))
    if not isinstance(tier, EventTier):
        kept = list(tier.kept_instances)
    measured.left_out = len(items) - len(kept)
    measured.ongoing = sum(items[number].ongoing for number in kept)

    unlabelled = UNLABELLED
    if tier.name == INDEX_TIER:
        unlabelled = default_label(path, bool(rec.labels))
    strides = _StrideFinder(rec)
    for number in kept:
        item = items[number]
        subject = item.subject
        stride = None
        strike = strides.strike_starting(item)
        if strike is not None and (isinstance(tier, CutTier) or strike.side in item.subject):
            subject = strike.subject
            stride = strides.measure(strike, item.stop)
        label = item.label or unlabelled
        instance = MeasuredInstance(measured, number, label, subject, item.start, item.stop, stride)
        measured.instances.append(instance)

    for place, name in enumerate(signals):
        progress(place / len(signals))
        try:
            _add_signal(rec, measured.instances, place, find_signal(rec, name), mirror, progress)
        except InputError as error:
            measured.errors.append(FileError(path, str(error).removeprefix(f"{rec.name} ")))
    return measured


def _add_signal(
    rec: Recording,
    instances: list[MeasuredInstance],
    place: int,
    asked: SignalEntry,
    mirror: bool,
    progress: Progress,
) -> None:
    loaded: dict[str, list[Signal]] = {}
    for instance in instances:
        side = instance.subject.rpartition(" ")[2]
        if not (mirror and instance.stride and side in SIDES):
            side = ""
        if side not in loaded:
            entry = asked
            if side:
                entry = on_side(rec, asked, side)
            loaded[side] = [part.load(progress) for part in _parts(entry)]
        for part, signal in enumerate(loaded[side]):
            if any(signal.name == each.name for each in instance.signals):
                continue  # Both sides' versions were asked for.
            movement, curve = measure_movement(signal, instance.start / rec.rate, instance.stop / rec.rate)
            instance.signals.append(SignalMeasures((place, part), signal.name, signal.unit, movement, curve))


def _parts(signal: SignalEntry) -> list[SignalEntry]:
    """A point is measured as a whole and along each axis. Three joint angles make no path together."""
    if signal.is_point:
        return [signal, *components_of(signal)]
    if signal.components > 1:
        return components_of(signal)
    return [signal]


class _StrideFinder:
    """A recording's foot strikes, to tell which instances are strides."""

    def __init__(self, rec: Recording) -> None:
        self._rec = rec
        self._events = gait_events(rec.events)
        self._strikes: dict[int, list[GaitEvent]] = {}
        for event in self._events:
            if event.label == FOOT_STRIKE:
                self._strikes.setdefault(event.sample, []).append(event)
        self._next_strike: dict[GaitEvent, int] = {}
        latest: dict[str, GaitEvent] = {}
        for strikes in self._strikes.values():
            for strike in strikes:
                if strike.subject in latest:
                    self._next_strike[latest[strike.subject]] = strike.sample
                latest[strike.subject] = strike

    def strike_starting(self, item: Interval) -> GaitEvent | None:
        """The strike from which `item` runs to the same foot's next; None if it is no stride."""
        for strike in self._strikes.get(item.start, ()):
            if item.start < item.stop == self._next_strike.get(strike):
                return strike
        return None

    def measure(self, strike: GaitEvent, stop: int) -> Stride:
        # Where only one person wears markers, the feet do not carry that person's name.
        foot = self._feet.get(strike.subject)
        if foot is None and len({event.person for event in self._next_strike}) == 1:
            foot = self._feet.get(strike.side)
        tracks = None
        if foot is not None:
            tracks = self._rec.marker(foot.heel), self._rec.marker(foot.toe)
        return measure_stride(self._events, strike, stop, self._rec.rate, tracks)

    @cached_property
    def _feet(self) -> dict[str, Foot]:
        try:
            return {foot.subject: foot for foot in find_feet(self._rec, {})}
        except InputError:
            return {}
