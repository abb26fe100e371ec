"""Cuts: shared boundaries with one label per instance, as in MoCA's `index`."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from numbers import Real
from operator import ge
from typing import NamedTuple, Self

from mocaviewer.errors import InputError

INDEX_TIER = "index"


def whole_sample(number: object) -> int:
    """A number of any type, such as 12.0, as a sample. A fraction is an error."""
    if not isinstance(number, Real) or not float(number).is_integer():
        raise InputError(f"positions in time must be whole samples, not {number}")
    return int(float(number))


class Instance(NamedTuple):
    """The stretch from one cut to the next.

    Attributes
    ----------
    start, stop
        Samples from 0, both included.
    label
        "" if it has none.
    """

    start: int
    stop: int
    label: str

    @property
    def rows(self) -> slice:
        """Selects its samples, as in `rec.positions[instance.rows]`."""
        return slice(self.start, self.stop + 1)


@dataclass(frozen=True)
class CutTier:
    """Strictly increasing cuts. Every edit returns a new tier with its labels carried along.

    Attributes
    ----------
    name
        Distinct among a recording's tiers.
    annotator
        Who made it, or "".
    cuts
        Whole samples, from 0.
    labels
        Empty, or one for each instance. Only a faulty file gives another count, which is kept for
        `check` to report; `instance_labels` always fits.
    accepted
        The cuts that came from a proposal and were not placed or moved by a person.
    left_out
        The cuts that start an instance which a person has left out of all analysis.
    """

    name: str = INDEX_TIER
    annotator: str = ""
    cuts: tuple[int, ...] = ()
    labels: tuple[str, ...] = ()
    accepted: frozenset[int] = frozenset()
    left_out: frozenset[int] = frozenset()

    def __post_init__(self) -> None:
        # Scripts give lists and arrays.
        if type(self.cuts) is not tuple or set(map(type, self.cuts)) - {int}:
            object.__setattr__(self, "cuts", tuple(map(whole_sample, self.cuts)))
        object.__setattr__(self, "labels", tuple(map(str, self.labels)))
        before_each = (-1, *self.cuts)
        if any(map(ge, before_each, self.cuts)):
            raise InputError("cuts must be increasing, distinct and not negative")

    @property
    def instance_count(self) -> int:
        """One fewer than the cuts."""
        return max(0, len(self.cuts) - 1)

    @property
    def instance_labels(self) -> tuple[str, ...]:
        """One label per instance, "" where there is none."""
        return (self.labels + ("",) * self.instance_count)[: self.instance_count]

    @property
    def instances(self) -> list[Instance]:
        """All of them in order, with those that are left out."""
        return list(map(Instance, self.cuts, self.cuts[1:], self.instance_labels))

    @property
    def kept_instances(self) -> dict[int, Instance]:
        """The instances that are not left out, by their number from 0. Analysis and exports use these."""
        return {k: each for k, each in enumerate(self.instances) if each.start not in self.left_out}

    def same_cuts_and_labels(self, other: "CutTier") -> bool:
        """Whether a `.mat` would hold the same for both."""
        return (self.cuts, self.instance_labels) == (other.cuts, other.instance_labels)

    def instance_at(self, sample: int) -> int | None:
        """The instance that holds `sample`. A cut belongs to the instance it starts, if any."""
        if not self.instance_count or not self.cuts[0] <= sample <= self.cuts[-1]:
            return None
        return min(bisect_right(self.cuts, sample), self.instance_count) - 1

    def adding(self, samples: Iterable[int], *, accepted: bool = False) -> Self:
        """Add cuts. Both halves of a split instance keep its label, and are left out if it was."""
        new = {int(sample) for sample in samples}.difference(self.cuts)
        tier = self._taking_after(tuple(sorted(new.union(self.cuts))), self._holding_start)
        if accepted:
            return replace(tier, accepted=self.accepted | new)
        return tier

    def removing(self, samples: Iterable[int]) -> Self:
        """Remove cuts. Merged instances keep the left one's label."""
        gone = set(samples)
        return self._taking_after(tuple(cut for cut in self.cuts if cut not in gone), self._holding_start)

    def shifting(self, samples: Iterable[int], by: int, *, sample_count: int) -> tuple[Self, int]:
        """Move cuts together, stopping short of their neighbours and of the recording's ends.

        Parameters
        ----------
        samples
            The cuts to move.
        by
            Samples; negative for earlier.
        sample_count
            The recording's length.

        Returns
        -------
        tuple of CutTier and int
            The new tier, and the distance really moved.
        """
        moving = set(samples)
        # With a fixed post just outside each end, every cut has two neighbours.
        fenced = [-1, *self.cuts, sample_count]
        places = [bisect_left(fenced, cut) for cut in moving.intersection(self.cuts)]
        for k in places:
            if fenced[k + 1] not in moving:
                by = min(by, fenced[k + 1] - fenced[k] - 1)
            if fenced[k - 1] not in moving:
                by = max(by, fenced[k - 1] - fenced[k] + 1)
        if not by:
            return self, 0
        for k in places:
            fenced[k] += by
        left_out = (self.left_out - moving) | {cut + by for cut in self.left_out & moving}
        tier = replace(self, cuts=tuple(fenced[1:-1]), accepted=self.accepted - moving, left_out=left_out)
        return tier, by

    def labelling(self, labels: Mapping[int, str]) -> Self:
        """Set the labels of the instances given by number."""
        if not all(0 <= instance < self.instance_count for instance in labels):
            raise InputError(f"there are only {self.instance_count} instances to label")
        changed = (labels.get(k, old) for k, old in enumerate(self.instance_labels))
        return self._with(self.cuts, tuple(changed))

    def leaving_out(self, instances: Iterable[int], left_out: bool = True) -> Self:
        """Leave out the instances given by number, or with False take them back in."""
        numbers = list(instances)
        if not all(0 <= number < self.instance_count for number in numbers):
            raise InputError(f"there are only {self.instance_count} instances to leave out")
        starts = {self.cuts[number] for number in numbers}
        if left_out:
            return replace(self, left_out=self.left_out | starts)
        return replace(self, left_out=self.left_out - starts)

    def with_cuts(self, samples: Iterable[int]) -> Self:
        """Replace all cuts. Each new instance takes after the old one that it overlaps most."""
        cuts = tuple(sorted({int(sample) for sample in samples}))
        return self._taking_after(cuts, self._most_overlapped)

    def _most_overlapped(self, start: int, stop: int) -> int | None:
        first = max(0, bisect_right(self.cuts, start) - 1)
        last = min(bisect_right(self.cuts, stop - 1), self.instance_count)

        def overlap(number: int) -> int:
            return min(stop, self.cuts[number + 1]) - max(start, self.cuts[number])

        return max(range(first, last), key=overlap, default=None)

    def _holding_start(self, start: int, stop: int) -> int | None:
        number = bisect_right(self.cuts, start) - 1
        if 0 <= number < len(self.cuts) - 1:
            return number
        return None

    def _taking_after(self, cuts: tuple[int, ...], origin: Callable[[int, int], int | None]) -> Self:
        """New cuts. Each instance is labelled and left out as the old one whose number `origin` gives."""
        if not self.labels and not self.left_out:
            return self._with(cuts, ())
        old_labels = self.instance_labels
        labels = []
        left_out = set()
        for start, stop in pairwise(cuts):
            number = origin(start, stop)
            if number is None:
                labels.append("")
                continue
            labels.append(old_labels[number])
            if self.cuts[number] in self.left_out:
                left_out.add(start)
        return replace(self._with(cuts, tuple(labels)), left_out=frozenset(left_out))

    def _with(self, cuts: tuple[int, ...], labels: tuple[str, ...]) -> Self:
        if not any(labels):
            labels = ()
        return replace(self, cuts=cuts, labels=labels, accepted=self.accepted.intersection(cuts))


def labelled_cuts(labels: Mapping[int, str]) -> CutTier:
    """A cut at each of these samples, with the label of the instance that it starts."""
    cuts = tuple(sorted(labels))
    return CutTier(cuts=cuts).labelling({k: labels[cut] for k, cut in enumerate(cuts[:-1])})
