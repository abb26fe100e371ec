"""Put the person's question to a proposer, for a tier of any kind."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from mocaviewer.editing.dataset_reader import DatasetReader
from mocaviewer.editing.editor import EVENTS, Editor
from mocaviewer.editing.tier_edits import Item, ItemTier, LabelledItem, extent, items_of, replacing, start_of
from mocaviewer.model import CutTier, Event, EventTier, Interval, IntervalTier, Recording
from mocaviewer.model.annotation import Tier
from mocaviewer.model.source import Source
from mocaviewer.progress import Progress
from mocaviewer.proposals import PROPOSERS, Proposal, propose
from mocaviewer.proposals.asking import tier_kind
from mocaviewer.proposals.cycles import Kind

_EXAMPLES_THAT_START = (2, 3)


@dataclass(frozen=True)
class Question:
    """Called with the recording, the tier, what was rejected and a `Progress`, in any thread.

    A proposer that knows only cuts serves intervals and events too: the starts of those of one `kind` are
    its examples, and each of its cuts starts another of that kind.

    Attributes
    ----------
    method, signal, within, settings
        As for `propose`; `signal` is "" to leave the choice open.
    unasked
        Whether the first examples brought it on. It then keeps to `kind`, even if the proposer could follow
        all kinds of a cycle, and proposes nothing while the examples are taken back.
    like
        The recording to follow, and what reads it.
    others, source
        The recordings that a proposer of labels learns from, and whether by their markers or video.
    """

    method: str = "automatic"
    signal: str = ""
    within: tuple[int, int] | None = None
    kind: Kind = ("", "")
    settings: Mapping[str, float | str] = field(default_factory=dict)
    like: tuple[Path, DatasetReader] | None = None
    others: Sequence[Recording] = ()
    source: Source = None
    unasked: bool = False

    def __call__(
        self, rec: Recording, tier: Tier, rejected: Sequence[Item], progress: Progress
    ) -> list[Proposal]:
        if self.awaits_examples(tier):
            return []
        if PROPOSERS[self.method].labels_instances:
            # Refusing only the label would force another on that stretch, and move its neighbours.
            refused = [replace(item, label="") for item in rejected if not isinstance(item, int)]
            return propose(
                rec,
                self.method,
                tier=tier,
                others=self.others,
                rejected_items=refused,
                source=self.source,
                progress=progress,
            )
        like = None
        if self.like:
            path, reader = self.like
            like = reader.read_example(path)
        proposer = PROPOSERS[self.method]
        has_nothing_to_follow = proposer.learns and "cuts" in proposer.tiers and not (like or items_of(tier))
        takes_tier = tier_kind(tier) in proposer.tiers and not has_nothing_to_follow
        if isinstance(tier, CutTier) or (takes_tier and not self.unasked):
            return self._ask(rec, tier, rejected, like, progress)

        own = _of_kind(tier.items, self.kind)
        if takes_tier and own and isinstance(tier, IntervalTier):
            # Their ends follow the movement too.
            others = set(tier.items).difference(own)
            return self._ask(rec, replacing(tier, others, ()), rejected, like, progress)
        if like is not None:
            theirs = [item for each in like.tiers if type(each) is type(tier) for item in items_of(each)]
            like = like.with_tier(_starts_as_cuts(_of_kind(theirs, self.kind)))
        proposals = self._ask(rec, _starts_as_cuts(own), _of_kind(rejected, self.kind), like, progress)
        return [self._as_items(proposal, tier, own, rec) for proposal in proposals]

    def awaits_examples(self, tier: Tier) -> bool:
        return self.unasked and len(items_of(tier)) < min(_EXAMPLES_THAT_START)

    def _ask(
        self, rec: Recording, tier: Tier, rejected: Sequence[Item], like: Recording | None, progress: Progress
    ) -> list[Proposal]:
        examples = None
        if PROPOSERS[self.method].learns and len(items_of(tier)) > 1:
            examples = [start_of(item) for item in items_of(tier)]
        # A refused event says nothing against another kind at the same sample.
        samples = [start_of(item) for item in rejected if isinstance(tier, CutTier)]
        return propose(
            rec,
            self.method,
            signal=self.signal or None,
            examples=examples,
            like=like,
            rejected=samples,
            rejected_items=[item for item in rejected if not isinstance(item, int)],
            within=self.within,
            tier=tier,
            settings=self.settings,
            progress=progress,
        )

    def _as_items(
        self, proposal: Proposal, tier: ItemTier, own: list[LabelledItem], rec: Recording
    ) -> Proposal:
        """Intervals are as long as the person's own, or without any reach to the next cut."""
        starts = proposal.cuts.tolist()
        if isinstance(tier, EventTier):
            return replace(proposal, items=tuple(Event(start, *self.kind) for start in starts))
        stops = starts[1:]
        if own:
            lengths = sorted(stop - start for start, stop in map(extent, own))
            length = lengths[len(lengths) // 2]
            stops = [min(start + length, rec.sample_count - 1) for start in starts]
        items = tuple(Interval(start, stop, *self.kind) for start, stop in zip(starts, stops, strict=False))
        count = len(items)
        return replace(
            proposal, cuts=proposal.cuts[:count], confidence=proposal.confidence[:count], items=items
        )


def activate_tier_for(editor: Editor, method: str) -> None:
    """Make the tier active that a proposer fills, if it has one of its own."""
    if PROPOSERS[method].for_file_events:
        editor.activate(EVENTS)
        editor.refresh()


def kind_in_hand(editor: Editor) -> Kind:
    """The kind to propose more of: that of the selection, else of the tier's last item."""
    for items in (list(editor.selected), items_of(editor.tier)):
        if items and not isinstance(items[-1], int):
            return items[-1].label, items[-1].subject
    return "", editor.subject


def has_first_examples(editor: Editor) -> bool:
    """Whether the person has just placed enough in the active tier to have the rest proposed unasked."""
    is_reviewing_cuts = editor.reviewed == editor.active and isinstance(editor.tier, CutTier)
    if is_reviewing_cuts or editor.suggestions:
        return False
    examples = items_of(editor.tier)
    if not isinstance(editor.tier, CutTier):
        examples = _of_kind(examples, kind_in_hand(editor))
    if len(examples) < min(_EXAMPLES_THAT_START):
        editor.unwanted = None
    return len(examples) in _EXAMPLES_THAT_START and editor.unwanted != editor.active


def awaits_third_example(editor: Editor) -> bool:
    """Whether the proposals come from two examples, so that a click near one was not aimed at it."""
    review = editor.review
    return review is not None and review.from_examples and len(items_of(editor.tier)) == 2


def _of_kind(items: Sequence[Item], kind: Kind) -> list[LabelledItem]:
    return [item for item in items if not isinstance(item, int) and (item.label, item.subject) == kind]


def _starts_as_cuts(items: Sequence[Item]) -> CutTier:
    return CutTier(cuts=tuple(sorted({start_of(item) for item in items})))
