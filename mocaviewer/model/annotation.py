"""An annotation: named tiers of cuts, intervals or events, each with its annotator."""

from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Self

from mocaviewer.errors import InputError
from mocaviewer.model.cuts import INDEX_TIER, CutTier, Instance, whole_sample

FILE_EVENTS = "file events"
"""The name of the tier of a source's own events. An annotation holds it only once they are edited."""


@dataclass(frozen=True, order=True, slots=True)
class Interval:
    """Samples `start` to `stop`, both included.

    Attributes
    ----------
    start, stop
        Whole samples, from 0.
    label, subject
        What is done, and by whom.
    accepted
        It came from a proposal, and no person has moved it.
    left_out
        A person has left it out of all analysis.
    ongoing
        It was started and not ended yet. `stop` is as far as the person had come.
    """

    start: int
    stop: int
    label: str = ""
    subject: str = ""
    accepted: bool = False
    left_out: bool = False
    ongoing: bool = False

    def __post_init__(self) -> None:
        # Scripts give numpy's numbers, which an annotation file could not hold or read back.
        if not (type(self.start) is type(self.stop) is int):
            object.__setattr__(self, "start", whole_sample(self.start))
            object.__setattr__(self, "stop", whole_sample(self.stop))
        _make_text(self)
        if not 0 <= self.start <= self.stop:
            raise InputError("an interval cannot start before the recording or stop before it starts")


@dataclass(frozen=True, order=True, slots=True)
class Event:
    """One labelled instant.

    Attributes
    ----------
    sample
        A whole sample, from 0.
    label
        What happens, such as "Foot Strike".
    subject
        Who or which side it concerns, such as a C3D context.
    accepted
        It came from a proposal, and no person has moved it.
    """

    sample: int
    label: str = ""
    subject: str = ""
    accepted: bool = False

    def __post_init__(self) -> None:
        if type(self.sample) is not int:
            object.__setattr__(self, "sample", whole_sample(self.sample))
        _make_text(self)


def _make_text(item: Interval | Event) -> None:
    """A script may label with the numbers of its classes."""
    if not (type(item.label) is type(item.subject) is str):
        object.__setattr__(item, "label", str(item.label))
        object.__setattr__(item, "subject", str(item.subject))


@dataclass(frozen=True)
class IntervalTier:
    """Intervals, which may overlap.

    Attributes
    ----------
    name
        Distinct among a recording's tiers.
    annotator
        Who made it, or "".
    items
        Given in any order, and kept in order of their start.
    """

    name: str
    annotator: str = ""
    items: tuple[Interval, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "items", tuple(sorted(self.items, key=attrgetter("start"))))

    @property
    def kept_instances(self) -> dict[int, Instance]:
        """The intervals that are not left out, by their number from 0. Analysis and exports use these."""
        kept = {}
        for number, item in enumerate(self.items):
            only_started = item.ongoing and item.stop == item.start
            if not item.left_out and not only_started:
                kept[number] = Instance(item.start, item.stop, item.label)
        return kept


@dataclass(frozen=True)
class EventTier:
    """Labelled instants.

    Attributes
    ----------
    name
        Distinct among a recording's tiers.
    annotator
        Who made it, or "".
    items
        Given in any order, and kept in order of their sample.
    """

    name: str
    annotator: str = ""
    items: tuple[Event, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "items", tuple(sorted(self.items, key=attrgetter("sample"))))


Tier = CutTier | IntervalTier | EventTier


@dataclass(frozen=True)
class Annotation:
    """One person's tiers for one recording.

    Attributes
    ----------
    index
        The tier of cuts that a `.mat` stores.
    cut_tiers, interval_tiers, event_tiers
        The other tiers, by their kind.
    """

    index: CutTier = CutTier()  # noqa: RUF009  (immutable)
    cut_tiers: tuple[CutTier, ...] = ()
    interval_tiers: tuple[IntervalTier, ...] = ()
    event_tiers: tuple[EventTier, ...] = ()

    @property
    def tiers(self) -> tuple[Tier, ...]:
        """All of them, `index` first."""
        return (self.index, *self.cut_tiers, *self.interval_tiers, *self.event_tiers)

    def tier(self, name: str) -> Tier | None:
        """The tier of this name, or None."""
        return next((tier for tier in self.tiers if tier.name == name), None)

    def with_tier(self, tier: Tier) -> Self:
        """Add a tier, or replace the one of the same name."""
        if tier.name == INDEX_TIER and not isinstance(tier, CutTier):
            raise InputError(f'the tier name "{INDEX_TIER}" is kept for cuts')
        return self._holding({each.name: each for each in self.tiers} | {tier.name: tier})

    def without_tier(self, name: str) -> Self:
        """Remove the tier of this name. `index` stays, without its cuts."""
        return self._holding({tier.name: tier for tier in self.tiers if tier.name != name})

    def _holding(self, tiers: dict[str, Tier]) -> Self:
        cuts = {name: tier for name, tier in tiers.items() if isinstance(tier, CutTier)}
        return replace(
            self,
            index=cuts.pop(INDEX_TIER, CutTier()),
            cut_tiers=tuple(cuts.values()),
            interval_tiers=tuple(tier for tier in tiers.values() if isinstance(tier, IntervalTier)),
            event_tiers=tuple(tier for tier in tiers.values() if isinstance(tier, EventTier)),
        )
