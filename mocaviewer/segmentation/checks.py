"""Suspect cuts and labels. Nothing here changes a recording."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mocaviewer.model import Recording
from mocaviewer.model.arrays import bridge_gaps
from mocaviewer.segmentation.lead import lead_marker


class Finding(NamedTuple):
    """`instance` and `sample` count from 0; numbers in `message` count from 1."""

    instance: int
    sample: int
    kind: str
    message: str


def still_instances(rec: Recording) -> NDArray[np.bool_]:
    """Whether each instance holds almost no movement."""
    if not rec.instances or not rec.marker_names:
        return np.zeros(len(rec.instances), dtype=bool)
    lead = bridge_gaps(rec.marker(lead_marker(rec)))
    spread = np.array([np.linalg.norm(lead[each.rows].std(axis=0)) for each in rec.instances])
    still: NDArray[np.bool_] = spread < 0.2 * np.median(spread)
    return still


def check(rec: Recording) -> list[Finding]:
    """Suspect annotation, in order of time."""
    return [
        Finding(k, each.start, "still", f"instance {k + 1} holds almost no movement")
        for k, (each, still) in enumerate(zip(rec.instances, still_instances(rec), strict=True))
        if still and each.label != "pause"
    ]
