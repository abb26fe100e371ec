"""The peaks of a series of values, and their spacing."""

import numpy as np

from mocaviewer.model import Floats, Ints


def local_maxima(signal: Floats) -> Ints:
    """Samples higher than both neighbours; the middle of a flat top. Never the ends or beside NaN."""
    step = np.diff(signal)
    changes = np.flatnonzero(step != 0)
    tops = np.flatnonzero((step[changes[:-1]] > 0) & (step[changes[1:]] < 0))
    return (changes[tops] + 1 + changes[tops + 1]) // 2


def peaks(signal: Floats) -> tuple[Ints, Floats]:
    """The local maxima of a gapless signal, and how far each stands above the way to a higher one."""
    tops = local_maxima(signal)
    if not len(tops):
        return tops, np.empty(0)
    heights = signal[tops]
    # The lowest value before the first top, between each two, and after the last.
    valleys = np.minimum.reduceat(signal, np.append(0, tops))
    left = _lowest_since_higher(heights, valleys[:-1])
    right = _lowest_since_higher(heights[::-1], valleys[:0:-1])[::-1]
    return tops, heights - np.maximum(left, right)


def _lowest_since_higher(heights: Floats, valleys_before: Floats) -> Floats:
    """For each top, the lowest value between it and the last higher one before it."""
    lows: list[float] = []
    # The tops that no later one has reached yet, each with the lowest value before it.
    standing: list[tuple[float, float]] = []
    for height, low in zip(heights.tolist(), valleys_before.tolist(), strict=True):
        lowest = low
        while standing and standing[-1][0] <= height:
            lowest = min(lowest, standing.pop()[1])
        standing.append((height, lowest))
        lows.append(lowest)
    return np.array(lows)


def spaced(samples: Ints, priority: Floats, distance: float | Floats) -> Ints:
    """Positions in sorted `samples` that remain when each silences weaker ones nearer than `distance`."""
    first = np.searchsorted(samples, samples - distance, side="right").tolist()
    last = np.searchsorted(samples, samples + distance, side="left").tolist()
    free = np.ones(len(samples), dtype=bool)
    for k in np.argsort(-priority, kind="stable").tolist():
        if free[k]:
            free[first[k] : last[k]] = False
            free[k] = True
    return np.flatnonzero(free)


def distance_to_nearest(samples: Ints, others: Ints) -> Floats:
    """How far each of `samples` is from the nearest of the sorted `others`; infinite if there are none."""
    fenced = np.concatenate([[-np.inf], others, [np.inf]])
    after = np.searchsorted(fenced, samples)
    nearest: Floats = np.minimum(samples - fenced[after - 1], fenced[after] - samples)
    return nearest


def peak_shifts(signal: Floats, tops: Ints) -> Floats:
    """How far from each local maximum a parabola through it and its neighbours peaks, in samples."""
    before = signal[tops - 1]
    after = signal[tops + 1]
    bend = 2 * signal[tops] - before - after
    shifts: Floats = np.divide(after - before, 2 * bend, out=np.zeros(len(tops)), where=bend > 0)
    return shifts
