"""What holds for tiers of every kind."""

import heapq
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from mocaviewer.errors import InputError
from mocaviewer.model.annotation import Annotation, EventTier, Interval, Tier
from mocaviewer.model.cuts import CutTier, labelled_cuts
from mocaviewer.wording import counted


def folded(text: str) -> str:
    """Typed text without what makes no difference to a reader: case, spacing and how accents are encoded."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def size_of(tier: Tier) -> int:
    """How many instances, intervals or events a tier holds."""
    if isinstance(tier, CutTier):
        return tier.instance_count
    return len(tier.items)


def is_filled(tier: Tier) -> bool:
    """Whether it holds anything, if only one cut."""
    if isinstance(tier, CutTier):
        return bool(tier.cuts)
    return bool(tier.items)


def kind_of(tier: Tier) -> str:
    """What one of its items is called."""
    if isinstance(tier, CutTier):
        return "instance"
    if isinstance(tier, EventTier):
        return "event"
    return "interval"


def contents(annotation: Annotation) -> str:
    """Such as "18 cuts, 3 intervals (1 not ended yet)"."""
    counts = Counter(cut=len(annotation.index.cuts))
    for tier in annotation.tiers[1:]:
        counts[kind_of(tier)] += size_of(tier)
    parts = {kind: counted(count, kind) for kind, count in counts.items() if count}
    ongoing = sum(item.ongoing for tier in annotation.interval_tiers for item in tier.items)
    if ongoing:
        parts["interval"] += f" ({ongoing} not ended yet)"
    return ", ".join(parts.values()) or "0 cuts"


def filled_tiers(annotation: Annotation) -> list[Tier]:
    return list(filter(is_filled, annotation.tiers))


def as_intervals(tier: Tier) -> tuple[Interval, ...]:
    """An instance runs from cut to cut, and an event starts and stops at once."""
    if isinstance(tier, CutTier):
        return tuple(
            Interval(*instance, left_out=instance.start in tier.left_out) for instance in tier.instances
        )
    if isinstance(tier, EventTier):
        return tuple(Interval(e.sample, e.sample, e.label, e.subject) for e in tier.items)
    return tier.items


def accepted_boundaries(tier: Tier) -> frozenset[int]:
    """The cuts, events and edges of intervals that came from a proposal and that no person has moved."""
    if isinstance(tier, CutTier):
        return tier.accepted
    if isinstance(tier, EventTier):
        return frozenset(event.sample for event in tier.items if event.accepted)
    return frozenset(edge for item in tier.items if item.accepted for edge in (item.start, item.stop))


def as_cuts(tier: Tier) -> CutTier:
    """A cut at each edge or event. The time between two intervals becomes an instance without a label."""
    if isinstance(tier, CutTier):
        return CutTier(annotator=tier.annotator, cuts=tier.cuts, labels=tier.labels, left_out=tier.left_out)
    starts: dict[int, str] = {}
    reached = 0
    for item in sorted(as_intervals(tier)):
        if item.start < reached:
            raise InputError(
                f'"{tier.name}" cannot become cuts: intervals overlap at sample {item.start + 1}'
            )
        starts[item.start] = item.label
        starts.setdefault(item.stop, "")
        reached = item.stop
    made = labelled_cuts(starts)
    left_out = frozenset(item.start for item in as_intervals(tier) if item.left_out)
    return replace(made, annotator=tier.annotator, left_out=left_out.intersection(made.cuts[:-1]))


def stack_rows(spans: Iterable[tuple[int, int]]) -> list[int]:
    """The first free row for each (start, stop), given in order of start. Spans that touch share a row."""
    rows: list[int] = []
    busy: list[tuple[int, int]] = []
    free: list[int] = []
    for start, stop in spans:
        while busy and busy[0][0] <= start:
            heapq.heappush(free, heapq.heappop(busy)[1])
        row = len(busy)
        if free:
            row = heapq.heappop(free)
        rows.append(row)
        heapq.heappush(busy, (max(stop, start + 1), row))
    return rows
