"""An annotation: named tiers of cuts, intervals or events, each with its annotator."""

from dataclasses import dataclass, replace
from typing import Self

from mocaviewer.errors import InputError
from mocaviewer.model.cuts import INDEX_TIER, CutTier


@dataclass(frozen=True, order=True, slots=True)
class Interval:
    """Samples `start` to `stop`, both included. `accepted` marks one that came from a proposal."""

    start: int
    stop: int
    label: str = ""
    subject: str = ""
    accepted: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.start <= self.stop:
            raise InputError("an interval cannot start before the recording or stop before it starts")


@dataclass(frozen=True, order=True, slots=True)
class Event:
    """One labelled instant. `subject` is who or which side it concerns, such as a C3D context."""

    sample: int
    label: str = ""
    subject: str = ""
    accepted: bool = False


@dataclass(frozen=True)
class IntervalTier:
    """Intervals in order of their start. They may overlap."""

    name: str
    annotator: str = ""
    items: tuple[Interval, ...] = ()


@dataclass(frozen=True)
class EventTier:
    """Events in order of their sample."""

    name: str
    annotator: str = ""
    items: tuple[Event, ...] = ()


Tier = CutTier | IntervalTier | EventTier


@dataclass(frozen=True)
class Annotation:
    """One person's tiers for one recording. `index` is the tier of cuts that a `.mat` stores."""

    index: CutTier = CutTier()  # noqa: RUF009  (immutable)
    cut_tiers: tuple[CutTier, ...] = ()
    interval_tiers: tuple[IntervalTier, ...] = ()
    event_tiers: tuple[EventTier, ...] = ()

    @property
    def tiers(self) -> tuple[Tier, ...]:
        return (self.index, *self.cut_tiers, *self.interval_tiers, *self.event_tiers)

    def tier(self, name: str) -> Tier | None:
        return next((tier for tier in self.tiers if tier.name == name), None)

    def with_tier(self, tier: Tier) -> Self:
        """Add a tier, or replace the one of the same name."""
        if tier.name == INDEX_TIER and not isinstance(tier, CutTier):
            raise InputError(f'the tier name "{INDEX_TIER}" is kept for cuts')
        return self._holding({each.name: each for each in self.tiers} | {tier.name: tier})

    def without_tier(self, name: str) -> Self:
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
