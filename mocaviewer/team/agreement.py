"""How well annotators agree on boundaries, segments and samples."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from math import comb, nan
from statistics import fmean
from typing import NamedTuple

import numpy as np

from mocaviewer.analysis.table import Column, Table, Tabular
from mocaviewer.errors import InputError
from mocaviewer.io.tiers.sources import rater_of
from mocaviewer.model import CutTier, EventTier, Floats, Interval, IntervalTier, Ints, Recording
from mocaviewer.model.annotation import Tier
from mocaviewer.model.tiers import accepted_boundaries, as_intervals, folded
from mocaviewer.progress import Progress, no_progress
from mocaviewer.team import kappa as kappas
from mocaviewer.team.independence import independent
from mocaviewer.team.matching import link_segments, match_points, match_segments
from mocaviewer.team.segment_kappa import MINIMUM_OVERLAP, Tallies, modified_kappa, tally

TOLERANCE = 0.1
"""Seconds within which two boundaries are the same, unless another tolerance is given."""
MEASURE_TITLES = {"f1": "Boundary F1", "overlap": "Overlap", "segment_kappa": "Segment kappa"}
_OFFSET_STATISTICS = ("mean", "median", "std", "mean_absolute")


@dataclass(frozen=True)
class Pair:
    """Two annotators compared.

    Attributes
    ----------
    boundaries, segments
        How many the first and the second have.
    offsets
        Seconds by which the second's boundary is later, for each matched pair.
    overlaps
        Intersection over union of each matched pair of segments.
    basis
        The categories of `kappa`: "labels", "instances" (paired by overlap), or "mixed" over recordings.
    tallies
        The labels of linked and unlinked segments; empty without labels.
    accepted
        How many boundaries the first and the second accepted from proposals.
    both_accepted
        How many matched pairs of boundaries both of them did.
    """

    boundaries: tuple[int, int]
    segments: tuple[int, int]
    offsets: Floats = field(repr=False)
    overlaps: Floats = field(repr=False)
    confusion: kappas.Confusion = field(repr=False)
    basis: str
    tallies: Tallies = field(repr=False)
    accepted: tuple[int, int] = (0, 0)
    both_accepted: int = 0

    @property
    def f1(self) -> float:
        """The share of both annotators' boundaries that have a partner within the tolerance."""
        if not any(self.boundaries):
            return 1.0
        return 2 * len(self.offsets) / sum(self.boundaries)

    @property
    def accepted_shares(self) -> tuple[float, float]:
        """The share of each one's boundaries that was accepted from proposals."""
        return self.accepted[0] / max(self.boundaries[0], 1), self.accepted[1] / max(self.boundaries[1], 1)

    @property
    def f1_by_hand(self) -> float | None:
        """`f1` without the matches that both accepted from proposals; None if neither placed any by hand."""
        if self.accepted == self.boundaries:
            return None
        boundaries = sum(self.boundaries) - 2 * self.both_accepted
        return 2 * (len(self.offsets) - self.both_accepted) / boundaries

    @property
    def overlap(self) -> float:
        """Mean intersection over union over both annotators' segments; one without a partner counts 0."""
        if not any(self.segments):
            return 1.0
        return 2 * float(self.overlaps.sum()) / sum(self.segments)

    @property
    def timing(self) -> dict[str, float | None]:
        """Statistics of `offsets`, in seconds; None if no boundaries match."""
        offsets = self.offsets
        if not len(offsets):
            return dict.fromkeys(_OFFSET_STATISTICS)
        values = (offsets.mean(), np.median(offsets), offsets.std(), np.abs(offsets).mean())
        return dict(zip(_OFFSET_STATISTICS, map(float, values), strict=True))

    @cached_property
    def segment_kappa(self) -> float | None:
        """Holle and Rein's modified kappa, as in ELAN; None without two different labels."""
        return modified_kappa(self.tallies)

    @cached_property
    def kappa(self) -> float:
        """Cohen's kappa per sample. It is high wherever segments are long, whatever their boundaries."""
        return kappas.cohen_kappa(self.confusion)

    @property
    def kappa_by_label(self) -> dict[str, float]:
        """Cohen's kappa for each label's presence; empty without labels."""
        if self.basis == "instances":
            return {}
        by_key = kappas.kappa_by_key(self.confusion)
        return dict(sorted((key, kappa) for key, kappa in by_key.items() if isinstance(key, str)))


@dataclass(frozen=True)
class Agreement(Tabular):
    """How well annotators agree. `f1`, `overlap`, `segment_kappa` and `kappa` are means over the pairs.

    Its tables are "pairs" and, with the kappa of each label, "labels".

    Attributes
    ----------
    pairs
        Every two annotators, by their names.
    of_intervals
        Whether intervals were compared, and not cuts or events.
    """

    pairs: Mapping[tuple[str, str], Pair]
    of_intervals: bool = False

    @property
    def measure(self) -> str:
        """The name of the figure that fits the tier.

        Cuts and events are instants, so it is "f1". For intervals it is "segment_kappa", or "overlap" if
        they have no labels to agree on.
        """
        if not self.of_intervals:
            return "f1"
        if self.segment_kappa is None:
            return "overlap"
        return "segment_kappa"

    @property
    def segment_kappa(self) -> float | None:
        """The mean over the pairs that have one; None if none has."""
        known = [pair.segment_kappa for pair in self.pairs.values() if pair.segment_kappa is not None]
        if not known:
            return None
        return fmean(known)

    @property
    def annotators(self) -> list[str]:
        """Everyone's name."""
        return list(dict.fromkeys(name for names in self.pairs for name in names))

    @property
    def f1(self) -> float:
        """The mean over the pairs of the share of boundaries that have a partner."""
        return fmean(pair.f1 for pair in self.pairs.values())

    @property
    def kappa(self) -> float:
        """The mean over the pairs of Cohen's kappa per sample."""
        return fmean(pair.kappa for pair in self.pairs.values())

    @property
    def overlap(self) -> float:
        """The mean over the pairs of their segments' intersection over union."""
        return fmean(pair.overlap for pair in self.pairs.values())

    @cached_property
    def fleiss_kappa(self) -> float | None:
        """Fleiss' kappa per sample. None unless everyone annotated the same recordings."""
        count = len(self.annotators)
        tables = [pair.confusion for pair in self.pairs.values()]
        sample_counts = {table.total() for table in tables}
        if len(tables) < comb(count, 2) or len(sample_counts) > 1:
            return None
        return kappas.fleiss_kappa(tables, count)

    def _table_makers(self) -> dict[str, Callable[[], Table]]:
        return {"pairs": self._pairs_table, "labels": self._labels_table}

    def _pairs_table(self) -> Table:
        counts = ("boundaries_a", "boundaries_b", "matched")
        scores = ("f1", "overlap", "segment_kappa", "kappa")
        offsets = _OFFSET_STATISTICS
        columns = [Column(name, name.replace("_", " ")) for name in ("a", "b", *counts, *scores)]
        columns += [Column(f"offset_{name}_s", f"offset, {name.replace('_', ' ')}", "s") for name in offsets]
        rows = []
        for names, pair in self.pairs.items():
            figures = [getattr(pair, name) for name in scores] + [pair.timing[name] for name in offsets]
            figures = [nan if figure is None else figure for figure in figures]
            rows.append((*names, *pair.boundaries, len(pair.offsets), *figures))
        return Table(columns, rows)

    def _labels_table(self) -> Table:
        rows = [
            (*names, label, kappa)
            for names, pair in self.pairs.items()
            for label, kappa in pair.kappa_by_label.items()
        ]
        return Table([Column(name, name) for name in ("a", "b", "label", "kappa")], rows)


def agree(*recordings: Recording, tier: str = "index", tolerance: float = TOLERANCE) -> Agreement:
    """Measure how well two or more annotations of one recording agree.

    Parameters
    ----------
    *recordings
        One for each annotator, such as `load(path, annotator=name)` gives.
    tier
        The name of the tier to compare.
    tolerance
        Seconds within which two boundaries are the same.

    Returns
    -------
    Agreement
        Its pairs are named by the annotators' positions: ("1", "2").

    Raises
    ------
    InputError
        If two of them are the same person's work, or one was loaded under a name that has saved nothing.
    """
    named = {str(position): rec for position, rec in enumerate(recordings, 1)}
    raters = {name: rater_of(rec) for name, rec in named.items()}
    tiers = {}
    for name, rec in named.items():
        found = rec.annotation.tier(tier)
        if found is not None:
            tiers[name] = found
    if len(tiers) < max(2, len(recordings)):
        raise InputError(f'agreement needs two or more annotations that each have the tier "{tier}"')
    if len({(rec.sample_count, rec.rate) for rec in recordings}) > 1:
        raise InputError("these are not the same recording: their lengths or rates differ")
    _, repeats = independent(tiers, raters)
    if repeats:
        raise InputError(f"recordings {repeats[0]}")
    return compare(tiers, recordings[0].sample_count, recordings[0].rate, tolerance)


def compare(
    tiers: Mapping[str, Tier],
    sample_count: int,
    rate: float,
    tolerance: float,
    *,
    labels: bool = True,
    progress: Progress = no_progress,
) -> Agreement:
    """Compare each annotator's tier with every other's. `tolerance` is in seconds."""
    reach = in_samples(tolerance, rate)
    segments = {name: _segments(tier, reach) for name, tier in tiers.items()}
    meanings: Mapping[str, list[str]] = {}
    if labels:
        meanings = _meanings(segments)
    works = {
        name: _Work(tier, boundaries_of(tier), accepted_boundaries(tier), segments[name], meanings.get(name))
        for name, tier in tiers.items()
    }
    pairs: dict[tuple[str, str], Pair] = {}
    for a, b in combinations(tiers, 2):
        progress(len(pairs) / comb(len(tiers), 2))
        pairs[a, b] = _compare_two(works[a], works[b], reach, rate, sample_count)
    return Agreement(pairs, all(isinstance(tier, IntervalTier) for tier in tiers.values()))


class _Work(NamedTuple):
    """One annotator's tier, taken apart. `meanings` has one for each segment, or is None without labels."""

    tier: Tier
    boundaries: Sequence[int]
    accepted: frozenset[int]
    segments: Sequence[Interval]
    meanings: list[str] | None


def _compare_two(a: _Work, b: _Work, reach: int, rate: float, sample_count: int) -> Pair:
    """`reach` is the tolerance in samples."""
    positions = match_points(a.boundaries, b.boundaries, reach).tolist()
    matched = [(a.boundaries[i], b.boundaries[j]) for i, j in positions]
    offsets = [second - first for first, second in matched]
    partners, overlaps = match_segments(a.segments, b.segments)

    keys: Sequence[Sequence[Hashable]]
    if a.meanings is None or b.meanings is None:
        basis = "instances"
        keys = _paired_keys(len(a.segments), len(b.segments), partners)
        tallies = Tallies()
    else:
        basis = "labels"
        meanings = a.meanings, b.meanings
        keys = [[each or None for each in own] for own in meanings]
        if isinstance(a.tier, EventTier) and isinstance(b.tier, EventTier):
            links = link_segments(_reaches(a.tier, reach), _reaches(b.tier, reach), meanings, 0)
        else:
            links = link_segments(a.segments, b.segments, meanings, MINIMUM_OVERLAP)
        tallies = tally(a.meanings, b.meanings, links)

    return Pair(
        boundaries=(len(a.boundaries), len(b.boundaries)),
        segments=(len(a.segments), len(b.segments)),
        offsets=np.array(offsets) / rate,
        overlaps=overlaps,
        confusion=kappas.confusion((a.segments, keys[0]), (b.segments, keys[1]), sample_count),
        basis=basis,
        tallies=tallies,
        accepted=(len(a.accepted), len(b.accepted)),
        both_accepted=sum(first in a.accepted and second in b.accepted for first, second in matched),
    )


def _meanings(segments: Mapping[str, Sequence[Interval]]) -> dict[str, list[str]]:
    """What each segment says; empty unless all gave labels. Subjects count if all gave some."""
    filled = [items for items in segments.values() if items]
    if not all(any(item.label for item in items) for items in filled):
        return {}
    by_subject = all(any(item.subject for item in items) for items in filled)
    distinct = {(item.label, item.subject): item for items in filled for item in items}
    said = {words: meaning(item, by_subject) for words, item in distinct.items()}
    return {name: [said[item.label, item.subject] for item in items] for name, items in segments.items()}


def _reaches(events: Tier, reach: int) -> list[Interval]:
    """Spans that overlap just where their events lie within `reach` of each other."""
    return [Interval(event.start, event.start + reach + 1) for event in _in_order(events)]


def _paired_keys(first_count: int, second_count: int, partners: Ints) -> list[list[Hashable]]:
    """A category for each unlabelled segment, which only its partner shares."""
    keys: list[list[Hashable]] = [[object() for _ in range(count)] for count in (first_count, second_count)]
    for i, j in partners.tolist():
        keys[1][j] = keys[0][i]
    return keys


def pooled(agreements: Sequence[Agreement]) -> Agreement:
    """Several recordings as one: their boundaries, segments and samples are counted together."""
    by_names: dict[tuple[str, str], list[Pair]] = {}
    for agreement in agreements:
        for names, pair in agreement.pairs.items():
            by_names.setdefault(names, []).append(pair)
    pairs = {names: _joined(parts) for names, parts in by_names.items()}
    return Agreement(pairs, all(agreement.of_intervals for agreement in agreements))


def _joined(parts: list[Pair]) -> Pair:
    confusion: kappas.Confusion = Counter()
    tallies: Tallies = Counter()
    for part in parts:
        confusion.update(part.confusion)
        tallies.update(part.tallies)
    basis = parts[0].basis
    if any(part.basis != basis for part in parts):
        basis = "mixed"
    return Pair(
        boundaries=(sum(p.boundaries[0] for p in parts), sum(p.boundaries[1] for p in parts)),
        segments=(sum(p.segments[0] for p in parts), sum(p.segments[1] for p in parts)),
        offsets=np.concatenate([part.offsets for part in parts]),
        overlaps=np.concatenate([part.overlaps for part in parts]),
        confusion=confusion,
        basis=basis,
        tallies=tallies,
        accepted=(sum(p.accepted[0] for p in parts), sum(p.accepted[1] for p in parts)),
        both_accepted=sum(part.both_accepted for part in parts),
    )


def in_samples(tolerance: float, rate: float) -> int:
    if not 0 <= tolerance <= 3600:
        raise InputError(f"the tolerance must be from 0 to 3600 seconds, not {tolerance:g}")
    # Rounded down, but 0.29 * 100 must not come out as 28.
    return int(tolerance * rate + 1e-6)


def boundaries_of(tier: Tier) -> Sequence[int]:
    """Cuts, events, or the starts and stops of intervals; each sample once."""
    if isinstance(tier, CutTier):
        return tier.cuts
    return sorted({edge for item in as_intervals(tier) for edge in (item.start, item.stop)})


def meaning(item: Interval, with_subject: bool = True) -> str:
    """What an item says, whatever its case and spacing."""
    if with_subject and item.subject:
        return folded(f"{item.subject}: {item.label}")
    return folded(item.label)


def _segments(tier: Tier, reach: int) -> Sequence[Interval]:
    """An event stands for the samples within the tolerance of it."""
    items = _in_order(tier)
    if isinstance(tier, EventTier):
        return [replace(item, start=max(0, item.start - reach), stop=item.stop + reach) for item in items]
    return items


def _in_order(tier: Tier) -> list[Interval]:
    return sorted(as_intervals(tier), key=lambda item: item.start)
