"""Instances on a common time base, and how much each differs from the rest."""

import numpy as np
from numpy.typing import ArrayLike

from mocaviewer.model import Floats


def normalised_instances(signal: Floats, cuts: ArrayLike, length: int = 100) -> Floats:
    """(instances, length, ...) values from each cut to the next, both included. Gaps stay NaN."""
    edges = np.asarray(cuts, dtype=np.float64)
    at = np.linspace(edges[:-1], edges[1:], length, axis=1)
    before, after = np.floor(at).astype(np.intp), np.ceil(at).astype(np.intp)
    share = (at - before).reshape(at.shape + (1,) * (signal.ndim - 1))
    result: Floats = signal[before] * (1 - share) + signal[after] * share
    return result


def oddness(normalised: Floats) -> Floats:
    """How far each instance's shape is from the median shape; a typical instance scores 1."""
    if len(normalised) < 3:
        return np.ones(len(normalised))
    shapes = np.nan_to_num(normalised - np.nanmean(normalised, axis=1, keepdims=True))
    distance = np.linalg.norm((shapes - np.median(shapes, axis=0)).reshape(len(shapes), -1), axis=1)
    result: Floats = distance / max(float(np.median(distance)), 1e-9)
    return result
