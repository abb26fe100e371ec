"""Pair off two annotators' boundaries or segments, one to one."""

from collections.abc import Sequence

import numpy as np

from mocaviewer.model import Floats, Interval, Ints


def match_points(a: Sequence[int], b: Sequence[int], tolerance: float) -> Ints:
    """(pairs, 2) positions in two sorted lists: the most pairs within `tolerance`, then the closest."""
    first, second = np.array(a, dtype=np.int64), np.array(b, dtype=np.int64)
    rows, columns = _ranges(
        second.searchsorted(first - tolerance), second.searchsorted(first + tolerance, side="right")
    )
    distance = np.abs(first[rows] - second[columns])
    one_more_pair = (int(distance.max(initial=0)) + 1) * len(first)
    pairs: Ints = np.column_stack([rows, columns])[_best(rows, columns, one_more_pair - distance)]
    return pairs


def match_segments(a: Sequence[Interval], b: Sequence[Interval]) -> tuple[Ints, Floats]:
    """(pairs, 2) positions with the greatest sum of intersection over union, and each pair's.

    Both lists are in order of start. Between equally good partners, the one with the same label wins.
    """
    (a0, a1), (b0, b1) = _edges(a), _edges(b)
    # Of two segments that overlap, one starts inside the other.
    i, j = _ranges(b0.searchsorted(a0), b0.searchsorted(a1))
    n, m = _ranges(a0.searchsorted(b0, side="right"), a0.searchsorted(b1))
    rows, columns = np.concatenate([i, m]), np.concatenate([j, n])
    starts, stops = np.array([a0[rows], b0[columns]]), np.array([a1[rows], b1[columns]])
    overlap = (stops.min(axis=0) - starts.max(axis=0)) / (stops.max(axis=0) - starts.min(axis=0))
    codes: dict[tuple[str, str], int] = {}
    first, second = (
        np.array([codes.setdefault((item.label, item.subject), len(codes)) for item in side])
        for side in (a, b)
    )
    gains = np.ceil(overlap * 1e6).astype(np.int64) * 2 + (first[rows] == second[columns])
    chosen = _best(rows, columns, gains)
    return np.column_stack([rows, columns])[chosen], overlap[chosen]


def _edges(items: Sequence[Interval]) -> tuple[Ints, Ints]:
    starts = np.array([item.start for item in items], dtype=np.int64)
    return starts, np.maximum(np.array([item.stop for item in items], dtype=np.int64), starts + 1)


def _ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Every (k, n) with n in range(starts[k], stops[k])."""
    counts = np.maximum(stops - starts, 0)
    owners = np.repeat(np.arange(len(starts)), counts)
    return owners, starts[owners] + np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def _best(rows: Ints, columns: Ints, gains: Ints) -> Ints:
    """Which candidates, no two sharing a row or a column, have the greatest sum of positive gains."""
    alone = (np.bincount(rows)[rows] == 1) & (np.bincount(columns)[columns] == 1)
    chosen, contested = np.flatnonzero(alone), np.flatnonzero(~alone)
    if len(contested):
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import min_weight_full_bipartite_matching

        r, c = (np.unique(side[contested], return_inverse=True)[1] for side in (rows, columns))
        spare, width = np.arange(r.max() + 1), c.max() + 1
        # A spare column for each row lets it go unmatched.
        costs = gains.max() + 1 - np.concatenate([gains[contested], np.zeros_like(spare)])
        places = (
            np.concatenate([r, spare]).astype(np.int32),
            np.concatenate([c, width + spare]).astype(np.int32),
        )
        partner = min_weight_full_bipartite_matching(csr_array((costs.astype(float), places)))[1]
        chosen = np.concatenate([chosen, contested[partner[r] == c]])
    return chosen[np.argsort(rows[chosen])]
