"""Which instances hold movement."""

import numpy as np
from numpy.typing import NDArray

from mocaviewer.model import Floats, Ints, Recording
from mocaviewer.proposals import limits
from mocaviewer.proposals.choice import watched_motion
from mocaviewer.proposals.motion import Motion

PAUSE = "pause"


def still_instances(rec: Recording) -> NDArray[np.bool_]:
    """Whether each instance holds almost no movement, beside the others with its label."""
    motion = watched_motion(rec)
    if motion is None:
        return np.zeros(rec.index.instance_count, dtype=bool)
    return find_still(rec, motion)


def find_still(rec: Recording, motion: Motion) -> NDArray[np.bool_]:
    """As `still_instances`, by a motion that is at hand."""
    spread = spreads(motion.path, rec.cuts)
    if not len(spread) or motion.missing.all():
        return np.zeros(len(spread), dtype=bool)
    labels = np.array(rec.index.instance_labels, dtype=str)
    is_action = ~pauses(rec)
    usual = np.full(len(spread), _usual_spread(spread[is_action]))
    limit = np.where(is_action, limits.STILL_IF_RARE, limits.STILL) * usual
    for label in np.unique(labels[is_action]):
        has_label = labels == label
        is_the_only_action = np.array_equal(has_label, is_action)
        if has_label.sum() >= limits.RARE or is_the_only_action:
            usual[has_label] = _usual_spread(spread[has_label])
            limit[has_label] = limits.STILL * usual[has_label]
    is_still: NDArray[np.bool_] = spread < np.maximum(limit, motion.least_movement)
    if not (motion.is_position and rec.marker_names):
        return is_still

    instances = rec.instances
    for k in np.flatnonzero(is_still):
        markers = np.ma.masked_invalid(rec.positions[instances[k].rows])
        widest = np.linalg.norm(markers.std(axis=0).filled(0), axis=1).max()
        is_still[k] = widest < max(limits.OTHER_MARKER * usual[k], motion.least_movement)
    return is_still


def pauses(rec: Recording) -> NDArray[np.bool_]:
    return np.array([label.strip().casefold() == PAUSE for label in rec.index.instance_labels], dtype=bool)


def spreads(path: Floats, cuts: Ints) -> Floats:
    """The root-mean-square distance of each instance's samples from their mean."""
    centred = path - path.mean(axis=0)
    mean = _instance_means(centred, cuts)
    mean_square = _instance_means(centred**2, cuts)
    result: Floats = np.sqrt((mean_square - mean**2).sum(axis=1).clip(0))
    return result


def _instance_means(values: Floats, cuts: Ints) -> Floats:
    """An instance includes the samples of both its cuts."""
    sums = np.pad(values.cumsum(axis=0), ((1, 0), (0, 0)))
    means: Floats = (sums[cuts[1:] + 1] - sums[cuts[:-1]]) / (np.diff(cuts) + 1)[:, None]
    return means


def _usual_spread(spread: Floats) -> float:
    """The median of the instances that move, even if most do not."""
    if not len(spread):
        return 0.0
    large = np.percentile(spread, 90)
    return float(np.median(spread[spread >= limits.IDLE * large]))
