"""Fit proposed instances, which are labelled intervals, to a tier of cuts as it stands now."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from mocaviewer.editing.tier_edits import Item, LabelledItem, extent
from mocaviewer.model import CutTier, Interval
from mocaviewer.proposals.proposal import rejection_radius

# A proposed boundary goes to a cut that lies within this share of an instance's length of it.
_CLINGING = 0.25


def fitted(items: Sequence[LabelledItem], cuts: Sequence[int], moved: Mapping[int, int]) -> list[Interval]:
    """The instances with their ends on the person's cuts, so that accepting them leaves no sliver.

    `moved` gives the sample that a cut was moved from. An instance that it was moved over has no length.
    """
    boundaries = sorted({end for item in items for end in extent(item)})
    places = _clinging(boundaries, cuts) | _swept(boundaries, cuts, moved)
    instances = []
    for item in items:
        start, stop = (places.get(end, end) for end in extent(item))
        instances.append(Interval(start, max(start, stop), item.label))
    return instances


def lies_within(instance: Interval, others: Iterable[Item]) -> bool:
    """Whether more than half of the instance lies in one of the others."""
    for start, stop in map(extent, others):
        shared = min(stop, instance.stop) - max(start, instance.start)
        if shared > (instance.stop - instance.start) / 2:
            return True
    return False


def labels_under(tier: CutTier, items: Iterable[Item]) -> list[str]:
    """The label of the instance under the middle of each item, or ""."""
    labels = tier.instance_labels
    found = []
    for item in items:
        number = tier.instance_at(sum(extent(item)) // 2)
        if number is None:
            found.append("")
        else:
            found.append(labels[number])
    return found


def _clinging(boundaries: list[int], cuts: Sequence[int]) -> dict[int, int]:
    """For a boundary, the cut beside it that the proposer did not know of."""
    if len(boundaries) < 2:
        return {}
    lengths = np.diff(boundaries)
    longer_side = np.maximum(np.append(0, lengths), np.append(lengths, 0))
    placed = set(cuts)
    places = {}
    for cut in sorted(placed.difference(boundaries)):
        distances = np.abs(np.subtract(boundaries, cut))
        nearest = int(distances.argmin())
        if boundaries[nearest] not in placed and distances[nearest] <= _CLINGING * longer_side[nearest]:
            places[boundaries[nearest]] = cut
    return places


def _swept(boundaries: list[int], cuts: Sequence[int], moved: Mapping[int, int]) -> dict[int, int]:
    """For each boundary on the way that a cut was moved, that cut."""
    if len(boundaries) < 2:
        return {}
    usual_length = float(np.median(np.diff(boundaries)))
    placed = set(cuts)
    places = {}
    for cut in placed.intersection(moved):
        way = moved[cut] - cut
        # Asked again, the proposer may put the old boundary a little further off.
        margin = rejection_radius(min(abs(way), usual_length))
        first, last = sorted((cut, moved[cut] + np.sign(way) * margin))
        for boundary in boundaries:
            if first <= boundary <= last and boundary not in placed:
                places[boundary] = cut
    return places
