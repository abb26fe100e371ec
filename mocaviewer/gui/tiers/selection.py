"""What Delete, the nudge keys and the label keys do while an interval or event is selected."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from mocaviewer.editing.tier_edits import extent, placed_at, shifted
from mocaviewer.gui import dialogs
from mocaviewer.gui.team.project import project_of
from mocaviewer.gui.tiers.board import board_of
from mocaviewer.model.tiers import kind_of

if TYPE_CHECKING:
    from mocaviewer.gui.window import Window


def remove(window: "Window") -> None:
    board = board_of(window)
    tier = board.editable()
    board.change(f"Remove an {kind_of(tier).title()}", tier, board.selected, None)


def escape(window: "Window") -> None:
    board = board_of(window)
    if board.begun:
        board.set_begun(board.begun[:-1])
    else:
        board.select(None)


def nudge(window: "Window", by: int) -> None:
    """The edge that the playhead is on, or else the whole item."""
    board, here, count = board_of(window), window.playback.sample, window.session.recording.sample_count
    tier, item, lane = board.editable(), board.selected, board.active
    assert item and lane
    start, stop = extent(item)
    if here in (start, stop) and start != stop:
        to = min(max(here + by, 0), count - 1)
        moved = placed_at(item, to, start + stop - here)
    else:
        moved = shifted(item, by, count)
        to = here + extent(moved)[0] - start
    # Nudges of the same item in a row are one undo step.
    gesture = ("nudge", tier.name, lane.position_of(item), here == start, here == stop)
    board.change(f"Nudge an {kind_of(tier).title()}", tier, item, moved, gesture)
    window.playback.stop_at(to)


def set_label(window: "Window", label: str, subject: str | None = None) -> None:
    board = board_of(window)
    tier, item = board.editable(), board.selected
    assert item
    board.subject = board.subject if subject is None else subject
    labelled = replace(item, label=label, subject=item.subject if subject is None else subject)
    board.change(f"Label an {kind_of(tier).title()}", tier, item, labelled)
    project_of(window).remark_on(label)


def label_by_number(window: "Window", position: int) -> None:
    labels = list(window.session.vocabulary)
    if position < len(labels):
        set_label(window, labels[position])
    else:
        type_label(window)


def type_label(window: "Window") -> None:
    board = board_of(window)
    tier, item = board.editable(), board.selected
    assert item
    label = dialogs.text_choice(list(window.session.vocabulary), item.label)
    subject = dialogs.text_choice(known_subjects(window), item.subject)
    fields: dict[str, QWidget] = {"Label": label, "Subject": subject}
    about = project_of(window).label_rules or "The first nine labels get the keys 1 to 9."
    if dialogs.form(window, f"Label the {kind_of(tier).title()}", fields, about) and board.selected == item:
        set_label(window, label.currentText().strip(), subject.currentText().strip())


def known_subjects(window: "Window") -> list[str]:
    return sorted({item.subject for lane in board_of(window).lanes for item in lane.items} - {""})
