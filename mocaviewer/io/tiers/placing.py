"""Put another tool's rows onto a recording's samples, and report what does not fit."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

from mocaviewer.errors import FileError, InputError
from mocaviewer.io.tiers.clocks import ASSUMED, Clock
from mocaviewer.model import Event, EventTier, Interval, IntervalTier, Recording
from mocaviewer.model.annotation import Tier
from mocaviewer.model.tiers import as_cuts
from mocaviewer.wording import first_few

DEFAULT_TIER = "activities"
UNITS = ("seconds", "milliseconds", "samples")

_Item = tuple[int, int, str, str]
"""Start, stop, label and subject."""


class NeedsChoice(FileError):
    """The file can be read in several ways. `option` is the field of `Options` that settles it."""

    def __init__(self, path: Path, cause: str, option: str, choices: Sequence[str]) -> None:
        super().__init__(path, f"{cause}; choose with --{option}: {first_few(choices)}")
        self.question, self.option, self.choices = cause, option, choices


@dataclass(frozen=True)
class Options:
    """What a file may leave unsaid.

    Attributes
    ----------
    unit
        One of `UNITS`, for a table's times. Samples, or frames, count from 1.
    fps
        The rate at which samples or frames are counted, if it is not the recording's.
    offset
        The recording's seconds at the file's time 0.
    part
        The video or observation to take from a table that holds several.
    """

    unit: str | None = None
    fps: float | None = None
    offset: float | None = None
    part: str | None = None


class Span(NamedTuple):
    """Seconds on the file's clock. An event has no `stop`. `where` names the row in a report."""

    start: float
    stop: float | None
    label: str
    subject: str
    where: str
    tier: str = DEFAULT_TIER
    annotator: str = ""

    @property
    def end(self) -> float:
        """Its stop, or an event's own time."""
        if self.stop is None:
            return self.start
        return self.stop

    def between(self, start: float, end: float) -> Self:
        """The same span at other times. An event stays one."""
        if self.stop is None:
            return self._replace(start=start)
        return self._replace(start=start, stop=end)

    def retimed(self, convert: Callable[[float], float]) -> Self:
        return self.between(convert(self.start), convert(self.end))


@dataclass
class Imported:
    """What another tool's file held.

    Attributes
    ----------
    tiers
        On the recording's samples, from 0. `rec.with_tier` adds one.
    notes
        What could not be carried over, and anything that had to be assumed.
    """

    tiers: list[Tier] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def clock_assumed(self) -> bool:
        """Whether the file does not say what its times count from, where that makes a difference."""
        return any(note.startswith(ASSUMED) for note in self.notes)

    def turn_into_cuts(self, names: Collection[str]) -> None:
        """Make cuts of these tiers, which were cuts before a format without any held them."""
        for position, tier in enumerate(self.tiers):
            if tier.name in names:
                try:
                    self.tiers[position] = replace(as_cuts(tier), name=tier.name)
                except InputError as error:
                    self.notes.append(f"{error}.")


def counted_note(what: str, places: Sequence[str]) -> list[str]:
    """A note on how many rows something happened to, and which; or no note."""
    if not places:
        return []
    return [f"{what}: {len(places):,} ({first_few(places)})."]


def place(spans: Iterable[Span], rec: Recording, clock: Clock = Clock()) -> Imported:  # noqa: B008
    """Put each span on the nearest samples. What lies outside the recording is reported."""
    last = rec.sample_count - 1
    extent = f"the {rec.duration:g} s of {rec.name}"
    troubles = defaultdict[str, list[str]](list)
    # By tier, annotator, and whether they are events.
    placed = defaultdict[tuple[str, str, bool], set[_Item]](set)

    def sample_at(time: float) -> int:
        """One that is far outside, or infinite, is brought to just outside."""
        return round(min(max(clock.recording_seconds(time) * rec.rate, -2), last + 2))

    for span in spans:
        is_event = span.stop is None
        start, stop = sample_at(span.start), sample_at(span.end)
        if span.end < span.start:
            troubles["Left out, stopping before they start"].append(span.where)
            continue
        # The last sample lasts until the time of the one after it.
        is_at_the_end = is_event and start == last + 1
        if stop < 0 or (start > last and not is_at_the_end):
            troubles[f"Left out, lying outside {extent}"].append(span.where)
            continue
        item = (min(max(start, 0), last), min(stop, last), span.label, span.subject)
        items = placed[span.tier, span.annotator, is_event]
        if item in items:
            troubles["Left out, repeating another"].append(span.where)
        elif start < 0 or stop > last + 1:
            troubles[f"Shortened to {extent}"].append(span.where)
        items.add(item)
    notes = [note for what, places in troubles.items() for note in counted_note(what, places)]
    return Imported(_tiers(placed), [*notes, *clock.notes])


def _tiers(placed: dict[tuple[str, str, bool], set[_Item]]) -> list[Tier]:
    """A tier holds one kind of item, by one person, and has a name of its own."""
    people = defaultdict[str, set[str]](set)
    for name, annotator, _ in placed:
        people[name].add(annotator)
    tiers: list[Tier] = []
    for (name, annotator, are_events), items in placed.items():
        own_name = name
        if are_events and name == DEFAULT_TIER:
            own_name = "events"
        elif are_events and (name, annotator, False) in placed:
            own_name = f"{name} events"
        if annotator and len(people[name]) > 1:
            own_name += f" ({annotator})"
        if are_events:
            events = tuple(Event(sample, label, subject) for sample, _, label, subject in sorted(items))
            tiers.append(EventTier(own_name, annotator, events))
        else:
            tiers.append(IntervalTier(own_name, annotator, tuple(Interval(*item) for item in sorted(items))))
    return tiers
