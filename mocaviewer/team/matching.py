"""Pair off two annotators' boundaries or segments, one to one."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np

from mocaviewer.model import Floats, Interval, Ints

# About how many candidates SciPy's solver gets at a time.
_BATCH = 1000
# Gains are whole numbers, so that ties are exact. An overlap of 1 is worth this many.
_WHOLE_OVERLAP = 1e6
# Once a round of easy choices leaves more than this share of the candidates, the solver is quicker.
_STALLED = 0.95


def match_points(a: Sequence[int], b: Sequence[int], tolerance: float) -> Ints:
    """(pairs, 2) positions in two sorted lists: the most pairs within `tolerance`, then the closest."""
    first, second = np.array(a, dtype=np.int64), np.array(b, dtype=np.int64)
    rows, columns = _ranges(
        second.searchsorted(first - tolerance), second.searchsorted(first + tolerance, side="right")
    )
    distance = np.abs(first[rows] - second[columns])
    # One more pair is worth more than all distances together.
    one_more_pair = (int(distance.max(initial=0)) + 1) * len(first)
    chosen = _best(rows, columns, one_more_pair - distance, _in_order)
    pairs: Ints = np.column_stack([rows, columns])[chosen]
    return pairs


def match_segments(a: Sequence[Interval], b: Sequence[Interval]) -> tuple[Ints, Floats]:
    """(pairs, 2) positions with the greatest sum of intersection over union, and each pair's.

    Both lists are in order of start. Between equally good partners, the one with the same label wins.
    """
    rows, columns, starts, stops = _overlapping(a, b)
    overlap = (stops.min(axis=0) - starts.max(axis=0)) / (stops.max(axis=0) - starts.min(axis=0))
    alike = _alike([(i.label, i.subject) for i in a], [(i.label, i.subject) for i in b], rows, columns)
    gains = np.ceil(overlap * _WHOLE_OVERLAP).astype(np.int64) * 2 + alike
    chosen = _best(rows, columns, gains, _in_any_order)
    return np.column_stack([rows, columns])[chosen], overlap[chosen]


def link_segments(
    a: Sequence[Interval], b: Sequence[Interval], labels: tuple[list[str], list[str]], minimum: float
) -> Ints:
    """(pairs, 2) positions of segments that share at least `minimum` of the longer one.

    Both lists are in order of start. Only where one annotator's segments overlap can there be a choice of
    partner, and then one with the same entry in `labels` wins.
    """
    rows, columns, starts, stops = _overlapping(a, b)
    share = (stops.min(axis=0) - starts.max(axis=0)) / (stops - starts).max(axis=0)
    enough = share >= minimum
    rows, columns, share = rows[enough], columns[enough], share[enough]
    # A link is worth more than any difference in overlap, and a shared label more than a link.
    gains = np.ceil((share + 2 + 4 * _alike(*labels, rows, columns)) * _WHOLE_OVERLAP).astype(np.int64)
    chosen = _best(rows, columns, gains, _in_any_order)
    links: Ints = np.column_stack([rows, columns])[chosen]
    return links


def _overlapping(a: Sequence[Interval], b: Sequence[Interval]) -> tuple[Ints, Ints, Ints, Ints]:
    """The positions in `a` and in `b` of every overlapping pair, and its (2, pairs) starts and stops."""
    (a0, a1), (b0, b1) = _edges(a), _edges(b)
    # Of two segments that overlap, one starts inside the other.
    i, j = _ranges(b0.searchsorted(a0), b0.searchsorted(a1))
    n, m = _ranges(a0.searchsorted(b0, side="right"), a0.searchsorted(b1))
    rows, columns = np.concatenate([i, m]), np.concatenate([j, n])
    return rows, columns, np.array([a0[rows], b0[columns]]), np.array([a1[rows], b1[columns]])


def _alike(first: Sequence[Hashable], second: Sequence[Hashable], rows: Ints, columns: Ints) -> Ints:
    """1 for each pair whose keys are equal, else 0."""
    codes: dict[Hashable, int] = {}
    a, b = (np.array([codes.setdefault(key, len(codes)) for key in keys]) for keys in (first, second))
    alike: Ints = (a[rows] == b[columns]).astype(np.int64)
    return alike


def _edges(items: Sequence[Interval]) -> tuple[Ints, Ints]:
    starts = np.array([item.start for item in items], dtype=np.int64)
    return starts, np.maximum(np.array([item.stop for item in items], dtype=np.int64), starts + 1)


def _ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Every (k, n) with n in range(starts[k], stops[k])."""
    counts = np.maximum(stops - starts, 0)
    owners = np.repeat(np.arange(len(starts)), counts)
    return owners, starts[owners] + np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def _best(rows: Ints, columns: Ints, gains: Ints, solve: Callable[[Ints, Ints, Ints], Ints]) -> Ints:
    """Which candidates, no two sharing a row or a column, have the greatest sum of positive gains."""
    left = np.arange(len(rows))
    chosen = [np.arange(0)]
    while len(left):
        open_rows, open_columns, open_gains = rows[left], columns[left], gains[left]
        # A candidate that is worth more than the two it could displace is in every best choice.
        sure = open_gains > _best_rival(open_rows, open_gains) + _best_rival(open_columns, open_gains)
        chosen.append(left[sure])
        is_settled = np.isin(open_rows, open_rows[sure]) | np.isin(open_columns, open_columns[sure])
        left = left[~is_settled]
        if len(left) > _STALLED * len(open_rows):
            chosen.append(left[solve(rows[left], columns[left], gains[left])])
            break
    every = np.concatenate(chosen)
    return every[np.argsort(rows[every])]


def _best_rival(groups: Ints, gains: Ints) -> Ints:
    """For each candidate, the greatest gain among the others of its group, or 0."""
    first, second = np.zeros((2, groups.max() + 1), dtype=np.int64)
    np.maximum.at(first, groups, gains)
    leads = gains == first[groups]
    sole_lead = leads & (np.bincount(groups, leads)[groups] == 1)
    np.maximum.at(second, groups[~sole_lead], gains[~sole_lead])
    return np.where(sole_lead, second[groups], first[groups])


def _in_order(rows: Ints, columns: Ints, gains: Ints) -> Ints:
    """Pairs of points never need to cross, so they are aligned row by row. The candidates come sorted."""
    # The best total that uses only the columns before each, and the candidate that it ends with.
    total = np.zeros(columns.max() + 2, dtype=np.int64)
    ending = np.full(columns.max() + 2, -1)
    # For each candidate, the one before it in the best chain that ends with it.
    previous = np.full(len(rows), -1)
    known = 0
    for row in np.split(np.arange(len(rows)), np.flatnonzero(np.diff(rows)) + 1):
        # Columns that no row has reached yet are as good as the last that one has.
        reached = columns[row]
        end = max(known, reached[-1] + 1)
        total[known : end + 1] = total[known]
        ending[known : end + 1] = ending[known]
        known = end

        offered = total[reached] + gains[row]
        previous[row] = ending[reached]
        better = offered > total[reached + 1]
        total[reached[better] + 1] = offered[better]
        ending[reached[better] + 1] = row[better]

        # A better total holds for all later columns too.
        band = slice(reached[0], end + 1)
        best = np.maximum.accumulate(total[band])
        source = np.maximum.accumulate(np.where(total[band] == best, np.arange(len(best)), 0))
        total[band] = best
        ending[band] = ending[band][source]
    chosen = [ending[known]]
    while previous[chosen[-1]] >= 0:
        chosen.append(previous[chosen[-1]])
    return np.array(chosen)


def _in_any_order(rows: Ints, columns: Ints, gains: Ints) -> Ints:
    """SciPy's time grows with the square of the rows, so it gets unconnected stretches apart."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    order = np.argsort(rows, kind="stable")
    reached = np.maximum.accumulate(columns[order])[:-1]
    ahead = np.minimum.accumulate(columns[order][::-1])[::-1][1:]
    gaps = np.flatnonzero((reached < ahead) & (np.diff(rows[order]) > 0)) + 1
    chosen = []
    for batch in np.split(order, gaps[np.diff(gaps // _BATCH, prepend=0) > 0]):
        r, c = (np.unique(side[batch], return_inverse=True)[1] for side in (rows, columns))
        # A spare column for each row lets it go unmatched.
        spare = np.arange(r.max() + 1)
        costs = gains.max() + 1.0 - np.concatenate([gains[batch], np.zeros_like(spare)])
        places = np.array([np.concatenate([r, spare]), np.concatenate([c, c.max() + 1 + spare])], np.int32)
        partner = min_weight_full_bipartite_matching(csr_array((costs, tuple(places))))[1]
        chosen.append(batch[partner[r] == c])
    return np.concatenate(chosen)
