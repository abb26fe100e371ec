"""The state of the one editor: an active tier, one selection, and the review of proposals.

The modules `placing`, `labelling` and `reviewing` act on it. Each of their functions is given all that it
needs, asks nothing, and returns an `Outcome` for the window to show.
"""

from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

from mocaviewer.editing.document import Document
from mocaviewer.editing.review import Rejection, Review, Suggestion, rejected_items
from mocaviewer.editing.tier_edits import EditedTier, Item, extent, free_name, in_order, position_of, start_of
from mocaviewer.errors import InputError
from mocaviewer.model import FILE_EVENTS, INDEX_TIER, Annotation, CutTier, Interval, Recording
from mocaviewer.model.annotation import Tier
from mocaviewer.model.gait import gait_events
from mocaviewer.model.tiers import filled_tiers


class TierKey(NamedTuple):
    """`owner` is "" for the document's own tiers, and otherwise whose saved work the tier is."""

    owner: str
    name: str

    @property
    def title(self) -> str:
        if self.owner in ("", self.name):
            return self.name
        return f"{self.owner}: {self.name}"


INDEX = TierKey("", INDEX_TIER)
EVENTS = TierKey("", FILE_EVENTS)


class NothingThere(InputError):
    """There is nothing to act on. That is worth a passing message, and no notice."""


class Outcome(NamedTuple):
    """What to tell the person, and the sample to show; with `stop`, playback stops there."""

    message: str = ""
    go_to: int | None = None
    stop: bool = True


class Ongoing(NamedTuple):
    """An interval that is started and not ended, and the name of its tier."""

    tier: str
    interval: Interval


class Editor:
    """Edits one document.

    Attributes
    ----------
    tiers
        The document's tiers, and after them other people's, which are read-only.
    active
        The tier that keys and clicks act on.
    selected
        Items of the active tier, and proposals for it.
    span
        First and last sample of the range that the person selected.
    file_event_label
        What a new one of the file's events is labelled: as the one last chosen.
    review, suggestions
        The review, if there is one, and its proposals that are neither accepted nor rejected, in order.
    rejections
        What the person has refused. The list may outlive the editor.
    undone_rejections
        Those that Undo took back and Redo would make again, the next one last.
    unwanted
        The tier for which the person has dismissed what their examples brought.
    ongoing
        The intervals that are started and not ended, the newest last.
    """

    def __init__(self, document: Document, rejections: list[Rejection] | None = None) -> None:
        self.document = document
        self.tiers: dict[TierKey, Tier] = {}
        self.active = INDEX
        self.selected: frozenset[Item] = frozenset()
        self.span: tuple[int, int] | None = None
        self.file_event_label = ""
        self._file_subject = ""
        self._subject = ""
        self.review: Review | None = None
        self.suggestions: list[Suggestion] = []
        self.rejections: list[Rejection] = []
        if rejections is not None:
            self.rejections = rejections
        self.undone_rejections: list[Rejection] = []
        self.unwanted: TierKey | None = None
        self.ongoing: list[Ongoing] = []
        self._others: dict[TierKey, Tier] = {}
        self._stops: list[Item] | None = None
        self.refresh()

    @property
    def recording(self) -> Recording:
        return self.document.recording

    @property
    def tier(self) -> Tier:
        """The active tier."""
        return self.tiers[self.active]

    @property
    def subject(self) -> str:
        """What new items of the active tier get: the subject last given."""
        return self.subject_in(self.active.name)

    @subject.setter
    def subject(self, subject: str) -> None:
        if self.active.name == FILE_EVENTS:
            self._file_subject = subject
        else:
            self._subject = subject

    @property
    def cuts_key(self) -> TierKey:
        """The cuts that the curves show: the active tier if it holds the person's cuts, else the index."""
        if isinstance(self.tier, CutTier) and not self.active.owner:
            return self.active
        return INDEX

    @property
    def cuts(self) -> CutTier:
        tier = self.tiers[self.cuts_key]
        assert isinstance(tier, CutTier)
        return tier

    @property
    def reviewed(self) -> TierKey | None:
        """The tier that the proposals are for."""
        if self.review is None:
            return None
        return TierKey("", self.review.first_state.name)

    @property
    def selected_proposals(self) -> list[Item]:
        if self.reviewed != self.active:
            return []
        return [each.item for each in self.suggestions if each.item in self.selected]

    @property
    def selected_interval(self) -> Interval | None:
        """The selection, if that is one interval."""
        if len(self.selected) == 1:
            (item,) = self.selected
            if isinstance(item, Interval):
                return item
        return None

    @property
    def main_tier(self) -> TierKey:
        """Where the work is: the index or, if that is empty, the gait events or else the coded intervals."""
        rec = self.recording
        if rec.index.cuts:
            return INDEX
        if gait_events(rec.file_events.items):
            return EVENTS
        for tier in rec.annotation.interval_tiers:
            if tier.items:
                return TierKey("", tier.name)
        return INDEX

    def proposed_instance_at(self, sample: int) -> Interval | None:
        """The open proposal of an instance of `cuts` that holds a sample."""
        if self.reviewed != self.cuts_key:
            return None
        for item, _ in self.suggestions:
            if isinstance(item, Interval) and item.start <= sample < item.stop:
                return item
        return None

    def subject_in(self, tier: str) -> str:
        """The file's events have their own, since theirs is a side of the body."""
        if tier == FILE_EVENTS:
            return self._file_subject
        return self._subject

    def editable_tier(self) -> Tier:
        """The active tier, or an error that says why it cannot be changed."""
        if self.active.owner:
            way = "To work on it: Edit > Tiers > Copy the Tier as Mine."
            raise InputError(f"{self.active.title} is read-only here. {way}")
        return self.tier

    def own_tiers(self, kind: type[EditedTier]) -> list[EditedTier]:
        """The document's tiers of a kind, with the active one first."""
        keys = sorted((key for key in self.tiers if not key.owner), key=lambda key: key != self.active)
        tiers = [self.tiers[key] for key in keys]
        return [tier for tier in tiers if isinstance(tier, kind)]

    def new_tier(self, kind: type[EditedTier], name: str) -> EditedTier:
        """An empty tier with a free name. It joins the document when it is first changed."""
        return kind(free_name(self.recording.annotation, name), self.document.annotator)

    def stops(self) -> list[Item]:
        """The items of the active tier and the open proposals for it, in order of their start."""
        if self._stops is None:
            self._stops = self.with_proposals(self.active)
        return self._stops

    def with_proposals(self, key: TierKey) -> list[Item]:
        """A tier's items and the open proposals for it, in order of their start."""
        tier = self.tiers[key]
        items = in_order(tier)
        if key != self.reviewed or not self.suggestions:
            return items
        if isinstance(tier, CutTier):
            # A proposed instance stands in for the cut that starts it.
            proposed = {each.sample for each in self.suggestions}
            items = [cut for cut in items if cut not in proposed]
        return sorted([*items, *(each.item for each in self.suggestions)], key=start_of)

    def passage(self, playhead: int) -> tuple[int, int] | None:
        """What to play or loop: the selected interval, else the range, else the instance at the playhead."""
        interval = self.selected_interval
        if interval and interval.stop > interval.start and not interval.ongoing:
            return extent(interval)
        if self.span:
            return self.span
        number = self.cuts.instance_at(playhead)
        if number is None:
            return None
        return self.cuts.cuts[number], self.cuts.cuts[number + 1]

    def activate(self, key: TierKey) -> None:
        if key != self.active:
            self.active = key
            self.selected = frozenset()
            self._stops = None

    def start_after(self, before: "Editor | None") -> None:
        """Activate the tier to start on, given the editor of the recording that was shown before."""
        self.activate(self.main_tier)
        if before is None or before.active not in self.tiers:
            return
        # Going through a folder, a person works on the same tier of each recording.
        was_on_index_by_default = before.active == INDEX and before.main_tier == INDEX
        if not was_on_index_by_default:
            self.activate(before.active)

    def select(self, items: Iterable[Item] = (), tier: TierKey | None = None) -> None:
        """Select items of the active tier, or of `tier`, which becomes the active one."""
        self.activate(tier or self.active)
        self.selected = frozenset(items)

    def show_others(self, annotations: Mapping[str, Annotation]) -> None:
        self._others = {}
        for owner, annotation in annotations.items():
            for tier in filled_tiers(annotation):
                self._others[TierKey(owner, tier.name)] = tier
        self.refresh()

    def change(self, step: str, tier: Tier, selected: Iterable[Item] = (), gesture: Hashable = None) -> None:
        """Put a tier into the document as one undoable step, make it active, and select items of it."""
        self.document.edit(step, self.recording.with_tier(tier), gesture=gesture)
        self.undone_rejections.clear()
        self.select(selected, TierKey("", tier.name))
        self.refresh()

    def refresh(self) -> None:
        """Follow a change of the document or of the review."""
        self.tiers = {TierKey("", tier.name): tier for tier in self.recording.tiers}
        if EVENTS in (self.active, self.reviewed):
            # Every file has this tier, though an empty one shows only while it is worked on.
            self.tiers[EVENTS] = self.recording.file_events
        self.tiers |= self._others
        self._stops = None
        if self.active not in self.tiers:
            self.activate(INDEX)

        self.ongoing = []
        for intervals in self.recording.annotation.interval_tiers:
            self.ongoing += [Ongoing(intervals.name, item) for item in intervals.items if item.ongoing]
        self.ongoing.sort(key=lambda each: each.interval.start)

        self.suggestions = []
        reviewed = self.tiers.get(self.reviewed or INDEX)
        if self.review and reviewed and type(reviewed) is type(self.review.first_state):
            self.suggestions = self.review.open_suggestions(
                reviewed, rejected_items(self.rejections, reviewed)
            )
        else:
            self.review = None

        proposed = frozenset(self.selected_proposals)
        present = [item for item in self.selected - proposed if position_of(self.tier, item) is not None]
        self.selected = proposed.union(present)
