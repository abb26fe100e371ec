"""Undo and redo, going to what changed so that it is never out of sight."""

from collections.abc import Callable, Mapping, Sequence
from itertools import compress, count
from operator import is_not

from mocaviewer.editing import reviewing
from mocaviewer.editing.editor import Editor, Outcome, TierKey
from mocaviewer.editing.tier_edits import Item, items_of, start_of
from mocaviewer.model import CutTier
from mocaviewer.model.annotation import Tier


def undo_label(editor: Editor) -> str:
    """What undo would take back, or "" if there is nothing."""
    if reviewing.can_take_back_rejection(editor):
        return "Reject"
    return editor.document.history.undo_label


def undo(editor: Editor) -> Outcome:
    if reviewing.can_take_back_rejection(editor):
        return reviewing.take_back_rejection(editor)
    return _travel(editor, editor.document.undo, f"Undid: {undo_label(editor)}")


def redo_label(editor: Editor) -> str:
    """What redo would do again, or "" if there is nothing."""
    if reviewing.can_reject_again(editor):
        return "Reject"
    return editor.document.history.redo_label


def redo(editor: Editor) -> Outcome:
    if reviewing.can_reject_again(editor):
        return reviewing.reject_again(editor)
    return _travel(editor, editor.document.redo, f"Redid: {redo_label(editor)}")


def _travel(editor: Editor, move: Callable[[], None], message: str) -> Outcome:
    before = editor.tiers
    move()
    editor.refresh()
    taken_back = _instances_taken_back(editor, before)
    if len(taken_back) == 1:
        return reviewing.come_back_to(editor, taken_back[0])._replace(message=message)
    for key, tier in editor.tiers.items():
        old = before.get(key, type(tier)(tier.name))
        changed = _changed_items(old, tier)
        if len(changed) == 1:
            editor.select(changed, key)
            editor.refresh()
            return Outcome(message, start_of(changed[0]))
    return Outcome(message)


def _instances_taken_back(editor: Editor, before: Mapping[TierKey, Tier]) -> list[int]:
    """While labels are reviewed, the starts of the instances that have lost theirs."""
    if editor.review is None or editor.reviewed is None or not editor.review.labels_instances:
        return []
    old, new = before[editor.reviewed], editor.tiers[editor.reviewed]
    assert isinstance(old, CutTier) and isinstance(new, CutTier)
    labelled_before = {each.start for each in old.instances if each.label}
    labelled_now = {each.start for each in new.instances if each.label}
    if not labelled_now <= labelled_before:
        return []  # A cut was moved, or an instance has come.
    return sorted(labelled_before - labelled_now)


def _changed_items(before: Tier, after: Tier) -> list[Item]:
    """Those that have come or, if none has, those that have gone."""
    old, new = items_of(before), items_of(after)
    if old is new:
        return []
    # An edit leaves most of a long tier's items as they are, so only what lies between those is compared.
    head = _shared_run(old, new)
    old, new = old[head:], new[head:]
    tail = _shared_run(old[::-1], new[::-1])
    old_middle, new_middle = set(old[: len(old) - tail]), set(new[: len(new) - tail])
    return list(new_middle - old_middle or old_middle - new_middle)


def _shared_run(a: Sequence[Item], b: Sequence[Item]) -> int:
    """How many items both begin with that are the very same objects."""
    differing = compress(count(), map(is_not, a, b))
    return next(differing, min(len(a), len(b)))
