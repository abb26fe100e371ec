"""Proposals with settings that a person chooses: extrema of one signal, and dynamic instants."""

import numpy as np

from mocaviewer.model import Recording
from mocaviewer.model.arrays import bridge_gaps
from mocaviewer.segmentation.motion import lead_marker
from mocaviewer.segmentation.proposal import AXIS_NAMES, SPEED, Kind, Proposal
from mocaviewer.segmentation.signals import peaks, smooth, spaced, speed


def propose_extrema(
    rec: Recording,
    *,
    marker: str,
    axis: int,
    maxima: bool = False,
    min_spacing: float = 0.2,
    prominence: float = 0.2,
    smoothing: float = 0.03,
    within: tuple[int, int] | None = None,
) -> Proposal:
    """Minima or maxima of one coordinate of a marker, or of its speed (axis 3)."""
    first, last = within or (0, rec.sample_count - 1)
    positions = smooth(bridge_gaps(rec.marker(marker)[first : last + 1]), smoothing * rec.rate)
    signal = (speed(positions, rec.rate) if axis == SPEED else positions[:, axis]) * (1 if maxima else -1)
    tops, heights = peaks(signal)
    tall = heights >= prominence * np.ptp(np.percentile(signal, [2, 98]))
    tops, heights = tops[tall], heights[tall]
    keep = spaced(tops, heights, min_spacing * rec.rate)
    kind: Kind = "maxima" if maxima else "minima"
    confidence = heights[keep] / heights.max(initial=1e-9)
    words = f"{marker.lower()} {AXIS_NAMES[axis]} {kind}"
    return Proposal(first + tops[keep], confidence, words, rec.rate, marker, axis, kind)


def propose_dynamic_instants(
    rec: Recording, *, marker: str | None = None, within: tuple[int, int] | None = None
) -> Proposal:
    """Minima of speed, which split a movement into its primitives."""
    return propose_extrema(rec, marker=marker or lead_marker(rec), axis=SPEED, min_spacing=0.1, within=within)
