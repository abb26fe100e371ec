"""Array types, and the small array operations that every layer needs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Image = NDArray[np.uint8]


def runs(mask: NDArray[np.bool_]) -> Ints:
    """(runs, 2) start and exclusive stop of each stretch of True."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)


def bridge_gaps(values: Floats) -> Floats:
    """A float64 copy with NaN replaced by straight lines along axis 0. An empty column becomes 0."""
    bridged = np.array(values, dtype=np.float64, order="C")
    columns = bridged.reshape(len(bridged), -1)
    missing = np.isnan(columns)
    for k in np.flatnonzero(missing.any(axis=0)):
        gap, known = np.flatnonzero(missing[:, k]), np.flatnonzero(~missing[:, k])
        if len(known):
            columns[gap, k] = np.interp(gap, known, columns[known, k])
        else:
            columns[gap, k] = 0.0
    return bridged


def thinned(values: Floats, most: int) -> Floats:
    """At most this many rows, evenly spread: enough to judge the whole by."""
    return values[:: len(values) // most + 1]


def round_step(least: float) -> float:
    """The smallest of 1, 2 and 5 times a power of ten that is not below `least`."""
    decade = 10.0 ** float(np.floor(np.log10(least)))
    return decade * next((k for k in (1, 2, 5) if decade * k >= least), 10)
