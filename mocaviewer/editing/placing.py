"""Add, move and remove cuts, intervals and events."""

from bisect import bisect_left
from collections.abc import Hashable
from dataclasses import replace

from mocaviewer.editing import reviewing, selecting
from mocaviewer.editing.editor import INDEX, Editor, Outcome, TierKey
from mocaviewer.editing.tier_edits import (
    Item,
    extent,
    items_of,
    noun_of,
    placed_at,
    replacing,
    shifted,
    start_of,
)
from mocaviewer.io.tiers.placing import DEFAULT_TIER
from mocaviewer.model import FILE_EVENTS, CutTier, Event, EventTier, Interval, IntervalTier, Recording
from mocaviewer.model.annotation import Tier
from mocaviewer.wording import counted

_LABEL_IT = "F2 or a label's key labels it; Del removes it."
_SELECT_IT = "Click one, or step to it with Alt+← and Alt+→."


def interval_tier(editor: Editor) -> IntervalTier:
    """Where a new interval goes: the active tier if it takes them, else the first that does, or a new one."""
    tiers = editor.own_tiers(IntervalTier)
    if tiers:
        return tiers[0]
    return editor.new_tier(IntervalTier, DEFAULT_TIER)


def event_tier(editor: Editor) -> EventTier:
    """Likewise for an event. The file's own tier gets one only while it is active."""
    for tier in editor.own_tiers(EventTier):
        if tier.name != FILE_EVENTS or tier is editor.tier:
            return tier
    return editor.new_tier(EventTier, "events")


def add_cut(editor: Editor, sample: int) -> Outcome:
    editor.change("Add a Cut", editor.cuts.adding([sample]), [sample])
    return Outcome()


def add_event(editor: Editor, sample: int) -> Outcome:
    tier = event_tier(editor)
    event = Event(sample, subject=editor.subject_in(tier.name))
    if tier.name == FILE_EVENTS:
        event = replace(event, label=editor.file_event_label)
    editor.change("Add an Event", replacing(tier, (), [event]), [event])
    what = f"{event.subject} {event.label}".strip()
    if not event.label:
        what = "an event"
    return Outcome(f"Added {what} at sample {editor.recording.frame_number(sample)}. {_LABEL_IT}")


def add_interval(editor: Editor, one_end: int, other_end: int, gesture: Hashable = None) -> Outcome:
    tier = interval_tier(editor)
    interval = Interval(
        min(one_end, other_end), max(one_end, other_end), subject=editor.subject_in(tier.name)
    )
    editor.change("Add an Interval", replacing(tier, (), [interval]), [interval], gesture)
    return Outcome(f"{selecting.when(interval, editor.recording)}. {_LABEL_IT}")


def start_interval(editor: Editor, playhead: int) -> Outcome:
    """It is in the document from now on, so it can be labelled, and is saved and autosaved."""
    tier = interval_tier(editor)
    interval = Interval(playhead, playhead, subject=editor.subject_in(tier.name), ongoing=True)
    editor.change("Start an Interval", replacing(tier, (), [interval]), [interval])
    sample = editor.recording.frame_number(playhead)
    return Outcome(f"An interval starts at sample {sample}. W ends it, Esc drops it, and Q starts another.")


def end_interval(editor: Editor, playhead: int) -> Outcome:
    """End the selected interval if it is going on, else the newest. Without any, the range becomes one."""
    if editor.ongoing:
        selected = [each for each in editor.ongoing if each.interval in editor.selected]
        name, interval = (selected or editor.ongoing)[-1]
        return finish(editor, name, interval, playhead, interval.subject or editor.subject_in(name))
    if editor.span:
        first, last = editor.span
        editor.span = None
        return add_interval(editor, first, last)
    return Outcome("No interval is going on. Q starts one; Shift+W moves the end of the selected one.")


def finish(editor: Editor, name: str, interval: Interval, playhead: int, subject: str) -> Outcome:
    """End an ongoing interval of the tier `name`, and give it a subject."""
    if playhead == interval.start:
        return Outcome("Move the playhead to where the interval ends. T adds an event, which has no length.")
    tier = editor.tiers[TierKey("", name)]
    assert isinstance(tier, IntervalTier)
    ended = replace(placed_at(interval, interval.start, playhead), subject=subject, ongoing=False)
    editor.change("End an Interval", replacing(tier, [interval], [ended]), [ended])
    when = selecting.when(ended, editor.recording)
    if ended.label:
        return Outcome(f"{ended.label}. {when}.")
    return Outcome(f"{when}. {_LABEL_IT}")


def caught_up(editor: Editor, playhead: int) -> Recording:
    """The recording with its ongoing intervals reaching the playhead."""
    rec = editor.recording
    for name, interval in editor.ongoing:
        tier = rec.annotation.tier(name)
        if isinstance(tier, IntervalTier) and playhead > interval.stop:
            rec = rec.with_tier(replacing(tier, [interval], [replace(interval, stop=playhead)]))
    return rec


def catch_up(editor: Editor, playhead: int) -> Outcome:
    """Before saving or leaving, let the ongoing intervals reach the playhead. They go on from there."""
    rec = caught_up(editor, playhead)
    if rec is not editor.recording:
        for _, interval in editor.ongoing:
            if interval in editor.selected and playhead > interval.stop:
                editor.select(editor.selected - {interval} | {replace(interval, stop=playhead)})
        editor.document.edit("Extend the Ongoing Intervals", rec, gesture="catch up")
        editor.refresh()
    return Outcome()


def resume(editor: Editor) -> Outcome:
    """Go to where the ongoing intervals were left. Anywhere later, a mere look would lengthen them."""
    if not editor.ongoing:
        return Outcome()
    name, interval = min(editor.ongoing, key=lambda each: each.interval.stop)
    editor.activate(TierKey("", name))
    return Outcome("Coding stopped here. What is dashed goes on until W or its key ends it.", interval.stop)


def shift_selection(editor: Editor, by: int, gesture: Hashable = None) -> int:
    """Move the selection, and return how far it went. A proposal that is moved becomes the person's own."""
    tier = editor.editable_tier()
    if not editor.selected:
        return 0
    step = f"Move {_counted(editor, len(editor.selected))}"
    sample_count = editor.recording.sample_count
    if isinstance(tier, CutTier):
        cuts = {start_of(item) for item in editor.selected}
        if not cuts.issubset(tier.cuts):
            tier = tier.adding(cuts)
        tier, moved = tier.shifting(cuts, by, sample_count=sample_count)
        if moved:
            if editor.review and editor.reviewed == editor.active:
                editor.review.note_move(cuts, moved)
            editor.change(step, tier, [cut + moved for cut in cuts], gesture)
        return moved

    old = [item for item in editor.selected if not isinstance(item, int)]
    new, moved = shifted(old, by, sample_count)
    changed = replacing(tier, old, new)
    # An item that landed exactly on its twin would be lost.
    if not moved or len(changed.items) < len(tier.items):
        return 0
    editor.change(step, changed, new, gesture)
    return moved


def stretch(
    editor: Editor, fixed: int, to: int, gesture: Hashable = None, step: str = "Move an Edge"
) -> Outcome:
    """Put the selected interval between two samples."""
    tier = editor.editable_tier()
    old = editor.selected_interval
    if old is not None and isinstance(tier, IntervalTier):
        new = replace(placed_at(old, fixed, to), ongoing=old.ongoing and fixed == old.stop)
        changed = replacing(tier, [old], [new])
        if len(changed.items) >= len(tier.items):
            editor.change(step, changed, [new], gesture)
    return Outcome()


def move_edge(editor: Editor, to: int, edge: int) -> Outcome:
    """Move the start (0) or the stop (1) of the selected item, or else of the one that has it nearest."""
    tier = editor.editable_tier()
    candidates = list(editor.selected) or items_of(tier)
    if not candidates:
        return Outcome(f"There is no {noun_of(tier)} to move.")
    item = min(candidates, key=lambda each: abs(extent(each)[edge] - to))
    editor.select([item])
    if isinstance(tier, IntervalTier):
        return stretch(editor, extent(item)[1 - edge], to)
    shift_selection(editor, to - start_of(item))
    return Outcome()


def nudge(editor: Editor, playhead: int, by: int) -> Outcome:
    """Move the selection by a few samples or, of one interval, the edge that the playhead is on."""
    tier = editor.editable_tier()
    if not editor.selected:
        editor.select([item for item in editor.stops() if start_of(item) == playhead][:1])
    if not editor.selected:
        return Outcome(f"There is no selected {noun_of(tier)} to nudge. {_SELECT_IT}")

    # Nudges of the same items in a row are one undo step.
    starts = [start_of(item) for item in editor.selected]
    places = [bisect_left(editor.stops(), start, key=start_of) for start in (min(starts), max(starts))]
    gesture = ("nudge", tier.name, *places)
    interval = editor.selected_interval
    if interval and isinstance(tier, IntervalTier) and interval.start < interval.stop:
        if playhead not in extent(interval):
            return Outcome(go_to=playhead + shift_selection(editor, by, gesture))
        to = min(max(playhead + by, 0), editor.recording.sample_count - 1)
        fixed = interval.start + interval.stop - playhead
        stretch(editor, fixed, to, (*gesture, fixed))
        return Outcome(go_to=to)
    shown = min(starts, key=lambda start: abs(start - playhead))
    return Outcome(go_to=shown + shift_selection(editor, by, gesture))


def remove(editor: Editor) -> Outcome:
    """Remove the selected items, reject the selected proposals, and go on to the next.

    During a review that is the next proposal, so an extra press removes nothing of the person's.
    """
    tier = editor.editable_tier()
    if not editor.selected:
        return Outcome(f"No {noun_of(tier)} is selected. {_SELECT_IT}")
    last = max(map(start_of, editor.selected))
    proposed = editor.selected_proposals
    own = editor.selected.difference(proposed)
    if own:
        editor.change(f"Remove {_counted(editor, len(own))}", _without(tier, own))
    if len(own) > 1 and not items_of(editor.tier):
        reviewing.start_over(editor)
    elif editor.reviewed == editor.active:
        # Removing one item says that it was wrong. Removing many only clears the ground.
        if len(own) == 1:
            proposed += own
        reviewing.reject(editor, proposed, undoable=not own)
        return reviewing.go_on(editor, last)

    editor.span = None
    following = [item for item in editor.stops() if start_of(item) >= last]
    if len(own) == 1 and following:
        selecting.pick(editor, following[0])
        return Outcome(go_to=start_of(following[0]))
    return Outcome()


def escape(editor: Editor) -> Outcome:
    """Let go of one thing: an interval just started, the range, the review, or a tier beside the index."""
    for name, interval in reversed(editor.ongoing):
        if not interval.label and interval.stop == interval.start:
            tier = editor.tiers[TierKey("", name)]
            editor.change("Drop an Interval", _without(tier, frozenset([interval])))
            return Outcome("Dropped the interval that was started last.")
    if editor.review and not editor.span:
        reviewing.dismiss(editor)
    elif not editor.span and not editor.ongoing:
        editor.activate(INDEX)
    return selecting.deselect(editor)


def _without(tier: Tier, items: frozenset[Item]) -> Tier:
    if isinstance(tier, CutTier):
        return tier.removing(map(start_of, items))
    return replacing(tier, items, ())


def _counted(editor: Editor, count: int) -> str:
    return counted(count, noun_of(editor.tier).title())
