"""Where annotators disagree, and a tier that follows whichever of them is chosen in each place."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median, median_low
from typing import Any, Literal, cast

from mocaviewer.editing.tier_edits import Item, replacing
from mocaviewer.model import CutTier, Event, EventTier, Interval, IntervalTier
from mocaviewer.model.annotation import Tier
from mocaviewer.model.tiers import as_intervals
from mocaviewer.team.agreement import meaning
from mocaviewer.team.matching import match_points, match_segments
from mocaviewer.team.tiers import CONSENSUS

# Intervals that overlap less are two activities, not two views of one.
_SAME_ACTIVITY = 0.2
# Two cuts or events this many tolerances apart may still be one that was timed differently.
_MISTIMED_TOLERANCES = 10

Versions = tuple[Interval | None, ...]
"""Each annotator's version of one thing, None where they have nothing. A cut or event has no length."""
About = Literal["cut", "label", "interval", "event"]
"""What versions are of. "label" is that of an instance."""


@dataclass(frozen=True)
class Dispute:
    """One place at which the annotators differ."""

    about: About
    versions: Versions

    @property
    def extent(self) -> tuple[int, int]:
        present = _present(self.versions)
        return min(each.start for each in present), max(each.stop for each in present)

    @property
    def kind(self) -> str:
        """How the versions differ, in a word."""
        if None in self.versions:
            return "missing"
        meanings = {meaning(each) for each in _present(self.versions)}
        if self.about != "cut" and len(meanings) > 1:
            return "label"
        return "timing"


class Consensus:
    """`draft` has the median where all agree, and elsewhere what at least half of the annotators have.

    Likewise, it leaves an instance out of analysis if at least half of them have left it out.
    """

    def __init__(self, tiers: Mapping[str, Tier], tolerance: int) -> None:
        self.annotators = list(tiers)
        self.disputes: list[Dispute] = []
        about = _about(list(tiers.values()))
        everyone = [_items(tier, about) for tier in tiers.values()]
        kept = []
        for versions in _grouped(everyone, about, tolerance):
            present = _present(versions)
            dispute = Dispute(about, versions)
            if dispute.kind == "timing" and _spread(present) <= tolerance:
                kept.append(_median_of(present))
                continue
            self.disputes.append(dispute)
            if _is_half(len(present), len(versions)):
                kept.append(_most_typical(present))

        self.draft: Tier
        if about == "cut":
            cut_tiers = [tier for tier in tiers.values() if isinstance(tier, CutTier)]
            cuts = tuple(sorted({each.start for each in kept}))
            self.draft = _cuts_draft(cuts, cut_tiers)
            self.disputes += _label_disputes(cuts, self.disputes, cut_tiers, tolerance)
        elif about == "event":
            events = {Event(each.start, each.label, each.subject) for each in kept}
            self.draft = EventTier(CONSENSUS, items=tuple(sorted(events)))
        else:
            self.draft = IntervalTier(CONSENSUS, items=tuple(sorted(set(kept))))
        self.disputes.sort(key=lambda dispute: dispute.extent)


def choosing(tier: Tier, dispute: Dispute, annotator: int) -> Tier:
    """The consensus `tier` with one annotator's version in place of any other's."""
    chosen = dispute.versions[annotator]
    if not isinstance(tier, CutTier):
        cleared = replacing(tier, {_as_item(each, tier) for each in _present(dispute.versions)}, ())
        if chosen is None:
            return cleared
        return replacing(cleared, (), [_as_item(chosen, tier)])
    if dispute.about == "label":
        assert chosen  # Everyone has a version of a label, if only an empty one.
        return tier.labelling(dict.fromkeys(_instances_in(tier, dispute), chosen.label))

    held = {each.start for each in _present(dispute.versions)}.intersection(tier.cuts)
    if chosen is None:
        return tier.removing(held)
    if held:
        return tier.with_cuts((set(tier.cuts) - held) | {chosen.start})
    tier = tier.adding([chosen.start])
    begun = tier.cuts.index(chosen.start)
    if chosen.label and begun < tier.instance_count:
        return tier.labelling({begun: chosen.label})
    return tier


def followed(tier: Tier, dispute: Dispute) -> list[int]:
    """The annotators whose version the consensus `tier` has."""
    versions = list(enumerate(dispute.versions))
    if isinstance(tier, CutTier) and dispute.about == "label":
        labels = tier.instance_labels
        held = {labels[number] for number in _instances_in(tier, dispute)}
        return [annotator for annotator, version in versions if version and held == {version.label}]
    holders = [annotator for annotator, version in versions if version and _holds(tier, version)]
    if holders:
        return holders
    return [annotator for annotator, version in versions if version is None]


def _holds(tier: Tier, version: Interval) -> bool:
    if isinstance(tier, CutTier):
        return version.start in tier.cuts
    item = _as_item(version, tier)
    items = cast(Sequence[Any], tier.items)
    place = bisect_left(items, item)
    return place < len(items) and items[place] == item


def _about(tiers: Sequence[Tier]) -> About:
    """Tiers of different kinds are compared as intervals."""
    if all(isinstance(tier, CutTier) for tier in tiers):
        return "cut"
    if all(isinstance(tier, EventTier) for tier in tiers):
        return "event"
    return "interval"


def _items(tier: Tier, about: About) -> Sequence[Interval]:
    """A cut carries the label of the instance that it starts."""
    if isinstance(tier, CutTier) and about == "cut":
        return list(map(Interval, tier.cuts, tier.cuts, (*tier.instance_labels, "")))
    return sorted(as_intervals(tier), key=lambda item: item.start)


def _present(versions: Versions) -> list[Interval]:
    return [each for each in versions if each is not None]


def _is_half(votes: int, voters: int) -> bool:
    """Whether that is at least half."""
    return 2 * votes >= voters


def _spread(versions: list[Interval]) -> int:
    """How many samples apart the versions are, at the end where they differ more."""
    starts = [each.start for each in versions]
    stops = [each.stop for each in versions]
    return max(max(starts) - min(starts), max(stops) - min(stops))


def _median_of(versions: list[Interval]) -> Interval:
    return replace(
        versions[0],
        start=median_low(each.start for each in versions),
        stop=median_low(each.stop for each in versions),
        left_out=_is_half(sum(each.left_out for each in versions), len(versions)),
    )


def _most_typical(versions: list[Interval]) -> Interval:
    """Of those with the commonest label, the one nearest to the others."""
    votes = Counter(map(meaning, versions))

    def oddness(one: Interval) -> tuple[int, int]:
        distance = sum(abs(one.start - other.start) + abs(one.stop - other.stop) for other in versions)
        return -votes[meaning(one)], distance

    return min(versions, key=oddness)


def _cuts_draft(cuts: tuple[int, ...], tiers: list[CutTier]) -> CutTier:
    """These cuts, with each instance labelled and left out as the annotators have it."""
    labels = {}
    left_out = []
    for number, versions in enumerate(_instances_between(list(pairwise(cuts)), tiers)):
        labelled = [each for each in versions if each.label]
        if labelled:
            labels[number] = _most_typical(labelled).label
        if _is_half(sum(each.left_out for each in versions), len(versions)):
            left_out.append(number)
    return CutTier(CONSENSUS, cuts=cuts).labelling(labels).leaving_out(left_out)


def _label_disputes(
    cuts: tuple[int, ...], cut_disputes: list[Dispute], tiers: list[CutTier], tolerance: int
) -> list[Dispute]:
    """Between all cuts that the consensus may come to have, though not in the gap of a mistimed one."""
    optional_cuts = [each.extent[0] for each in cut_disputes if each.kind == "missing"]
    edges = sorted({*cuts, *optional_cuts})
    stretches = [(start, stop) for start, stop in pairwise(edges) if stop - start > tolerance]
    disputes = []
    for versions in _instances_between(stretches, tiers):
        meanings = {meaning(each) for each in versions if each.label}
        if len(meanings) > 1:
            disputes.append(Dispute("label", versions))
    return disputes


def _instances_between(stretches: list[tuple[int, int]], tiers: list[CutTier]) -> list[tuple[Interval, ...]]:
    """For each stretch, what each annotator says of their own instance that holds its middle.

    It is empty if nobody has labelled or left out anything, which saves the time for plain cuts.
    """
    if not any(tier.labels or tier.left_out for tier in tiers):
        return []
    by_annotator = []
    for tier in tiers:
        labels = tier.instance_labels
        own = []
        for start, stop in stretches:
            number = tier.instance_at((start + stop) // 2)
            if number is None:
                own.append(Interval(start, stop))
            else:
                own.append(Interval(start, stop, labels[number], left_out=tier.cuts[number] in tier.left_out))
        by_annotator.append(own)
    return list(zip(*by_annotator, strict=True))


def _grouped(everyone: list[Sequence[Interval]], about: About, tolerance: int) -> list[Versions]:
    """Each annotator's items joined to the groups that those before them have made."""
    # Points far apart, both for their usual spacing and for the tolerance, are not two views of one.
    reach: float = _MISTIMED_TOLERANCES * tolerance
    spacings = [after.start - before.start for items in everyone for before, after in pairwise(items)]
    if spacings:
        reach = max(reach, median(spacings) / 2)

    # Each group's first item, and all its versions so far.
    groups: list[tuple[Interval, list[Interval | None]]] = []
    for annotator, items in enumerate(everyone):
        groups.sort(key=lambda group: group[0].start)
        firsts = [first for first, _ in groups]
        if about == "interval":
            pairs, overlaps = match_segments(firsts, items)
            partner = dict(pairs[overlaps >= _SAME_ACTIVITY].tolist())
        else:
            starts = [item.start for item in items]
            partner = _paired_points([first.start for first in firsts], starts, tolerance, reach)
        for place, (_, versions) in enumerate(groups):
            if place in partner:
                versions.append(items[partner[place]])
            else:
                versions.append(None)
        joined = set(partner.values())
        for place, item in enumerate(items):
            if place not in joined:
                earlier: list[Interval | None] = [None] * annotator
                groups.append((item, [*earlier, item]))
    return [tuple(versions) for _, versions in groups]


def _paired_points(a: list[int], b: list[int], tolerance: int, reach: float) -> dict[int, int]:
    """Those within the tolerance; then those within `reach` that are each the other's nearest."""
    if not b:
        return {}
    partner = dict(match_points(a, b, tolerance).tolist())
    taken = set(partner.values())
    for i, point in enumerate(a):
        if i in partner:
            continue
        j = _nearest(b, point)
        if j not in taken and _nearest(a, b[j]) == i and abs(point - b[j]) <= reach:
            partner[i] = j
    return partner


def _nearest(points: list[int], sample: int) -> int:
    """The position in the sorted `points` of the one nearest to `sample`."""
    after = bisect_left(points, sample)
    neighbours = range(max(0, after - 1), min(len(points), after + 1))
    return min(neighbours, key=lambda place: abs(points[place] - sample))


def _as_item(version: Interval, tier: Tier) -> Item:
    if isinstance(tier, EventTier):
        return Event(version.start, version.label, version.subject)
    return version


def _instances_in(tier: CutTier, dispute: Dispute) -> list[int]:
    """The instances whose middle lies in the disputed stretch, or else the one that holds its middle."""
    first, last = dispute.extent
    inside = [k for k, (start, stop) in enumerate(pairwise(tier.cuts)) if first <= (start + stop) / 2 <= last]
    if inside:
        return inside
    around = tier.instance_at((first + last) // 2)
    if around is None:
        return []
    return [around]
