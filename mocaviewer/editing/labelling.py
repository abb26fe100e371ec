"""Label instances, intervals and events, leave them out, and code behaviour as it plays."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from mocaviewer.editing import placing, reviewing
from mocaviewer.editing.editor import Editor, NothingThere, Ongoing, Outcome
from mocaviewer.editing.review import accepting
from mocaviewer.editing.tier_edits import ItemTier, LabelledItem, extent, replacing, start_of
from mocaviewer.errors import InputError
from mocaviewer.model import CutTier, Event, EventTier, Interval, IntervalTier
from mocaviewer.model.tiers import kind_of
from mocaviewer.wording import counted


class Target(NamedTuple):
    """What labelling would change, in words, and the label and subject it has. Instances have no subject."""

    words: str
    label: str
    subject: str | None


def target(editor: Editor, playhead: int) -> Target:
    """What `set_label` would change, for the question that comes before it.

    Raises
    ------
    NothingThere
        If that is nothing.
    """
    tier = editor.editable_tier()
    if isinstance(tier, CutTier):
        proposed = _proposals(editor, playhead)
        if proposed:
            return Target("the proposed instance", proposed[0].label, None)
        numbers = _instances(editor, tier, playhead)
        words = counted(len(numbers), "instance")
        if len(numbers) == 1:
            words = f"instance {numbers[0] + 1}"
        return Target(words, tier.instance_labels[numbers[0]], None)
    items = _items(editor, tier, playhead)
    words = counted(len(items), kind_of(tier))
    if len(items) == 1:
        words = f"the {kind_of(tier)}"
    return Target(words, items[0].label, items[0].subject)


def set_label(editor: Editor, playhead: int, label: str, subject: str | None = None) -> Outcome:
    """Label the selection, or else what is under the playhead. A proposal is accepted with that label."""
    tier = editor.editable_tier()
    proposed = _proposals(editor, playhead)
    goes_on = bool(proposed and editor.selected_proposals)
    if isinstance(tier, CutTier) and proposed:
        relabelled = [replace(item, label=label) for item in proposed]
        labelled = accepting(tier, relabelled)
        editor.change(f"Label {counted(len(proposed), 'Instance')}", labelled)
        # A new label answers the proposal by itself, and Undo then brings the proposal back.
        if not label or labelled == tier:
            reviewing.reject(editor, [item for item in proposed if item.label != label], undoable=False)
    elif isinstance(tier, CutTier):
        numbers = _instances(editor, tier, playhead)
        labelled = tier.labelling(dict.fromkeys(numbers, label))
        editor.change(f"Label {counted(len(numbers), 'Instance')}", labelled, editor.selected)
    else:
        old = _items(editor, tier, playhead)
        new = [replace(item, label=label) for item in old]
        if subject is not None:
            editor.subject = subject
            new = [replace(item, subject=subject) for item in new]
        editor.change(f"Label {counted(len(new), kind_of(tier).title())}", replacing(tier, old, new), new)
    if goes_on:
        return reviewing.go_on(editor, start_of(proposed[-1]))
    return Outcome()


def known_subjects(editor: Editor) -> list[str]:
    tiers = [tier for tier in editor.tiers.values() if not isinstance(tier, CutTier)]
    return sorted({item.subject for tier in tiers for item in tier.items} - {""})


def toggle_left_out(editor: Editor, playhead: int) -> Outcome:
    """Leave the instances or intervals out of all analysis or, if all are left out, take them back in."""
    tier = editor.editable_tier()
    if isinstance(tier, EventTier):
        raise InputError("Only instances and intervals can be left out. Del removes an event.")
    if editor.selected_proposals:
        raise InputError("A proposal cannot be left out. Enter accepts it, and Del rejects it.")
    changed: CutTier | IntervalTier
    selected = editor.selected
    if isinstance(tier, CutTier):
        numbers = _instances(editor, tier, playhead)
        left_out = not all(tier.cuts[number] in tier.left_out for number in numbers)
        changed = tier.leaving_out(numbers, left_out)
        what = counted(len(numbers), "instance")
    else:
        old = [item for item in _items(editor, tier, playhead) if isinstance(item, Interval)]
        left_out = not all(item.left_out for item in old)
        selected = frozenset(replace(item, left_out=left_out) for item in old)
        changed = replacing(tier, old, selected)
        what = counted(len(old), "interval")
    if left_out:
        editor.change(f"Leave Out {what.title()}", changed, selected)
        return Outcome(
            f"Left out {what} from statistics, exports, training and experiments. X takes that back."
        )
    editor.change(f"Take Back {what.title()}", changed, selected)
    return Outcome(f"Took {what} back in.")


def key_would_label(editor: Editor, playhead: int, label: str, *, live: bool) -> bool:
    """Whether a label's key would now label something that is there, rather than `code`.

    Parameters
    ----------
    label
        "" for a label that is yet to be named.
    live
        Whether the recording is playing, and not just one passage of it.
    """
    if editor.selected_proposals or editor.active.owner:
        return True
    if isinstance(editor.tier, CutTier):
        is_behaviour = live and label != "" and _tier_that_uses(editor, label) is not None
        has_instances = editor.tier.instance_count > 0 or bool(_proposals(editor, playhead))
        return has_instances and not is_behaviour
    items = _selected_items(editor)
    if items and not any(item.label for item in items):
        return True
    has_moved_on = any(each in editor.selected and each.start != playhead for _, each in editor.ongoing)
    return bool(items) and not live and not has_moved_on


def ongoing_for_the_subject(editor: Editor) -> list[Ongoing]:
    """Those of `Editor.ongoing` that a key would end: the current subject's, and those without one."""
    return [each for each in editor.ongoing if each.interval.subject in (editor.subject_in(each.tier), "")]


def code(editor: Editor, playhead: int, label: str, event_labels: Collection[str] = ()) -> Outcome:
    """End the label's ongoing interval, or else start one or drop its event.

    Parameters
    ----------
    event_labels
        The labels that the vocabulary declares to be events. Any other label is what it has been so far.
        A new one is an interval or, if no events are declared, what the active tier holds.
    """
    going_on = [each for each in ongoing_for_the_subject(editor) if each.interval.label == label]
    if going_on:
        # The subject's own comes before one without a subject.
        name, interval = max(going_on, key=lambda each: each.interval.subject)
        outcome = placing.finish(editor, name, interval, playhead, interval.subject)
        editor.select()
        return outcome

    tier = _tier_to_code_in(editor, label, event_labels)
    subject = editor.subject_in(tier.name)
    sample = editor.recording.frame_number(playhead)
    if isinstance(tier, IntervalTier):
        started = Interval(playhead, playhead, label, subject, ongoing=True)
        editor.change("Start an Interval", replacing(tier, (), [started]))
        return Outcome(f"{label} starts at sample {sample}. Its key ends it.")
    active = editor.active
    was_coding_intervals = isinstance(editor.tier, IntervalTier)
    editor.change("Add an Event", replacing(tier, (), [Event(playhead, label, subject)]))
    if was_coding_intervals:
        editor.activate(active)
    return Outcome(f"{label} at sample {sample}.")


def _tier_to_code_in(editor: Editor, label: str, event_labels: Collection[str]) -> ItemTier:
    used_in = _tier_that_uses(editor, label)
    is_event = isinstance(used_in, EventTier) or label in event_labels
    if used_in is None and not event_labels:
        is_event = isinstance(editor.tier, EventTier)
    if is_event and isinstance(editor.tier, EventTier):
        return editor.tier
    if is_event and isinstance(used_in, EventTier):
        return used_in
    if is_event:
        return placing.event_tier(editor)
    if isinstance(used_in, IntervalTier) and not isinstance(editor.tier, IntervalTier):
        return used_in
    return placing.interval_tier(editor)


def _tier_that_uses(editor: Editor, label: str) -> ItemTier | None:
    """The first tier of intervals or events that holds the label, trying the active one first."""
    tiers: list[ItemTier] = [*editor.own_tiers(IntervalTier), *editor.own_tiers(EventTier)]
    tiers.sort(key=lambda tier: tier is not editor.tier)
    for tier in tiers:
        if any(item.label == label for item in tier.items):
            return tier
    return None


def _selected_items(editor: Editor) -> list[LabelledItem]:
    return sorted((item for item in editor.selected if not isinstance(item, int)), key=start_of)


def _proposals(editor: Editor, playhead: int) -> list[LabelledItem]:
    """The selected ones, else a proposed instance under the playhead. It comes before the gap it lies in."""
    selected = [item for item in _selected_items(editor) if item in editor.selected_proposals]
    if selected or len(editor.selected) > 1 or editor.active != editor.cuts_key:
        return selected
    here = editor.proposed_instance_at(playhead)
    if here is None:
        return []
    return [here]


def _instances(editor: Editor, tier: CutTier, playhead: int) -> list[int]:
    """Those between selected cuts, else the one under the playhead."""
    selected = editor.selected
    between = [k for k, each in enumerate(tier.instances) if each.start in selected and each.stop in selected]
    if between:
        return between
    here = tier.instance_at(playhead)
    if here is None:
        raise NothingThere("The playhead is not in an instance.")
    return [here]


def _items(editor: Editor, tier: ItemTier, playhead: int) -> list[LabelledItem]:
    """The selected ones, else the one under the playhead that started last."""
    items = _selected_items(editor)
    if items:
        return items
    in_time: Sequence[LabelledItem] = tier.items
    for item in reversed(in_time):
        start, stop = extent(item)
        is_ongoing = isinstance(item, Interval) and item.ongoing
        if start <= playhead and (playhead <= stop or is_ongoing):
            return [item]
    raise NothingThere(f"No {kind_of(tier)} is selected, or under the playhead.")
