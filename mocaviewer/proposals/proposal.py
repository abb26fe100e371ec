"""A proposed way to annotate a recording."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mocaviewer.errors import InputError
from mocaviewer.model import Event, Floats, Interval, Ints
from mocaviewer.proposals import tuning
from mocaviewer.signals.peaks import distance_to_nearest

SPEED = 3
AXIS_NAMES = ("x", "y", "z", "speed")
# What stands for the length of an instance where a single cut is proposed.
_LONE_CUT_SECONDS = 0.5

Kind = Literal[
    "minima", "maxima", "rests", "starts", "stops", "starts and stops", "pattern", "dynamic instants"
]
TierKind = Literal["cuts", "intervals", "events"]


@dataclass(frozen=True, eq=False)
class Proposal:
    """Cuts, intervals or events that follow one convention.

    Attributes
    ----------
    cuts
        The sample of each, in order and from 0. For an interval, its start.
    confidence
        0 to 1 for each. A person's example has 1.
    convention
        Where they lie, in words, such as "palm y minima".
    rate
        The recording's.
    marker, axis
        If a marker was watched, its name and what of it shows the cuts: 0 to 2, 3 for speed, or None for
        the whole movement. Otherwise "" and None.
    kind
        Such as "minima", "starts" or "pattern".
    signal
        The name of the signal that was watched, such as "PALM". Passing it on keeps to that signal.
    curve
        The name of the signal to plot with them, such as "PALM.y".
    items
        The intervals or events, in step with `cuts`; none if cuts are proposed.
    rows
        Names of the signals that show them best, row by row. They take the place of the default plots.
    """

    cuts: Ints
    confidence: Floats
    convention: str
    rate: float
    marker: str = ""
    axis: int | None = None
    kind: Kind = "pattern"
    signal: str = ""
    curve: str = ""
    items: tuple[Interval | Event, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()

    def __post_init__(self) -> None:
        cuts = np.asarray(self.cuts)
        confidence = np.asarray(self.confidence, dtype=np.float64)
        if cuts.ndim != 1 or (cuts != cuts.round()).any() or (np.diff(cuts) < 0).any():
            raise InputError("a proposal's cuts must be whole samples, in order")
        if confidence.shape != cuts.shape:
            raise InputError(f"a proposal needs a confidence for each of its {len(cuts)} cuts")
        object.__setattr__(self, "cuts", cuts.astype(np.int64))
        object.__setattr__(self, "confidence", confidence)

    @classmethod
    def of_items(
        cls, items: Sequence[Interval | Event], confidence: ArrayLike, convention: str, rate: float
    ) -> "Proposal":
        """A proposal of intervals or of events, given in any order with a confidence for each."""
        samples = np.array([_sample_of(item) for item in items], dtype=np.int64)
        confidences = np.asarray(confidence, dtype=np.float64)
        if confidences.shape != samples.shape:
            raise InputError(f"a proposal needs a confidence for each of its {len(samples)} items")
        order = np.argsort(samples, kind="stable")
        ordered = tuple(items[k] for k in order)
        return cls(samples[order], confidences[order], convention, rate, items=ordered)

    @property
    def description(self) -> str:
        """Such as "palm y minima, 21 cuts, every 0.45 s"."""
        noun = "cut"
        if self.items:
            noun = type(self.items[0]).__name__.lower()
        if len(self.cuts) != 1:
            noun += "s"
        parts = [self.convention, f"{len(self.cuts)} {noun}"]
        if len(self.cuts) > 1 and not self.items:
            parts.append(f"every {np.median(np.diff(self.cuts)) / self.rate:.2f} s")
        return ", ".join(parts)

    def keeping(self, keep: NDArray[np.bool_]) -> "Proposal":
        """With only those of its cuts or items for which `keep` is true."""
        items = tuple(item for item, kept in zip(self.items, keep, strict=False) if kept)
        return replace(self, cuts=self.cuts[keep], confidence=self.confidence[keep], items=items)

    def __repr__(self) -> str:
        return f"<Proposal {self.description}>"


def _sample_of(item: Interval | Event) -> int:
    if isinstance(item, Interval):
        return item.start
    return item.sample


def rejection_radius(spacing: float) -> float:
    """How far either side of a refused cut another would be the same cut."""
    return max(3.0, tuning.REJECTED * spacing)


def shared_cuts(cuts: Ints, others: Ints) -> float:
    """The share of two ways' cuts that lie within a tenth of an instance of one in the other way."""
    tolerance = max(2.0, tuning.SAME_CUT * float(np.median(np.diff(cuts))))
    return 2 * int(np.sum(distance_to_nearest(cuts, others) <= tolerance)) / (len(cuts) + len(others))


def new_cuts(proposal: Proposal, existing: Iterable[int], rejected: Iterable[int] = ()) -> Proposal:
    """The proposal without cuts that repeat or crowd one of `existing`, or repeat one of `rejected`."""
    cuts = proposal.cuts
    placed = np.unique(np.fromiter(existing, dtype=np.int64))
    refused = np.unique(np.fromiter(rejected, dtype=np.int64))
    lengths = np.diff(cuts)
    spacing = _LONE_CUT_SECONDS * proposal.rate
    if len(lengths):
        spacing = float(np.median(lengths))
    # Where the tempo is faster than usual, a proposal's own neighbours say how close is too close.
    shorter_side = np.minimum(np.append(spacing, lengths), np.append(lengths, spacing))
    length = np.minimum(shorter_side[: len(cuts)], spacing)
    placed_lengths = np.diff(placed, prepend=-np.inf, append=np.inf)
    keep = distance_to_nearest(cuts, placed) >= tuning.ROOM * length
    keep &= placed_lengths[np.searchsorted(placed, cuts)] >= (1 + tuning.ROOM) * length
    keep &= distance_to_nearest(cuts, refused) > rejection_radius(spacing)
    return proposal.keeping(keep)
