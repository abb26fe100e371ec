"""Which signal stands for a recording's movement."""

import numpy as np

from mocaviewer.model import Recording


def lead_marker(rec: Recording) -> str:
    """The marker that best stands for the movement, or "" if there are no markers."""
    if rec.skeleton.lead in rec.marker_names:
        return rec.skeleton.lead
    if not rec.marker_names:
        return ""
    coarse = rec.positions[:: max(1, rec.sample_count // 2000)]
    return rec.marker_names[int(np.argmax(np.nansum(np.abs(np.diff(coarse, axis=0)), axis=(0, 2))))]
