"""Changes to tiers of every kind. Each returns a new value."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from itertools import count
from operator import attrgetter
from typing import Any, TypeVar

from mocaviewer.errors import InputError
from mocaviewer.model import (
    FILE_EVENTS,
    INDEX_TIER,
    Annotation,
    CutTier,
    Event,
    EventTier,
    Interval,
    IntervalTier,
)
from mocaviewer.model.annotation import Tier
from mocaviewer.model.tiers import filled_tiers, kind_of

Item = int | Interval | Event
"""One thing in a tier. A cut is its sample."""
LabelledItem = Interval | Event
ItemTier = IntervalTier | EventTier
EditedTier = TypeVar("EditedTier", bound=ItemTier)
Moved = TypeVar("Moved", bound=LabelledItem)

# With more items than this to change, sorting the whole tier again is quicker than placing each.
_FEW = 20


def extent(item: Item) -> tuple[int, int]:
    """The first and the last sample."""
    if isinstance(item, Interval):
        return item.start, item.stop
    if isinstance(item, Event):
        return item.sample, item.sample
    return item, item


def start_of(item: Item) -> int:
    return extent(item)[0]


def items_of(tier: Tier) -> Sequence[Item]:
    if isinstance(tier, CutTier):
        return tier.cuts
    return tier.items


def in_order(tier: Tier) -> list[Item]:
    """`items_of`, sorted by their start even if a script stored them otherwise."""
    if isinstance(tier, CutTier):
        return list(tier.cuts)
    return sorted(items_of(tier), key=_start_getter(tier))


def noun_of(tier: Tier) -> str:
    """What one of `items_of` is called."""
    if isinstance(tier, CutTier):
        return "cut"
    return kind_of(tier)


def position_of(tier: Tier, item: Item) -> int | None:
    """Where `item` is among `items_of`, if it is there."""
    items: Sequence[Any] = items_of(tier)
    if not items or _type_of(item) is not _type_of(items[0]):
        return None
    guess = bisect_left(items, item)
    if guess < len(items) and items[guess] == item:
        return guess
    if isinstance(tier, CutTier):
        return None
    # A script may have stored them in another order. Comparing only the starts is ten times as quick.
    starts = list(map(_start_getter(tier), items))
    position = -1
    for _ in range(starts.count(start_of(item))):
        position = starts.index(start_of(item), position + 1)
        if items[position] == item:
            return position
    return None


def _type_of(item: Item) -> type:
    """A cut may be any kind of integer."""
    if isinstance(item, Interval | Event):
        return type(item)
    return int


def _start_getter(tier: ItemTier) -> Callable[[Any], int]:
    """Like `start_of`, and far quicker on many items."""
    if isinstance(tier, EventTier):
        return attrgetter("sample")
    return attrgetter("start")


def replacing(tier: EditedTier, old: Collection[Item], new: Collection[Item]) -> EditedTier:
    """Take `old` out, and put each of `new` in its place in time unless it is there already."""
    items: list[Any] = list(tier.items)
    if len(old) + len(new) > _FEW:
        items = sorted(set(items).difference(old).union(new))
        return type(tier)(tier.name, tier.annotator, tuple(items))
    positions = [position_of(tier, item) for item in old]
    for position in sorted((each for each in positions if each is not None), reverse=True):
        del items[position]
    for item in new:
        position = bisect_left(items, item)
        if items[position : position + 1] != [item]:
            items.insert(position, item)
    return type(tier)(tier.name, tier.annotator, tuple(items))


def placed_at(item: Moved, start: int, stop: int) -> Moved:
    """The item between two samples, given in either order. An event goes to `start`."""
    moved: Any = item
    if isinstance(item, Event):
        return replace(moved, sample=start, accepted=False)
    return replace(moved, start=min(start, stop), stop=max(start, stop), accepted=False)


def shifted(items: Sequence[Moved], by: int, sample_count: int) -> tuple[list[Moved], int]:
    """The items moved together as far as the recording's ends allow, and how far that was."""
    extents = [extent(item) for item in items]
    by = min(by, sample_count - 1 - max(stop for _, stop in extents))
    by = max(by, -min(start for start, _ in extents))
    moved = [
        placed_at(item, start + by, stop + by) for item, (start, stop) in zip(items, extents, strict=True)
    ]
    return moved, by


def matches(label: str, subject: str, search: str) -> bool:
    """Whether every word of `search` is in the label or the subject."""
    text = f"{subject} {label}".casefold()
    return all(word in text for word in search.casefold().split())


def free_name(annotation: Annotation, wanted: str) -> str:
    """`wanted`, with a number after it if a tier has that name."""
    name = wanted
    for number in count(2):
        if annotation.tier(name) is None and name != FILE_EVENTS:
            break
        name = f"{wanted} {number}"
    return name


def checked_tier_name(annotation: Annotation, name: str) -> str:
    name = name.strip()
    if not name:
        raise InputError("a tier needs a name")
    if name == FILE_EVENTS:
        raise InputError(f'the name "{name}" is kept for the events that a recording\'s file holds')
    if annotation.tier(name) is not None:
        raise InputError(f'there already is a tier "{name}"')
    return name


def adding_tiers(
    annotation: Annotation, tiers: Iterable[Tier], annotator: str = ""
) -> tuple[Annotation, list[str]]:
    """Add tiers without replacing any work, and tell which had to be renamed or were there already."""
    notes = []
    for tier in tiers:
        tier = replace(tier, annotator=annotator or tier.annotator)
        present = {each.name: each for each in filled_tiers(annotation)}
        if any(_is_copy(each, tier) for each in present.values()):
            notes.append(f'"{tier.name}" is there already.')
            continue
        is_reserved = tier.name == FILE_EVENTS or (tier.name == INDEX_TIER and not isinstance(tier, CutTier))
        if tier.name in present or is_reserved:
            name = free_name(annotation, tier.name)
            notes.append(f'"{tier.name}" was added as "{name}", since its name is taken.')
            tier = replace(tier, name=name)
        annotation = annotation.with_tier(tier)
    return annotation, notes


def _is_copy(present: Tier, new: Tier) -> bool:
    """Whether a tier holds the same under the same name, or under that name with a number after it."""
    if not present.name.startswith(new.name):
        return False
    return replace(new, name=present.name, annotator=present.annotator) == present
