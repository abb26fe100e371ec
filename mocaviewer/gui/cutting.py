"""Commands that change cuts and labels. The mouse on the plots calls them too."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

from mocaviewer.gui import dialogs
from mocaviewer.gui.widgets import counted

if TYPE_CHECKING:
    from mocaviewer.gui.window import Window


def undo(window: "Window") -> None:
    if window.reviewer.can_take_back_rejection:
        window.reviewer.take_back_rejection()
        return
    window.say(f"Undid: {window.session.document.history.undo_label}")
    before = window.session.tier.cuts
    window.session.document.undo()
    _show_change(window, before)


def redo(window: "Window") -> None:
    window.say(f"Redid: {window.session.document.history.redo_label}")
    before = window.session.tier.cuts
    window.session.document.redo()
    _show_change(window, before)


def _show_change(window: "Window", before: tuple[int, ...]) -> None:
    """Go to the one cut that changed, so that an undo is never out of sight."""
    session = window.session
    session.announce_edit()
    changed = set(session.tier.cuts).difference(before) or set(before).difference(session.tier.cuts)
    session.select(changed.intersection(window.reviewer.stops()) if len(changed) == 1 else (), session.span)
    if len(changed) == 1:
        window.playback.stop_at(changed.pop())


def add_cut(window: "Window", sample: int) -> None:
    session = window.session
    session.select([sample], session.span)
    if sample not in session.tier.cuts:
        session.edit_cuts("Add a Cut", session.tier.adding([sample]))
        window.reviewer.follow_first_examples()


def add_at_playhead(window: "Window") -> None:
    add_cut(window, window.playback.sample)


def remove(window: "Window") -> None:
    """During a review the selection moves on among proposals only, so an extra press removes no cut."""
    session, reviewer = window.session, window.reviewer
    cuts = session.selected.intersection(session.tier.cuts).difference(s.sample for s in reviewer.open)
    if not session.selected:
        window.say("Nothing is selected. Click a cut, or step to one with Alt+← and Alt+→.")
        return
    last = max(session.selected)
    if cuts:
        session.edit_cuts(f"Remove {counted(len(cuts), 'Cut')}", session.tier.removing(cuts))
    if reviewer.active:
        reviewer.reject(session.selected, undoable=not cuts)
        reviewer.go_on(last)
        return
    following = [cut for cut in session.tier.cuts if cut > last][:1] if len(cuts) == 1 else []
    session.select(following)
    if following:
        window.playback.stop_at(following[0])


def shift_selection(window: "Window", by: int, gesture: Hashable) -> int:
    """Move the selected cuts, and return how far they went. A proposal that is moved becomes a cut."""
    session = window.session
    tier = (
        session.tier.adding(session.selected)
        if session.selected.difference(session.tier.cuts)
        else session.tier
    )
    tier, moved = tier.shifting(session.selected, by, sample_count=session.recording.sample_count)
    if moved:
        session.select([sample + moved for sample in session.selected], session.span)
        session.edit_cuts(f"Move {counted(len(session.selected), 'Cut')}", tier, gesture=gesture)
    return moved


def nudge(window: "Window", by: int) -> None:
    session, here = window.session, window.playback.sample
    if not session.selected and here in session.tier.cuts:
        session.select([here], session.span)
    if not session.selected:
        window.say("Select a cut to nudge: click it, or step to it with Alt+← and Alt+→.")
        return
    shown = min(session.selected, key=lambda sample: abs(sample - here))
    # Nudges of the same cuts in a row are one undo step.
    same_cuts = tuple(
        sorted({*session.tier.cuts, *session.selected}).index(s) for s in (shown, max(session.selected))
    )
    window.playback.stop_at(shown + shift_selection(window, by, ("nudge", same_cuts)))


def select_all(window: "Window") -> None:
    window.session.select(window.session.tier.cuts)


def select_range(window: "Window", one_end: int, other_end: int) -> None:
    """Select a stretch of time and the cuts in it."""
    first, last = sorted((one_end, other_end))
    inside = (cut for cut in window.session.tier.cuts if first <= cut <= last)
    window.session.select(inside, (first, last) if last > first else None)


def set_range_end(window: "Window", end: int) -> None:
    ends = list(window.session.span or (0, window.session.recording.sample_count - 1))
    ends[end] = window.playback.sample
    select_range(window, *ends)


def escape(window: "Window") -> None:
    if window.reviewer.active and not window.session.span:
        window.reviewer.dismiss()
    window.session.select()


def _instances_to_label(window: "Window") -> list[int]:
    """Those between selected cuts, else the one under the playhead."""
    tier, selected = window.session.tier, window.session.selected
    between = [k for k, each in enumerate(tier.instances) if each.start in selected and each.stop in selected]
    here = tier.instance_at(window.playback.sample)
    if not between and here is None:
        window.say("The playhead is not in an instance.")
    return between or ([] if here is None else [here])


def set_label(window: "Window", label: str) -> None:
    if instances := _instances_to_label(window):
        labelled = window.session.tier.labelling(dict.fromkeys(instances, label))
        window.session.edit_cuts(f"Label {counted(len(instances), 'Instance')}", labelled)


def label_by_number(window: "Window", position: int) -> None:
    labels = list(window.session.vocabulary)
    if position < len(labels):
        set_label(window, labels[position])
    else:
        type_label(window)


def type_label(window: "Window") -> None:
    if instances := _instances_to_label(window):
        session = window.session
        field = dialogs.text_choice(list(session.vocabulary), session.tier.instance_labels[instances[0]])
        which = f"instance {instances[0] + 1}" if len(instances) == 1 else f"{len(instances)} instances"
        if dialogs.form(
            window, f"Label {which}", {"Label": field}, "The first nine labels get the keys 1 to 9."
        ):
            set_label(window, field.currentText().strip())
