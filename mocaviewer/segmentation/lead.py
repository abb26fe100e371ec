"""Choose the marker that stands for a recording's movement."""

import numpy as np

from mocaviewer.model import Recording
from mocaviewer.segmentation.signals import spread_out

_GLIMPSES = 1500
# Long enough for movement to outweigh noise, short enough for the fastest repetitions.
_STEP_SECONDS = 0.08


def lead_marker(rec: Recording) -> str:
    """The skeleton's lead marker, else the liveliest; "" if there are no markers."""
    lead = rec.skeleton.lead
    if lead in rec.marker_names and not np.isnan(rec.marker(lead)[:, 0]).all():
        return lead
    return next(iter(markers_by_liveliness(rec)), "")


def markers_by_liveliness(rec: Recording) -> list[str]:
    """Markers by how much their velocity changes, which being carried along does not raise."""
    step = min(max(1, round(_STEP_SECONDS * rec.rate)), (rec.sample_count - 1) // 2)
    at = spread_out(rec.sample_count - 2 * step, _GLIMPSES)
    before, now, after = (rec.positions[at + k * step] for k in range(3))
    change = np.linalg.norm(before - 2 * now + after, axis=2)
    seen = np.isfinite(change)
    # Without the largest changes, which are a marker's jumps when it is mistaken for another.
    ordered = np.sort(np.where(seen, change, 0), axis=0)[: len(at) - len(at) // 20]
    score = (ordered.mean(axis=0) + 1e-6) * seen.mean(axis=0) ** 3
    return [rec.marker_names[k] for k in np.argsort(-score, kind="stable")]
