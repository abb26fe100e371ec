"""Select items, and step from one to the next, in a tier of any kind."""

from bisect import bisect_left, bisect_right

from mocaviewer.editing.editor import INDEX, Editor, Outcome, TierKey
from mocaviewer.editing.tier_edits import Item, extent, items_of, matches, start_of
from mocaviewer.model import FILE_EVENTS, CutTier, Event, Recording

NO_TIERS = "This recording has no other tiers yet. Q starts an interval, and T adds an event."


def when(item: Item, rec: Recording) -> str:
    """Such as "Sample 5" or "Samples 5–55, 0.50 s"."""
    start, stop = extent(item)
    if stop > start:
        seconds = (stop - start) / rec.rate
        return f"Samples {rec.frame_number(start)}–{rec.frame_number(stop)}, {seconds:.2f} s"
    return f"Sample {rec.frame_number(start)}"


def describe(item: Item, key: TierKey, rec: Recording) -> list[str]:
    """What the item is, when, and in which tier."""
    where = key.title
    if key.owner:
        where += " (read-only)"
    if isinstance(item, int):
        return [when(item, rec), where]
    what = item.label or "No label"
    if item.subject:
        what = f"{item.subject}: {what}"
    return [what, when(item, rec), where]


def pick(editor: Editor, item: Item, tier: TierKey | None = None) -> None:
    """Select one item. After one of the file's events, new ones are of its kind."""
    editor.select([item], tier)
    if isinstance(item, Event) and editor.active.name == FILE_EVENTS:
        editor.file_event_label = item.label
        editor.subject = item.subject


def go_to(editor: Editor, item: Item, tier: TierKey | None = None) -> Outcome:
    pick(editor, item, tier)
    message = ""
    if not isinstance(item, int):
        message = ". ".join(describe(item, editor.active, editor.recording))
    return Outcome(message, start_of(item), stop=False)


def step(editor: Editor, playhead: int, direction: int, search: str = "") -> Outcome:
    """Go to the neighbouring item or proposal of the active tier, among those that `search` finds."""
    stops = editor.stops()
    first_here = bisect_left(stops, playhead, key=start_of)
    after_here = bisect_right(stops, playhead, key=start_of)
    # Several items may start at the playhead. They come before any further ones, unless they are cuts.
    selected_here = [k for k in range(first_here, after_here) if stops[k] in editor.selected]
    passed = range(first_here, after_here)
    if selected_here:
        passed = range(selected_here[0], selected_here[-1] + 1)
    elif not isinstance(editor.tier, CutTier):
        passed = range(after_here, first_here)
    ahead = range(passed.stop, len(stops))
    if direction < 0:
        ahead = range(passed.start - 1, -1, -1)
    for position in ahead:
        item = stops[position]
        if isinstance(item, int) or matches(item.label, item.subject, search):
            return go_to(editor, item)

    what = "Nothing"
    if search.strip():
        what = f'Nothing matching "{search}"'
    way = {1: "later", -1: "earlier"}[direction]
    return Outcome(f"{what} comes {way} in {editor.active.title}.")


def step_beside_the_index(editor: Editor, playhead: int, direction: int, search: str = "") -> Outcome:
    """Like `step`, but from the index it first goes to the next tier."""
    if len(editor.tiers) == 1:
        return Outcome(NO_TIERS)
    if editor.active == INDEX:
        next_tier(editor)
    return step(editor, playhead, direction, search)


def next_tier(editor: Editor) -> Outcome:
    keys = list(editor.tiers)
    if len(keys) == 1:
        return Outcome(NO_TIERS)
    editor.activate(keys[(keys.index(editor.active) + 1) % len(keys)])
    return Outcome(f"The keys now act on {editor.active.title}. Alt+← and Alt+→ step through it.")


def select_all(editor: Editor) -> Outcome:
    editor.span = None
    editor.select(items_of(editor.tier))
    return Outcome()


def select_range(editor: Editor, one_end: int, other_end: int) -> Outcome:
    """Select a stretch of time, and the items of the active tier that lie wholly in it."""
    first, last = sorted((one_end, other_end))
    editor.span = None
    if last > first:
        editor.span = first, last
    stops = editor.stops()
    starting = stops[bisect_left(stops, first, key=start_of) : bisect_right(stops, last, key=start_of)]
    inside = {item for item in starting if extent(item)[1] <= last}
    editor.select(inside.difference(each.item for each in editor.suggestions))
    return Outcome()


def set_range_end(editor: Editor, playhead: int, end: int) -> Outcome:
    """`end` is 0 for the range's start and 1 for its end."""
    ends = list(editor.span or (0, editor.recording.sample_count - 1))
    ends[end] = playhead
    return select_range(editor, *ends)


def deselect(editor: Editor) -> Outcome:
    editor.span = None
    editor.select()
    return Outcome()


def reveal(editor: Editor, tier: str, start: int, stop: int, label: str) -> Outcome:
    """Go to the item of one of the document's tiers that lies there and has that label."""
    editor.activate(TierKey("", tier))
    for item in editor.stops():
        if isinstance(item, int):
            is_it = item == start
        else:
            is_it = extent(item) == (start, stop) and item.label == label
        if is_it:
            pick(editor, item)
            break
    return Outcome(go_to=start)
