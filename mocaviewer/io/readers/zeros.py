"""Tell a marker that was lost and written as 0, 0, 0 from one that is at the origin."""

import numpy as np

from mocaviewer.model import Floats, Ints
from mocaviewer.model.arrays import thinned

# This near to the origin, as a share of the markers' usual distance from it, is no jump.
_NEAR = 0.01


def blank_jumps_to_origin(positions: Floats) -> None:
    """Make a marker missing wherever it jumps to or from exactly 0, 0, 0. Changes `positions` in place.

    A marker that is always at the origin, or that arrives and leaves as it was moving, stays.
    """
    suspects = np.flatnonzero((positions[..., 0] == 0).any(axis=0))
    if not len(suspects):
        return
    distances = np.linalg.norm(thinned(positions, 200), axis=2)
    distances = distances[distances > 0]
    near = 0.0
    if len(distances):
        near = _NEAR * float(np.median(distances))
    for marker in suspects:
        track = positions[:, marker]
        at_origin = (track == 0).all(axis=1)
        zeros = np.flatnonzero(at_origin)
        seen = np.flatnonzero(~at_origin & ~np.isnan(track[:, 0]))
        after = np.searchsorted(seen, zeros)
        jumped = _jumps(track, seen, after - 1, after - 2, near) | _jumps(track, seen, after, after + 1, near)
        track[zeros[jumped]] = np.nan


def _jumps(track: Floats, seen: Ints, nearest: Ints, next_nearest: Ints, near: float) -> np.ndarray:
    """Whether the marker's last step on one side of each zero, taken once more, misses the origin.

    `nearest` and `next_nearest` index `seen`, the samples at which the marker is somewhere else.
    """
    jumps = np.zeros(len(nearest), dtype=bool)
    known = (np.minimum(nearest, next_nearest) >= 0) & (np.maximum(nearest, next_nearest) < len(seen))
    last = track[seen[nearest[known]]]
    step = last - track[seen[next_nearest[known]]]
    misses = np.linalg.norm(last + step, axis=1) > np.linalg.norm(step, axis=1)
    jumps[known] = misses & (np.linalg.norm(last, axis=1) > near)
    return jumps
