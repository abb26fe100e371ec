"""One tier as it is drawn: its items in arrays, each with a row and a colour."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from mocaviewer.editing.editor import TierKey
from mocaviewer.editing.tier_edits import Item, LabelledItem, extent, matches, start_of
from mocaviewer.model import FILE_EVENTS, CutTier, EventTier, Interval, Ints
from mocaviewer.model.annotation import Tier
from mocaviewer.model.tiers import as_intervals, stack_rows
from mocaviewer.proposals.cycles import Kind

Colouring = Callable[[str, str], int]
"""The colour of a label and a subject as 0xRRGGBB, or `NO_COLOUR`."""
NO_COLOUR = -1
# With more new items than this, stacking everything again is quicker.
_FEW = 20
_MOST_KINDS = 12
_FOREVER = 2**62


class Lane:
    """Items keep the rows that they have in the lane `before`.

    Attributes
    ----------
    items
        The tier's events, intervals or instances, and those `proposed` for it, in order.
    holds_events
        Whether they are events.
    kinds
        For a file's own events, the label and subject of each row. Otherwise none: items are stacked.
    starts, stops, rows, colours
        For each item.
    """

    def __init__(
        self,
        key: TierKey,
        tier: Tier,
        colouring: Colouring,
        proposed: Sequence[LabelledItem] = (),
        before: "Lane | None" = None,
    ) -> None:
        self.key = key
        self.tier = tier
        self.proposed = frozenset(proposed)
        self.holds_events = isinstance(tier, EventTier)
        self.items: Sequence[LabelledItem]
        if isinstance(tier, CutTier):
            self.items = as_intervals(tier)
        elif proposed:
            self.items = sorted([*tier.items, *proposed], key=start_of)
        else:
            self.items = tier.items
        self.kinds = self._find_kinds(before)
        # Items are immutable and shared between edits, so identity tells which are new.
        self._ids = np.fromiter(map(id, self.items), np.int64, len(self.items))
        self._table = np.full((5, len(self.items)), -1, dtype=np.int64)
        self.starts, self.stops, self._busy_until, self.rows, self.colours = self._table
        self._matches: tuple[str, NDArray[np.bool_]] | None = None

        new: Ints = np.arange(len(self.items))
        if before and before.items:
            new = self._carry_over(before)
        self._describe(new, cache(colouring))
        self._give_rows(new, before)
        self.row_count = max(len(self.kinds), int(self.rows.max(initial=0)) + 1)

    def between(self, first: float, last: float) -> Ints:
        """The positions of the items that touch a stretch of time."""
        return np.flatnonzero((self.starts <= last) & (self.stops >= first))

    def position_of(self, item: Item) -> int | None:
        for position in np.flatnonzero(self.starts == start_of(item)).tolist():
            if self.items[position] == item:
                return position
        return None

    def matches(self, search: str) -> NDArray[np.bool_]:
        """Which items `search` finds."""
        if not search.strip():
            return np.ones(len(self.items), dtype=bool)
        if self._matches is None or self._matches[0] != search:
            is_found = cache(matches)
            found = [is_found(item.label, item.subject, search) for item in self.items]
            self._matches = search, np.array(found, dtype=bool)
        return self._matches[1]

    def _find_kinds(self, before: "Lane | None") -> list[Kind]:
        """A kind keeps its row when its last event is removed, so that another can be put there."""
        if self.tier.name != FILE_EVENTS:
            return []
        kinds = {(item.label, item.subject) for item in self.items}
        if before:
            kinds.update(kind for kind in before.kinds if kind[0])
        if len(kinds) > _MOST_KINDS:
            return []
        return sorted(kinds, key=lambda kind: (kind[1], kind[0]))

    def _carry_over(self, before: "Lane") -> Ints:
        """Copy what is known of unchanged items, and return the positions of the others."""
        order = np.argsort(before._ids)
        source = order[before._ids[order].searchsorted(self._ids).clip(max=len(order) - 1)]
        self._table[:] = before._table[:, source]
        return np.flatnonzero(before._ids[source] != self._ids)

    def _describe(self, positions: Ints, colour: Colouring) -> None:
        described = []
        for position in positions.tolist():
            item = self.items[position]
            start, stop = extent(item)
            busy_until = max(stop, start + 1)
            if isinstance(item, Interval) and item.ongoing:
                busy_until = _FOREVER
            described.append((start, stop, busy_until, -1, colour(item.label, item.subject)))
        self._table[:, positions] = np.array(described, dtype=np.int64).reshape(-1, 5).T

    def _give_rows(self, new: Ints, before: "Lane | None") -> None:
        if self.kinds:
            self.rows[:] = [self.kinds.index((item.label, item.subject)) for item in self.items]
        elif len(new) > _FEW:
            order = np.argsort(self.starts, kind="stable")
            spans = zip(self.starts[order].tolist(), self._busy_until[order].tolist(), strict=True)
            self.rows[order] = stack_rows(spans)
        else:
            for position in new.tolist():
                self.rows[position] = self._free_row(position, before)

    def _free_row(self, position: int, before: "Lane | None") -> int:
        """The first that is free, unless the item has only been changed and can stay where it was."""
        meets = (self.starts < self._busy_until[position]) & (self._busy_until > self.starts[position])
        taken = set(self.rows[meets].tolist())
        wanted = list(range(len(taken) + 1))
        if before and len(before.items) == len(self.items) and before._ids[position] != self._ids[position]:
            wanted.insert(0, int(before.rows[position]))
        return next(row for row in wanted if row not in taken)
