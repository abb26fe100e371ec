"""Changes to tiers of intervals and events. Each returns a new value."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from typing import Any, TypeVar

from mocaviewer.errors import InputError
from mocaviewer.model import INDEX_TIER, Annotation, CutTier, Event, EventTier, Interval, IntervalTier
from mocaviewer.model.annotation import Tier
from mocaviewer.model.tiers import filled_tiers

Item = Interval | Event
ItemTier = IntervalTier | EventTier
Edited = TypeVar("Edited", bound=ItemTier)


def extent(item: Item) -> tuple[int, int]:
    return (item.sample, item.sample) if isinstance(item, Event) else (item.start, item.stop)


def _position_of(tier: ItemTier, item: Item) -> int | None:
    items: tuple[Any, ...] = tier.items
    guess = bisect_left(items, item)
    if items[guess : guess + 1] == (item,):
        return guess
    # A script may have stored the items in another order.
    return items.index(item) if item in items else None


def replacing(tier: Edited, old: Item | None, new: Item | None) -> Edited:
    """Take `old` out and put `new` in its place in time; either may be None."""
    items: list[Any] = list(tier.items)
    if old is not None and (position := _position_of(tier, old)) is not None:
        del items[position]
    if new is not None:
        position = bisect_left(items, new)
        if items[position : position + 1] != [new]:
            items.insert(position, new)
    return type(tier)(tier.name, tier.annotator, tuple(items))


def placed_at(item: Item, start: int, stop: int) -> Item:
    """The item between two samples, given in either order. An event goes to `start`."""
    if isinstance(item, Event):
        return replace(item, sample=start, accepted=False)
    return replace(item, start=min(start, stop), stop=max(start, stop), accepted=False)


def shifted(item: Item, by: int, sample_count: int) -> Item:
    """Moved whole, as far as the recording's ends allow."""
    start, stop = extent(item)
    by = max(min(by, sample_count - 1 - stop), -start)
    return placed_at(item, start + by, stop + by)


def free_name(annotation: Annotation, wanted: str) -> str:
    names = (wanted if k == 1 else f"{wanted} {k}" for k in count(1))
    return next(name for name in names if annotation.tier(name) is None)


def checked_tier_name(annotation: Annotation, name: str) -> str:
    name = name.strip()
    if not name or annotation.tier(name) is not None:
        raise InputError(f'there already is a tier "{name}"' if name else "a tier needs a name")
    return name


def adding_tiers(
    annotation: Annotation, tiers: Iterable[Tier], annotator: str = ""
) -> tuple[Annotation, list[str]]:
    """Add tiers without replacing any work, and tell which had to be renamed or were there already."""
    notes = []
    for tier in tiers:
        tier = replace(tier, annotator=annotator or tier.annotator)
        present = {each.name: each for each in filled_tiers(annotation)}
        if any(
            replace(tier, name=t.name, annotator=t.annotator) == t
            for t in present.values()
            if t.name.startswith(tier.name)
        ):
            notes.append(f'"{tier.name}" is there already.')
            continue
        if tier.name in present or (tier.name == INDEX_TIER and not isinstance(tier, CutTier)):
            name = free_name(annotation, tier.name)
            notes.append(f'"{tier.name}" was added as "{name}", since its name is taken.')
            tier = replace(tier, name=name)
        annotation = annotation.with_tier(tier)
    return annotation, notes
