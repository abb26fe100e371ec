"""Instances on a common time base, and how much each differs from the rest."""

import numpy as np
from numpy.typing import ArrayLike

from mocaviewer.model import Floats
from mocaviewer.proposals import limits
from mocaviewer.signals.sampling import TINY, spread_out

_MOST_COMPARED = 400


def normalised_instances(signal: Floats, cuts: ArrayLike, length: int = 100) -> Floats:
    """(instances, length, ...) values from each cut to the next, both included. Gaps stay NaN."""
    edges = np.asarray(cuts, dtype=np.float64)
    at = np.linspace(edges[:-1], edges[1:], length, axis=1)
    before, after = np.floor(at).astype(np.intp), np.ceil(at).astype(np.intp)
    share = (at - before).reshape(at.shape + (1,) * (signal.ndim - 1))
    result: Floats = signal[before] * (1 - share) + signal[after] * share
    return result


def oddness(normalised: Floats) -> Floats:
    """How far each instance is from the quarter most like it: about 1 if typical, several if odd.

    Where an instance lies does not count, and instances may be of two alternating kinds.
    """
    count = len(normalised)
    if count < 3:
        return np.ones(count)
    known = np.ma.masked_invalid(normalised)
    shapes = (known - known.mean(axis=1, keepdims=True)).reshape(count, -1)
    # A gap is taken to be ordinary, so that only what was seen can be odd.
    shapes = np.where(np.ma.getmaskarray(shapes), np.ma.median(shapes, axis=0).filled(0), shapes.filled(0))
    others = shapes[spread_out(count, _MOST_COMPARED)]
    energy = (shapes**2).sum(axis=1)
    squared = energy[:, None] + (others**2).sum(axis=1) - 2 * shapes @ others.T
    distance = np.sqrt(np.sort(squared, axis=1)[:, max(1, len(others) // 4)].clip(0))
    invisible = limits.INVISIBLE * np.sqrt(np.median(energy))
    result: Floats = distance / max(np.median(distance), invisible, TINY)
    return result
