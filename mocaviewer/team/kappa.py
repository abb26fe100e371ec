"""Kappa per sample, counted by stretches so that the length of a recording costs nothing."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise

from mocaviewer.model import Interval

Category = frozenset[Hashable]
"""All that an annotator says of one sample: nothing, one label, or several where intervals overlap."""
Confusion = Counter[tuple[Category, Category]]
"""Samples by the first annotator's category and the second's."""
Marked = tuple[Sequence[Interval], Sequence[Hashable]]
"""Intervals, and what each stands for; None for nothing."""


def confusion(a: Marked, b: Marked, sample_count: int) -> Confusion:
    """A sample where one interval stops and another starts counts for the one that starts."""
    # By sample: whose interval starts (+1) or ends (-1) there, and its key.
    changes: defaultdict[int, list[tuple[int, Hashable, int]]] = defaultdict(list, {0: [], sample_count: []})
    for side, (items, keys) in enumerate((a, b)):
        starts = {item.start for item in items}
        for item, key in zip(items, keys, strict=True):
            if key is not None:
                end = item.stop + 1
                if item.stop in starts and item.stop > item.start:
                    end = item.stop
                changes[min(item.start, sample_count)].append((side, key, 1))
                changes[min(end, sample_count)].append((side, key, -1))
    table: Confusion = Counter()
    active: tuple[dict[Hashable, int], ...] = ({}, {})
    for here, following in pairwise(sorted(changes)):
        for side, key, step in changes[here]:
            active[side][key] = active[side].get(key, 0) + step
            if not active[side][key]:
                del active[side][key]
        table[frozenset(active[0]), frozenset(active[1])] += following - here
    return table


def cohen_kappa(table: Confusion) -> float:
    first, second = _shares(table)
    return _beyond_chance(observed(table), _coincidence(first, second))


def fleiss_kappa(tables: Iterable[Confusion], annotators: int) -> float:
    """Fleiss' kappa from the table of every pair, which needs categories to be shared only within a pair."""
    agreed, chance = [], 0.0
    for table in tables:
        first, second = _shares(table)
        agreed.append(observed(table))
        # The pooled shares, squared, are the mean coincidence of all ordered pairs, each with itself too.
        alone = (_coincidence(first, first) + _coincidence(second, second)) / (annotators - 1)
        chance += (2 * _coincidence(first, second) + alone) / annotators**2
    return _beyond_chance(sum(agreed) / len(agreed), chance)


def kappa_by_key(table: Confusion) -> dict[Hashable, float]:
    """Cohen's kappa of each label's presence, which overlapping activities do not disturb."""
    first = Counter[Hashable]()
    second = Counter[Hashable]()
    both = Counter[Hashable]()
    total = table.total()
    for (a, b), count in table.items():
        for counter, keys in ((first, a), (second, b), (both, a & b)):
            for key in keys:
                counter[key] += count

    def kappa(p: float, q: float, shared: float) -> float:
        return _beyond_chance(1 - p - q + 2 * shared, p * q + (1 - p) * (1 - q))

    return {k: kappa(first[k] / total, second[k] / total, both[k] / total) for k in first | second}


def observed(table: Confusion) -> float:
    """The share of samples on which the two say the same."""
    return sum(count for (a, b), count in table.items() if a == b) / table.total()


def _shares(table: Confusion) -> tuple[dict[Category, float], dict[Category, float]]:
    first = defaultdict[Category, float](float)
    second = defaultdict[Category, float](float)
    total = table.total()
    for (a, b), count in table.items():
        first[a] += count / total
        second[b] += count / total
    return first, second


def _coincidence(first: dict[Category, float], second: dict[Category, float]) -> float:
    return sum(share * second.get(category, 0) for category, share in first.items())


def _beyond_chance(agreed: float, chance: float) -> float:
    """Where all samples are in one category for both, kappa is 0 / 0; that is full agreement."""
    if agreed > 1 - 1e-12:
        return 1.0
    return (agreed - chance) / (1 - chance)
