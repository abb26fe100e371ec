"""Add, rename, remove and convert whole tiers."""

from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from mocaviewer.editing.tier_edits import checked_tier_name, free_name
from mocaviewer.errors import InputError
from mocaviewer.gui import dialogs
from mocaviewer.gui.files.exchange import replace_cuts
from mocaviewer.gui.tiers.board import board_of
from mocaviewer.gui.tiers.lane import Lane
from mocaviewer.gui.window import Window
from mocaviewer.io.tiers.placing import DEFAULT_TIER
from mocaviewer.model import Annotation, CutTier, EventTier, IntervalTier
from mocaviewer.model.tiers import as_cuts, as_intervals


def next_tier(window: Window) -> None:
    board, lane = board_of(window), _active(window)
    following = board.lanes[(board.lanes.index(lane) + 1) % len(board.lanes)]
    board.select(following)
    window.say(f"{following.title}. Alt+↑ and Alt+↓ step through it.")


def new_tier(window: Window) -> None:
    annotation = window.session.recording.annotation
    name, kind = QLineEdit(free_name(annotation, DEFAULT_TIER)), QComboBox()
    name.selectAll()
    kind.addItems(["Intervals, which may overlap", "Events, which are instants"])
    fields: dict[str, QWidget] = {"Name": name, "Holds": kind}
    if dialogs.form(window, "New Tier", fields):
        chosen = checked_tier_name(annotation, name.text())
        tier = (EventTier if kind.currentIndex() else IntervalTier)(chosen, window.session.annotator)
        edit_and_show(window, "Add a Tier", annotation.with_tier(tier), chosen)
        window.say(
            "T adds an event at the playhead."
            if kind.currentIndex()
            else "Q starts an interval and W ends it."
        )


def rename_tier(window: Window) -> None:
    tier, name = _own(window).tier, QLineEdit(_own(window).tier.name)
    name.selectAll()
    if dialogs.form(window, "Rename the Tier", {"Name": name}) and name.text().strip() != tier.name:
        annotation = window.session.recording.annotation
        renamed = replace(tier, name=checked_tier_name(annotation, name.text()))
        edit_and_show(
            window, "Rename a Tier", annotation.without_tier(tier.name).with_tier(renamed), renamed.name
        )


def remove_tier(window: Window) -> None:
    name = _own(window).tier.name
    edit_and_show(window, "Remove a Tier", window.session.recording.annotation.without_tier(name), "")
    window.say(f"Removed the tier {name}. Ctrl+Z brings it back.")


def copy_tier(window: Window) -> None:
    """Cuts are copied as intervals, which can be edited in their lane."""
    tier, annotation = _active(window).tier, window.session.recording.annotation
    if isinstance(tier, CutTier):
        tier = IntervalTier("instances", items=as_intervals(tier))
    copy = replace(tier, name=free_name(annotation, tier.name), annotator=window.session.annotator)
    edit_and_show(window, "Copy a Tier", annotation.with_tier(copy), copy.name)


def use_as_cuts(window: Window) -> None:
    replace_cuts(window, "Use a Tier as the Cuts", as_cuts(_active(window).tier))


def edit_and_show(window: Window, step: str, annotation: Annotation, tier: str) -> None:
    board = board_of(window)
    window.session.edit(step, window.session.recording.with_annotation(annotation))
    board.select(next((lane for lane in board.lanes if lane.key == ("", tier)), None))


def _active(window: Window) -> Lane:
    if lane := board_of(window).active:
        return lane
    raise InputError("This recording has no tiers yet. Q starts an interval.")


def _own(window: Window) -> Lane:
    lane = _active(window)
    if lane.owner:
        raise InputError(f"{lane.title} is not yours to change. R goes to the next tier.")
    return lane
