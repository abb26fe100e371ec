"""95% confidence intervals for the measures of agreement, and all of them as one table."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mocaviewer.analysis.confidence import NO_INTERVAL, student_interval, wilson_interval
from mocaviewer.io import text
from mocaviewer.model import Floats
from mocaviewer.team.agreement import Agreement, Pair, pooled
from mocaviewer.team.segment_kappa import Tallies, modified_kappa

FEWEST_RECORDINGS = 8
"""From this many on, whole recordings are resampled, since their boundaries are not independent."""

_RESAMPLES = 1000
_HEADER = (
    "recording",
    "a",
    "b",
    "measure",
    "value",
    "low",
    "high",
    "count",
    "units",
    "accepted_a",
    "accepted_b",
)


class Estimate(NamedTuple):
    """A measure with its interval. `size` is how many `units` the interval rests on."""

    measure: str
    value: float
    low: float
    high: float
    size: int
    units: str


def estimates(parts: Sequence[Pair], whole: Pair) -> list[Estimate]:
    """The measures of two people over one or more recordings. `whole` is the `parts` pooled."""
    random = np.random.default_rng(0)
    if len(parts) >= FEWEST_RECORDINGS:
        weights = _resampled([1] * len(parts), random)
        intervals = _over_recordings(parts, weights)
        counts = dict.fromkeys(intervals, (len(parts), "recordings"))
    else:
        unmatched = sum(whole.boundaries) - 2 * len(whole.offsets)
        intervals = {
            "f1": _f1_interval(len(whole.offsets), unmatched),
            "overlap": _overlap_interval(whole, random),
            "segment_kappa": _kappa_interval(whole.tallies, random),
            "offset": student_interval(whole.offsets),
        }
        counts = {
            "f1": (len(whole.offsets) + unmatched, "boundaries"),
            "overlap": (sum(whole.segments) - len(whole.overlaps), "segments"),
            "segment_kappa": (sum(whole.segments), "segments"),
            "offset": (len(whole.offsets), "boundaries"),
        }
    values = {
        "f1": whole.f1,
        "overlap": whole.overlap,
        "segment_kappa": whole.segment_kappa,
        "offset": whole.timing["mean"],
    }
    return [
        Estimate(measure, value, *intervals[measure], *counts[measure])
        for measure, value in values.items()
        if value is not None
    ]


def pooled_estimates(
    agreements: Sequence[Agreement], total: Agreement
) -> dict[tuple[str, str], list[Estimate]]:
    """By pair of names. `total` is the `agreements` pooled."""
    found = {}
    for names, whole in total.pairs.items():
        parts = [each.pairs[names] for each in agreements if names in each.pairs]
        found[names] = estimates(parts, whole)
    return found


def write_agreement(path: Path, by_recording: Sequence[tuple[str, Agreement]]) -> None:
    """A row per recording, pair and measure. The rows of several recordings pooled have no recording."""
    rows: list[tuple[object, ...]] = []
    if len(by_recording) > 1:
        agreements = [agreement for _, agreement in by_recording]
        total = pooled(agreements)
        rows += _rows("", total, pooled_estimates(agreements, total))
    for name, agreement in by_recording:
        rows += _rows(name, agreement, pooled_estimates([agreement], agreement))
    text.write_csv(path, _HEADER, rows)


def _rows(
    recording: str, agreement: Agreement, by_pair: Mapping[tuple[str, str], list[Estimate]]
) -> Iterator[tuple[object, ...]]:
    for names, found in by_pair.items():
        accepted = [round(share, 4) for share in agreement.pairs[names].accepted_shares]
        for each in found:
            measure = each.measure
            if measure == "offset":
                measure = "offset_s"
            numbers = [round(number, 4) for number in (each.value, each.low, each.high)]
            yield recording, *names, measure, *numbers, each.size, each.units, *accepted


def _resampled(counts: Sequence[int], random: np.random.Generator) -> Floats:
    """(resamples, kinds): how often each kind of unit is drawn, of which there are `counts`."""
    total = sum(counts)
    return random.multinomial(total, np.divide(counts, total), _RESAMPLES).astype(np.float64)


def _middle_95(values: Floats | Sequence[float | None]) -> tuple[float, float]:
    known = np.array(values, dtype=np.float64)
    known = known[np.isfinite(known)]
    if not len(known):
        return NO_INTERVAL
    low, high = np.percentile(known, [2.5, 97.5])
    return float(low), float(high)


def _over_recordings(parts: Sequence[Pair], weights: Floats) -> dict[str, tuple[float, float]]:
    def ratio(above: Sequence[float], below: Sequence[float]) -> tuple[float, float]:
        with np.errstate(invalid="ignore"):
            return _middle_95((weights @ np.array(above)) / (weights @ np.array(below)))

    cells = list({cell: None for part in parts for cell in part.tallies})
    tallies = weights @ np.array([[part.tallies[cell] for cell in cells] for part in parts])
    matched = [len(part.offsets) for part in parts]
    return {
        "f1": ratio([2 * count for count in matched], [sum(part.boundaries) for part in parts]),
        "overlap": ratio([2 * part.overlaps.sum() for part in parts], [sum(part.segments) for part in parts]),
        "segment_kappa": _kappas(cells, tallies),
        "offset": ratio([part.offsets.sum() for part in parts], matched),
    }


def _f1_interval(matched: int, unmatched: int) -> tuple[float, float]:
    """Wilson's interval for the share of places at which both have a boundary, turned into F1.

    Resampling would give perfect agreement on three cuts an interval of no width.
    """
    low, high = wilson_interval(matched, matched + unmatched)
    return 2 * low / (1 + low), 2 * high / (1 + high)


def _overlap_interval(pair: Pair, random: np.random.Generator) -> tuple[float, float]:
    """The units are the pairs of partners, and the segments that have none."""
    overlaps, counts = np.unique(pair.overlaps.round(3), return_counts=True)
    alone = sum(pair.segments) - 2 * len(pair.overlaps)
    if len(pair.overlaps) + alone < 2:
        return NO_INTERVAL
    drawn = _resampled([*counts.tolist(), alone], random)
    paired = drawn[:, :-1]
    return _middle_95(2 * (paired @ overlaps) / (2 * paired.sum(axis=1) + drawn[:, -1]))


def _kappa_interval(tallies: Tallies, random: np.random.Generator) -> tuple[float, float]:
    """The units are the linked pairs, each of which is two tallies, and the segments that have no link."""
    cells = list(tallies)
    if not cells:
        return NO_INTERVAL
    sizes = np.array([1 if None in cell else 2 for cell in cells])
    units = np.array([tallies[cell] for cell in cells]) // sizes
    return _kappas(cells, _resampled(units.tolist(), random) * sizes)


def _kappas(cells: Sequence[tuple[str | None, str | None]], resamples: Floats) -> tuple[float, float]:
    if not cells:
        return NO_INTERVAL
    kappas = []
    for counts in resamples.astype(np.int64).tolist():
        kappas.append(modified_kappa(Counter({cell: n for cell, n in zip(cells, counts, strict=True) if n})))
    return _middle_95(kappas)
