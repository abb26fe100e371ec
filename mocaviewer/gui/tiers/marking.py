"""Mark intervals and events from the playhead, and step through them."""

from typing import TYPE_CHECKING

import numpy as np

from mocaviewer.editing.tier_edits import ItemTier, extent, free_name, placed_at
from mocaviewer.gui.tiers.board import board_of
from mocaviewer.gui.tiers.lane import Lane
from mocaviewer.io.tiers.placing import DEFAULT_TIER
from mocaviewer.model import Event, EventTier, Interval, IntervalTier

if TYPE_CHECKING:
    from mocaviewer.gui.window import Window

_LABEL_IT = "F2 or a number key labels it; Del removes it."


def start(window: "Window") -> None:
    board, sample = board_of(window), window.playback.sample
    board.set_begun([*board.begun, sample])
    window.say(
        f"An interval starts at sample {sample + 1}. W ends it, Esc drops it, and Q starts another inside it."
    )


def end(window: "Window") -> None:
    """End the interval begun last. If none is begun, a range that the person selected becomes one."""
    board, here = board_of(window), window.playback.sample
    if board.begun and board.begun[-1] == here:
        window.say("Move the playhead to where the interval ends. T adds an event, which has no length.")
    elif board.begun:
        add_interval(window, board.begun.pop(), here)
    elif window.session.span and not board.selected:
        add_interval(window, *window.session.span)
    else:
        window.say("No interval is begun. Q starts one; Shift+W moves the end of the selected one.")


def add_interval(window: "Window", one_end: int, other_end: int) -> None:
    board = board_of(window)
    item = Interval(min(one_end, other_end), max(one_end, other_end), subject=board.subject)
    board.change("Add an Interval", _tier_for(window, IntervalTier, DEFAULT_TIER), None, item)
    window.say(f"Added samples {item.start + 1}–{item.stop + 1}. {_LABEL_IT}")


def add_event(window: "Window", sample: int | None = None) -> None:
    board = board_of(window)
    item = Event(window.playback.sample if sample is None else sample, subject=board.subject)
    board.change("Add an Event", _tier_for(window, EventTier, "events"), None, item)
    window.say(f"Added an event at sample {item.sample + 1}. {_LABEL_IT}")


def move_edge(window: "Window", edge: int) -> None:
    """Of the selected item; or else, as after a click on the plots, of the one whose edge is nearest."""
    board, here = board_of(window), window.playback.sample
    tier, lane, item = board.editable(), board.active, board.selected
    if item is None and lane and lane.items:
        item = lane.items[int(np.abs((lane.starts, lane.stops)[edge] - here).argmin())]
    if item is not None:
        moved = placed_at(item, here, extent(item)[1 - edge])
        board.change("Move an Event" if isinstance(item, Event) else "Move an Edge", tier, item, moved)


def step(window: "Window", direction: int) -> None:
    """Select the neighbouring item among those that the search finds."""
    board, lane = board_of(window), board_of(window).active
    if lane is None:
        window.say("This recording has no tiers yet. Q starts an interval.")
        return
    found = np.flatnonzero(lane.matches(board.search))
    position = lane.position_of(board.selected) if board.selected else None
    if position is None:
        beyond = found[(lane.starts[found] - window.playback.sample) * direction >= 0]
    else:
        beyond = found[(found - position) * direction > 0]
    if len(beyond):
        go_to(window, lane, int(beyond[0 if direction > 0 else -1]))
    else:
        matching = f' matching "{board.search}"' if board.search.strip() else ""
        window.say(f"Nothing{matching} comes {'later' if direction > 0 else 'earlier'} in {lane.title}.")


def go_to(window: "Window", lane: Lane, position: int) -> None:
    board_of(window).select(lane, lane.items[position])
    window.playback.seek(int(lane.starts[position]))
    window.say(describe(lane, position, window.session.recording.rate).replace("\n", ". "))


def describe(lane: Lane, position: int, rate: float) -> str:
    item = lane.items[position]
    first, last = extent(item)
    when = (
        f"Sample {first + 1}"
        if lane.points
        else f"Samples {first + 1}–{last + 1}, {(last - first) / rate:.2f} s"
    )
    what = ": ".join(filter(None, (item.subject, item.label or "No label")))
    return f"{what}\n{when}\n{lane.title}{'' if lane.editable else ' (read-only)'}"


def _tier_for(window: "Window", kind: type[ItemTier], name: str) -> ItemTier:
    """The active tier if it takes such items, else the first that does, else a new one."""
    board = board_of(window)
    for lane in (board.active, *board.lanes):
        if lane and not lane.owner and isinstance(lane.tier, kind):
            return lane.tier
    return kind(free_name(window.session.recording.annotation, name), window.session.annotator)
