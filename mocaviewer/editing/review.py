"""Proposals under review. What is still open follows from the tier, so undo brings proposals back."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mocaviewer.editing.proposed_instances import fitted, labels_under, lies_within
from mocaviewer.editing.tier_edits import (
    Item,
    LabelledItem,
    extent,
    items_of,
    position_of,
    replacing,
    start_of,
)
from mocaviewer.model import Annotation, CutTier, Event, Interval
from mocaviewer.model.annotation import Tier
from mocaviewer.proposals import Proposal, new_cuts
from mocaviewer.signals.peaks import distance_to_nearest

# A proposed event repeats one of its kind that is nearer than this share of the time between them.
_SAME_EVENT = 0.3


class Suggestion(NamedTuple):
    """A proposed item. In a tier of cuts, an interval stands for an instance with its label."""

    item: Item
    confidence: float

    @property
    def sample(self) -> int:
        return start_of(self.item)

    @property
    def label(self) -> str:
        if isinstance(self.item, Interval | Event):
            return self.item.label
        return ""


class Rejection(NamedTuple):
    """Items refused for a tier. Undo takes them back while `undoable_in` is the current annotation."""

    tier: str
    items: frozenset[Item]
    undoable_in: Annotation | None


def rejected_items(rejections: Iterable[Rejection], tier: Tier) -> list[Item]:
    """An item that was removed and then brought back is not rejected."""
    refused = {item for each in rejections if each.tier == tier.name for item in each.items}
    return sorted((item for item in refused if position_of(tier, item) is None), key=start_of)


def placed_items(tier: Tier) -> list[Item]:
    """Those that a person placed or moved, and did not just accept."""
    if isinstance(tier, CutTier):
        return [cut for cut in tier.cuts if cut not in tier.accepted]
    return [item for item in tier.items if not item.accepted]


@dataclass
class Review:
    """The ways that were proposed for one tier, and the one that is looked at.

    Attributes
    ----------
    first_state
        The tier when the review began.
    learns
        Whether the proposer is asked again after corrections.
    proposals, chosen
        The ways, best first, and the position of the one on show.
    answered
        The tier that `proposals` were made for; None until the first arrive.
    last_doubted
        The proposal that was last gone to as the least certain.
    come_back
        The tier that Undo left, and the sample whose proposal to select once that tier is answered.
    moved_from
        For a cut that was moved, where it was at first. Only cuts that are in the tier count, so Undo
        needs no change here.
    """

    first_state: Tier
    learns: bool = False
    proposals: list[Proposal] = field(default_factory=list)
    chosen: int = 0
    answered: Tier | None = None
    last_doubted: Item | None = None
    come_back: tuple[Tier, int] | None = None
    moved_from: dict[int, int] = field(default_factory=dict)

    @property
    def proposal(self) -> Proposal | None:
        if not self.proposals:
            return None
        return self.proposals[self.chosen]

    @property
    def from_examples(self) -> bool:
        return self.learns and self.answered is not None and len(items_of(self.answered)) > 1

    @property
    def labels_instances(self) -> bool:
        """Whether instances with labels are on show, so that a label or a rejection teaches too."""
        return (
            isinstance(self.first_state, CutTier) and self.proposal is not None and bool(self.proposal.items)
        )

    def note_move(self, cuts: Iterable[int], by: int) -> None:
        """Remember where cuts were moved from, so that no boundary is proposed there again."""
        self.moved_from |= {cut + by: self.moved_from.get(cut, cut) for cut in cuts}

    def wants_update(self, tier: Tier) -> bool:
        """Whether an edit is worth asking again. Accepting a way from the list must not change it."""
        asked = self.answered or self.first_state
        if self.learns and self.labels_instances:
            return tier != asked and not self._only_accepted(asked, tier)
        if not self.learns or items_of(tier) == items_of(asked):
            return False
        return self.from_examples or placed_items(tier) != placed_items(asked)

    def _only_accepted(self, asked: Tier, tier: Tier) -> bool:
        """Whether `tier` is `asked` with some of the proposals in it, just as they were proposed."""
        still_open = {each.item for each in self.open_suggestions(tier, ())}
        answered = [each.item for each in self.open_suggestions(asked, ()) if each.item not in still_open]
        return tier == accepting(asked, answered)

    def take(self, proposals: list[Proposal], tier: Tier, *, new_data: bool = False) -> None:
        """Show the proposals made for `tier`. Only a new example or `new_data` may change the way on show."""
        before = self.proposal
        was_from_examples = self.from_examples
        same_examples = self.answered is not None and placed_items(self.answered) == placed_items(tier)
        is_first = self.answered is None
        self.answered = tier
        was_picked = not is_first and self.chosen > 0 and was_from_examples == self.from_examples
        conventions = [each.convention for each in proposals]
        if before is not None and (same_examples or was_picked or self.labels_instances):
            if before.convention in conventions:
                self.proposals = proposals
                self.chosen = conventions.index(before.convention)
                return
            if same_examples and not new_data:
                return
        self.proposals = proposals
        self.chosen = 0

    def open_suggestions(self, tier: Tier, rejected: Sequence[Item]) -> list[Suggestion]:
        """Those of the chosen way that are neither in the tier nor rejected, in order."""
        proposal = self.proposal
        if proposal is None:
            return []
        if isinstance(tier, CutTier) and not proposal.items:
            new = new_cuts(proposal, tier.cuts, [item for item in rejected if isinstance(item, int)])
            return list(map(Suggestion, new.cuts.tolist(), new.confidence.tolist()))
        refused = [item for item in rejected if not isinstance(item, int)]
        if isinstance(tier, CutTier):
            return self._open_instances(proposal, tier, refused)
        new = proposal.keeping(~_repeats(proposal, [*tier.items, *refused]))
        # An item that was given another label still answers the proposal at its place.
        at_first = set(items_of(self.first_state))
        answered = {extent(item) for item in tier.items if item not in at_first}
        answered.difference_update(extent(item) for item in tier.items if item.accepted)
        suggestions = map(Suggestion, new.items, new.confidence.tolist())
        return [each for each in suggestions if extent(each.item) not in answered]

    def _open_instances(self, proposal: Proposal, tier: CutTier, refused: Sequence[Item]) -> list[Suggestion]:
        """A rejection says that there is no such instance, so nothing else is proposed in its place."""
        assert isinstance(self.first_state, CutTier)
        instances = fitted(proposal.items, tier.cuts, self.moved_from)
        labels_now = labels_under(tier, instances)
        labels_before = labels_under(self.first_state, instances)
        cuts = set(tier.cuts)
        suggestions = []
        for k, item in enumerate(instances):
            is_there = labels_now[k] == item.label and cuts.issuperset(extent(item))
            labelled_since = labels_now[k] not in ("", labels_before[k])
            is_gone = item.start == item.stop or lies_within(item, refused)
            if not (is_there or labelled_since or is_gone):
                suggestions.append(Suggestion(item, float(proposal.confidence[k])))
        return suggestions


def accepting(tier: Tier, items: Collection[Item]) -> Tier:
    """The tier with these proposed items in it, marked as accepted and not placed."""
    labelled = [item for item in items if not isinstance(item, int)]
    if not isinstance(tier, CutTier):
        return replacing(tier, (), [replace(item, accepted=True) for item in labelled])
    tier = tier.adding((end for item in items for end in extent(item)), accepted=True)
    numbers = {cut: k for k, cut in enumerate(tier.cuts)}
    labels: dict[int, str] = {}
    for item in labelled:
        start, stop = extent(item)
        # A cut that was put inside it meanwhile makes two instances of it.
        labels |= dict.fromkeys(range(numbers[start], numbers[stop]), item.label)
    if labels:
        return tier.labelling(labels)
    return tier


def without_relabelling(tier: Tier, items: Sequence[Item]) -> list[Item]:
    """Those of the proposed items that would replace no label in the tier."""
    if not isinstance(tier, CutTier):
        return list(items)
    labels = tier.instance_labels
    harmless = []
    for item in items:
        start, stop = extent(item)
        overlapped = labels[max(0, bisect_right(tier.cuts, start) - 1) : bisect_left(tier.cuts, stop)]
        if isinstance(item, int) or set(overlapped) <= {"", item.label}:
            harmless.append(item)
    return harmless


def _repeats(proposal: Proposal, known: Iterable[LabelledItem]) -> NDArray[np.bool_]:
    """Which of the proposed items lie about where a known one of the same label and subject does."""
    known_middles = defaultdict(list)
    for item in known:
        known_middles[item.label, item.subject].append(sum(extent(item)) // 2)
    positions_by_kind = defaultdict(list)
    for position, item in enumerate(proposal.items):
        positions_by_kind[item.label, item.subject].append(position)

    repeats = np.zeros(len(proposal.items), dtype=bool)
    for kind, positions in positions_by_kind.items():
        starts, stops = np.array([extent(proposal.items[k]) for k in positions]).T
        spacing = proposal.rate
        if len(starts) > 1:
            spacing = float(np.median(np.diff(starts)))
        reach = np.where(stops > starts, (stops - starts) / 2, _SAME_EVENT * spacing)
        others = np.unique(np.array(known_middles[kind], dtype=np.int64))
        repeats[positions] = distance_to_nearest((starts + stops) // 2, others) < reach
    return repeats
