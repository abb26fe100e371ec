"""Asks proposers in the background, and asks again as the person corrects what they propose."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from mocaviewer.editing import reviewing
from mocaviewer.editing.editor import Editor, Outcome
from mocaviewer.editing.proposing import Question, has_first_examples, kind_in_hand
from mocaviewer.editing.review import Review, Suggestion
from mocaviewer.editing.tier_edits import Item, start_of
from mocaviewer.errors import InputError
from mocaviewer.gui.core.jobs import Jobs
from mocaviewer.gui.core.measuring import Measuring, Motions
from mocaviewer.gui.core.notices import Notices
from mocaviewer.gui.core.outcomes import show_outcome
from mocaviewer.gui.core.playback import Playback
from mocaviewer.gui.core.session import Session
from mocaviewer.model import Recording
from mocaviewer.model.annotation import Tier
from mocaviewer.progress import Progress
from mocaviewer.proposals import Proposal
from mocaviewer.signals.video import MotionSoFar

Source = Callable[[Recording, Tier, Sequence[Item], Progress], list[Proposal]]
"""Makes proposals, best first, from the recording, the tier and what was rejected, in another thread."""

NO_PROPOSALS = "The task asks you to work without proposals."
LEARNING_JOB = "learn labels"
_JOB = "propose"
# Corrections that follow one another this closely are answered together.
_SETTLE_MS = 120


class Reviewer(QObject):
    """The review itself is the editor's. This runs its source, and tells the views of it."""

    changed = Signal()
    """`open` is another."""
    offers_changed = Signal()
    """The ways, or the one on show, are others."""

    def __init__(
        self, session: Session, playback: Playback, measuring: Measuring, jobs: Jobs, notices: Notices
    ) -> None:
        super().__init__()
        self._session = session
        self._playback = playback
        self._measuring = measuring
        self._jobs = jobs
        self._notices = notices
        self._source: Source | None = None
        self._last_seen: tuple[Tier, list[Item]] | None = None
        self._answered_from: Motions | None = None
        """The videos' motion that the proposals on show were made from, if it was unfinished."""
        self._put_off: Callable[[], None] | None = None
        """Asks the question that waits for the video in view to be measured."""
        self._announced_open: list[Suggestion] = []
        self._announced_ways: object = None
        self._update = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._update.timeout.connect(self._ask)
        session.opened.connect(self._follow)
        session.announced.connect(self._follow)
        session.marker_chosen.connect(self._follow_marker)
        measuring.advanced.connect(self._follow_measuring)

    @property
    def review(self) -> Review | None:
        if self._session.editing is None:
            return None
        return self._session.editing.review

    @property
    def open(self) -> list[Suggestion]:
        """The proposals on show that are neither accepted nor rejected, in order."""
        if self._session.editing is None:
            return []
        return self._session.editing.suggestions

    @property
    def proposal(self) -> Proposal | None:
        """The way that is on show."""
        if self.review is None:
            return None
        return self.review.proposal

    @property
    def method(self) -> str:
        """The name of the proposer under review, or ""."""
        if self.review is None or not isinstance(self._source, Question):
            return ""
        return self._source.method

    @property
    def found_nothing(self) -> bool:
        """Whether the source looked and has nothing to propose."""
        review = self.review
        if review is None or review.answered is None or review.proposals:
            return False
        return not (isinstance(self._source, Question) and self._source.awaits_examples(review.answered))

    @property
    def is_updating(self) -> bool:
        return self._update.isActive()

    @property
    def is_learning(self) -> bool:
        """Whether labels were asked for, and the first proposals have yet to come."""
        if self._jobs.is_running(LEARNING_JOB):
            return True
        review = self.review
        unanswered = review is not None and review.answered is None
        return unanswered and self.method == "labels" and self._jobs.is_running(_JOB)

    @property
    def expects_more(self) -> bool:
        """Whether the proposals are for a part of a video, whose rest is being measured."""
        return self._answered_from is not None and self._measuring.is_running

    def stops(self) -> list[int]:
        """The distinct samples at which the active tier's items and open proposals start, in order."""
        if self._session.editing is None:
            return []
        return list(dict.fromkeys(map(start_of, self._session.editing.stops())))

    def go_to(self, sample: int) -> None:
        """Stop at a sample, and select what starts there in the active tier."""
        editor = self._session.editor
        editor.select([item for item in editor.stops() if start_of(item) == sample][:1])
        self._show(Outcome(go_to=sample))

    def start(
        self,
        source: Source,
        *,
        learns: bool = False,
        take_over: bool = True,
        least_certain_first: bool = False,
    ) -> None:
        """Review what `source` proposes for the active tier.

        If it `learns`, it is asked again after each correction. With `take_over` the first proposal is
        selected and shown, ready for Enter; or with `least_certain_first`, that one.
        """
        if not self._session.may_propose:
            raise InputError(NO_PROPOSALS)
        shown = self.review
        self._source = source
        review = reviewing.begin(self._session.editor, learns=learns)
        if shown and shown.first_state.name == review.first_state.name:
            # Until the answer comes, so that the plots do not flicker under a slider.
            review.proposals = shown.proposals
            review.chosen = shown.chosen
            self._session.editor.refresh()
        self._last_seen = None
        self._ask(take_over=take_over, least_certain_first=least_certain_first)

    def propose_automatically(self, *, take_over: bool = True) -> None:
        """From the tier's items so far, or without hints if there are fewer than two."""
        editor = self._session.editor
        question = Question(within=editor.span, kind=kind_in_hand(editor), unasked=not take_over)
        self.start(question, learns=True, take_over=take_over)

    def follow_first_examples(self) -> None:
        """Two or three clicks are enough to ask for the rest."""
        if self._session.may_propose and has_first_examples(self._session.editor):
            self.propose_automatically(take_over=False)

    def dismiss(self) -> None:
        self._show(reviewing.dismiss(self._session.editor))

    def leave_as_it_is(self) -> None:
        """Drop the update that the last correction called for."""
        self._update.stop()
        self._put_off = None
        self._jobs.cancel(_JOB)

    def _follow(self) -> None:
        review = self.review
        if review is None:
            self._answered_from = None
            self.leave_as_it_is()
        elif self._was_corrected(self._session.editor, review):
            self._update.start()

        ways = None
        if review is not None:
            ways = review.proposals, review.chosen, review.answered is None
        ways_changed = ways != self._announced_ways
        self._announced_ways = ways
        if ways_changed or self.open != self._announced_open:
            self._announced_open = self.open
            self.changed.emit()
        if ways_changed:
            self.offers_changed.emit()

    def _follow_marker(self) -> None:
        review = self.review
        if review and review.learns and self.open and not review.labels_instances:
            self._ask(new_data=True)

    def _follow_measuring(self) -> None:
        if self._jobs.is_running(_JOB):
            return
        measuring = self._measuring
        if self._put_off is not None:
            if measuring.covers_view(measuring.motions) or not measuring.is_running:
                self._put_off()
        elif self._answered_from is not None and measuring.has_outgrown(self._answered_from):
            self._ask()

    def _was_corrected(self, editor: Editor, review: Review) -> bool:
        """Whether the tier or the rejections have changed in a way that the source should hear of."""
        before = self._last_seen
        tier, rejected = self._last_seen = self._state(editor)
        if before is None:
            return False
        if tier is not before[0] and review.wants_update(tier):
            return True
        hears_rejections = review.from_examples or (review.learns and review.labels_instances)
        return hears_rejections and rejected != before[1]

    def _state(self, editor: Editor) -> tuple[Tier, list[Item]]:
        return editor.tiers[editor.reviewed or editor.active], reviewing.rejected(editor)

    def _ask(
        self, *, take_over: bool = False, least_certain_first: bool = False, new_data: bool = False
    ) -> None:
        self._update.stop()
        self._put_off = None
        source, review = self._source, self.review
        if source is None or review is None:
            return
        if isinstance(source, Question) and review.learns:
            source = replace(source, signal=self._session.chosen_signal)
        editor = self._session.editor
        rec = self._session.markers
        tier, rejected = self._last_seen = self._state(editor)
        so_far = MotionSoFar(self._measuring.motions)

        def done(proposals: list[Proposal]) -> None:
            if so_far.had_gaps and self._measuring.is_short_of_view(so_far.motions):
                self._put_off = partial(
                    self._ask, take_over=take_over, least_certain_first=least_certain_first
                )
                self._notices.say("Proposals follow when the video in view is measured.")
            else:
                show(proposals)
            self._follow_measuring()

        def show(proposals: list[Proposal]) -> None:
            is_new = new_data or self._answered_from is not None
            outcome = reviewing.take(editor, proposals, tier, new_data=is_new)
            self._answered_from = None
            if so_far.had_gaps:
                self._answered_from = so_far.motions
            if least_certain_first:
                outcome = reviewing.least_certain(editor)
            elif take_over and editor.suggestions:
                outcome = reviewing.go_on(editor, -1)
            self._show(outcome)

        def give_up(error: Exception) -> None:
            self.dismiss()
            self._jobs.failed.emit(error)

        def work(progress: Progress) -> list[Proposal]:
            with so_far:
                return source(rec, tier, rejected, progress)

        self._jobs.run("Proposing", work, done, key=_JOB, failed=give_up)

    def _show(self, outcome: Outcome) -> None:
        show_outcome(outcome, self._session, self._playback, self._notices)
