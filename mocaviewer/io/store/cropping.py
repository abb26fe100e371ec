"""Move an annotation to other samples, crop it, and join a cropped one to what was left outside."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from mocaviewer.model import Annotation, CutTier, EventTier, Interval, IntervalTier
from mocaviewer.model.annotation import Tier
from mocaviewer.model.tiers import as_intervals


class _Mark(NamedTuple):
    """What goes with a cut wherever it is moved. `label` and `left_out` are of the instance it starts."""

    label: str
    accepted: bool
    left_out: bool


def moved(annotation: Annotation, to: Callable[[int], int]) -> Annotation:
    """With every sample put through `to`, which must keep their order."""
    for tier in annotation.tiers:
        annotation = annotation.with_tier(_moved(tier, to))
    return annotation


def cropped(annotation: Annotation, start: int, count: int) -> Annotation:
    """What lies in `count` samples from `start`, counted from there. Intervals are cut short at the ends."""
    window = range(start, start + count)
    for tier in annotation.tiers:
        annotation = annotation.with_tier(_within(tier, window))
    return moved(annotation, lambda sample: sample - start)


def count_outside(annotation: Annotation, start: int, count: int) -> int:
    """The cuts, intervals and events that cropping would drop or cut short."""
    window = range(start, start + count)
    outside = 0
    for tier in annotation.tiers:
        if isinstance(tier, CutTier):
            outside += sum(cut not in window for cut in tier.cuts)
        else:
            outside += sum(item.start not in window or item.stop not in window for item in as_intervals(tier))
    return outside


def joined(whole: Annotation, part: Annotation, start: int, count: int) -> Annotation:
    """`whole` with its `count` samples from `start` as they are in `part`, which was cropped from it."""
    window = range(start, start + count)
    result = moved(part, lambda sample: sample + start)
    for old in whole.tiers:
        new = result.tier(old.name)
        if new is None and count_outside(Annotation().with_tier(old), start, count):
            # Removed or renamed while cropped, by someone who could not see the rest of it.
            new = type(old)(old.name, old.annotator)
        if isinstance(old, CutTier) and isinstance(new, CutTier):
            result = result.with_tier(_joined_cuts(old, new, window))
        elif isinstance(old, IntervalTier) and isinstance(new, IntervalTier):
            result = result.with_tier(_joined_intervals(old, new, window))
        elif isinstance(old, EventTier) and isinstance(new, EventTier):
            outside = [event for event in old.items if event.sample not in window]
            result = result.with_tier(replace(new, items=tuple(sorted([*outside, *new.items]))))
    return result


def _moved(tier: Tier, to: Callable[[int], int]) -> Tier:
    if isinstance(tier, EventTier):
        return replace(tier, items=tuple(replace(event, sample=to(event.sample)) for event in tier.items))
    if isinstance(tier, IntervalTier):
        intervals = (replace(each, start=to(each.start), stop=to(each.stop)) for each in tier.items)
        return replace(tier, items=tuple(intervals))
    # At a lower rate two cuts may become one.
    return _with_marks(tier, {to(cut): mark for cut, mark in _marks(tier).items()})


def _within(tier: Tier, window: range) -> Tier:
    if isinstance(tier, EventTier):
        return replace(tier, items=tuple(event for event in tier.items if event.sample in window))
    if isinstance(tier, IntervalTier):
        parts = (_part_within(interval, window) for interval in tier.items)
        return replace(tier, items=tuple(sorted(part for part in parts if part)))
    return _with_marks(tier, {cut: mark for cut, mark in _marks(tier).items() if cut in window})


def _part_within(interval: Interval, window: range) -> Interval | None:
    start, stop = max(interval.start, window[0]), min(interval.stop, window[-1])
    if start > stop:
        return None
    return replace(interval, start=start, stop=stop)


def _joined_intervals(old: IntervalTier, new: IntervalTier, window: range) -> IntervalTier:
    items = list(new.items)
    for interval in old.items:
        part = _part_within(interval, window)
        if part is None:
            items.append(interval)
        elif part != interval and part in items:
            items[items.index(part)] = interval
        else:
            # Its part inside has been edited or removed, which says nothing about the rest.
            if interval.start < window[0]:
                items.append(replace(interval, stop=window[0]))
            if interval.stop > window[-1]:
                items.append(replace(interval, start=window[-1]))
    return replace(new, items=tuple(sorted(items)))


def _joined_cuts(old: CutTier, new: CutTier, window: range) -> CutTier:
    before, now = _marks(old), _marks(new)
    marks = {cut: mark for cut, mark in before.items() if cut not in window} | now
    # The instance from the last cut inside runs out of the window, so only `old` knows about it.
    leaving = old.instance_at(window[-1])
    if new.cuts and leaving is not None:
        last = new.cuts[-1]
        marks[last] = before[old.cuts[leaving]]._replace(accepted=now[last].accepted)
    return _with_marks(new, marks)


def _marks(tier: CutTier) -> dict[int, _Mark]:
    labels = (*tier.instance_labels, "")
    return {
        cut: _Mark(labels[k], cut in tier.accepted, cut in tier.left_out) for k, cut in enumerate(tier.cuts)
    }


def _with_marks(tier: CutTier, marks: dict[int, _Mark]) -> CutTier:
    cuts = tuple(sorted(marks))
    labels = tuple(marks[cut].label for cut in cuts[:-1])
    if not any(labels):
        labels = ()
    return replace(
        tier,
        cuts=cuts,
        labels=labels,
        accepted=frozenset(cut for cut in cuts if marks[cut].accepted),
        left_out=frozenset(cut for cut in cuts[:-1] if marks[cut].left_out),
    )
