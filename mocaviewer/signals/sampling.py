"""Taking some of a signal's values: windows, even spreads and other rates."""

import numpy as np

from mocaviewer.model import Floats, Ints
from mocaviewer.model.arrays import bridge_gaps

TINY = 1e-9
"""Stands in for zero where something is divided by it."""


def windows(signal: Floats, samples: Ints, radius: int) -> Floats:
    """(samples, 2 * radius + 1, ...) values around each sample. The ends are held."""
    return signal[np.clip(samples[:, None] + np.arange(-radius, radius + 1), 0, len(signal) - 1)]


def spread_out(count: int, most: int) -> Ints:
    """Up to `most` positions spread evenly over `count` items."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def weighted_median(sizes: Floats) -> float:
    """The median of sizes weighted by themselves, which idle stretches do not lower however long."""
    if not len(sizes):
        return TINY
    ordered = np.sort(sizes)
    total = np.cumsum(ordered)
    median = ordered[np.searchsorted(total, total[-1] / 2)]
    return max(float(median), TINY)


def resample(values: Floats, rate: float, new_rate: float, count: int) -> Floats:
    """A signal at another rate, with no shift in time.

    Parameters
    ----------
    values : (rows,) or (rows, components)
        NaN where missing.
    rate, new_rate
        Rows per second of `values` and of the result.
    count
        Rows of the result.

    Returns
    -------
    (count,) or (count, components)
        Straight lines between the rows of a slower signal, and the mean around each instant of a faster
        one. NaN in gaps and past the end of `values`.
    """
    if rate == new_rate and len(values) >= count:
        return values[:count]
    result = np.full((count, *values.shape[1:]), np.nan)
    if not len(values):
        return result
    step = rate / new_rate
    at = np.arange(count) * step
    at = at[at < len(values)]
    rows = np.arange(len(values))
    targets = result.reshape(count, -1).T
    for column, target in zip(values.reshape(len(values), -1).T, targets, strict=True):
        if step > 1:
            target[: len(at)] = _means_around(column, at, step)
        else:
            target[: len(at)] = np.interp(at, rows, column)
    return result


def _means_around(column: Floats, at: Floats, width: float) -> Floats:
    """The mean over `width` rows around each position. Taking one row in many would alias."""
    bridged = bridge_gaps(column)
    # Sums of the differences from one value, so that a flat signal stays exactly flat.
    sums = np.append(0, np.cumsum(bridged - bridged[0]))
    edges = np.arange(len(sums)) - 0.5
    first = np.maximum(at - width / 2, edges[0])
    last = np.minimum(at + width / 2, edges[-1])
    totals = np.interp(last, edges, sums) - np.interp(first, edges, sums)
    means: Floats = bridged[0] + totals / (last - first)
    nearest = np.minimum(at.round().astype(np.intp), len(column) - 1)
    means[np.isnan(column[nearest])] = np.nan
    return means
