"""Cuts: shared boundaries with one label per instance, as in MoCA's `index`."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from operator import ge
from typing import NamedTuple, Self

from mocaviewer.errors import InputError

INDEX_TIER = "index"


class Instance(NamedTuple):
    """The samples from one cut to the next, both included."""

    start: int
    stop: int
    label: str

    @property
    def rows(self) -> slice:
        return slice(self.start, self.stop + 1)


@dataclass(frozen=True)
class CutTier:
    """Strictly increasing cuts. Every edit returns a new tier with its labels carried along.

    `labels` is empty or has one entry per instance. Only a faulty file gives another count, which
    is kept for `check` to report; `instance_labels` always fits. `accepted` holds the cuts that
    came from a proposal and were not placed or moved by a person.
    """

    name: str = INDEX_TIER
    annotator: str = ""
    cuts: tuple[int, ...] = ()
    labels: tuple[str, ...] = ()
    accepted: frozenset[int] = frozenset()

    def __post_init__(self) -> None:
        if any(map(ge, (-1, *self.cuts), self.cuts)):
            raise InputError("cuts must be increasing, distinct and not negative")

    @property
    def instance_count(self) -> int:
        return max(0, len(self.cuts) - 1)

    @property
    def instance_labels(self) -> tuple[str, ...]:
        """One label per instance, "" where there is none."""
        return (self.labels + ("",) * self.instance_count)[: self.instance_count]

    @property
    def instances(self) -> list[Instance]:
        return list(map(Instance, self.cuts, self.cuts[1:], self.instance_labels))

    def same_cuts_and_labels(self, other: "CutTier") -> bool:
        return (self.cuts, self.instance_labels) == (other.cuts, other.instance_labels)

    def instance_at(self, sample: int) -> int | None:
        """The instance that holds `sample`. A cut belongs to the instance it starts, if any."""
        if not self.instance_count or not self.cuts[0] <= sample <= self.cuts[-1]:
            return None
        return min(bisect_right(self.cuts, sample), self.instance_count) - 1

    def adding(self, samples: Iterable[int], *, accepted: bool = False) -> Self:
        """Add cuts. Both halves of a split instance keep its label."""
        new = {int(sample) for sample in samples}.difference(self.cuts)
        tier = self._labelled_from_left(tuple(sorted(new.union(self.cuts))))
        return replace(tier, accepted=self.accepted | new) if accepted else tier

    def removing(self, samples: Iterable[int]) -> Self:
        """Remove cuts. Merged instances keep the left one's label."""
        gone = set(samples)
        return self._labelled_from_left(tuple(cut for cut in self.cuts if cut not in gone))

    def shifting(self, samples: Iterable[int], by: int, *, sample_count: int) -> tuple[Self, int]:
        """Move cuts together, stopping short of their neighbours and of the recording's ends.

        Returns the new tier and the distance really moved.
        """
        moving, fenced = set(samples), [-1, *self.cuts, sample_count]
        places = [k for cut in moving if fenced[k := bisect_left(fenced, cut, 1, len(fenced) - 1)] == cut]
        for k in places:
            if fenced[k + 1] not in moving:
                by = min(by, fenced[k + 1] - fenced[k] - 1)
            if fenced[k - 1] not in moving:
                by = max(by, fenced[k - 1] - fenced[k] + 1)
        if not by:
            return self, 0
        for k in places:
            fenced[k] += by
        return replace(self, cuts=tuple(fenced[1:-1]), accepted=self.accepted - moving), by

    def labelling(self, labels: Mapping[int, str]) -> Self:
        """Set the labels of the instances given by number."""
        if not all(0 <= instance < self.instance_count for instance in labels):
            raise InputError(f"there are only {self.instance_count} instances to label")
        changed = (labels.get(k, old) for k, old in enumerate(self.instance_labels))
        return self._with(self.cuts, tuple(changed))

    def with_cuts(self, samples: Iterable[int]) -> Self:
        """Replace all cuts. Each new instance takes the label of the old one it overlaps most."""
        cuts = tuple(sorted({int(sample) for sample in samples}))
        old = self.instances if self.labels else []

        def most_overlapped(start: int, stop: int) -> str:
            near = old[max(0, bisect_right(self.cuts, start) - 1) : bisect_right(self.cuts, stop - 1)]
            overlap = {each: min(stop, each.stop) - max(start, each.start) for each in near}
            return max(overlap, key=overlap.__getitem__).label if overlap else ""

        return self._with(cuts, tuple(most_overlapped(a, b) for a, b in pairwise(cuts)))

    def _labelled_from_left(self, cuts: tuple[int, ...]) -> Self:
        if not self.labels:
            return self._with(cuts, ())
        # Padded so that samples before the first cut and from the last cut on have no label.
        padded = ("", *self.instance_labels, "")
        return self._with(cuts, tuple(padded[bisect_right(self.cuts, start)] for start in cuts[:-1]))

    def _with(self, cuts: tuple[int, ...], labels: tuple[str, ...]) -> Self:
        kept = self.accepted.intersection(cuts)
        return replace(self, cuts=cuts, labels=labels if any(labels) else (), accepted=kept)
