"""Propose intervals and events: each end of each kind in a cycle is followed as cuts are."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np

from mocaviewer.errors import InputError
from mocaviewer.model import CutTier, Event, EventTier, Interval, IntervalTier, Ints, Recording
from mocaviewer.model.annotation import Tier
from mocaviewer.progress import Progress
from mocaviewer.proposals import tuning
from mocaviewer.proposals.hints import Hints
from mocaviewer.proposals.proposal import Proposal
from mocaviewer.signals.peaks import distance_to_nearest

Item = Interval | Event
Kind = tuple[str, str]
"""A label and a subject."""
Kinds = dict[Kind, list[Item]]
ProposeCuts = Callable[[Recording, Hints, Progress], list[Proposal]]


def propose_cycles(
    propose_cuts: ProposeCuts, rec: Recording, hints: Hints, progress: Progress
) -> list[Proposal]:
    """The other cycles of the items in `hints.tier` or, if it lacks them, in `hints.like`'s.

    Intervals that touch share one boundary, so that they touch in every cycle.
    """
    own = _by_kind(_items_of(hints.tier))
    theirs: Kinds = {}
    if hints.like is not None:
        theirs = _by_kind(_items_like(hints.like, hints.tier))
    kinds = _in_the_cycle(theirs or own)
    if not kinds:
        raise InputError(f'"{hints.tier.name}" holds nothing to follow; mark one cycle first')
    rejected = _by_kind(hints.rejected_items)

    successors = _successors(theirs or own)

    @cache
    def follow(kind: Kind, end: int) -> list[Proposal]:
        if end == 1 and kind in successors:
            return follow(successors[kind], 0)
        like = None
        if hints.like is not None and len(theirs.get(kind, ())) > 1:
            like = hints.like.with_tier(CutTier(cuts=tuple(_ends(theirs[kind], end).tolist())))
        examples = _ends(own.get(kind, []), end)
        if end == 0:
            examples = np.union1d(examples, _implied_starts(kind, own, successors))
        if like is None and not len(examples):
            return []
        refused = _ends(rejected.get(kind, []), end)
        return propose_cuts(rec, replace(hints, examples=examples, rejected=refused, like=like), progress)[:1]

    if isinstance(hints.tier, IntervalTier) and not theirs:
        starts_found = {kind: each.cuts for kind in kinds for each in follow(kind, 0)}
        widened = _successors_found(own, starts_found) | successors
        if widened != successors:
            successors = widened
            follow.cache_clear()

    items: list[Item] = []
    confidences: list[float] = []
    leader = None
    for kind in kinds:
        for starts in follow(kind, 0):
            leader = leader or starts
            if isinstance(hints.tier, EventTier):
                items += [Event(sample, *kind) for sample in starts.cuts.tolist()]
                confidences += starts.confidence.tolist()
                continue
            stops = follow(kind, 1)
            length = _usual_length(own.get(kind) or theirs[kind])
            if hints.like is not None and kind not in own:
                length *= rec.rate / hints.like.rate
            pair = _paired
            if kind in successors and stops:
                pair = _up_to_the_next
            for start, stop, confidence in pair(starts, stops, max(1, round(length))):
                if stop < rec.sample_count:
                    items.append(Interval(start, stop, *kind))
                    confidences.append(confidence)
    if leader is None:
        return []
    if len(kinds) > 1:
        leader = replace(leader, convention=f"cycles of {len(kinds)} kinds")
    proposal = Proposal.of_items(items, confidences, leader.convention, rec.rate)
    return [replace(leader, cuts=proposal.cuts, confidence=proposal.confidence, items=proposal.items)]


def _successors(kinds: Kinds) -> dict[Kind, Kind]:
    """For a kind of interval, the kind that starts just where it ends at least half of the time."""
    successors = {}
    for kind, items in kinds.items():
        if isinstance(items[0], Event):
            continue
        stops = _ends(items, 1)
        for other in _in_the_cycle(kinds):
            touching = np.isin(stops, _ends(kinds[other], 0)).sum()
            if touching >= min(len(stops), len(kinds[other])) / 2:
                successors[kind] = other
    return successors


def _successors_found(own: Kinds, starts: dict[Kind, Ints]) -> dict[Kind, Kind]:
    """One marked cycle cannot show what follows its last kind, but the `starts` that were found can."""
    successors = {}
    for kind, other in product(starts, repeat=2):
        stops = _ends(own[kind], 1)
        reach = tuning.SAME_CUT * _usual_length(own[kind])
        # Where the person marked both, the gap between them is meant.
        unmarked = np.setdiff1d(starts[other], _ends(own[other], 0))
        if np.mean(distance_to_nearest(stops, unmarked) <= reach) >= 0.5:
            successors[kind] = other
    return successors


def _implied_starts(kind: Kind, own: Kinds, successors: dict[Kind, Kind]) -> Ints:
    """Where the kinds before this one end, in cycles that do not have this one yet."""
    starts = _ends(own.get(kind, []), 0)
    implied = []
    for earlier, later in successors.items():
        if later == kind and earlier in own:
            stops = _ends(own[earlier], 1)
            reach = max(_usual_length(own[each]) for each in (earlier, kind) if each in own) / 2
            implied += stops[distance_to_nearest(stops, starts) > reach].tolist()
    return np.array(implied, dtype=np.int64)


def _usual_length(items: list[Item]) -> float:
    return float(np.median([_end(item, 1) - _end(item, 0) for item in items]))


def _paired(starts: Proposal, stops: list[Proposal], length: int) -> Iterable[tuple[int, int, float]]:
    """Each start with the stop nearest to `length` after it. With none, it is that long, and in doubt."""
    for start, confidence in zip(starts.cuts.tolist(), starts.confidence.tolist(), strict=True):
        found = (start, start + length, confidence / 2)
        for proposal in stops:
            nearest = int(np.abs(proposal.cuts - start - length).argmin())
            stop = int(proposal.cuts[nearest])
            if length / 2 <= stop - start <= 2 * length:
                found = (start, stop, min(confidence, float(proposal.confidence[nearest])))
        yield found


def _up_to_the_next(starts: Proposal, stops: list[Proposal], length: int) -> Iterable[tuple[int, int, float]]:
    """Each start with the boundary after it, however soon. The last boundary opens no further cycle."""
    (boundaries,) = stops
    next_starts = np.append(starts.cuts[1:], np.inf)
    for start, confidence, next_start in zip(
        starts.cuts.tolist(), starts.confidence, next_starts, strict=True
    ):
        following = np.searchsorted(boundaries.cuts, start, side="right")
        if following == len(boundaries.cuts):
            return
        stop = int(boundaries.cuts[following])
        if stop <= min(next_start, start + 2 * length):
            yield start, stop, min(confidence, boundaries.confidence[following])
        else:
            # A break follows, or a boundary was missed.
            yield start, int(min(next_start, start + length)), confidence / 2


def _in_the_cycle(kinds: Kinds) -> list[Kind]:
    """The commonest kind, and all that occur within a cycle of it. Others are notes of something else."""
    ordered = sorted(kinds, key=lambda kind: -len(kinds[kind]))
    if not ordered:
        return []
    starts = _ends(kinds[ordered[0]], 0)
    if len(starts) < 2:
        return ordered
    cycle = np.median(np.diff(starts))
    chosen = []
    for kind in ordered:
        samples = _ends(kinds[kind], 0)
        is_near = ((samples > starts[0] - cycle) & (samples < starts[-1] + cycle)).any()
        # What came only once in many cycles does not belong to each.
        if is_near and (len(samples) > 1 or len(starts) <= 3):
            chosen.append(kind)
    return chosen


def _items_like(other: Recording, tier: Tier) -> list[Item]:
    """Those of the tier with the same name, or else of all tiers of that kind."""
    alike = [each for each in other.tiers if type(each) is type(tier)]
    named = [each for each in alike if each.name == tier.name]
    return [item for each in named or alike for item in _items_of(each)]


def _items_of(tier: Tier) -> tuple[Item, ...]:
    if isinstance(tier, CutTier):
        return ()
    return tier.items


def _by_kind(items: Iterable[Item]) -> Kinds:
    kinds = defaultdict(list)
    for item in items:
        kinds[item.label, item.subject].append(item)
    return dict(kinds)


def _ends(items: list[Item], end: int) -> Ints:
    return np.unique(np.array([_end(item, end) for item in items], dtype=np.int64))


def _end(item: Item, end: int) -> int:
    """The start for `end` 0, and the stop for 1."""
    if isinstance(item, Event):
        return item.sample
    return (item.start, item.stop)[end]
